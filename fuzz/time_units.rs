//! Eight bytes of a value, and then a line each for the units and the calendar.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((value, text)) = bytes.split_first_chunk() else { return };
    let text = String::from_utf8_lossy(text);
    let (units, calendar) = text.split_once('\n').unwrap_or((&text, ""));
    isoclime_io::fuzzing::check_time_units(units, calendar, f64::from_le_bytes(*value));
});
