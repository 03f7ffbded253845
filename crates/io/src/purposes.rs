//! Reading for a purpose that says what is needed: Köppen classes, a stored model, or a model run.

use std::ops::ControlFlow;
use std::path::Path;

use isoclime::ZoneModel;
use isoclime::features::{Koppen, SeriesSource, TimeAxis, Variable};
use isoclime::zones::Classification;

use crate::binning::Step;
use crate::dataset::Dataset;
use crate::error::{IoError, Result, ambiguous, content};
use crate::overlay::Directory;
use crate::reader::{Reader, is_netcdf};
use crate::spelling::key;

impl Reader {
    /// Names the mean temperature and the precipitation (`--koppen`), for
    /// [`read_koppen`](Self::read_koppen). They are also the variables to read, unless others are named.
    pub fn koppen(mut self, temperature: &str, precipitation: &str) -> Self {
        self.koppen = Some([temperature.to_owned(), precipitation.to_owned()]);
        self
    }

    /// These settings without those for variables that only the Köppen classes need.
    pub(crate) fn for_the_series(&self) -> Self {
        let mut reader = self.clone();
        let Some(both) = reader.koppen.take() else { return reader };
        if reader.variables.is_empty() {
            reader.variables = both.to_vec();
            if !reader.is_amount(&both[1]) {
                reader.sums.push(both[1].clone());
            }
        }
        let is_in = |names: &[String], name: &String| names.iter().any(|own| key(own) == key(name));
        let variables = reader.variables.clone();
        reader.keep_settings_of(|name| is_in(&variables, name) || !is_in(&both, name));
        reader
    }

    pub(crate) fn note_on_koppen_units(&self, data: &Dataset) -> Option<String> {
        let has_unit = |name: &String| {
            self.units.iter().any(|(own, _)| key(own) == key(name))
                || data
                    .variable_position(name)
                    .is_some_and(|own| !data.variables[own].unit.is_empty())
        };
        let note =
            "the Köppen classes take values without a unit for °C and mm; give others with --unit";
        (!self.koppen.iter().flatten().all(has_unit)).then(|| note.to_owned())
    }

    fn keep_settings_of(&mut self, is_kept: impl Fn(&String) -> bool) {
        self.sums.retain(&is_kept);
        self.non_negative.retain(&is_kept);
        self.units.retain(|(name, _)| is_kept(name));
    }

    /// Reads the two variables that were [named](Self::koppen), as monthly means and sums whatever
    /// the step or the season of `zoned`, and gives each series of that its [`Koppen`] class over a
    /// period.
    ///
    /// ```
    /// # use isoclime::prelude::*;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("Manaus.csv");
    /// let rows: String = (0..36).map(|i| format!("{},{},27,200\n", 2001 + i / 12, i % 12 + 1)).collect();
    /// std::fs::write(&path, format!("year,month,tmean,rain\n{rows}"))?;
    /// let reader = isoclime_io::Reader::new().koppen("tmean", "rain");
    /// let data = reader.read(&[&path])?;
    /// assert_eq!(reader.read_koppen(&[&path], &data, data.axis())?.class_of(0), Some("Af"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If none were named, the precipitation is in plain metres, which reanalyses use for a day's
    /// mean, no series gets a class, or as [`read`](Self::read) and [`Koppen::of_series`].
    pub fn read_koppen(
        &self,
        paths: &[impl AsRef<Path>],
        zoned: &dyn SeriesSource,
        period: TimeAxis,
    ) -> Result<Classification> {
        let both =
            self.koppen.clone().ok_or_else(|| content("--koppen", "no variables were named"))?;
        let mut reader = Self { koppen: None, step: Some(Step::Month), name: None, ..self.clone() };
        reader.choice.months = None;
        reader.keep_settings_of(|name| both.iter().any(|own| key(own) == key(name)));
        let data = reader.variables(&both).sums(&both[1..]).non_negative(&both[1..]).read(paths)?;

        let place = paths[0].as_ref().display();
        let [temperature, rain] = [0, 1].map(|i| data.variable_position(&both[i]).unwrap_or(i));
        let has_given_unit = self.units.iter().any(|(name, _)| key(name) == key(&both[1]));
        if data.variables.get(rain).is_some_and(|own| own.unit == "m") && !has_given_unit {
            let problem = format!("{} is in m, which may be a month's total or a day's", both[1]);
            return Err(ambiguous(
                place,
                problem,
                format!("give --unit {}=m/day or m/month", both[1]),
            ));
        }
        let classes = Koppen::of_series(&data, temperature, rain, period)
            .map_err(|error| content(&place, error))?;
        if classes.iter().all(Option::is_none) {
            let problem = format!(
                "no series has each month of {} three times in {period}",
                both.join(" and ")
            );
            return Err(content(place, problem));
        }

        // A table may hold other stations for other variables.
        let has_same_series = data.count == zoned.count()
            && (0..data.count).all(|own| data.id(own) == zoned.id_or_number(own));
        if has_same_series {
            return Ok(Classification::new(Classification::KOPPEN, classes));
        }
        let directory = Directory::of(&data);
        let class = |series: usize| classes[directory.exactly(&zoned.id_or_number(series))?];
        Ok(Classification::new(Classification::KOPPEN, (0..zoned.count()).map(class)))
    }

