//! Numbers as people write them, and the marks for none.

pub(super) use crate::decimal_mark::DecimalMark;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// A number, and the decimal mark that its spelling proves.
    Number(f64, Option<DecimalMark>),
    /// Such as `1,234`: its value if its one mark is decimal, if it groups thousands, and that mark.
    Either(f64, f64, DecimalMark),
    Missing,
    /// Rain too slight to measure.
    Trace,
    /// A value that its agency found to be wrong.
    Rejected,
    Text,
}

/// What a format with flags of quality puts for a value that failed.
pub(super) const REJECTED: &str = "\u{1}";
/// Marks after a number, for an estimate or another instrument.
pub(super) const FLAGS: [char; 5] = ['*', '#', '$', '†', '|'];
const POWERS_OF_TEN: [f64; 15] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

const MISSING: &str =
    "na n/a n.a. nan -nan null none nil nd n/d missing m . ? #n/a #nv #n/d #na <na> \\n";

/// Nearly every cell is empty, or a few digits with perhaps a sign and the decimal `mark`. Both the
/// digits and the power of ten are then exact, so their quotient is the nearest number. Three
/// decimals could be thousands, unless the mark `is_sure`.
#[inline(always)]
pub(super) fn read_plain(cell: &[u8], mark: u8, is_sure: bool) -> Option<f64> {
    let Some(&first) = cell.first() else { return Some(f64::NAN) };
    let digits = &cell[usize::from(first == b'-')..];
    if digits.len() > POWERS_OF_TEN.len() || !digits.last()?.is_ascii_digit() {
        return None;
    }
    let mut whole = 0_i64;
    let mut decimals = 0;
    for (at, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            whole = 10 * whole + i64::from(byte - b'0');
        } else if byte == mark && decimals == 0 {
            decimals = digits.len() - 1 - at;
        } else {
            return None;
        }
    }
    let value = whole as f64 / POWERS_OF_TEN[decimals];
    (is_sure || decimals != 3).then_some(if first == b'-' { -value } else { value })
}

#[inline]
pub(super) fn read(cell: &str) -> Reading {
    let bytes = cell.as_bytes();
    let may_group = (5..=8).contains(&bytes.len()) && bytes[bytes.len() - 4] == b'.';
    match fast_float2::parse::<f64, _>(cell) {
        Ok(value) if value.is_finite() && !may_group => Reading::Number(value, None),
        Ok(value) if (1.0..1000.0).contains(&value.abs()) && is_plain_group(cell) => {
            Reading::Either(value, (1000.0 * value).round(), DecimalMark::Point)
        }
        _ if cell.is_empty() => Reading::Missing,
        _ if cell == REJECTED => Reading::Rejected,
        _ => read_slowly(cell),
    }
}

/// Three decimals are common enough to be spared the slow way.
fn is_plain_group(cell: &str) -> bool {
    !cell.trim_start_matches('-').starts_with(['0', '+']) && !cell.contains(['e', 'E'])
}

/// The decimal mark that a cell proves.
pub(super) fn evidence(cell: &str) -> Option<DecimalMark> {
    if let Reading::Number(_, mark) = read_slowly(cell) { mark } else { None }
}

fn read_slowly(cell: &str) -> Reading {
    let cell = cell.trim_end_matches(FLAGS).trim_end();
    let (negative, unsigned) = match cell.strip_prefix(['-', '−', '–']) {
        Some(rest) => (true, rest),
        None => (false, cell.strip_prefix('+').unwrap_or(cell)),
    };
    let sign = if negative { -1.0 } else { 1.0 };
    match read_unsigned(unsigned) {
        Some(Reading::Number(value, mark)) => Reading::Number(sign * value, mark),
        Some(Reading::Either(decimal, grouped, mark)) => {
            Reading::Either(sign * decimal, sign * grouped, mark)
        }
        _ if cell.chars().all(|c| "-–—*".contains(c))
            || MISSING.split(' ').any(|mark| cell.eq_ignore_ascii_case(mark)) =>
        {
            Reading::Missing
        }
        _ if ["ip", "t", "tr", "trace"].iter().any(|mark| cell.eq_ignore_ascii_case(mark)) => {
            Reading::Trace
        }
        _ => Reading::Text,
    }
}

