//! Sixteen numbers at a time, on whatever registers the CPU has.

use std::ops::{Add, Div, Mul, Sub};

use bytemuck::{Pod, Zeroable};
use pulp::Simd;

pub(crate) const LANES: usize = 16;

/// One coordinate of sixteen points, in memory.
#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub(crate) [f64; LANES]);

impl Lanes {
    pub(crate) const ZERO: Self = Self::all(0.0);

    pub(crate) const fn all(value: f64) -> Self {
        Self([value; LANES])
    }

    /// Packs values, and fills the last group with `padding`.
    pub(crate) fn pack(values: impl ExactSizeIterator<Item = f64>, padding: f64) -> Vec<Self> {
        let mut packed = vec![Self::all(padding); values.len().div_ceil(LANES)];
        flat_mut(&mut packed).iter_mut().zip(values).for_each(|(slot, value)| *slot = value);
        packed
    }

    pub(crate) fn sum(&self) -> f64 {
        self.0.iter().sum()
    }
}

pub(crate) fn flat(lanes: &[Lanes]) -> &[f64] {
    bytemuck::cast_slice(lanes)
}

pub(crate) fn flat_mut(lanes: &mut [Lanes]) -> &mut [f64] {
    bytemuck::cast_slice_mut(lanes)
}

/// The positions of the set bits, rising.
#[inline(always)]
pub(crate) fn set_bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (mask != 0).then_some(mask.trailing_zeros() as usize);
            mask &= mask.wrapping_sub(1);
            lane
        },
    )
}

/// [`Lanes`] in registers. Every method must inline, or it loses the CPU's features.
#[derive(Clone, Copy)]
pub(crate) struct Wide<S> {
    simd: S,
    pub(crate) lanes: Lanes,
}

#[inline(always)]
const fn registers<S: Simd>() -> usize {
    LANES / S::F64_LANES
}

/// Applies an expression to each register of the named operands.
macro_rules! by_register {
    ($first:ident $(, $other:ident)* => |$simd:ident| $value:expr) => {{
        let ($simd, mut lanes) = ($first.simd, Lanes::ZERO);
        for i in 0..registers::<S>() {
            let $first = S::as_simd_f64s(&$first.lanes.0).0[i];
            $(let $other = S::as_simd_f64s(&$other.lanes.0).0[i];)*
            S::as_mut_simd_f64s(&mut lanes.0).0[i] = $value;
        }
        Wide { simd: $simd, lanes }
    }};
}

/// Folds the registers into one, then that one into a number.
macro_rules! reduce {
    ($wide:ident, $combine:ident, $reduce:ident) => {{
        let registers = S::as_simd_f64s(&$wide.lanes.0).0;
        let mut folded = registers[0];
        for &register in &registers[1..] {
            folded = $wide.simd.$combine(folded, register);
        }
        $wide.simd.$reduce(folded)
    }};
}

macro_rules! operator {
    ($name:ident, $method:ident, $instruction:ident) => {
        impl<S: Simd> $name for Wide<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, b: Self) -> Self {
                let a = self;
                by_register!(a, b => |simd| simd.$instruction(a, b))
            }
        }
    };
}

