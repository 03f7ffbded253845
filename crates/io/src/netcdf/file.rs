//! An open NetCDF file, and its values as numbers.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use hdf5_reader::{FileStorage, Hdf5File};
use netcdf_reader::masked::MaskParams;
use netcdf_reader::unpack::{SignParams, UnpackParams};
use netcdf_reader::{
    NcFile, NcFormat, NcMetadataMode, NcOpenOptions, NcSliceInfo, NcSliceInfoElem, NcType,
    NcVariable,
};

use crate::error::{IoError, Result, content};

/// The most values in a coordinate variable, and so the most cells or time steps.
pub(super) const MOST_COORDINATES: u64 = 20_000_000;
const MOST_CHUNK_BYTES: usize = 1 << 30;

pub(super) struct File<'a> {
    pub(super) path: &'a Path,
    file: NcFile,
    pub(super) variables: Vec<NcVariable>,
}

pub(super) fn text(variable: &NcVariable, attribute: &str) -> String {
    let text = variable.attribute(attribute).and_then(|attribute| attribute.value.as_string());
    text.unwrap_or_default().trim_matches(['\0', ' ']).to_owned()
}

/// What the format writes where nothing was written. Bytes have no such value to spare.
fn default_fill(dtype: &NcType) -> Option<f64> {
    Some(match dtype {
        NcType::Short => -32_767.0,
        NcType::UShort => 65_535.0,
        NcType::Int => -2_147_483_647.0,
        NcType::UInt => 4_294_967_295.0,
        NcType::Int64 => i64::MIN as f64,
        NcType::UInt64 => u64::MAX as f64,
        NcType::Float | NcType::Double => 9.969_209_968_386_869e36,
        _ => return None,
    })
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
        // Reading, unlike mapping, keeps a large file out of the process's memory.
        let storage = Arc::new(FileStorage::open(path).map_err(|error| damaged(path, error))?);
        let (metadata_mode, max_chunk_bytes) = (NcMetadataMode::Lossy, MOST_CHUNK_BYTES);
        let options = NcOpenOptions {
            metadata_mode,
            max_chunk_bytes,
            chunk_cache_bytes: 1 << 20,
            ..Default::default()
        };
        let file = NcFile::from_storage_with_options(storage, options)
            .map_err(|error| damaged(path, error))?;
        let variables = file.variables().map_err(|error| damaged(path, error))?.to_vec();
        Ok(Self { path, file, variables })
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

    fn require_small(&self, variable: &NcVariable) -> Result<()> {
        match variable.num_elements() {
            Ok(..=MOST_COORDINATES) => Ok(()),
            _ => Err(content(
                self.place(variable),
                format!("it declares more values than the limit of {MOST_COORDINATES}"),
            )),
        }
    }

    /// All of a small variable.
    pub(super) fn numbers(&self, variable: &NcVariable) -> Result<Vec<f64>> {
        self.require_small(variable)?;
        self.slab(
            variable,
            &variable.shape().iter().map(|&size| 0..size as usize).collect::<Vec<_>>(),
        )
    }

    /// A small variable of text or numbers, as text.
    pub(super) fn labels(&self, variable: &NcVariable) -> Result<Vec<String>> {
        self.require_small(variable)?;
        if is_numeric(variable) {
            return Ok(self.numbers(variable)?.iter().map(f64::to_string).collect());
        }
        let labels = self
            .file
            .read_variable_as_strings(&variable.name)
            .map_err(|error| damaged(self.path, error))?;
        Ok(labels.iter().map(|label| label.trim_matches(['\0', ' ']).to_owned()).collect())
    }

    /// A box of values in the file's order, unpacked, with NaN where they are missing.
    pub(super) fn slab(&self, variable: &NcVariable, ranges: &[Range<usize>]) -> Result<Vec<f64>> {
        let slice = |range: &Range<usize>| NcSliceInfoElem::Slice {
            start: range.start as u64,
            end: range.end as u64,
            step: 1,
        };
        let selection = NcSliceInfo { selections: ranges.iter().map(slice).collect() };
        let mut array = self
            .file
            .read_variable_slice_as_f64(&variable.name, &selection)
            .map_err(|error| damaged(self.path, error))?;
        let sign = SignParams::from_variable(variable);
        sign.inspect(|sign| sign.apply(&mut array));
        let (mut values, _) = array.into_raw_vec_and_offset();
        if values.len() != ranges.iter().map(Range::len).product::<usize>() {
            return Err(damaged(
                self.path,
                format!("{} holds fewer values than its dimensions declare", variable.name),
            ));
        }

        let mask = MaskParams::from_variable(variable);
        let MaskParams { fill_value, missing_values, valid_min, valid_max } =
            mask.unwrap_or(MaskParams {
                fill_value: None,
                missing_values: Vec::new(),
                valid_min: None,
                valid_max: None,
            });
        for mark in missing_values.into_iter().filter(|&mark| Some(mark) != fill_value) {
            values
                .iter_mut()
                .for_each(|value| *value = if *value == mark { f64::NAN } else { *value });
        }
        let fill = fill_value
            .or(default_fill(&variable.dtype).filter(|_| sign.is_none()))
            .unwrap_or(f64::NAN);
        let (least, most) =
            (valid_min.unwrap_or(f64::NEG_INFINITY), valid_max.unwrap_or(f64::INFINITY));
        let (scale, offset) = UnpackParams::from_variable(variable)
            .map_or((1.0, 0.0), |pack| (pack.scale_factor, pack.add_offset));
        for value in &mut values {
            *value = if (*value == fill) | (*value < least) | (*value > most) {
                f64::NAN
            } else {
                *value * scale + offset
            };
        }
        Ok(values)
    }
}
