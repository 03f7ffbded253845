//! How far the stations of a group disagree about its trend.
//!
//! A step in one station is the same in every year that follows, so no interval from the scatter
//! in time can see it. It does show as scatter between the stations' trends.

use rayon::prelude::*;

use crate::axis::TimeAxis;
use crate::error::{Result, require_count};
use crate::interval::{annual_means, known_years};
use crate::least_squares::{Line, difference};
use crate::profile::Profile;
use crate::sites::Sites;
use crate::source::{SeriesSource, for_each_block, stride};
use crate::student;

/// Fewer stations than this say too little of their own scatter.
const ENOUGH: f64 = 4.5;

/// One station's trend against its group's, and the say that its years give it.
#[derive(Clone, Copy)]
struct Departure {
    per_decade: f64,
    leverage: f64,
}

impl Departure {
    fn of(by_year: impl Iterator<Item = f64>) -> Option<Self> {
        let (times, values) = known_years(by_year);
        let line = (times.len() >= 3).then(|| Line::fit(&times, &values))?;
        Some(Self { per_decade: 10.0 * line.slope, leverage: line.leverage })
    }

    /// That of the year, and then that of each of its steps.
    fn of_each(axis: TimeAxis, series: &[f64]) -> impl Iterator<Item = Option<Self>> {
        let of_step = move |step| Self::of(axis.positions_of(step).map(|i| series[i]));
        std::iter::once(Self::of(annual_means(axis, series))).chain((0..axis.period()).map(of_step))
    }
}

/// The variance of one station's trend within a group.
#[derive(Clone, Copy)]
struct Scatter {
    variance: f64,
    /// The number of equal stations that the group is worth.
    stations: f64,
}

impl Scatter {
    fn of(departures: &[Departure]) -> Self {
        let total: f64 = departures.iter().map(|own| own.leverage).sum();
        let shares = || departures.iter().map(|own| (own.leverage / total, own.per_decade));
        let mean: f64 = shares().map(|(share, trend)| share * trend).sum();
        let stations = 1.0 / shares().map(|(share, _)| share * share).sum::<f64>();
        let of_mean: f64 = shares().map(|(share, trend)| (share * (trend - mean)).powi(2)).sum();
        Self { variance: of_mean * stations * stations / (stations - 1.0), stations }
    }

    fn is_measured(self) -> bool {
        self.stations.is_finite() && self.stations >= 1.5
    }

    /// The half-width of a 95% interval for the group's trend. A few stations are taken to scatter
    /// as those of `all` groups do.
    fn reach(self, all: &[Self]) -> f64 {
        let witnesses: Vec<&Self> = match self.is_measured() && self.stations > ENOUGH {
            true => vec![&self],
            false => all.iter().filter(|own| own.is_measured()).collect(),
        };
        let freedom: f64 = witnesses.iter().map(|own| own.stations - 1.0).sum();
        let squares: f64 = witnesses.iter().map(|own| (own.stations - 1.0) * own.variance).sum();
        let reach =
            student::critical(freedom.max(1.0)) * (squares / freedom / self.stations).sqrt();
        if reach.is_finite() { reach } else { 0.0 }
    }
}

impl Profile {
    /// Widens the intervals of groups of stations to the scatter between their members, where that
    /// is the larger. `profiles` holds each group's [prototype](crate::prototypes) for each
    /// variable. Cells that stand for areas are no sample, and change nothing.
    #[doc(hidden)]
    pub fn count_scatter(
        profiles: &mut [Vec<Self>],
        source: &dyn SeriesSource,
        labels: &[usize],
    ) -> Result<()> {
        if !source.sites().is_none_or(Sites::are_stations) {
            return Ok(());
        }
        require_count("labels", labels.len(), source.count())?;
        let axis = source.axis();
        let kinds = 1 + axis.period();
        // For each variable and kind of trend, the departures in each group.
        let mut all = vec![vec![Vec::new(); profiles.len()]; source.variable_count() * kinds];
        for_each_block(source, |block, values| {
            let of_station = |(values, &label): (&[f64], &usize)| {
                let mut departures = Vec::with_capacity(all.len());
                for (own, profile) in values.chunks(axis.len()).zip(&profiles[label]) {
                    departures.extend(Departure::of_each(axis, &difference(own, &profile.series)));
                }
                (label, departures)
            };
            let stations = values.par_chunks(stride(source)).zip(&labels[block]);
            for (label, departures) in stations.map(of_station).collect::<Vec<_>>() {
                for (by_group, departure) in all.iter_mut().zip(departures) {
                    by_group[label].extend(departure);
                }
            }
            Ok(())
        })?;

        for (variable, by_kind) in all.chunks(kinds).enumerate() {
            let of_groups =
                |groups: &Vec<Vec<_>>| groups.iter().map(|own| Scatter::of(own)).collect();
            let scatters: Vec<Vec<Scatter>> = by_kind.iter().map(of_groups).collect();
            for (group, profiles) in profiles.iter_mut().enumerate() {
                profiles[variable]
                    .widen(scatters.iter().map(|all| all[group].reach(all)).collect());
            }
        }
        Ok(())
    }
}
