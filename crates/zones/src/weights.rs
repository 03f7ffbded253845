//! How much say each feature has.

use std::str::FromStr;

use isoclime_features::{Column, Recipe, Signal};

use crate::error::{Result, ZoningError};

/// Noise spreads all features about alike, in sampling errors. One that has under this share of the
/// widest spread was taken out of the data, as the season is from anomalies.
const REMOVED: f64 = 0.2;
/// Squared distances must not overflow.
const HEAVIEST: f64 = 1e100;

/// How much say each standardised feature has.
///
/// ```
/// use isoclime_zones::FeatureWeights;
///
/// let named = FeatureWeights::Named(vec![("mu".into(), 1.0), ("beta".into(), 2.0)]);
/// assert_eq!("mu,beta=2".parse::<FeatureWeights>()?, named);
/// assert_eq!("equal".parse::<FeatureWeights>()?, FeatureWeights::Equal);
/// # Ok::<(), isoclime_zones::ZoningError>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
#[non_exhaustive]
pub enum FeatureWeights {
    /// Its [reliability](Signal::reliability): the default of [`Recipe::Standard`]. If no feature
    /// [exceeds noise](Signal::exceeds_noise), all weigh the same, except that one which was
    /// taken out of the data, as the season is from anomalies, gets 0.
    Reliability,
    /// The same for all: the default of [`Recipe::Paper`].
    Equal,
    /// One number for each column of the features. 0 leaves a feature out.
    Custom(Vec<f64>),
    /// A number for some columns, and 0 for the rest. A name is a column's, such as `tmax_mu`, or a
    /// feature's, such as `mu`, which stands for that of every variable. A later one overrides.
    Named(Vec<(String, f64)>),
}

impl FeatureWeights {
    pub(crate) fn of_recipe(recipe: Recipe) -> Self {
        if recipe == Recipe::Paper { Self::Equal } else { Self::Reliability }
    }

    /// A weight for each column.
    pub(crate) fn resolve(&self, columns: &[Column], signals: &[Signal]) -> Result<Vec<f64>> {
        let weights = match self {
            Self::Reliability => by_reliability(signals),
            Self::Equal => vec![1.0; columns.len()],
            Self::Custom(weights) => weights.clone(),
            Self::Named(named) => by_name(named, columns)?,
        };
        let is_weight = |weight: &f64| (0.0..=HEAVIEST).contains(weight);
        if weights.len() == columns.len() && weights.iter().all(is_weight) {
            return Ok(weights);
        }
        Err(ZoningError::FeatureWeights { expected: columns.len(), found: weights })
    }
}

fn by_reliability(signals: &[Signal]) -> Vec<f64> {
    if signals.iter().any(Signal::exceeds_noise) {
        return signals.iter().map(Signal::reliability).collect();
    }
    let widest = signals.iter().map(Signal::ratio).fold(0.0, f64::max);
    signals.iter().map(|signal| f64::from(signal.ratio() >= REMOVED * widest)).collect()
}

fn by_name(named: &[(String, f64)], columns: &[Column]) -> Result<Vec<f64>> {
    let mut weights = vec![0.0; columns.len()];
    for (name, weight) in named {
        let is_meant = |column: &Column| {
            column.name() == name || column.feature().is_some_and(|own| own.name() == name)
        };
        if !columns.iter().any(is_meant) {
            let choices = columns.iter().map(Column::name).collect::<Vec<_>>().join(", ");
            return Err(ZoningError::UnknownWeight { name: name.clone(), choices });
        }
        for (slot, column) in weights.iter_mut().zip(columns) {
            if is_meant(column) {
                *slot = *weight;
            }
        }
    }
    Ok(weights)
}

/// `reliability`, `equal`, or a list such as `mu,beta=2`, in which a bare name weighs 1.
impl FromStr for FeatureWeights {
    type Err = ZoningError;

    fn from_str(text: &str) -> Result<Self> {
        let named = |item: &str| {
            let (name, weight) = item.rsplit_once('=').unwrap_or((item, "1"));
            let weight = weight.trim().parse();
            let weight = weight.map_err(|_| ZoningError::WeightSyntax { item: item.to_owned() })?;
            Ok((name.trim().to_owned(), weight))
        };
        match text {
            "reliability" => Ok(Self::Reliability),
            "equal" => Ok(Self::Equal),
            list => list.split(',').map(named).collect::<Result<_>>().map(Self::Named),
        }
    }
}
