//! DMAP records of every kind.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::records(input));
