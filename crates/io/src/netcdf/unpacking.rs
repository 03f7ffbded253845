//! From the numbers that a file stores to the values that they stand for.

use netcdf_reader::masked::MaskParams;
use netcdf_reader::unpack::{SignParams, UnpackParams};
use netcdf_reader::{NcAttrValue, NcType, NcVariable};

use crate::packed::Unpacking;

/// What the format writes where nothing was written. Bytes have no such value to spare.
pub(super) fn default_fill(dtype: &NcType) -> Option<f64> {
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

/// How a variable's numbers become values, and which it declares missing.
pub(super) fn unpacking_of(variable: &NcVariable) -> Unpacking {
    let mask = MaskParams::from_variable(variable);
    let is_signed = SignParams::from_variable(variable).is_none();
    let declared = mask.as_ref().and_then(|mask| mask.fill_value);
    let fill = declared
        .or(default_fill(&variable.dtype).filter(|_| is_signed))
        .filter(|fill| !fill.is_nan());
    let marks = mask.iter().flat_map(|mask| &mask.missing_values).copied();
    let other_marks = marks.filter(|&mark| Some(mark) != fill && !mark.is_nan()).collect();
    let (scale, offset) = UnpackParams::from_variable(variable)
        .map_or((1.0, 0.0), |own| (own.scale_factor, own.add_offset));
    let valid = valid_range(variable, mask, scale, offset);
    Unpacking { fill, other_marks, valid, scale, offset }
}

/// In stored numbers. Limits that are floats, on packed integers, are in the unit of the values.
fn valid_range(
    variable: &NcVariable,
    mask: Option<MaskParams>,
    scale: f64,
    offset: f64,
) -> [f64; 2] {
    let least = mask.as_ref().and_then(|mask| mask.valid_min).unwrap_or(f64::NEG_INFINITY);
    let most = mask.as_ref().and_then(|mask| mask.valid_max).unwrap_or(f64::INFINITY);
    let is_float = |name: &&str| {
        variable.attribute(name).is_some_and(|own| {
            matches!(own.value, NcAttrValue::Floats(_) | NcAttrValue::Doubles(_))
        })
    };
    let holds_integers = !matches!(variable.dtype, NcType::Float | NcType::Double);
    if !(holds_integers && ["valid_range", "valid_min", "valid_max"].iter().any(is_float)) {
        return [least, most];
    }
    // Some files give the limits of the integers as floats, and nothing unpacked could reach them.
    let [low, high] = [least, most].map(|limit| ((limit - offset) / scale).round());
    let is_beyond_type = variable.dtype == NcType::Short && low.abs().min(high.abs()) > 65_536.0;
    if is_beyond_type { [least, most] } else { [low.min(high), low.max(high)] }
}
