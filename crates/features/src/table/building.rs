//! Starting a table, and adding rows and columns to it.

use std::collections::HashSet;

use super::{Column, Extraction, Features};
use crate::analysis::Description;
use crate::anomalies::Modes;
use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, require_count};
use crate::exclusion::Excluded;
use crate::feature::Feature;
use crate::sites::Sites;
use crate::source::SeriesSource;
use crate::variable::Variable;

impl Features {
    /// A table of your own for `count` series, with no columns yet. `axis` is the period that it
    /// describes.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 2)
    ///     .with_column("frost_days", &[80.0, 2.0], Some(&[3.0, 0.5]))?
    ///     .with_column("height", &[891.0, 21.0], None)?;
    /// assert_eq!(table.row(0), [80.0, 891.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn new(axis: TimeAxis, count: usize) -> Self {
        Self { series: (0..count).collect(), ..Self::without_rows(axis, count) }
    }

    fn without_rows(axis: TimeAxis, count: usize) -> Self {
        Self {
            axis,
            extraction: None,
            variables: Vec::new(),
            columns: Vec::new(),
            count,
            ids: None,
            sites: None,
            series: Vec::new(),
            values: Vec::new(),
            errors: Vec::new(),
            details: Vec::new(),
            excluded: Vec::new(),
            modes: None,
        }
    }

    /// The table of a source before any series is described.
    pub(crate) fn awaiting(
        source: &dyn SeriesSource,
        variables: Vec<Variable>,
        extraction: Extraction,
    ) -> Result<Self> {
        let columns = Column::of_variables(&variables, extraction.recipe, source.axis().period());
        require_distinct(&columns)?;
        Ok(Self {
            extraction: Some(extraction),
            variables,
            columns,
            ids: (0..source.count()).map(|series| source.id(series)).collect(),
            sites: source.sites().cloned(),
            ..Self::without_rows(source.axis(), source.count())
        })
    }

    /// Adds the row of a series, from a description of each variable.
    pub(crate) fn push(&mut self, series: usize, descriptions: &[Description]) {
        self.series.push(series);
        for description in descriptions {
            for feature in Feature::of(self.recipe(), self.axis.period()) {
                self.values.push(description.values[feature]);
                self.errors.push(description.errors[feature]);
            }
            self.details.push(description.details);
        }
    }

    /// Gives a table without columns one for each mode.
    pub(crate) fn with_scores(self, modes: Modes, values: Vec<f64>) -> Self {
        let steps = (self.axis.len() * self.variables.len()) as f64;
        let error = |correlation: &f64| (1.0 - correlation * correlation).max(0.0) / steps.sqrt();
        let errors = values.iter().map(error).collect();
        let columns = (0..modes.count()).map(Column::of_mode).collect();
        Self { columns, values, errors, modes: Some(modes), ..self }
    }

    pub(crate) fn exclude(&mut self, excluded: Excluded) {
        self.excluded.push(excluded);
    }

    /// Adds a column of your own, with a value for each row. `errors` are their standard errors;
    /// without them the values count as exact.
    ///
    /// Series that were left out have no row: [`series_numbers`](Self::series_numbers) and
    /// [`id`](Self::id) say which have.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// # let features = Extractor::new().extract(&stations)?;
    /// // `features` describes two stations, the second 10 degrees warmer.
    /// let heights = [891.0, 21.0];
    /// let by_row: Vec<f64> = features.series_numbers().iter().map(|&i| heights[i]).collect();
    /// assert_eq!(features.with_column("height", &by_row, None)?.row(1).last(), Some(&21.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the name is taken, there is not one value and error for each row, one is not finite, or
    /// an error is negative.
    pub fn with_column(
        mut self,
        name: &str,
        values: &[f64],
        errors: Option<&[f64]>,
    ) -> Result<Self> {
        let exact = vec![0.0; self.len()];
        let errors = errors.unwrap_or(&exact);
        require_count("values, one for each row", values.len(), self.len())?;
        require_count("errors, one for each row", errors.len(), self.len())?;
        for (row, (&value, &error)) in values.iter().zip(errors).enumerate() {
            require_cell(name, row, value, error)?;
        }
        self.values = widened(&self.values, self.width(), values);
        self.errors = widened(&self.errors, self.width(), errors);
        self.columns.push(Column::own(name));
        require_distinct(&self.columns)?;
        Ok(self)
    }

    /// Gives each series an id, whether it has a row or not.
    ///
    /// ```
    /// use isoclime_features::{Features, TimeAxis};
    ///
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 2).with_ids(["Burgos", "Vigo"])?;
    /// assert_eq!(table.id(1), Some("Vigo"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one id for each series.
    pub fn with_ids(mut self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let ids = self.ids.insert(ids.into_iter().collect());
        require_count("ids", ids.len(), self.count)?;
        Ok(self)
    }

    /// Says where each series lies, whether it has a row or not.
    ///
    /// ```
    /// use isoclime_features::{Features, Sites, TimeAxis};
    ///
    /// let sites = Sites::grid(&[40.0], &[-4.0, -3.0])?;
    /// let table = Features::new(TimeAxis::new(1991, 1, 1, 30)?, 2).with_sites(sites.clone())?;
    /// assert_eq!(table.sites(), Some(&sites));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one site for each series.
    pub fn with_sites(self, sites: Sites) -> Result<Self> {
        require_count("sites", sites.coordinates().len(), self.count)?;
        Ok(Self { sites: Some(sites), ..self })
    }

    /// Adds the user's own columns of another table. `rows` is its row for each of this one's.
    #[doc(hidden)]
    pub fn with_own_columns_of(mut self, other: &Self, rows: &[usize]) -> Result<Self> {
        for (j, column) in other.columns.iter().enumerate() {
            if column.is_own() {
                let pick = |cells: &[f64]| -> Vec<f64> {
                    rows.iter().map(|row| cells[row * other.width() + j]).collect()
                };
                self = self.with_column(
                    column.name(),
                    &pick(&other.values),
                    Some(&pick(&other.errors)),
                )?;
            }
        }
        Ok(self)
    }
}

/// Rows of `width` cells, each with one of `column` after it.
fn widened(cells: &[f64], width: usize, column: &[f64]) -> Vec<f64> {
    let mut wider = Vec::with_capacity(cells.len() + column.len());
    for (row, &cell) in column.iter().enumerate() {
        wider.extend_from_slice(&cells[row * width..][..width]);
        wider.push(cell);
    }
    wider
}

pub(super) fn require_cell(column: &str, row: usize, value: f64, error: f64) -> Result<()> {
    if value.is_finite() && error.is_finite() && error >= 0.0 {
        return Ok(());
    }
    Err(FeatureError::Cell { column: column.to_owned(), row, value, error })
}

pub(super) fn require_distinct(columns: &[Column]) -> Result<()> {
    let mut seen = HashSet::new();
    match columns.iter().find(|column| !seen.insert(column.name())) {
        Some(column) => Err(FeatureError::ColumnTwice { name: column.name().to_owned() }),
        None => Ok(()),
    }
}
