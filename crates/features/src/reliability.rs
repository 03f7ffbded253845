//! How much of a feature's spread between series is signal.

/// A feature's spread between series, beside what sampling noise alone would give.
///
/// ```
/// let signal = isoclime_features::Signal { spread: 2.0, sampling_error: 1.0 };
/// assert_eq!(signal.reliability(), 0.75);
/// assert!(!signal.exceeds_noise());
/// ```
#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Signal {
    /// The standard deviation between series.
    pub spread: f64,
    /// From [`Features::sampling_errors`](crate::Features::sampling_errors).
    pub sampling_error: f64,
}

impl Signal {
    /// The spread in sampling errors; 0 if there is none.
    pub fn ratio(&self) -> f64 {
        if self.spread > 0.0 { self.spread / self.sampling_error } else { 0.0 }
    }

    /// The share of the variance between series that is not noise, from 0 to 1.
    pub fn reliability(&self) -> f64 {
        (1.0 - self.ratio().powi(-2)).max(0.0)
    }

    /// Whether the spread is above three sampling errors. Weather is correlated in space, so its
    /// noise can spread series by well over one.
    pub fn exceeds_noise(&self) -> bool {
        self.ratio() > 3.0
    }
}
