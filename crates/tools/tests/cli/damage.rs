//! Damaged input, and `check`.
