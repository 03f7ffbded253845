//! k-means, hkmeans, k-medoids and their model.

use super::points::StoredFrame;
use super::{Checked, any_floats, are_finite, require, require_repeats};
use crate::centers::Predictor;
use crate::error::require_count;
use crate::kernel::Norm;
use crate::metric::BuiltIn;
use crate::{CenterModel, HkMeans, KMeans, KMedoids, MedoidSearch, Partition, Points, stored};

stored! {
    KMeans as kmeans {
        k: usize,
        metric: BuiltIn = BuiltIn::of(&*kmeans.metric)?,
        init: Option<Vec<f64>>,
        n_init: usize,
        max_iter: usize,
        hartigan: bool,
        seed: u64,
    }
    read {
        let metric = metric.into_center_metric()?;
        Self { k, metric, init, n_init, max_iter, hartigan, seed }
    }
    check check_kmeans
}

fn check_kmeans(kmeans: &KMeans) -> Checked {
    require(kmeans.init.as_deref().is_none_or(are_finite), "starting centres must be finite")?;
    require_repeats("n_init", kmeans.n_init)?;
    require_repeats("max_iter", kmeans.max_iter)
}

stored! {
    HkMeans as hkmeans {
        k: usize,
        metric: BuiltIn = BuiltIn::of(&*hkmeans.kmeans.metric)?,
        max_iter: usize = hkmeans.kmeans.max_iter,
    }
    read {
        let metric = metric.into_euclidean_metric()?;
        Self { k, kmeans: KMeans { metric, max_iter, ..KMeans::new(k) } }
    }
    check check_hkmeans
}

fn check_hkmeans(hkmeans: &HkMeans) -> Checked {
    check_kmeans(&hkmeans.kmeans)
}

stored! {
    KMedoids as kmedoids {
        k: usize,
        metric: BuiltIn = BuiltIn::of(&*kmedoids.metric)?,
        search: MedoidSearch,
        init: Option<Vec<usize>>,
        n_init: usize,
        max_iter: usize,
        seed: u64,
    }
    read { Self { k, metric: metric.into_metric()?, search, init, n_init, max_iter, seed } }
    check check_kmedoids
}

fn check_kmedoids(kmedoids: &KMedoids) -> Checked {
    require_repeats("n_init", kmedoids.n_init)?;
    require_repeats("max_iter", kmedoids.max_iter)
}

stored! {
    CenterModel {
        partition: Partition,
        centers: Points<'static>,
        medoids: Option<Vec<usize>>,
        #[serde(rename = "distance_sums", with = "any_floats")]
        sums: Vec<f64>,
        n_iter: usize,
        predictor: Predictor,
        order: Vec<usize>,
    }
    check check_model
}

fn check_model(model: &CenterModel) -> Checked {
    let k = model.partition.k();
    require_count("centres", model.centers.len(), k)?;
    require_count("sums of distances", model.sums.len(), k)?;
    require_predicts(&model.predictor, &model.centers)?;

    let mut order = model.order.clone();
    order.sort_unstable();
    require(order.into_iter().eq(0..k), "the order must name each centre once")?;

    if let Some(medoids) = &model.medoids {
        require_count("medoids", medoids.len(), k)?;
        require(medoids.iter().all(|&row| row < model.labels().len()), "medoids must be rows")?;
    }
    Ok(())
}

// The centres are kept in the fit's own coordinates: converting them back would change last bits.
stored! {
    Predictor as predictor {
        metric: BuiltIn = BuiltIn::of(&*predictor.metric)?,
        squared: bool = predictor.frame.iter().any(|frame| frame.kernel.norm == Norm::Squared),
        frame: Option<StoredFrame> = predictor.frame.as_ref().map(StoredFrame::of),
        centers: Vec<f64>,
        dimension: usize,
    }
    read {
        let metric = metric.into_metric()?;
        let kernel = metric.kernel().map(|kernel| if squared { kernel.squared() } else { kernel });
        let frame = match (frame, kernel) {
            (Some(frame), Some(kernel)) => Some(frame.into_frame(kernel, dimension)?),
            (None, None) => None,
            _ => return Err("every metric but a precomputed one must have a frame".into()),
        };
        Self { metric, frame, centers, dimension }
    }
}

/// Checks that the predictor has one centre for each of those that the model shows.
pub(super) fn require_predicts(predictor: &Predictor, shown: &Points<'_>) -> Checked {
    let centers = Points::from_rows(&predictor.centers, predictor.dimension)?;
    require_count("centres in the predictor", centers.len(), shown.len())?;
    Ok(require_count("columns in the predictor", centers.dimension(), shown.dimension())?)
}
