//! SuperDARN radar data to convection maps.
