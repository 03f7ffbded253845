//! Products with a Hankel matrix, which are correlations: `out[i] = sum of series[i + j] * v[j]`.

use std::sync::{Arc, OnceLock};

use num_complex::Complex64;
use rayon::prelude::*;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use crate::vector::{add_scaled, dot, vectorized};

/// Up to this many rows or columns, plain sums beat transforms.
pub(crate) const DIRECT_LIMIT: usize = 24;

/// From this length on, a product is worth sharing among threads.
const BLOCKED_LEN: usize = 1 << 14;

const STRETCH: usize = 2048;

type ComplexPair = [Arc<dyn Fft<f64>>; 2];
type RealPair = (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>);

/// The transforms for series of one length and window, planned on first use.
pub(crate) struct Transforms {
    /// The size that holds a whole series.
    pub(crate) size: usize,
    /// A product cuts its input and its output into blocks of this length, which go to different
    /// threads, and transforms them at `block_size`. A short series is one block.
    block: usize,
    block_size: usize,
    complex: OnceLock<ComplexPair>,
    real: OnceLock<RealPair>,
}

/// A power of two, or one times a small factor, is quicker than the tightest smooth length.
fn quick_size(least: usize) -> usize {
    let padded = |factor: usize| factor * least.div_ceil(factor).next_power_of_two().max(2);
    [1, 3, 5, 9].map(padded).into_iter().fold(usize::MAX, usize::min)
}

impl Transforms {
    pub(crate) fn new(len: usize, window: usize) -> Arc<Self> {
        let size = quick_size(len);
        let cut = quick_size((window.min(len.saturating_sub(window)) + 2).max(4096));
        let (block, block_size) = if len < BLOCKED_LEN { (size, size) } else { (cut / 2, cut) };
        Arc::new(Self { size, block, block_size, complex: OnceLock::new(), real: OnceLock::new() })
    }

    pub(crate) fn is_shared(&self) -> bool {
        self.block < self.block_size
    }

    fn complex(&self) -> &ComplexPair {
        self.complex.get_or_init(|| {
            let (mut planner, half) = (FftPlanner::new(), self.block_size / 2);
            [planner.plan_fft_forward(half), planner.plan_fft_inverse(half)]
        })
    }

    pub(crate) fn real(&self) -> &RealPair {
        self.real.get_or_init(|| {
            let mut planner = RealFftPlanner::new();
            (planner.plan_fft_forward(self.size), planner.plan_fft_inverse(self.size))
        })
    }
}

/// Buffers that one correlation after another can share.
#[derive(Default)]
pub(crate) struct Scratch {
    inputs: Vec<Buffers>,
    outputs: Vec<Buffers>,
}

/// The two sides of one block's transform.
#[derive(Default)]
struct Buffers {
    from: Vec<Complex64>,
    to: Vec<Complex64>,
    spare: Vec<Complex64>,
}

impl Buffers {
    fn prepare(&mut self, fft: &dyn Fft<f64>) {
        self.from.resize(fft.len(), Complex64::ZERO);
        self.to.resize(fft.len(), Complex64::ZERO);
        self.spare.resize(fft.get_outofplace_scratch_len(), Complex64::ZERO);
    }

    /// Transforms `values`, read two at a time as complex numbers, into `self.to`.
    fn forward(&mut self, transforms: &Transforms, values: &[f64]) {
        let fft = &*transforms.complex()[0];
        self.prepare(fft);
        let flat: &mut [f64] = bytemuck::cast_slice_mut(&mut self.from);
        let (known, padding) = flat.split_at_mut(values.len().min(transforms.block_size));
        known.copy_from_slice(&values[..known.len()]);
        padding.fill(0.0);
        fft.process_outofplace_with_scratch(&mut self.from, &mut self.to, &mut self.spare);
    }
}

/// A stretch of a series, ready to be correlated with many vectors.
///
/// A real vector of length 2m is transformed as m complex numbers, giving Z. The packed result
/// then has the transform `direct[k] * conj(Z[k]) + mirror[k] * Z[-k]`, so one pass does the work
/// of unpacking, multiplying and packing again.
#[derive(Clone)]
struct Segment {
    direct: Vec<Complex64>,
    mirror: Vec<Complex64>,
}

impl Segment {
    fn new(series: &[f64], transforms: &Transforms, buffers: &mut Buffers) -> Self {
        let factor = 1.0 / transforms.block_size as f64;
        let [mut direct, mut mirror] = [series, &series[1..]].map(|values| {
            buffers.forward(transforms, values);
            buffers.to.clone()
        });
        for (direct, mirror) in direct.iter_mut().zip(&mut mirror) {
            let turned = Complex64::new(-mirror.im, mirror.re);
            (*direct, *mirror) = ((*direct + turned) * factor, (*direct - turned) * factor);
        }
        Self { direct, mirror }
    }

