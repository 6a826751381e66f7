//! Keeping the records of a span of time.
