//! Coordinates and least squares for SuperDARN processing.

pub mod aacgm;
pub mod dipole;
pub mod earth;
pub mod gates;
pub mod igrf;
pub mod least_squares;
pub mod legendre;
pub mod levenberg_marquardt;
pub mod sun;
