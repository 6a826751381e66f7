//! The stages of the SuperDARN chain.
