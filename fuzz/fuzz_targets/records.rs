//! Records of every kind, in DMAP and in the legacy formats.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::records(input));
