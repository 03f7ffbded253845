//! The truncated solver: Golub-Kahan-Lanczos bidiagonalisation with thick restarts.
//!
//! With A the trajectory matrix turned so that it is no taller than wide, the bases U and V keep
//! `A' U = V B`. The singular triples of the small B then approximate the leading ones of A.

use crate::basis::Basis;
use crate::correlation::Scratch;
use crate::embedding::Trajectory;
use crate::error::Result;
use crate::ritz::Projection;
use crate::svd::Triples;
use crate::vector::{add_scaled, dot, norm, scale};

/// Lengths below this share of the largest singular value are rounding.
const ROUNDING: f64 = 8.0 * f64::EPSILON;
/// V stays orthogonal by itself, but for the small overlaps left in U, which its recurrence
/// magnifies. It is put right when the magnification may have reached this. That keeps V orthogonal
/// to about 1e-8: enough for the singular values, while the vectors are straightened at the end.
const MOST_DRIFT: f64 = 2e5;
const MAX_RESTARTS: usize = 500;

/// How many vectors each basis may hold: roomy while that is cheap, else in step with the rank.
pub(crate) fn capacity(trajectory: &Trajectory, rank: usize) -> usize {
    let cheap = ((1 << 21) / (trajectory.window() + trajectory.columns())).min(4 * rank + 64);
    cheap.max(2 * rank + 20).min(trajectory.max_rank())
}

/// Memory that one decomposition after another can share.
#[derive(Default)]
pub(crate) struct Workspace {
    pub(crate) scratch: Scratch,
    u: Basis,
    v: Basis,
}

pub(crate) fn solve(
    trajectory: &Trajectory,
    rank: usize,
    tolerance: f64,
    workspace: &mut Workspace,
) -> Result<Triples> {
    let mut lanczos = Lanczos::new(trajectory, rank, tolerance, workspace);
    let mut ritz = lanczos.converge(rank)?;
    while ritz.converged && lanczos.may_have_missed(&ritz, rank) {
        lanczos.restart(&ritz, rank, 0.0);
        let before = std::mem::replace(&mut ritz, lanczos.converge(rank + 1)?).sigma;
        let slack = |i: usize| tolerance * before[i] + ROUNDING * before[0];
        if (0..rank).all(|i| ritz.sigma[i] <= before[i] + slack(i)) {
            break;
        }
    }
    lanczos.u.rotate(ritz.right.leading(rank));
    lanczos.v.rotate(ritz.left.leading(rank));
    // What drift V has left lies along the triples of larger values, which come first.
    lanczos.v.straighten();
    let short = lanczos.u.take();
    let long = lanczos.v.take();
    let (left, right) = if lanczos.matrix.turned { (long, short) } else { (short, long) };
    ritz.sigma.truncate(rank);
    Ok(Triples { left, right, ..ritz })
}

struct Wide<'a> {
    trajectory: &'a Trajectory,
    turned: bool,
    scratch: &'a mut Scratch,
}

impl Wide<'_> {
    fn multiply(&mut self, transposed: bool, vector: &[f64], out: &mut [f64]) {
        if transposed == self.turned {
            self.trajectory.multiply(vector, out, self.scratch);
        } else {
            self.trajectory.multiply_transposed(vector, out, self.scratch);
        }
    }
}

struct Lanczos<'a> {
    matrix: Wide<'a>,
    u: &'a mut Basis,
    v: &'a mut Basis,
    b: Projection,
    /// The unit vector that joins U next, and room for the one that joins V.
    next_u: Vec<f64>,
    next_v: Vec<f64>,
    capacity: usize,
    tolerance: f64,
    largest: f64,
    /// That magnification for the latest vector of V, and the most for any.
    drift: f64,
    worst_drift: f64,
    /// Locking drops a residual that V's recurrence relies on to stay orthogonal.
    locked: bool,
    draws: u64,
}

