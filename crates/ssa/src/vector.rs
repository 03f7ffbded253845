//! Arithmetic on slices, compiled for the CPU that runs it.

use pulp::{Arch, Simd, WithSimd};

/// Runs `work`, which must be `#[inline(always)]`, with the widest instructions available.
#[inline(always)]
pub(crate) fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    Arch::new().dispatch(work)
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    struct Dot<'a>(&'a [f64], &'a [f64]);
    impl WithSimd for Dot<'_> {
        type Output = f64;
        #[inline(always)]
        fn with_simd<S: Simd>(self, simd: S) -> f64 {
            let ((a, a_tail), (b, b_tail)) = (S::as_simd_f64s(self.0), S::as_simd_f64s(self.1));
            let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<4>(), b.as_chunks::<4>());
            let mut sums = [simd.splat_f64s(0.0); 4];
            for (a, b) in a.iter().zip(b) {
                for i in 0..4 {
                    sums[i] = simd.mul_add_e_f64s(a[i], b[i], sums[i]);
                }
            }
            let mut sum =
                simd.add_f64s(simd.add_f64s(sums[0], sums[1]), simd.add_f64s(sums[2], sums[3]));
            for (&a, &b) in a_rest.iter().zip(b_rest) {
                sum = simd.mul_add_e_f64s(a, b, sum);
            }
            let (a, b) = (simd.partial_load_f64s(a_tail), simd.partial_load_f64s(b_tail));
            simd.reduce_sum_f64s(simd.mul_add_e_f64s(a, b, sum))
        }
    }
    let len = a.len().min(b.len());
    Arch::new().dispatch(Dot(&a[..len], &b[..len]))
}

pub(crate) fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

/// `target += factor * source`, over the shorter of the two.
pub(crate) fn add_scaled(target: &mut [f64], factor: f64, source: &[f64]) {
    vectorized(
        #[inline(always)]
        move || target.iter_mut().zip(source).for_each(|(t, s)| *t += factor * s),
    );
}

pub(crate) fn scale(target: &mut [f64], factor: f64) {
    vectorized(
        #[inline(always)]
        move || target.iter_mut().for_each(|t| *t *= factor),
    );
}

pub(crate) fn subtract_mean(values: &mut [f64]) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    values.iter_mut().for_each(|value| *value -= mean);
}

/// Divides finite values by the power of two that brings the largest near 1, and returns it.
/// No digit is lost, and squares then neither overflow nor vanish.
pub(crate) fn normalize_exponent(values: &mut [f64]) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    let bits = vectorized(
        #[inline(always)]
        || values.iter().fold(0, |bits, value| bits.max(value.to_bits() & EXPONENT)),
    );
    let unit = f64::from_bits(bits).max(f64::MIN_POSITIVE);
    scale(values, unit.recip());
    unit
}
