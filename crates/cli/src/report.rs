//! A page that opens offline: headings, text, tables and figures.

use anyhow::Result;
use askama::Template;
use isoclime_io::OutputFolder;
use isoclime_plot::Figure;

use crate::table::Table;

pub enum Block {
    Heading(&'static str),
    Text(String),
    Code(String),
    Table(Table),
    /// With the name of its file.
    Figure(String, Figure),
}

#[derive(Template)]
#[template(path = "report.html")]
pub struct Report {
    title: String,
    blocks: Vec<Block>,
}

/// The command line, quoted for a shell.
pub fn command_line() -> String {
    let words = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    let is_plain = |word: &str| {
        !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./,:=".contains(c))
    };
    let quoted = words.map(|word| {
        if is_plain(&word) {
            word
        } else {
            shlex::try_quote(&word).unwrap_or_default().into_owned()
        }
    });
    ["isoclime".to_owned()].into_iter().chain(quoted).collect::<Vec<_>>().join(" ")
}

impl Report {
    pub fn new(title: String) -> Self {
        Self { title, blocks: Vec::new() }
    }

    pub fn heading(&mut self, heading: &'static str) {
        self.blocks.push(Block::Heading(heading));
    }

    pub fn text(&mut self, paragraphs: impl IntoIterator<Item = impl Into<String>>) {
        self.blocks.extend(paragraphs.into_iter().map(|text| Block::Text(text.into())));
    }

    /// Notes as they go to stderr, made into sentences.
    pub fn notes(&mut self, notes: &[String]) {
        self.text(notes.iter().map(|note| format!("Note: {note}.")));
    }

    pub fn table(&mut self, table: Table) {
        self.blocks.extend((!table.rows.is_empty()).then_some(Block::Table(table)));
    }

    /// `name` must be safe as a file's name.
    pub fn figure(&mut self, name: &str, figure: Figure) {
        self.blocks.push(Block::Figure(format!("{name}.svg"), figure));
    }

    /// Ends with the settings, and adds the page and its figures to the folder.
    pub fn finish(mut self, settings: String, folder: &mut OutputFolder) -> Result<()> {
        self.heading("Settings");
        self.text([format!(
            "{settings} This command repeats the run with isoclime {}:",
            env!("CARGO_PKG_VERSION")
        )]);
        self.blocks.push(Block::Code(command_line()));
        folder.add("report.html", self.render()?);
        for block in &self.blocks {
            if let Block::Figure(name, figure) = block {
                folder.add(name, figure.svg());
            }
        }
        Ok(())
    }
}
