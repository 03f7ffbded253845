//! Reading a stored table back, and checking that its parts fit.

use serde::{Deserialize, Deserializer, de::Error};

use super::building::{require_cell, require_distinct};
use super::{Column, Extraction, Features};
use crate::anomalies::Modes;
use crate::axis::TimeAxis;
use crate::details::Details;
use crate::error::{Result, require_count, require_series, require_setting};
use crate::exclusion::Excluded;
use crate::ids::Ids;
use crate::sites::Sites;
use crate::variable::Variable;

/// Series without a row take no room in a stored table, so their number needs a limit.
pub(crate) const MOST_SERIES: usize = 100_000_000;

#[derive(Deserialize)]
#[serde(remote = "Features")]
struct Unchecked {
    axis: TimeAxis,
    extraction: Option<Extraction>,
    variables: Vec<Variable>,
    columns: Vec<Column>,
    count: usize,
    ids: Option<Ids>,
    sites: Option<Sites>,
    series: Vec<usize>,
    values: Vec<f64>,
    errors: Vec<f64>,
    details: Vec<Details>,
    excluded: Vec<Excluded>,
    #[serde(default)]
    modes: Option<Modes>,
}

impl<'de> Deserialize<'de> for Features {
    fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
        let table = Unchecked::deserialize(from)?;
        table.check_columns().map_err(D::Error::custom)?;
        table.check_series().map_err(D::Error::custom)?;
        table.check_rows().map_err(D::Error::custom)?;
        Ok(table)
    }
}

impl Features {
    fn check_columns(&self) -> Result<()> {
        require_distinct(&self.columns)?;
        let variables = self.variables.len();
        let valid = self.extraction.is_some() == (variables > 0);
        let expected = "0 only in a table that was not extracted";
        require_setting(valid, "the number of variables", variables as f64, expected)?;

        let mut due = Column::of_variables(&self.variables, self.recipe(), self.axis.period());
        if let Some(modes) = &self.modes {
            modes.require_fit(self.axis, variables)?;
            due.extend((0..modes.count()).map(Column::of_mode));
        }
        let extracted = self.columns.iter().filter(|column| !column.is_own()).count();
        require_count("extracted columns", extracted, due.len())?;
        let in_place = self.columns.iter().zip(&due).filter(|(found, due)| found == due).count();
        require_count("extracted columns in their places", in_place, due.len())
    }

    fn check_series(&self) -> Result<()> {
        let count = self.count;
        require_setting(count <= MOST_SERIES, "the number of series", count as f64, "at most 1e8")?;
        if let Some(ids) = &self.ids {
            require_count("ids", ids.len(), count)?;
        }
        if let Some(sites) = &self.sites {
            require_count("sites", sites.coordinates().len(), count)?;
        }
        let mut listed = vec![false; count];
        let excluded = self.excluded.iter().map(|excluded| excluded.series);
        for series in self.series.iter().copied().chain(excluded) {
            require_series(series, count)?;
            let is_new = !std::mem::replace(&mut listed[series], true);
            require_setting(is_new, "a series number", series as f64, "listed once")?;
        }
        for &Excluded { variable, .. } in &self.excluded {
            let valid = variable < self.variables.len();
            require_setting(valid, "a variable's number", variable as f64, "below their count")?;
        }
        Ok(())
    }

    fn check_rows(&self) -> Result<()> {
        require_count("values", self.values.len(), self.len() * self.width())?;
        require_count("errors", self.errors.len(), self.values.len())?;
        require_count("details", self.details.len(), self.len() * self.variables.len())?;
        for (cell, (&value, &error)) in self.values.iter().zip(&self.errors).enumerate() {
            require_cell(
                self.columns[cell % self.width()].name(),
                cell / self.width(),
                value,
                error,
            )?;
        }
        for &Details { first, last, filled, weather, .. } in &self.details {
            require_setting(weather >= 0.0, "a series' weather", weather, "0 or more")?;
            let valid = first <= last && last < self.axis.len() && filled <= last - first;
            require_setting(valid, "a series' last step", last as f64, "inside the period")?;
        }
        Ok(())
    }
}
