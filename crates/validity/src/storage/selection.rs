//! The choice of k.

use isoclime_cluster::storage::{Checked, any_float, require};
use isoclime_cluster::{ClusterError, Partition, stored};
use serde::{Deserialize, Serialize};

use crate::{Candidate, GapCurve, KChoice, Scores};

stored! {
    Candidate {
        partition: Partition,
        scores: Scores,
        #[serde(with = "any_float")]
        inertia: f64,
    }
}

/// An error holds `&'static str`s, which cannot be read back, so its message stands for it.
#[derive(Serialize, Deserialize)]
struct Failure {
    k: usize,
    reason: String,
}

impl Failure {
    fn of((k, error): &(usize, ClusterError)) -> Self {
        Self { k: *k, reason: error.to_string() }
    }

    fn into_pair(self) -> (usize, ClusterError) {
        (self.k, ClusterError::Other(self.reason))
    }
}

stored! {
    KChoice as choice {
        candidates: Vec<Candidate>,
        failures: Vec<Failure> = choice.failures.iter().map(Failure::of).collect(),
        #[serde(with = "any_float")]
        total_inertia: f64,
        elbow: Option<usize>,
        gap: Option<GapCurve>,
    }
    read {
        let failures = failures.into_iter().map(Failure::into_pair).collect();
        Self { candidates, failures, total_inertia, elbow, gap }
    }
    check check_choice
}

fn check_choice(choice: &KChoice) -> Checked {
    let has_clusters = choice.candidates.first().is_some_and(|first| first.partition.k() > 0);
    require(has_clusters, "it needs a candidate with clusters")?;
    for pair in choice.candidates.windows(2) {
        let [before, after] = [&pair[0].partition, &pair[1].partition];
        require(before.k() < after.k(), "k must rise from candidate to candidate")?;
        require(before.labels().len() == after.labels().len(), "candidates must share their rows")?;
    }
    let is_fitted = |k: usize| choice.candidate(k).is_some();
    require(choice.elbow.is_none_or(is_fitted), "the elbow must be at a candidate")
}
