//! Where series come from.

use std::{borrow::Cow, ops::Range};

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, SourceError, require_count};
use crate::sites::Sites;

/// About this many values are read at once.
const BLOCK_VALUES: usize = 1 << 21;

/// Series on one time axis, read a block at a time, so that they need not fit in memory.
///
/// ```
/// use isoclime_features::{Extractor, SeriesSource, SourceError, TimeAxis};
///
/// /// Makes its series on demand.
/// struct Ramps(TimeAxis);
///
/// impl SeriesSource for Ramps {
///     fn axis(&self) -> TimeAxis { self.0 }
///     fn count(&self) -> usize { 3 }
///     fn read(&self, series: std::ops::Range<usize>, out: &mut [f64]) -> Result<(), SourceError> {
///         for (s, out) in series.zip(out.chunks_mut(self.0.len())) {
///             out.iter_mut().enumerate().for_each(|(t, out)| *out = ((s + 1) * t) as f64);
///         }
///         Ok(())
///     }
/// }
///
/// let features = Extractor::new().extract(&Ramps(TimeAxis::new(1990, 1, 1, 30)?))?;
/// assert!((features.row(2)[1] - 3.0).abs() < 1e-12);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
pub trait SeriesSource: Sync {
    /// The time axis.
    fn axis(&self) -> TimeAxis;

    /// The number of series. Several variables at one place count as one.
    fn count(&self) -> usize;

    /// The number of variables at each place.
    fn variable_count(&self) -> usize {
        1
    }

    /// Where the series lie, if that is known.
    fn sites(&self) -> Option<&Sites> {
        None
    }

    /// Fills `out` with some series, one after another and within each one variable after
    /// another. NaN marks a missing value.
    ///
    /// Most reads go through all series in order, in blocks of about 16 MB. Samples read single
    /// series.
    ///
    /// # Errors
    /// Any error ends the job, and is passed on.
    fn read(&self, series: Range<usize>, out: &mut [f64]) -> std::result::Result<(), SourceError>;
}

/// The number of values in one series, over all variables.
pub(crate) fn stride(source: &dyn SeriesSource) -> usize {
    source.axis().len() * source.variable_count()
}

/// Calls `visit` with each block's series and values, in order.
pub(crate) fn for_each_block(
    source: &dyn SeriesSource,
    mut visit: impl FnMut(Range<usize>, &[f64]) -> Result<()>,
) -> Result<()> {
    let (count, stride) = (source.count(), stride(source));
    require_count("variables", source.variable_count(), source.variable_count().max(1))?;
    let block = (BLOCK_VALUES / stride).max(rayon::current_num_threads());
    let mut values = vec![0.0; block.min(count) * stride];
    for start in (0..count).step_by(block) {
        let series = start..count.min(start + block);
        let values = &mut values[..series.len() * stride];
        source.read(series.clone(), values)?;
        require_no_infinity(values, source.axis(), start, stride)?;
        visit(series, values)?;
    }
    Ok(())
}

/// `values` hold series of `stride` values each, from series number `first` on.
pub(crate) fn require_no_infinity(
    values: &[f64],
    axis: TimeAxis,
    first: usize,
    stride: usize,
) -> Result<()> {
    if !values.iter().fold(false, |any, value| any | value.is_infinite()) {
        return Ok(());
    }
    let at = values.iter().take_while(|value| !value.is_infinite()).count();
    Err(FeatureError::Infinite {
        series: first + at / stride,
        time: axis.label(at % axis.len()),
        value: values[at],
    })
}

/// Series in memory, one after another. NaN marks a missing value.
#[derive(Debug, Clone, PartialEq)]
pub struct SeriesSet<'a> {
    axis: TimeAxis,
    values: Cow<'a, [f64]>,
    variables: usize,
    sites: Option<Sites>,
}

impl<'a> SeriesSet<'a> {
    /// Series on any axis. The values may be borrowed or owned.
    ///
    /// # Errors
    /// If the values do not make one or more whole series.
    pub fn new(axis: TimeAxis, values: impl Into<Cow<'a, [f64]>>) -> Result<Self> {
        let values = values.into();
        let series = values.len().div_ceil(axis.len()).max(1);
        require_count("values", values.len(), series * axis.len())?;
        Ok(Self { axis, values, variables: 1, sites: None })
    }

    /// Borrows `count` monthly series that start in `month` (1 to 12) of `year`.
    ///
    /// # Errors
    /// If the values do not make `count` series of equal length, or there is no such month.
    pub fn monthly(year: i32, month: usize, values: &'a [f64], count: usize) -> Result<Self> {
        if values.is_empty() || !values.len().is_multiple_of(count) {
            return Err(FeatureError::Shape { values: values.len(), series: count });
        }
        Self::new(TimeAxis::new(year, month, 12, values.len() / count)?, values)
    }

    /// Copies all that a source holds.
    ///
    /// # Errors
    /// If the source fails or is empty.
    pub fn collect(source: &dyn SeriesSource) -> Result<Self> {
        let mut values = vec![0.0; source.count() * stride(source)];
        source.read(0..source.count(), &mut values)?;
        let set = Self::new(source.axis(), values)?.with_variables(source.variable_count())?;
        Ok(Self { sites: source.sites().cloned(), ..set })
    }

    /// Takes each `variables` series in a row as the variables of one place.
    ///
    /// # Errors
    /// If the series do not divide into such groups, or no longer match their sites.
    pub fn with_variables(mut self, variables: usize) -> Result<Self> {
        if !(self.values.len() / self.axis.len()).is_multiple_of(variables) {
            return Err(FeatureError::Shape { values: self.values.len(), series: variables });
        }
        self.variables = variables;
        self.sites.take().into_iter().try_fold(self, Self::with_sites)
    }

    /// Says where the series lie.
    ///
    /// # Errors
    /// If there is not one site for each series.
    pub fn with_sites(mut self, sites: Sites) -> Result<Self> {
        require_count("sites", sites.coordinates().len(), self.count())?;
        self.sites = Some(sites);
        Ok(self)
    }

    /// All values, series after series.
    pub fn values(&self) -> &[f64] {
        &self.values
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
        self.variables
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
