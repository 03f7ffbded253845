//! The list of stations with a break.

use isoclime::features::{Break, SeriesSource, TimeAxis, Variable};

use crate::numbers::signed;
use crate::page::Report;
use crate::table::Table;

const MOST_ROWS: usize = 200;

/// The number of stations that some breaks, in the order of their series, are in.
pub(crate) fn broken_stations(breaks: &[Break]) -> usize {
    breaks.chunk_by(|a, b| a.series == b.series).count()
}

impl Report {
    /// A section that lists the breaks, with a last column of the caller's.
    pub(crate) fn breaks(
        &mut self,
        breaks: &[Break],
        source: &dyn SeriesSource,
        (variables, axis): (&[Variable], TimeAxis),
        (heading, cell): (&str, impl Fn(&Break) -> String),
    ) {
        if breaks.is_empty() {
            return;
        }
        self.heading("Breaks");
        self.text(
            "These stations have a step that their neighbours do not share, as a move or a new \
             instrument makes. Nothing was adjusted. A few clean stations in a hundred are listed \
             by chance, so look at a station's history before you drop it.",
        );
        let size = |own: &Break| {
            let (factor, unit) = variables[own.variable].annual_for_people(axis);
            format!("{} {unit}", signed(factor * own.size)).trim_end().to_owned()
        };
        let listed = || breaks.iter().take(MOST_ROWS);
        let mut table = Table::default();
        table.column("station", listed().map(|own| source.full_name(own.series)));
        table.column("variable", listed().map(|own| variables[own.variable].name.clone()));
        table.column("from", listed().map(|own| own.year.to_string()));
        table.column("step", listed().map(size));
        table.column(heading, listed().map(cell));
        self.table(table);
        if breaks.len() > MOST_ROWS {
            self.text(format!("This list stops at {MOST_ROWS} of {}.", breaks.len()));
        }
    }
}
