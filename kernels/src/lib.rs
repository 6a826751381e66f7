//! SuperDARN numerics.
#![no_std]
