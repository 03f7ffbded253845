//! What the indices return.

use isoclime_cluster::storage::{
    AnyFloat, Checked, any_float, any_floats, are_finite, are_magnitudes, require,
};
use isoclime_cluster::stored;

use crate::dispersion::Moments;
use crate::{Contingency, Dispersion, Index, Scores, Silhouette, Stability};

stored! {
    Scores as scores {
        silhouette: Option<AnyFloat> = scores.get(Index::Silhouette).map(AnyFloat),
        dunn: Option<AnyFloat> = scores.get(Index::Dunn).map(AnyFloat),
        connectivity: Option<AnyFloat> = scores.get(Index::Connectivity).map(AnyFloat),
        calinski_harabasz: Option<AnyFloat> = scores.get(Index::CalinskiHarabasz).map(AnyFloat),
        davies_bouldin: Option<AnyFloat> = scores.get(Index::DaviesBouldin).map(AnyFloat),
    }
    read {
        let scores = [silhouette, dunn, connectivity, calinski_harabasz, davies_bouldin];
        Self(scores.map(|score| score.map(|AnyFloat(value)| value)))
    }
}

stored! {
    Silhouette {
        #[serde(with = "any_floats")]
        widths: Vec<f64>,
        #[serde(with = "any_floats")]
        cluster_means: Vec<f64>,
        #[serde(with = "any_float")]
        mean: f64,
    }
    check check_silhouette
}

fn check_silhouette(Silhouette { widths, cluster_means, .. }: &Silhouette) -> Checked {
    let rule = "it needs at least two clusters, and more rows than clusters";
    require((2..widths.len()).contains(&cluster_means.len()), rule)?;
    require(!widths.iter().any(|width| width.abs() > 1.0), "widths must be from -1 to 1")
}

stored! {
    Stability { jaccard: Vec<f64>, confidence: Vec<f64>, replicates: usize }
    check check_stability
}

fn check_stability(Stability { jaccard, confidence, replicates }: &Stability) -> Checked {
    require(*replicates > 0, "it needs a replicate")?;
    let rows = confidence.len();
    let rule = "each row needs a cluster, and each cluster a row";
    require((rows.min(1)..=rows).contains(&jaccard.len()), rule)?;
    let are_shares = jaccard.iter().chain(confidence).all(|share| (0.0..=1.0).contains(share));
    require(are_shares, "stabilities and confidences must be from 0 to 1")
}

stored! {
    Contingency { cells: Vec<(usize, usize, usize)>, row_sums: Vec<usize>, column_sums: Vec<usize> }
    check check_contingency
}

fn check_contingency(table: &Contingency) -> Checked {
    let places = table.cells.iter().map(|&(row, column, _)| (row, column));
    require(places.is_sorted_by(|a, b| a < b), "cells must come once each, row after row")?;

    let mut row_sums = vec![0; table.row_sums.len()];
    let mut column_sums = vec![0; table.column_sums.len()];
    let mut total = 0_usize;
    for &(row, column, count) in &table.cells {
        require(row < row_sums.len() && column < column_sums.len(), "cells must be in the table")?;
        total = total.checked_add(count).ok_or("the counts must add up to a number of rows")?;
        row_sums[row] += count;
        column_sums[column] += count;
    }
    require(!row_sums.contains(&0) && !column_sums.contains(&0), "each label needs a row")?;
    let adds_up = row_sums == table.row_sums && column_sums == table.column_sums;
    require(adds_up, "the sums must be those of the cells")
}

stored! {
    Moments { weight: f64, mean: Vec<f64>, squares: f64, lengths: f64, nearest: usize }
}

stored! {
    Dispersion { clusters: Vec<Moments>, between: Vec<f64>, observations: f64, unit: f64 }
    check check_dispersion
}

fn check_dispersion(dispersion: &Dispersion) -> Checked {
    let Dispersion { clusters, between, observations, unit } = dispersion;
    require(!clusters.is_empty() && !between.is_empty(), "it needs a cluster and a column")?;
    let sums_rule = "sums must be finite and at least 0";
    require(are_magnitudes(between) && are_magnitudes(&[*observations]), sums_rule)?;
    require(unit.is_finite() && *unit > 0.0, "the unit must be finite and above 0")?;
    for Moments { weight, mean, squares, lengths, nearest } in clusters {
        require(are_magnitudes(&[*weight, *squares, *lengths]), sums_rule)?;
        require(*weight > 0.0, "each cluster needs some weight")?;
        require(mean.len() == between.len() && are_finite(mean), "means must be finite rows")?;
        require((*nearest as f64) < *observations, "representatives must be rows")?;
    }
    Ok(())
}
