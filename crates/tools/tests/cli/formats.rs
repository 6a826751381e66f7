//! `convert` and `dump`.
