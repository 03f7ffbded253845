//! Level and season as sums over years, for what needs many spans of years of one series.

use std::ops::{Range, RangeInclusive};

use rayon::prelude::*;

use crate::analysis::Kind;
use crate::axis::TimeAxis;
use crate::climatology::Climatology;
use crate::error::Result;
use crate::excerpt::Excerpt;
use crate::extractor::Extractor;
use crate::normals::Tally;
use crate::screening::discard_wild;
use crate::source::{SeriesSource, for_each_block, stride};

/// The features of `Recipe::Normals` are linear in the values, so a year can be added to them or
/// taken off. Each row that this gives has the columns of such a table.
#[doc(hidden)]
pub struct Yearly<'a> {
    record: Excerpt<'a>,
    kinds: Vec<Kind>,
    min_coverage: f64,
    climatology: Climatology,
}

#[doc(hidden)]
impl<'a> Yearly<'a> {
    /// Takes all the settings of the extractor but its period.
    pub fn new(extractor: &Extractor, source: &'a dyn SeriesSource) -> Result<Self> {
        let extraction = extractor.extraction();
        let variables = extractor.variables_of(source);
        Ok(Self {
            record: extractor.clone().over(source.axis()).unscreened(source)?,
            kinds: variables
                .iter()
                .map(|own| Kind::new(own.amount, extraction.root_amounts))
                .collect(),
            min_coverage: extraction.min_coverage,
            climatology: Climatology::new(source.axis().period()),
        })
    }

    pub fn width(&self) -> usize {
        self.kinds.len() * self.climatology.width()
    }

    /// What `judge` makes of each of some series, given a row for each
    /// of the `years`: that year's departure from the normals of the `periods`. A gap departs by 0.
    pub fn with_weather<T: Send>(
        &self,
        series: &[usize],
        periods: &[RangeInclusive<i32>],
        years: &[i32],
        judge: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let period = self.axis().period();
        self.for_each_series(series, |values| {
            let mut rows = vec![0.0; years.len() * self.width()];
            let mut departures = vec![0.0; period];
            for (variable, values) in values.chunks(self.axis().len()).enumerate() {
                let record = self.in_whole_years(values, variable, periods);
                let normals: Vec<f64> = Tally::of(period, 0, &record).normals().collect();
                for (&year, row) in years.iter().zip(rows.chunks_mut(self.width())) {
                    let own = record[self.steps_of(year..=year)].iter().zip(&normals);
                    for (departure, (value, normal)) in departures.iter_mut().zip(own) {
                        *departure = if value.is_nan() { 0.0 } else { value - normal };
                    }
                    self.project(&departures, variable, row);
                }
            }
            judge(&rows)
        })
    }

    /// For each of some series, a row for each run of `window` years within `years`. It has NaN
    /// where the extractor would leave the series out.
    pub fn sliding(
        &self,
        series: &[usize],
        years: RangeInclusive<i32>,
        window: i32,
    ) -> Result<Vec<Vec<f64>>> {
        let period = self.axis().period();
        let firsts = *years.start()..=years.end() + 1 - window;
        // Over a long record, all of a changed climate could pass for wild values.
        let piece = |first: i32| first..=first + window - 1;
        let mut pieces: Vec<_> = firsts.clone().step_by(window as usize).map(piece).collect();
        pieces.push(piece(*firsts.end()));
        let fewest = (self.axis().shortest() / period) as f64;

        self.for_each_series(series, |values| {
            let mut rows = vec![f64::NAN; firsts.clone().count() * self.width()];
            let mut normals = Vec::with_capacity(period);
            for (variable, values) in values.chunks(self.axis().len()).enumerate() {
                let record = self.in_whole_years(values, variable, &pieces);
                let year = |year: i32| &record[self.steps_of(year..=year)];
                let mut tally = Tally::of(period, 0, &record[self.steps_of(pieces[0].clone())]);
                for (first, row) in firsts.clone().zip(rows.chunks_mut(self.width())) {
                    if first > *firsts.start() {
                        tally.exchange(year(first - 1), year(first + window - 1));
                    }
                    let steps = self.axis().positions_in(&piece(first)).len() as f64;
                    let coverage = tally.counts().iter().sum::<f64>() / steps;
                    if coverage >= self.min_coverage
                        && tally.counts().iter().all(|&own| own >= fewest)
                    {
                        normals.clear();
                        normals.extend(tally.normals());
                        self.project(&normals, variable, row);
                    }
                }
            }
            rows
        })
    }

    fn axis(&self) -> TimeAxis {
        self.record.axis()
    }

    fn for_each_series<T: Send>(
        &self,
        series: &[usize],
        work: impl Fn(&[f64]) -> T + Sync,
    ) -> Result<Vec<T>> {
        let chosen = self.record.clone().series(series)?;
        let mut results = Vec::with_capacity(series.len());
        for_each_block(&chosen, |_, values| {
            results.par_extend(values.par_chunks(stride(&chosen)).map(&work));
            Ok(())
        })?;
        Ok(results)
    }

    /// Where some years of the record lie in a series that is [in whole years](Self::in_whole_years).
    fn steps_of(&self, years: RangeInclusive<i32>) -> Range<usize> {
        let since_start = |year: i32| (year - self.axis().date(0).0) as usize;
        let period = self.axis().period();
        since_start(*years.start()) * period..(since_start(*years.end()) + 1) * period
    }

    /// A series from the start of its first year to the end of its last, with values only in some
    /// pieces. Each is screened on its own, and rooted, as the extractor does with its period.
    fn in_whole_years(
        &self,
        values: &[f64],
        variable: usize,
        pieces: &[RangeInclusive<i32>],
    ) -> Vec<f64> {
        let axis = self.axis();
        let kind = self.kinds[variable];
        let mut record = vec![f64::NAN; axis.years().len() * axis.period()];
        for years in pieces {
            let span = axis.positions_in(years);
            let mut piece = values[span.clone()].to_vec();
            discard_wild(&mut piece, axis.slice(span.clone()), kind != Kind::Plain);
            record[axis.offset..][span].copy_from_slice(&kind.of(&piece));
        }
        record
    }

    fn project(&self, year: &[f64], variable: usize, row: &mut [f64]) {
        let cells = &mut row[variable * self.climatology.width()..];
        for (cell, value) in cells.iter_mut().zip(self.climatology.project(year)) {
            *cell = value;
        }
    }
}