fn read_unsigned(text: &str) -> Option<Reading> {
    let is_grouping = |c: char| ".,' \u{a0}\u{202f}’".contains(c);
    let (digits, exponent) = text.split_at(text.find(['e', 'E']).unwrap_or(text.len()));
    if text.len() > 400 || !digits.chars().all(|c| c.is_ascii_digit() || is_grouping(c)) {
        return None;
    }
    // The value with the decimal mark at `point`, if all before it is grouped in threes.
    let value = |point: usize| {
        let whole = &digits[..point];
        let fraction = digits.get(point + 1..).unwrap_or("");
        let mut marks = whole.chars().filter(|&c| is_grouping(c));
        let mut groups = whole.split(is_grouping);
        let first = groups.next()?;
        if let Some(mark) = marks.next() {
            let leads = (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && !digits[point..].starts_with(mark);
            (leads && marks.all(|other| other == mark) && groups.all(|group| group.len() == 3))
                .then_some(())?;
        }
        let mut plain: String = whole.chars().filter(char::is_ascii_digit).collect();
        plain.extend([".", fraction, exponent]);
        fast_float2::parse::<f64, _>(plain).ok().filter(|value| value.is_finite())
    };
    let Some(last) = digits.rfind(['.', ',']) else {
        return value(digits.len()).map(|value| Reading::Number(value, None));
    };
    let [mark, other] = if digits[last..].starts_with('.') {
        [DecimalMark::Point, DecimalMark::Comma]
    } else {
        [DecimalMark::Comma, DecimalMark::Point]
    };
    Some(match (value(last), if exponent.is_empty() { value(digits.len()) } else { None }) {
        (Some(decimal), Some(grouped)) => Reading::Either(decimal, grouped, mark),
        (Some(decimal), None) => Reading::Number(decimal, Some(mark)),
        (None, grouped) => Reading::Number(grouped?, Some(other)),
    })
}

#[cfg(test)]
mod tests {
    use super::{DecimalMark::*, Reading::*, *};
    use proptest::prelude::*;

    #[test]
    fn spellings() {
        assert_eq!(read("-.1"), Number(-0.1, None));
        assert_eq!(read("−0,5"), Number(-0.5, Some(Comma)));
        assert_eq!(read("0.125"), Number(0.125, Some(Point)));
        assert_eq!(read("1,5E-3"), Number(0.0015, Some(Comma)));
        assert_eq!(read("1.234.567"), Number(1_234_567.0, Some(Comma)));
        assert_eq!(read("-1,234"), Either(-1.234, -1234.0, Comma));
        assert_eq!(read("12.345"), Either(12.345, 12_345.0, Point));
        assert_eq!(["", "NaN", "n/a", "--", "#N/A"].map(read), [Missing; 5]);
        assert_eq!(
            ["inf", "1e999", "1.2.3", "12,34,5", "1 2", "--1", "3 °C", ",", "e5"].map(read),
            [Text; 9]
        );
    }

    proptest! {
        #![proptest_config(isoclime_test_support::seeded(2000))]

        #[test]
        fn every_style_reads_back(whole in 0_u64..10_000_000_000, fraction in "[0-9]{1,5}", negative: bool, style in 0_usize..6) {
            let (group, mark) = [("", "."), ("", ","), (",", "."), (".", ","), ("\u{a0}", ","), ("'", ".")][style];
            let digits = whole.to_string().into_bytes();
            let groups: Vec<_> = digits.rchunks(3).rev().map(String::from_utf8_lossy).collect();
            let sign = if negative { "-" } else { "" };
            let expected: f64 = format!("{sign}{whole}.{fraction}").parse()?;
            let (Number(value, _) | Either(value, ..)) = read(&format!("{sign}{}{mark}{fraction}", groups.join(group))) else {
                return Err(TestCaseError::fail("not a number"));
            };
            prop_assert_eq!(value, expected);
        }

        #[test]
        fn plain_numbers_read_as_the_standard_library_reads_them(text in "-?[0-9]{0,9}\\.?[0-9]{0,9}[-.e ]?[0-9]?") {
            if let Some(value) = read_plain(text.as_bytes(), b'.', true).filter(|_| !text.is_empty()) {
                prop_assert_eq!(value.to_bits(), text.parse::<f64>()?.to_bits());
            }
        }

        #[test]
        fn three_decimals_read_as_they_do_slowly(text in "[-+]?[0-9]{1,4}\\.[0-9][0-9e][0-9]") {
            let unproved = |reading| if let Number(value, _) = reading { Number(value, None) } else { reading };
            prop_assert_eq!(unproved(read(&text)), unproved(read_slowly(&text)));
        }

        #[test]
        fn no_text_gives_a_number_that_is_not_finite(text in "[-+−0-9.,eE' \u{a0}’a]{0,12}") {
            prop_assert!(!matches!(read(&text), Number(value, _) | Either(value, ..) if !value.is_finite()));
        }
    }
}
