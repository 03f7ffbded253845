//! A pair of axes, and marks in their coordinates.

use crate::axis::Axis;
use crate::canvas::{CHARACTER, Canvas, PLOT_WIDTH, escaped};
use crate::palette::{Rgb, hex};

pub(crate) struct Panel {
    pub(crate) x: Axis,
    pub(crate) y: Axis,
    pub(crate) width: f64,
    pub(crate) height: f64,
    heading: String,
    /// In pixels from the top left corner.
    pub(crate) marks: String,
}

impl Panel {
    pub(crate) fn new(x: Axis, y: Axis, width: f64, height: f64) -> Self {
        Self { x, y, width, height, heading: String::new(), marks: String::new() }
    }

    pub(crate) fn wide(x: Axis, y: Axis, height: f64) -> Self {
        Self::new(x, y, PLOT_WIDTH, height)
    }

    pub(crate) fn headed(self, heading: impl Into<String>) -> Self {
        Self { heading: heading.into(), ..self }
    }

    pub(crate) fn pixel(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.x.share(x) * self.width, (1.0 - self.y.share(y)) * self.height]
            .map(|pixel| pixel.clamp(-1e4, 1e4))
    }

    /// Path data through the points, broken where one is NaN. Of many points in one column of
    /// pixels only the highest and the lowest are kept.
    pub(crate) fn trace(&self, points: impl IntoIterator<Item = [f64; 2]>) -> String {
        let (pixels, mut data): (Vec<[f64; 2]>, _) =
            (points.into_iter().map(|point| self.pixel(point)).collect(), String::new());
        for run in pixels.split(|[x, y]| x.is_nan() || y.is_nan()).filter(|run| !run.is_empty()) {
            let mut command = 'M';
            for column in run.chunk_by(|a, b| (2.0 * a[0]).floor() == (2.0 * b[0]).floor()) {
                let by_height = |a: &&[f64; 2], b: &&[f64; 2]| a[1].total_cmp(&b[1]);
                let extremes = [column.iter().min_by(by_height), column.iter().max_by(by_height)]
                    .map(|point| *point.unwrap_or(&column[0]));
                for [x, y] in if column.len() > 4 { &extremes } else { column } {
                    data += &format!("{}{x:.1} {y:.1}", std::mem::replace(&mut command, 'L'));
                }
            }
            data += if run.len() == 1 { "h0" } else { "" };
        }
        data
    }

    pub(crate) fn stroke(&mut self, data: &str, color: Rgb, width: f64) {
        self.marks += &format!(
            r#"<path d="{data}" fill="none" stroke="{}" stroke-width="{width}" stroke-linecap="round" stroke-linejoin="round"/>"#,
            hex(color)
        );
    }

    pub(crate) fn line(
        &mut self,
        points: impl IntoIterator<Item = [f64; 2]>,
        color: Rgb,
        width: f64,
    ) {
        self.stroke(&self.trace(points), color, width);
    }

    pub(crate) fn dots(
        &mut self,
        points: impl IntoIterator<Item = [f64; 2]>,
        color: Rgb,
        size: f64,
    ) {
        self.line(points.into_iter().flat_map(|point| [point, [f64::NAN; 2]]), color, size);
    }

    pub(crate) fn dotted_line(&mut self, points: &[[f64; 2]], color: Rgb) {
        self.line(points.iter().copied(), color, 1.6);
        self.dots(points.iter().copied(), color, if points.len() > 60 { 0.0 } else { 6.0 });
    }

    /// Fills between a lower and an upper bound at each x.
    pub(crate) fn band(&mut self, bounds: &[(f64, [f64; 2])], color: Rgb, opacity: f64) {
        let known = || bounds.iter().filter(|(_, [low, high])| !(low + high).is_nan());
        let outline = known()
            .map(|&(x, [low, _])| [x, low])
            .chain(known().rev().map(|&(x, [_, high])| [x, high]));
        self.marks += &format!(
            r#"<path d="{}" fill="{}" fill-opacity="{opacity}"/>"#,
            self.trace(outline),
            hex(color)
        );
    }

    pub(crate) fn rule_at_y(&mut self, y: f64, color: Rgb) {
        self.line([[self.x.low, y], [self.x.high, y]], color, 1.0);
    }

    pub(crate) fn cell(&mut self, from: [f64; 2], to: [f64; 2], color: Rgb) {
        let ([left, top], [right, bottom]) = (self.pixel(from), self.pixel(to));
        self.marks += &format!(
            r#"<path d="M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z" fill="{}" shape-rendering="crispEdges"/>"#,
            hex(color)
        );
    }

    /// Text centred on a point.
    pub(crate) fn label(&mut self, at: [f64; 2], text: &str, color: Rgb) {
        let [x, y] = self.pixel(at);
        self.marks += &format!(
            r#"<text x="{x:.1}" y="{:.1}" text-anchor="middle" fill="{}">{}</text>"#,
            y + 4.5,
            hex(color),
            escaped(text)
        );
    }

    /// The width of the y axis' ticks and label.
    pub(crate) fn left_room(&self) -> f64 {
        let widest = self
            .y
            .ticks
            .iter()
            .map(|(_, text)| text.chars().count())
            .max()
            .map_or(0.0, |count| 8.0 + CHARACTER * count as f64);
        widest + if self.y.label.is_empty() { 0.0 } else { 18.0 }
    }

    /// Draws the panel at the canvas' bottom, and returns the height that it took.
    pub(crate) fn draw(self, canvas: &mut Canvas, left: f64) -> f64 {
        let (width, height) = (self.width, self.height);
        let top = canvas.bottom + if self.heading.is_empty() { 0.0 } else { 18.0 };
        if !self.heading.is_empty() {
            canvas.text([left + width / 2.0, top - 5.0], "middle", "", &self.heading);
        }
        // An inner svg clips its marks without needing an id, which could clash within a page.
        canvas.body += &format!(
            r#"<svg x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}">{}</svg>"#,
            self.marks
        );
        canvas.rectangle([left, top, width, height], r##"fill="none" stroke="#666""##);
        let (mut ticks, mut bottom) = (String::new(), top + height);
        let crowded = self.x.ticks.iter().any(|(_, text)| {
            CHARACTER * (text.chars().count() * self.x.ticks.len()) as f64 > width
        });
        for (value, text) in &self.x.ticks {
            let (x, y) = (left + self.x.share(*value) * width, top + height);
            ticks += &format!("M{x:.1} {y:.1}v4");
            if crowded {
                canvas.text(
                    [x, y + 11.0],
                    "end",
                    &format!(r#"font-size="11" transform="rotate(-90 {x:.1} {:.1})""#, y + 7.0),
                    text,
                );
            } else {
                canvas.text([x, y + 17.0], "middle", "", text);
            }
            bottom = bottom
                .max(y + if crowded { 8.0 + 6.4 * text.chars().count() as f64 } else { 20.0 });
        }
        for (value, text) in &self.y.ticks {
            let y = top + (1.0 - self.y.share(*value)) * height;
            ticks += &format!("M{left:.1} {y:.1}h-4");
            canvas.text([left - 7.0, y + 4.5], "end", "", text);
        }
        canvas.body += &format!(r##"<path d="{ticks}" stroke="#666"/>"##);
        if !self.x.label.is_empty() {
            bottom += 17.0;
            canvas.text([left + width / 2.0, bottom - 3.0], "middle", "", &self.x.label);
        }
        if !self.y.label.is_empty() {
            let (x, y) = ((left - self.left_room().max(60.0) + 10.0).max(12.0), top + height / 2.0);
            canvas.text(
                [x, y],
                "middle",
                &format!(r#"transform="rotate(-90 {x:.1} {y:.1})""#),
                &self.y.label,
            );
        }
        bottom + 10.0 - canvas.bottom
    }
}
