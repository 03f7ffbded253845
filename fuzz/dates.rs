//! Any text as a date.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| isoclime_io::fuzzing::check_date(text));
