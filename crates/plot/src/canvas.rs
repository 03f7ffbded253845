//! A figure's frame: its title, its panels one below another, and its legend.

use std::fmt;

use crate::axis::Axis;
use crate::palette::{Rgb, Shades, hex};
use crate::panel::Panel;

pub(crate) const WIDTH: f64 = 560.0;
pub(crate) const LEFT: f64 = 66.0;
pub(crate) const PLOT_WIDTH: f64 = WIDTH - LEFT - 18.0;
/// A generous width for one character, since no font is at hand to measure.
pub(crate) const CHARACTER: f64 = 7.4;

/// A finished figure. It displays as its SVG.
///
/// ```
/// let series: Vec<f64> = (0..120).map(|t| 15.0 + (f64::from(t) * 0.5236).sin()).collect();
/// let ssa = isoclime::ssa::Ssa::new(60).rank(3).decompose(&series)?;
/// let figure = isoclime_plot::singular_values(&ssa);
/// assert!(figure.svg().starts_with("<svg") && figure.to_string() == figure.svg());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Figure {
    title: String,
    svg: String,
}

impl Figure {
    /// The title, as plain text.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// A whole SVG document, which can also stand inside HTML.
    pub fn svg(&self) -> &str {
        &self.svg
    }
}

impl fmt::Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.svg)
    }
}

/// Text that is safe in XML, which has no way to write most control characters.
pub(crate) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(
        text.replace(|c: char| c.is_control() || ('\u{fffe}'..='\u{ffff}').contains(&c), " "),
    )
    .into_owned()
}

pub(crate) fn shortened(text: &str, most: usize) -> String {
    if text.chars().count() <= most {
        text.to_owned()
    } else {
        text.chars().take(most - 1).chain(['…']).collect()
    }
}

pub(crate) struct Canvas {
    title: String,
    pub(crate) body: String,
    /// Where the next thing starts.
    pub(crate) bottom: f64,
}

impl Canvas {
    pub(crate) fn new(title: impl Into<String>) -> Self {
        let mut canvas = Self { title: title.into(), body: String::new(), bottom: 34.0 };
        canvas.text(
            [WIDTH / 2.0, 20.0],
            "middle",
            r#"font-size="15" font-weight="bold""#,
            &shortened(&canvas.title, 64),
        );
        canvas
    }

    pub(crate) fn text(&mut self, [x, y]: [f64; 2], anchor: &str, style: &str, text: &str) {
        self.body += &format!(
            r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {style}>{}</text>"#,
            escaped(text)
        );
    }

    pub(crate) fn rectangle(&mut self, [x, y, width, height]: [f64; 4], style: &str) {
        self.body += &format!(
            r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" {style}/>"#
        );
    }

    /// Adds a panel across the figure.
    pub(crate) fn add(&mut self, panel: Panel) {
        self.add_at(LEFT, panel);
    }

    pub(crate) fn add_at(&mut self, left: f64, panel: Panel) {
        self.bottom += panel.draw(self, left);
    }

    /// Adds small panels of one size, `columns` to a row.
    pub(crate) fn add_grid(&mut self, panels: Vec<Panel>, columns: usize) {
        let (count, pitch) = (panels.len(), (WIDTH - 16.0) / columns as f64);
        let mut tallest = 0.0;
        for (i, panel) in panels.into_iter().enumerate() {
            let left = 8.0 + pitch * ((i % columns) as f64 + 0.5) - panel.width / 2.0
                + panel.left_room() / 2.0;
            tallest = panel.draw(self, left).max(tallest);
            if i % columns == columns - 1 || i == count - 1 {
                self.bottom += std::mem::take(&mut tallest);
            }
        }
    }

    pub(crate) fn legend(&mut self, entries: impl IntoIterator<Item = (Rgb, String)>) {
        let mut x = LEFT;
        for (color, label) in entries.into_iter().take(40) {
            let capitals = label.chars().filter(|letter| letter.is_uppercase()).count();
            let width = 28.0 + CHARACTER * label.chars().count() as f64 + 2.5 * capitals as f64;
            if x > LEFT && x + width > WIDTH {
                (x, self.bottom) = (LEFT, self.bottom + 19.0);
            }
            self.rectangle(
                [x, self.bottom + 2.0, 12.0, 12.0],
                &format!(r#"fill="{}""#, hex(color)),
            );
            self.text([x + 17.0, self.bottom + 12.5], "start", "", &label);
            x += width;
        }
        self.bottom += 22.0;
    }

    pub(crate) fn color_bar(&mut self, shades: Shades, label: &str) {
        let mut bar = Panel::new(
            Axis::exact(label, (shades.low, shades.high), 6),
            Axis::exact("", (0.0, 1.0), 1).bare(),
            300.0,
            12.0,
        );
        let edge = |index: usize| {
            shades.low + (shades.high - shades.low) * index as f64 / Shades::COUNT as f64
        };
        (0..Shades::COUNT).for_each(|index| {
            bar.cell([edge(index), 0.0], [edge(index + 1), 1.0], shades.shade(index))
        });
        self.add_at((WIDTH - 300.0) / 2.0, bar);
    }

    pub(crate) fn finish(self) -> Figure {
        let (height, title, body) = ((self.bottom + 4.0).ceil(), escaped(&self.title), self.body);
        let svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#222"><title>{title}</title><rect width="100%" height="100%" fill="#fff"/>{body}</svg>"##
        );
        Figure { title: self.title, svg }
    }
}
