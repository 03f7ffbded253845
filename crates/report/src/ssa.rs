//! What there is to say of the singular spectrum analysis of one series.

use std::fmt;

use isoclime::features::StudiedSeries;
use isoclime::prelude::*;
use isoclime::ssa::Forecast;
use isoclime_plot::{self as plot, Quantity};

use crate::error::Result;
use crate::front_end::FrontEnd;
use crate::numbers::rounded;
use crate::page::Report;
use crate::table::Table;

/// A studied series in words and tables. It prints as plain text, and gives a [page](Self::report).
///
/// ```
/// # use isoclime::prelude::*;
/// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
/// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
/// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
/// # values[50] = f64::NAN;
/// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
/// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
/// // `grid` has four cells from 2001 to 2010, and one gap.
/// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
/// let summary = isoclime_report::SsaSummary::new(&studied)?;
/// assert!(summary.to_string().contains("The window is 60 of 120 steps"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct SsaSummary<'a> {
    series: &'a StudiedSeries,
    periods: Vec<Option<f64>>,
    front_end: FrontEnd,
}

impl<'a> SsaSummary<'a> {
    /// The files that the [figures](Report::figures) of its page may get, beside the forecast's.
    pub const FIGURES: &'static [&'static str] = &[
        "components.svg",
        "periodogram.svg",
        "singular-values.svg",
        "eigenvector-pairs.svg",
        "eigenvectors.svg",
        "w-correlations.svg",
        "elementary-components.svg",
        "red-noise.svg",
    ];
    /// The file of the forecast's figure.
    pub const FORECAST_FIGURE: &'static str = "forecast.svg";

    /// Starts from the result of an [`SsaStudy`](isoclime::features::SsaStudy).
    ///
    /// # Errors
    /// As [`Decomposition::periods`](isoclime::ssa::Decomposition::periods).
    pub fn new(series: &'a StudiedSeries) -> Result<Self> {
        Ok(Self { series, periods: series.decomposition.periods()?, front_end: FrontEnd::new() })
    }

    /// What your program adds.
    #[must_use]
    pub fn front_end(self, front_end: FrontEnd) -> Self {
        Self { front_end, ..self }
    }

    /// What was filled, and what did not settle, a clause each.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
    /// let summary = isoclime_report::SsaSummary::new(&studied)?;
    /// assert_eq!(summary.notes(), ["1 missing values were filled"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let gaps = self.series.observed.iter().filter(|value| value.is_nan()).count();
        if gaps > 0 {
            notes.push(format!("{gaps} missing values were filled"));
        }
        if !self.series.decomposition.converged() {
            notes.push("the solver stopped before its tolerance; lower the rank".to_owned());
        }
        notes
    }

    /// The page: the components, which eigentriples belong together, and what the signal leaves.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let weather = |i: usize| 5.0 * (i as f64 * 0.5236).sin() + ((i * i) as f64).sin();
    /// # let month = |i: usize| [0.0, 1.0, 8.0, 9.0][i / 120] + weather(i);
    /// # let mut values: Vec<f64> = (0..4 * 120).map(month).collect();
    /// # values[50] = f64::NAN;
    /// # let sites = Sites::grid(&[40.0, 41.0], &[-4.0, -3.0])?;
    /// # let grid = SeriesSet::monthly(2001, 1, &values, 4)?.with_sites(sites.clone())?;
    /// // `grid` has four cells from 2001 to 2010, and one gap.
    /// let studied = isoclime::features::SsaStudy::new().rank(3).forecast(6).fit(&grid, 0)?;
    /// let summary = isoclime_report::SsaSummary::new(&studied)?;
    /// assert!(summary.report()?.figures().any(|(file, _)| file == "forecast.svg"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`StudiedSeries::red_noise_test`].
    pub fn report(&self) -> Result<Report> {
        let StudiedSeries { name, variable, axis, observed, filled, decomposition, .. } =
            self.series;
        let quantity = Quantity { name, unit: variable.symbol() };
        let mut page = Report::new(format!("Singular spectrum analysis of {name}, {axis}"));
        let amounts: &[usize] = if variable.amount { &[0] } else { &[] };
        // A series under three years long has no trend and season to show.
        if let Ok(profile) = Extractor::new().non_negative(amounts).profile(*axis, observed, 0) {
            page.figure("components", plot::components(&profile, quantity));
        }
        page.figure(
            "periodogram",
            plot::periodogram(&Periodogram::new(filled)?, axis.period(), quantity),
        );
        if let Some(forecast) = &self.series.forecast {
            page.figure("forecast", plot::forecast(*axis, observed, forecast, quantity));
        }

        page.heading("Which eigentriples belong together");
        page.text(
            "A cycle has two eigentriples with nearly equal singular values, a high w-correlation, \
             and eigenvectors that draw a polygon against each other. Periods are in steps.",
        );
        page.figure("singular-values", plot::singular_values(decomposition));
        page.figure("eigenvector-pairs", plot::eigenvector_pairs(decomposition, 8));
        page.figure("eigenvectors", plot::eigenvectors(decomposition, 10));
        page.figure("w-correlations", plot::w_correlations(decomposition));
        page.figure(
            "elementary-components",
            plot::elementary_components(decomposition, 6, *axis, quantity),
        );
        page.table(self.eigentriples());

        page.heading("What the signal leaves");
        let test = self.series.red_noise_test()?;
        let flagged = test.modes.iter().filter(|mode| mode.is_significant()).count();
        page.text(format!(
            "{flagged} of {} frequencies stand above red noise. Chance alone gives about one in twenty.",
            test.modes.len()
        ));
        let residual = Quantity { name: "the residual", ..quantity };
        page.figure("red-noise", plot::red_noise(&test, axis.period(), residual));
        page.notes(&self.front_end, &self.notes());
        Ok(page.finish(&self.settings_in_words(), &self.front_end))
    }

    fn settings_in_words(&self) -> String {
        let StudiedSeries { axis, decomposition, signal, .. } = self.series;
        format!(
            "The window is {} of {} steps, and eigentriples {} to {} are taken as the signal.",
            decomposition.trajectory().window(),
            axis.len(),
            signal.start + 1,
            signal.end
        )
    }

    fn eigentriples(&self) -> Table {
        let ssa = &self.series.decomposition;
        let mut table = Table::default();
        table.column("eigentriple", (1..=ssa.rank()).map(|number| number.to_string()));
        table.column("sigma", ssa.singular_values().iter().copied().map(rounded));
        table.column("contribution", ssa.contributions().into_iter().map(rounded));
        table.column("period", self.periods.iter().copied().map(rounded));
        table
    }

    fn forecast(&self, forecast: &Forecast) -> Table {
        let axis = self.series.axis;
        let mut table = Table::default();
        table.column("date", (0..forecast.values.len()).map(|step| axis.label(axis.len() + step)));
        table.column("forecast", forecast.values.iter().copied().map(rounded));
        for (kind, bounds) in
            [("confidence", &forecast.confidence), ("prediction", &forecast.prediction)]
        {
            table.column(&format!("{kind}_low"), bounds.iter().map(|&[low, _]| rounded(low)));
            table.column(&format!("{kind}_high"), bounds.iter().map(|&[_, high]| rounded(high)));
        }
        table
    }
}

impl fmt::Display for SsaSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}, {}", self.series.name, self.series.axis)?;
        write!(f, "{}\n\n{}", self.settings_in_words(), self.eigentriples())?;
        match &self.series.forecast {
            Some(forecast) => write!(f, "\n{}", self.forecast(forecast)),
            None => Ok(()),
        }
    }
}
