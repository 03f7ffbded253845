//! Series as they were read, with their names and places.

use std::{borrow::Cow, fmt, ops::Range};

use isoclime::features::{
    FeatureError, Features, SeriesSource, Sites, SourceError, TimeAxis, Variable,
};

use crate::description::Description;
use crate::grid_frame::GridFrame;
use crate::pieces::Pieces;
use crate::spelling::{folded, key};
use crate::steps::Steps;
use crate::store::Store;

/// About this many values are read at once.
const BLOCK: usize = 1 << 20;

pub(crate) enum Values {
    Rows(Pieces),
    Grid(Store),
}

/// What a [`Reader`](crate::Reader) found: series on one time axis, and how they were understood.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "id,name,year,Tmax (°C)\n7,Vigo,2001,18\n7,Vigo,2002,19\n")?;
/// let data = isoclime_io::Reader::new().read(&[path])?;
/// assert_eq!((&*data.id(0), data.name(0)), ("7", Some("Vigo")));
/// assert_eq!(data.variables()[0].unit, "°C");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Dataset {
    pub(crate) layout: String,
    pub(crate) variables: Vec<Variable>,
    pub(crate) steps: Steps,
    pub(crate) count: usize,
    /// Both are empty for a grid.
    pub(crate) ids: Vec<String>,
    pub(crate) names: Vec<String>,
    pub(crate) sites: Option<Sites>,
    pub(crate) grid: Option<GridFrame>,
    pub(crate) values: Values,
    pub(crate) notes: Vec<String>,
    pub(crate) descriptions: Vec<Description>,
}

impl Dataset {
    /// How the input was laid out, in words.
    pub fn layout(&self) -> &str {
        &self.layout
    }

    /// How each file was understood.
    pub fn descriptions(&self) -> &[Description] {
        &self.descriptions
    }

    /// The variables, in the order in which each series holds them.
    pub fn variables(&self) -> &[Variable] {
        &self.variables
    }

    /// What was averaged, skipped or taken for missing on the way in.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// A series' id: as the file gives it, or for a grid `ROW_COLUMN`, counted from 0.
    pub fn id(&self, series: usize) -> Cow<'_, str> {
        match (self.ids.get(series), &self.grid) {
            (Some(id), _) => id.into(),
            (None, Some(grid)) => {
                let cell = grid.cell(series);
                format!("{}_{}", cell / grid.shape[1], cell % grid.shape[1]).into()
            }
            (None, None) => (series + 1).to_string().into(),
        }
    }

    /// A station's name, if it has one beside its id.
    pub fn name(&self, series: usize) -> Option<&str> {
        self.names.get(series).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// Longitude and latitude; NaN if they are not known.
    pub fn place(&self, series: usize) -> [f64; 2] {
        <dyn SeriesSource>::place(self, series)
    }

    /// The series with this id or name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stations.csv");
    /// std::fs::write(&path, "id,name,year,Tmax (°C)\n7,Vigo,2001,18\n7,Vigo,2002,19\n")?;
    /// let data = isoclime_io::Reader::new().read(&[path])?;
    /// assert_eq!([data.find("7"), data.find("VIGO"), data.find("Lugo")], [Some(0), Some(0), None]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn find(&self, id: &str) -> Option<usize> {
        let wanted = folded(id);
        let is_it = |text: &String| folded(text) == wanted;
        let exact = (0..self.count).find(|&series| self.id(series) == id);
        exact
            .or_else(|| self.ids.iter().position(is_it))
            .or_else(|| self.names.iter().position(|name| !name.is_empty() && is_it(name)))
    }

    /// The values of one series, one variable after another.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stations.csv");
    /// std::fs::write(&path, "id,name,year,Tmax (°C)\n7,Vigo,2001,18\n7,Vigo,2002,19\n")?;
    /// let data = isoclime_io::Reader::new().read(&[path])?;
    /// assert_eq!(data.series(0)?, [18.0, 19.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If there is no such series, or the temporary file cannot be read.
    pub fn series(&self, series: usize) -> Result<Vec<f64>, FeatureError> {
        <dyn SeriesSource>::series(self, series)
    }

    /// The names of the feature columns, each with the prefix `VAR_` if there are several variables.
    pub fn feature_names(&self) -> Vec<String> {
        by_variable(&self.variables, &Features::names_for(self.axis().period()))
    }

    /// The position of a variable, whatever the case and punctuation of its name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stations.csv");
    /// std::fs::write(&path, "id,name,year,Tmax (°C)\n7,Vigo,2001,18\n7,Vigo,2002,19\n")?;
    /// let data = isoclime_io::Reader::new().read(&[path])?;
    /// assert_eq!(data.variable_position("t.max"), Some(0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn variable_position(&self, name: &str) -> Option<usize> {
        self.variables.iter().position(|variable| key(&variable.name) == key(name))
    }

    /// Keeps some series, given in rising order. A grid's store is left to its loader.
    pub(crate) fn keep(&mut self, chosen: &[usize]) -> Result<(), FeatureError> {
        if self.grid.is_none() {
            self.ids = chosen.iter().map(|&series| self.id(series).into_owned()).collect();
        }
        self.names = chosen.iter().filter_map(|&series| self.names.get(series).cloned()).collect();
        self.sites = self.sites.as_ref().map(|sites| sites.select(chosen)).transpose()?;
        if let Some(grid) = &mut self.grid {
            grid.cells = Some(chosen.iter().map(|&series| grid.cell(series)).collect());
            grid.is_cut = true;
        }
        if let Values::Rows(values) = &mut self.values {
            let stride = self.steps.whole.len() * self.variables.len();
            let mut kept = vec![0.0; chosen.len() * stride];
            for (&series, out) in chosen.iter().zip(kept.chunks_mut(stride)) {
                values.copy(series * stride, out);
            }
            *values = Pieces::new(vec![kept]);
        }
        self.count = chosen.len();
        Ok(())
    }

    /// For each step, whether any series has a value.
    pub(crate) fn has_value(&self) -> Vec<bool> {
        let len = self.steps.whole.len();
        match &self.values {
            Values::Grid(store) => store.has_value().to_vec(),
            Values::Rows(values) => {
                let rows = self.count * self.variables.len();
                let in_any = |step| (0..rows).any(|row| !values.at(row * len + step)[0].is_nan());
                (0..len).map(in_any).collect()
            }
        }
    }

    fn read_whole(&self, series: Range<usize>, out: &mut [f64]) -> std::io::Result<()> {
        match &self.values {
            Values::Grid(store) => store.read(series, out),
            Values::Rows(values) => {
                let start = series.start * self.steps.whole.len() * self.variables.len();
                values.copy(start, out);
                Ok(())
            }
        }
    }
}

