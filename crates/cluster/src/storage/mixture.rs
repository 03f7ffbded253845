//! Gaussian mixtures, before and after fitting.

use nalgebra::{DMatrix, DVector};

use super::points::StoredFrame;
use super::{Checked, any_float, are_finite, are_magnitudes, require, require_repeats};
use crate::error::require_count;
use crate::frame::Kernel;
use crate::kernel::Norm;
use crate::mixture::component::Component;
use crate::{Covariance, GaussianMixture, MixtureModel, Partition, Points, stored};

// Only `Method` changes the scoring metric, and it never hands out the settings themselves.
stored! {
    GaussianMixture as mixture {
        k: usize,
        covariance: Covariance,
        regularization: f64,
        tolerance: f64,
        max_iter: usize,
        n_init: usize,
        init: Option<Partition>,
        seed: u64,
    }
    read {
        Self { covariance, regularization, tolerance, max_iter, n_init, init, seed, ..Self::new(k) }
    }
    check check_settings
}

fn check_settings(mixture: &GaussianMixture) -> Checked {
    let rule = "the regularisation and the tolerance must be finite and at least 0";
    require(are_magnitudes(&[mixture.regularization, mixture.tolerance]), rule)?;
    require_repeats("n_init", mixture.n_init)?;
    require_repeats("max_iter", mixture.max_iter)
}

// The whitening and the peak follow from the rest, but another machine might round them otherwise.
stored! {
    Component as component {
        weight: f64,
        mean: Vec<f64> = component.mean.as_slice().to_vec(),
        covariance: Vec<f64> = component.covariance.as_slice().to_vec(),
        whitening: Vec<f64>,
        log_peak: f64,
    }
    read {
        let dimension = mean.len();
        require_count("covariances", covariance.len(), dimension.saturating_mul(dimension))?;
        let covariance = DMatrix::from_vec(dimension, dimension, covariance);
        Self { weight, mean: DVector::from_vec(mean), covariance, whitening, log_peak }
    }
    check check_component
}

fn check_component(component: &Component) -> Checked {
    let Component { weight, mean, covariance, whitening, log_peak } = component;
    let parts = [mean.as_slice(), covariance.as_slice(), whitening, &[*weight, *log_peak]];
    require(parts.into_iter().all(are_finite), "its numbers must be finite")?;
    require(*weight > 0.0, "its weight must be above 0")
}

stored! {
    MixtureModel as model {
        partition: Partition,
        means: Points<'static>,
        components: Vec<Component>,
        covariance: Covariance,
        frame: StoredFrame = StoredFrame::of(&model.frame),
        #[serde(with = "any_float")]
        log_likelihood: f64,
        observations: f64,
        n_iter: usize,
    }
    read {
        let frame = frame.into_frame(Kernel::plain(Norm::Squared), means.dimension())?;
        Self {
            partition,
            means,
            components,
            covariance,
            frame,
            log_likelihood,
            observations,
            n_iter,
        }
    }
    check check_model
}

fn check_model(model: &MixtureModel) -> Checked {
    require_count("means", model.means.len(), model.partition.k())?;
    require_count("components", model.components.len(), model.partition.k())?;
    let d = model.means.dimension();
    let whitening = if model.covariance.is_full() { d * (d + 1) / 2 } else { d };
    for component in &model.components {
        require_count("values in a mean", component.mean.len(), d)?;
        require_count("values in a whitening", component.whitening.len(), whitening)?;
    }
    let is_counted = model.observations.is_finite() && model.observations > 0.0;
    require(is_counted, "the number of observations must be finite and above 0")
}
