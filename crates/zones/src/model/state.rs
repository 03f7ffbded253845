//! A model reduced to the state of the climate, for other times than its own.
//!
//! A trend and a persistence belong to their period. Judged by them, a cell that has warmed can
//! land in a colder zone.

use isoclime_features::Recipe;

use super::ZoneModel;

/// Level and season stand for zones only if they make this share of the differences between them.
const DECISIVE: f64 = 0.5;

impl ZoneModel {
    /// Whether level and season can tell the zones apart. They cannot in the paper's recipe, whose
    /// `mu` lies at one end of a trend. `with_own` counts a user's own columns with them.
    pub(crate) fn is_decided_by_state(&self, with_own: bool) -> bool {
        let shares = self.coordinates().iter().zip(self.feature_shares());
        let counted = shares.filter(|(own, _)| own.is_normal() || (with_own && own.is_of_state()));
        let share: f64 = counted.map(|(_, share)| share).sum();
        let has_axis = self.coordinates().iter().any(|own| own.is_used() && own.is_of_state());
        let is_paper = self.parts.extraction.is_some_and(|own| own.recipe == Recipe::Paper);
        !is_paper && has_axis && (self.k() == 1 || share >= DECISIVE)
    }

    /// The same zones without trend and persistence, if they remain the same.
    pub(crate) fn of_state(&self) -> Option<Self> {
        if !self.is_decided_by_state(true) {
            return None;
        }
        let used = self.coordinates().iter().filter(|own| own.is_used());
        let is_kept: Vec<bool> = used.map(|own| own.is_of_state()).collect();
        let keep = |rows: &mut Vec<f64>| {
            let mut of_cells = is_kept.iter().cycle();
            rows.retain(|_| of_cells.next() == Some(&true));
        };

        let mut parts = self.parts.clone();
        if let Some(extraction) = &mut parts.extraction {
            extraction.recipe = Recipe::Normals;
        }
        parts.coordinates.retain(|own| own.is_of_state());
        for (center, extent) in parts.zones.iter_mut().zip(&mut parts.extents) {
            center.radius = extent.state_radius;
            for axes in [&mut center.point, &mut extent.low, &mut extent.high, &mut extent.errors] {
                keep(axes);
            }
        }
        if let Some(members) = &mut parts.members {
            keep(&mut members.points);
        }
        Some(Self::of(parts))
    }
}
