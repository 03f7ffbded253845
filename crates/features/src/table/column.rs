//! What a column of the table holds.

use crate::feature::Feature;
use crate::recipe::Recipe;
use crate::variable::Variable;

/// A column of [`Features`](crate::Features): a feature of one variable, a mode's scores, or a user's own.
///
/// ```
/// use isoclime_features::{Extractor, Feature, SeriesSet, Variable};
///
/// let values: Vec<f64> = (0..2 * 48).map(|month| f64::from(month % 12)).collect();
/// let station = SeriesSet::monthly(2001, 1, &values, 2)?
///     .measuring([Variable::new("tmax"), Variable::new("tmin")])?;
/// let features = Extractor::new().extract(&station)?;
/// let column = &features.columns()[features.position("tmin_beta").unwrap()];
/// assert_eq!((column.variable(), column.feature()), (Some(1), Some(Feature::Beta)));
/// # Ok::<(), isoclime_features::FeatureError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Column {
    name: String,
    origin: Option<Origin>,
    /// Whether it holds the scores of a mode.
    #[cfg_attr(feature = "serde", serde(default, skip_serializing_if = "std::ops::Not::not"))]
    mode: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Origin {
    variable: usize,
    feature: Feature,
}

impl Column {
    pub(crate) fn own(name: &str) -> Self {
        Self { name: name.to_owned(), origin: None, mode: false }
    }

    /// That of a mode, counted from 0.
    pub(crate) fn of_mode(mode: usize) -> Self {
        Self { name: format!("pc{}", mode + 1), origin: None, mode: true }
    }

    /// Whether it holds each series' correlation with one of the [modes](crate::Modes).
    pub fn is_mode(&self) -> bool {
        self.mode
    }

    /// Whether a user added it, so that it does not follow from the series.
    pub fn is_own(&self) -> bool {
        self.origin.is_none() && !self.mode
    }

    /// The columns of these variables, a block for each.
    pub(crate) fn of_variables(variables: &[Variable], recipe: Recipe, period: usize) -> Vec<Self> {
        let mut columns = Vec::new();
        for (variable, Variable { name, .. }) in variables.iter().enumerate() {
            let prefix = if variables.len() > 1 { format!("{name}_") } else { String::new() };
            columns.extend(Feature::of(recipe, period).map(|feature| Self {
                name: format!("{prefix}{}", feature.name()),
                origin: Some(Origin { variable, feature }),
                mode: false,
            }));
        }
        columns
    }

    /// Its name. With several variables, a feature's has the prefix `VAR_`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The variable that it describes, counted from 0, unless it is a mode's or a user's own.
    pub fn variable(&self) -> Option<usize> {
        self.origin.map(|origin| origin.variable)
    }

    /// The feature that it holds, unless it is a mode's or a user's own.
    pub fn feature(&self) -> Option<Feature> {
        self.origin.map(|origin| origin.feature)
    }
}
