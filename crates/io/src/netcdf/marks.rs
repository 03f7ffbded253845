//! Numbers that mark a missing value, though the file does not declare them.

use std::sync::atomic::{AtomicUsize, Ordering};

use crate::table::SURE_MARKS;

/// Marks are compared in single precision, in which files mostly hold them.
pub(super) struct Marks {
    values: Vec<f32>,
    /// No mark lies strictly between these.
    plain: (f32, f32),
    found: AtomicUsize,
}

impl Marks {
    pub(super) fn with(named: &[f64]) -> Self {
        let values: Vec<f32> =
            SURE_MARKS.iter().chain(&[1e20, -1e20]).chain(named).map(|&mark| mark as f32).collect();
        let plain = if named.is_empty() { (-999.0, 1e20) } else { (0.0, 0.0) };
        Self { values, plain, found: AtomicUsize::new(0) }
    }

    /// Replaces the marks by NaN.
    pub(super) fn blank(&self, values: &mut [f64]) {
        let is_unusual =
            |value: f64| (value as f32 <= self.plain.0) | (value as f32 >= self.plain.1);
        if values.iter().fold(false, |any, &value| any | is_unusual(value)) {
            let marked = values
                .iter_mut()
                .filter(|value| is_unusual(**value) && self.values.contains(&(**value as f32)));
            self.found.fetch_add(marked.map(|value| *value = f64::NAN).count(), Ordering::Relaxed);
        }
    }

    pub(super) fn note(self, variable: &str) -> Option<String> {
        let found = self.found.into_inner();
        (found > 0).then(|| format!("{variable}: {found} marks such as -9999, which the file does not declare, were read as missing"))
    }
}
