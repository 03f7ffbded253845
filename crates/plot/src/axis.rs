//! Ranges with ticks at round numbers.

#[derive(Clone)]
pub(crate) struct Axis {
    pub(crate) label: String,
    pub(crate) low: f64,
    pub(crate) high: f64,
    pub(crate) ticks: Vec<(f64, String)>,
}

/// The range of the finite values, never empty.
pub(crate) fn range(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let finite = values.into_iter().filter(|value| value.is_finite());
    let (low, high) = finite
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 1.0));
    if high - low > 1e-12 * high.abs() {
        (low, high)
    } else {
        (low - 0.1 * low.abs().max(1e-3), high + 0.1 * high.abs().max(1e-3))
    }
}

/// A number with as many digits as ticks `step` apart need.
pub(crate) fn format_tick(value: f64, step: f64) -> String {
    let decimals = (-step.log10() - 1e-9).ceil();
    let text = if value.abs() < 1e-6 * step {
        "0".to_owned()
    } else if decimals > 4.0 || value.abs() >= 1e6 {
        format!("{value:.*e}", (value.abs().log10().floor() + decimals).max(0.0) as usize)
    } else {
        format!("{value:.*}", decimals.max(0.0) as usize)
    };
    text.replace('-', "−")
}

fn round_step(span: f64, count: usize) -> f64 {
    let rough = span / count as f64;
    let power = 10_f64.powf(rough.log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|factor| factor * power)
        .find(|&step| step >= rough)
        .unwrap_or(10.0 * power)
}

impl Axis {
    /// Ticks at the multiples of `step`.
    pub(crate) fn stepped(
        label: &str,
        (low, high): (f64, f64),
        step: f64,
        text: impl Fn(f64) -> String,
    ) -> Self {
        let first = (low / step - 1e-9).ceil();
        let multiples = (0..40)
            .map(|i| (first + f64::from(i)) * step)
            .take_while(|&value| value <= high + 1e-9 * step);
        Self {
            label: label.to_owned(),
            low,
            high,
            ticks: multiples.map(|value| (value, text(value))).collect(),
        }
    }

    /// Exactly this range, with at most about `count` ticks.
    pub(crate) fn exact(label: &str, range: (f64, f64), count: usize) -> Self {
        let step = round_step(range.1 - range.0, count);
        Self::stepped(label, range, step, |value| format_tick(value, step))
    }

    /// The range of some values, with a margin.
    pub(crate) fn around(label: &str, values: impl IntoIterator<Item = f64>, count: usize) -> Self {
        let (low, high) = range(values);
        Self::exact(label, (low - 0.07 * (high - low), high + 0.07 * (high - low)), count)
    }

    /// Whole numbers from `first` to `last`.
    pub(crate) fn counting(label: &str, first: usize, last: usize, count: usize) -> Self {
        let range = (first as f64 - 0.5, last as f64 + 0.5);
        Self::stepped(label, range, round_step(range.1 - range.0, count).max(1.0), |value| {
            format_tick(value, 1.0)
        })
    }

    /// For values that are given as their base-10 logarithms.
    pub(crate) fn logarithmic(label: &str, logarithms: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = range(logarithms);
        let range = (low.floor().max(high.ceil() - 16.0), high.ceil());
        let text = |power: f64| format_tick(10_f64.powf(power), 10_f64.powf(power));
        Self::stepped(label, range, round_step(range.1 - range.0, 7).max(1.0), text)
    }

    /// A named slot at each of 0, 1, 2 and so on.
    pub(crate) fn named(label: &str, names: impl IntoIterator<Item = String>) -> Self {
        let ticks: Vec<(f64, String)> =
            names.into_iter().enumerate().map(|(i, name)| (i as f64, name)).collect();
        Self { label: label.to_owned(), low: -0.5, high: ticks.len() as f64 - 0.5, ticks }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    pub(crate) fn bare(self) -> Self {
        Self { label: String::new(), ticks: Vec::new(), ..self }
    }

    /// From 0 at the low end to 1 at the high.
    pub(crate) fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}
