//! Choosing the number of clusters.

use std::ops::{ControlFlow, RangeInclusive};

use isoclime_cluster::{ClusterError, Clusterer, Partition, Points};

use crate::clusters::Clusters;
use crate::dispersion::{Coordinates, Dispersion};
use crate::elbow::elbow;
use crate::error::{Result, checked_ks, if_defined, require_labels};
use crate::gap::{Gap, GapCurve};
use crate::gap_rule::{GapChoice, GapRule};
use crate::scores::{Index, Scorer, Scores};

/// Silhouettes this close to the best are as good as it.
const CLOSE: f64 = 0.02;
const GAP_SAMPLE: usize = 2000;

/// Chooses k by the vote of the silhouette, the [`elbow`] and the [`Gap`]. Without a majority the
/// silhouette decides.
///
/// All rows are clustered at every k. On large inputs the indices score a seeded sample, and the
/// gap clusters one of 2,000 rows.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::KSelection;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// let selection = KSelection::new(2..=4).gap(None);
/// assert_eq!(selection.fit(&points, &HkMeans::default())?.k(), 2);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[must_use]
pub struct KSelection {
    ks: RangeInclusive<usize>,
    pub(crate) gap: Option<Gap>,
    pub(crate) sample_size: usize,
    /// `None` until it is set, so that a caller with a seed of its own can tell.
    seed: Option<u64>,
}

impl Default for KSelection {
    fn default() -> Self {
        Self::new(2..=10)
    }
}

/// The fit at one k.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::KSelection;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
/// let first = &choice.candidates()[0];
/// assert_eq!(first.partition.k(), 2);
/// assert_eq!(first.inertia, 4.0);
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The clusters of all rows.
    pub partition: Partition,
    /// Their indices, under the method's metric.
    pub scores: Scores,
    /// Their Euclidean inertia; NaN under a precomputed matrix.
    pub inertia: f64,
}

/// The fits, each index's curve and best k, and the vote.
///
/// ```
/// use isoclime_cluster::{HkMeans, Points};
/// use isoclime_validity::KSelection;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
/// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
/// assert_eq!(choice.candidates().len(), 3);
/// assert_eq!(choice.elbow(), Some(2));
/// # Ok::<(), isoclime_validity::ValidityError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct KChoice {
    pub(crate) candidates: Vec<Candidate>,
    pub(crate) failures: Vec<(usize, ClusterError)>,
    pub(crate) total_inertia: f64,
    pub(crate) elbow: Option<usize>,
    pub(crate) gap: Option<GapCurve>,
}

impl KSelection {
    /// The default [`sample_size`](Self::sample_size).
    pub const SAMPLE_SIZE: usize = 12_000;

    /// Tries each k of a range, up to the number of rows.
    pub fn new(ks: RangeInclusive<usize>) -> Self {
        Self { ks, gap: Some(Gap::default()), sample_size: Self::SAMPLE_SIZE, seed: None }
    }

    /// Other settings for the gap, whose own range and seed are ignored; `None` leaves it out.
    pub fn gap(mut self, gap: Option<Gap>) -> Self {
        self.gap = gap;
        self
    }

    /// The most rows that the indices score. The default is 12,000.
    pub fn sample_size(mut self, sample_size: usize) -> Self {
        self.sample_size = sample_size;
        self
    }

