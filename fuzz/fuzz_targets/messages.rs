//! What a live feed may send.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::message(input));
