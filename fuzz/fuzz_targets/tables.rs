//! The files of a tables folder.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::table(input));
