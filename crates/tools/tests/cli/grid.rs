//! The options of gridding.
