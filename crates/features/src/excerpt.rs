//! A view of part of a source.

use std::{borrow::Cow, fmt, ops::Range, sync::Arc};

use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::{
    FeatureError, Result, SourceError, require_count, require_series, require_setting,
};
use crate::screening::discard_wild;
use crate::sites::Sites;
use crate::source::{SeriesSource, stride};
use crate::variable::Variable;

/// Some of a source's series over some of its time, read through without a copy. They keep their
/// ids, names, sites and variables.
///
/// ```
/// use isoclime_features::{Excerpt, SeriesSet, SeriesSource};
///
/// let stations = SeriesSet::monthly(2001, 1, &[1.0, 2.0, 3.0, 4.0], 2)?.with_ids(["a", "b"])?;
/// let part = Excerpt::new(&stations).series(&[1])?.span(1..2)?;
/// assert_eq!(SeriesSet::collect(&part)?.values(), [4.0]);
/// assert_eq!(part.id(0).as_deref(), Some("b"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Excerpt<'a> {
    source: &'a dyn SeriesSource,
    span: Range<usize>,
    series: Option<Arc<[usize]>>,
    variables: Vec<usize>,
    sites: Option<Sites>,
    shift_south: bool,
    /// Whether each of the source's variables is an amount, if wild values are to be discarded.
    screened: Option<Vec<bool>>,
}

impl<'a> Excerpt<'a> {
    /// The whole of a source.
    pub fn new(source: &'a dyn SeriesSource) -> Self {
        let sites = source.sites().cloned();
        let span = 0..source.axis().len();
        let variables = (0..source.variable_count()).collect();
        Self { source, span, series: None, variables, sites, shift_south: false, screened: None }
    }

    /// Keeps these variables, in this order.
    ///
    /// ```
    /// # use isoclime_features::{Excerpt, SeriesSet, SeriesSource, TimeAxis, Variable};
    /// let both = SeriesSet::new(TimeAxis::new(2001, 1, 1, 2)?, vec![14.0, 15.0, 600.0, 550.0])?
    ///     .measuring([Variable::new("tmean"), Variable::new("rain")])?;
    /// let rain = SeriesSet::collect(&Excerpt::new(&both).variables(&[1])?)?;
    /// assert_eq!((rain.variable(0).name.as_str(), rain.values()), ("rain", &[600.0, 550.0][..]));
    /// # Ok::<(), isoclime_features::FeatureError>(())
    /// ```
    ///
    /// # Errors
    /// If one is not there.
    pub fn variables(mut self, variables: &[usize]) -> Result<Self> {
        for &variable in variables {
            let valid = variable < self.variables.len();
            require_setting(valid, "a variable's number", variable as f64, "below their count")?;
        }
        self.variables = variables.iter().map(|&index| self.variables[index]).collect();
        Ok(self)
    }

    /// Keeps some series of this view, in the order given.
    ///
    /// ```
    /// use isoclime_features::{Excerpt, SeriesSet};
    ///
    /// let stations = SeriesSet::monthly(2001, 1, &[1.0, 2.0, 3.0], 3)?;
    /// assert_eq!(SeriesSet::collect(&Excerpt::new(&stations).series(&[2, 0])?)?.values(), [3.0, 1.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If one is past the end.
    pub fn series(mut self, series: &[usize]) -> Result<Self> {
        for &series in series {
            require_series(series, self.count())?;
        }
        self.sites = self.sites.map(|sites| sites.select(series)).transpose()?;
        self.series = Some(series.iter().map(|&index| self.original(index)).collect());
        Ok(self)
    }

    /// Keeps some positions of this view's axis.
    ///
    /// ```
    /// use isoclime_features::{Excerpt, SeriesSet, SeriesSource};
    ///
    /// let year = SeriesSet::monthly(2001, 1, &[0.0; 12], 1)?;
    /// assert_eq!(Excerpt::new(&year).span(5..8)?.axis().to_string(), "2001-06 to 2001-08");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If none of them lies on the axis.
    pub fn span(mut self, span: Range<usize>) -> Result<Self> {
        let span = span.start..span.end.min(self.span.len());
        if span.is_empty() {
            return Err(FeatureError::EmptySpan { span: self.axis().to_string() });
        }
        self.span = self.span.start + span.start..self.span.start + span.end;
        Ok(self)
    }

    /// The first and the second half, cut after a whole number of years. The first takes an odd year.
    ///
    /// ```
    /// use isoclime_features::{Excerpt, SeriesSet, SeriesSource};
    ///
    /// let five_years = SeriesSet::monthly(2001, 1, &[0.0; 60], 1)?;
    /// assert_eq!(Excerpt::new(&five_years).halves()?.map(|half| half.axis().len()), [36, 24]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the view is under two years long.
    pub fn halves(&self) -> Result<[Self; 2]> {
        let len = self.span.len();
        let period = self.axis().period();
        let half = (len / period).div_ceil(2) * period;
        Ok([self.clone().span(0..half)?, self.clone().span(half..len)?])
    }