    /// As [`read_with_progress`](Self::read_with_progress), for series that a model will be applied
    /// to. Unless these settings say otherwise, it takes the model's season, and its variables from
    /// a file that has several.
    ///
    /// # Errors
    /// As [`read_with_progress`](Self::read_with_progress).
    pub fn read_for(
        &self,
        model: &ZoneModel,
        paths: &[impl AsRef<Path>],
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Dataset> {
        let mut reader = self.clone();
        reader.choice.months = reader.choice.months.or(model.period().season());
        reader.or_with_variables(model.variables(), paths, progress)
    }

    /// As [`read_with_progress`](Self::read_with_progress), for a model run that is to carry forward
    /// the `observed` series, which these settings read. The run is read in their season and step,
    /// but not cut to their region.
    ///
    /// `variables` are the run's names for the observed ones, in order, if it needs to be told. A
    /// table is read as the observed tables are. NetCDF keeps its own units and levels.
    ///
    /// # Errors
    /// As [`read_with_progress`](Self::read_with_progress).
    pub fn read_run(
        &self,
        observed: &Dataset,
        paths: &[impl AsRef<Path>],
        variables: &[impl AsRef<str>],
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Dataset> {
        let mut reader = Self { sites: None, choice: self.choice.everywhere(), ..self.clone() };
        reader.choice.months = observed.axis().season();
        if paths.first().map(|path| is_netcdf(path.as_ref())).transpose()? == Some(true) {
            let Self { step, temp_dir, memory, choice, .. } = reader;
            reader = Self { step, temp_dir, memory, choice, ..Self::new() };
        }
        if !variables.is_empty() {
            reader = reader.naming(variables, &observed.variables);
        }
        reader.or_with_variables(&observed.variables, paths, progress)
    }

    /// Reads these variables, and sums those that stand for totals.
    fn naming(mut self, names: &[impl AsRef<str>], standing_for: &[Variable]) -> Self {
        let is_named = |name: &String| names.iter().any(|own| key(own.as_ref()) == key(name));
        self.keep_settings_of(is_named);
        let totals = names.iter().zip(standing_for).filter(|(_, other)| other.total);
        self.sums.extend(totals.map(|(name, _)| name.as_ref().to_owned()));
        self.variables(names)
    }

    /// Where none were named and a file has several, takes those that have the names of `wanted`.
    fn or_with_variables(
        self,
        wanted: &[Variable],
        paths: &[impl AsRef<Path>],
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Dataset> {
        let names: Vec<&str> = wanted.iter().map(|own| own.name.as_str()).collect();
        match self.read_with_progress(paths, &progress) {
            Err(error @ IoError::Ambiguous { .. }) if self.variables.is_empty() => {
                self.naming(&names, wanted).read_with_progress(paths, progress).or(Err(error))
            }
            other => other,
        }
    }
}
