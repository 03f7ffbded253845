//! Maps of zones at other places and times. A zone keeps its colour in all of them.

use isoclime::features::Features;
use isoclime::zones::{Assignment, Shift};
use isoclime::{Shifts, ZoneModel};

use super::Map;
use crate::PlotError;
use crate::axis::range;
use crate::canvas::Figure;
use crate::palette::{GREY, PALE, Rgb, Shades, tint};
use crate::shifts::{years_in_words, zone_keys};

fn period_of(shifts: &Shifts, period: usize) -> Result<&Shift, PlotError> {
    shifts.periods().get(period).ok_or(PlotError::Absent("such period"))
}

impl Map<'_> {
    /// The zones that a model gave to some series.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
    /// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
    /// # let sites = Sites::grid(&[42.0, 41.0, 40.0], &[-5.0, -4.0, -3.0, -2.0])?;
    /// # let grid = SeriesSet::monthly(1961, 1, &values, 12)?.with_sites(sites.clone())?;
    /// // `grid` has twelve cells at 0 to 11 degrees, which are 3 warmer from 1991.
    /// let zones = Zoning::new().k(2).extractor(Extractor::new().years(1961..=1990)).fit(&grid)?;
    /// let later = zones.model().assign(&grid, 1991..)?;
    /// let figure = isoclime_plot::Map::new(&sites).assignment(zones.model(), &later)?;
    /// assert!(figure.svg().contains("No analogue"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones).
    pub fn assignment(
        &self,
        model: &ZoneModel,
        assignment: &Assignment,
    ) -> Result<Figure, PlotError> {
        let k = model.k();
        let keys = assignment.zones().iter().map(|zone| zone.unwrap_or(k).min(k));
        let title = format!("Climate zones, {}", assignment.period());
        self.keyed(title, assignment.features(), keys, zone_keys(k))
    }

    /// The zones in one of the later periods, counted from 0. The [base](Shifts::base) is an
    /// [`assignment`](Self::assignment), whose map has the same frame.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let month = |i: usize| (i / 720 + i % 720 / 360 * 3) as f64 + 0.3 * ((i * i) as f64).sin();
    /// # let values: Vec<f64> = (0..12 * 720).map(month).collect();
    /// # let sites = Sites::grid(&[42.0, 41.0, 40.0], &[-5.0, -4.0, -3.0, -2.0])?;
    /// # let grid = SeriesSet::monthly(1961, 1, &values, 12)?.with_sites(sites.clone())?;
    /// // `grid` has twelve cells at 0 to 11 degrees, which are 3 warmer from 1991.
    /// let shifts = Shifting::new(1961..=1990).window(30).zoning(Zoning::new().k(2)).fit(&grid)?;
    /// let map = isoclime_plot::Map::new(&sites);
    /// assert!(map.period(&shifts, 0)?.svg().contains("Zone 1 (3)"));
    /// assert!(map.changes(&shifts, 0)?.svg().contains("Into zone 2 (3)"));
    /// assert_eq!(map.emergence(&shifts)?.title(), "Year of emergence");
    /// assert!(map.agreement(&shifts, 0).is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no such period.
    pub fn period(&self, shifts: &Shifts, period: usize) -> Result<Figure, PlotError> {
        let period = period_of(shifts, period)?;
        let k = shifts.model().k();
        let keys =
            period.moves.iter().map(|own| own.map_or(k + 1, |own| own.to.zone().unwrap_or(k)));
        let legend = [zone_keys(k), vec![(GREY, "Not usable".to_owned())]].concat();
        let title = format!("Climate zones, {}", years_in_words(&period.years));
        self.keyed(title, shifts.base().features(), keys, legend)
    }

    /// The series that have left their base zone by a [`period`](Self::period), in the colour of
    /// the new one: in full if the move is beyond noise, and otherwise pale.
    ///
    /// # Errors
    /// As [`period`](Self::period).
    pub fn changes(&self, shifts: &Shifts, period: usize) -> Result<Figure, PlotError> {
        let period = period_of(shifts, period)?;
        let k = shifts.model().k();
        let mut legend = vec![(PALE, "Same zone".to_owned()), (GREY, "Not usable".to_owned())];
        for (zone, (color, name)) in zone_keys(k).into_iter().enumerate() {
            let name = if zone < k { format!("Into {}", name.to_lowercase()) } else { name };
            legend.extend([(color, name.clone()), (tint(color), format!("{name}, within noise"))]);
        }
        let keys = period.moves.iter().zip(shifts.base().zones()).map(|(own, &base)| match own {
            None => 1,
            Some(own) if own.to.zone() == base => 0,
            Some(own) => 2 + 2 * own.to.zone().unwrap_or(k) + usize::from(!own.beyond_noise),
        });
        let title = format!("What has changed by {}", years_in_words(&period.years));
        self.keyed(title, shifts.base().features(), keys, legend)
    }

    /// The share of the model runs that give each series its zone in a [`period`](Self::period).
    ///
    /// # Errors
    /// As [`period`](Self::period), or if there are not several runs.
    pub fn agreement(&self, shifts: &Shifts, period: usize) -> Result<Figure, PlotError> {
        let period = period_of(shifts, period)?;
        if shifts.runs() < 2 {
            return Err(PlotError::Absent("agreement of several runs"));
        }
        let shares: Vec<f64> =
            period.moves.iter().map(|own| own.map_or(f64::NAN, |own| own.agreement)).collect();
        let title = format!("Agreement of the runs, {}", years_in_words(&period.years));
        let label = "Share of runs that give the zone";
        self.shaded(title, label, shifts.base().features(), &shares, Shades::viridis(0.0, 1.0))
    }

    /// Each series' [year of emergence](Shifts::emergence). [`period`](Self::period) has an example.
    ///
    /// # Errors
    /// As [`zones`](Self::zones), or if there is no window.
    pub fn emergence(&self, shifts: &Shifts) -> Result<Figure, PlotError> {
        if shifts.windows().is_empty() {
            return Err(PlotError::Absent("window"));
        }
        let years: Vec<f64> =
            shifts.emergence().iter().map(|year| year.map_or(f64::NAN, f64::from)).collect();
        let (first, last) = range(shifts.windows().iter().map(|window| window.middle().into()));
        let label = "First year that stays outside the base zone; grey: none";
        let features = shifts.base().features();
        self.shaded(
            "Year of emergence".into(),
            label,
            features,
            &years,
            Shades::viridis(first, last),
        )
    }

    /// `keys` give each row an entry of the legend, which shows those that are used with their counts.
    fn keyed(
        &self,
        title: String,
        features: &Features,
        keys: impl Iterator<Item = usize>,
        legend: Vec<(Rgb, String)>,
    ) -> Result<Figure, PlotError> {
        let marks: Vec<_> = features.series_numbers().iter().copied().zip(keys).collect();
        let mut counts = vec![0; legend.len()];
        for &(_, key) in &marks {
            counts[key] += 1;
        }
        let colors: Vec<Rgb> = legend.iter().map(|&(color, _)| color).collect();
        let mut canvas = self.draw(title, features.series_count(), marks, &colors)?;
        let used = legend.into_iter().zip(counts).filter(|&(_, count)| count > 0);
        canvas.legend(used.map(|((color, name), count)| (color, format!("{name} ({count})"))));
        Ok(canvas.finish())
    }
}