    /// Moves the series south of the equator half a year earlier, so that seasons line up.
    pub(crate) fn shift_south(mut self) -> Result<Self> {
        let axis = self.axis();
        let expected = "all twelve, to shift the southern series";
        require_setting(
            axis.is_of_whole_years(),
            "the months of a year",
            axis.season().map_or(axis.period(), |months| months.iter().len()) as f64,
            expected,
        )?;
        let unplaced = match self.source.sites() {
            Some(sites) => sites.first_unplaced(0..self.source.count()),
            None => Some(0),
        };
        if let Some(series) = unplaced {
            return Err(FeatureError::NoCoordinates {
                series,
                purpose: "shift the southern series",
            });
        }
        self.shift_south = true;
        Ok(self)
    }

    /// Discards the wild values of the source's variables, which are these.
    pub(crate) fn screened(self, variables: &[Variable]) -> Self {
        Self { screened: Some(variables.iter().map(|variable| variable.amount).collect()), ..self }
    }

    fn original(&self, index: usize) -> usize {
        self.series.as_ref().map_or(index, |series| series[index])
    }

    fn shift(&self, series: usize) -> usize {
        let [_, latitude] = self.source.place(series);
        if self.shift_south && latitude < 0.0 { self.axis().period() / 2 } else { 0 }
    }

    fn screen(&self, values: &mut [f64]) {
        let Some(is_amount) = &self.screened else { return };
        let axis = self.axis();
        values.par_chunks_mut(axis.len()).enumerate().with_min_len(16).for_each(|(i, series)| {
            discard_wild(series, axis, is_amount[self.variables[i % self.variables.len()]]);
        });
    }

    /// Reads series that are consecutive in the source.
    fn read_run(&self, run: Range<usize>, out: &mut [f64]) -> std::result::Result<(), SourceError> {
        let whole = self.source.axis().len();
        let len = self.span.len();
        let has_all_variables = self.variables.iter().copied().eq(0..self.source.variable_count());
        if len == whole && has_all_variables && !self.shift_south {
            return self.source.read(run, out);
        }
        let mut values = vec![0.0; run.len() * stride(self.source)];
        self.source.read(run.clone(), &mut values)?;
        for (i, out) in out.chunks_mut(len).enumerate() {
            let in_run = i / self.variable_count();
            let variable = self.variables[i % self.variable_count()];
            let values = &values[in_run * stride(self.source) + variable * whole..];
            let series = run.start + in_run;
            let start = (self.span.start + self.shift(series)).min(whole);
            let (known, beyond) = out.split_at_mut(len.min(whole - start));
            known.copy_from_slice(&values[start..][..known.len()]);
            beyond.fill(f64::NAN);
        }
        Ok(())
    }
}

impl SeriesSource for Excerpt<'_> {
    fn axis(&self) -> TimeAxis {
        self.source.axis().slice(self.span.clone())
    }

    fn count(&self) -> usize {
        self.series.as_ref().map_or(self.source.count(), |series| series.len())
    }

    fn variable_count(&self) -> usize {
        self.variables.len()
    }

    fn variable(&self, index: usize) -> Variable {
        self.source.variable(self.variables[index])
    }

    fn id(&self, series: usize) -> Option<Cow<'_, str>> {
        self.source.id(self.original(series))
    }

    fn name(&self, series: usize) -> Option<&str> {
        self.source.name(self.original(series))
    }

    fn sites(&self) -> Option<&Sites> {
        self.sites.as_ref()
    }

    fn read(
        &self,
        series: Range<usize>,
        mut out: &mut [f64],
    ) -> std::result::Result<(), SourceError> {
        let series = series.start..series.end.min(self.count());
        require_count("values", out.len(), series.len() * stride(self))?;
        let originals: Vec<usize> = series.map(|index| self.original(index)).collect();
        // A short span of a long record must not pull in a block many times its own size.
        let longest = ((1 << 18) / stride(self.source)).max(1);
        for run in originals.chunk_by(|a, b| a + 1 == *b).flat_map(|run| run.chunks(longest)) {
            let (part, rest) = out.split_at_mut(run.len() * stride(self));
            self.read_run(run[0]..run[0] + run.len(), part)?;
            self.screen(part);
            out = rest;
        }
        Ok(())
    }
}

impl fmt::Debug for Excerpt<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Excerpt").field("axis", &self.axis()).field("count", &self.count()).finish()
    }
}
