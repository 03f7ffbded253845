//! Where series come from.

use std::{borrow::Cow, ops::Range};

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, SourceError, require_count, require_series};
use crate::sites::Sites;
use crate::variable::Variable;

/// About this many values are read at once.
const BLOCK_VALUES: usize = 1 << 21;

/// Series on one time axis, read a block at a time, so that they need not fit in memory.
///
/// Only the axis, the count and `read` are required. A source that wraps another should pass the
/// rest on, since sites and variables change the zones.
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

    /// What one of them measures. By default it is called `value`, or `value1`, `value2` and so on,
    /// has no known unit and is not an amount.
    fn variable(&self, index: usize) -> Variable {
        Variable::unnamed(index, self.variable_count())
    }

    /// A series' id. Either all have one or none has; tables and reports then count them from 1.
    fn id(&self, _series: usize) -> Option<Cow<'_, str>> {
        None
    }

    /// A station's name, if it has one beside its id.
    fn name(&self, _series: usize) -> Option<&str> {
        None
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

/// What tables and reports ask of any source.
#[doc(hidden)]
impl dyn SeriesSource + '_ {
    pub fn variables(&self) -> Vec<Variable> {
        (0..self.variable_count()).map(|index| self.variable(index)).collect()
    }

    pub fn id_or_number(&self, series: usize) -> Cow<'_, str> {
        self.id(series).unwrap_or_else(|| (series + 1).to_string().into())
    }

    /// A series' id, with its name if it has one.
    pub fn full_name(&self, series: usize) -> String {
        match self.name(series) {
            Some(name) => format!("{} {name}", self.id_or_number(series)),
            None => self.id_or_number(series).into_owned(),
        }
    }

    /// Longitude and latitude; NaN if they are not known.
    pub fn place(&self, series: usize) -> [f64; 2] {
        let known = self.sites().and_then(|sites| sites.coordinates().get(series));
        known.copied().unwrap_or([f64::NAN; 2])
    }

    /// The values of one series, one variable after another.
    pub fn series(&self, series: usize) -> Result<Vec<f64>> {
        require_series(series, self.count())?;
        let mut values = vec![0.0; stride(self)];
        self.read(series..series + 1, &mut values)?;
        Ok(values)
    }
}

/// The methods of a wrapper that changes the values of its `source`, and keeps its series.
macro_rules! with_the_places_of_its_source {
    () => {
        fn count(&self) -> usize {
            self.source.count()
        }

        fn variable_count(&self) -> usize {
            self.source.variable_count()
        }

        fn id(&self, series: usize) -> Option<std::borrow::Cow<'_, str>> {
            self.source.id(series)
        }

        fn name(&self, series: usize) -> Option<&str> {
            self.source.name(series)
        }

        fn sites(&self) -> Option<&$crate::Sites> {
            self.source.sites()
        }
    };
}
pub(crate) use with_the_places_of_its_source;

/// The number of values in one series, over all variables.
pub(crate) fn stride(source: &dyn SeriesSource) -> usize {
    source.axis().len() * source.variable_count()
}

/// Calls `visit` with each block's series and values, in order.
pub(crate) fn for_each_block(
    source: &dyn SeriesSource,
    mut visit: impl FnMut(Range<usize>, &[f64]) -> Result<()>,
) -> Result<()> {
    require_count("variables", source.variable_count(), source.variable_count().max(1))?;
    let count = source.count();
    let stride = stride(source);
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
