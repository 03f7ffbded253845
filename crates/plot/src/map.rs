//! Maps of grids and stations.

use base64::prelude::{BASE64_STANDARD, Engine};
use isoclime::Zones;
use isoclime::features::{Features, Sites};

use crate::axis::range;
use crate::canvas::{Canvas, Figure, LEFT, PLOT_WIDTH, escaped, shortened};
use crate::palette::{GREY, INK, Rgb, Shades, color, hex};
use crate::panel::Panel;
use crate::projection::Projection;
use crate::{PlotError, coastlines, require_count};

/// More sites than this are painted as an image, whose size does not grow with them.
const MOST_SHAPES: usize = 4000;
/// Pixels of that image to one of the figure.
const FINENESS: f64 = 2.5;
const MOST_LABELS: usize = 12;

/// Maps of the series at some sites, with coastlines, in a plate carrée that has true proportions
/// at its middle latitude.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// let map = isoclime_plot::Map::new(grid.sites().unwrap());
/// assert!(map.zones(&zones)?.svg().contains("Longitude"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
#[must_use]
pub struct Map<'a> {
    sites: &'a Sites,
    names: &'a [String],
}

/// A series and the index of its colour.
type Mark = (usize, usize);

impl<'a> Map<'a> {
    /// Starts from the sites of the source that was zoned.
    pub fn new(sites: &'a Sites) -> Self {
        Self { sites, names: &[] }
    }

    /// A name for each station. They show on hovering, and on the map if there are few.
    pub fn names(self, names: &'a [String]) -> Self {
        Self { names, ..self }
    }

    /// The zones.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert!(map.zones(&zones)?.svg().contains("Zone 2 (2)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the zones are not of these sites, or none has coordinates.
    pub fn zones(&self, zones: &Zones) -> Result<Figure, PlotError> {
        let features = zones.features();
        let colors: Vec<Rgb> = (0..zones.k()).map(color).collect();
        let fitted = features.series_numbers().iter().copied().zip(zones.labels().iter().copied());
        // A short record often lies at the site of a long one, which is drawn over it.
        let marks = zones.placed().iter().map(|own| (own.series, own.zone)).chain(fitted).collect();
        let mut canvas =
            self.draw(format!("Climate zones, {}", features.axis()), features, marks, &colors)?;
        canvas.legend(crate::zones::legend(zones));
        Ok(canvas.finish())
    }

    /// One column of the features. `label` names it, with its unit.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert_eq!(map.feature(zones.features(), 0, "mu (°C)")?.title(), "Feature mu (°C)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no such column.
    pub fn feature(
        &self,
        features: &Features,
        column: usize,
        label: &str,
    ) -> Result<Figure, PlotError> {
        let values: Option<Vec<f64>> =
            (0..features.len()).map(|row| features.row(row).get(column).copied()).collect();
        let values = values.ok_or(PlotError::Absent("such column"))?;
        let (low, high) = range(values.iter().copied());
        self.shaded(
            format!("Feature {label}"),
            label,
            features,
            &values,
            Shades::viridis(low, high),
        )
    }

    /// Each series' mean of one variable, counted from 0, in the unit of the series. That of an
    /// amount is the [total of a year](isoclime::features::Variable::yearly), where there is one.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// let sites = Sites::stations(vec![[-3.6, 42.4], [-8.6, 42.2]])?;
    /// let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 90 + i % 12)).collect();
    /// let rain = SeriesSet::monthly(2001, 1, &values, 2)?
    ///     .measuring([Variable::new("rain").with_unit("mm").as_total()])?;
    /// let figure = isoclime_plot::Map::new(&sites).means(&Extractor::new().extract(&rain)?, 0)?;
    /// assert!(figure.svg().contains("rain (mm a year)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no such variable.
    pub fn means(&self, features: &Features, variable: usize) -> Result<Figure, PlotError> {
        let measured =
            features.variables().get(variable).ok_or(PlotError::Absent("such variable"))?;
        let (factor, unit) = measured.for_people(features.axis().period());
        let mean = |row: usize| factor * features.details(row)[variable].mean;
        let means: Vec<f64> = (0..features.len()).map(mean).collect();
        let name = &measured.name;
        let label = if unit.is_empty() { name.clone() } else { format!("{name} ({unit})") };
        let (low, high) = range(means.iter().copied());
        self.shaded(format!("Mean {name}"), &label, features, &means, Shades::viridis(low, high))
    }

    /// Each series' confidence in its zone.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).stability(3).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert_eq!(map.confidence(&zones)?.title(), "Confidence");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if stability was not measured.
    pub fn confidence(&self, zones: &Zones) -> Result<Figure, PlotError> {
        let confidence = zones.stability().ok_or(PlotError::Absent("stability"))?.confidence();
        self.shaded(
            "Confidence".into(),
            "Share of resampled records in the same zone",
            zones.features(),
            confidence,
            Shades::viridis(0.0, 1.0),
        )
    }