impl<'a> Lanczos<'a> {
    fn new(
        trajectory: &'a Trajectory,
        rank: usize,
        tolerance: f64,
        space: &'a mut Workspace,
    ) -> Self {
        let (short, capacity) = (trajectory.max_rank(), capacity(trajectory, rank));
        let long = trajectory.window() + trajectory.columns() - short;
        let Workspace { scratch, u, v } = space;
        u.reset(short, capacity);
        v.reset(long, capacity);
        // A stretch of the series already lies mostly in the leading subspace.
        let mut next_u = trajectory.values[..short].to_vec();
        let randomness = 0.1 * norm(&next_u).max(1e-3);
        u.new_direction(&mut next_u, randomness, 0);
        Self {
            matrix: Wide { trajectory, turned: short < trajectory.window(), scratch },
            u,
            v,
            b: Projection::default(),
            next_u,
            next_v: vec![0.0; long],
            capacity,
            tolerance,
            largest: trajectory.centering.size,
            drift: 0.0,
            worst_drift: 0.0,
            locked: false,
            draws: 0,
        }
    }

    fn is_complete(&self) -> bool {
        self.u.len() == self.next_u.len()
    }

    /// Extends the bases until the leading `wanted` triples have converged.
    fn converge(&mut self, wanted: usize) -> Result<Triples> {
        // Beside a step on long vectors, the SVD of B costs nothing.
        let always = self.next_v.len() > 16 * self.capacity.pow(2);
        let mut next_check = (if always { wanted } else { 2 * wanted + 1 }).max(self.b.kept + 1);
        let (mut slowest, mut restarts) = (None, 0);
        loop {
            self.step();
            let (len, full) = (self.b.len(), self.b.len() == self.capacity);
            let promising = self.b.kept == 0
                && slowest
                    .is_some_and(|sigma| self.b.estimate_residual(sigma) <= self.allowance(sigma));
            if !(full || promising || len >= next_check) {
                continue;
            }
            let keep = if full { (wanted + (len - wanted) / 3).min(len) } else { wanted };
            let mut ritz = self.b.svd(keep)?;
            self.largest = self.largest.max(ritz.sigma[0]);
            let coupling = self.b.couplings[len - 1];
            slowest = (0..wanted)
                .rfind(|&i| {
                    (coupling * ritz.left[(len - 1, i)]).abs() > self.allowance(ritz.sigma[i])
                })
                .map(|i| ritz.sigma[i]);
            if slowest.is_none() || restarts == MAX_RESTARTS {
                ritz.converged = slowest.is_none();
                return Ok(ritz);
            }
            if full {
                self.restart(&ritz, keep, coupling);
                restarts += 1;
            }
            let len = self.b.len();
            next_check = len
                + if always {
                    1
                } else if self.b.kept == 0 {
                    3 * len / 4
                } else {
                    len / 8 + 1
                };
        }
    }

    fn allowance(&self, sigma: f64) -> f64 {
        self.tolerance * sigma + ROUNDING * self.largest
    }

    /// Adds one vector to each basis. Where the recurrence breaks down, as it does on a series of
    /// finite rank, B gets a zero and the basis a random direction.
    fn step(&mut self) {
        let j = self.b.len();
        self.u.push(&self.next_u);
        self.matrix.multiply(true, &self.next_u, &mut self.next_v);
        let coupled = if j == self.b.kept { 0..j } else { j - 1..j };
        for i in coupled.clone() {
            add_scaled(&mut self.next_v, -self.b.couplings[i], self.v.vector(i));
        }
        let mut alpha = norm(&self.next_v);
        self.largest = self.largest.max(alpha);
        let inherited = norm(&self.b.couplings[coupled]) * self.drift;
        self.drift = self.largest.hypot(inherited) / alpha;
        if self.locked || !(0.0..MOST_DRIFT).contains(&self.drift) {
            (alpha, self.drift) =
                (self.v.orthogonalize(&mut self.next_v), self.worst_drift.max(1.0));
        }
        self.worst_drift = self.worst_drift.max(self.drift);
        let floor = f64::EPSILON * self.largest;
        let alpha = normalize(self.v, &mut self.next_v, alpha, floor, &mut self.draws);
        self.v.push(&self.next_v);

        let mut beta = 0.0;
        if !self.is_complete() {
            self.matrix.multiply(false, &self.next_v, &mut self.next_u);
            add_scaled(&mut self.next_u, -alpha, self.u.vector(j));
            beta = self.u.orthogonalize(&mut self.next_u);
            self.largest = self.largest.max(beta);
            beta = normalize(self.u, &mut self.next_u, beta, floor, &mut self.draws);
        }
        self.b.diagonal.push(alpha);
        self.b.couplings.push(beta);
    }

