//! The filters of compressed chunks, where the library lacks one or has a slow one.

use std::io::Read;

use hdf5_reader::FilterRegistry;
use hdf5_reader::error::Error;
use hdf5_reader::filters::FILTER_SHUFFLE;

/// Values that are unshuffled at once.
const BLOCK: usize = 64;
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
    let mut whole = vec![0; bytes.len()];
    let (values, rest) = whole.as_chunks_mut::<WIDTH>();
    rest.copy_from_slice(&bytes[count * WIDTH..]);
    pulp::Arch::new().dispatch(
        #[inline(always)]
        || {
            let (blocks, last) = values.as_chunks_mut::<BLOCK>();
            for (number, block) in blocks.iter_mut().enumerate() {
                let parts: [[u8; BLOCK]; WIDTH] = planes.map(|plane| plane.as_chunks().0[number]);
                for (i, value) in block.iter_mut().enumerate() {
                    for plane in 0..WIDTH {
                        value[plane] = parts[plane][i];
                    }
                }
            }
            for (i, value) in (count - last.len()..).zip(last) {
                *value = planes.map(|plane| plane[i]);
            }
        },
    );
    whole
}

#[cfg(test)]
mod tests {
    use super::{from_zstandard, unshuffle};
    use hdf5_reader::filters::shuffle;
    use ruzstd::encoding::{CompressionLevel, compress_to_vec};

    #[test]
    fn a_zstandard_chunk_is_read_whole_or_refused() {
        let bytes: Vec<u8> = (0..251).cycle().take(10_000).collect();
        let packed = compress_to_vec(&bytes[..], CompressionLevel::Fastest);
        assert_eq!(from_zstandard(&packed).unwrap(), bytes);
        let error = from_zstandard(&packed[..packed.len() / 2]).unwrap_err();
        assert!(error.to_string().contains("Zstandard"), "{error}");
    }

    #[test]
    fn unshuffling_equals_the_librarys() {
        for len in 0..1100 {
            let bytes: Vec<u8> = (0..251).cycle().take(len).collect();
            assert_eq!(unshuffle::<2>(&bytes), shuffle::unshuffle(&bytes, 2));
            assert_eq!(unshuffle::<4>(&bytes), shuffle::unshuffle(&bytes, 4));
            assert_eq!(unshuffle::<8>(&bytes), shuffle::unshuffle(&bytes, 8));
        }
    }
}
