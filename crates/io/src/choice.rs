//! Choosing the region, the period and the season that are read.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use isoclime::features::{Months, SeriesSource};

use crate::dataset::Dataset;
use crate::error::{Result, content};
use crate::overlay;
use crate::reader::Reader;
use crate::steps::{Month, Steps};

/// Degrees that single precision cannot tell apart.
const NEAR: f64 = 1e-4;

#[derive(Debug, Clone, Default)]
pub(crate) struct Choice {
    bounds: Option<[f64; 4]>,
    mask: Option<PathBuf>,
    ids: Option<PathBuf>,
    pub(crate) months: Option<Months>,
    pub(crate) start: Option<Month>,
    pub(crate) end: Option<Month>,
    needed: Option<RangeInclusive<i32>>,
}

impl Choice {
    /// A year more is read on each side, for a winter that starts before the period and for
    /// southern series that are moved half a year.
    pub(crate) fn needs_year(&self, year: i32) -> bool {
        let (first, last) = self.needed.clone().unwrap_or(i32::MIN..=i32::MAX).into_inner();
        let first = self.start.map_or(first, |(own, _)| own.max(first));
        let last = self.end.map_or(last, |(own, _)| own.min(last));
        (first.saturating_sub(1)..=last.saturating_add(1)).contains(&year)
    }

    /// Without the region and the period, which are those of the observations.
    pub(crate) fn for_a_run(&self) -> Self {
        Self { months: self.months, needed: self.needed.clone(), ..Self::default() }
    }

    pub(crate) fn needs_month(&self, month: usize) -> bool {
        self.months.is_none_or(|months| months.iter().any(|own| own == month))
    }
}

fn in_box([west, east, south, north]: [f64; 4], [lon, lat]: [f64; 2]) -> bool {
    let width = if east - west >= 360.0 { 360.0 } else { (east - west).rem_euclid(360.0) };
    (lon - west + NEAR).rem_euclid(360.0) <= width + 2.0 * NEAR
        && (south - NEAR..=north + NEAR).contains(&lat)
}

