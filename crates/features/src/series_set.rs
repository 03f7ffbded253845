//! Series in memory.

use std::{borrow::Cow, ops::Range};

use isoclime_ssa::Matrix;

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, SourceError, require_count};
use crate::ids::Ids;
use crate::sites::Sites;
use crate::source::{SeriesSource, stride};
use crate::variable::Variable;

/// Series in memory, one after another. NaN marks a missing value.
///
/// ```
/// use isoclime_features::{SeriesSet, SeriesSource, Sites, Variable};
///
/// let values = [2.5, 3.0, 6.1, 9.0, 10.2, 11.8];
/// let stations = SeriesSet::monthly(2001, 1, &values, 2)?
///     .measuring([Variable::new("tmean").with_unit("°C")])?
///     .with_ids(["Burgos", "Vigo"])?
///     .with_sites(Sites::stations(vec![[-3.7, 42.3], [-8.7, 42.2]])?)?;
/// assert_eq!(stations.axis().to_string(), "2001-01 to 2001-03");
/// assert_eq!(stations.id(1).as_deref(), Some("Vigo"));
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct SeriesSet<'a> {
    axis: TimeAxis,
    values: Cow<'a, [f64]>,
    variables: Vec<Variable>,
    ids: Option<Ids>,
    /// An empty text for a series without one.
    names: Option<Ids>,
    sites: Option<Sites>,
}

impl<'a> SeriesSet<'a> {
    /// Series on any axis. The values may be borrowed or owned.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SeriesSource, TimeAxis};
    ///
    /// let seasons = TimeAxis::new(2001, 1, 4, 8)?;
    /// assert_eq!(SeriesSet::new(seasons, vec![0.0; 24])?.count(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the values do not make one or more whole series.
    pub fn new(axis: TimeAxis, values: impl Into<Cow<'a, [f64]>>) -> Result<Self> {
        let values = values.into();
        let series = values.len().div_ceil(axis.len()).max(1);
        require_count("values", values.len(), series * axis.len())?;
        let variables = vec![Variable::unnamed(0, 1)];
        Ok(Self { axis, values, variables, ids: None, names: None, sites: None })
    }

    /// Borrows `count` monthly series that start in `month` (1 to 12) of `year`.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SeriesSource};
    ///
    /// assert_eq!(SeriesSet::monthly(2001, 11, &[0.0; 6], 2)?.axis().to_string(), "2001-11 to 2002-01");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the values do not make `count` series of equal length, or there is no such month.
    pub fn monthly(year: i32, month: usize, values: &'a [f64], count: usize) -> Result<Self> {
        if values.is_empty() || !values.len().is_multiple_of(count) {
            return Err(FeatureError::Shape { values: values.len(), series: count });
        }
        Self::new(TimeAxis::new(year, month, 12, values.len() / count)?, values)
    }

    /// Copies a matrix of faer, nalgebra or ndarray that has a series in each row. A set is such a
    /// [`Matrix`] itself.
    ///
    /// ```
    /// use isoclime_features::{Matrix, SeriesSet, TimeAxis, nalgebra::DMatrix};
    ///
    /// let matrix = DMatrix::from_row_slice(2, 2, &[1.0, 2.0, 3.0, 4.0]);
    /// let set = SeriesSet::from_matrix(TimeAxis::new(2001, 1, 1, 2)?, &matrix)?;
    /// assert_eq!(set.values(), [1.0, 2.0, 3.0, 4.0]);
    /// assert_eq!(set.to_nalgebra(), matrix);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the matrix has no rows, or not one column for each step of the axis.
    pub fn from_matrix(axis: TimeAxis, matrix: &impl Matrix) -> Result<Self> {
        let (rows, columns) = matrix.size();
        require_count("columns", columns, axis.len())?;
        let row = |row: usize| (0..columns).map(move |column| matrix.entry(row, column));
        Self::new(axis, (0..rows).flat_map(row).collect::<Vec<_>>())
    }

    /// Copies all that a source holds.
    ///
    /// ```
    /// use isoclime_features::{Excerpt, SeriesSet};
    ///
    /// let station = SeriesSet::monthly(2001, 1, &[1.0, 2.0, 3.0], 1)?;
    /// assert_eq!(SeriesSet::collect(&Excerpt::new(&station).span(0..2)?)?.values(), [1.0, 2.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the source fails or is empty.
    pub fn collect(source: &dyn SeriesSource) -> Result<Self> {
        let all = 0..source.count();
        let mut values = vec![0.0; all.len() * stride(source)];
        source.read(all.clone(), &mut values)?;
        let set = Self {
            ids: all.clone().map(|series| source.id(series)).collect(),
            names: all
                .clone()
                .any(|series| source.name(series).is_some())
                .then(|| all.map(|series| source.name(series).unwrap_or_default()).collect()),
            sites: source.sites().cloned(),
            ..Self::new(source.axis(), values)?
        };
        set.measuring(source.variables())
    }

