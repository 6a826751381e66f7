//! Eccentric-dipole coordinates.
