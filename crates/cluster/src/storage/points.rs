//! Points, their clusters and neighbours, and the changes of coordinates that are fitted to them.

use serde::{Deserialize, Serialize};

use super::{Checked, any_float, are_finite, are_magnitudes, require};
use crate::error::require_count;
use crate::frame::{Frame, Kernel};
use crate::{Neighbor, Objective, Partition, Pca, Points, Scaling, stored};

stored! {
    Points<'_> as points {
        values: Vec<f64> = points.values().to_vec(),
        dimension: usize = points.dimension(),
        weights: Option<Vec<f64>> = points.weights().map(<[f64]>::to_vec),
    }
    read {
        let points = Self::from_vec(values, dimension)?;
        match weights {
            Some(weights) => points.with_weights(weights)?,
            None => points,
        }
    }
}

stored! {
    Partition { labels: Vec<usize>, k: usize, objective: Option<Objective>, converged: bool }
    check check_partition
}

fn check_partition(partition: &Partition) -> Checked {
    let mut clusters = 0;
    for &label in &partition.labels {
        require(label <= clusters, "clusters must count from 0 in the order of their first rows")?;
        clusters = clusters.max(label + 1);
    }
    Ok(require_count("clusters", clusters, partition.k)?)
}

stored! {
    Neighbor {
        row: usize,
        #[serde(with = "any_float")]
        distance: f64,
    }
}

stored! {
    Scaling { means: Vec<f64>, deviations: Vec<f64> }
    check check_scaling
}

fn check_scaling(Scaling { means, deviations }: &Scaling) -> Checked {
    require(!means.is_empty() && are_finite(means), "each column needs a finite mean")?;
    require_count("deviations", deviations.len(), means.len())?;
    require(are_magnitudes(deviations), "deviations must be finite and at least 0")
}

stored! {
    Pca { mean: Vec<f64>, axes: Points<'static>, variances: Vec<f64>, unit: f64 }
    check check_pca
}

fn check_pca(Pca { mean, axes, variances, unit }: &Pca) -> Checked {
    require_count("means", mean.len(), axes.dimension())?;
    require_count("variances", variances.len(), axes.len())?;
    require(axes.len() <= axes.dimension(), "there cannot be more axes than columns")?;
    require(are_finite(mean), "means must be finite")?;
    require(are_magnitudes(variances), "variances must be finite and at least 0")?;
    require_unit(*unit)
}

fn require_unit(unit: f64) -> Checked {
    require(unit.is_finite() && unit > 0.0, "the unit must be finite and above 0")
}

/// A [`Frame`] without its kernel, which follows from the model's metric.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredFrame {
    offsets: Vec<f64>,
    factors: Vec<f64>,
    unit: f64,
}

impl StoredFrame {
    pub(super) fn of(frame: &Frame) -> Self {
        Self { offsets: frame.offsets.clone(), factors: frame.factors.clone(), unit: frame.unit }
    }

    pub(super) fn into_frame(self, kernel: Kernel, dimension: usize) -> Checked<Frame> {
        let Self { offsets, factors, unit } = self;
        require_count("offsets", offsets.len(), dimension)?;
        require_count("factors", factors.len(), dimension)?;
        require(are_finite(&offsets), "offsets must be finite")?;
        require(are_magnitudes(&factors), "factors must be finite and at least 0")?;
        require_unit(unit)?;
        Ok(Frame { kernel, offsets, factors, unit })
    }
}
