//! Elementary components, how far they are mixed, and groups that follow from that.

use faer::{Accum, Mat, MatRef, Par, linalg::matmul::matmul};
use rayon::prelude::*;

use crate::decomposition::Decomposition;
use crate::error::{Result, SsaError};
use crate::grouping::Group;
use crate::periodogram::Periodogram;
use crate::vector::normalize_exponent;

impl Decomposition {
    /// The series of each eigentriple on its own.
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// let sum: f64 = ssa.elementary_components().iter().map(|component| component[7]).sum();
    /// assert!((sum - series[7]).abs() < 1e-9);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn elementary_components(&self) -> Vec<Vec<f64>> {
        (0..self.rank()).into_par_iter().map(|i| self.single(i).average()).collect()
    }

    /// The weighted correlations between the elementary components, from -1 to 1. Components that
    /// belong together, as the two of a cycle do, are near 1, and well separated ones near 0.
    ///
    /// Each value weighs by the number of cells that hold it, and no mean is removed.
    ///
    /// ```
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + (t as f64 * std::f64::consts::TAU / 12.0).sin()).collect();
    /// let w = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?.w_correlations();
    /// assert!(w[(0, 1)].abs() < 1e-9 && w[(1, 2)] > 0.9);
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    pub fn w_correlations(&self) -> Mat<f64> {
        let roots: Vec<f64> =
            self.trajectory.cell_counts().iter().map(|count| count.sqrt()).collect();
        let mut weighted = vec![0.0; roots.len() * self.rank()];
        weighted.par_chunks_mut(roots.len()).enumerate().for_each(|(i, out)| {
            out.iter_mut()
                .zip(self.single(i).average().iter().zip(&roots))
                .for_each(|(out, (value, root))| *out = value / self.trajectory.unit * root);
        });
        let (weighted, mut products) = (
            MatRef::from_column_major_slice(&weighted, roots.len(), self.rank()),
            Mat::zeros(self.rank(), self.rank()),
        );
        matmul(&mut products, Accum::Replace, weighted.transpose(), weighted, 1.0, Par::Seq);
        let lengths: Vec<f64> =
            (0..self.rank()).map(|i| f64::sqrt(products[(i, i)]).max(1e-150)).collect();
        let correlation = |i: usize, j: usize| {
            (products[(i.max(j), i.min(j))] / (lengths[i] * lengths[j])).clamp(-1.0, 1.0)
        };
        Mat::from_fn(self.rank(), self.rank(), |i, j| if i == j { 1.0 } else { correlation(i, j) })
    }

    /// `(1 - w) / 2` for each pair of eigentriples, row after row: a distance by which to cluster
    /// them. `isoclime::group_by_w_correlation` does that.
    #[doc(hidden)]
    pub fn w_dissimilarities(&self) -> Vec<f64> {
        self.w_correlations()
            .col_iter()
            .flat_map(|column| column.iter().map(|w| 0.5 * (1.0 - w)))
            .collect()
    }

    /// A group for each label, in order of first appearance. `labels` has one for each of the
    /// leading eigentriples.
    ///
    /// ```
    /// let wave = |t: i32| (f64::from(t) * std::f64::consts::TAU / 12.0).sin();
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + wave(t)).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// assert_eq!(ssa.groups_from_labels(&[7, 4, 4])?[1].indices(), [1, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there are more labels than eigentriples.
    pub fn groups_from_labels(&self, labels: &[usize]) -> Result<Vec<Group<'_>>> {
        let firsts = (0..labels.len()).filter(|&i| !labels[..i].contains(&labels[i]));
        firsts
            .map(|first| self.group((first..labels.len()).filter(|&i| labels[i] == labels[first])))
            .collect()
    }

    /// A group for each band of frequencies. Each eigentriple joins the band that holds most of its
    /// component's periodogram, the lowest of equals, so a group may be empty.
    ///
    /// `boundaries`, in cycles per step, cut 0 to 0.5 into bands. Each belongs to the band above it.
    ///
    /// ```
    /// let series: Vec<f64> = (0..71).map(|t| 5.0 + (t as f64 * std::f64::consts::TAU / 12.0).sin()).collect();
    /// let ssa = isoclime_ssa::Ssa::new(36).rank(3).decompose(&series)?;
    /// let bands = ssa.groups_by_frequency(&[1.0 / 24.0])?;
    /// assert_eq!((bands[0].indices(), bands[1].indices()), (&[0][..], &[1, 2][..]));
    /// # Ok::<(), isoclime_ssa::SsaError>(())
    /// ```
    ///
    /// # Errors
    /// If the boundaries do not rise from above 0 to at most 0.5.
    pub fn groups_by_frequency(&self, boundaries: &[f64]) -> Result<Vec<Group<'_>>> {
        for (&value, below) in boundaries.iter().zip([&0.0].into_iter().chain(boundaries)) {
            crate::error::require_setting(
                value > *below && value <= 0.5,
                "a boundary",
                value,
                "above the one before and at most 0.5",
            )?;
        }
        let band_of = |mut component: Vec<f64>| {
            normalize_exponent(&mut component);
            let mut power = vec![0.0; boundaries.len() + 1];
            for channel in &self.trajectory.channels {
                let periodogram = Periodogram::new(&component[channel.values.clone()])?;
                for (frequency, part) in periodogram.frequencies().iter().zip(periodogram.power()) {
                    power[boundaries.partition_point(|boundary| boundary <= frequency)] += part;
                }
            }
            Ok((1..power.len())
                .fold(0, |best, band| if power[band] > power[best] { band } else { best }))
        };
        let bands = self
            .elementary_components()
            .into_par_iter()
            .map(band_of)
            .collect::<std::result::Result<Vec<usize>, SsaError>>()?;
        (0..=boundaries.len())
            .map(|band| self.group((0..self.rank()).filter(|&i| bands[i] == band)))
            .collect()
    }
}
