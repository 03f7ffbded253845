//! Numbers as people read them.

use isoclime::features::Trend;
use isoclime::validity::{GapChoice, KChoice};

/// A number to about four significant digits, or a dash for none.
pub fn rounded(value: impl Into<Option<f64>>) -> String {
    match value.into().filter(|value| !value.is_nan()) {
        None => "-".into(),
        Some(0.0) => "0".into(),
        Some(value) if !(1e-3..1e7).contains(&value.abs()) => format!("{value:.2e}"),
        Some(value) => {
            let decimals = (3.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as usize;
            format!("{value:.decimals$}")
        }
    }
}

/// A value, or a dash for none.
pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or("-".into(), |value| value.to_string())
}

/// As [`rounded`], with more digits if values that span only `range` would look the same.
pub(crate) fn resolved(value: f64, range: f64) -> String {
    if !(1e-4..0.02 * value.abs()).contains(&range) {
        return rounded(value);
    }
    let decimals = (2.0 - range.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

/// A share or an index to two decimals.
pub(crate) fn fixed(value: f64) -> String {
    format!("{value:.2}")
}

pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

pub(crate) fn signed(value: f64) -> String {
    if (0.01..10.0).contains(&value.abs()) {
        return format!("{value:+.3}");
    }
    let sign = if value > 0.0 { "+" } else { "" };
    format!("{sign}{}", rounded(value))
}

pub(crate) fn interval(trend: Option<Trend>) -> String {
    or_dash(trend.map(|trend| format!("{} to {}", signed(trend.low), signed(trend.high))))
}

pub(crate) fn gap_vote(choice: &KChoice) -> String {
    or_dash(choice.gap_choice().map(|vote| match vote {
        GapChoice::K(k) => k.to_string(),
        GapChoice::NoClusters => "no clusters".to_owned(),
        _ => "undecided".to_owned(),
    }))
}
