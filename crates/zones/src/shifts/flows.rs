//! Adding up the series that go from each zone to each other.

use std::collections::BTreeMap;

use super::period::{Area, Transition};

/// Zones are counted from 0, and no analogue comes after the last.
#[derive(Clone)]
pub(super) struct Flows {
    /// For each base zone, all that come from it. Until they are scaled, shares are sums of weights.
    from: Vec<Area>,
    stayed: Vec<Area>,
    moved: BTreeMap<[usize; 2], Area>,
}

impl Flows {
    pub(super) fn new(k: usize) -> Self {
        let none = vec![Area::default(); k + 1];
        Self { from: none.clone(), stayed: none, moved: BTreeMap::new() }
    }

    fn k(&self) -> usize {
        self.from.len() - 1
    }

    pub(super) fn add(&mut self, zones: [Option<usize>; 2], weight: f64) {
        let [from, to] = zones.map(|zone| zone.unwrap_or(self.k()));
        let one = Area { series: 1, share: weight };
        self.from[from] += one;
        if from == to {
            self.stayed[from] += one;
        } else {
            *self.moved.entry([from, to]).or_default() += one;
        }
    }

    /// Each base zone's part of all that was added.
    pub(super) fn origins(&self) -> Vec<Area> {
        let total: f64 = self.from.iter().map(|area| area.share).sum();
        self.from.iter().map(|&area| Area { share: area.share / total, ..area }).collect()
    }

    /// Some weight of the series from one zone, as a share of the whole. Those that are usable
    /// stand for all of their `base` zone, or stations that close would seem to move the zones.
    fn share_of(&self, weight: f64, zone: Option<usize>, base: &[Area]) -> f64 {
        let zone = zone.unwrap_or(self.k());
        weight / self.from[zone].share * base[zone].share
    }

    pub(super) fn transitions(&self, base: &[Area]) -> Vec<Transition> {
        let mut all = self.moved.clone();
        let stayed = self.stayed.iter().enumerate().filter(|(_, area)| area.series > 0);
        all.extend(stayed.map(|(zone, &area)| ([zone; 2], area)));
        let transition = |(zones, area): ([usize; 2], Area)| {
            let [from, to] = zones.map(|zone| (zone < self.k()).then_some(zone));
            Transition {
                from,
                to,
                area: Area { share: self.share_of(area.share, from, base), ..area },
            }
        };
        all.into_iter().map(transition).collect()
    }

    /// Each zone's area before, with the number of its series that are usable now.
    pub(super) fn before(&self, base: &[Area]) -> Vec<Area> {
        self.from.iter().zip(base).map(|(own, &base)| Area { series: own.series, ..base }).collect()
    }

    /// Each zone's area now. One that has no usable series is taken to have stayed.
    pub(super) fn after(&self, base: &[Area]) -> Vec<Area> {
        let unseen = |area: Area| if area.series == 0 { area } else { Area::default() };
        let mut areas: Vec<Area> = self.before(base).into_iter().map(unseen).collect();
        for transition in self.transitions(base) {
            areas[transition.to.unwrap_or(self.k())] += transition.area;
        }
        areas
    }
}
