use isoclime_cluster::ClusterError;
use isoclime_features::{Exclusion, FeatureError, Features, Recipe, Variable};
use isoclime_validity::ValidityError;

/// Why series could not be zoned.
///
/// ```
/// # use isoclime_features::{Extractor, SeriesSet};
/// # use isoclime_zones::Zoning;
/// # let month = |i: usize| {
/// #     let (warm, t) = ((i / 240 % 2) as f64, (i % 240) as f64);
/// #     let weather = 0.3 * ((i * i) as f64).sin();
/// #     10.0 + warm * (8.0 + t / 200.0) + 7.0 * (t * 0.5236).sin() + weather
/// # };
/// # let values: Vec<f64> = (0..6 * 240).map(month).collect();
/// # let stations = SeriesSet::monthly(2001, 1, &values, 6)?;
/// // Six `stations`, 2001 to 2020. The odd ones are 8 degrees warmer and gain 0.6 a decade.
/// let error = Zoning::new().k(7).fit(&stations).unwrap_err();
/// assert!(matches!(error, isoclime_zones::ZoningError::K { k: 7, usable: 6 }));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum ZoningError {
    /// Under two series can be used.
    #[error("zones need at least 2 usable series, and {span} has {usable} of {total}{}", advice(.example))]
    TooFewSeries { usable: usize, total: usize, span: String, example: Option<Exclusion> },
    /// k is 0 or above the number of usable series.
    #[error("k is {k}, but must be from 1 to the number of usable series, {usable}")]
    K { k: usize, usable: usize },
    /// The series cannot be told apart.
    #[error("the series are the same in every feature that has a weight, so there are no zones")]
    AllAlike,
    /// The weights of the features are not usable.
    #[error("expected {expected} feature weights, each from 0 to 1e100, but got {found:?}")]
    FeatureWeights { expected: usize, found: Vec<f64> },
    /// A weight names no column.
    #[error("the weights are size, reliability, equal, or of some of {choices}; not {name}")]
    UnknownWeight { name: String, choices: String },
    /// A weight does not parse.
    #[error("write NAME=NUMBER, not {item}")]
    WeightSyntax { item: String },
    /// The zoning and its table of features name different recipes.
    #[error(
        "the recipe {asked} was asked for, but the features are of {found}; give it to the extractor"
    )]
    OtherRecipe { asked: Recipe, found: Recipe },
    /// The zones rest on nothing that resampling the series would change.
    #[error(
        "only columns of your own have a weight, so the series say nothing of the zones' stability"
    )]
    OwnColumnsOnly,
    /// A source holds other values than the table describes.
    #[error(
        "series {series} of the source is not the one that the table describes; join the parts of \
         a table in the order of the source"
    )]
    OtherValues { series: usize },
    /// A distance overflows, so that no zone is the nearest.
    #[error("series {series} is too far from every zone to measure; it or the model is damaged")]
    TooFar { series: usize },
    /// New series are not of the kind that was zoned.
    #[error("the zones were fitted to series with {expected} {what}, and these have {found}")]
    Incompatible { what: &'static str, found: usize, expected: usize },
    /// New series measure something else.
    #[error("the zones were fitted to {expected}, and these series measure {found}")]
    OtherVariables { found: String, expected: String },
    /// A unit is known on one side only, and cannot be taken for the same.
    #[error(
        "{variable} cannot be taken to be in the unit of the zones; state its unit {}",
        if *.in_model { "for the series that are zoned" } else { "for the new series" }
    )]
    UnstatedUnit { variable: String, in_model: bool },
    /// Only one side is known to hold totals, and the other may hold means.
    #[error(
        "{variable} cannot be taken to be on the scale of the zones, since only {} are known to be \
         totals; sum both, or give the unit of the means as a rate such as mm/day",
        if *.in_model { "its values" } else { "theirs" }
    )]
    TotalsAndMeans { variable: String, in_model: bool },
    /// The model does not hold enough to give even the fitted series their zones.
    #[error(
        "these zones cannot be applied, since {misplaced} of their own series would land in another. \
         Equal series lie in different zones, or the model is too large (over {} numbers) or too \
         old to hold them all; fit again by k-means, without contiguity",
        crate::model::MOST_VALUES
    )]
    NotByClimate { misplaced: usize },
    /// New series hold another part of the year.
    #[error("the zones were fitted to {expected}, and these series hold {found}")]
    OtherSeason { found: String, expected: String },
    /// A table of features is in another unit.
    #[error(
        "{variable} is in {found}, and the zones were fitted in {expected}; extract the features \
         from a `Converted` source"
    )]
    OtherUnit { variable: String, found: String, expected: String },
    /// Some of the new variables have the model's names, but in other places.
    #[error(
        "the variable {name} has another place than in the model; give all the model's order or names"
    )]
    VariableOrder { name: String },
    /// New features do not mean what the fitted ones did.
    #[error(
        "the features were extracted with other settings than the model's; use `ZoneModel::extractor`"
    )]
    OtherExtraction,
    /// New series lack a column that has a weight.
    #[error(
        "the zones depend on the column {name:?}, which these series lack; extract them with \
         `ZoneModel::extractor`, add it with `Features::with_column`, and call `assign_features`"
    )]
    MissingColumn { name: String },
    /// No series can be used in a period.
    #[error("no series is usable over {span}{}", advice(.example))]
    NoSeries { span: String, example: Option<Exclusion> },
    /// There is nothing to compare the base period with.
    #[error("shifts need a later period or a window")]
    NoPeriod,
    /// A period is empty, or much of it lies outside the record.
    #[error("the record {record}, and so holds under 80% of {first} to {last}")]
    OutsideRecord { first: i32, last: i32, record: String },
    /// The window is too short, or does not fit.
    #[error(
        "the window has {window} years, but must have from 4 to the {longest} that the record has \
         from the start of the base period"
    )]
    Window { window: u16, longest: i32 },
    /// The zones of a model are not about the state of the climate.
    #[error(
        "these zones cannot be followed through time, since they are of the paper's recipe or rest \
         mostly on trend and persistence; fit them with the recipe normals"
    )]
    NotByState,
    /// A model run has none of the observed places.
    #[error("none of its series lies at the place of an observed one, or has the id of one")]
    Elsewhere,
    /// One of the model runs, counted from 0, cannot be used.
    #[error("run {run}, counted from 0: {error}")]
    Run { run: usize, error: Box<ZoningError> },
    /// A stored model is of a format that this version does not know.
    #[error(
        "the model has format {format}, and this version of isoclime reads formats 1 to {}; a higher \
         one needs a newer isoclime",
        crate::ZoneModel::FORMAT
    )]
    Format { format: u32 },
    /// The progress callback asked to stop.
    #[error("cancelled")]
    Cancelled,
    /// Reading or describing the series failed.
    #[error(transparent)]
    Feature(FeatureError),
    /// Clustering failed.
    #[error(transparent)]
    Cluster(ClusterError),
    /// Scoring failed.
    #[error(transparent)]
    Validity(ValidityError),
}

