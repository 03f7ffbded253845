//! Exponentials and logarithms of sixteen numbers at once, good to a few units in the last place.
//! The standard library's take one number at a time.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E};

use pulp::Simd;

use crate::lanes::Wide;

/// Adding this rounds to a whole number, which then sits in the lowest bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;
/// ln 2 in two parts, the first short enough that its multiples are exact.
const LN_2_HIGH: f64 = f64::from_bits(LN_2.to_bits() & !0xffff_ffff);
const LN_2_LOW: f64 = (LN_2 - LN_2_HIGH) + 2.319_046_813_846_299_6e-17;

impl<S: Simd> Wide<S> {
    /// e to the power of each lane, which must be under 700. Below -700 the result is 0.
    #[inline(always)]
    pub(crate) fn exp(self) -> Self {
        let floor = self.constant(-700.0);
        let x = self.max(floor);
        let shifted = x.mul_add(x.constant(LOG2_E), x.constant(ROUNDER));
        let twos = shifted - x.constant(ROUNDER);
        let rest = twos.mul_add(x.constant(-LN_2_LOW), twos.mul_add(x.constant(-LN_2_HIGH), x));
        let mut coefficient = 1.0 / 6_227_020_800.0;
        let mut taylor = x.constant(coefficient);
        for term in (1..14).rev() {
            coefficient *= f64::from(term);
            taylor = taylor.mul_add(rest, x.constant(if term < 3 { 1.0 } else { coefficient }));
        }
        let power = shifted.map(
            #[inline(always)]
            |lane| f64::from_bits(lane.to_bits().wrapping_add(1023) << 52),
        );
        self.if_less(floor, x.constant(0.0), taylor * power)
    }

    /// The logarithm of each lane, which must not be negative. Zero gives about -709.
    #[inline(always)]
    pub(crate) fn ln(self) -> Self {
        const CENTERING: u64 = 1.0_f64.to_bits() - FRAC_1_SQRT_2.to_bits();
        const MANTISSA: u64 = (1 << 52) - 1;
        let biased = self.map(
            #[inline(always)]
            |lane| f64::from_bits(ROUNDER.to_bits() | lane.to_bits().wrapping_add(CENTERING) >> 52),
        );
        let near_one = self.map(
            #[inline(always)]
            |lane| {
                f64::from_bits(
                    (lane.to_bits().wrapping_add(CENTERING) & MANTISSA) + FRAC_1_SQRT_2.to_bits(),
                )
            },
        );
        let s = (near_one - self.constant(1.0)) / (near_one + self.constant(1.0));
        let mut series = self.constant(2.0 / 21.0);
        for term in (0..10).rev() {
            series = series.mul_add(s * s, self.constant(2.0 / f64::from(2 * term + 1)));
        }
        (biased - self.constant(ROUNDER + 1023.0)).mul_add(self.constant(LN_2), series * s)
    }
}

#[cfg(test)]
mod tests {
    use approx::{assert_abs_diff_eq, assert_relative_eq};

    use super::*;

    #[test]
    fn both_agree_with_the_standard_library() {
        for step in -6900..6900 {
            let x = f64::from(step) * 0.1013;
            let wide = Wide::splat(pulp::Scalar, x);
            assert_relative_eq!(
                wide.exp().lanes.0[3],
                x.exp(),
                epsilon = 0.0,
                max_relative = 1e-15
            );
            let logarithm = wide.constant(x.exp()).ln().lanes.0[3];
            assert_abs_diff_eq!(logarithm, x.exp().ln(), epsilon = 1e-15 * x.abs());
        }
        assert_eq!(Wide::splat(pulp::Scalar, f64::NEG_INFINITY).exp().lanes.0[0], 0.0);
    }
}
