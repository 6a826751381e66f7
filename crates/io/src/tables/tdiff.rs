//! Calibrations of the delay between the main array and the interferometer.
