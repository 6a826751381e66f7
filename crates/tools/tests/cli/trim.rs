//! The `trim_*` tools.
