//! Coordinates and least squares for SuperDARN processing.