    /// Which series were complete, filled or left out.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let zones = Zoning::new().k(2).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert!(map.left_out(zones.features())?.svg().contains("Gaps filled (1)"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones).
    pub fn left_out(&self, features: &Features) -> Result<Figure, PlotError> {
        let used = features.series_numbers().iter().enumerate().map(|(row, &series)| {
            (series, usize::from(features.details(row).iter().any(|details| details.filled > 0)))
        });
        let marks: Vec<Mark> =
            used.chain(features.excluded().iter().map(|excluded| (excluded.series, 2))).collect();
        let count = |kind: usize| marks.iter().filter(|mark| mark.1 == kind).count();
        let colors = [GREY, color(4), color(5)];
        let legend: Vec<_> = ["No gaps", "Gaps filled", "Left out"]
            .iter()
            .enumerate()
            .map(|(kind, name)| (colors[kind], format!("{name} ({})", count(kind))))
            .collect();
        let mut canvas = self.draw("Series filled or left out".into(), features, marks, &colors)?;
        canvas.legend(legend);
        Ok(canvas.finish())
    }

    fn shaded(
        &self,
        title: String,
        label: &str,
        features: &Features,
        values: &[f64],
        shades: Shades,
    ) -> Result<Figure, PlotError> {
        let marks = features
            .series_numbers()
            .iter()
            .zip(values)
            .map(|(&series, &value)| (series, shades.index(value)))
            .collect();
        let mut canvas = self.draw(
            title,
            features,
            marks,
            &(0..Shades::COUNT).map(|index| shades.shade(index)).collect::<Vec<_>>(),
        )?;
        canvas.color_bar(shades, label);
        Ok(canvas.finish())
    }

    fn draw(
        &self,
        title: String,
        features: &Features,
        mut marks: Vec<Mark>,
        colors: &[Rgb],
    ) -> Result<Canvas, PlotError> {
        let places = self.sites.coordinates();
        require_count("sites", places.len(), features.series_count())?;
        marks.retain(|&(series, _)| !(places[series][0] + places[series][1]).is_nan());
        if marks.is_empty() {
            return Err(PlotError::Absent("series with coordinates"));
        }
        let projection = Projection::around(marks.iter().map(|&(series, _)| places[series]));
        let outlined = marks
            .iter()
            .step_by(if marks.len() > MOST_SHAPES { marks.len() } else { 1 })
            .flat_map(|&(series, _)| projection.corners(self.sites, series));
        let mut panel = Projection::panel(
            marks.iter().map(|&(series, _)| projection.place(places[series])).chain(outlined),
        );
        if marks.len() > MOST_SHAPES {
            self.paint(&mut panel, &projection, &marks, colors);
        } else if self.sites.shape().is_some() {
            self.cells(&mut panel, &projection, &marks, colors);
        }
        coastlines::draw(&mut panel);
        if marks.len() <= MOST_SHAPES && self.sites.shape().is_none() {
            self.stations(&mut panel, &projection, &marks, colors);
        }
        let mut canvas = Canvas::new(title);
        canvas.add_at(LEFT + (PLOT_WIDTH - panel.width) / 2.0, panel);
        Ok(canvas)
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

    fn stations(&self, panel: &mut Panel, projection: &Projection, marks: &[Mark], colors: &[Rgb]) {
        let radius = (70.0 / (marks.len() as f64).sqrt()).clamp(2.0, 5.5);
        for &(series, index) in marks {
            let ([x, y], name) = (
                panel.pixel(projection.place(self.sites.coordinates()[series])),
                self.names.get(series).map_or("", String::as_str),
            );
            let (fill, ink) = (hex(colors[index]), hex(INK));
            panel.marks += &format!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.1}" fill="{fill}" stroke="{ink}" stroke-width="0.5"><title>{}</title></circle>"#,
                escaped(name)
            );
            if marks.len() <= MOST_LABELS {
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
        let (mut pixels, spread) =
            (vec![0_u8; width * height], if self.sites.shape().is_some() { 0.0 } else { 2.0 });
        for &(cell, index) in marks {
            for outline in self.outlines(panel, projection, cell) {
                let span = |axis: usize, size: usize| {
                    let (low, high) =
                        outline.iter().fold((f64::MAX, f64::MIN), |(low, high), corner| {
                            (low.min(corner[axis]), high.max(corner[axis]))
                        });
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
        let (width, height) = (width as f64 / FINENESS, height as f64 / FINENESS);
        panel.marks += &format!(
            r#"<image width="{width}" height="{height}" href="data:image/png;base64,{}"/>"#,
            BASE64_STANDARD.encode(image)
        );
    }
}
