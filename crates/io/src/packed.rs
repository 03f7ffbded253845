//! The numbers that a file stores, and how they become values. Grids stay packed until a series is
//! asked for, which takes a half or a quarter of the room and of the copying.

use rayon::prelude::*;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Unpacking {
    /// The numbers for a missing value. None is NaN, which needs no test.
    pub(crate) fill: Option<f64>,
    pub(crate) other_marks: Vec<f64>,
    /// The least and greatest valid number.
    pub(crate) valid: [f64; 2],
    pub(crate) scale: f64,
    pub(crate) offset: f64,
}

impl Unpacking {
    pub(crate) const NONE: Self = Self {
        fill: None,
        other_marks: Vec::new(),
        valid: [f64::NEG_INFINITY, f64::INFINITY],
        scale: 1.0,
        offset: 0.0,
    };

    /// A number that unpacks as missing.
    pub(crate) fn gap<T: Number>(&self) -> T {
        T::nearest(self.fill.unwrap_or(f64::NAN))
    }

    #[inline(always)]
    pub(crate) fn unpack<T: Number>(&self, numbers: &[T], out: &mut [f64]) {
        let Self { valid: [least, most], scale, offset, .. } = *self;
        let fill = self.fill.unwrap_or(f64::NAN);
        for (out, &number) in out.iter_mut().zip(numbers) {
            let number: f64 = number.into();
            let is_missing = (number == fill) | (number < least) | (number > most);
            *out = if is_missing { f64::NAN } else { number * scale + offset };
        }
        for &mark in &self.other_marks {
            for (out, &number) in out.iter_mut().zip(numbers) {
                *out = if number.into() == mark { f64::NAN } else { *out };
            }
        }
    }

    pub(crate) fn value<T: Number>(&self, number: T) -> f64 {
        let mut value = [0.0];
        self.unpack(&[number], &mut value);
        value[0]
    }
}

pub(crate) trait Number: bytemuck::Pod + Into<f64> + Send + Sync {
    fn nearest(value: f64) -> Self;
    fn wrap(numbers: Vec<Self>) -> Numbers;
}

pub(crate) enum Numbers {
    Short(Vec<i16>),
    Single(Vec<f32>),
    Double(Vec<f64>),
}

macro_rules! number {
    ($($type:ty => $variant:ident),*) => {$(
        impl Number for $type {
            fn nearest(value: f64) -> Self {
                value as Self
            }

            fn wrap(numbers: Vec<Self>) -> Numbers {
                Numbers::$variant(numbers)
            }
        }
    )*};
}
number!(i16 => Short, f32 => Single, f64 => Double);

/// Turns maps into the series of their cells, a tile of both at a time so that each line of the
/// cache is used whole.
pub(crate) fn transpose<T: Number>(maps: &[&[T]], out: &mut [T]) {
    const CELLS: usize = 64;
    const STEPS: usize = 8;
    let steps = maps.len();
    let (groups, rest) = maps.as_chunks::<STEPS>();
    out.par_chunks_mut(CELLS * steps).enumerate().for_each(|(strip, out)| {
        let cells = strip * CELLS..strip * CELLS + out.len() / steps;
        for (group, maps) in groups.iter().enumerate() {
            let maps = maps.map(|map| &map[cells.clone()]);
            for cell in 0..cells.len() {
                out[cell * steps + group * STEPS..][..STEPS]
                    .copy_from_slice(&maps.map(|map| map[cell]));
            }
        }
        for (step, map) in (steps - rest.len()..).zip(rest) {
            for (cell, &number) in map[cells.clone()].iter().enumerate() {
                out[cell * steps + step] = number;
            }
        }
    });
}
