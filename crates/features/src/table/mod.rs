//! The table of features, and the account of what was left out.

mod building;
mod column;
mod disagreement;
mod joining;
mod magnitude;
#[cfg(feature = "serde")]
pub(crate) mod storage;
mod strays;

use isoclime_ssa::Matrix;

pub use column::Column;
pub use magnitude::Climates;

use crate::anomalies::Modes;
use crate::autoregression::Persistence;
use crate::axis::TimeAxis;
use crate::details::Details;
use crate::error::{FeatureError, Result, require_count, require_weights};
use crate::exclusion::Excluded;
use crate::feature::Feature;
use crate::ids::Ids;
use crate::recipe::Recipe;
use crate::sites::Sites;
use crate::source::SeriesSource;
use crate::variable::Variable;

/// A table of named columns with their standard errors, and a row for each usable series.
///
/// It also knows the series that have no row, and the ids and sites of all. So it is all that
/// zoning needs. An [`Extractor`](crate::Extractor) makes one and so does [`new`](Self::new);
/// [`with_column`](Self::with_column) widens it and [`concat`](Self::concat) lengthens it.
///
/// Several variables give one block of columns each. Short periods lack some features: `c3` up to
/// 4, `c4` and `phi_w` up to 3, `c1` up to 2, and `c2` at 1.
///
/// ```
/// use isoclime_features::{Extractor, SeriesSet};
///
/// let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
/// let stations = SeriesSet::monthly(2001, 1, &values, 2)?.with_ids(["Burgos", "Vigo"])?;
/// let features = Extractor::new().extract(&stations)?.with_column("height", &[891.0, 261.0], None)?;
///
/// assert_eq!((features.len(), features.id(1)), (2, Some("Vigo")));
/// let mu = features.column("mu").unwrap();
/// assert!((mu[1] - mu[0] - 10.0).abs() < 1e-9);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Features {
    axis: TimeAxis,
    /// Absent, as the variables and details are, from a table that a user built.
    extraction: Option<Extraction>,
    variables: Vec<Variable>,
    columns: Vec<Column>,
    /// The number of series, with a row or without. Ids and sites are of all.
    count: usize,
    ids: Option<Ids>,
    sites: Option<Sites>,
    /// Each row's series, rising.
    series: Vec<usize>,
    values: Vec<f64>,
    errors: Vec<f64>,
    details: Vec<Details>,
    excluded: Vec<Excluded>,
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    modes: Option<Modes>,
}

/// The settings of the [`Extractor`](crate::Extractor) that made a table.
///
/// ```
/// use isoclime_features::{Extractor, Recipe, SeriesSet};
///
/// let values: Vec<f64> = (0..48).map(|month| f64::from(month % 12)).collect();
/// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &values, 1)?)?;
/// assert_eq!(features.extraction().map(|settings| settings.recipe), Some(Recipe::Standard));
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Extraction {
    /// How series were split.
    pub recipe: Recipe,
    /// What the `phi` features are.
    pub persistence: Persistence,
    /// The share of the period that a series had to cover.
    pub min_coverage: f64,
    /// Whether southern series were moved by half a year.
    pub shift_south: bool,
    /// Whether [amounts](Variable::amount) were described by their square roots.
    #[cfg_attr(feature = "serde", serde(default))]
    pub root_amounts: bool,
    /// Whether the period was chosen from the data, and not given.
    pub period_chosen: bool,
}

impl Features {
    /// The analysis period.
    pub fn axis(&self) -> TimeAxis {
        self.axis
    }

    /// How the features were extracted, unless a user built the table.
    pub fn extraction(&self) -> Option<&Extraction> {
        self.extraction.as_ref()
    }

    /// The recipe of the extraction, or the default one for a table that a user built.
    pub fn recipe(&self) -> Recipe {
        self.extraction.map_or_else(Recipe::default, |extraction| extraction.recipe)
    }

    /// The variables that were described.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// What the first columns are correlations with, in [`Recipe::Anomalies`].
    pub fn modes(&self) -> Option<&Modes> {
        self.modes.as_ref()
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.series.len()
    }

