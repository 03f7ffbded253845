//! Numbers that mark a missing value, though the file does not declare them. They are compared in
//! single precision, in which files often hold them.

/// These are marks wherever they stand. The last is NetCDF's default fill.
const SURE: [f32; 15] = [
    -999.0, -999.9, -999.99, -999.999, -9999.0, -9999.9, -9999.99, -99999.0, -99999.9, -99999.99,
    -999999.0, -999999.9, -1e20, 1e20, 9.96921e36,
];
/// These could be real, as 999.9 hPa is. They are marks only if far beyond all other values.
const LIKELY: [f32; 22] = [
    -99.0, -99.9, -99.99, -1000.0, 99.9, 99.99, 999.0, 999.9, 999.99, 9999.0, 9999.9, 9999.99,
    99999.0, 99999.9, 999999.0, -32767.0, -32768.0, 32767.0, -1e30, 1e30, -1e34, 9.97e36,
];
/// Values to one vectorised test.
const STRIP: usize = 64;

/// The values of one variable that have been seen so far.
#[derive(Debug, Clone, Default)]
pub(crate) struct MarkFinder {
    /// The range of 0 and the values that are no kind of mark.
    least: f64,
    most: f64,
    seen: Vec<f32>,
}

impl MarkFinder {
    #[inline(always)]
    pub(crate) fn add(&mut self, values: &[f64]) {
        for strip in values.chunks(STRIP) {
            // Marks do not widen the range, so almost every strip ends at this first test.
            let low = self.least.max(-998.0);
            let high = self.most.min(1e19);
            let is_outside = |value: f64| (value < low) | (value > high);
            if strip.iter().fold(false, |any, &value| any | is_outside(value)) {
                for &value in strip.iter().filter(|&&value| is_outside(value)) {
                    self.add_unusual(value);
                }
            }
        }
    }

    fn add_unusual(&mut self, value: f64) {
        let single = value as f32;
        if self.seen.contains(&single) {
            return;
        }
        if value.abs() > 98.0 && (SURE.contains(&single) || LIKELY.contains(&single)) {
            self.seen.push(single);
        } else {
            self.least = self.least.min(value);
            self.most = self.most.max(value);
        }
    }

    pub(crate) fn saw_infinity(&self) -> bool {
        self.least.is_infinite() || self.most.is_infinite()
    }

    pub(crate) fn merge(mut self, other: Self) -> Self {
        for value in other.seen.into_iter().map(f64::from).chain([other.least, other.most]) {
            self.add_unusual(value);
        }
        self
    }

    pub(crate) fn marks(self) -> Marks {
        let Self { least, most, mut seen } = self;
        // Relative humidity reaches 99.9 from ordinary values, and air temperature never does.
        let is_far = |mark: f32| !(least..=most).contains(&(0.6 * f64::from(mark)));
        seen.retain(|&mark| SURE.contains(&mark) || is_far(mark));
        seen.sort_by(f32::total_cmp);
        Marks(seen)
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Marks(pub(crate) Vec<f32>);

impl Marks {
    pub(crate) fn of(values: &[f64]) -> Self {
        let mut finder = MarkFinder::default();
        finder.add(values);
        finder.marks()
    }

    pub(crate) fn include(&mut self, others: &Self) {
        self.0.extend(&others.0);
        self.0.sort_by(f32::total_cmp);
        self.0.dedup();
    }

    /// Replaces the marks by NaN, and counts them.
    pub(crate) fn blank(&self, values: &mut [f64]) -> usize {
        let mut count = 0;
        for &mark in &self.0 {
            for value in &mut *values {
                let is_mark = *value as f32 == mark;
                count += usize::from(is_mark);
                *value = if is_mark { f64::NAN } else { *value };
            }
        }
        count
    }

    pub(crate) fn note(&self, variable: &str, count: usize) -> Option<String> {
        let spelt =
            |mark: &f32| if mark.abs() < 1e9 { format!("{mark}") } else { format!("{mark:e}") };
        let marks = crate::error::listing(self.0.iter().map(spelt));
        (count > 0).then(|| format!("{variable}: {count} values of {marks} were read as missing"))
    }
}

#[cfg(test)]
mod tests {
    use super::Marks;

    #[test]
    fn a_mark_that_could_be_real_counts_only_when_it_stands_alone() {
        assert_eq!(Marks::of(&[1012.0, 999.9, 985.0, -999.0]).0, [-999.0]);
        assert_eq!(Marks::of(&[-12.0, 999.9, 31.0, -99.9]).0, [-99.9, 999.9]);
        assert_eq!(Marks::of(&[-120.0, -99.0, 310.0]).0, [0.0; 0]);
        assert_eq!(Marks::of(&[-1500.0, -999.0, -1000.0]).0, [-999.0]);
    }
}