    /// The seed of the samples and of the gap. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = Some(seed);
        self
    }

    /// As [`seed`](Self::seed), unless that was called: for a caller with a seed to offer.
    #[doc(hidden)]
    pub fn seed_unless_set(mut self, seed: u64) -> Self {
        self.seed.get_or_insert(seed);
        self
    }

    /// Fits and scores each k. One at which the method fails is [noted](KChoice::failures).
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 1.0, 2.0, 50.0, 50.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.candidates().len(), 2);
    ///
    /// // There are only three distinct rows.
    /// let (k, _reason) = &choice.failures()[0];
    /// assert_eq!(*k, 4);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    ///
    /// # Errors
    /// If the range is empty, starts at 0 or above the number of rows, or the method fails at every k.
    pub fn fit(&self, points: &Points<'_>, clusterer: &dyn Clusterer) -> Result<KChoice> {
        let ks = checked_ks(&self.ks, points.len())?;
        self.judge(
            points,
            ks.iter().copied().zip(clusterer.partitions(points, &ks)),
            clusterer,
            |_, _| ControlFlow::Continue(()),
        )
    }

    /// The values of k that [`fit`](Self::fit) would try on `len` rows.
    ///
    /// # Errors
    /// If the range is empty, or starts at 0 or above `len`.
    #[doc(hidden)]
    pub fn ks(&self, len: usize) -> Result<Vec<usize>> {
        checked_ks(&self.ks, len)
    }

    /// As [`fit`](Self::fit), for fits that you made: pairs of k, rising, and its result.
    /// `clusterer` supplies the metric and clusters the gap's sample and references, after each of
    /// which `progress(done, total)` is called.
    ///
    /// # Errors
    /// As [`fit`](Self::fit), if a fit is not of these rows, or if `progress` breaks.
    #[doc(hidden)]
    pub fn judge(
        &self,
        points: &Points<'_>,
        fits: impl IntoIterator<Item = (usize, std::result::Result<Partition, ClusterError>)>,
        clusterer: &dyn Clusterer,
        progress: impl Fn(usize, usize) -> ControlFlow<()> + Sync,
    ) -> Result<KChoice> {
        let seed = self.seed.unwrap_or(0);
        let (rows, sample) = points.sample(self.sample_size, seed)?;
        let (scorer, coordinates) =
            (Scorer::new(&sample, clusterer.scoring_metric())?, Coordinates::new(points)?);
        let total = coordinates.dispersion(&Clusters::new(&vec![0; points.len()], points.len())?);
        let has_means = clusterer.scoring_metric().has_coordinates();
        let inertia =
            |dispersion: &Dispersion| if has_means { dispersion.inertia() } else { f64::NAN };
        let (mut candidates, mut failures, mut curve) =
            (Vec::new(), Vec::new(), vec![(1, total.within())]);
        for (k, fit) in fits {
            match fit {
                Ok(partition) if partition.k() != k => failures.push((
                    k,
                    ClusterError::Other(format!(
                        "the method gave {} clusters for k = {k}",
                        partition.k()
                    )),
                )),
                Ok(partition) => {
                    require_labels(partition.labels().len(), points.len())?;
                    let scores = scorer.score(
                        &rows.iter().map(|&row| partition.labels()[row]).collect::<Vec<_>>(),
                    )?;
                    let dispersion =
                        coordinates.dispersion(&Clusters::new(partition.labels(), points.len())?);
                    curve.push((k, dispersion.within()));
                    candidates.push(Candidate { partition, scores, inertia: inertia(&dispersion) });
                }
                Err(error) => failures.push((k, error)),
            }
        }
        if candidates.is_empty() {
            return Err(failures
                .pop()
                .map_or(ClusterError::K { k: 0, len: points.len() }, |last| {
                    failures.into_iter().next().unwrap_or(last).1
                })
                .into());
        }
        let gap = |mut gap: Gap| {
            gap.ks = self.ks.clone();
            gap.seed = seed;
            if_defined(gap.fit_with_progress(
                &points.sample(GAP_SAMPLE, seed)?.1,
                clusterer,
                progress,
            ))
        };
        let gap = self.gap.clone().map(gap).transpose()?.flatten();
        Ok(KChoice {
            candidates,
            failures,
            total_inertia: inertia(&total),
            elbow: elbow(&curve).filter(|_| has_means),
            gap,
        })
    }
}