    /// Whether no series was usable.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.columns.len()
    }

    /// The columns: those of each variable in turn, then a user's own.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The number of the column with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column.name() == name)
    }

    /// The values of the column with this name.
    ///
    /// ```
    /// # use isoclime_features::{Extractor, SeriesSet};
    /// # let values: Vec<f64> = (0..2 * 48).map(|i| f64::from(i / 48 * 10 + i % 12)).collect();
    /// # let stations = SeriesSet::monthly(2001, 1, &values, 2)?;
    /// # let features = Extractor::new().extract(&stations)?;
    /// // `features` describes two stations, the second 10 degrees warmer.
    /// let mu = features.column("mu").unwrap();
    /// assert!((mu[1] - mu[0] - 10.0).abs() < 1e-9 && features.column("height").is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn column(&self, name: &str) -> Option<Vec<f64>> {
        let position = self.position(name)?;
        Some((0..self.len()).map(|row| self.row(row)[position]).collect())
    }

    /// The names of the features that each variable has.
    pub fn names(&self) -> Vec<&'static str> {
        let first = self.columns.iter().filter(|column| column.variable() == Some(0));
        first.filter_map(Column::feature).map(Feature::name).collect()
    }

    /// The names of one variable's columns, in the default recipe, for series with this many steps
    /// to a year.
    ///
    /// ```
    /// assert_eq!(isoclime_features::Features::names_for(1), ["mu", "beta", "phi1", "phi2", "phi3"]);
    /// ```
    pub fn names_for(period: usize) -> Vec<&'static str> {
        Feature::of(Recipe::default(), period).map(Feature::name).collect()
    }

    /// All features, row after row.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The standard error of each of the [`values_with_level`](Self::values_with_level).
    ///
    /// Those of the level and `beta` come from the scatter of annual means about a line, those of
    /// `c1` to `c4` from year-by-year fits, and that of a `phi` is 1 / √N.
    pub fn errors(&self) -> &[f64] {
        &self.errors
    }

    /// One row. Like a slice, this panics past the end.
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.width()..][..self.width()]
    }

    /// The source's number for each row's series.
    pub fn series_numbers(&self) -> &[usize] {
        &self.series
    }

    /// The number of series in the source, with a row or without.
    pub fn series_count(&self) -> usize {
        self.count
    }

    /// The id of a row's series, if the source had ids.
    pub fn id(&self, row: usize) -> Option<&str> {
        self.ids.as_ref()?.get(*self.series.get(row)?)
    }

    /// The sites of all series of the source, by their [numbers](Self::series_numbers).
    pub fn sites(&self) -> Option<&Sites> {
        self.sites.as_ref()
    }

    /// The area of each row, where series stand for areas.
    #[doc(hidden)]
    pub fn areas(&self) -> Option<Vec<f64>> {
        let all = self.sites()?.areas()?;
        Some(self.series.iter().map(|&series| all[series]).collect())
    }

    /// How each variable of a row was treated. Like a slice, this panics past the end.
    pub fn details(&self, row: usize) -> &[Details] {
        &self.details[row * self.variables.len()..][..self.variables.len()]
    }

    /// The series that were left out, with the reasons.
    pub fn excluded(&self) -> &[Excluded] {
        &self.excluded
    }

    /// The number of series with no value anywhere in the record, such as cells at sea.
    pub fn empty_count(&self) -> usize {
        self.count - self.series.len() - self.excluded.len()
    }

    /// Spreads one item a row over all series of the source, with `None` for those without a row.
    ///
    /// ```
    /// use isoclime_features::{Extractor, SeriesSet};
    ///
    /// let sea_and_land: Vec<f64> = [f64::NAN; 48].into_iter().chain((0..48).map(f64::from)).collect();
    /// let features = Extractor::new().extract(&SeriesSet::monthly(2001, 1, &sea_and_land, 2)?)?;
    /// assert_eq!(features.by_series(&["land"]), [None, Some("land")]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn by_series<T: Copy>(&self, by_row: &[T]) -> Vec<Option<T>> {
        let mut all = vec![None; self.count];
        for (&series, &item) in self.series.iter().zip(by_row) {
            all[series] = Some(item);
        }
        all
    }

    /// The features with each `mu` replaced by the trend line's level in the middle of the period.
    /// `mu` lies at one end, and so carries the noise of `beta`.
    ///
    /// ```
    /// use isoclime_features::{Extractor, SeriesSet, TimeAxis};
    ///
    /// let series = SeriesSet::new(TimeAxis::new(2001, 1, 1, 4)?, vec![1.0, 2.0, 3.0, 4.0])?;
    /// let features = Extractor::new().extract(&series)?;
    /// assert_eq!([features.values()[0], features.values_with_level()[0]], [0.0, 2.5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn values_with_level(&self) -> Vec<f64> {
        let middle = self.middle(0, self.axis.len() - 1);
        let positions = |feature: Feature| {
            (0..self.width()).filter(move |&j| self.columns[j].feature() == Some(feature))
        };
        let mut values = self.values.clone();
        for (mu, beta) in positions(Feature::Mu).zip(positions(Feature::Beta)) {
            for row in values.chunks_mut(self.width()) {
                row[mu] += middle * row[beta];
            }
        }
        values
    }

    /// As [`values_with_level`](Self::values_with_level), for series too short to trust their own
    /// trend. Each level is taken in the middle of its series, and carried to the middle of the
    /// `fitted` table's period by that table's mean trend, which holds only inside that period.
    #[doc(hidden)]
    pub fn values_with_level_of(&self, fitted: &Self) -> Vec<f64> {
        let years_ahead = f64::from(self.axis.date(0).0) - f64::from(fitted.axis.date(0).0);
        let steps_ahead = years_ahead * self.axis.period() as f64;
        let middle = fitted.middle(0, fitted.axis.len() - 1);
        let reach = 0.5 * fitted.axis.len() as f64;
        let mut values = self.values.clone();
        for (mu, column) in self.columns.iter().enumerate() {
            let (Some(variable), Some(Feature::Mu)) = (column.variable(), column.feature()) else {
                continue;
            };
            let beta = mu + 1;
            if self.columns.get(beta).and_then(Column::feature) != Some(Feature::Beta) {
                continue;
            }
            let slopes = (0..fitted.len()).map(|row| fitted.row(row)[beta]);
            let slope = slopes.sum::<f64>() / fitted.len() as f64;
            for (row, cells) in values.chunks_mut(self.width()).enumerate() {
                let Details { first, last, .. } = self.details(row)[variable];
                let own = self.middle(first, last);
                let to_middle = (middle - (own + steps_ahead)).clamp(-reach, reach);
                cells[mu] += own * cells[beta] + to_middle * slope;
            }
        }
        values
    }

    /// The time halfway between two positions of the axis.
    fn middle(&self, first: usize, last: usize) -> f64 {
        self.axis.time(first) as f64 + 0.5 * (last - first) as f64
    }

    /// For each column, the root mean square of its [errors](Self::errors) over the rows, which may
    /// have weights.
    ///
    /// ```
    /// use isoclime_features::{Extractor, SeriesSet, TimeAxis};
    ///
    /// let series = SeriesSet::new(TimeAxis::new(2001, 1, 1, 4)?, vec![1.0, -1.0, -1.0, 1.0])?;
    /// let features = Extractor::new().extract(&series)?;
    /// assert!((features.sampling_errors(None)?[0] - 0.5_f64.sqrt()).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one positive weight for each row.
    pub fn sampling_errors(&self, weights: Option<&[f64]>) -> Result<Vec<f64>> {
        if let Some(weights) = weights {
            require_weights(weights, self.len())?;
        }
        let weight = |row: usize| weights.map_or(1.0, |weights| weights[row]);
        let total: f64 = (0..self.len()).map(weight).sum();
        let root_mean_square = |column: usize| {
            let errors = self.errors.iter().skip(column).step_by(self.width());
            let unit = errors.clone().copied().fold(f64::MIN_POSITIVE, f64::max);
            let squares =
                errors.enumerate().map(|(row, error)| weight(row) * (error / unit).powi(2));
            (squares.sum::<f64>() / total).sqrt() * unit
        };
        Ok((0..self.width()).map(root_mean_square).collect())
    }

    /// Checks that the source holds the series of this table, as far as their labels tell.
    #[doc(hidden)]
    pub fn require_source(&self, source: &dyn SeriesSource) -> Result<()> {
        self.require_series_of(source)?;
        if self.extraction.is_some() {
            require_count("variables", source.variable_count(), self.variables.len())?;
        }
        for (own, other) in self.variables.iter().zip(source.variables()) {
            if (&own.name, own.symbol()) != (&other.name, other.symbol()) {
                let label = |variable: &Variable| format!("{} {}", variable.name, variable.unit);
                let [found, expected] = [&other, own].map(|own| label(own).trim().to_owned());
                return Err(FeatureError::OtherVariable { found, expected });
            }
        }
        if !source.axis().covers(self.axis) {
            let found = source.axis().to_string();
            return Err(FeatureError::OtherPeriod { found, expected: self.axis.to_string() });
        }
        Ok(())
    }

    /// Checks that the source has the series of this table, whatever it holds of them.
    #[doc(hidden)]
    pub fn require_series_of(&self, source: &dyn SeriesSource) -> Result<()> {
        require_count("series", source.count(), self.count)?;
        let Some(ids) = &self.ids else { return Ok(()) };
        for (series, own) in ids.iter().enumerate() {
            if let Some(other) = source.id(series).filter(|other| other != own) {
                let found = other.into_owned();
                return Err(FeatureError::OtherSeries { series, found, expected: own.to_owned() });
            }
        }
        Ok(())
    }
}

impl Matrix for Features {
    fn size(&self) -> (usize, usize) {
        (self.len(), self.width())
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.row(row)[column]
    }
}
