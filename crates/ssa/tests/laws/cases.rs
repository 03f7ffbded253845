//! The series that the laws are tried on. A failing one shrinks to fewer and plainer values.

use std::f64::consts::TAU;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

#[derive(Debug, Clone)]
pub struct Case {
    pub series: Vec<f64>,
    pub window: usize,
    /// At most 12, and at most the shorter side of the matrix.
    pub rank: usize,
}

fn wave(cycles: usize, period: usize, t: usize) -> f64 {
    (TAU * (cycles * t) as f64 / period as f64 + cycles as f64).sin()
}

fn periods() -> impl Strategy<Value = usize> {
    select(&[8, 12, 30, 60][..])
}

/// Noisy, noise-free, constant, zero or a spike, with any window.
fn of_any_length() -> impl Strategy<Value = (Vec<f64>, usize)> {
    let lengths = || 3..220_usize;
    let in_kelvin = (vec(-2.0..2.0, lengths()), periods()).prop_map(|(noise, period)| {
        let value = |(t, noise): (usize, f64)| 290.0 + 8.0 * wave(1, period, t) + noise;
        noise.into_iter().enumerate().map(value).collect()
    });
    let noise_free = (lengths(), periods()).prop_map(|(len, period)| {
        (0..len).map(|t| 0.01 * t as f64 + wave(1, period, t) + 0.3 * wave(3, period, t)).collect()
    });
    let constant = (select(&[0.0, 7.5][..]), lengths()).prop_map(|(level, len)| vec![level; len]);
    let spike = (lengths(), any::<Index>())
        .prop_map(|(len, spike)| (0..len).map(|t| f64::from(t == spike.index(len))).collect());
    let series = prop_oneof![vec(-2.0..2.0, lengths()), in_kelvin, noise_free, constant, spike];
    (series, any::<Index>()).prop_map(|(series, window): (Vec<f64>, Index)| {
        let window = 2 + window.index(series.len() - 2);
        (series, window)
    })
}

/// Sines that fit both sides of the matrix, so that their singular values tie exactly.
fn with_ties() -> impl Strategy<Value = (Vec<f64>, usize)> {
    let whole = (-4..=4).prop_map(f64::from);
    let sizes = prop_oneof![Just(vec![1.0; 3]), vec(-2.0..2.0, 29), vec(whole, 29)];
    (sizes, periods(), 1..=3_usize, 1..=3_usize).prop_map(|(sizes, period, down, across)| {
        let value = |t: usize| {
            sizes.iter().zip(1..period / 2).map(|(size, k)| size * wave(k, period, t)).sum()
        };
        ((0..(down + across) * period - 1).map(value).collect(), down * period)
    })
}

pub fn cases() -> impl Strategy<Value = Case> {
    let series = prop_oneof![2 => of_any_length(), 1 => with_ties()];
    (series, any::<Index>()).prop_map(|((series, window), rank)| {
        let rank = 1 + rank.index(window.min(series.len() - window + 1).min(12));
        Case { series, window, rank }
    })
}

/// One to three damped sines of well separated periods, by falling modulus.
#[derive(Debug, Clone)]
pub struct DampedSines {
    pub series: Vec<f64>,
    pub periods: Vec<f64>,
    pub moduli: Vec<f64>,
}

impl DampedSines {
    pub fn rank(&self) -> usize {
        2 * self.periods.len()
    }
}

pub fn damped_sines() -> impl Strategy<Value = DampedSines> {
    vec((1.0..1.4, 0.0..0.9, 0.0..TAU), 1..=3).prop_map(|sines| {
        let mut all = DampedSines { series: vec![0.0; 260], periods: vec![], moduli: vec![] };
        for (i, (stretch, damping, phase)) in sines.into_iter().enumerate() {
            let period: f64 = [3.0, 6.5, 15.0][i] * stretch;
            let modulus: f64 = 1.001 - 0.002 * (i as f64 + damping);
            for (value, t) in all.series.iter_mut().zip(0..) {
                let angle: f64 = TAU * f64::from(t) / period + phase;
                *value += modulus.powi(t) * angle.sin() / (1 + i) as f64;
            }
            all.periods.push(period);
            all.moduli.push(modulus);
        }
        all
    })
}
