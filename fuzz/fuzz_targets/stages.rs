//! The stages, on simulated records with some fields changed.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::stages(input));
