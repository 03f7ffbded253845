//! A comparison of methods, and its table.

use std::time::Duration;

use isoclime_cluster::storage::{Checked, require};
use isoclime_cluster::{ClusterError, Method, MetricName, stored};

use crate::{Comparison, KChoice, KSelection, Skipped, Sweep};

stored! {
    Comparison as comparison {
        selection: KSelection,
        methods: Vec<Method>,
        metrics: Vec<MetricName>,
        seed: u64,
    }
    read { Self { selection, methods, metrics, custom: Vec::new(), seed } }
    check check_comparison
}

fn check_comparison(comparison: &Comparison) -> Checked {
    let Some((name, _)) = comparison.custom.first() else { return Ok(()) };
    Err(format!("{name:?} is a clusterer of your own, and only methods by name can be stored")
        .into())
}

stored! {
    Sweep { method: String, metric: String, choice: KChoice, times: Vec<Duration> }
    check check_sweep
}

fn check_sweep(sweep: &Sweep) -> Checked {
    require(sweep.times.len() == sweep.choice.candidates().len(), "each candidate needs one time")?;
    let total = sweep.times.iter().copied().try_fold(Duration::ZERO, Duration::checked_add);
    require(total.is_some(), "the times must add up to a duration")
}

stored! {
    Skipped as skipped {
        method: String,
        metric: String,
        k: Option<usize>,
        reason: String = skipped.reason.to_string(),
    }
    read { Self { method, metric, k, reason: ClusterError::Other(reason) } }
}
