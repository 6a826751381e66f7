//! Receiver samples.
