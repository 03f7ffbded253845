//! Putting marks on a map: as cells, as dots, or as one image.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::projection::{INSET, Projection, WHOLE};
use super::{Map, Mark, insets, outlines};
use crate::canvas::{Canvas, LEFT, PLOT_WIDTH, escaped, shortened};
use crate::palette::{INK, Rgb, hex};
use crate::panel::Panel;
use crate::{PlotError, require_count};

/// More sites than this are painted as an image, whose size does not grow with them.
const MOST_SHAPES: usize = 4000;
/// Pixels of that image to one of the figure.
const FINENESS: f64 = 2.5;
const MOST_LABELS: usize = 12;

impl Map<'_> {
    /// `count` is the number of series in the result that is drawn.
    pub(super) fn draw(
        &self,
        title: String,
        count: usize,
        mut marks: Vec<Mark>,
        colors: &[Rgb],
    ) -> Result<Canvas, PlotError> {
        let places = self.sites.coordinates();
        require_count("sites", places.len(), count)?;
        marks.retain(|&(series, _)| !(places[series][0] + places[series][1]).is_nan());
        if marks.is_empty() {
            return Err(PlotError::Absent("series with coordinates"));
        }
        let projection = Projection::around(marks.iter().map(|&(series, _)| places[series]));
        let total = marks.len();
        let mut groups = insets::split(marks, |(series, _)| projection.place(places[series]));

        let mut canvas = Canvas::new(self.title.map_or(title, str::to_owned));
        let main = self.panel(&projection, &groups.remove(0), colors, WHOLE, total);
        canvas.add_at(LEFT + (PLOT_WIDTH - main.width) / 2.0, main);
        let inset = |marks: &Vec<Mark>| self.panel(&projection, marks, colors, INSET, total);
        canvas.add_grid(groups.iter().map(inset).collect(), groups.len().max(1));
        Ok(canvas)
    }

    /// A map of some of the `total` marks, of at most this width and height.
    fn panel(
        &self,
        projection: &Projection,
        marks: &[Mark],
        colors: &[Rgb],
        size: [f64; 2],
        total: usize,
    ) -> Panel {
        let as_shapes = marks.len() <= MOST_SHAPES;
        // Among so many cells, half of one does not show.
        let outlined = marks.iter().step_by(if as_shapes { 1 } else { marks.len() });
        let corners = outlined.flat_map(|&(series, _)| projection.corners(self.sites, series));
        let places =
            marks.iter().map(|&(series, _)| projection.place(self.sites.coordinates()[series]));
        let mut panel = Projection::panel(places.chain(corners), size);
        let is_grid = self.sites.shape().is_some();
        if !as_shapes {
            self.paint(&mut panel, projection, marks, colors);
        } else if is_grid {
            self.cells(&mut panel, projection, marks, colors);
        }
        outlines::draw(&mut panel);
        if as_shapes && !is_grid {
            self.stations(&mut panel, projection, marks, colors, total);
        }
        self.add_signs(&mut panel, projection, marks, as_shapes);
        panel
    }

    /// A cell at the edge of a global map shows on both sides.
    fn outlines(
        &self,
        panel: &Panel,
        projection: &Projection,
        cell: usize,
    ) -> impl Iterator<Item = [[f64; 2]; 4]> {
        let corners = projection.corners(self.sites, cell);
        let shows = move |turn: &f64| {
            corners.iter().any(|[lon, _]| (panel.x.low..panel.x.high).contains(&(lon + turn)))
        };
        [0.0, -360.0, 360.0]
            .into_iter()
            .filter(shows)
            .map(move |turn| corners.map(|[lon, lat]| panel.pixel([lon + turn, lat])))
    }

    fn cells(&self, panel: &mut Panel, projection: &Projection, marks: &[Mark], colors: &[Rgb]) {
        let mut paths = vec![String::new(); colors.len()];
        for &(cell, index) in marks {
            for outline in self.outlines(panel, projection, cell) {
                paths[index] +=
                    &format!("M{}z", outline.map(|[x, y]| format!("{x:.1} {y:.1}")).join(" "));
            }
        }
        for (data, color) in
            paths.iter().zip(colors.iter().copied().map(hex)).filter(|(data, _)| !data.is_empty())
        {
            // The stroke closes the hairlines that antialiasing leaves between cells.
            panel.marks += &format!(
                r#"<path d="{data}" fill="{color}" stroke="{color}" stroke-width="0.6"/>"#
            );
        }
    }

    fn stations(
        &self,
        panel: &mut Panel,
        projection: &Projection,
        marks: &[Mark],
        colors: &[Rgb],
        total: usize,
    ) {
        let radius = (70.0 / (total as f64).sqrt()).clamp(2.0, 5.5);
        for &(series, index) in marks {
            let [x, y] = panel.pixel(projection.place(self.sites.coordinates()[series]));
            let name = self.names.get(series).map_or("", String::as_str);
            let fill = hex(colors[index]);
            let ink = hex(INK);
            panel.marks += &format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{ink}" stroke-width="0.5"><title>{}</title></circle>"#,
                escaped(name)
            );
            if total <= MOST_LABELS {
                let (anchor, x) =
                    if x < panel.width / 2.0 { ("start", x + 8.0) } else { ("end", x - 8.0) };
                panel.marks += &format!(
                    r#"<text x="{x:.1}" y="{:.1}" text-anchor="{anchor}" font-size="11">{}</text>"#,
                    y + 4.0,
                    escaped(&shortened(name, 32))
                );
            }
        }
    }

    fn paint(&self, panel: &mut Panel, projection: &Projection, marks: &[Mark], colors: &[Rgb]) {
        let [width, height] =
            [panel.width, panel.height].map(|size| (size * FINENESS).ceil() as usize);
        let mut pixels = vec![0_u8; width * height];
        let spread = if self.sites.shape().is_some() { 0.0 } else { 2.0 };
        for &(cell, index) in marks {
            for outline in self.outlines(panel, projection, cell) {
                let span = |axis: usize, size: usize| {
                    let along = outline.map(|corner| corner[axis]);
                    let low = along.into_iter().fold(f64::MAX, f64::min);
                    let high = along.into_iter().fold(f64::MIN, f64::max);
                    let start = ((low * FINENESS - spread + 0.5) as usize).min(size - 1);
                    start..((high * FINENESS + spread + 0.5) as usize).clamp(start + 1, size)
                };
                let columns = span(0, width);
                span(1, height).for_each(|row| {
                    pixels[row * width..][columns.clone()].fill((1 + index % 255) as u8)
                });
            }
        }
        let mut image = Vec::new();
        let mut encoder = png::Encoder::new(&mut image, width as u32, height as u32);
        encoder.set_color(png::ColorType::Indexed);
        encoder.set_filter(png::Filter::NoFilter);
        encoder.set_palette(
            [[255; 3]].iter().chain(colors).take(256).flatten().copied().collect::<Vec<u8>>(),
        );
        encoder
            .write_header()
            .and_then(|mut writer| writer.write_image_data(&pixels))
            .expect("the pixels fit their header");
        let width = width as f64 / FINENESS;
        let height = height as f64 / FINENESS;
        panel.marks += &format!(
            r#"<image width="{width}" height="{height}" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(image)
        );
    }
}
