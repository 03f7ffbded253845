//! Settings and results on their way through JSON.

use isoclime_ssa::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::cases::{Case, cases};

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_stored_decomposition_gives_the_same_series(
        Case { series, window, rank } in cases(),
        variant in prop::sample::select(&[Variant::Basic, Variant::Toeplitz, Variant::Centered][..]),
    ) {
        let ssa = read_back(&Ssa::new(window).rank(rank).variant(variant)).decompose(&series)?;
        prop_assert_eq!(read_back(&ssa).elementary_components(), ssa.elementary_components());
    }
}

#[test]
fn settings_and_small_results_read_back() {
    let series = Draws::new(1).red_noise(40, 0.5);
    let ssa = Ssa::new(8).rank(3);
    let bootstrap = Bootstrap::new(ssa, 0..2).continuation(Continuation::Vector).seed(4);
    let forecast = bootstrap.forecast(&series, 2).unwrap();
    assert_eq!(read_back(&bootstrap).forecast(&series, 2).unwrap(), read_back(&forecast));
    let test = MonteCarlo::new(5).replicates(20);
    assert_eq!(read_back(&test).test(&series).unwrap(), read_back(&test.test(&series).unwrap()));
    let sequential = Sequential::new().stage(ssa, [0]);
    let stages = sequential.extract(&series).unwrap();
    assert_eq!(read_back(&sequential).extract(&series).unwrap(), read_back(&stages));
    assert_eq!(read_back(&Refill::new().max_iter(3)), Refill::new().max_iter(3));
}

#[test]
fn what_is_damaged_is_refused_or_still_whole() {
    let series = Draws::new(1).red_noise(40, 0.5);
    let ssa = Ssa::new(8).rank(3).decompose(&series).unwrap();
    for copy in damaged_copies(&ssa) {
        let all = copy.group(0..copy.rank()).unwrap();
        assert!(all.average().iter().all(|value| value.is_finite()));
        assert_eq!(copy.w_correlations().shape(), (3, 3));
        assert!(all.forecast(2, Continuation::Vector).map_or(true, |next| next.len() == 2));
    }
    for copy in damaged_copies(&ssa.group(0..2).unwrap().recurrence().unwrap()) {
        assert_eq!(copy.roots().unwrap().len(), copy.coefficients().len());
    }
    for copy in damaged_copies(&Periodogram::new(&series).unwrap()) {
        assert_eq!(copy.power().len(), copy.frequencies().len());
    }
    let stages = Sequential::new().stage(Ssa::new(8), [0]).extract(&series).unwrap();
    for copy in damaged_copies(&stages) {
        assert!(copy.components().iter().all(|part| part.len() == copy.residual().len()));
    }
}
