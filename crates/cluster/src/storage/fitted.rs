//! The result of a method that was chosen by name.

use super::{Checked, require};
use crate::{Fitted, Model, Partition, stored};

stored! {
    Fitted { partition: Partition, model: Model }
    check check_fitted
}

fn check_fitted(Fitted { partition, model }: &Fitted) -> Checked {
    let labels = partition.labels();
    let agrees = match model {
        Model::Centers(centers) => centers.labels() == labels,
        Model::Tree(tree) => tree.cut(partition.k())?.labels() == labels,
        Model::Mixture(mixture) => mixture.labels() == labels,
        Model::Map(map) => Partition::from_labels(map.units()).labels() == labels,
    };
    require(agrees, "the clusters must be those of the model")
}
