//! IMF, OMNI, boundary and delay files, points, tracks and tables of numbers.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::text(input));
