//! A comparison of clustering methods as CSV.

use isoclime::cluster::Objective;
use isoclime::validity::{ComparisonTable, Contingency, Index};

use super::CsvWriter;
use crate::error::{Result, content};

/// A row for each fit: the indices, the gap, the inertia and its log, the method's objective, and
/// the seconds that it took.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let result = Comparison::new(2..=3).methods(&[Method::Ward]).gap(None).fit(&points)?;
/// let csv = String::from_utf8(isoclime_io::comparison_csv(&result))?;
/// assert!(csv.lines().nth(1).unwrap().starts_with("ward,euclidean,2,0.86"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn comparison_csv(result: &ComparisonTable) -> Vec<u8> {
    let mut csv = CsvWriter::new();
    csv.texts(["method", "metric", "k"]).texts(Index::ALL.iter().map(|index| index.name()));
    csv.texts(["gap", "gap_se", "log_w", "inertia", "objective", "objective_name"]);
    csv.texts(["distance_sums", "converged", "seconds"]).end_row();
    for sweep in &result.sweeps {
        for (fit, time) in sweep.choice.candidates().iter().zip(&sweep.times) {
            let k = fit.partition.k();
            let gap = sweep.choice.gap().and_then(|curve| curve.at(k));
            let objective = fit.partition.objective();
            let sums: Vec<String> = match objective {
                Some(Objective::DistanceSums(sums)) => sums.iter().map(f64::to_string).collect(),
                _ => Vec::new(),
            };
            csv.texts([&sweep.method, &sweep.metric]).number(k as f64);
            csv.numbers(Index::ALL.iter().map(|&index| fit.scores.get(index).unwrap_or(f64::NAN)));
            csv.numbers(gap.map_or([f64::NAN; 2], |point| [point.gap, point.standard_error]));
            csv.numbers([fit.inertia.ln(), fit.inertia]);
            csv.number(objective.map_or(f64::NAN, Objective::value));
            csv.text(objective.map_or("", Objective::name)).text(sums.join(" "));
            csv.text(fit.partition.converged().to_string()).number(time.as_secs_f64()).end_row();
        }
    }
    csv.finish()
}

/// A row for each fit, `group` and `cluster`, with its number of `rows` and their `percent` of the
/// group. `labels` gives each row's group among `names`.
///
/// ```
/// use isoclime::prelude::*;
///
/// let points = Points::from_rows(&[1.0, 2.0, 3.0, 11.0, 12.0, 13.0], 1)?;
/// let result = Comparison::new(2..=3).methods(&[Method::Ward]).gap(None).fit(&points)?;
/// let csv = isoclime_io::allocation_csv(&result, &["Vigo".into()], &[0; 6])?;
/// assert!(String::from_utf8(csv)?.contains("ward,euclidean,2,Vigo,1,3,50\n"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If there is not one label for each row, or one has no name.
pub fn allocation_csv(
    result: &ComparisonTable,
    names: &[String],
    labels: &[usize],
) -> Result<Vec<u8>> {
    let mut groups = labels.to_vec();
    groups.sort_unstable();
    groups.dedup();
    if let Some(label) = groups.last().filter(|&&label| label >= names.len()) {
        return Err(content("output", format!("group {label} has no name")));
    }
    let mut csv = CsvWriter::new();
    csv.texts(["method", "metric", "k", "group", "cluster", "rows", "percent"]).end_row();
    for sweep in &result.sweeps {
        for partition in sweep.choice.candidates().iter().map(|fit| &fit.partition) {
            let table = Contingency::new(labels, partition.labels());
            let table = table.map_err(|error| content("output", error))?;
            let percentages = table.row_percentages();
            for (row, counts) in table.counts().into_iter().enumerate() {
                for (cluster, count) in counts.into_iter().enumerate() {
                    csv.texts([&sweep.method, &sweep.metric]).number(partition.k() as f64);
                    csv.text(&names[groups[row]]).number(cluster as f64 + 1.0);
                    csv.numbers([count as f64, percentages[row][cluster]]).end_row();
                }
            }
        }
    }
    Ok(csv.finish())
}
