//! The gap statistic's settings and curve.

use std::ops::RangeInclusive;

use isoclime_cluster::storage::{Checked, any_float, are_magnitudes, require, require_repeats};
use isoclime_cluster::stored;

use crate::{Gap, GapCurve, GapPoint, Power, ReferenceBox};

stored! {
    Gap {
        ks: RangeInclusive<usize>,
        references: usize,
        reference_box: ReferenceBox,
        power: Power,
        seed: u64,
    }
    check check_settings
}

fn check_settings(gap: &Gap) -> Checked {
    require_repeats("the number of references", gap.references)
}

stored! {
    GapPoint {
        k: usize,
        #[serde(with = "any_float")]
        log_w: f64,
        #[serde(with = "any_float")]
        gap: f64,
        standard_error: f64,
    }
    check check_point
}

fn check_point(point: &GapPoint) -> Checked {
    require(!point.log_w.is_nan() && !point.gap.is_nan(), "the gap and log W must not be NaN")?;
    let rule = "the standard error must be finite and at least 0";
    require(are_magnitudes(&[point.standard_error]), rule)
}

stored! {
    GapCurve { points: Vec<GapPoint> }
    check check_curve
}

fn check_curve(GapCurve { points }: &GapCurve) -> Checked {
    let has_start = points.first().is_some_and(|first| first.k == 1 && first.gap.is_finite());
    require(has_start, "it must start with a finite gap at k = 1")?;
    require(points.is_sorted_by(|a, b| a.k < b.k), "k must rise")
}
