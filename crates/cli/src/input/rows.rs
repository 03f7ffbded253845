//! Rows of numbers from tables.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use isoclime::cluster::ClusterError;
use isoclime::prelude::*;
use isoclime_io::Table;

use super::{TextArgs, one_of};
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct RowsArgs {
    /// Tables with the same columns
    #[arg(required = true, value_name = "TABLE", help_heading = "Arguments")]
    pub tables: Vec<PathBuf>,
    /// The columns to use [default: those of numbers, without ids, dates and coordinates]
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    columns: Vec<String>,
    /// `zscore` gives each column mean 0 and standard deviation 1
    #[arg(long = "scale", value_name = "HOW", default_value = "zscore", action = clap::ArgAction::Set, value_parser = one_of(&[("zscore", true), ("none", false)]))]
    pub standardize: bool,
    #[command(flatten)]
    text: TextArgs,
}

pub struct Rows {
    pub table: Table,
    pub points: Points<'static>,
    /// The table's row for each point.
    pub rows: Vec<usize>,
    /// The distinct values of the column of groups, and each point's index among them.
    pub groups: Vec<String>,
    pub labels: Vec<usize>,
    pub notes: Vec<String>,
    name: String,
}

impl RowsArgs {
    /// `group` names a column of labels, which is then no measurement; rows without one are left out.
    pub fn read(&self, group: Option<&str>, console: &Console) -> Result<Rows> {
        let (table, name) =
            (self.text.reader().read_table(&self.tables)?, self.tables[0].display().to_string());
        let grouping = group.map(|name| table.column(name)).transpose()?;
        let mut columns =
            self.columns.iter().map(|name| table.column(name)).collect::<Result<Vec<_>, _>>()?;
        if columns.is_empty() {
            columns.extend(
                table.measurements().into_iter().filter(|&column| Some(column) != grouping),
            );
        }
        let names = |which: &[usize]| {
            which
                .iter()
                .map(|&j| table.header()[columns[j]].as_str())
                .collect::<Vec<_>>()
                .join(", ")
        };
        let numbers = table.numbers(&columns)?;
        let (mut points, mut rows, mut notes) = (numbers.points, numbers.rows, numbers.notes);
        notes.insert(
            0,
            format!("the columns used are {}", names(&(0..columns.len()).collect::<Vec<_>>())),
        );

        let (mut groups, mut labels) = (Vec::new(), Vec::new());
        if let Some(column) = grouping {
            let texts = table.texts(column);
            let kept: Vec<usize> =
                (0..rows.len()).filter(|&i| !["", "NA"].contains(&texts[rows[i]])).collect();
            notes.extend((kept.len() < rows.len()).then(|| {
                format!("{} rows have no label, and were left out", rows.len() - kept.len())
            }));
            points =
                points.select(&kept).map_err(|_| anyhow!("{name}: no complete row has a label"))?;
            rows = kept.iter().map(|&i| rows[i]).collect();
            let (partition, names) = table.groups(column, &rows);
            (groups, labels) = (names, partition.labels().to_vec());
        }
        if self.standardize {
            let scaling = Scaling::fit(&points);
            notes.extend(
                Some(names(&scaling.constant_columns()))
                    .filter(|names| !names.is_empty())
                    .map(|names| format!("constant columns were dropped: {names}")),
            );
            points = scaling.transform(&points).map_err(|error| anyhow!("{name}: {error}"))?;
        }
        console.notes(&notes);
        Ok(Rows { table, points, rows, groups, labels, notes, name })
    }
}

impl Rows {
    /// An error of the library, with the file's own line for any row that it names.
    pub fn explain(&self, error: impl Into<isoclime::validity::ValidityError>) -> anyhow::Error {
        use isoclime::validity::ValidityError::Cluster;
        let place =
            |row: usize| self.rows.get(row).map_or(self.name.clone(), |&row| self.table.place(row));
        match error.into() {
            Cluster(ClusterError::Row { row, reason }) => {
                anyhow!("{}: this row {reason}", place(row))
            }
            Cluster(error @ ClusterError::Collapsed { row }) => anyhow!(
                "{}: {}",
                place(row),
                error.to_string().replace(&format!("row {row}"), "this row")
            ),
            Cluster(error @ ClusterError::TooManyPoints { .. }) => anyhow!(
                "{}: {}",
                self.name,
                error
                    .to_string()
                    .replace("raise the limit", "raise it with `cluster --max-points`")
            ),
            error => anyhow!("{}: {error}", self.name),
        }
    }
}