operator!(Add, add, add_f64s);
operator!(Sub, sub, sub_f64s);
operator!(Mul, mul, mul_f64s);
operator!(Div, div, div_f64s);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(crate) fn load(simd: S, lanes: &Lanes) -> Self {
        Self { simd, lanes: *lanes }
    }

    #[inline(always)]
    pub(crate) fn splat(simd: S, value: f64) -> Self {
        let mut lanes = Lanes::ZERO;
        for i in 0..registers::<S>() {
            S::as_mut_simd_f64s(&mut lanes.0).0[i] = simd.splat_f64s(value);
        }
        Self { simd, lanes }
    }

    #[inline(always)]
    pub(crate) fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    /// `self * b + c`.
    #[inline(always)]
    pub(crate) fn mul_add(self, b: Self, c: Self) -> Self {
        let a = self;
        by_register!(a, b, c => |simd| simd.mul_add_e_f64s(a, b, c))
    }

    /// `sum += self * factor`.
    #[inline(always)]
    pub(crate) fn accumulate(self, factor: Self, sum: &mut Lanes) {
        *sum = self.mul_add(factor, Self::load(self.simd, sum)).lanes;
    }

    #[inline(always)]
    pub(crate) fn min(self, b: Self) -> Self {
        let a = self;
        by_register!(a, b => |simd| simd.min_f64s(a, b))
    }

    #[inline(always)]
    pub(crate) fn max(self, b: Self) -> Self {
        let a = self;
        by_register!(a, b => |simd| simd.max_f64s(a, b))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        let a = self;
        by_register!(a => |simd| simd.abs_f64s(a))
    }

    #[inline(always)]
    pub(crate) fn sqrt(self) -> Self {
        let a = self;
        by_register!(a => |simd| simd.sqrt_f64s(a))
    }

    /// `yes` where `self < b`, and `no` elsewhere.
    #[inline(always)]
    pub(crate) fn if_less(self, b: Self, yes: Self, no: Self) -> Self {
        let a = self;
        by_register!(a, b, yes, no => |simd| simd.select_f64s(simd.less_than_f64s(a, b), yes, no))
    }

    /// `yes` where `self == b`, and `no` elsewhere.
    #[inline(always)]
    pub(crate) fn if_equal(self, b: Self, yes: Self, no: Self) -> Self {
        let a = self;
        by_register!(a, b, yes, no => |simd| simd.select_f64s(simd.equal_f64s(a, b), yes, no))
    }

    /// A bit for each lane where `self <= b`. A NaN gives none.
    #[inline(always)]
    pub(crate) fn at_most(self, b: Self) -> u32 {
        let mut mask = 0_u16;
        for lane in 0..LANES {
            mask |= u16::from(self.lanes.0[lane] <= b.lanes.0[lane]) << lane;
        }
        mask.into()
    }

    #[inline(always)]
    pub(crate) fn least(self) -> f64 {
        reduce!(self, min_f64s, reduce_min_f64s)
    }

    #[inline(always)]
    pub(crate) fn greatest(self) -> f64 {
        reduce!(self, max_f64s, reduce_max_f64s)
    }

    #[inline(always)]
    pub(crate) fn sum(self) -> f64 {
        reduce!(self, add_f64s, reduce_sum_f64s)
    }

    /// Applies a branch-free function to each lane, for the compiler to vectorise.
    #[inline(always)]
    pub(crate) fn map(mut self, function: impl Fn(f64) -> f64) -> Self {
        for lane in 0..LANES {
            self.lanes.0[lane] = function(self.lanes.0[lane]);
        }
        self
    }
}

/// The least value among groups of lanes that are offered in turn, and its position.
pub(crate) struct ArgMin<S> {
    values: Wide<S>,
    groups: Wide<S>,
}

impl<S: Simd> ArgMin<S> {
    #[inline(always)]
    pub(crate) fn new(simd: S) -> Self {
        Self { values: Wide::splat(simd, f64::INFINITY), groups: Wide::splat(simd, 0.0) }
    }

    #[inline(always)]
    pub(crate) fn offer(&mut self, group: usize, values: Wide<S>) {
        self.groups = values.if_less(self.values, values.constant(group as f64), self.groups);
        self.values = values.if_less(self.values, values, self.values);
    }

    /// The first position that holds the least value, and that value.
    #[inline(always)]
    pub(crate) fn finish(self) -> (usize, f64) {
        const INDICES: Lanes =
            Lanes([0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.]);
        let Self { values, groups } = self;
        let least = values.least();
        let positions =
            groups.mul_add(values.constant(LANES as f64), Wide::load(values.simd, &INDICES));
        let first = values.if_equal(values.constant(least), positions, values.constant(f64::MAX));
        (first.least() as usize, least)
    }
}
