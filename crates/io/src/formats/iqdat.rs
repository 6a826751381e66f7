//! The fields of an iqdat record.
