//! Wild values, and the features that the paper lacks.

use std::f64::consts::TAU;

use isoclime_features::*;
use isoclime_test_support::*;
use proptest::prelude::*;

fn single(values: &[f64], variable: Variable) -> SeriesSet<'_> {
    SeriesSet::monthly(1971, 1, values, 1).unwrap().measuring([variable]).unwrap()
}

/// The positions of the values that the default recipe discards.
fn discarded(values: &[f64], variable: Variable) -> Vec<usize> {
    let source = single(values, variable);
    let extractor = Extractor::new().min_coverage(0.0);
    let screened = SeriesSet::collect(&extractor.excerpt(&source).unwrap()).unwrap();
    let gaps: Vec<usize> = (0..values.len()).filter(|&t| screened.values()[t].is_nan()).collect();
    assert_eq!(extractor.extract(&source).unwrap().details(0)[0].wild, gaps.len());
    gaps
}

fn temperatures(level: f64, swing: f64, weather: u64) -> Vec<f64> {
    let mut draws = Draws::new(weather);
    (0..240).map(|t| climate(level, 0.2, swing, t) + draws.normal()).collect()
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_value_is_wild_if_it_lies_outside_the_rest_by_more_than_that_is_wide(
        level in -20.0..300.0,
        swing in 0.0..15.0,
        weather: u64,
        widths_outside in 0.0..3.0,
        is_above: bool,
        position in 0..240_usize,
    ) {
        let mut values = temperatures(level, swing, weather);
        let rest = || (0..240).filter(|&t| t != position).map(|t| values[t]);
        let low = rest().fold(f64::INFINITY, f64::min);
        let high = rest().fold(f64::NEG_INFINITY, f64::max);
        let outside = widths_outside * (high - low);
        values[position] = if is_above { high + outside } else { low - outside };
        let expected = Vec::from_iter((widths_outside > 1.0).then_some(position));
        prop_assert_eq!(discarded(&values, Variable::new("tmean")), expected);
    }

    #[test]
    fn the_half_year_wave_comes_back(sine in -5.0..5.0, cosine in -5.0..5.0, start in 1..=12_usize) {
        let month = |t: usize| {
            let angle = TAU * t as f64 / 6.0;
            climate(10.0, 0.0, 9.0, t) + sine * angle.sin() + cosine * angle.cos()
        };
        let values: Vec<f64> = (start..start + 480).map(month).collect();
        let features = Extractor::new().extract(&SeriesSet::monthly(1971, start, &values, 1)?)?;
        let found = ["c3", "c4"].map(|name| features.column(name).unwrap()[0]);
        assert_near(&found, &[sine, cosine], 0.05);
    }
}

#[test]
fn a_mark_is_judged_against_its_own_series() {
    let mut siberia = temperatures(-12.0, 32.0, 1);
    siberia[7] = f64::from(-99.9_f32);
    assert_eq!(discarded(&siberia, Variable::new("tmean")), [7]);
    siberia[8] = -70.0;
    assert!(discarded(&siberia, Variable::new("tmean")).is_empty());

    let mut rain = temperatures(60.0, 40.0, 2);
    rain[3..6].copy_from_slice(&[-99.9, -9.99, 900.0]);
    assert_eq!(discarded(&rain, Variable::new("rain").as_amount()), [3, 4]);
    rain[3..6].copy_from_slice(&[999.9, 9999.0, 500.0]);
    assert_eq!(discarded(&rain, Variable::new("rain").as_amount()), [3, 4]);
}

#[test]
fn what_a_month_does_every_year_is_not_wild() {
    let mut values = temperatures(10.0, 0.0, 3);
    values.iter_mut().step_by(12).for_each(|value| *value += 50.0);
    assert!(discarded(&values, Variable::new("flow")).is_empty());
}

#[test]
fn a_constant_series_has_a_level_and_zeros() {
    for level in [0.0, 0.1, -1.8] {
        let mut values = [level; 120];
        values[50] = f64::NAN;
        let features = Extractor::new().extract(&single(&values, Variable::new("sea"))).unwrap();
        assert_eq!((features.row(0)[0], &features.row(0)[1..]), (level, &[0.0; 9][..]));
    }
}

#[test]
fn an_amount_has_the_features_of_its_square_roots() {
    let rain = temperatures(60.0, 40.0, 4);
    let roots: Vec<f64> = rain.iter().map(|value| value.sqrt()).collect();
    let amount = single(&rain, Variable::new("rain").as_amount());
    let plain = |values| Extractor::new().extract(&single(values, Variable::new("rain"))).unwrap();

    let features = Extractor::new().extract(&amount).unwrap();
    assert_eq!(features.values(), plain(&roots).values());
    assert_near(&[features.details(0)[0].mean], &[mean(rain.clone())], 1e-10);
    let unrooted = Extractor::new().root_amounts(false).extract(&amount).unwrap();
    assert_eq!(unrooted.values(), plain(&rain).values());
}
