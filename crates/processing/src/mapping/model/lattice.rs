//! The points at which a model is sampled, with all that does not depend on the pattern.
//!
//! Angles are rounded to `f32` wherever RST rounds them, since that shows in the vectors.

use std::f64::consts::PI;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use num_complex::Complex64;
use superdarn_algorithms::aacgm::{Aacgm, Magnetic};
use superdarn_algorithms::igrf::Probe;
use superdarn_algorithms::legendre::{associated_legendre, factorial_ratio};
use superdarn_core::Hemisphere;
use superdarn_core::device::Isa;
use superdarn_kernels::harmonics::terms;

use super::Pattern;
use crate::mapping::geomagnetism::{SHELL_RADIUS_M, field_places, radians};

/// As many as the boundary search has candidates.
const KEPT_LATTICES: usize = 36;
const SHELL_RADIUS_KM: f64 = SHELL_RADIUS_M / 1e3;

/// What decides a lattice.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    /// The order of the fit that the points must pin down.
    pub order: usize,
    pub is_dense: bool,
    pub boundary_deg: f32,
    pub hemisphere: Hemisphere,
    /// The degree of the patterns.
    pub degree: usize,
}

pub struct Lattice {
    pub points: Vec<Point>,
    /// Where the magnetic field is taken for each point.
    pub probes: Vec<Probe>,
}

pub struct Point {
    /// The distance from the equator.
    pub lat_deg: f32,
    /// The longitude from midnight.
    pub lon_deg: f32,
    pub colatitude_rad: f64,
    /// How much the cap is stretched to cover a sphere.
    stretch: f64,
    /// In the order of a pattern's coefficients.
    harmonics: Vec<Harmonic>,
}

#[derive(Clone, Copy, Default)]
struct Harmonic {
    order: f64,
    value: Complex64,
    /// The derivative in stretched colatitude.
    slope: Complex64,
}

/// The lattices made most recently. Threads that want the same one build it once.
#[derive(Default)]
pub struct Lattices(Mutex<Vec<(Layout, Arc<LazyLattice>)>>);

type LazyLattice = OnceLock<Arc<Lattice>>;

impl Lattices {
    pub fn get(&self, layout: Layout, aacgm: &Aacgm) -> Arc<Lattice> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = kept.iter().position(|entry| entry.0 == layout).unwrap_or_else(|| {
            kept.truncate(KEPT_LATTICES - 1);
            kept.insert(0, (layout, Arc::default()));
            0
        });
        let slot = Arc::clone(&kept[index].1);
        drop(kept);
        Arc::clone(slot.get_or_init(|| Lattice::new(layout, aacgm).into()))
    }
}

impl Lattice {
    /// Rings evenly spaced in latitude. The middle one has the most points, and each step away from
    /// it has two fewer.
    fn new(layout: Layout, aacgm: &Aacgm) -> Self {
        let middle = layout.order.div_ceil(2) + 1;
        let spacing_rad = (PI / (2 * middle) as f64) as f32;
        let stretch = stretch(layout) as f32;
        let most = layout.order * if layout.is_dense { 4 } else { 2 };
        let mut points = Vec::new();
        for ring in (1..=middle).rev() {
            let angle_rad = spacing_rad * ring as f32;
            let poleward_deg = 90.0 - f64::from(angle_rad / stretch * 360.0) / (2.0 * PI);
            let equatorward_deg =
                90.0 - (PI - f64::from(angle_rad)) / f64::from(stretch) * 360.0 / (2.0 * PI);
            let lats_deg = [poleward_deg as f32, equatorward_deg as f32];
            let count = most - 2 * (middle - ring);
            let step_rad = (2.0 * PI / count as f64) as f32;
            for n in 0..count {
                let lon_deg = (f64::from(n as f32 * step_rad * 180.0) / PI) as f32;
                let lats_deg = &lats_deg[..if ring == middle { 1 } else { 2 }];
                points.extend(lats_deg.iter().map(|&lat_deg| Point::new(lat_deg, lon_deg, layout)));
            }
        }
        // RST quirk (`solve_model`): the field is taken at the longitude from midnight, as if that were
        // the magnetic longitude. The right one would change speeds by several percent.
        let position = |point: &Point| Magnetic {
            mlat_deg: layout.hemisphere.sign() * f64::from(point.lat_deg),
            mlon_deg: point.lon_deg.into(),
        };
        let positions: Vec<_> = points.iter().map(position).collect();
        Self { probes: field_places(aacgm, &positions, Isa::SCALAR).map(Probe::from).collect(), points }
    }
}

fn stretch(layout: Layout) -> f64 {
    180.0 / (90.0 - f64::from(layout.boundary_deg))
}

impl Point {
    fn new(lat_deg: f32, lon_deg: f32, layout: Layout) -> Self {
        let (colatitude_deg, degree) = (90.0 - f64::from(lat_deg), layout.degree);
        let stretched_rad = (colatitude_deg * (1.0 / f64::from(90.0 - layout.boundary_deg)) * PI) as f32;
        let (sin, cos) = f64::from(stretched_rad).sin_cos();
        let functions = associated_legendre(degree, cos);

        let lon_rad = radians(lon_deg.into()) as f32;
        let mut harmonics = vec![Harmonic::default(); terms(degree)];
        for m in 0..=degree {
            let (order, wave) = (m as f64, Complex64::cis(f64::from(m as f32 * lon_rad)));
            let mirror = |harmonic: Complex64| if m % 2 == 0 { harmonic.conj() } else { -harmonic.conj() };
            for l in m..=degree {
                let (zonal, norm) =
                    (l * (l + 1), factorial_ratio((2 * l + 1) as f64 / (4.0 * PI), l, m).sqrt());
                let (function, next) =
                    (functions[zonal + m], if m < l { functions[zonal + m + 1] } else { 0.0 });
                let (value, slope) =
                    (function * norm * wave, (order * cos / sin * function + next) * wave * norm);
                harmonics[zonal - m] = Harmonic { order: -order, value: mirror(value), slope: mirror(slope) };
                harmonics[zonal + m] = Harmonic { order, value, slope };
            }
        }
        let colatitude_rad = f64::from(radians(colatitude_deg) as f32);
        Self { lat_deg, lon_deg, colatitude_rad, stretch: stretch(layout), harmonics }
    }

    /// The pattern's electric field towards the equator and towards the east.
    pub fn electric_field_mv_m(&self, pattern: &Pattern) -> [f64; 2] {
        let (mut slope_kv, mut westward_slope_kv) = (0.0, 0.0);
        for (harmonic, coefficient_kv) in self.harmonics.iter().zip(&pattern.coefficients_kv) {
            slope_kv += (harmonic.slope * coefficient_kv).re;
            westward_slope_kv += harmonic.order * (coefficient_kv * harmonic.value).im;
        }
        [
            -1e3 * slope_kv * self.stretch / SHELL_RADIUS_KM,
            1e3 / (SHELL_RADIUS_KM * self.colatitude_rad.sin()) * westward_slope_kv,
        ]
    }
}
