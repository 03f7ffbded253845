//! One later period beside the base.

use std::ops::{AddAssign, RangeInclusive};

use isoclime_features::TimeAxis;
use isoclime_features::nalgebra::Vector3;
use isoclime_features::sphere::{kilometres, off_sphere, on_sphere};

use super::Shifts;
use super::flows::Flows;
use super::noise::Divisions;
use crate::model::Match;

/// A zone has a centre if the mean of its places lies this far out from the middle of the Earth.
/// That of a belt round the globe, or of both poles, does not.
const COMPACT: f64 = 0.5;

/// The zones in one period, beside those of the base period. Its counts are of the series that are
/// usable in both. In its shares those stand for all of their base zone, so stations that close
/// move nothing, and a zone without any is taken to have stayed.
///
/// [`Shifting`](crate::Shifting) has an example.
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Shift {
    /// The period, as it was given.
    pub years: RangeInclusive<i32>,
    /// The part of it that the record holds; of several runs, the one that holds least.
    pub held: TimeAxis,
    /// For each series of the base period, where it is now, or `None` if it is not usable now.
    pub moves: Vec<Option<Move>>,
    /// Each pair of zones that some series has, in order.
    pub transitions: Vec<Transition>,
    /// What became of each zone.
    pub zones: Vec<ZoneShift>,
    /// The climates without analogue.
    pub novel: Area,
    /// The series that are not in their base zone.
    pub moved: Area,
    /// Those of them whose move is [beyond noise](Move::beyond_noise).
    pub beyond_noise: Area,
    /// False if the periods are too short for any move to be beyond noise, as two of four years are.
    pub is_tested: bool,
}

/// Where one series is in a later period.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Move {
    /// Its zone, or that it has none.
    pub to: Match,
    /// Whether it has left its base zone, by a change that two samples of one climate would give
    /// at most once in a hundred times. The samples are up to 399 other divisions of the years of both
    /// periods, in blocks of up to three, and the same for all series.
    pub beyond_noise: bool,
    /// The share of the model runs that give it this zone; 1 without runs.
    pub agreement: f64,
}

/// Some of the series.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Area {
    /// Their number.
    pub series: usize,
    /// Their share of the area where cells weigh by area, and otherwise of the series.
    pub share: f64,
}

/// The series that were in one zone and are in another, or still in that. `None` is no analogue.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Transition {
    /// Their zone in the base period.
    pub from: Option<usize>,
    /// Their zone now.
    pub to: Option<usize>,
    /// How many they are.
    pub area: Area,
}

/// One zone in the base period and later.
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct ZoneShift {
    /// Its area in the base period.
    pub before: Area,
    /// Its area now.
    pub after: Area,
    /// The longitude and latitude of its centre on the map, before and now. A zone that goes round
    /// the globe has none.
    pub centers: Option<[[f64; 2]; 2]>,
    /// How many kilometres further from the equator it lies now, on average.
    pub poleward_km: Option<f64>,
}

impl ZoneShift {
    /// Whether it had series, and nothing matches it now.
    pub fn has_disappeared(&self) -> bool {
        self.before.series > 0 && self.after.series == 0
    }

    /// How far its centre has moved.
    pub fn kilometres(&self) -> Option<f64> {
        self.centers.map(|[before, after]| kilometres(before, after))
    }
}

impl AddAssign for Area {
    fn add_assign(&mut self, other: Self) {
        self.series += other.series;
        self.share += other.share;
    }
}

/// Adds up where a zone lies.
#[derive(Clone, Default)]
struct Whereabouts {
    point: Vector3<f64>,
    from_equator: f64,
    weight: f64,
}

impl Whereabouts {
    fn add(&mut self, place: [f64; 2], weight: f64) {
        self.point += weight * on_sphere(place);
        self.from_equator += weight * place[1].abs();
        self.weight += weight;
    }

    fn center(&self) -> Option<[f64; 2]> {
        (self.point.norm() > COMPACT * self.weight).then(|| off_sphere(self.point))
    }

    fn kilometres_from_equator(&self) -> Option<f64> {
        (self.weight > 0.0).then(|| kilometres([0.0; 2], [0.0, self.from_equator / self.weight]))
    }
}

impl Shift {
    /// Each zone's area now, and last that of the climates without analogue.
    pub fn areas(&self) -> Vec<Area> {
        self.zones.iter().map(|zone| zone.after).chain([self.novel]).collect()
    }

    pub(super) fn new(
        shifts: &Shifts,
        years: RangeInclusive<i32>,
        held: TimeAxis,
        moves: Vec<Option<Move>>,
    ) -> Self {
        let k = shifts.model.k();
        let features = shifts.base.features();
        let mut flows = Flows::new(k);
        let mut whereabouts = vec![[Whereabouts::default(), Whereabouts::default()]; k];
        let mut tested = Flows::new(k);
        for (row, (own, weight)) in moves.iter().zip(shifts.weights()).enumerate() {
            let Some(own) = own else { continue };
            let zones = [shifts.base.zones()[row], own.to.zone()];
            flows.add(zones, weight);
            // A move within noise counts as none here.
            tested.add(if own.beyond_noise { zones } else { [zones[0]; 2] }, weight);
            let place =
                features.sites().map(|sites| sites.coordinates()[features.series_numbers()[row]]);
            let place = place.filter(|[lon, lat]| !(lon + lat).is_nan());
            for (when, zone) in zones.into_iter().enumerate() {
                if let Some((zone, place)) = zone.zip(place) {
                    whereabouts[zone][when].add(place, weight);
                }
            }
        }

        let base = shifts.base_areas();
        let before = flows.before(&base);
        let after = flows.after(&base);
        let zone_shift = |(zone, [then, now]): (usize, &[Whereabouts; 2])| {
            let from_equator = then.kilometres_from_equator().zip(now.kilometres_from_equator());
            ZoneShift {
                before: before[zone],
                after: after[zone],
                centers: then.center().zip(now.center()).map(Into::into),
                poleward_km: from_equator.map(|(then, now)| now - then),
            }
        };
        let moved = |flows: &Flows| {
            let mut all = Area::default();
            for transition in flows.transitions(&base).iter().filter(|own| own.from != own.to) {
                all += transition.area;
            }
            all
        };
        Self {
            years,
            held,
            moves,
            transitions: flows.transitions(&base),
            zones: whereabouts.iter().enumerate().map(zone_shift).collect(),
            novel: after[k],
            moved: moved(&flows),
            beyond_noise: moved(&tested),
            is_tested: Divisions::new(&[features.axis().year_range(), held.year_range()], 0)
                .can_tell(),
        }
    }
}
