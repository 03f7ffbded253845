//! Agreement with R, NumPy and scikit-learn on the example grid. `tests/data` holds their values.

mod clustering;
mod features;
mod ssa;

use isoclime::prelude::*;
use isoclime_tests::in_repository;
use serde_json::Value;

fn json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(in_repository("tests/data").join(name)).unwrap()).unwrap()
}

/// A number or any nesting of lists of numbers, flat.
fn numbers(value: &Value) -> Vec<f64> {
    value.as_array().map_or_else(
        || vec![value.as_f64().unwrap()],
        |items| items.iter().flat_map(numbers).collect(),
    )
}

fn columns(file: &str, names: &str) -> Points<'static> {
    let table =
        isoclime_io::Reader::new().read_table(&[in_repository("tests/data").join(file)]).unwrap();
    table
        .numbers(&names.split(' ').map(|name| table.column(name).unwrap()).collect::<Vec<_>>())
        .unwrap()
        .points
}

const FEATURES: &str = "mu beta c1 c2 phi1 phi2 phi3 phi_w";

fn paper_zones() -> Partition {
    Partition::from_labels(
        columns("grid_features_paper.csv", "zone").values().iter().map(|&zone| zone as usize),
    )
}