impl KChoice {
    /// The chosen k. There is one even if there are [no clusters](Self::has_clusters).
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.k(), 2);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn k(&self) -> usize {
        self.vote_among(|_| true).unwrap_or(self.candidates[0].partition.k())
    }

    pub(crate) fn vote_among(&self, may_win: impl Fn(usize) -> bool) -> Option<usize> {
        let by_gap = self.gap_choice().and_then(GapChoice::k);
        let majority = self.elbow.filter(|&k| Some(k) == by_gap && may_win(k));
        majority.or(self.best_among(Index::Silhouette, may_win))
    }

    /// False if the gap finds the data no more clustered than uniform data. The partitions are
    /// then only cuts through a continuum.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let even = Points::from_vec((0..100).map(f64::from).collect(), 1)?;
    /// assert!(!KSelection::new(2..=4).fit(&even, &HkMeans::default())?.has_clusters());
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn has_clusters(&self) -> bool {
        self.gap_choice() != Some(GapChoice::NoClusters)
    }

    /// The clusters at the chosen k.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.partition().labels(), [0, 0, 0, 1, 1, 1]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn partition(&self) -> &Partition {
        &self.candidate(self.k()).unwrap_or(&self.candidates[0]).partition
    }

    /// The fits, with k rising.
    pub fn candidates(&self) -> &[Candidate] {
        &self.candidates
    }

    /// The fit at one k, if there is one.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.candidate(3).map(|fit| fit.inertia), Some(2.5));
    /// assert_eq!(choice.candidate(5), None);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn candidate(&self, k: usize) -> Option<&Candidate> {
        self.candidates.iter().find(|candidate| candidate.partition.k() == k)
    }

    /// The values of k at which the method failed, and why.
    pub fn failures(&self) -> &[(usize, ClusterError)] {
        &self.failures
    }

    /// An index at each k where it is defined.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::{Index, KSelection};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.curve(Index::Dunn)[0], (2, 24.0));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn curve(&self, index: Index) -> Vec<(usize, f64)> {
        self.candidates
            .iter()
            .filter_map(|candidate| Some((candidate.partition.k(), candidate.scores.get(index)?)))
            .collect()
    }

    /// The k that an index likes best, the lowest of equals.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::{Index, KSelection};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.best_by(Index::DaviesBouldin), Some(2));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn best_by(&self, index: Index) -> Option<usize> {
        self.best_among(index, |_| true)
    }

    pub(crate) fn best_among(
        &self,
        index: Index,
        may_win: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let sign = if index.higher_is_better() { -1.0 } else { 1.0 };
        self.curve(index)
            .into_iter()
            .filter(|&(k, _)| k > 1 && may_win(k))
            .min_by(|a, b| (sign * a.1).total_cmp(&(sign * b.1)))
            .map(|(k, _)| k)
    }

    /// Every k whose silhouette is within 0.02 of the best.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.close_by_silhouette(), [2]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn close_by_silhouette(&self) -> Vec<usize> {
        let curve = self.curve(Index::Silhouette);
        let best = curve.iter().map(|&(_, width)| width).fold(f64::NEG_INFINITY, f64::max);
        curve.into_iter().filter(|&(_, width)| width >= best - CLOSE).map(|(k, _)| k).collect()
    }

    /// The inertia at k = 1 and at each k that was fitted.
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::KSelection;
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.inertia_curve(), [(1, 3754.0), (2, 4.0), (3, 2.5), (4, 1.0)]);
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn inertia_curve(&self) -> Vec<(usize, f64)> {
        let fitted =
            self.candidates.iter().map(|candidate| (candidate.partition.k(), candidate.inertia));
        [(1, self.total_inertia)].into_iter().chain(fitted.filter(|&(k, _)| k > 1)).collect()
    }

    /// The elbow of that curve.
    pub fn elbow(&self) -> Option<usize> {
        self.elbow
    }

    /// The gap's curve, unless it was left out or is undefined.
    pub fn gap(&self) -> Option<&GapCurve> {
        self.gap.as_ref()
    }

    /// The gap's vote, by [`GapRule::Guarded`].
    ///
    /// ```
    /// use isoclime_cluster::{HkMeans, Points};
    /// use isoclime_validity::{GapChoice, KSelection};
    ///
    /// let points = Points::from_rows(&[1.0, 2.0, 3.0, 51.0, 52.0, 53.0], 1)?;
    /// let choice = KSelection::new(2..=4).fit(&points, &HkMeans::default())?;
    /// assert_eq!(choice.gap_choice(), Some(GapChoice::K(2)));
    /// # Ok::<(), isoclime_validity::ValidityError>(())
    /// ```
    pub fn gap_choice(&self) -> Option<GapChoice> {
        self.gap.as_ref().map(|curve| curve.choose(GapRule::Guarded))
    }
}
