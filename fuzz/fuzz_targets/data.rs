#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| csp::fuzzing::data(input));