impl ZoningError {
    /// Names the run that it came from, if the sources are runs.
    pub(crate) fn in_run(self, run: usize, are_runs: bool) -> Self {
        match self {
            Self::Cancelled => self,
            _ if are_runs => Self::Run { run, error: Box::new(self) },
            _ => self,
        }
    }

    pub(crate) fn doubtful_unit(found: &Variable, expected: &Variable) -> Self {
        let variable = found.name.clone();
        if found.symbol().is_empty() == expected.symbol().is_empty() {
            Self::TotalsAndMeans { variable, in_model: found.total }
        } else {
            Self::UnstatedUnit { variable, in_model: expected.symbol().is_empty() }
        }
    }

    pub(crate) fn other_variables(found: &[Variable], expected: &[Variable]) -> Self {
        let [found, expected] = [found, expected].map(|variables| {
            variables.iter().map(|own| own.name.as_str()).collect::<Vec<_>>().join(" and ")
        });
        Self::OtherVariables { found, expected }
    }
}

pub(crate) fn require_any(features: &Features) -> Result<()> {
    if !features.is_empty() {
        return Ok(());
    }
    let example = features.excluded().first().map(|excluded| excluded.reason);
    Err(ZoningError::NoSeries { span: features.axis().to_string(), example })
}

fn advice(example: &Option<Exclusion>) -> String {
    example.map_or_else(String::new, |reason| {
        format!("; the first left out {reason}, so try another period or a lower minimum coverage")
    })
}

pub(crate) type Result<T> = std::result::Result<T, ZoningError>;

impl From<FeatureError> for ZoningError {
    fn from(error: FeatureError) -> Self {
        if matches!(error, FeatureError::Cancelled) {
            Self::Cancelled
        } else {
            Self::Feature(error)
        }
    }
}

impl From<ClusterError> for ZoningError {
    fn from(error: ClusterError) -> Self {
        if error == ClusterError::Constant { Self::AllAlike } else { Self::Cluster(error) }
    }
}

impl From<ValidityError> for ZoningError {
    fn from(error: ValidityError) -> Self {
        match error {
            ValidityError::Cancelled => Self::Cancelled,
            ValidityError::Cluster(error) => error.into(),
            error => Self::Validity(error),
        }
    }
}
