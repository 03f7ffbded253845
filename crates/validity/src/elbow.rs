//! The elbow of a falling curve.

/// The k whose inertia lies farthest below the chord from the first point to the last, the lowest
/// of equals. `None` if no point lies below it.
///
/// `curve` holds pairs of k and inertia, with k rising. The scale of neither axis matters.
///
/// ```
/// let curve = [(1, 100.0), (2, 60.0), (3, 10.0), (4, 8.0), (5, 7.0)];
/// assert_eq!(isoclime_validity::elbow(&curve), Some(3));
/// ```
pub fn elbow(curve: &[(usize, f64)]) -> Option<usize> {
    let (&(first, top), &(last, bottom)) = (curve.first()?, curve.last()?);
    let depth = |k: usize, inertia: f64| {
        (top - inertia) / (top - bottom) - (k as f64 - first as f64) / (last as f64 - first as f64)
    };
    let below = curve
        .iter()
        .map(|&(k, inertia)| (k, depth(k, inertia)))
        .filter(|&(_, depth)| depth > 1e-12 && top > bottom);
    below.rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(k, _)| k)
}
