//! How often a long Lanczos vector must be checked against its whole basis.
//!
//! Rounding grows back quickly only along the first vectors, which hold the large singular values,
//! so those are checked at every step. For the others two full steps, as many as the recurrence
//! remembers, are followed by a rest that lengthens while they stay clean.

/// Overlaps that grow to this in one step mark a vector as restless.
const RESTLESS: f64 = 5e-13;
/// A rest lengthens while it leaves overlaps under this, and ends at a hundred times as much.
const CLEAN: f64 = 5e-12;
const LONGEST_REST: usize = 5;

#[derive(Default)]
pub(crate) struct Pace {
    /// The number of leading vectors that are always checked.
    pub(crate) restless: usize,
    pub(crate) step: usize,
    rest: usize,
    /// The largest overlap that the latest rest left.
    left: f64,
}

impl Pace {
    pub(crate) fn is_resting(&mut self) -> bool {
        if self.step >= 2 + self.rest {
            self.step = 0;
        }
        self.step >= 2
    }

    /// Takes the relative overlaps of a full step.
    pub(crate) fn observe(
        &mut self,
        overlaps: impl DoubleEndedIterator<Item = f64> + ExactSizeIterator + Clone,
    ) {
        if self.step == 0 {
            self.left = overlaps.clone().skip(self.restless).fold(0.0, f64::max);
        }
        if self.rest == 0 {
            let last = overlaps.clone().rposition(|overlap| overlap > RESTLESS);
            self.restless = last.map_or(0, |last| last + 1);
        }
        if self.step == 1 {
            self.rest = match self.left {
                _ if self.restless + 4 > overlaps.len() => 0,
                left if left < CLEAN => (self.rest + 1).min(LONGEST_REST),
                left if left < 100.0 * CLEAN => self.rest.saturating_sub(1),
                _ => 0,
            };
        }
    }
}
