//! The filters of compressed chunks, where the library lacks one or has a slow one.

use std::io::Read;

use hdf5_reader::FilterRegistry;
use hdf5_reader::error::Error;
use hdf5_reader::filters::FILTER_SHUFFLE;

const ZSTANDARD: u16 = 32_015;
pub(super) const MOST_CHUNK_BYTES: usize = 1 << 30;

pub(super) fn registry() -> FilterRegistry {
    let mut registry = FilterRegistry::new();
    registry.register(ZSTANDARD, Box::new(|_, bytes, _| from_zstandard(bytes)));
    registry.register(
        FILTER_SHUFFLE,
        Box::new(|filter, bytes, width| {
            let width = filter.client_data.first().map_or(width, |&own| own as usize);
            Ok(match width {
                2 => unshuffle::<2>(bytes),
                4 => unshuffle::<4>(bytes),
                8 => unshuffle::<8>(bytes),
                _ => hdf5_reader::filters::shuffle::unshuffle(bytes, width),
            })
        }),
    );
    registry
}

fn from_zstandard(bytes: &[u8]) -> Result<Vec<u8>, Error> {
    let damaged =
        |error: &dyn std::fmt::Display| Error::DecompressionError(format!("Zstandard: {error}"));
    let decoder =
        ruzstd::decoding::StreamingDecoder::new(bytes).map_err(|error| damaged(&error))?;
    let mut unpacked = Vec::new();
    decoder
        .take(MOST_CHUNK_BYTES as u64 + 1)
        .read_to_end(&mut unpacked)
        .map_err(|error| damaged(&error))?;
    Ok(unpacked)
}

/// The first bytes of all values come first, then their second bytes, and so on. With the width
/// known, the compiler vectorises this.
fn unshuffle<const WIDTH: usize>(bytes: &[u8]) -> Vec<u8> {
    let count = bytes.len() / WIDTH;
    let planes: [&[u8]; WIDTH] = std::array::from_fn(|plane| &bytes[plane * count..][..count]);
    let values = (0..count).map(|i| std::array::from_fn::<u8, WIDTH, _>(|plane| planes[plane][i]));
    let mut whole = values.collect::<Vec<_>>().into_flattened();
    whole.extend(&bytes[count * WIDTH..]);
    whole
}

#[cfg(test)]
mod tests {
    use super::unshuffle;
    use hdf5_reader::filters::shuffle;

    #[test]
    fn unshuffling_equals_the_librarys() {
        for len in 0..100_u8 {
            let bytes: Vec<u8> = (0..len).collect();
            assert_eq!(unshuffle::<2>(&bytes), shuffle::unshuffle(&bytes, 2));
            assert_eq!(unshuffle::<4>(&bytes), shuffle::unshuffle(&bytes, 4));
            assert_eq!(unshuffle::<8>(&bytes), shuffle::unshuffle(&bytes, 8));
        }
    }
}
