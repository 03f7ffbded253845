//! An open NetCDF file, and its values as numbers.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hdf5_reader::{FileStorage, Hdf5File};
use netcdf_reader::unpack::SignParams;
use netcdf_reader::{
    NcDimension, NcFile, NcFormat, NcMetadataMode, NcOpenOptions, NcReadable, NcSliceInfo,
    NcSliceInfoElem, NcType, NcVariable,
};

use super::filters::{self, MOST_CHUNK_BYTES};
use super::unpacking::{default_fill, unpacking_of};
use crate::error::{IoError, Result, content};
use crate::grid_frame::{Attributes, Value};
use crate::packed::Number;

/// The most values in a coordinate variable, and so the most cells or time steps.
pub(super) const MOST_COORDINATES: u64 = 20_000_000;

#[derive(Clone)]
pub(super) struct File<'a> {
    pub(super) path: &'a Path,
    file: Arc<NcFile>,
    pub(super) variables: Arc<[NcVariable]>,
    pub(super) dimensions: Arc<[NcDimension]>,
}

pub(super) fn text(variable: &NcVariable, attribute: &str) -> String {
    let text = variable.attribute(attribute).and_then(|attribute| attribute.value.as_string());
    text.unwrap_or_default().trim_matches(['\0', ' ']).to_owned()
}

/// Those of text and of numbers, without the format's own.
pub(super) fn attributes(variable: &NcVariable) -> Attributes {
    let own = variable.attributes.iter().filter(|attribute| !attribute.name.starts_with('_'));
    let copied = own.filter_map(|attribute| {
        let text =
            attribute.value.as_string().map(|_| Value::Text(text(variable, &attribute.name)));
        Some((attribute.name.clone(), text.or(attribute.value.as_f64_vec().map(Value::Numbers))?))
    });
    copied.collect()
}

pub(super) fn is_numeric(variable: &NcVariable) -> bool {
    matches!(variable.dtype, NcType::Byte | NcType::UByte)
        || default_fill(&variable.dtype).is_some()
}

fn damaged(path: &Path, error: impl std::fmt::Display) -> IoError {
    content(
        path.display(),
        format!("cannot be read as NetCDF, and may be damaged or cut short ({error})"),
    )
}

impl<'a> File<'a> {
    pub(super) fn open(path: &'a Path) -> Result<Self> {
        let options = || NcOpenOptions {
            metadata_mode: NcMetadataMode::Lossy,
            max_chunk_bytes: MOST_CHUNK_BYTES,
            chunk_cache_bytes: 1 << 20,
            filter_registry: Some(filters::registry()),
            ..Default::default()
        };
        // Reading, unlike mapping, keeps a large file out of the process's memory. But only by
        // mapping does the library open a classic file whose header is over 64 KiB.
        let storage = Arc::new(FileStorage::open(path).map_err(|error| damaged(path, error))?);
        let file = NcFile::from_storage_with_options(storage, options())
            .or_else(|_| NcFile::open_with_options(path, options()))
            .map_err(|error| damaged(path, error))?;
        let variables = file.variables().map_err(|error| damaged(path, error))?.into();
        let dimensions = file.dimensions().map_err(|error| damaged(path, error))?.into();
        Ok(Self { path, file: Arc::new(file), variables, dimensions })
    }

    /// This file if it is the one at `path`, and otherwise that one. Holding all of them open
    /// would pass the system's limit.
    pub(super) fn or_open(&self, path: &'a Path) -> Result<Self> {
        if path == self.path { Ok(self.clone()) } else { Self::open(path) }
    }

    pub(super) fn variable(&self, name: &str) -> Option<&NcVariable> {
        self.variables.iter().find(|variable| variable.name == name)
    }

    /// The variable that labels a dimension.
    pub(super) fn coordinate(&self, dimension: &str) -> Option<&NcVariable> {
        self.variable(dimension)
            .filter(|variable| matches!(&variable.dimensions[..], [only] if only.name == dimension))
    }

    pub(super) fn place(&self, variable: &NcVariable) -> String {
        format!("{}, variable {}", self.path.display(), variable.name)
    }

