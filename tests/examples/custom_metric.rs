//! Clusters annual cycles by their shape, whatever the month of their peak.

use isoclime::prelude::*;

/// Dynamic time warping: the cheapest way to match two rows while stretching either.
struct Warping;

impl Metric for Warping {
    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        let mut costs = vec![f64::INFINITY; b.len() + 1];
        costs[0] = 0.0;
        for x in a {
            let mut diagonal = std::mem::replace(&mut costs[0], f64::INFINITY);
            for (j, y) in b.iter().enumerate() {
                let cheapest = diagonal.min(costs[j]).min(costs[j + 1]);
                diagonal = std::mem::replace(&mut costs[j + 1], cheapest + (x - y).abs());
            }
        }
        costs[b.len()]
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Three places with one rainy season, then three with two.
    let peaks: [&[usize]; 6] = [&[3], &[6], &[8], &[2, 8], &[3, 9], &[4, 10]];
    let rain = peaks
        .iter()
        .flat_map(|peaks| (0..12).map(|month| if peaks.contains(&month) { 200.0 } else { 20.0 }));
    let cycles = Points::from_vec(rain.collect(), 12)?;

    let labels = KMedoids::new(2).metric(Warping).fit(&cycles)?.labels().to_vec();
    assert_eq!(labels, [0, 0, 0, 1, 1, 1]);
    assert_eq!(Agglomerative::average().metric(Warping).fit(&cycles)?.cut(2)?.labels(), labels);
    println!("{labels:?}, silhouette {}", silhouette(&cycles, &labels, Warping)?.mean());
    Ok(())
}
