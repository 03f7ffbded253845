//! How zones are found.

use std::ops::RangeInclusive;

use isoclime::prelude::*;

use super::{methods, whole_range};

#[derive(clap::Args)]
pub struct ZoningArgs {
    /// The number of zones, or a range to choose it from [default: 2..10, or up to 20 if distinct]
    #[arg(long, short, value_name = "N", value_parser = whole_range)]
    k: Option<RangeInclusive<usize>>,
    /// The clustering method [default: the best k-means of 21 starts; in the paper's recipe, hkmeans]
    #[arg(long, value_name = "M", value_parser = methods())]
    method: Option<Method>,
    /// Make each zone one connected piece, by Ward's linkage among neighbours
    #[arg(long, conflicts_with = "method")]
    contiguous: bool,
    /// `size`, `reliability`, `equal`, or a list such as mu=1,beta=2 that leaves the rest out [default: by the recipe]
    #[arg(long, value_name = "W")]
    weights: Option<FeatureWeights>,
}

impl ZoningArgs {
    pub fn zoning(&self, extractor: Extractor, seed: u64) -> Zoning {
        let mut zoning = Zoning::new().extractor(extractor).contiguous(self.contiguous).seed(seed);
        if let Some(method) = self.method {
            zoning = zoning.method(method);
        }
        if let Some(weights) = &self.weights {
            zoning = zoning.feature_weights(weights.clone());
        }
        match &self.k {
            Some(ks) if ks.start() == ks.end() => zoning.k(*ks.start()),
            Some(ks) => zoning.selection(KSelection::new(ks.clone())),
            None => zoning,
        }
    }
}
