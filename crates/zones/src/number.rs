//! Choosing the number of zones.

use isoclime_cluster::{Clusterer, HkMeans, Partition, Points};
use isoclime_features::{Features, Recipe};
use isoclime_validity::{Candidate, KChoice};

use crate::embedding::{Coordinate, exceeds_noise};
use crate::error::Result;
use crate::progress::{Progress, Stage, report};
use crate::separation::{Noise, has_a_broad_zone};
use crate::starts::{SAMPLE, own_order};
use crate::zoning::Zoning;

/// Without a range of the user's, distinct zones are sought up to this many.
const MOST_DISTINCT: usize = 20;
/// A continuum is cut until no more than this share of its variance is left inside the zones.
const UNEXPLAINED: f64 = 0.2;

/// A table of features with its points.
pub(crate) struct Embedded<'a> {
    pub(crate) features: &'a Features,
    pub(crate) coordinates: &'a [Coordinate],
    pub(crate) points: &'a Points<'a>,
}

impl Embedded<'_> {
    pub(crate) fn are_distinct(&self, zones: &Partition) -> bool {
        Noise::of(self.coordinates).leaves_apart(self.points, zones)
            && !has_a_broad_zone(self.features, self.coordinates, zones)
    }

    /// The most zones above `fewest` that are apart in a sample, if any are.
    fn many_apart(&self, fewest: usize, seed: u64) -> Result<Option<usize>> {
        let (_, sample) = self.points.select(&own_order(self.points))?.sample(SAMPLE, seed)?;
        let ks: Vec<usize> = (fewest + 1..=MOST_DISTINCT).collect();
        let noise = Noise::of(self.coordinates);
        let mut cuts = HkMeans::default().partitions(&sample, &ks).into_iter().flatten();
        Ok(cuts.rfind(|zones| noise.leaves_apart(&sample, zones)).map(|zones| zones.k()))
    }

    /// The most zones that are distinct, or else the fewest that explain enough of a continuum.
    fn best<'c>(&self, choice: &'c KChoice, most_cuts: usize) -> &'c Candidate {
        let candidates = choice.candidates();
        if !exceeds_noise(self.coordinates) {
            return &candidates[0];
        }
        let noise = Noise::of(self.coordinates);
        let apart = candidates.iter().rfind(|own| noise.leaves_apart(self.points, &own.partition));
        // What is apart needs no explaining, or a few islands would leave a continent as one zone.
        let to_explain = match apart {
            Some(own) if !has_a_broad_zone(self.features, self.coordinates, &own.partition) => {
                return own;
            }
            Some(own) => own.inertia,
            None => choice.inertia_curve()[0].1,
        };
        let cuts = || candidates.iter().filter(|own| own.partition.k() <= most_cuts);
        let enough = cuts().find(|own| own.inertia <= UNEXPLAINED * to_explain);
        enough.or(cuts().next_back()).unwrap_or(&candidates[0])
    }
}

impl Zoning {
    /// The zones at the chosen k, and the evidence for each k.
    pub(crate) fn choose_k(
        &self,
        table: &Embedded<'_>,
        progress: Progress<'_>,
    ) -> Result<(Partition, KChoice)> {
        let Embedded { features, points, .. } = *table;
        let is_paper = features.recipe() == Recipe::Paper;
        let selection = self.selection.clone().unwrap_or_default().seed_unless_set(self.seed);
        let mut ks = selection.ks(points.len())?;
        let most_cuts = ks[ks.len() - 1];
        if self.selection.is_none() && !is_paper {
            ks.extend(table.many_apart(most_cuts, self.seed)?);
        }
        let attempts = ks.iter().copied().zip(self.attempts(features, points, &ks)?);

        report(progress, Stage::ChoosingK, 0, 1)?;
        let on_reference = |done, total| progress(Stage::ChoosingK, done, total);
        let choice =
            selection.judge(points, attempts, &*self.reference_clusterer(), on_reference)?;
        let zones =
            if is_paper { choice.partition() } else { &table.best(&choice, most_cuts).partition };
        Ok((zones.clone(), choice))
    }
}
