//! Records that hold the same months of each year, and no others.

use isoclime::features::TimeAxis;

use crate::error::listing;

/// The months of an axis in which there are values.
pub(crate) struct Season {
    pub(crate) axis: TimeAxis,
    /// Where its steps lie on the whole axis.
    pub(crate) positions: Vec<usize>,
}

impl Season {
    /// `None` unless some months have no value in any year, and the others have one in several.
    pub(crate) fn of(whole: TimeAxis, has_value: &[bool]) -> Option<Self> {
        let month_at = |position: usize| whole.date(position).1;
        let filled = || (0..whole.len()).filter(|&position| has_value[position]);
        let years_with = |month: usize| filled().filter(|&at| month_at(at) == month).count();
        let months: Vec<usize> =
            whole.months()?.into_iter().filter(|&own| years_with(own) > 0).collect();
        if months.len() == 12 || months.iter().any(|&month| years_with(month) < 2) {
            return None;
        }
        let positions: Vec<usize> =
            (0..whole.len()).filter(|&at| months.contains(&month_at(at))).collect();
        let (year, month) = whole.date(*positions.first()?);
        let axis = TimeAxis::of_months(year, month, &months, positions.len()).ok()?;
        Some(Self { axis, positions })
    }

    pub(crate) fn note(&self) -> String {
        let months = listing(self.axis.months().unwrap_or_default());
        format!("there are values only in the months {months}, so those make up a year here")
    }
}
