//! The equal-area cells: rings of one height, each cut into cells as near to square as can be.

use std::f64::consts::PI;
use std::ops::RangeInclusive;

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_core::records::Vector;
use superdarn_core::{Error, Result};

/// The rings between the equator and a pole, for cells of 5° down to 0.1°.
const RINGS: RangeInclusive<f64> = 18.0..=900.0;
/// RST numbers a cell as 1000 times its ring plus its column. Cells of any other height count from here,
/// with more room for columns, so that a vector tells its own resolution and the files need no new field.
const OTHER_CELLS: u32 = 100_000_000;
const OTHER_COLUMNS: u32 = 10_000;

/// The height in magnetic latitude and the width in magnetic longitude of a vector's cell.
///
/// The height is the [resolution](crate::GridOptions::resolution_deg) that it was gridded at.
pub fn cell_size_deg(vector: &Vector) -> [f64; 2] {
    let distance_deg = f64::from(vector.mlat_deg.abs());
    let ring = vector.cell.unsigned_abs().checked_sub(OTHER_CELLS).map(|number| number / OTHER_COLUMNS);
    let rings = ring.map(|ring| (90.0 * (f64::from(ring) + 0.5) / distance_deg).round());
    let lattice = Lattice { rings: rings.filter(|rings| RINGS.contains(rings)).unwrap_or(90.0) };
    [lattice.height_deg(), 360.0 / lattice.columns(lattice.ring_of(distance_deg))]
}

/// A vector that has only the centre and the number of the cell around a place, whose longitude is from
/// −360° to under 360°.
///
/// # Errors
/// The [resolution](crate::GridOptions::resolution_deg) is not one that grids can have.
pub fn cell_around(place: Magnetic, resolution_deg: f64) -> Result<Vector> {
    Ok(Lattice::new(resolution_deg)?.centre_of(place))
}

/// The cells of one resolution. Rings count from the equator, and columns east from longitude zero.
#[derive(Clone, Copy)]
pub struct Lattice {
    rings: f64,
}

impl Lattice {
    pub fn new(resolution_deg: f64) -> Result<Self> {
        let rings = (90.0 / resolution_deg).round();
        // A third of a degree may be given as 0.3333.
        if RINGS.contains(&rings) && (rings * resolution_deg - 90.0).abs() < 0.01 {
            return Ok(Self { rings });
        }
        Err(Error::invalid(format!(
            "expected a resolution of 0.1 to 5 degrees that divides 90, such as 0.25, 0.5 or 2, found {resolution_deg}"
        )))
    }

    pub fn height_deg(self) -> f64 {
        90.0 / self.rings
    }

    /// The ring at a distance from the equator, or the last one past the pole.
    pub fn ring_of(self, distance_deg: f64) -> f64 {
        (distance_deg / self.height_deg()).trunc().min(self.rings - 1.0)
    }

    /// The number of cells in a ring.
    pub fn columns(self, ring: f64) -> f64 {
        (4.0 * self.rings * ((ring + 0.5) * self.height_deg() * PI / 180.0).cos() + 0.5).trunc()
    }

    /// A vector that has only the place and the number of the cell around `place`.
    pub fn centre_of(self, place: Magnetic) -> Vector {
        let ring = self.ring_of(place.mlat_deg.abs());
        let column = (positive_deg(place.mlon_deg) * (self.columns(ring) / 360.0)).trunc();
        self.centre(if place.mlat_deg > 0.0 { 1.0 } else { -1.0 }, ring, column)
    }

    /// The same for a cell of the hemisphere with this sign.
    pub fn centre(self, sign: f64, ring: f64, column: f64) -> Vector {
        let mut centre = Vector::default();
        centre.mlat_deg = (sign * (ring + 0.5) * self.height_deg()) as f32;
        centre.mlon_deg = ((column + 0.5) / (self.columns(ring) / 360.0)) as f32;
        let (first, columns) = if self.rings == 90.0 { (0, 1000) } else { (OTHER_CELLS, OTHER_COLUMNS) };
        centre.cell = (sign * (f64::from(first) + f64::from(columns) * ring + column)) as i32;
        centre
    }
}

pub fn positive_deg(angle_deg: f64) -> f64 {
    if angle_deg < 0.0 { angle_deg + 360.0 } else { angle_deg }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ring_around_the_pole_has_three_cells() {
        let centre = Lattice::new(1.0).unwrap().centre_of(Magnetic { mlat_deg: -89.2, mlon_deg: -1.0 });
        assert_eq!((centre.mlat_deg, centre.mlon_deg, centre.cell), (-89.5, 300.0, -89_002));
    }

    #[test]
    fn a_vector_tells_the_size_of_the_cell_that_holds_its_place_at_every_resolution() {
        for rings in 18..=900 {
            let lattice = Lattice::new(90.0 / f64::from(rings)).unwrap();
            for (mlat_deg, mlon_deg) in [(0.01, 359.99), (-41.3, 0.0), (67.77, 200.2), (90.0, 119.0)] {
                let centre = lattice.centre_of(Magnetic { mlat_deg, mlon_deg });
                let [height_deg, width_deg] = cell_size_deg(&centre);
                assert_eq!(height_deg, 90.0 / f64::from(rings));
                assert!((f64::from(centre.mlat_deg) - mlat_deg).abs() <= height_deg / 2.0 + 1e-4);
                assert!((f64::from(centre.mlon_deg) - mlon_deg).abs() <= width_deg / 2.0 + 1e-4);
            }
        }
    }

    #[test]
    fn a_resolution_must_fill_the_hemisphere() {
        assert!([0.0, -1.0, 0.05, 0.7, 4.0, 6.0, f64::NAN].iter().all(|&deg| Lattice::new(deg).is_err()));
        assert_eq!(Lattice::new(0.3333).unwrap().rings, 270.0);
    }
}