    /// Says what is measured. With several variables, that many series in a row are one place.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SeriesSource, Variable};
    ///
    /// let variables = [Variable::new("tmax"), Variable::new("rain").as_amount()];
    /// let stations = SeriesSet::monthly(2001, 1, &[0.0; 72], 6)?.measuring(variables)?;
    /// assert!(stations.count() == 3 && stations.variable(1).amount);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the series do not divide into such groups, or no longer match their ids or sites.
    pub fn measuring(mut self, variables: impl Into<Vec<Variable>>) -> Result<Self> {
        self.variables = variables.into();
        self.require_groups(self.variables.len())?;
        self.checked()
    }

    /// As [`measuring`](Self::measuring), for variables that need no description.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SeriesSource};
    ///
    /// assert_eq!(SeriesSet::monthly(2001, 1, &[0.0; 72], 6)?.with_variables(2)?.count(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`measuring`](Self::measuring).
    pub fn with_variables(self, variables: usize) -> Result<Self> {
        self.require_groups(variables)?;
        let unnamed = (0..variables).map(|index| Variable::unnamed(index, variables));
        self.measuring(unnamed.collect::<Vec<_>>())
    }

    /// Gives each series an id.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, SeriesSource};
    ///
    /// let stations = SeriesSet::monthly(2001, 1, &[0.0; 24], 2)?.with_ids(["0076", "2331"])?;
    /// assert_eq!(stations.id(0).as_deref(), Some("0076"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one id for each series.
    pub fn with_ids(self, ids: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        Self { ids: Some(ids.into_iter().collect()), ..self }.checked()
    }

    /// Says where the series lie.
    ///
    /// ```
    /// use isoclime_features::{SeriesSet, Sites};
    ///
    /// let two = SeriesSet::monthly(2001, 1, &[0.0; 24], 2)?;
    /// assert!(two.clone().with_sites(Sites::grid(&[40.0], &[-4.0, -3.0])?).is_ok());
    /// assert!(two.with_sites(Sites::stations(vec![[-3.7, 42.3]])?).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is not one site for each series.
    pub fn with_sites(self, sites: Sites) -> Result<Self> {
        Self { sites: Some(sites), ..self }.checked()
    }

    /// All values, series after series.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    fn require_groups(&self, variables: usize) -> Result<()> {
        if (self.values.len() / self.axis.len()).is_multiple_of(variables) {
            return Ok(());
        }
        Err(FeatureError::Shape { values: self.values.len(), series: variables })
    }

    fn checked(self) -> Result<Self> {
        if let Some(ids) = &self.ids {
            require_count("ids", ids.len(), self.count())?;
        }
        if let Some(sites) = &self.sites {
            require_count("sites", sites.coordinates().len(), self.count())?;
        }
        Ok(self)
    }
}

impl SeriesSource for SeriesSet<'_> {
    fn axis(&self) -> TimeAxis {
        self.axis
    }

    fn count(&self) -> usize {
        self.values.len() / stride(self)
    }

    fn variable_count(&self) -> usize {
        self.variables.len()
    }

    fn variable(&self, index: usize) -> Variable {
        self.variables[index].clone()
    }

    fn id(&self, series: usize) -> Option<Cow<'_, str>> {
        self.ids.as_ref()?.get(series).map(Cow::from)
    }

    fn name(&self, series: usize) -> Option<&str> {
        self.names.as_ref()?.get(series).filter(|name| !name.is_empty())
    }

    fn sites(&self) -> Option<&Sites> {
        self.sites.as_ref()
    }

    fn read(&self, series: Range<usize>, out: &mut [f64]) -> std::result::Result<(), SourceError> {
        let values = self.values.get(series.start * stride(self)..series.end * stride(self));
        let values = values.ok_or(FeatureError::Mismatch {
            what: "series",
            found: self.count(),
            expected: series.end,
        })?;
        require_count("values", out.len(), values.len())?;
        out.copy_from_slice(values);
        Ok(())
    }
}

/// A row for each variable of each series.
impl Matrix for SeriesSet<'_> {
    fn size(&self) -> (usize, usize) {
        (self.values.len() / self.axis.len(), self.axis.len())
    }

    fn entry(&self, row: usize, column: usize) -> f64 {
        self.values[row * self.axis.len()..][..self.axis.len()][column]
    }
}
