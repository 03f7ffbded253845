//! Units that are an amount in some time, such as mm/day.

pub(super) const DAY: i64 = 86_400;

/// The time of a rate.
#[doc(hidden)]
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Per {
    Seconds(i64),
    Months(i64),
    /// The data's own step.
    Step,
}

const TIMES: [(Per, &str); 7] = [
    (Per::Seconds(1), "s sec second"),
    (Per::Seconds(60), "min minute"),
    (Per::Seconds(3600), "h hr hour"),
    (Per::Seconds(DAY), "d day dia jour tag 24h"),
    (Per::Months(1), "month mon mo mes"),
    (Per::Months(12), "year yr y a"),
    (Per::Step, "pentad dekad week 3h 3hr 6h 6hr step timestep"),
];

/// Each depth in millimetres. A kilogram of water on a square metre is a millimetre deep.
const DEPTHS: [(f64, &str); 4] = [
    (1.0, "mm millimeter millimeters millimetre millimetres kgm-2 kg/m2 l/m2 lm-2"),
    (10.0, "cm centimeter centimeters centimetre centimetres"),
    (25.4, "in inch inches"),
    (1000.0, "m meter meters metre metres"),
];

/// Rates that are also written without a space.
const RUN_TOGETHER: [(&str, &str); 4] =
    [("kgm-2s-1", "mm/s"), ("mms-1", "mm/s"), ("mmday-1", "mm/d"), ("mmd-1", "mm/d")];

/// A unit, split into what adds up and the time that it takes.
#[doc(hidden)]
#[derive(Debug, Clone, PartialEq)]
pub struct Rate {
    pub per: Per,
    pub amount: String,
}

fn with_plain_powers(unit: &str) -> String {
    let plain = unit.replace(" per ", "/").replace("**", "").replace(['^', '{', '}'], "");
    plain.replace('⁻', "-").replace('¹', "1").replace('²', "2")
}

/// The millimetres in a unit of depth.
pub(super) fn millimetres(unit: &str) -> Option<f64> {
    let packed = with_plain_powers(unit).to_lowercase().replace([' ', '.', '*'], "");
    let found = DEPTHS.into_iter().find(|(_, names)| names.split(' ').any(|name| name == packed));
    found.map(|(millimetres, _)| millimetres)
}

impl Rate {
    /// Reads `mm/day`, `mm per day`, `mm d-1`, `kg m**-2 s**-1` and the like.
    pub fn of(unit: &str) -> Option<Self> {
        let plain = with_plain_powers(unit);
        let known = RUN_TOGETHER.iter().find(|(packed, _)| plain.eq_ignore_ascii_case(packed));
        let plain = known.map_or(plain.trim(), |(_, apart)| apart);
        let (amount, time) = match plain.strip_suffix("-1") {
            Some(rest) => rest.rsplit_once([' ', '.', '*', '·'])?,
            None => plain.rsplit_once('/')?,
        };
        let is_it = |name: &str| name.eq_ignore_ascii_case(time.trim());
        let (per, _) = TIMES.into_iter().find(|(_, names)| names.split(' ').any(is_it))?;
        let amount = if millimetres(amount) == Some(1.0) { "mm" } else { amount.trim() };
        Some(Self { per, amount: amount.to_owned() })
    }
}