    /// Passes the result's transform, from frequency `first` on, to `store` with its place in `out`.
    #[inline(always)]
    fn mix(
        &self,
        z: &[Complex64],
        first: usize,
        out: &mut [Complex64],
        store: impl Fn(&mut Complex64, Complex64),
    ) {
        let skip = usize::from(first == 0);
        if first == 0 {
            store(&mut out[0], self.direct[0] * z[0].conj() + self.mirror[0] * z[0]);
        }
        let (first, out) = (first + skip, &mut out[skip..]);
        let factors = self.direct[first..].iter().zip(&self.mirror[first..]);
        let opposites = z[z.len() + 1 - first - out.len()..=z.len() - first].iter().rev();
        let terms = out.iter_mut().zip(factors.zip(z[first..].iter().zip(opposites)));
        vectorized(
            #[inline(always)]
            move || {
                for (out, ((direct, mirror), (z, opposite))) in terms {
                    store(out, direct * z.conj() + mirror * opposite);
                }
            },
        );
    }
}

/// A series as overlapping segments: output block `o` meets input block `i` in segment `o + i`.
#[derive(Clone)]
pub(crate) struct Correlator(Vec<Segment>);

/// Runs `work` on each pair, on several threads if there are several.
fn share<T: Send>(
    buffers: &mut Vec<Buffers>,
    mut items: Vec<T>,
    work: impl Fn(usize, &mut Buffers, T) + Sync,
) {
    buffers.resize_with(buffers.len().max(items.len()), Buffers::default);
    match items.len() {
        1 => work(0, &mut buffers[0], items.remove(0)),
        _ => buffers
            .par_iter_mut()
            .zip(items)
            .enumerate()
            .for_each(|(i, (buffers, item))| work(i, buffers, item)),
    }
}

impl Correlator {
    pub(crate) fn new(series: &[f64], transforms: &Transforms, scratch: &mut Scratch) -> Self {
        let mut segments = vec![None; series.len().div_ceil(transforms.block)];
        share(&mut scratch.inputs, segments.iter_mut().collect(), |i, buffers, segment| {
            *segment = Some(Segment::new(&series[i * transforms.block..], transforms, buffers));
        });
        Self(segments.into_iter().flatten().collect())
    }

    /// Fills `out` with the correlations at the lags where `vector` fits inside the series.
    pub(crate) fn apply(
        &self,
        vector: &[f64],
        out: &mut [f64],
        transforms: &Transforms,
        scratch: &mut Scratch,
    ) {
        let blocks: Vec<&[f64]> = vector.chunks(transforms.block).collect();
        let count = blocks.len();
        share(&mut scratch.inputs, blocks, |_, buffers, block| buffers.forward(transforms, block));
        let (inputs, inverse) = (&scratch.inputs[..count], &*transforms.complex()[1]);
        let count = out.len().div_ceil(transforms.block);
        scratch.outputs.resize_with(scratch.outputs.len().max(count), Buffers::default);
        scratch.outputs[..count].iter_mut().for_each(|buffers| buffers.prepare(inverse));
        // Going through the frequencies in stretches reads each spectrum from memory only once.
        let mut stretches: Vec<Vec<&mut [Complex64]>> =
            (0..inverse.len().div_ceil(STRETCH)).map(|_| Vec::new()).collect();
        for buffers in &mut scratch.outputs[..count] {
            stretches
                .iter_mut()
                .zip(buffers.from.chunks_mut(STRETCH))
                .for_each(|(stretch, out)| stretch.push(out));
        }
        let mix = |(i, outputs): (usize, Vec<&mut [Complex64]>)| {
            for (o, out) in outputs.into_iter().enumerate() {
                self.0[o].mix(&inputs[0].to, i * STRETCH, out, |out, value| *out = value);
                for (segment, input) in self.0[o..].iter().zip(inputs).skip(1) {
                    segment.mix(&input.to, i * STRETCH, out, |out, value| *out += value);
                }
            }
        };
        if transforms.is_shared() {
            stretches.into_par_iter().enumerate().for_each(mix);
        } else {
            stretches.into_iter().enumerate().for_each(mix);
        }
        share(
            &mut scratch.outputs,
            out.chunks_mut(transforms.block).collect(),
            |_, buffers, out| {
                inverse.process_outofplace_with_scratch(
                    &mut buffers.from,
                    &mut buffers.to,
                    &mut buffers.spare,
                );
                out.copy_from_slice(&bytemuck::cast_slice(&buffers.to)[..out.len()]);
            },
        );
    }
}

/// The same correlations by plain sums, for a short `vector` or a short `out`.
pub(crate) fn correlate_directly(series: &[f64], vector: &[f64], out: &mut [f64]) {
    const CACHED: usize = 1024;
    if out.len() <= vector.len() {
        for (lag, out) in out.iter_mut().enumerate() {
            *out = dot(&series[lag..], vector);
        }
        return;
    }
    for (out, start) in out.chunks_mut(CACHED).zip((0..).step_by(CACHED)) {
        out.fill(0.0);
        for (lag, &weight) in vector.iter().enumerate() {
            add_scaled(out, weight, &series[start + lag..]);
        }
    }
}
