//! Units that are an amount in some time, such as mm/day.

use crate::cadence::Cadence;
use crate::calendar::{Calendar, DAY, HOUR, Moment};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Per {
    Seconds(i64),
    Months(i64),
    /// The data's own step.
    Step,
}

const TIMES: [(Per, &str); 7] = [
    (Per::Seconds(1), "s sec second"),
    (Per::Seconds(60), "min minute"),
    (Per::Seconds(HOUR), "h hr hour"),
    (Per::Seconds(DAY), "d day dia jour tag 24h"),
    (Per::Months(1), "month mon mo mes"),
    (Per::Months(12), "year yr y a"),
    (Per::Step, "pentad dekad week 3h 3hr 6h 6hr step timestep"),
];

/// A kilogram of water on a square metre is a millimetre deep.
const MILLIMETRES: [&str; 5] = ["kgm-2", "kg/m2", "l/m2", "lm-2", "millimeters"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Rate {
    per: Per,
    /// The unit of what adds up.
    pub(crate) amount: String,
}

impl Rate {
    /// Reads `mm/day`, `mm per day`, `mm d-1`, `kg m**-2 s**-1` and the like.
    pub(crate) fn of(unit: &str) -> Option<Self> {
        let plain = unit.replace(" per ", "/").replace("**", "").replace(['^', '{', '}'], "");
        let plain = plain.replace('⁻', "-").replace('¹', "1").replace('²', "2");
        let (amount, time) = match plain.trim().strip_suffix("-1") {
            Some(rest) => rest.rsplit_once([' ', '.', '*', '·'])?,
            None => plain.rsplit_once('/')?,
        };
        let is_it = |name: &str| name.eq_ignore_ascii_case(time.trim());
        let (per, _) = TIMES.into_iter().find(|(_, names)| names.split(' ').any(is_it))?;
        let packed = amount.to_lowercase().replace([' ', '.', '*'], "");
        let amount = if MILLIMETRES.contains(&packed.as_str()) { "mm" } else { amount.trim() };
        Some(Self { per, amount: amount.to_owned() })
    }

    pub(crate) fn is_per_step(&self, cadence: Cadence) -> bool {
        self.per == Per::Step
            || matches!((self.per, cadence), (Per::Months(a), Cadence::Months(b)) if a == b)
    }

    /// What one unit of the rate adds up to in the step that holds a moment.
    pub(crate) fn duration(&self, cadence: Cadence, calendar: Calendar, moment: Moment) -> f64 {
        let length = |cadence: Cadence| cadence.seconds_at(calendar, moment);
        match (self.per, cadence) {
            (Per::Step, _) => 1.0,
            (Per::Seconds(seconds), _) => length(cadence) / seconds as f64,
            (Per::Months(months), Cadence::Months(own)) => own as f64 / months as f64,
            (Per::Months(months), _) => length(cadence) / length(Cadence::Months(months)),
        }
    }
}
