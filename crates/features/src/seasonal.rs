//! One value a year, from a run of months.

use std::{fmt, ops::Range};

use crate::axis::TimeAxis;
use crate::error::{FeatureError, Result, SourceError, require_count, require_setting};
use crate::screening::discard_marks;
use crate::source::{SeriesSource, stride, with_the_places_of_its_source};
use crate::variable::Variable;

const NAMES: [&str; 12] =
    ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/// A run of calendar months, which may go through the new year.
///
/// ```
/// let winter = isoclime_features::Months::new(12, 2)?;
/// assert!(winter.iter().eq([12, 1, 2]) && winter.to_string() == "Dec to Feb");
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(into = "[usize; 2]", try_from = "[usize; 2]"))]
pub struct Months {
    first: u8,
    last: u8,
}

impl Months {
    /// From `first` to `last`, both included and counted from 1.
    ///
    /// # Errors
    /// If one is outside 1 to 12.
    pub fn new(first: usize, last: usize) -> Result<Self> {
        for month in [first, last] {
            require_setting((1..=12).contains(&month), "a month", month as f64, "from 1 to 12")?;
        }
        Ok(Self { first: first as u8, last: last as u8 })
    }

    /// The months in order.
    pub fn iter(self) -> impl ExactSizeIterator<Item = usize> + Clone {
        let [first, last] = self.into();
        (0..(last + 12 - first) % 12 + 1).map(move |later| (first - 1 + later) % 12 + 1)
    }

    /// The short English name of a month from 1 to 12.
    #[doc(hidden)]
    pub fn name(month: usize) -> &'static str {
        NAMES[month - 1]
    }
}

impl From<Months> for [usize; 2] {
    fn from(months: Months) -> Self {
        [months.first.into(), months.last.into()]
    }
}

impl TryFrom<[usize; 2]> for Months {
    type Error = FeatureError;

    fn try_from([first, last]: [usize; 2]) -> Result<Self> {
        Self::new(first, last)
    }
}

impl fmt::Display for Months {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = <[usize; 2]>::from(*self).map(Self::name);
        if first == last { f.write_str(first) } else { write!(f, "{first} to {last}") }
    }
}

/// Where some months lie on an axis, in each year that has them all.
#[doc(hidden)]
#[derive(Debug, Clone)]
pub struct SeasonSteps {
    pub axis: TimeAxis,
    spans: Vec<Range<usize>>,
}

#[doc(hidden)]
impl SeasonSteps {
    pub fn new(whole: TimeAxis, months: Months) -> Result<Self> {
        let refuse = || FeatureError::NoSeason { months, span: whole.to_string() };
        let has_months = match whole.months() {
            Some(held) => months.iter().all(|month| held.contains(&month)),
            None => [360, 365].contains(&whole.period()),
        };
        if !has_months {
            return Err(refuse());
        }
        let [first, last] = months.into();
        let len: usize = months.iter().map(|month| whole.steps_of_month(month).len()).sum();
        let span = |year: i32| {
            let first_year = if first > last { year - 1 } else { year };
            let start = whole.steps_before(first_year, whole.steps_of_month(first).start);
            start..whole.steps_before(year, whole.steps_of_month(last).end)
        };
        let years: Vec<i32> = whole.year_range().filter(|&year| span(year).len() == len).collect();
        let axis = TimeAxis::of_season(*years.first().ok_or_else(refuse)?, months, years.len())?;
        Ok(Self { axis, spans: years.into_iter().map(span).collect() })
    }

    /// Fills `out` with the seasons of a series, from position `first` of their axis on.
    pub fn combine(&self, series: &[f64], variable: &Variable, first: usize, out: &mut [f64]) {
        for (out, span) in out.iter_mut().zip(&self.spans[first..]) {
            let sum: f64 = series[span.clone()].iter().sum();
            *out = if variable.total { sum } else { sum / span.len() as f64 };
        }
    }
}

/// A source with one value a year: the mean of some months, or their sum if each is a
/// [total](Variable::total). A winter counts to the year of its January. A season with a gap is
/// missing.
///
/// ```
/// use isoclime_features::{Months, Seasonal, SeriesSet, SeriesSource};
///
/// let values: Vec<f64> = (0..36).map(f64::from).collect();
/// let station = SeriesSet::monthly(2001, 1, &values, 1)?;
/// let winters = Seasonal::new(&station, Months::new(12, 2)?)?;
/// assert_eq!(winters.axis().to_string(), "2002 to 2003 (Dec to Feb)");
/// assert_eq!(SeriesSet::collect(&winters)?.values(), [12.0, 24.0]);
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Clone)]
pub struct Seasonal<'a> {
    source: &'a dyn SeriesSource,
    steps: SeasonSteps,
}

impl<'a> Seasonal<'a> {
    /// Takes these months of each year.
    ///
    /// # Errors
    /// If the steps of the source are neither months nor days, or no year of it has all the months.
    pub fn new(source: &'a dyn SeriesSource, months: Months) -> Result<Self> {
        Ok(Self { source, steps: SeasonSteps::new(source.axis(), months)? })
    }
}

impl SeriesSource for Seasonal<'_> {
    with_the_places_of_its_source!();

    fn axis(&self) -> TimeAxis {
        self.steps.axis
    }

    fn variable(&self, index: usize) -> Variable {
        self.source.variable(index)
    }

    fn read(&self, series: Range<usize>, out: &mut [f64]) -> std::result::Result<(), SourceError> {
        require_count("values", out.len(), series.len() * stride(self))?;
        let variables = self.source.variables();
        // A block of years must not pull in all its months at once.
        let at_once = ((1 << 18) / stride(self.source)).max(1);
        for (first, out) in series.step_by(at_once).zip(out.chunks_mut(at_once * stride(self))) {
            let count = out.len() / stride(self);
            let mut whole = vec![0.0; count * stride(self.source)];
            self.source.read(first..first + count, &mut whole)?;
            let rows = whole.chunks_mut(self.source.axis().len()).zip(variables.iter().cycle());
            for ((values, variable), out) in rows.zip(out.chunks_mut(self.axis().len())) {
                // Within a mean, -99.9 would no longer be known for a mark.
                discard_marks(values, variable.amount);
                self.steps.combine(values, variable, 0, out);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Seasonal<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Seasonal").field("axis", &self.axis()).finish_non_exhaustive()
    }
}
