//! Self-organising maps, before and after training.

use super::centers::require_predicts;
use super::{Checked, any_float, are_magnitudes, require, require_repeats};
use crate::centers::Predictor;
use crate::error::require_count;
use crate::metric::BuiltIn;
use crate::som::lattice::Map;
use crate::{KMeans, Lattice, Points, Som, SomKMeans, SomModel, Training, stored};

stored! {
    Map { width: usize, height: usize, lattice: Lattice }
}

stored! {
    Som as som {
        map: Map,
        training: Training,
        epochs: usize,
        radius: (f64, f64),
        metric: BuiltIn = BuiltIn::of(&*som.kmeans.metric)?,
        seed: u64,
    }
    read {
        let kmeans = KMeans { metric: metric.into_euclidean_metric()?, ..KMeans::default() };
        Self { map, training, epochs, radius, seed, kmeans }
    }
    check check_som
}

fn check_som(som: &Som) -> Checked {
    let (first, last) = som.radius;
    require(are_magnitudes(&[first, last]), "the radius must be finite and at least 0")?;
    require_repeats("the number of epochs", som.epochs)
}

stored! {
    SomKMeans { k: usize, som: Som }
}

stored! {
    SomModel {
        map: Map,
        codes: Points<'static>,
        units: Vec<usize>,
        #[serde(with = "any_float")]
        quantization_error: f64,
        topographic_error: f64,
        predictor: Predictor,
    }
    check check_model
}

fn check_model(model: &SomModel) -> Checked {
    require_count("codes", model.codes.len(), model.map.len())?;
    require_predicts(&model.predictor, &model.codes)?;
    let are_on_map = model.units.iter().all(|&unit| unit < model.map.len());
    require(are_on_map && !model.units.is_empty(), "each row needs a unit of the map")?;
    let are_errors = model.quantization_error >= 0.0 && are_magnitudes(&[model.topographic_error]);
    require(are_errors, "both errors must be at least 0")
}
