//! Tables for eccentric-dipole coordinates.
