//! `approx` on slices, naming the position that differs in place of printing them whole.

use approx::abs_diff_eq;

#[track_caller]
fn assert_each(found: &[f64], expected: &[f64], tolerance: impl Fn(f64) -> f64) {
    assert_eq!(found.len(), expected.len());
    for (i, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        let tolerance = tolerance(expected);
        assert!(
            abs_diff_eq!(found, expected, epsilon = tolerance),
            "at {i}: {found} is not within {tolerance} of {expected}"
        );
    }
}

/// Fails unless the slices have one length and differ by at most `tolerance` everywhere.
#[track_caller]
pub fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_each(found, expected, |_| tolerance);
}

/// As [`assert_near`], with the tolerance a share of each expected value.
#[track_caller]
pub fn assert_relative(found: &[f64], expected: &[f64], share: f64) {
    assert_each(found, expected, |expected| share * expected.abs());
}
