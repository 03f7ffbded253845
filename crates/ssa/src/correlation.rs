//! Products with a Hankel matrix, which are correlations: `out[i] = sum of series[i + j] * v[j]`.

use std::sync::{Arc, OnceLock};

use num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use crate::vector::{add_scaled, dot, vectorized};

/// Up to this many rows or columns, plain sums beat transforms.
pub(crate) const DIRECT_LIMIT: usize = 24;

type ComplexPair = [Arc<dyn Fft<f64>>; 2];
type RealPair = (Arc<dyn RealToComplex<f64>>, Arc<dyn ComplexToReal<f64>>);

/// The transforms for series of one length, planned on first use.
pub(crate) struct Transforms {
    pub(crate) size: usize,
    complex: OnceLock<ComplexPair>,
    real: OnceLock<RealPair>,
}

impl Transforms {
    pub(crate) fn new(len: usize) -> Arc<Self> {
        // A power of two, or one times a small factor, is quicker than the tightest smooth length.
        let padded = |factor: usize| factor * len.div_ceil(factor).next_power_of_two().max(2);
        let size = [1, 3, 5, 9].map(padded).into_iter().fold(usize::MAX, usize::min);
        Arc::new(Self { size, complex: OnceLock::new(), real: OnceLock::new() })
    }

    fn complex(&self) -> &ComplexPair {
        self.complex.get_or_init(|| {
            let mut planner = FftPlanner::new();
            [planner.plan_fft_forward(self.size / 2), planner.plan_fft_inverse(self.size / 2)]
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
    packed: Vec<Complex64>,
    spectrum: Vec<Complex64>,
    fft: Vec<Complex64>,
}

impl Scratch {
    /// Transforms `values`, read two at a time as complex numbers, into `self.spectrum`.
    fn forward(&mut self, transforms: &Transforms, values: &[f64]) {
        let [forward, inverse] = transforms.complex();
        let spare = forward.get_outofplace_scratch_len().max(inverse.get_outofplace_scratch_len());
        self.packed.resize(forward.len(), Complex64::ZERO);
        self.spectrum.resize(forward.len(), Complex64::ZERO);
        self.fft.resize(spare, Complex64::ZERO);
        let flat: &mut [f64] = bytemuck::cast_slice_mut(&mut self.packed);
        flat[..values.len()].copy_from_slice(values);
        flat[values.len()..].fill(0.0);
        forward.process_outofplace_with_scratch(
            &mut self.packed,
            &mut self.spectrum,
            &mut self.fft,
        );
    }
}

/// A series ready to be correlated with many vectors.
///
/// A real vector of length 2m is transformed as m complex numbers, giving Z. The packed result
/// then has the transform `direct[k] * conj(Z[k]) + mirror[k] * Z[-k]`, so one pass does the work
/// of unpacking, multiplying and packing again.
#[derive(Clone)]
pub(crate) struct Correlator {
    direct: Vec<Complex64>,
    mirror: Vec<Complex64>,
}

impl Correlator {
    pub(crate) fn new(series: &[f64], transforms: &Transforms, scratch: &mut Scratch) -> Self {
        let factor = 1.0 / transforms.size as f64;
        scratch.forward(transforms, series);
        let mut direct = scratch.spectrum.clone();
        scratch.forward(transforms, &series[1..]);
        let mut mirror = scratch.spectrum.clone();
        for (direct, mirror) in direct.iter_mut().zip(&mut mirror) {
            let turned = Complex64::new(-mirror.im, mirror.re);
            (*direct, *mirror) = ((*direct + turned) * factor, (*direct - turned) * factor);
        }
        Self { direct, mirror }
    }

    /// The correlations with `vector`. Only the lags at which it fits inside the series are valid.
    pub(crate) fn apply<'s>(
        &self,
        vector: &[f64],
        transforms: &Transforms,
        scratch: &'s mut Scratch,
    ) -> &'s [f64] {
        scratch.forward(transforms, vector);
        let Scratch { packed, spectrum, fft } = scratch;
        packed[0] = self.direct[0] * spectrum[0].conj() + self.mirror[0] * spectrum[0];
        mix(&mut packed[1..], &self.direct[1..], &self.mirror[1..], &spectrum[1..]);
        transforms.complex()[1].process_outofplace_with_scratch(packed, spectrum, fft);
        bytemuck::cast_slice(spectrum)
    }
}

fn mix(out: &mut [Complex64], direct: &[Complex64], mirror: &[Complex64], z: &[Complex64]) {
    vectorized(
        #[inline(always)]
        move || {
            let factors = direct.iter().zip(mirror);
            let inputs = z.iter().zip(z.iter().rev());
            for (out, ((direct, mirror), (z, opposite))) in out.iter_mut().zip(factors.zip(inputs))
            {
                *out = direct * z.conj() + mirror * opposite;
            }
        },
    );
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
