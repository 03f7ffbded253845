//! Storing the results whose parts must fit each other, and checking that they do on the way in.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::columns::Columns;
use crate::error::{Result, require_at_least, require_finite, require_len, require_setting};
use crate::svd::{Triples, require_rank};
use crate::{Decomposition, Periodogram, Recurrence, Stages, Trajectory};

/// Reads `$type` as `$stored`, and builds it with that one's `check`.
macro_rules! read_checked {
    ($($type:ty: $stored:ty),*) => {$(
        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> std::result::Result<Self, D::Error> {
                <$stored>::deserialize(from)?.check().map_err(D::Error::custom)
            }
        }
    )*};
}

read_checked!(
    Trajectory: StoredTrajectory,
    Decomposition: StoredDecomposition,
    Periodogram: StoredPeriodogram,
    Recurrence: StoredRecurrence,
    Stages: StoredStages
);

#[derive(Serialize, Deserialize)]
struct StoredTrajectory {
    window: usize,
    channels: Vec<Vec<f64>>,
}

impl Serialize for Trajectory {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let restore = |span| -> Vec<f64> {
            let scaled: &[f64] = &self.values[span];
            scaled.iter().map(|value| value * self.unit).collect()
        };
        let channels = self.channel_spans().into_iter().map(restore).collect();
        StoredTrajectory { window: self.window(), channels }.serialize(to)
    }
}

impl StoredTrajectory {
    fn check(self) -> Result<Trajectory> {
        let channels: Vec<&[f64]> = self.channels.iter().map(Vec::as_slice).collect();
        Trajectory::of_channels(&channels, self.window)
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDecomposition<T = Trajectory> {
    trajectory: T,
    singular_values: Vec<f64>,
    eigenvectors: Vec<Vec<f64>>,
    factor_vectors: Vec<Vec<f64>>,
    converged: bool,
}

impl Serialize for Decomposition {
    fn serialize<S: Serializer>(&self, to: S) -> std::result::Result<S::Ok, S::Error> {
        let lists =
            |vectors: &Columns| (0..self.rank()).map(|i| vectors.column(i).to_vec()).collect();
        let stored = StoredDecomposition {
            trajectory: &self.trajectory,
            singular_values: self.singular_values().to_vec(),
            eigenvectors: lists(&self.triples.left),
            factor_vectors: lists(&self.triples.right),
            converged: self.converged(),
        };
        stored.serialize(to)
    }
}

impl StoredDecomposition {
    fn check(self) -> Result<Decomposition> {
        let Self { trajectory, converged, .. } = self;
        let rank = self.singular_values.len();
        require_rank(rank, trajectory.window() + 1)?;
        let sigma: Vec<f64> = self.singular_values.iter().map(|s| s / trajectory.unit).collect();
        // The scaled values are under 2, which bounds the norm of their matrix.
        let largest = 2.0 * (trajectory.window() as f64 * trajectory.columns() as f64).sqrt();
        for (scaled, &stored) in sigma.iter().zip(&self.singular_values) {
            let valid = (0.0..=largest).contains(scaled);
            require_setting(valid, "a singular value", stored, "from 0 to the norm of the matrix")?;
        }
        let left = unit_vectors(&self.eigenvectors, rank, trajectory.window())?;
        let right = unit_vectors(&self.factor_vectors, rank, trajectory.columns())?;
        Decomposition::new(trajectory, Triples { sigma, left, right, converged })
    }
}

fn unit_vectors(vectors: &[Vec<f64>], count: usize, len: usize) -> Result<Columns> {
    require_len(vectors.len(), count)?;
    for vector in vectors {
        require_len(vector.len(), len)?;
        // A triple of the centred or Toeplitz variant whose value is 0 may have a vector of zeros.
        let length = crate::vector::norm(vector);
        require_setting(length < 1.0 + 1e-6, "the length of a singular vector", length, "1")?;
    }
    Ok(Columns::new(vectors.concat(), len))
}

#[derive(Deserialize)]
struct StoredPeriodogram {
    frequencies: Vec<f64>,
    power: Vec<f64>,
}

impl StoredPeriodogram {
    fn check(self) -> Result<Periodogram> {
        require_at_least(self.frequencies.len(), 2)?;
        require_len(self.power.len(), self.frequencies.len())?;
        Ok(Periodogram { frequencies: self.frequencies, power: self.power })
    }
}

#[derive(Deserialize)]
struct StoredRecurrence(Vec<f64>);

impl StoredRecurrence {
    fn check(self) -> Result<Recurrence> {
        require_at_least(self.0.len(), 1)?;
        require_finite(&self.0)?;
        // No span that has a recurrence gives weights as large as this.
        let size = crate::vector::norm(&self.0);
        require_setting(size < 1e8, "the size of the weights", size, "under 1e8")?;
        Ok(Recurrence(self.0))
    }
}

#[derive(Deserialize)]
struct StoredStages {
    components: Vec<Vec<f64>>,
    residual: Vec<f64>,
}

impl StoredStages {
    fn check(self) -> Result<Stages> {
        for component in &self.components {
            require_len(component.len(), self.residual.len())?;
        }
        Ok(Stages { components: self.components, residual: self.residual })
    }
}
