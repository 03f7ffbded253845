//! How much say each feature has.

use std::str::FromStr;

use isoclime_features::{Aspect, Column, Feature, Features, Recipe, Signal};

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
    /// The size of its differences between series, times its reliability: the default of
    /// [`Recipe::Standard`].
    ///
    /// 1. Its spread is put in the [unit of its variable](Features::magnitudes).
    /// 2. That is divided by the cube root of its whole [aspect](Aspect)'s spread, so that large
    ///    differences count for more and small ones still count.
    /// 3. Each variable is scaled to a variance of 1. So is each column of your own.
    /// 4. The result is multiplied by the weight of [`Reliability`](Self::Reliability), to the fourth
    ///    power for trend and persistence.
    ///
    /// The modes of [`Recipe::Anomalies`] weigh their spread, which keeps distance in correlation.
    Size,
    /// Its [reliability](Signal::reliability), however small its differences are. If no feature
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
        if recipe == Recipe::Paper { Self::Equal } else { Self::Size }
    }

    /// A weight for each column.
    pub(crate) fn resolve(&self, features: &Features, signals: &[Signal]) -> Result<Vec<f64>> {
        let columns = features.columns();
        let weights = match self {
            Self::Size if features.modes().is_some() => by_spread(columns, signals),
            Self::Size => by_size(features, signals),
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

/// Undoes the standardising of the modes. Together they have a variance of 1, as any other column has.
fn by_spread(columns: &[Column], signals: &[Signal]) -> Vec<f64> {
    let spreads: Vec<f64> = signals.iter().map(|signal| signal.spread).collect();
    let together = |i: usize, j: usize| i == j || (columns[i].is_mode() && columns[j].is_mode());
    divided_by_group(&spreads, together, |spread| spread)
}

fn by_size(features: &Features, signals: &[Signal]) -> Vec<f64> {
    let columns = features.columns();
    let aspect = |j: usize| columns[j].feature().map(Feature::aspect);
    let same_variable = |i: usize, j: usize| {
        i == j || (aspect(i).is_some() && columns[i].variable() == columns[j].variable())
    };
    let same_aspect = |i: usize, j: usize| same_variable(i, j) && aspect(i) == aspect(j);

    let sized = |(magnitude, signal): (f64, &Signal)| magnitude * signal.spread;
    let sizes: Vec<f64> = features.magnitudes().into_iter().zip(signals).map(sized).collect();
    let tempered = divided_by_group(&sizes, same_aspect, f64::cbrt);
    let mut weights = divided_by_group(&tempered, same_variable, |spread| spread);

    for (j, reliability) in by_reliability(signals).into_iter().enumerate() {
        // Weather moves a trend or a persistence over whole regions, which looks like climate.
        let power = if aspect(j).is_none_or(Aspect::is_normal) { 1 } else { 4 };
        weights[j] *= reliability.powi(power);
    }
    weights
}

/// Each spread over a function of the joint spread of its group.
fn divided_by_group(
    spreads: &[f64],
    in_one_group: impl Fn(usize, usize) -> bool,
    divisor: fn(f64) -> f64,
) -> Vec<f64> {
    let divided = |j: usize| {
        let group = (0..spreads.len()).filter(|&other| in_one_group(j, other));
        let joint = group.map(|other| spreads[other]).fold(0.0, f64::hypot);
        if joint > 0.0 { spreads[j] / divisor(joint) } else { 0.0 }
    };
    (0..spreads.len()).map(divided).collect()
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

/// `size`, `reliability`, `equal`, or a list such as `mu,beta=2`, in which a bare name weighs 1.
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
            "size" => Ok(Self::Size),
            "reliability" => Ok(Self::Reliability),
            "equal" => Ok(Self::Equal),
            list => list.split(',').map(named).collect::<Result<_>>().map(Self::Named),
        }
    }
}
