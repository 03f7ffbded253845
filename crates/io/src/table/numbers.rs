//! Numbers as people write them, and the marks for none.

/// The mark between whole and fraction.
///
/// ```
/// use isoclime_io::{DecimalMark, Reader};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "year;rain\n2001;1,234\n2002;1,500\n")?;
/// assert_eq!(Reader::new().decimal(DecimalMark::Point).read(&[path])?.series(0)?[0], 1234.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DecimalMark {
    /// 1,234.5
    Point,
    /// 1.234,5
    Comma,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Reading {
    /// A number, and the decimal mark that its spelling proves.
    Number(f64, Option<DecimalMark>),
    /// Such as `1,234`: its value if its one mark is decimal, if it groups thousands, and that mark.
    Either(f64, f64, DecimalMark),
    Missing,
    /// Rain too slight to measure.
    Trace,
    Text,
}

const MISSING: &str =
    "na n/a n.a. nan -nan null none nil nd n/d missing m . ? #n/a #nv #n/d #na <na> \\n";

#[inline(always)]
pub(super) fn read(cell: &str) -> Reading {
    let bytes = cell.as_bytes();
    let may_group = (5..=8).contains(&bytes.len()) && bytes[bytes.len() - 4] == b'.';
    match fast_float2::parse::<f64, _>(cell) {
        Ok(value) if value.is_finite() && !may_group => Reading::Number(value, None),
        Ok(value) if (1.0..1000.0).contains(&value.abs()) && is_plain_group(cell) => {
            Reading::Either(value, (1000.0 * value).round(), DecimalMark::Point)
        }
        _ if cell.is_empty() => Reading::Missing,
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
        let (whole, fraction) = (&digits[..point], digits.get(point + 1..).unwrap_or(""));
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

/// Numbers that mark a missing value wherever they stand.
pub(crate) const SURE_MARKS: [f64; 12] = [
    -999.0, -999.9, -999.99, -999.999, -9999.0, -9999.9, -9999.99, -99999.0, -99999.9, -99999.99,
    -999999.0, -999999.9,
];
/// Numbers that could be real, as 999.9 hPa is. They are marks only if far beyond all others.
const LIKELY_MARKS: [f64; 19] = [
    -99.0, -99.9, -99.99, 99.9, 99.99, 999.0, 999.9, 999.99, 9999.0, 9999.9, 9999.99, 99999.0,
    99999.9, 999999.0, -32767.0, -32768.0, 32767.0, 1e20, -1e20,
];

/// Finds the numbers that stand for missing values in one variable.
pub(super) struct MarkFinder {
    /// The range of the values that are no kind of mark.
    range: (f64, f64),
    seen: Vec<f64>,
}

impl MarkFinder {
    pub(super) fn of(values: &[f64]) -> Self {
        let mut finder = Self { range: (0.0, 0.0), seen: Vec::new() };
        for &value in values {
            // Marks do not widen the range, so almost every value ends at this first test.
            let is_outside = value < finder.range.0.max(-98.0) || value > finder.range.1;
            if is_outside
                && (SURE_MARKS.contains(&value)
                    || LIKELY_MARKS.contains(&value)
                    || (9.96e36..9.98e36).contains(&value))
            {
                finder.seen.extend(Some(value).filter(|value| !finder.seen.contains(value)));
            } else if is_outside {
                finder.range = (finder.range.0.min(value), finder.range.1.max(value));
            }
        }
        finder
    }

    pub(super) fn merge(mut self, other: Self) -> Self {
        self.seen.extend(
            other.seen.into_iter().filter(|value| !self.seen.contains(value)).collect::<Vec<_>>(),
        );
        Self { range: (self.range.0.min(other.range.0), self.range.1.max(other.range.1)), ..self }
    }

    pub(super) fn marks(mut self) -> Vec<f64> {
        // Relative humidity reaches 99.9 from ordinary values, and air temperature never does.
        let is_far = |mark: f64| !(self.range.0..=self.range.1).contains(&(0.6 * mark));
        self.seen.retain(|&mark| SURE_MARKS.contains(&mark) || is_far(mark));
        self.seen.sort_by(f64::total_cmp);
        self.seen
    }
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

    #[test]
    fn a_mark_that_could_be_real_counts_only_when_it_stands_alone() {
        assert_eq!(MarkFinder::of(&[1012.0, 999.9, 985.0, -999.0]).marks(), [-999.0]);
        assert_eq!(MarkFinder::of(&[-12.0, 999.9, 31.0, -99.9]).marks(), [-99.9, 999.9]);
        assert_eq!(MarkFinder::of(&[-120.0, -99.0, 310.0]).marks(), [0.0; 0]);
        assert_eq!(MarkFinder::of(&[-1500.0, -999.0]).marks(), [-999.0]);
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
