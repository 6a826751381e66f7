//! Lag products from receiver samples.
