//! `acf`, `run` and presets.