/// Each of `names` for each variable, with the prefix `VAR_` if there are several.
pub(crate) fn by_variable(variables: &[Variable], names: &[&str]) -> Vec<String> {
    let mut all = Vec::new();
    for variable in variables {
        let prefix =
            if variables.len() > 1 { format!("{}_", variable.name) } else { String::new() };
        all.extend(names.iter().map(|name| format!("{prefix}{name}")));
    }
    all
}

impl SeriesSource for Dataset {
    fn axis(&self) -> TimeAxis {
        self.steps.axis
    }

    fn count(&self) -> usize {
        self.count
    }

    fn variable_count(&self) -> usize {
        self.variables.len()
    }

    fn variable(&self, index: usize) -> Variable {
        self.variables[index].clone()
    }

    fn id(&self, series: usize) -> Option<Cow<'_, str>> {
        Some(Self::id(self, series))
    }

    fn name(&self, series: usize) -> Option<&str> {
        Self::name(self, series)
    }

    fn sites(&self) -> Option<&Sites> {
        self.sites.as_ref()
    }

    fn read(&self, series: Range<usize>, out: &mut [f64]) -> Result<(), SourceError> {
        let rows = series.len() * self.variables.len();
        if series.end > self.count || out.len() != rows * self.axis().len() {
            let problem =
                format!("series {series:?} of {} do not fill {} values", self.count, out.len());
            return Err(problem.into());
        }
        if series.is_empty() {
            return Ok(());
        }
        if self.steps.keeps_all() {
            return Ok(self.read_whole(series, out)?);
        }
        // A block of a few years must not pull in all of a long record at once.
        let whole_stride = self.steps.whole.len() * self.variables.len();
        let stride = self.axis().len() * self.variables.len();
        let at_once = (BLOCK / whole_stride).max(1);
        let mut whole = Vec::new();
        for (first, out) in series.step_by(at_once).zip(out.chunks_mut(at_once * stride)) {
            whole.resize(out.len() / stride * whole_stride, 0.0);
            self.read_whole(first..first + out.len() / stride, &mut whole)?;
            let rows = whole.chunks(self.steps.whole.len()).zip(self.variables.iter().cycle());
            for ((values, variable), out) in rows.zip(out.chunks_mut(self.axis().len())) {
                self.steps.take(values, variable, out);
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Dataset {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Dataset");
        fields
            .field("layout", &self.layout)
            .field("variables", &self.variables)
            .field("axis", &self.axis())
            .field("count", &self.count)
            .finish_non_exhaustive()
    }
}
