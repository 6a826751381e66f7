//! What every SuperDARN crate shares.

pub mod device;
pub mod parallel;
pub mod pool;
