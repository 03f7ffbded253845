use std::sync::LazyLock;

use isoclime::ssa::*;
use isoclime_tests::*;
use serde_json::Value;

use crate::{json, numbers};

static EXPECTED: LazyLock<Value> = LazyLock::new(|| json("ssa_series.json"));

fn expected(path: &str) -> Vec<f64> {
    numbers(EXPECTED.pointer(path).unwrap())
}

#[track_caller]
fn check(found: &[f64], path: &str) {
    assert_relative(found, &expected(path), 1e-6);
}

#[test]
fn sequential_stages_and_their_w_correlations() {
    let series = expected("/series");
    for solver in [Solver::Dense, Solver::Truncated] {
        let (first, second) = (Ssa::new(12).solver(solver), Ssa::new(468).solver(solver));
        check(first.decompose(&series).unwrap().singular_values(), "/stage1/sigma");
        let stages = Sequential::new()
            .stage(first, 0..1)
            .stage(second.rank(4), 0..4)
            .extract(&series)
            .unwrap();
        check(&stages.components()[0], "/stage1/trend");
        check(&stages.components()[1], "/stage2/season");
        let rest: Vec<f64> = series
            .iter()
            .zip(&stages.components()[0])
            .map(|(value, trend)| value - trend)
            .collect();
        check(second.rank(30).decompose(&rest).unwrap().singular_values(), "/stage2/sigma");
        let w = second.rank(10).decompose(&rest).unwrap().w_correlations();
        check(
            &w.row_iter().flat_map(|row| row.iter().copied()).collect::<Vec<_>>(),
            "/stage2/wcor",
        );
    }
}

#[test]
fn recurrence_forecasts_and_esprit() {
    let ssa = Ssa::new(120).rank(30).decompose(&expected("/series")).unwrap();
    let signal = ssa.group(0..5).unwrap();
    check(ssa.singular_values(), "/window120/sigma");
    check(&signal.average(), "/window120/signal_1_to_5");
    check(signal.recurrence().unwrap().coefficients(), "/window120/lrr");
    check(&signal.forecast(24, Continuation::Recurrent).unwrap(), "/window120/recurrent_forecast");
    check(&signal.forecast(24, Continuation::Vector).unwrap(), "/window120/vector_forecast");
    let roots = signal.esprit().unwrap();
    check(&roots.iter().map(|root| root.modulus).collect::<Vec<_>>(), "/window120/esprit/moduli");
    check(
        &roots
            .iter()
            .map(|root| if root.period().is_finite() { root.period() } else { 0.0 })
            .collect::<Vec<_>>(),
        "/window120/esprit/periods",
    );
}

#[test]
fn variants() {
    let series = expected("/series");
    let level = mean(series.clone());
    let centered: Vec<f64> = series.iter().map(|value| value - level).collect();
    for solver in [Solver::Dense, Solver::Truncated] {
        let ssa = Ssa::new(120).solver(solver).rank(10);
        let toeplitz = ssa.rank(50).variant(Variant::Toeplitz).decompose(&centered).unwrap();
        check(&toeplitz.singular_values()[..10], "/window120/toeplitz_of_centred/sigma");
        check(&toeplitz.reconstruct(0..4).unwrap(), "/window120/toeplitz_of_centred/signal_1_to_4");

        let both = ssa.decompose_channels(&[&series, &expected("/second_series")]).unwrap();
        check(both.singular_values(), "/window120/mssa/sigma");
        check(&both.reconstruct(0..5).unwrap(), "/window120/mssa/signal_1_to_5");

        let double = ssa.rank(12).variant(Variant::DoubleCentered).decompose(&series).unwrap();
        check(&double.reconstruct(0..2).unwrap(), "/window120/double_centring/trend");
        check(&double.singular_values()[2..], "/window120/double_centring/sigma_of_rest");
    }
}

#[test]
fn iterative_gap_filling() {
    let (mut series, gaps) =
        (expected("/series"), expected("/window120/iterative_fill_rank5/positions"));
    gaps.iter().for_each(|&gap| series[gap as usize] = f64::NAN);
    assert!(Ssa::new(120).rank(5).fill_gaps(&mut series, Refill::new()).unwrap().converged);
    check(
        &gaps.iter().map(|&gap| series[gap as usize]).collect::<Vec<_>>(),
        "/window120/iterative_fill_rank5/values",
    );
}
