//! Rows past the end, and limits at the end of their range.

use std::panic::{AssertUnwindSafe, catch_unwind};

use isoclime_cluster::*;
use isoclime_test_support::*;

fn panics<T>(work: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(work)).is_err()
}

/// Points lie sixteen to a block, so most sizes leave padding just past the last row.
#[test]
fn a_space_panics_past_its_last_row_as_a_slice_does() {
    for len in [3, 15, 16, 17] {
        for metric in [&Euclidean as &dyn Metric, &Cityblock, &Plain(Chebyshev)] {
            let space = Space::new(&clouds(len, 2, 1), metric).unwrap();
            for row in [len - 1, len] {
                let outcomes = [
                    panics(|| space.select(&[0, row])),
                    panics(|| space.scan(&[0, row], 0..len, |_, _, _| {})),
                    panics(|| space.scan(&[0], 0..row + 1, |_, _, _| {})),
                    panics(|| space.scan(&[0], row + 1..len, |_, _, _| {})),
                    panics(|| space.neighbors(&[0, row], 0..len, 1)),
                    panics(|| space.neighbors(&[0], 0..row + 1, 1)),
                ];
                assert_eq!(outcomes, [row == len; 6], "row {row} of {len} under {metric:?}");
            }
        }
    }
}

#[test]
fn the_greatest_iteration_limit_is_no_limit() {
    let points = clouds(200, 2, 1);
    let unlimited = KMeans::new(5).max_iter(usize::MAX).fit(&points).unwrap();
    assert_eq!(unlimited.partition(), KMeans::new(5).fit(&points).unwrap().partition());
}
