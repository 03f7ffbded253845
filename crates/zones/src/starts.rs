//! k-means from many starts, with a result that does not depend on the order of the series.

use isoclime_cluster::{ClusterError, Clusterer, HkMeans, KMeans, Partition, Points};
use rayon::prelude::*;

type Result<T> = std::result::Result<T, ClusterError>;

/// Starts are compared on a sample of at most this many points.
pub(crate) const SAMPLE: usize = 4000;
const RANDOM_STARTS: usize = 20;

/// The best k-means of Ward's start and some of k-means++. On a continuum, Ward's start alone ends
/// in a local optimum that other years of the same record do not repeat.
#[derive(Debug)]
pub(crate) struct BestStart {
    pub(crate) seed: u64,
}

impl BestStart {
    pub(crate) const NAME: &str = "best-kmeans";

    fn refine(
        &self,
        points: &Points<'_>,
        sample: &Points<'_>,
        ward: &Partition,
    ) -> Result<Partition> {
        let k = ward.k();
        let means = |rows: &Vec<usize>| Ok(sample.select(rows)?.mean());
        let centers: Vec<Vec<f64>> = ward.members().iter().map(means).collect::<Result<_>>()?;
        let from_ward = KMeans::new(k).init(&centers.concat()).fit(sample)?;
        let from_random = KMeans::new(k).n_init(RANDOM_STARTS).seed(self.seed).fit(sample)?;
        let best =
            if from_random.inertia() < from_ward.inertia() { from_random } else { from_ward };
        if sample.len() == points.len() {
            return Ok(best.into_partition());
        }
        Ok(KMeans::new(k).init(best.centers().values()).fit(points)?.into_partition())
    }
}

impl Clusterer for BestStart {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition> {
        self.partitions(points, &[k]).remove(0)
    }

    fn partitions(&self, points: &Points<'_>, ks: &[usize]) -> Vec<Result<Partition>> {
        let (_, sample) = points.sample(SAMPLE, self.seed).expect("the size is above 0");
        let refine = |(&k, start): (&usize, Result<Partition>)| match start {
            Ok(start) => self.refine(points, &sample, &start),
            // The sample may have fewer distinct points than all have.
            Err(_) => KMeans::new(k).seed(self.seed).partition(points, k),
        };
        ks.par_iter().zip(HkMeans::default().partitions(&sample, ks)).map(refine).collect()
    }
}

/// The rows in the order of their coordinates, which is the same however the series were ordered.
pub(crate) fn own_order(points: &Points<'_>) -> Vec<usize> {
    let mut rows: Vec<usize> = (0..points.len()).collect();
    rows.par_sort_by(|&a, &b| points.row(a).partial_cmp(points.row(b)).expect("points are finite"));
    rows
}

/// Clusters the points in their [`own_order`], and gives the labels in the order of the rows.
pub(crate) fn in_own_order(
    clusterer: &dyn Clusterer,
    points: &Points<'_>,
    ks: &[usize],
) -> Result<Vec<Result<Partition>>> {
    let order = own_order(points);
    let restore = |sorted: Partition| {
        let mut labels = vec![0; order.len()];
        for (&row, &label) in order.iter().zip(sorted.labels()) {
            labels[row] = label;
        }
        let partition = Partition::from_labels(labels);
        match sorted.objective() {
            Some(objective) => partition.with_objective(objective.clone(), sorted.converged()),
            None => partition,
        }
    };
    let attempts = clusterer.partitions(&points.select(&order)?, ks);
    Ok(attempts.into_iter().map(|attempt| attempt.map(restore)).collect())
}
