//! The E step, and in the same pass the sums that the M step needs.

use pulp::{Arch, Simd};
use rayon::prelude::*;

use super::component::Component;
use crate::blocks::Blocks;
use crate::lanes::{LANES, Lanes, Wide, flat};

/// Blocks to a parallel task. The size is fixed so that sums do not depend on the thread count.
const PIECE: usize = 80;

/// What decides how each point is shared among the components.
#[derive(Clone, Copy)]
pub(super) enum Sharing<'a> {
    Posterior,
    /// Whole points, by these labels.
    Labels(&'a [Lanes]),
}

#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub(super) blocks: &'a Blocks,
    pub(super) components: &'a [Component],
    pub(super) full: bool,
}

impl Pass<'_> {
    /// How many sums each component has: its mass, then first and second moments about its mean.
    pub(super) fn stride(&self) -> usize {
        let dimension = self.blocks.dimension;
        1 + dimension + if self.full { dimension * (dimension + 1) / 2 } else { dimension }
    }

    /// The sums of each component in turn, then the log-likelihood.
    pub(super) fn moments(self, weights: &[Lanes], sharing: Sharing<'_>) -> Vec<f64> {
        let parts: Vec<Vec<f64>> = (weights.par_chunks(PIECE).enumerate())
            .map(|(i, weights)| sum_piece(self, i * PIECE, weights, sharing))
            .collect();
        (0..parts[0].len()).map(|j| parts.iter().map(|part| part[j]).sum()).collect()
    }

    /// For each point, the probability of each component.
    pub(super) fn memberships(self) -> Vec<f64> {
        let k = self.components.len();
        let mut shares = vec![Lanes::ZERO; self.blocks.len.div_ceil(LANES) * k];
        shares
            .par_chunks_mut(PIECE * k)
            .enumerate()
            .for_each(|(i, shares)| share_piece(self, i * PIECE, shares));
        let of_row =
            |row: usize| flat(&shares[row / LANES * k..][..k])[row % LANES..].iter().step_by(LANES);
        (0..self.blocks.len).flat_map(of_row).copied().collect()
    }

    /// Writes a block's differences from each mean and its probabilities, and returns the log of
    /// its densities.
    #[inline(always)]
    fn posterior<S: Simd>(
        self,
        simd: S,
        block: usize,
        differences: &mut [Lanes],
        shares: &mut [Lanes],
    ) -> Wide<S> {
        let (block, zero) = (self.blocks.block(block), Wide::splat(simd, 0.0));
        let mut peak = Wide::splat(simd, f64::MIN);
        for ((component, differences), share) in
            self.components.iter().zip(differences.chunks_exact_mut(block.len())).zip(&mut *shares)
        {
            let (mut squares, mut whitening) = (zero, &component.whitening[..]);
            for (i, (column, &mean)) in block.iter().zip(component.mean.as_slice()).enumerate() {
                differences[i] = (Wide::load(simd, column) - Wide::splat(simd, mean)).lanes;
                let terms = &differences[if self.full { 0 } else { i }..=i];
                let mut white = zero;
                for (difference, &factor) in terms.iter().zip(whitening) {
                    white = Wide::load(simd, difference).mul_add(Wide::splat(simd, factor), white);
                }
                (squares, whitening) = (white.mul_add(white, squares), &whitening[terms.len()..]);
            }
            let log_density =
                squares.mul_add(zero.constant(-0.5), zero.constant(component.log_peak));
            (*share, peak) = (log_density.lanes, peak.max(log_density));
        }
        let mut total = zero;
        for share in &mut *shares {
            // Far tails are cut, since their products would be subnormal, which is slow.
            let relative = Wide::load(simd, share) - peak;
            let density = relative.if_less(zero.constant(-300.0), zero, relative.exp());
            (*share, total) = (density.lanes, total + density);
        }
        let per_total = zero.constant(1.0) / total;
        for share in shares {
            *share = (Wide::load(simd, share) * per_total).lanes;
        }
        peak + total.ln()
    }
}

#[pulp::with_simd(share_piece = Arch::new())]
#[inline(always)]
fn share_piece_with<'a, S: Simd>(simd: S, pass: Pass<'a>, first: usize, shares: &'a mut [Lanes]) {
    let mut differences = vec![Lanes::ZERO; pass.components.len() * pass.blocks.dimension];
    for (shares, block) in shares.chunks_mut(pass.components.len()).zip(first..) {
        pass.posterior(simd, block, &mut differences, shares);
    }
}

#[pulp::with_simd(sum_piece = Arch::new())]
#[inline(always)]
fn sum_piece_with<'a, S: Simd>(
    simd: S,
    pass: Pass<'a>,
    first: usize,
    weights: &'a [Lanes],
    sharing: Sharing<'a>,
) -> Vec<f64> {
    let (k, dimension, stride) = (pass.components.len(), pass.blocks.dimension, pass.stride());
    let (mut differences, mut shares) = (vec![Lanes::ZERO; k * dimension], vec![Lanes::ZERO; k]);
    let (mut sums, one) = (vec![Lanes::ZERO; k * stride + 1], Wide::splat(simd, 1.0));
    for (weight, block) in weights.iter().zip(first..) {
        let weight = Wide::load(simd, weight);
        pass.posterior(simd, block, &mut differences, &mut shares)
            .accumulate(weight, &mut sums[k * stride]);
        for (c, (sums, differences)) in
            sums.chunks_exact_mut(stride).zip(differences.chunks_exact(dimension)).enumerate()
        {
            let mass = match sharing {
                Sharing::Posterior => Wide::load(simd, &shares[c]) * weight,
                Sharing::Labels(labels) => Wide::load(simd, &labels[block]).if_equal(
                    one.constant(c as f64),
                    weight,
                    one.constant(0.0),
                ),
            };
            mass.accumulate(one, &mut sums[0]);
            let (firsts, mut seconds) = sums[1..].split_at_mut(dimension);
            for (i, first) in firsts.iter_mut().enumerate() {
                let moment = mass * Wide::load(simd, &differences[i]);
                moment.accumulate(one, first);
                let terms = &differences[if pass.full { 0 } else { i }..=i];
                let (row, rest) = seconds.split_at_mut(terms.len());
                for (second, difference) in row.iter_mut().zip(terms) {
                    moment.accumulate(Wide::load(simd, difference), second);
                }
                seconds = rest;
            }
        }
    }
    let mut totals = vec![0.0; sums.len()];
    for (total, sum) in totals.iter_mut().zip(&sums) {
        *total = Wide::load(simd, sum).sum();
    }
    totals
}
