//! Many tests at once.

/// The largest p that counts as a discovery, if any does (Benjamini and Hochberg, 1995).
pub(super) fn threshold(mut all: Vec<f64>, rate: f64) -> Option<f64> {
    all.sort_unstable_by(f64::total_cmp);
    let allowed = |rank: usize| rate * (rank + 1) as f64 / all.len() as f64;
    (0..all.len()).rfind(|&rank| all[rank] <= allowed(rank)).map(|rank| all[rank])
}
