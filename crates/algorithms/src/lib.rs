//! Coordinates and least squares for SuperDARN processing.

pub mod aacgm;
pub mod earth;
pub mod gates;
pub mod igrf;
pub mod legendre;
pub mod sun;
