//! Files that say something of each series: whether to keep it, or what class it has.

use std::collections::HashMap;
use std::path::Path;

use isoclime::features::SeriesSource;
use isoclime::zones::Classification;

use crate::dataset::Dataset;
use crate::error::{Result, content, system};
use crate::reader::is_netcdf;
#[cfg(not(all(feature = "geojson", feature = "netcdf", feature = "tables")))]
use crate::reader::not_built;
use crate::spelling::folded;

enum Kind {
    NetCdf,
    GeoJson,
    Table,
}

impl Kind {
    fn of(path: &Path) -> Result<Self> {
        path.metadata().map_err(system(path))?;
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        Ok(match extension.to_str() {
            Some("geojson" | "json") => Self::GeoJson,
            _ if is_netcdf(path)? => Self::NetCdf,
            _ => Self::Table,
        })
    }
}

/// Calls the reader of one cargo feature, or says that it is not built.
macro_rules! with_feature {
    ($feature:literal, $path:expr, $call:expr) => {{
        #[cfg(feature = $feature)]
        let result = $call;
        #[cfg(not(feature = $feature))]
        let result = Err(not_built($path, $feature));
        result
    }};
}

pub(crate) fn series_in_mask(path: &Path, source: &dyn SeriesSource) -> Result<Vec<bool>> {
    match Kind::of(path)? {
        Kind::NetCdf => with_feature!("netcdf", path, crate::netcdf::mask_in_netcdf(path, source)),
        Kind::GeoJson => with_feature!("geojson", path, crate::gis::mask_in_geojson(path, source)),
        Kind::Table => Err(content(
            path.display(),
            "a mask is NetCDF, or GeoJSON named .geojson or .json; a list of stations goes to --ids",
        )),
    }
}

pub(crate) fn series_in_list(path: &Path, data: &mut Dataset) -> Result<Vec<bool>> {
    with_feature!("tables", path, crate::table::listed_series(path, data))
}

/// Reads a class for each series of a source, to set beside its zones.
///
/// | file | a series gets |
/// | --- | --- |
/// | table | the class in the row with its id, or in the row at its place if the ids are not those of the source |
/// | NetCDF | the value of the cell that it lies in, named by `flag_meanings` if there are any |
/// | GeoJSON | a property of the first polygon that holds it |
///
/// `field` names the column, variable or property, where there is more than one.
///
/// ```
/// # use isoclime::prelude::*;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("regions.csv");
/// std::fs::write(&path, "id,region\nVigo,Atlantic\nBurgos,Plateau\n")?;
/// let stations = SeriesSet::monthly(2001, 1, &[0.0; 3], 3)?.with_ids(["Burgos", "Soria", "Vigo"])?;
/// let regions = isoclime_io::read_classification(&path, None, &stations)?;
/// assert_eq!([0, 1].map(|series| regions.class_of(series)), [Some("Plateau"), None]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// If the file is missing or damaged, the field is not there or not named, no series gets a class,
/// or there are over 1,000 classes.
pub fn read_classification(
    path: impl AsRef<Path>,
    field: Option<&str>,
    source: &dyn SeriesSource,
) -> Result<Classification> {
    let path = path.as_ref();
    let Classes { field, by_series } = match Kind::of(path)? {
        Kind::NetCdf => {
            with_feature!("netcdf", path, crate::netcdf::classes_in_netcdf(path, field, source))
        }
        Kind::GeoJson => {
            with_feature!("geojson", path, crate::gis::classes_in_geojson(path, field, source))
        }
        Kind::Table => {
            with_feature!("tables", path, crate::table::classes_in_table(path, field, source))
        }
    }?;
    let classification = Classification::new(&field, by_series);
    match classification.classes().len() {
        0 => Err(content(path.display(), "it gives no series a class, by id or by place")),
        1..=1000 => Ok(classification),
        count => Err(content(
            path.display(),
            format!("{field} has {count} classes, above the limit of 1000"),
        )),
    }
}

pub(crate) struct Classes {
    pub(crate) field: String,
    pub(crate) by_series: Vec<Option<String>>,
}

/// The position among some names of the one that was asked for, or of the only one.
pub(crate) fn choose_field(path: &Path, asked: Option<&str>, names: &[&str]) -> Result<usize> {
    let all = crate::error::listing(names);
    let problem = match (asked, names) {
        (None, [_]) => return Ok(0),
        (None, []) => "it holds no classes".to_owned(),
        (None, _) => format!("the classes could be in any of {all}; choose with --against-field"),
        (Some(asked), _) => match names.iter().position(|name| folded(name) == folded(asked)) {
            Some(position) => return Ok(position),
            None => format!("there is no {asked}; choose from {all}"),
        },
    };
    Err(content(path.display(), problem))
}

/// The place of each series; NaN where it has none.
pub(crate) fn places_of(source: &dyn SeriesSource) -> Vec<[f64; 2]> {
    (0..source.count()).map(|series| source.place(series)).collect()
}

/// Finds series by what another file calls them.
pub(crate) struct Directory {
    exact: HashMap<String, usize>,
    loose: HashMap<String, Vec<usize>>,
}

/// A spreadsheet may have dropped the leading zeros of one file's ids.
pub(crate) fn loosely(id: &str) -> String {
    folded(id.trim_start_matches('0'))
}

impl Directory {
    pub(crate) fn of(source: &dyn SeriesSource) -> Self {
        let mut directory = Self { exact: HashMap::new(), loose: HashMap::new() };
        for series in 0..source.count() {
            let id = source.id_or_number(series);
            for name in [Some(&*id), source.name(series)].into_iter().flatten() {
                directory.loose.entry(loosely(name)).or_default().push(series);
            }
            directory.exact.insert(id.into_owned(), series);
        }
        directory
    }

    pub(crate) fn exactly(&self, id: &str) -> Option<usize> {
        self.exact.get(id).copied()
    }

    /// The series of this id, or else all that have it as their name, or have it but for its case.
    pub(crate) fn find(&self, text: &str) -> &[usize] {
        let exact = self.exact.get(text).map(std::slice::from_ref);
        exact.or_else(|| self.loose.get(&loosely(text)).map(Vec::as_slice)).unwrap_or_default()
    }
}
