//! Lag products on a GPU.
