//! Places as unit vectors, which have no trouble at the pole.

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_algorithms::earth::EARTH_RADIUS_KM;

/// That of the shell where maps give the flow.
pub const RADIUS_KM: f64 = EARTH_RADIUS_KM + 300.0;

/// The direction of a magnetic position from the Earth's centre.
pub fn direction(position: Magnetic) -> [f64; 3] {
    let ((sin_lat, cos_lat), (sin_lon, cos_lon)) =
        (position.mlat_deg.to_radians().sin_cos(), position.mlon_deg.to_radians().sin_cos());
    [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat]
}

/// The magnetic position in a direction, which may have any length.
pub fn position([x, y, z]: [f64; 3]) -> Magnetic {
    Magnetic {
        mlat_deg: z.atan2(x.hypot(y)).to_degrees(),
        mlon_deg: y.atan2(x).to_degrees().rem_euclid(360.0),
    }
}

/// The distance between two positions, along the shell.
pub fn distance_km(a: Magnetic, b: Magnetic) -> f64 {
    let chord = direction(a).iter().zip(direction(b)).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt();
    2.0 * RADIUS_KM * (chord / 2.0).min(1.0).asin()
}