    /// Shrinks the bases to the leading `keep` triples. A `coupling` of 0 locks them.
    fn restart(&mut self, ritz: &Triples, keep: usize, coupling: f64) {
        let last = self.b.len() - 1;
        self.u.rotate(ritz.right.leading(keep));
        self.v.rotate(ritz.left.leading(keep));
        self.b = Projection {
            diagonal: ritz.sigma[..keep].to_vec(),
            couplings: (0..keep).map(|i| coupling * ritz.left[(last, i)]).collect(),
            kept: keep,
        };
        self.drift = self.worst_drift;
        self.locked |= coupling == 0.0;
    }

    /// Whether a singular value above the last one found may lie outside U. If so, `next_u` is
    /// left pointing towards it.
    ///
    /// One start vector sees only one copy of a repeated value, and a pure sine has two. The other
    /// copy is close to a shift of the first, so a few steps from that shift either meet a large
    /// value or prove, by the Chebyshev-Markov inequality, that the shift holds next to none of it.
    fn may_have_missed(&mut self, ritz: &Triples, rank: usize) -> bool {
        if self.is_complete() || rank == 1 {
            return false;
        }
        let mut probe = vec![0.0; self.next_u.len()];
        for j in 0..self.u.len() {
            let weight: f64 = (0..rank).map(|i| ritz.right[(j, i)]).sum();
            add_scaled(&mut probe[1..], weight, self.u.vector(j));
        }
        self.draws += 1;
        self.u.new_direction(&mut probe, 0.01, self.draws);
        self.next_u.copy_from_slice(&probe);

        let threshold = (ritz.sigma[rank - 1] + self.allowance(ritz.sigma[rank - 1])).powi(2);
        let proof = (1e3 * probe.len() as f64).sqrt().min(1e4);
        let (mut previous, mut image) = (vec![0.0; probe.len()], vec![0.0; probe.len()]);
        let (mut beta, mut earlier, mut polynomial) = (0.0, 0.0, 1.0);
        for _ in 0..self.capacity {
            self.matrix.multiply(true, &probe, &mut self.next_v);
            let alpha = dot(&self.next_v, &self.next_v);
            let grown = (threshold - alpha) * polynomial - beta * earlier;
            if grown < 0.0 {
                return true;
            }
            self.matrix.multiply(false, &self.next_v, &mut image);
            add_scaled(&mut image, -alpha, &probe);
            add_scaled(&mut image, -beta, &previous);
            beta = self.u.orthogonalize(&mut image);
            if grown >= proof * beta {
                return false;
            }
            (earlier, polynomial) = (polynomial, grown / beta);
            scale(&mut image, beta.recip());
            (previous, probe, image) = (probe, image, previous);
        }
        true
    }
}

/// Scales `vector` from `length` to 1 and returns `length`; or, if that is only rounding, draws a
/// new direction and returns 0.
fn normalize(basis: &Basis, vector: &mut [f64], length: f64, floor: f64, draws: &mut u64) -> f64 {
    if length > floor {
        scale(vector, length.recip());
        return length;
    }
    *draws += 1;
    vector.fill(0.0);
    basis.new_direction(vector, 1.0, *draws);
    0.0
}
