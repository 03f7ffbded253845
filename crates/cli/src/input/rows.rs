//! Rows of numbers from tables.

use std::path::PathBuf;

use anyhow::{Result, anyhow, ensure};
use isoclime::cluster::ClusterError;
use isoclime::prelude::*;
use isoclime::validity::ValidityError;
use isoclime_io::Table;

use super::{TextArgs, one_of};
use crate::console::Console;

#[derive(clap::Args)]
#[command(next_help_heading = "Input")]
pub struct RowsArgs {
    /// Tables with the same columns
    #[arg(required = true, value_name = "TABLE", help_heading = "Arguments")]
    pub tables: Vec<PathBuf>,
    /// The columns to use [default: those of numbers, without ids, dates and coordinates; of a zones.csv, its points as they are]
    #[arg(long, value_name = "NAME,..", value_delimiter = ',')]
    columns: Vec<String>,
    /// `zscore` gives each column mean 0 and standard deviation 1 [default: zscore]
    #[arg(long = "scale", value_name = "HOW", action = clap::ArgAction::Set, value_parser = one_of(&[("zscore", true), ("none", false)]))]
    standardize: Option<bool>,
    #[command(flatten)]
    text: TextArgs,
}

pub struct Rows {
    pub table: Table,
    pub points: Points<'static>,
    /// The table's row for each point.
    pub rows: Vec<usize>,
    /// The distinct values of the column of groups, and each point's index among them.
    /// Without such a column, there is one group of all.
    pub groups: Vec<String>,
    pub labels: Vec<usize>,
    pub notes: Vec<String>,
    pub is_standardized: bool,
    name: String,
}

impl RowsArgs {
    /// `group` names a column of labels, which is then no measurement; rows without one are left out.
    pub fn read(&self, group: Option<&str>, console: &Console) -> Result<Rows> {
        let table = self.text.reader().read_table(&self.tables)?;
        let grouping = group.map(|name| table.column(name)).transpose()?;
        let zoned = if self.columns.is_empty() && self.standardize.is_none() {
            table.zoned_points()?
        } else {
            None
        };
        let is_standardized = self.standardize.unwrap_or(zoned.is_none());
        let (names, numbers) = match zoned {
            Some(numbers) => (vec!["the points that were zoned".to_owned()], numbers),
            None => {
                let columns = self.columns(&table, grouping)?;
                let names = columns.iter().map(|&column| table.header()[column].clone()).collect();
                (names, table.numbers(&columns)?)
            }
        };
        let mut rows = Rows {
            table,
            groups: vec!["all".to_owned()],
            labels: vec![0; numbers.rows.len()],
            points: numbers.points,
            rows: numbers.rows,
            notes: vec![format!("the columns used are {}", names.join(", "))],
            is_standardized,
            name: self.tables[0].display().to_string(),
        };
        rows.notes.extend(numbers.notes);
        if let Some(column) = grouping {
            rows.group_by(column)?;
        }
        if is_standardized {
            rows.standardize(&names)?;
        }
        console.notes(&rows.notes);
        Ok(rows)
    }

    fn columns(&self, table: &Table, grouping: Option<usize>) -> Result<Vec<usize>> {
        if self.columns.is_empty() {
            return Ok(table
                .measurements()
                .into_iter()
                .filter(|&own| Some(own) != grouping)
                .collect());
        }
        self.columns.iter().map(|name| Ok(table.column(name)?)).collect()
    }
}

impl Rows {
    fn group_by(&mut self, column: usize) -> Result<()> {
        let texts = self.table.texts(column);
        let has_label = |&i: &usize| !["", "NA"].contains(&texts[self.rows[i]]);
        let kept: Vec<usize> = (0..self.rows.len()).filter(has_label).collect();
        ensure!(!kept.is_empty(), "{}: no complete row has a label", self.name);
        let dropped = self.rows.len() - kept.len();
        if dropped > 0 {
            self.notes.push(format!("{dropped} rows have no label, and were left out"));
        }
        self.points = self.points.select(&kept)?;
        self.rows = kept.iter().map(|&i| self.rows[i]).collect();
        let (partition, names) = self.table.groups(column, &self.rows);
        self.groups = names;
        self.labels = partition.labels().to_vec();
        Ok(())
    }

    /// `names` are those of the points' columns.
    fn standardize(&mut self, names: &[String]) -> Result<()> {
        let scaling = Scaling::fit(&self.points);
        let constant: Vec<&str> =
            scaling.constant_columns().iter().map(|&j| names[j].as_str()).collect();
        if !constant.is_empty() {
            self.notes.push(format!("constant columns were dropped: {}", constant.join(", ")));
        }
        self.points = scaling.transform(&self.points).map_err(|error| self.explain(error))?;
        Ok(())
    }

    /// An error of the library, with the file's own line for any row that it names.
    pub fn explain(&self, error: impl Into<ValidityError>) -> anyhow::Error {
        let error = error.into();
        let message = error.to_string();
        let place =
            |row: usize| self.rows.get(row).map_or(self.name.clone(), |&row| self.table.place(row));
        match error {
            ValidityError::Cluster(
                ClusterError::Row { row, .. } | ClusterError::Collapsed { row },
            ) => {
                anyhow!("{}: {}", place(row), message.replace(&format!("row {row}"), "this row"))
            }
            ValidityError::Cluster(ClusterError::TooManyPoints { .. }) => {
                let advice = "raise it with `cluster --max-points`";
                anyhow!("{}: {}", self.name, message.replace("raise the limit", advice))
            }
            _ => anyhow!("{}: {message}", self.name),
        }
    }
}
