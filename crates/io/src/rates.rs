//! What a rate, such as mm/day, adds up to in a step of a file's calendar.

use isoclime::features::{Per, Rate};

use crate::cadence::Cadence;
use crate::calendar::{Calendar, Moment};

pub(crate) fn is_per_step(rate: &Rate, cadence: Cadence) -> bool {
    rate.per == Per::Step
        || matches!((rate.per, cadence), (Per::Months(a), Cadence::Months(b)) if a == b)
}

/// What one unit of the rate adds up to in the step that holds a moment.
pub(crate) fn duration(rate: &Rate, cadence: Cadence, calendar: Calendar, moment: Moment) -> f64 {
    let length = |cadence: Cadence| cadence.seconds_at(calendar, moment);
    match (rate.per, cadence) {
        (Per::Step, _) => 1.0,
        (Per::Seconds(seconds), _) => length(cadence) / seconds as f64,
        (Per::Months(months), Cadence::Months(own)) => own as f64 / months as f64,
        (Per::Months(months), _) => length(cadence) / length(Cadence::Months(months)),
    }
}
