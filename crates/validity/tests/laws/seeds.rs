//! Whose seed a selection uses.

use isoclime_cluster::*;
use isoclime_test_support::*;
use isoclime_validity::*;

fn gap() -> Option<Gap> {
    Some(Gap::default().references(3))
}

/// The sample is smaller than the data, so that both the scores and the gap show the seed.
fn selection() -> KSelection {
    KSelection::new(2..=3).gap(gap()).sample_size(20)
}

fn fit(selection: KSelection) -> KChoice {
    selection.fit(&clouds(40, 2, 1), &HkMeans::default()).unwrap()
}

#[test]
fn a_fallback_seed_yields_to_one_that_was_set_even_after_storing() {
    assert_eq!(fit(selection()), fit(selection().seed(0)));
    assert_ne!(fit(selection()), fit(selection().seed(7)));
    assert_eq!(fit(read_back(&selection()).seed_unless_set(7)), fit(selection().seed(7)));
    for own in [0, 3] {
        let seeded = selection().seed(own);
        assert_eq!(fit(read_back(&seeded).seed_unless_set(7)), fit(seeded));
    }
}

#[test]
fn a_comparison_passes_its_seed_on_to_the_selection() {
    let choice = |comparison: Comparison| {
        let comparison = comparison.methods(&[Method::HkMeans]).gap(gap()).sample_size(20);
        comparison.fit(&clouds(40, 2, 1)).unwrap().sweeps.remove(0).choice
    };
    assert_eq!(choice(Comparison::new(2..=3)), fit(selection()));
    assert_eq!(choice(Comparison::new(2..=3).seed(3).seed(7)), fit(selection().seed(7)));
}
