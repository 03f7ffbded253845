//! How the values of a variable become one for each step of the result.

use isoclime::features::{Rate, Variable};

use crate::binning::Binning;
use crate::cadence::Cadence;
use crate::calendar::{DAY, Moment};
use crate::error::{Result, ambiguous};
use crate::rates::{duration, is_per_step};

#[derive(Debug, Clone)]
pub(crate) struct Combining {
    pub(crate) binning: Binning,
    /// That of the data.
    pub(crate) cadence: Cadence,
    pub(crate) is_sum: bool,
    /// The variable's unit, if it is to be summed and is a rate.
    pub(crate) rate: Option<Rate>,
}

impl Combining {
    pub(crate) fn new(
        binning: Binning,
        cadence: Cadence,
        variable: &Variable,
        is_sum: bool,
        place: &str,
    ) -> Result<Self> {
        let Variable { name, unit, .. } = variable;
        let rate = Rate::of(unit).filter(|_| is_sum);
        let obstacle = match cadence {
            Cadence::Seconds(seconds) if is_sum && seconds > DAY => {
                "in steps that straddle months".to_owned()
            }
            // A mean over one summer a year has the dates of a mean over the year.
            Cadence::Months(2..) if rate.as_ref().is_some_and(|own| !is_per_step(own, cadence)) => {
                format!("in {unit}, and its dates do not show how long each value lasts")
            }
            _ => return Ok(Self { binning, cadence, is_sum, rate }),
        };
        let problem = format!("{name} is {cadence}, {obstacle}, so it has no sum");
        Err(ambiguous(
            place,
            problem,
            format!("for its mean, give --non-negative {name} in place of --sum"),
        ))
    }

    /// Whether a step takes several values.
    pub(crate) fn merges(&self) -> bool {
        self.cadence != self.binning.cadence
    }

    /// Whether each value goes to its step as it is.
    pub(crate) fn is_plain(&self) -> bool {
        !self.merges() && self.rate.is_none()
    }

    /// What to multiply the value at a moment by.
    pub(crate) fn factor(&self, moment: Moment) -> f64 {
        let of_rate = |rate: &Rate| duration(rate, self.cadence, self.binning.calendar, moment);
        self.rate.as_ref().map_or(1.0, of_rate)
    }

    /// The share of its values that a step needs, and that in words. A year that lacks a season
    /// would have the wrong mean.
    fn share_needed(&self) -> (f64, &'static str) {
        match (self.is_sum, self.binning.cadence) {
            (true, _) => (1.0, "sums, which need every value"),
            (false, Cadence::ANNUAL) => (0.98, "means, which need 98% of their values"),
            (false, _) => (2.0 / 3.0, "means, which need two thirds of their values"),
        }
    }

    /// How many values a step needs.
    pub(crate) fn needed(&self, bin: i64) -> f64 {
        let expected = match (self.binning.cadence, self.cadence) {
            (Cadence::Months(months), Cadence::Months(own)) => months / own,
            (Cadence::Months(months), Cadence::PerMonth(count)) => months * count,
            (Cadence::Months(months), Cadence::Seconds(seconds)) => {
                self.binning.calendar.days_in(bin * months, months) * DAY / seconds
            }
            (_, Cadence::Seconds(seconds)) => DAY / seconds,
            _ => 1,
        };
        (self.share_needed().0 * expected.max(1) as f64 - 1e-9).ceil()
    }

    /// The value of a step from the total and the count of its values.
    #[inline]
    pub(crate) fn finish(&self, total: f64, count: f64, needed: f64) -> f64 {
        match (count >= needed - 1e-3, self.is_sum) {
            (false, _) => f64::NAN,
            (true, true) => total,
            (true, false) => total / count,
        }
    }

    /// Says what was done to the variable, if anything was.
    pub(crate) fn note(&self, variable: &Variable) -> Option<String> {
        let Variable { name, unit, .. } = variable;
        let cadence = self.cadence;
        let result = self.binning.cadence;
        let how = self.share_needed().1;
        match &self.rate {
            Some(Rate { amount, .. }) => Some(format!(
                "{name} is {cadence} in {unit}, and was made into {amount} as {result} {how}"
            )),
            None if self.merges() => {
                Some(format!("{name} is {cadence}, and was made into {result} {how}"))
            }
            None => None,
        }
    }
}
