//! The settings for reading, and the choice between formats.

use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use crate::binning::{Duplicates, Step};
use crate::choice::Choice;
use crate::dataset::Dataset;
use crate::error::{Result, content, listing, system};
use crate::marks::Marks;
use crate::spelling::key;
#[cfg(feature = "tables")]
use crate::table::Table;
use crate::{DateOrder, DecimalMark, Stamps, Variable};

/// The most values that series may hold in all: 160 GB as a temporary file.
pub(crate) const MOST_GRID_VALUES: u64 = 20_000_000_000;

/// Reads NetCDF files and tables.
///
/// - **NetCDF**, classic or 4: grids and stations, in any order of dimensions and any CF calendar,
///   packed or not, with the record in one file or many.
/// - **Tables** as CSV, TSV, aligned text, gzip or a spreadsheet, with any part of the date in the
///   header; in one file or one for each station. Also the formats of GHCN, the Met Office and CPT.
///
/// Data finer than months is averaged to months.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("stations.csv");
/// std::fs::write(&path, "year,tmax,rain\n2001,18,900\n2002,19,750\n")?;
/// let data = isoclime_io::Reader::new().variables(&["rain"]).sums(&["rain"]).read(&[path])?;
/// assert!(data.variables()[0].amount && data.series(0)? == [900.0, 750.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Reader {
    pub(crate) variables: Vec<String>,
    pub(crate) sums: Vec<String>,
    pub(crate) non_negative: Vec<String>,
    pub(crate) step: Option<Step>,
    pub(crate) duplicates: Duplicates,
    pub(crate) levels: Vec<(String, f64)>,
    pub(crate) sites: Option<PathBuf>,
    pub(crate) date_order: Option<DateOrder>,
    pub(crate) decimal: Option<DecimalMark>,
    pub(crate) stamps: Option<Stamps>,
    pub(crate) missing: Vec<String>,
    pub(crate) traces: Vec<String>,
    pub(crate) units: Vec<(String, String)>,
    pub(crate) name: Option<String>,
    pub(crate) skip: usize,
    pub(crate) names: Vec<String>,
    pub(crate) sheet: Option<String>,
    pub(crate) id_column: Option<String>,
    pub(crate) time_column: Option<String>,
    pub(crate) temp_dir: Option<PathBuf>,
    pub(crate) undated: bool,
    /// Whether tables are lists of stations, without series.
    pub(crate) is_list: bool,
    pub(crate) memory: Option<u64>,
    pub(crate) choice: Choice,
    /// What to choose where a file has several variables and none is named.
    pub(crate) wanted: Vec<Variable>,
    pub(crate) koppen: Option<[String; 2]>,
}

fn owned(texts: &[impl AsRef<str>]) -> Vec<String> {
    texts.iter().map(|text| text.as_ref().to_owned()).collect()
}

impl Reader {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The variables to read (`--var`). Needed where there is more than one to choose from.
    pub fn variables(mut self, names: &[impl AsRef<str>]) -> Self {
        self.variables = owned(names);
        self
    }

    /// The variables that are amounts, such as rain, to be summed and not averaged (`--sum`).
    pub fn sums(mut self, names: &[impl AsRef<str>]) -> Self {
        self.sums = owned(names);
        self
    }

    /// The variables that are [amounts](crate::Variable::amount) but are still to be averaged, as a
    /// rate of rain is (`--non-negative`). Sums are amounts without this.
    pub fn non_negative(mut self, names: &[impl AsRef<str>]) -> Self {
        self.non_negative = owned(names);
        self
    }

    /// The step of the result (`--step`). The default is months, or that of the data if coarser.
    pub fn step(mut self, step: Step) -> Self {
        self.step = Some(step);
        self
    }

    /// What to do with different values for one date (`--duplicates`).
    pub fn duplicates(mut self, duplicates: Duplicates) -> Self {
        self.duplicates = duplicates;
        self
    }

    /// Picks a level of a further NetCDF dimension (`--level`): by its coordinate, or if it has
    /// none by its position from 0.
    pub fn level(mut self, dimension: &str, value: f64) -> Self {
        self.levels.push((dimension.to_owned(), value));
        self
    }

    /// A table of ids with their latitudes and longitudes (`--sites`).
    pub fn sites(mut self, path: impl Into<PathBuf>) -> Self {
        self.sites = Some(path.into());
        self
    }

    /// How to read 03/04/2005, where no day above 12 shows it (`--dates`).
    pub fn date_order(mut self, order: DateOrder) -> Self {
        self.date_order = Some(order);
        self
    }

    /// How to read 1,234, where no other number shows it (`--decimal`).
    pub fn decimal(mut self, mark: DecimalMark) -> Self {
        self.decimal = Some(mark);
        self
    }

    /// Further texts or numbers that mark a missing value (`--missing`).
    pub fn missing(mut self, marks: &[impl AsRef<str>]) -> Self {
        self.missing = owned(marks);
        self
    }

