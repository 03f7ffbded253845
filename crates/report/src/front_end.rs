//! What the program that shows a report adds to it.

/// Something that a report may advise its reader to change.
///
/// ```
/// assert_eq!(isoclime_report::Setting::Stability.setter(), "`Zoning::stability`");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// The analysis period.
    Period,
    /// The default recipe.
    StandardRecipe,
    /// Moving southern series by half a year.
    ShiftSouth,
    /// The coordinates of stations.
    Sites,
    /// A fixed number of zones.
    K,
    /// Resampling the record.
    Stability,
    /// The whole list of the series that were left out.
    Excluded,
    /// The unit of a variable.
    Unit,
    /// A sliding window.
    Window,
    /// The weights of the features.
    Weights,
}

impl Setting {
    /// The call of the library that changes it.
    pub fn setter(self) -> &'static str {
        match self {
            Self::Period => "`Extractor::years`",
            Self::StandardRecipe => "`Recipe::Standard`",
            Self::ShiftSouth => "`Extractor::shift_south`",
            Self::Sites => "`SeriesSet::with_sites`",
            Self::K => "`Zoning::k`",
            Self::Stability => "`Zoning::stability`",
            Self::Excluded => "`Features::excluded`",
            Self::Unit => "`Variable::with_unit`",
            Self::Weights => "`Zoning::feature_weights`",
            Self::Window => "`Shifting::window`",
        }
    }
}

/// What your program adds to a report: its own notes, the command that repeats the run, and what
/// its users call each setting.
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
/// let zones = Zoning::new().k(2).fit(&grid)?;
/// use isoclime_report::{FrontEnd, Setting, ZonesSummary};
///
/// let front_end = FrontEnd::new().command("mytool zones").spelling(|setting| match setting {
///     Setting::Stability => "--resample",
///     other => other.setter(),
/// });
/// let html = ZonesSummary::new(&zones, &grid)?.front_end(front_end).report()?.html();
/// assert!(html.contains("Add --resample") && html.contains("<pre>mytool zones</pre>"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct FrontEnd {
    pub(crate) notes: Vec<String>,
    pub(crate) command: Option<String>,
    pub(crate) title: Option<String>,
    spelling: fn(Setting) -> &'static str,
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self { notes: Vec::new(), command: None, title: None, spelling: Setting::setter }
    }
}

impl FrontEnd {
    /// No notes, no command, and the library's names for the settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds notes, such as a reader's on what it averaged or skipped. Each is a clause in lower case.
    pub fn notes(mut self, notes: &[impl AsRef<str>]) -> Self {
        self.notes.extend(notes.iter().map(|note| note.as_ref().to_owned()));
        self
    }

    /// The command that repeats the run.
    pub fn command(mut self, command: impl Into<String>) -> Self {
        self.command = Some(command.into());
        self
    }

    /// A title for the page and its maps of zones.
    pub fn title(mut self, title: impl Into<String>) -> Self {
        self.title = Some(title.into());
        self
    }

    /// What advice calls each setting.
    pub fn spelling(mut self, spelling: fn(Setting) -> &'static str) -> Self {
        self.spelling = spelling;
        self
    }

    pub(crate) fn spell(&self, setting: Setting) -> &'static str {
        (self.spelling)(setting)
    }
}
