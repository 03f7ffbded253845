//! A page that opens offline: headings, text, tables and figures.

use askama::Template;
use isoclime_plot::Figure;

use crate::front_end::FrontEnd;
use crate::table::Table;

#[derive(Debug, Clone)]
enum Block {
    Heading(String),
    Text(String),
    Code(String),
    Table(Table),
    Figure { file: String, figure: Figure },
}

/// One HTML page with its figures. It needs no script, font or other file, and any text that came
/// from the data stays text.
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
/// let report = isoclime_report::Report::zones(&zones, &grid)?;
/// assert_eq!(report.html().matches("<figure>").count(), report.figures().count());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Report {
    title: String,
    blocks: Vec<Block>,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'a> {
    title: &'a str,
    blocks: &'a [Block],
}

impl Report {
    /// The page.
    pub fn html(&self) -> String {
        Html { title: &self.title, blocks: &self.blocks }.to_string()
    }

    /// Each figure of the page, with a name for its file.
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
    /// let report = isoclime_report::Report::zones(&zones, &grid)?;
    /// let (file, figure) = report.figures().next().unwrap();
    /// assert_eq!((file, figure.title()), ("map.svg", "Climate zones, 2001-01 to 2010-12"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn figures(&self) -> impl Iterator<Item = (&str, &Figure)> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Figure { file, figure } => Some((file.as_str(), figure)),
            _ => None,
        })
    }

    pub(crate) fn new(title: String) -> Self {
        Self { title, blocks: Vec::new() }
    }

    /// Under a user's title, the usual one is the first paragraph.
    pub(crate) fn titled(usual: String, front_end: &FrontEnd) -> Self {
        match &front_end.title {
            Some(title) => Self { title: title.clone(), blocks: vec![Block::Text(usual + ".")] },
            None => Self::new(usual),
        }
    }

    pub(crate) fn heading(&mut self, heading: impl Into<String>) {
        self.blocks.push(Block::Heading(heading.into()));
    }

    pub(crate) fn text(&mut self, paragraph: impl Into<String>) {
        self.blocks.push(Block::Text(paragraph.into()));
    }

    pub(crate) fn paragraphs(&mut self, paragraphs: impl IntoIterator<Item = String>) {
        self.blocks.extend(paragraphs.into_iter().map(Block::Text));
    }

    /// The front end's notes and then these, made into sentences.
    pub(crate) fn notes(&mut self, front_end: &FrontEnd, notes: &[String]) {
        self.paragraphs(front_end.notes.iter().chain(notes).map(|note| format!("Note: {note}.")));
    }

    pub(crate) fn table(&mut self, table: Table) {
        if !table.rows.is_empty() {
            self.blocks.push(Block::Table(table));
        }
    }

    /// What is not safe in the name of a file is dropped from `name`.
    pub(crate) fn figure(&mut self, name: &str, figure: Figure) {
        let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && !"-_.".contains(c), "");
        self.blocks.push(Block::Figure { file: format!("{name}.svg"), figure });
    }

    /// Ends the page with the settings, given as a sentence.
    pub(crate) fn finish(mut self, settings: &str, front_end: &FrontEnd) -> Self {
        let version = env!("CARGO_PKG_VERSION");
        self.heading("Settings");
        match &front_end.command {
            Some(command) => {
                self.text(format!(
                    "{settings} This command repeats the run with isoclime {version}:"
                ));
                self.blocks.push(Block::Code(command.clone()));
            }
            None => self.text(format!("{settings} Made with isoclime {version}.")),
        }
        self
    }
}
