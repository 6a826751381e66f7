//! The positions at which a model is sampled. Longitudes count from midnight.
//!
//! Angles are rounded to `f32` wherever RST rounds them, since that shows in the vectors.

use std::f64::consts::PI;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use superdarn_algorithms::aacgm::Magnetic;
use superdarn_core::records::Map;

use super::points::{Cap, Points};
use crate::mapping::boundary::CANDIDATES;
use crate::mapping::geomagnetism::radians;

/// What decides the sparse points that steady a fit.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// The order of the fit that the points must pin down.
    pub order: usize,
    pub is_dense: bool,
    pub cap: Cap,
}

/// The lattices made most recently, one for each boundary that the search can find. Threads that want
/// the same one build it once.
#[derive(Default)]
pub struct Lattices(Mutex<Vec<(Layout, Arc<LazyLattice>)>>);

type LazyLattice = OnceLock<Arc<Points>>;

impl Lattices {
    pub fn get(&self, layout: Layout) -> Arc<Points> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = kept.iter().position(|entry| entry.0 == layout).unwrap_or_else(|| {
            kept.truncate(CANDIDATES - 1);
            kept.insert(0, (layout, Arc::default()));
            0
        });
        let slot = Arc::clone(&kept[index].1);
        drop(kept);
        Arc::clone(slot.get_or_init(|| Points::new(sparse(layout), layout.cap).into()))
    }
}

/// Rings evenly spaced in latitude. The middle one has the most points, and each step away from it
/// has two fewer.
fn sparse(layout: Layout) -> Vec<Magnetic> {
    let middle = layout.order.div_ceil(2) + 1;
    let spacing_rad = (PI / (2 * middle) as f64) as f32;
    let stretch = layout.cap.stretch() as f32;
    let most = layout.order * if layout.is_dense { 4 } else { 2 };
    let mut points = Vec::new();
    for ring in (1..=middle).rev() {
        let angle_rad = spacing_rad * ring as f32;
        let poleward_deg = 90.0 - f64::from(angle_rad / stretch * 360.0) / (2.0 * PI);
        let equatorward_deg = 90.0 - (PI - f64::from(angle_rad)) / f64::from(stretch) * 360.0 / (2.0 * PI);
        let lats_deg = [poleward_deg as f32, equatorward_deg as f32];
        let count = most - 2 * (middle - ring);
        let step_rad = (2.0 * PI / count as f64) as f32;
        for n in 0..count {
            let lon_deg = (f64::from(n as f32 * step_rad * 180.0) / PI) as f32;
            let lats_deg = &lats_deg[..if ring == middle { 1 } else { 2 }];
            points.extend(
                lats_deg
                    .iter()
                    .map(|&lat_deg| Magnetic { mlat_deg: lat_deg.into(), mlon_deg: lon_deg.into() }),
            );
        }
    }
    points
}

/// The centre of each grid cell above a boundary.
pub fn all_cells(map: &Map, boundary_deg: f32) -> Vec<Magnetic> {
    let rings_deg =
        (0..(90.0 - boundary_deg) as u8).map(|n| f64::from(n) + f64::from(boundary_deg.trunc()) + 0.5);
    let ring = |mlat_deg: f64| {
        let cells = (360.0 * radians(mlat_deg).cos() + 0.5).trunc();
        let centres_deg = (0..cells as u16).map(move |n| f64::from(n) * 360.0 / cells + 360.0 / cells / 2.0);
        centres_deg.map(move |mlon_deg| from_midnight(map, mlat_deg, mlon_deg))
    };
    rings_deg.flat_map(ring).collect()
}

/// The position of each measured vector.
pub fn at_data(map: &Map) -> Vec<Magnetic> {
    map.grid
        .vectors
        .iter()
        .map(|vector| from_midnight(map, vector.mlat_deg.abs().into(), vector.mlon_deg.into()))
        .collect()
}

fn from_midnight(map: &Map, mlat_deg: f64, mlon_deg: f64) -> Magnetic {
    let lon_deg = mlon_deg + f64::from(map.mlt_h[2] as f32) * 15.0;
    Magnetic { mlat_deg, mlon_deg: if lon_deg > 360.0 { lon_deg - 360.0 } else { lon_deg } }
}
