//! Lag products from simulated samples.
