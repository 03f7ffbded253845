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

    /// As [`read_like`](Self::read_like) the variables of a model that will be applied to the series,
    /// and in its season unless these settings have one.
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
        reader.read_like(model.variables(), paths, progress)
    }

    /// The settings for a model run, whose first file is `path`, that is to carry forward the
    /// `observed` series, which these settings read. The run gets their season and step, but is not
    /// cut to their region or period. A table is read as the observed tables are, and NetCDF keeps its own
    /// variables, units and levels.
    ///
    /// # Errors
    /// If the file cannot be opened.
    pub fn for_run(&self, observed: &Dataset, path: impl AsRef<Path>) -> Result<Self> {
        let mut reader = Self { sites: None, choice: self.choice.for_a_run(), ..self.clone() };
        reader.choice.months = observed.axis().season();
        if is_netcdf(path.as_ref())? {
            reader.keep_settings_of(|_| false);
            reader.variables.clear();
            reader.levels.clear();
        }
        Ok(reader)
    }

    /// As [`read_with_progress`](Self::read_with_progress), for series that are to stand for some
    /// `wanted` variables. If none are named, a file that has several gives those. One that has the
    /// name and the unit of a wanted total is summed.
    ///
    /// # Errors
    /// As [`read_with_progress`](Self::read_with_progress).
    pub fn read_like(
        &self,
        wanted: &[Variable],
        paths: &[impl AsRef<Path>],
        progress: impl Fn(usize, usize) -> ControlFlow<()>,
    ) -> Result<Dataset> {
        let mut reader = Self { wanted: wanted.to_vec(), ..self.clone() };
        let data = match reader.read_with_progress(paths, &progress) {
            Err(error @ IoError::Ambiguous { .. }) if self.variables.is_empty() => {
                reader.variables = wanted.iter().map(|own| own.name.clone()).collect();
                reader.read_with_progress(paths, &progress).or(Err(error))?
            }
            other => other?,
        };

        let is_to_sum = |own: &&Variable| {
            let has_its_unit =
                |total: &Variable| own.symbol().is_empty() || own.symbol() == total.symbol();
            let is_it = |total: &Variable| total.name == own.name && has_its_unit(total);
            !reader.is_amount(&own.name)
                && wanted.iter().any(|total| is_it(total) && own.may_be_mean_beside(total))
        };
        let sums: Vec<String> =
            data.variables.iter().filter(is_to_sum).map(|own| own.name.clone()).collect();
        if sums.is_empty() {
            return Ok(data);
        }
        drop(data);
        reader.sums.extend(sums);
        reader.read_with_progress(paths, progress)
    }
}
