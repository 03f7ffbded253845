//! The tables and sentences that the text and the page share.

use std::ops::RangeInclusive;

use isoclime::features::sphere::eastward;
use isoclime::zones::{Area, Shift, ZoneShift};

use super::ShiftsSummary;
use crate::numbers::{or_dash, rounded};
use crate::table::Table;

const NO_ANALOGUE: &str = "no analogue";

pub(super) fn in_words(years: &RangeInclusive<i32>) -> String {
    format!("{} to {}", years.start(), years.end())
}

fn share(area: Area) -> String {
    format!("{:.1}%", 100.0 * area.share)
}

/// How far a zone's centre has moved, and which way.
fn way(zone: &ZoneShift) -> Option<String> {
    const POINTS: [&str; 8] = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
    let kilometres = zone.kilometres()?;
    if kilometres < 0.5 {
        return Some("0 km".to_owned());
    }
    let [from, to] = zone.centers?;
    let east = eastward(from[0], to[0]) * from[1].to_radians().cos();
    let eighths = (east.atan2(to[1] - from[1]).to_degrees() / 45.0).round().rem_euclid(8.0);
    Some(format!("{kilometres:.0} km {}", POINTS[eighths as usize % 8]))
}

impl ShiftsSummary<'_> {
    pub(super) fn title(&self) -> String {
        let model = self.shifts.model();
        let names: Vec<&str> = model.variables().iter().map(|own| own.name.as_str()).collect();
        let base = self.shifts.base();
        let count = base.zones().len();
        format!(
            "{} zones of {} through time, from {count} series in {}",
            model.k(),
            names.join(", "),
            base.period()
        )
    }

    fn whole(&self) -> &'static str {
        if self.shifts.is_by_area() { "area" } else { "network" }
    }

    fn zone_numbers(&self) -> impl Iterator<Item = String> + use<> {
        (1..=self.shifts.model().k()).map(|number| number.to_string())
    }

    pub(super) fn base_table(&self) -> Table {
        let model = self.shifts.model();
        let areas = self.shifts.base_areas();
        let novel = (areas[model.k()].series > 0).then(|| NO_ANALOGUE.to_owned());
        let mut table = Table::default();
        table.column("zone", self.zone_numbers().chain(novel));
        table.column("series", areas.iter().map(|area| area.series.to_string()));
        table.column(
            if self.shifts.is_by_area() { "area" } else { "share" },
            areas.into_iter().map(share),
        );
        for (number, variable) in model.variables().iter().enumerate() {
            let (factor, unit) = variable.for_people(model.period());
            let means =
                self.shifts.base_means(number).into_iter().map(|mean| rounded(factor * mean));
            table.column(format!("mean {} {unit}", variable.name).trim(), means);
        }
        table
    }

    pub(super) fn findings(&self, period: &Shift) -> Vec<String> {
        let whole = self.whole();
        let noise = if period.is_tested {
            format!("and {} has done so beyond noise", share(period.beyond_noise))
        } else {
            "but the periods are too short to tell that from noise".to_owned()
        };
        let years = in_words(&period.years);
        let moved = share(period.moved);
        let mut sentences =
            vec![format!("In {years}, {moved} of the {whole} has left its base zone, {noise}.")];
        if period.novel.series > 0 {
            let count = period.novel.series;
            sentences.push(format!(
                "{} of the {whole} has no analogue: {count} series.",
                share(period.novel)
            ));
        }
        let gone = (1..).zip(&period.zones).filter(|(_, zone)| zone.has_disappeared());
        sentences.extend(gone.map(|(number, _)| format!("Zone {number} has disappeared.")));
        sentences
    }

    pub(super) fn period_table(&self, period: &Shift) -> Table {
        let zones = || period.zones.iter();
        let change = |zone: &ZoneShift| {
            let growth = 100.0 * (zone.after.share / zone.before.share - 1.0);
            or_dash(growth.is_finite().then(|| format!("{:+}%", growth.round() as i64)))
        };
        let mut table = Table::default();
        table.column("zone", self.zone_numbers());
        table.column("before", zones().map(|zone| share(zone.before)));
        table.column("now", zones().map(|zone| share(zone.after)));
        table.column("change", zones().map(change));
        if zones().any(|zone| zone.poleward_km.is_some()) {
            table.column("centre moved", zones().map(|zone| or_dash(way(zone))));
            let poleward = |zone: &ZoneShift| {
                or_dash(zone.poleward_km.map(|km| format!("{:+} km", km.round() as i64)))
            };
            table.column("poleward", zones().map(poleward));
        }
        table
    }

    /// A row for each base zone, and a column for each later one.
    pub(super) fn transitions(&self, period: &Shift) -> Table {
        let all = || (0..self.shifts.model().k()).map(Some).chain([None]);
        let name = |zone: Option<usize>| {
            zone.map_or(NO_ANALOGUE.to_owned(), |zone| (zone + 1).to_string())
        };
        let rows = || all().filter(|&zone| period.transitions.iter().any(|own| own.from == zone));
        let mut table = Table::default();
        table.column("from", rows().map(name));
        for to in all().filter(|&zone| zone.is_some() || period.novel.series > 0) {
            let cell = |from: Option<usize>| {
                let found = period.transitions.iter().find(|own| (own.from, own.to) == (from, to));
                or_dash(found.map(|own| share(own.area)))
            };
            table.column(&format!("to {}", name(to)), rows().map(cell));
        }
        table
    }

    pub(super) fn emergence(&self) -> Option<String> {
        let window = self.shifts.windows().first()?.years.clone().count();
        let mut years: Vec<i32> = self.shifts.emergence().iter().flatten().copied().collect();
        years.sort_unstable();
        let half = years
            .get(years.len().saturating_sub(1) / 2)
            .map(|year| format!(", half of them by {year}"));
        Some(format!(
            "Along a window of {window} years, {} of {} series leave their base zone and stay outside{}.",
            years.len(),
            self.shifts.emergence().len(),
            half.unwrap_or_default()
        ))
    }

    pub(super) fn runs(&self) -> Option<String> {
        let carried = "The observed zones were carried forward by the change in";
        let moves = || self.shifts.periods().iter().flat_map(|own| own.moves.iter().flatten());
        match self.shifts.runs() {
            0 => None,
            1 => Some(format!("{carried} one model run.")),
            runs => Some(format!(
                "{carried} {runs} model runs. Each series has the zone that most give, and on average {:.0}% agree.",
                100.0 * moves().map(|own| own.agreement).sum::<f64>() / moves().count() as f64
            )),
        }
    }
}
