//! dat, fit, grd and map files. It differs from `dmap` only in its seeds.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| superdarn_fuzz::records(input));
