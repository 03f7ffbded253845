//! What a source says of its series, through every wrapper.

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;

use crate::series::{monthly, networks};

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn every_wrapper_passes_on_ids_sites_and_variables(
        source in networks(),
        chosen in prop::collection::vec(0..6_usize, 1..5),
    ) {
        let excerpt = Excerpt::new(&source).series(&chosen)?.span(12..84)?;
        let resampled = Resampled::new(&excerpt, 1, 0);
        let [half, _] = Excerpt::new(&resampled).halves()?;
        let copy = SeriesSet::collect(&half)?;

        let sites = source.sites().unwrap().select(&chosen)?;
        for wrapper in [&excerpt as &dyn SeriesSource, &resampled, &half, &copy] {
            prop_assert_eq!(wrapper.sites(), Some(&sites));
            for (position, &series) in chosen.iter().enumerate() {
                prop_assert_eq!(wrapper.id(position), source.id(series));
            }
            for index in 0..source.variable_count() {
                prop_assert_eq!(wrapper.variable(index), source.variable(index));
            }
        }
    }

    #[test]
    fn a_set_goes_through_every_kind_of_matrix(values in prop::collection::vec(-9.0..9.0, 12)) {
        let source = monthly(&values, 4);
        let matrix = source.to_faer().to_nalgebra().to_ndarray();
        prop_assert_eq!(SeriesSet::from_matrix(source.axis(), &matrix)?, source);
    }
}

#[test]
fn an_amount_is_filled_as_a_variable_named_non_negative_is() {
    let month =
        |t: usize| if t % 48 == 3 { f64::NAN } else { 100.0 * f64::from(t.is_multiple_of(12)) };
    let rain: Vec<f64> = (0..240).map(month).collect();
    let plain = monthly(&rain, 240);
    let amount = plain.clone().measuring([Variable::new("value").as_amount()]).unwrap();
    let found = Extractor::new().extract(&amount).unwrap();
    assert_eq!(found, Extractor::new().non_negative(&[0]).extract(&plain).unwrap());
    assert_ne!(found.values(), Extractor::new().extract(&plain).unwrap().values());

    let least = |source: &SeriesSet<'_>| {
        SsaStudy::new().fit(source, 0).unwrap().filled.into_iter().fold(0.0, f64::min)
    };
    assert!(least(&plain) < -1.0 && least(&amount) == 0.0);
}
