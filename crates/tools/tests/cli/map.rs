//! The options of mapping.
