//! Checking that every record of a file can be used.
