//! What every SuperDARN crate shares.

pub mod parallel;
pub mod pool;
