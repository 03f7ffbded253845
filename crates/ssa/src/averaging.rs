//! Step 4: diagonal averaging. The sums along the antidiagonals of `u v'` are the convolution of
//! `u` and `v`, so no matrix is formed.

use num_complex::Complex64;
use rayon::prelude::*;

use crate::correlation::Transforms;
use crate::embedding::Trajectory;
use crate::error::{Result, require_finite, require_len};
use crate::grouping::Group;
use crate::vector::{add_scaled, dot, normalize_exponent, vectorized};

/// From this transform size on, the two halves of a long group go to different threads.
const PARALLEL_SIZE: usize = 1 << 14;

/// The matrix `weight * left * right'`.
#[derive(Clone, Copy)]
pub(crate) struct Term<'a> {
    pub(crate) weight: f64,
    pub(crate) left: &'a [f64],
    pub(crate) right: &'a [f64],
}

impl Group<'_> {
    /// The series whose trajectory matrix is nearest to the group's matrix.
    ///
    /// The series of groups that share out all eigentriples add up to the original.
    /// Costs O(N log N) for each eigentriple.
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// assert!((ssa.group(1..3)?.average()[3] - wave(3)).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn average(&self) -> Vec<f64> {
        let triples = &self.decomposition.triples;
        let terms = self.indices().iter().map(|&i| Term {
            weight: triples.sigma[i],
            left: triples.left.column(i),
            right: triples.right.column(i),
        });
        self.decomposition.trajectory.average(&terms.collect::<Vec<_>>())
    }
}

impl Trajectory {
    /// Reconstructs the series from a `vector` of your choice in place of an eigenvector.
    /// A constant vector gives the Bartlett (triangular) filter.
    ///
    /// ```
    /// let trajectory = isoclime_ssa::Trajectory::new(&[1.0, 3.0, 1.0, 3.0, 1.0], 2)?;
    /// assert_eq!(trajectory.project(&[1.0, 1.0])?, [2.0; 5]);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// If `vector` is not `window` long, or not finite.
    pub fn project(&self, vector: &[f64]) -> Result<Vec<f64>> {
        require_len(vector.len(), self.window())?;
        require_finite(vector)?;
        let mut left = vector.to_vec();
        normalize_exponent(&mut left);
        let right = self.transposed_product(&left);
        let weight = dot(&left, &left).max(f64::MIN_POSITIVE).recip();
        Ok(self.average(&[Term { weight, left: &left, right: &right }]))
    }

    /// Averages a sum of rank-one matrices, and restores the series' unit.
    pub(crate) fn average(&self, terms: &[Term<'_>]) -> Vec<f64> {
        let mut series = vec![0.0; self.values.len()];
        for channel in &self.channels {
            let out = &mut series[channel.values.clone()];
            let terms: Vec<_> = (terms.iter())
                .map(|term| Term { right: &term.right[channel.columns.clone()], ..*term })
                .collect();
            if channel.is_direct() {
                terms.iter().for_each(|term| convolve_directly(term, out));
            } else {
                convolve(&terms, &self.transforms, out);
            }
        }
        let (counts, unit, sums) = (self.cell_counts(), self.unit, &mut series[..]);
        vectorized(
            #[inline(always)]
            move || sums.iter_mut().zip(counts).for_each(|(sum, count)| *sum = *sum / count * unit),
        );
        series
    }
}

fn convolve_directly(term: &Term<'_>, out: &mut [f64]) {
    let Term { weight, left, right } = *term;
    let (short, long) = if left.len() <= right.len() { (left, right) } else { (right, left) };
    for (shift, entry) in short.iter().enumerate() {
        add_scaled(&mut out[shift..], weight * entry, long);
    }
}

/// Writes the sum of the terms' convolutions to `out`. Spectra add, so one inverse serves all.
pub(crate) fn convolve(terms: &[Term<'_>], transforms: &Transforms, out: &mut [f64]) {
    let mut total = if transforms.size >= PARALLEL_SIZE && terms.len() > 1 {
        let halves = terms.par_chunks(terms.len().div_ceil(2));
        let mut halves: Vec<_> = halves.map(|half| summed_spectrum(half, transforms)).collect();
        let mut total = halves.swap_remove(0);
        total.iter_mut().zip(&halves[0]).for_each(|(total, other)| *total += other);
        total
    } else {
        summed_spectrum(terms, transforms)
    };
    let inverse = &transforms.real().1;
    let mut padded = inverse.make_output_vec();
    inverse.process(&mut total, &mut padded).expect("the plan made these buffers");
    out.copy_from_slice(&padded[..out.len()]);
}

fn summed_spectrum(terms: &[Term<'_>], transforms: &Transforms) -> Vec<Complex64> {
    let forward = &transforms.real().0;
    let (mut padded, mut scratch) = (forward.make_input_vec(), forward.make_scratch_vec());
    let [mut total, mut left, mut right] = [(); 3].map(|()| forward.make_output_vec());
    for term in terms {
        for (vector, spectrum) in [(term.left, &mut left), (term.right, &mut right)] {
            padded[..vector.len()].copy_from_slice(vector);
            padded[vector.len()..].fill(0.0);
            (forward.process_with_scratch(&mut padded, spectrum, &mut scratch))
                .expect("the plan made these buffers");
        }
        let weight = term.weight / transforms.size as f64;
        let products = total.iter_mut().zip(left.iter().zip(&right));
        vectorized(
            #[inline(always)]
            move || products.for_each(|(total, (left, right))| *total += left * right * weight),
        );
    }
    total
}
