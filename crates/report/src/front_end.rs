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
        }
    }
}

/// What your program adds to a report: its own notes, the command that repeats the run, and what
/// its users call each setting.
#[derive(Debug, Clone)]
#[must_use]
pub struct FrontEnd {
    pub(crate) notes: Vec<String>,
    pub(crate) command: Option<String>,
    spelling: fn(Setting) -> &'static str,
}

impl Default for FrontEnd {
    fn default() -> Self {
        Self { notes: Vec::new(), command: None, spelling: Setting::setter }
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

    /// What advice calls each setting.
    pub fn spelling(mut self, spelling: fn(Setting) -> &'static str) -> Self {
        self.spelling = spelling;
        self
    }

    pub(crate) fn spell(&self, setting: Setting) -> &'static str {
        (self.spelling)(setting)
    }
}
