//! Trigonometry in degrees, on a sphere. Conversions round as RST's do, unlike `f64::to_radians`.

use std::f64::consts::PI;

pub fn radians(degrees: f64) -> f64 {
    PI * degrees / 180.0
}

pub fn asin_deg(sine: f64) -> f64 {
    sine.asin() * 180.0 / PI
}

pub fn acos_deg(cosine: f64) -> f64 {
    cosine.acos() * 180.0 / PI
}

pub fn atan_deg(tangent: f64) -> f64 {
    tangent.atan() * 180.0 / PI
}

pub fn atan2_deg(y: f64, x: f64) -> f64 {
    y.atan2(x) * 180.0 / PI
}

pub fn normalized(vector @ [x, y, z]: [f64; 3]) -> [f64; 3] {
    let length = (x * x + y * y + z * z).sqrt();
    vector.map(|part| part / length)
}

/// An angle, as its sine and cosine.
#[derive(Clone, Copy, Debug)]
pub struct Angle {
    pub sin: f64,
    pub cos: f64,
}

impl Angle {
    pub fn new(degrees: f64) -> Self {
        let (sin, cos) = radians(degrees).sin_cos();
        Self { sin, cos }
    }

    fn turn(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.cos * x - self.sin * y, self.sin * x + self.cos * y]
    }

    fn turn_back(self, vector: [f64; 2]) -> [f64; 2] {
        Self { sin: -self.sin, ..self }.turn(vector)
    }
}

/// The directions south, east and up at one place.
#[derive(Clone, Debug)]
pub struct Frame {
    colatitude: Angle,
    longitude: Angle,
}

impl Frame {
    pub fn at(lat_deg: f64, lon_deg: f64) -> Self {
        Self { colatitude: Angle::new(90.0 - lat_deg), longitude: Angle::new(lon_deg) }
    }

    /// The point above the place at this distance from the centre.
    pub fn point(&self, radius: f64) -> [f64; 3] {
        let from_axis = radius * self.colatitude.sin;
        [from_axis * self.longitude.cos, from_axis * self.longitude.sin, radius * self.colatitude.cos]
    }

    pub fn to_global(&self, [south, east, up]: [f64; 3]) -> [f64; 3] {
        let [outward, z] = self.colatitude.turn_back([south, up]);
        let [x, y] = self.longitude.turn([outward, east]);
        [x, y, z]
    }

    pub fn to_local(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        let [outward, east] = self.longitude.turn_back([x, y]);
        let [south, up] = self.colatitude.turn([outward, z]);
        [south, east, up]
    }
}

/// The cosine of the side of a spherical triangle that faces `between`.
fn cos_side(first: Angle, second: Angle, between: Angle) -> f64 {
    first.cos * second.cos + first.sin * second.sin * between.cos
}

/// The cosine of the corner of a spherical triangle that faces the side `opposite`.
fn cos_corner(first: Angle, second: Angle, opposite: Angle) -> f64 {
    (opposite.cos - first.cos * second.cos) / (first.sin * second.sin)
}

/// The latitude and longitude that a great circle reaches from a place.
pub fn step((lat_deg, lon_deg): (f64, f64), azimuth_deg: f64, arc_rad: f64) -> (f64, f64) {
    let (start, arc) = (Angle::new(90.0 - lat_deg), Angle::new(arc_rad * (180.0 / PI)));
    let end_deg = acos_deg(cos_side(arc, start, Angle::new(azimuth_deg)).clamp(-1.0, 1.0));
    let turn_deg = acos_deg(cos_corner(Angle::new(end_deg), start, arc).clamp(-1.0, 1.0));
    let lon_deg = lon_deg + if azimuth_deg < 0.0 { -turn_deg } else { turn_deg };
    (90.0 - end_deg, if lon_deg < 0.0 { lon_deg + 360.0 } else { lon_deg })
}

/// The azimuth of the great circle from one place to another, or zero if there is none.
pub fn bearing_deg((lat_deg, lon_deg): (f64, f64), (to_lat_deg, to_lon_deg): (f64, f64)) -> f64 {
    let whole_turn_deg = match to_lon_deg - lon_deg {
        ahead if ahead > 180.0 => -360.0,
        ..-180.0 => 360.0,
        _ => 0.0,
    };
    let turn_deg = to_lon_deg + whole_turn_deg - lon_deg;
    let (start, end) = (Angle::new(90.0 - lat_deg), Angle::new(90.0 - to_lat_deg));
    let arc = Angle::new(acos_deg(cos_side(end, start, Angle::new(turn_deg))));
    match acos_deg(cos_corner(arc, start, end)) {
        bearing if bearing.is_nan() => 0.0,
        bearing if turn_deg < 0.0 => -bearing,
        bearing => bearing,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_is_seen_in_the_direction_that_it_was_taken() {
        for (start, azimuth_deg) in [((60.0, 179.9), 70.0), ((-75.0, -179.9), -130.0), ((10.0, -20.0), 5.0)] {
            assert!((bearing_deg(start, step(start, azimuth_deg, 0.01)) - azimuth_deg).abs() < 1e-6);
        }
    }
}
