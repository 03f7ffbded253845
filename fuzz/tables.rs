//! Any bytes as a table. The first chooses the settings.
#![no_main]

use isoclime_io::{Duplicates, Reader, Step};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((settings, table)) = bytes.split_first() else { return };
    let reader = match settings % 8 {
        0 => Reader::new().variables(&["tmax"]).sums(&["tmax"]),
        1 => Reader::new().undated(true).duplicates(Duplicates::Mean),
        2 => Reader::new().names(&["year", "1..12"]).skip(1),
        3 => Reader::new().step(Step::Year).duplicates(Duplicates::Last),
        _ => Reader::new(),
    };
    if let Ok(data) = isoclime_io::fuzzing::read_bytes(&reader, table) {
        assert!(data.series(0).is_ok());
    }
});