impl Reader {
    /// Keeps the series in a box of degrees, edges included (`--box`). It runs east from `west` to
    /// `east`, and so across the date line if that is the smaller. Longitudes may count from -180 or
    /// from 0, whatever the file does.
    ///
    /// ```
    /// # let path = "../../data/iberia_tmax_grid.nc";
    /// let galicia = isoclime_io::Reader::new().within(-9.3, -6.7, 41.8, 43.8).read(&[path])?;
    /// assert!(galicia.place(0)[1] >= 41.8);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn within(mut self, west: f64, east: f64, south: f64, north: f64) -> Self {
        self.choice.bounds = Some([west, east, south, north]);
        self
    }

    /// Keeps the series in the polygons of a GeoJSON file, or in the cells of a NetCDF file's map
    /// that are set (`--mask`).
    ///
    /// The map may have any grid, and a series takes the cell that it lies in. Whole numbers are
    /// set unless they are 0, and fractions from a half. If there is no other number than 0, that
    /// is set and the gaps are not.
    pub fn mask(mut self, path: impl Into<PathBuf>) -> Self {
        self.choice.mask = Some(path.into());
        self
    }

    /// Keeps the series that a file lists by id or name (`--ids`): one a line, or in a table's
    /// column of ids.
    pub fn ids(mut self, path: impl Into<PathBuf>) -> Self {
        self.choice.ids = Some(path.into());
        self
    }

    /// Makes one value a year of these months (`--months`), as
    /// [`Seasonal`](isoclime::features::Seasonal) does.
    pub fn months(mut self, months: Months) -> Self {
        self.choice.months = Some(months);
        self
    }

    /// Starts the series with this month, or with the record if that is later (`--from`).
    pub fn start(mut self, year: i32, month: usize) -> Self {
        self.choice.start = Some((year, month));
        self
    }

    /// Ends them with this month, or with the record if that is earlier (`--to`).
    pub fn end(mut self, year: i32, month: usize) -> Self {
        self.choice.end = Some((year, month));
        self
    }

    /// Says that only these years will be analysed, so that NetCDF files need not be read far
    /// outside them. Unlike [`start`](Self::start) and [`end`](Self::end), it cuts no table, whose
    /// stations of other times can then still be listed as left out.
    pub fn needing(mut self, years: RangeInclusive<i32>) -> Self {
        self.choice.needed = Some(years);
        self
    }

    /// Gives the series their sites and keeps those of the region, whose old numbers it returns.
    pub(crate) fn place_and_choose(
        &self,
        data: &mut Dataset,
        input: &Path,
    ) -> Result<Option<Vec<usize>>> {
        if let Some(path) = &self.sites {
            #[cfg(feature = "tables")]
            crate::table::attach_sites(self, path, data)?;
            #[cfg(not(feature = "tables"))]
            return Err(crate::reader::not_built(path, "tables"));
        }
        let Choice { bounds, mask, ids, .. } = &self.choice;
        let mut regions = Vec::new();
        if bounds.is_some() || mask.is_some() {
            require_places(data, input)?;
        }
        if let Some(bounds) = *bounds {
            regions.push(("the box".to_owned(), series_in_box(bounds, data)?));
        }
        if let Some(path) = mask {
            regions.push((path.display().to_string(), overlay::series_in_mask(path, data)?));
        }
        if let Some(path) = ids {
            regions.push((path.display().to_string(), overlay::series_in_list(path, data)?));
        }
        if regions.is_empty() {
            return Ok(None);
        }

        let in_all = |&series: &usize| regions.iter().all(|(_, holds)| holds[series]);
        let chosen: Vec<usize> = (0..data.count).filter(in_all).collect();
        let names: Vec<&str> = regions.iter().map(|(name, _)| name.as_str()).collect();
        let names = names.join(" and ");
        if chosen.is_empty() {
            let problem = format!("no series is in {names}{}", whereabouts(data));
            return Err(content(input.display(), problem));
        }
        data.notes.push(format!("{} of {} series are in {names}", chosen.len(), data.count));
        data.keep(&chosen).map_err(|error| content(input.display(), error))?;
        Ok(Some(chosen))
    }

    /// Takes the season and the period.
    pub(crate) fn choose_steps(&self, data: &mut Dataset, input: &Path) -> Result<()> {
        let refuse = |error| content(input.display(), error);
        let whole = data.steps.whole;
        let has_value = data.has_value();
        let steps = match self.choice.months {
            Some(months) => {
                let held =
                    Steps::of_filled_months(whole, &has_value).and_then(|own| own.axis.months());
                if !has_value.contains(&true)
                    || held.is_some_and(|held| months.iter().any(|own| !held.contains(&own)))
                {
                    return Err(content(
                        input.display(),
                        format!("it lacks values for some of {months}"),
                    ));
                }
                Steps::of_season(whole, months).map_err(refuse)?
            }
            None => Steps::of_filled_months(whole, &has_value).unwrap_or(Steps::all(whole)),
        };
        let start = self.choice.start.unwrap_or((i32::MIN, 1));
        data.steps =
            steps.between(start, self.choice.end.unwrap_or((i32::MAX, 12))).map_err(refuse)?;
        data.notes.extend(data.steps.notes(&data.variables));
        Ok(())
    }
}

fn series_in_box(bounds: [f64; 4], data: &Dataset) -> Result<Vec<bool>> {
    let [west, east, south, north] = bounds;
    let are_longitudes = [west, east].iter().all(|own| (-360.0..=360.0).contains(own));
    if !(are_longitudes && -90.0 <= south && south <= north && north <= 90.0) {
        let problem =
            format!("{west},{east},{south},{north} is not west, east, south and north in degrees");
        return Err(content("--box", problem));
    }
    Ok((0..data.count).map(|series| in_box(bounds, data.place(series))).collect())
}

fn require_places(data: &mut Dataset, input: &Path) -> Result<()> {
    let unplaced =
        (0..data.count).filter(|&series| data.place(series).iter().any(|own| own.is_nan()));
    match unplaced.count() {
        all if all == data.count => Err(content(
            input.display(),
            "a box or a mask needs longitudes and latitudes; give those of stations with --sites",
        )),
        some => {
            let note = format!("{some} series have no coordinates, and so lie in no box or mask");
            data.notes.extend((some > 0).then_some(note));
            Ok(())
        }
    }
}

/// Where the series lie, as the end of a message.
fn whereabouts(data: &Dataset) -> String {
    let Some(sites) = data.sites() else { return String::new() };
    let [across, up] = [0, 1].map(|axis| {
        let degrees = || sites.coordinates().iter().map(|place| place[axis]);
        format!(
            "{:.1} to {:.1}",
            degrees().fold(f64::NAN, f64::min),
            degrees().fold(f64::NAN, f64::max)
        )
    });
    format!("; their longitudes are {across}, and their latitudes {up}")
}
