//! The built-in metrics, alone and behind the pointers that settings and models hold.

use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Checked, are_magnitudes, require};
use crate::metric::*;
use crate::stored;

impl BuiltIn {
    pub(super) fn of(metric: &dyn Metric) -> Checked<Self> {
        let reason = "it holds a metric of your own, and only built-in metrics can be stored";
        Ok(metric.as_built_in().ok_or(reason)?)
    }

    pub(super) fn into_metric(self) -> Checked<Arc<dyn Metric>> {
        Ok(match self {
            Self::Chebyshev => Arc::new(Chebyshev),
            Self::Minkowski(p) => Arc::new(Minkowski::new(p)?),
            Self::Precomputed(matrix) => Arc::new(matrix),
            other => other.into_center_metric()?,
        })
    }

    pub(super) fn into_center_metric(self) -> Checked<Arc<dyn CenterMetric>> {
        Ok(match self {
            Self::Cityblock => Arc::new(Cityblock),
            Self::Cosine => Arc::new(Cosine),
            Self::Correlation => Arc::new(Correlation),
            other => other.into_euclidean_metric()?,
        })
    }

    pub(super) fn into_euclidean_metric(self) -> Checked<Arc<dyn CenterMetric>> {
        Ok(match self {
            Self::Euclidean => Arc::new(Euclidean),
            Self::SquaredEuclidean => Arc::new(SquaredEuclidean),
            Self::StandardizedEuclidean(factors) => Arc::new(standardized(factors)?),
            _ => return Err("the method cannot use this metric".into()),
        })
    }
}

fn standardized(factors: Vec<f64>) -> Checked<StandardizedEuclidean> {
    require(!factors.is_empty(), "seuclidean needs a factor for each column")?;
    require(are_magnitudes(&factors), "the factors of seuclidean must be finite and at least 0")?;
    Ok(StandardizedEuclidean(factors.into()))
}

/// A metric alone is stored as it is in a model, by name, so that it cannot read back as another.
macro_rules! stored_by_name {
    ($($metric:ident $(($held:ident))? => $read:expr),* $(,)?) => {$(
        impl Serialize for $metric {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                BuiltIn::of(self).map_err(ser::Error::custom)?.serialize(serializer)
            }
        }

        impl<'de> Deserialize<'de> for $metric {
            fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
                let metric: Checked<Self> = match BuiltIn::deserialize(source)? {
                    BuiltIn::$metric $(($held))? => $read,
                    _ => Err(concat!("the stored metric is not ", stringify!($metric)).into()),
                };
                metric.map_err(de::Error::custom)
            }
        }
    )*};
}

stored_by_name! {
    Euclidean => Ok(Self),
    SquaredEuclidean => Ok(Self),
    StandardizedEuclidean(factors) => standardized(factors),
    Cityblock => Ok(Self),
    Chebyshev => Ok(Self),
    Minkowski(p) => Self::new(p).map_err(Into::into),
    Cosine => Ok(Self),
    Correlation => Ok(Self),
}

stored! {
    Precomputed as precomputed {
        matrix: Vec<f64> = *precomputed.matrix,
        len: usize,
    }
    read { Self::new(matrix, len)? }
}
