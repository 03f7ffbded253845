//! Zones the example grid by a method that the library does not have.

use isoclime::cluster::ClusterError;
use isoclime::prelude::*;

/// Bisecting k-means: splits the largest cluster in two until there are k.
struct Bisecting;

impl Clusterer for Bisecting {
    fn partition(&self, points: &Points<'_>, k: usize) -> Result<Partition, ClusterError> {
        let mut labels = vec![0; points.len()];
        for new in 1..k {
            let largest = Partition::from_labels(&labels)
                .members()
                .into_iter()
                .max_by_key(Vec::len)
                .unwrap_or_default();
            let halves = KMeans::new(2).n_init(3).fit(&points.select(&largest)?)?;
            largest
                .iter()
                .zip(halves.labels())
                .filter(|&(_, &half)| half == 1)
                .for_each(|(&row, _)| labels[row] = new);
        }
        Ok(Partition::from_labels(labels))
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let grid = isoclime_io::Reader::new().read(&["data/iberia_tmax_grid.nc"])?;
    let zones = Zoning::new().clusterer(Bisecting).selection(KSelection::new(2..=6)).fit(&grid)?;
    let default = Zoning::new().k(zones.k()).fit(&grid)?;
    println!(
        "k = {}; agreement with hkmeans {:.2}",
        zones.k(),
        adjusted_rand_index(zones.labels(), default.labels())?
    );
    Ok(())
}
