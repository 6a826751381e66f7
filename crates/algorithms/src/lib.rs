//! Coordinates, least squares, signals, statistics and solvers, on plain numbers and arrays.

pub mod aacgm;
pub mod advection;
pub mod dipole;
pub mod earth;
pub mod gates;
pub mod igrf;
pub mod kriging;
pub mod laplace;
pub mod least_squares;
pub mod legendre;
pub mod levenberg_marquardt;
pub mod signal;
pub mod statistics;
mod strips;
pub mod sun;