    /// The shape of the pieces in which a variable is compressed; all ones if it is not.
    pub(super) fn chunk_shape(&self, variable: &NcVariable) -> Vec<usize> {
        let chunked = || {
            matches!(self.file.format(), NcFormat::Nc4 | NcFormat::Nc4Classic).then_some(())?;
            Hdf5File::open(self.path).ok()?.dataset(&variable.name).ok()?.chunks()
        };
        let chunks = chunked().unwrap_or_default();
        (0..variable.ndim())
            .map(|dimension| chunks.get(dimension).map_or(1, |&size| size.max(1) as usize))
            .collect()
    }

    fn require_small(&self, variable: &NcVariable, count: Option<u64>) -> Result<()> {
        if count.is_some_and(|count| count <= MOST_COORDINATES) {
            return Ok(());
        }
        let problem = format!("it declares more values than the limit of {MOST_COORDINATES}");
        Err(content(self.place(variable), problem))
    }

    /// All of a small variable.
    pub(super) fn numbers(&self, variable: &NcVariable) -> Result<Vec<f64>> {
        self.part(variable, |dimension| 0..dimension.size as usize)
    }

    /// A small part of a variable, by what is wanted of each dimension.
    pub(super) fn part(
        &self,
        variable: &NcVariable,
        wanted: impl Fn(&NcDimension) -> Range<usize>,
    ) -> Result<Vec<f64>> {
        let ranges: Vec<Range<usize>> = variable.dimensions.iter().map(wanted).collect();
        let count =
            ranges.iter().try_fold(1_u64, |count, range| count.checked_mul(range.len() as u64));
        self.require_small(variable, count)?;
        let numbers: Vec<f64> = self.slab(variable, &ranges)?;
        let mut values = vec![0.0; numbers.len()];
        unpacking_of(variable).unpack(&numbers, &mut values);
        Ok(values)
    }

    /// A small variable of text or numbers, as text.
    pub(super) fn labels(&self, variable: &NcVariable) -> Result<Vec<String>> {
        self.require_small(variable, variable.num_elements().ok())?;
        if is_numeric(variable) {
            return Ok(self.numbers(variable)?.iter().map(f64::to_string).collect());
        }
        let labels = self
            .file
            .read_variable_as_strings(&variable.name)
            .map_err(|error| damaged(self.path, error))?;
        Ok(labels.iter().map(|label| label.trim_matches(['\0', ' ']).to_owned()).collect())
    }

    /// A box of numbers as they are stored, in the file's order.
    pub(super) fn slab<T: Stored>(
        &self,
        variable: &NcVariable,
        ranges: &[Range<usize>],
    ) -> Result<Vec<T>> {
        let slice = |range: &Range<usize>| NcSliceInfoElem::Slice {
            start: range.start as u64,
            end: range.end as u64,
            step: 1,
        };
        let selection = NcSliceInfo { selections: ranges.iter().map(slice).collect() };
        let numbers =
            T::read(&self.file, variable, &selection).map_err(|error| damaged(self.path, error))?;
        if numbers.len() != ranges.iter().map(Range::len).product::<usize>() {
            let problem =
                format!("{} holds fewer values than its dimensions declare", variable.name);
            return Err(damaged(self.path, problem));
        }
        Ok(numbers)
    }
}

/// The two usual types are read as they are, and any type as `f64`.
pub(super) trait Stored: Number + NcReadable {
    fn read(
        file: &NcFile,
        variable: &NcVariable,
        selection: &NcSliceInfo,
    ) -> netcdf_reader::Result<Vec<Self>> {
        Ok(file.read_variable_slice(&variable.name, selection)?.into_raw_vec_and_offset().0)
    }
}

impl Stored for i16 {}

impl Stored for f32 {}

impl Stored for f64 {
    fn read(
        file: &NcFile,
        variable: &NcVariable,
        selection: &NcSliceInfo,
    ) -> netcdf_reader::Result<Vec<Self>> {
        let mut array = file.read_variable_slice_as_f64(&variable.name, selection)?;
        if let Some(sign) = SignParams::from_variable(variable) {
            sign.apply(&mut array);
        }
        Ok(array.into_raw_vec_and_offset().0)
    }
}