    /// Texts or numbers in a table that mark a trace of rain, and are read as 0 (`--trace`).
    pub fn traces(mut self, marks: &[impl AsRef<str>]) -> Self {
        self.traces = owned(marks);
        self
    }

    /// Where the dates lie against their steps (`--stamps`), if a file has no bounds to show it.
    /// The default is within them, unless they plainly are not.
    pub fn stamps(mut self, stamps: Stamps) -> Self {
        self.stamps = Some(stamps);
        self
    }

    /// The unit of a variable, in place of any that its file gives (`--unit`). No value changes.
    pub fn unit(mut self, variable: &str, unit: &str) -> Self {
        self.units.push((variable.to_owned(), unit.to_owned()));
        self
    }

    /// What to call the one variable of a table (`--name`).
    pub fn name(mut self, name: &str) -> Self {
        self.name = Some(name.to_owned());
        self
    }

    /// The number of lines to pass over at the top of a table (`--skip`).
    pub fn skip(mut self, lines: usize) -> Self {
        self.skip = lines;
        self
    }

    /// The names of a table's columns, in place of any header (`--names`). An empty one leaves its
    /// column out, and one such as `1..12` stands for those numbers.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("burgos.txt");
    /// std::fs::write(&path, "2001 1 40 6.5\n2001 2 35 8.5\n")?;
    /// let data = isoclime_io::Reader::new().names(&["year", "month", "", "tmax"]).read(&[path])?;
    /// assert_eq!(data.series(0)?, [6.5, 8.5]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn names(mut self, names: &[impl AsRef<str>]) -> Self {
        self.names.clear();
        for name in names.iter().map(|name| name.as_ref().trim()) {
            let ends =
                name.split_once("..").map(|(first, last)| (first.parse::<u16>(), last.parse()));
            match ends {
                Some((Ok(first), Ok(last))) => {
                    self.names.extend((first..=last).map(|own| own.to_string()))
                }
                _ => self.names.push(name.to_owned()),
            }
        }
        self
    }

    /// The sheet of a workbook (`--sheet`). Needed where several hold tables.
    pub fn sheet(mut self, name: &str) -> Self {
        self.sheet = Some(name.to_owned());
        self
    }

    /// The column of a table that names the series (`--id-column`), or several with commas between.
    pub fn id_column(mut self, name: &str) -> Self {
        self.id_column = Some(name.to_owned());
        self
    }

    /// The column of a table that holds the dates (`--time-column`).
    pub fn time_column(mut self, name: &str) -> Self {
        self.time_column = Some(name.to_owned());
        self
    }

    /// Where a large grid's temporary file goes (`--temp-dir`). The default is the system's folder.
    pub fn temp_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.temp_dir = Some(folder.into());
        self
    }

    /// The most bytes of a grid to hold in memory; a larger one goes to the temporary file, with
    /// the same result. The default is 256 MiB.
    pub fn memory(mut self, bytes: u64) -> Self {
        self.memory = Some(bytes);
        self
    }

    /// Lets a table have no dates, and then counts its rows as the years 1, 2, 3 and so on.
    pub fn undated(mut self, undated: bool) -> Self {
        self.undated = undated;
        self
    }

    pub(crate) fn named_marks(&self) -> Marks {
        Marks(self.missing.iter().filter_map(|mark| mark.replace(',', ".").parse().ok()).collect())
    }

    pub(crate) fn with_own_unit(&self, variable: Variable) -> Variable {
        match self.units.iter().rfind(|(name, _)| key(name) == key(&variable.name)) {
            Some((_, unit)) => variable.with_unit(unit),
            None => variable,
        }
    }

    /// A list that was divided at its commas may have had one inside a column's name.
    pub(crate) fn with_whole_names(mut self, columns: &[String]) -> Self {
        for column in columns.iter().filter(|column| column.contains(',')) {
            let parts = column.split(',').count();
            for names in [&mut self.variables, &mut self.sums, &mut self.non_negative] {
                if let Some(at) =
                    names.windows(parts).position(|own| key(&own.join(",")) == key(column))
                {
                    names.splice(at..at + parts, [column.clone()]);
                }
            }
        }
        self
    }

    pub(crate) fn is_amount(&self, variable: &str) -> bool {
        self.sums.iter().chain(&self.non_negative).any(|name| key(name) == key(variable))
    }

    pub(crate) fn is_sum(&self, variable: &str) -> bool {
        self.sums.iter().any(|name| key(name) == key(variable))
    }

    /// Reads series from one or more files of one kind.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stations.csv");
    /// std::fs::write(&path, "year,Burgos,Vigo\n2001,16,18\n2002,17,19\n")?;
    /// assert_eq!(isoclime_io::Reader::new().read(&[path])?.id(1), "Vigo");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a file is missing, damaged, ambiguous or over a limit, or holds an infinite value.
    pub fn read(&self, paths: &[impl AsRef<Path>]) -> Result<Dataset> {
        self.read_with_progress(paths, |_, _| ControlFlow::Continue(()))
    }

    /// As [`read`](Self::read), calling `progress(done, total)` as a NetCDF variable is read.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("stations.csv");
    /// std::fs::write(&path, "year,Burgos,Vigo\n2001,16,18\n2002,17,19\n")?;
    /// let show = |done, total| std::ops::ControlFlow::Continue(eprintln!("{done} of {total}"));
    /// let data = isoclime_io::Reader::new().read_with_progress(&[path], show)?;
    /// assert_eq!(data.series(1)?, [18.0, 19.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As [`read`](Self::read), or if `progress` breaks.
    pub fn read_with_progress(
        &self,
        paths: &[impl AsRef<Path>],
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Dataset> {
        if self.koppen.is_some() {
            let mut data = self.for_the_series().read_with_progress(paths, progress)?;
            data.notes.extend(self.note_on_koppen_units(&data));
            return Ok(data);
        }
        let paths = require_paths(paths)?;
        let kinds: Vec<bool> = paths.iter().map(|path| is_netcdf(path)).collect::<Result<_>>()?;
        if let Some(other) = kinds.iter().position(|&kind| kind != kinds[0]) {
            return Err(content(
                paths[other].display(),
                "NetCDF files and tables cannot be read together",
            ));
        }
        let mut data: Dataset = match kinds[0] {
            #[cfg(feature = "netcdf")]
            true => self.mark_amounts(crate::netcdf::read(self, &paths, &progress)?, paths[0])?,
            #[cfg(feature = "tables")]
            false => crate::table::read_series(self, &paths)?,
            #[cfg(not(all(feature = "netcdf", feature = "tables")))]
            is_netcdf => {
                return Err(not_built(paths[0], if is_netcdf { "netcdf" } else { "tables" }));
            }
        };
        if self.step == Some(Step::Year)
            && self.choice.months.is_none()
            && !data.has_value().contains(&true)
        {
            let problem =
                "no year has all its months; a record of one season is read without --step year";
            return Err(content(paths[0].display(), problem));
        }
        self.choose_steps(&mut data, paths[0])?;
        Ok(data)
    }

    /// Also checks that each variable which a setting names is there.
    pub(crate) fn mark_amounts(&self, mut data: Dataset, path: &Path) -> Result<Dataset> {
        let position = |option: &str, name: &str, data: &Dataset| {
            data.variable_position(name).ok_or_else(|| {
                let known = listing(data.variables.iter().map(|variable| &variable.name));
                content(
                    path.display(),
                    format!("{option} names {name}, but what is read is {known}"),
                )
            })
        };
        for (option, names) in [("--sum", &self.sums), ("--non-negative", &self.non_negative)] {
            for name in names {
                let position = position(option, name, &data)?;
                data.variables[position].amount = true;
            }
        }
        for (name, _) in &self.units {
            position("--unit", name, &data)?;
        }
        Ok(data)
    }

    /// Reads plain rows from one or more tables with the same columns.
    ///
    /// ```
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("days.csv");
    /// std::fs::write(&path, "station,tmax,sun\nBU,6.3,0\nbu,NA,2\nAL,17.5,9\n")?;
    /// let table = isoclime_io::Reader::new().read_table(&[path])?;
    /// assert_eq!(table.header(), ["station", "tmax", "sun"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If a file is missing, damaged, over a limit or has other columns than the first.
    #[cfg(feature = "tables")]
    pub fn read_table(&self, paths: &[impl AsRef<Path>]) -> Result<Table> {
        let paths = require_paths(paths)?;
        if is_netcdf(paths[0])? {
            return Err(content(
                paths[0].display(),
                "this is NetCDF, and a table is needed; `isoclime features` makes one",
            ));
        }
        Table::read(self, &paths)
    }
}

#[cfg(not(all(feature = "geojson", feature = "netcdf", feature = "tables")))]
pub(crate) fn not_built(path: &Path, feature: &str) -> crate::IoError {
    content(
        path.display(),
        format!("reading this needs the cargo feature `{feature}` of isoclime-io"),
    )
}

fn require_paths(paths: &[impl AsRef<Path>]) -> Result<Vec<&Path>> {
    if paths.is_empty() {
        Err(content("input", "no file was given"))
    } else {
        Ok(paths.iter().map(AsRef::as_ref).collect())
    }
}

pub(crate) fn is_netcdf(path: &Path) -> Result<bool> {
    // A pipe can be read only once, and NetCDF needs a real file.
    if !path.metadata().map_err(system(path))?.is_file() {
        return Ok(false);
    }
    let mut start = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(4).read_to_end(&mut start))
        .map_err(system(path))?;
    let named = path.extension().is_some_and(|extension| {
        ["nc", "nc4"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    Ok(named || matches!(start[..], [b'C', b'D', b'F', 1 | 2 | 5] | [0x89, b'H', b'D', b'F']))
}
