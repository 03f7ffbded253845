//! What was chosen, filled and left out on the way to the features.

use isoclime::features::{Details, Exclusion, Features, Recipe, Route, SeriesSource, TimeAxis};

use crate::front_end::{FrontEnd, Setting};

/// The most series that a note names.
pub(crate) const LISTED: usize = 8;

/// What was chosen, filled and left out on the way from a source to its features, a clause each.
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let features = Extractor::new().extract(&grid)?;
/// let notes = isoclime_report::feature_notes(&features, &grid, &Default::default());
/// assert_eq!(notes, ["1 missing values were filled, in 1 series"]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn feature_notes(
    features: &Features,
    source: &dyn SeriesSource,
    front_end: &FrontEnd,
) -> Vec<String> {
    let Some(extraction) = features.extraction() else { return Vec::new() };
    let mut notes = Vec::new();
    if extraction.period_chosen && features.axis() != source.axis() {
        notes.push(format!(
            "the record spans {}, and {} was chosen to keep most series and values; set another \
             period with {}",
            source.axis(),
            features.axis(),
            front_end.spell(Setting::Period)
        ));
    }
    for (count, what) in counts(features, source, front_end) {
        if count > 0 {
            notes.push(format!("{count} {what}"));
        }
    }

    let latitudes = || features.series_numbers().iter().map(|&series| source.place(series)[1]);
    let has_south = latitudes().any(|latitude| latitude < 0.0);
    let has_north = latitudes().any(|latitude| latitude > 0.0);
    if has_south && extraction.shift_south && features.axis().period() > 1 {
        let note = "southern series were moved half a year earlier, so their January is really \
                    July, and they may end early";
        notes.push(note.to_owned());
    } else if has_south
        && has_north
        && features.modes().is_none()
        && has_whole_seasons(features.axis())
    {
        notes.push(format!(
            "the series span both hemispheres, whose seasons are opposite; {} lets like climates \
             on both sides share a zone",
            front_end.spell(Setting::ShiftSouth)
        ));
    }
    notes
}

/// The number of values that were filled in one row, over all variables.
pub(crate) fn filled_in(features: &Features, row: usize) -> usize {
    features.details(row).iter().map(|details| details.filled).sum()
}

pub(crate) fn filled_values(features: &Features) -> usize {
    (0..features.len()).map(|row| filled_in(features, row)).sum()
}

pub(crate) fn wild_values(features: &Features) -> usize {
    (0..features.len()).flat_map(|row| features.details(row)).map(|details| details.wild).sum()
}

/// Each count, with the words that follow it.
fn counts(
    features: &Features,
    source: &dyn SeriesSource,
    front_end: &FrontEnd,
) -> Vec<(usize, String)> {
    let rows_where = |holds: &dyn Fn(&Details) -> bool| {
        (0..features.len()).filter(|&row| features.details(row).iter().any(holds)).count()
    };
    let last = features.axis().len() - 1;
    let with_gaps = rows_where(&|own| own.filled > 0);
    let by_ssa = matches!(features.recipe(), Recipe::Standard | Recipe::Paper);
    let treated = if by_ssa { "filled" } else { "left out of the normals" };
    let standard = front_end.spell(Setting::StandardRecipe);
    vec![
        (features.empty_count(), "series have no values at all, and were skipped".into()),
        (features.excluded().len(), format!("series were left out: {}", left_out(features, source, front_end))),
        (wild_values(features), format!("values lie far outside their series, and were taken for missing: {}", with_wild_values(features, source))),
        (filled_values(features), format!("missing values were {treated}, in {with_gaps} series")),
        (
            rows_where(&|own| own.first > 0 || own.last < last),
            "series start late or end early, and were analysed over their own span".into(),
        ),
        (
            rows_where(&|own| by_ssa && own.routes[0] == Route::LeastSquares),
            "series have an annual wave too weak or short for SSA, which was fitted by least squares".into(),
        ),
        (
            rows_where(&|own| !own.assumptions_hold()),
            format!(
                "series break the paper's assumptions (see the column season); {standard} does not \
                 need them"
            ),
        ),
        (
            rows_where(&|own| !own.converged),
            "series have filled values that had not settled after 50 passes".into(),
        ),
    ]
}

fn with_wild_values(features: &Features, source: &dyn SeriesSource) -> String {
    let count =
        |row: usize| features.details(row).iter().map(|details| details.wild).sum::<usize>();
    let mut rows = (0..features.len()).filter(|&row| count(row) > 0);
    let example = |row: usize| {
        format!("{} in {}", count(row), source.id_or_number(features.series_numbers()[row]))
    };
    let mut examples: Vec<String> = rows.by_ref().take(LISTED).map(example).collect();
    examples.extend(rows.next().map(|_| "and more".to_owned()));
    examples.join(", ")
}

fn left_out(features: &Features, source: &dyn SeriesSource, front_end: &FrontEnd) -> String {
    // A stray is likely a fault in the file, so it must not be lost among the short series.
    let mut excluded: Vec<_> = features.excluded().iter().collect();
    excluded.sort_by_key(|own| !matches!(own.reason, Exclusion::Stray { .. }));
    let mut examples: Vec<String> = (excluded.iter().take(LISTED))
        .map(|excluded| format!("{} {}", source.id_or_number(excluded.series), excluded.reason))
        .collect();
    if features.excluded().len() > LISTED {
        examples.push(format!("and more, which {} lists", front_end.spell(Setting::Excluded)));
    }
    examples.join("; ")
}

fn has_whole_seasons(axis: TimeAxis) -> bool {
    axis.period() > 1 && axis.is_of_whole_years()
}
