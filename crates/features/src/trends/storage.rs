//! Reading stored trends back, and checking that their parts fit.

use serde::{Deserialize, Deserializer, de::Error};

use super::{SeriesTrend, Trends};
use crate::axis::TimeAxis;
use crate::table::storage::MOST_SERIES;
use crate::variable::Variable;

#[derive(Deserialize)]
#[serde(remote = "Trends")]
struct Unchecked {
    axis: TimeAxis,
    variables: Vec<Variable>,
    count: usize,
    false_discovery_rate: f64,
    trends: Vec<SeriesTrend>,
    too_short: Vec<usize>,
    wild: usize,
    screened: usize,
}

impl Trends {
    fn is_sound(&self) -> bool {
        let years = self.axis.year_range();
        let fits = |own: &SeriesTrend| {
            own.series < self.count
                && own.variable < self.variables.len()
                && [own.first_year, own.last_year].iter().all(|year| years.contains(year))
                && own
                    .step
                    .is_none_or(|step| (step.series, step.variable) == (own.series, own.variable))
        };
        self.count <= MOST_SERIES
            && self.trends.iter().all(fits)
            && self.trends.is_sorted_by(|a, b| (a.series, a.variable) < (b.series, b.variable))
            && self.too_short.iter().all(|&series| series < self.count)
            && self.screened <= self.trends.chunk_by(|a, b| a.series == b.series).count()
    }
}

impl<'de> Deserialize<'de> for Trends {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let trends = Some(Unchecked::deserialize(from)?).filter(Self::is_sound);
        trends.ok_or_else(|| {
            D::Error::custom("the trends are not of these series, variables and years")
        })
    }
}
