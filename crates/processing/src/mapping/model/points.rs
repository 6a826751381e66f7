//! Points with all that does not depend on the pattern, and a pattern's flow at them.
//!
//! Angles are rounded to `f32` wherever RST rounds them, since that shows in the vectors.

use std::f64::consts::PI;
use std::sync::OnceLock;

use num_complex::Complex64;
use rustc_hash::FxHashMap;
use superdarn_algorithms::aacgm::Magnetic;
use superdarn_algorithms::igrf::{Igrf, Probe};
use superdarn_algorithms::legendre::{associated_legendre, factorial_ratio};
use superdarn_core::Hemisphere;
use superdarn_kernels::lanes::{Isa, Lanes, Task};

use super::Pattern;
use crate::mapping::geomagnetism::{Frame, SHELL_RADIUS_M, dipole_strength_t, radians, strengths_t};

const SHELL_RADIUS_KM: f64 = SHELL_RADIUS_M / 1e3;

/// The cap that patterns are stretched over.
#[derive(Clone, Copy, PartialEq)]
pub struct Cap {
    pub boundary_deg: f32,
    pub hemisphere: Hemisphere,
    /// The degree of the patterns.
    pub degree: usize,
}

pub struct Points {
    cap: Cap,
    /// The distance from the equator, and the longitude from midnight.
    positions: Vec<Magnetic>,
    rings: Vec<Ring>,
    /// The ring of each position.
    ring_indices: Vec<usize>,
    /// For each position, the harmonics' factors in longitude, by order from `-degree` to `degree`.
    waves: Vec<Complex64>,
    /// Where the magnetic field is taken in AACGM coordinates, which stay as they were at first.
    probes: OnceLock<Vec<Probe>>,
}

/// What the points at one latitude share.
struct Ring {
    colatitude_rad: f64,
    /// The harmonics' factors in latitude, in the order of a pattern's coefficients.
    terms: Vec<Term>,
}

struct Term {
    order: f64,
    value: f64,
    /// The derivative in stretched colatitude, still to be multiplied by `norm`.
    slope: f64,
    norm: f64,
}

/// A velocity of the model, with the south mirrored into the north.
#[derive(Clone, Copy)]
pub struct Flow {
    pub position: Magnetic,
    pub azimuth_deg: f64,
    pub speed_m_s: f64,
}

impl Cap {
    /// How much the cap is stretched to cover a sphere.
    pub fn stretch(self) -> f64 {
        180.0 / (90.0 - f64::from(self.boundary_deg))
    }
}

impl Points {
    pub fn new(positions: Vec<Magnetic>, cap: Cap) -> Self {
        let (mut rings, mut known) = (Vec::new(), FxHashMap::default());
        let ring_index = |position: &Magnetic| {
            *known.entry(position.mlat_deg.to_bits()).or_insert_with(|| {
                rings.push(Ring::new(position.mlat_deg, cap));
                rings.len() - 1
            })
        };
        let ring_indices = positions.iter().map(ring_index).collect();
        let mut waves = vec![Complex64::ZERO; positions.len() * (2 * cap.degree + 1)];
        for (position, waves) in positions.iter().zip(waves.chunks_mut(2 * cap.degree + 1)) {
            let lon_rad = radians(position.mlon_deg) as f32;
            for m in 0..=cap.degree {
                let wave = Complex64::cis(f64::from(m as f32 * lon_rad));
                waves[cap.degree - m] = if m % 2 == 0 { wave.conj() } else { -wave.conj() };
                waves[cap.degree + m] = wave;
            }
        }
        Self { cap, positions, rings, ring_indices, waves, probes: OnceLock::new() }
    }

    /// The IGRF's strength at each point.
    pub fn strengths_t(&self, igrf: &Igrf, frame: &Frame, isa: Isa) -> Vec<f64> {
        // RST quirk (`solve_model`): the field is taken at the longitude from midnight, as if that were
        // the magnetic longitude. The right one would change speeds by several percent.
        let rounded = |position: &Magnetic| Magnetic {
            mlat_deg: self.cap.hemisphere.sign() * f64::from(position.mlat_deg as f32),
            mlon_deg: f64::from(position.mlon_deg as f32),
        };
        let probes = || {
            let positions: Vec<_> = self.positions.iter().map(rounded).collect();
            frame.field_places(&positions, isa).map(Probe::from).collect::<Vec<_>>()
        };
        match frame {
            Frame::Aacgm(_) => strengths_t(igrf, self.probes.get_or_init(probes), isa),
            Frame::Dipole { .. } => strengths_t(igrf, &probes(), isa),
        }
    }

    /// A dipole's strength at each point.
    pub fn dipole_strengths_t(&self) -> Vec<f64> {
        let strength_t =
            |&ring: &usize| dipole_strength_t(self.cap.hemisphere, self.rings[ring].colatitude_rad);
        self.ring_indices.iter().map(strength_t).collect()
    }

    /// The pattern's flow at each point, in a field of these strengths.
    pub fn flows(&self, pattern: &Pattern, strengths_t: &[f64], isa: Isa) -> Vec<Flow> {
        let flow = |((&position, strength_t), field_mv_m): ((&Magnetic, &f64), [f64; 2])| {
            let [equatorward, east] = field_mv_m.map(|part| part * self.cap.hemisphere.sign());
            let strength_mt = 1e3 * strength_t;
            Flow {
                position,
                azimuth_deg: (equatorward / strength_mt).atan2(east / strength_mt) * 180.0 / PI,
                speed_m_s: (equatorward * equatorward + east * east).sqrt() / strength_mt,
            }
        };
        let fields_mv_m = isa.run(ElectricField { points: self, pattern });
        self.positions.iter().zip(strengths_t).zip(fields_mv_m).map(flow).collect()
    }

    /// The pattern's potential at one point.
    pub fn potential_kv(&self, index: usize, pattern: &Pattern) -> f64 {
        let (ring, degree) = (&self.rings[self.ring_indices[index]], self.cap.degree);
        let waves =
            (0..=degree).flat_map(|l| &self.waves[index * (2 * degree + 1)..][degree - l..=degree + l]);
        let terms = ring.terms.iter().zip(&pattern.coefficients_kv).zip(waves);
        terms.map(|((term, coefficient_kv), wave)| (coefficient_kv * wave.scale(term.value)).re).sum()
    }
}

/// A pattern's electric field at each point, in mV/m towards the equator and towards the east.
struct ElectricField<'a> {
    points: &'a Points,
    pattern: &'a Pattern,
}

impl Task for ElectricField<'_> {
    type Output = Vec<[f64; 2]>;

    /// Neighbouring points of one ring share the lanes.
    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Points { cap, rings, ring_indices, waves: all_waves, .. } = self.points;
        let (degree, orders) = (cap.degree, 2 * cap.degree + 1);
        let (mut fields, mut waves) = (Vec::with_capacity(ring_indices.len()), vec![[L::zero(); 2]; orders]);
        for points in ring_indices.chunk_by(usize::eq).flat_map(|ring| ring.chunks(L::WIDTH)) {
            let (ring, first) = (&rings[points[0]], fields.len());
            for (order, wave) in waves.iter_mut().enumerate() {
                let own = |lane: usize| all_waves[(first + lane.min(points.len() - 1)) * orders + order];
                *wave = [L::from_fn(|lane| own(lane).re), L::from_fn(|lane| own(lane).im)];
            }
            let (mut slope_kv, mut westward_slope_kv) = (L::zero(), L::zero());
            for l in 0..=degree {
                let terms = ring.terms[l * l..].iter().zip(&self.pattern.coefficients_kv[l * l..]);
                for ((term, size_kv), &[re, im]) in terms.zip(&waves[degree - l..=degree + l]) {
                    let [slope_re, slope_im] = [re * term.slope * term.norm, im * term.slope * term.norm];
                    slope_kv = slope_kv + (slope_re * size_kv.re - slope_im * size_kv.im);
                    let quadrature_kv = im * term.value * size_kv.re + re * term.value * size_kv.im;
                    westward_slope_kv = westward_slope_kv + quadrature_kv * term.order;
                }
            }
            let equatorward = slope_kv * -1e3 * cap.stretch() / SHELL_RADIUS_KM;
            let east = westward_slope_kv * (1e3 / (SHELL_RADIUS_KM * ring.colatitude_rad.sin()));
            for lane in 0..points.len() {
                fields.push([equatorward.lane(lane), east.lane(lane)]);
            }
        }
        fields
    }
}

impl Ring {
    fn new(lat_deg: f64, cap: Cap) -> Self {
        let colatitude_deg = 90.0 - lat_deg;
        let stretched_rad = (colatitude_deg * (1.0 / f64::from(90.0 - cap.boundary_deg)) * PI) as f32;
        let (sin, cos) = f64::from(stretched_rad).sin_cos();
        let functions = associated_legendre(cap.degree, cos);
        let term = |l: usize, n: usize| {
            let m = n.abs_diff(l);
            let (index, norm) =
                (l * (l + 1) + m, factorial_ratio((2 * l + 1) as f64 / (4.0 * PI), l, m).sqrt());
            let (function, next) = (functions[index], if m < l { functions[index + 1] } else { 0.0 });
            Term {
                order: n as f64 - l as f64,
                value: function * norm,
                slope: m as f64 * cos / sin * function + next,
                norm,
            }
        };
        let terms = (0..=cap.degree)
            .flat_map(|l| (0..=2 * l).map(move |n| (l, n)))
            .map(|(l, n)| term(l, n))
            .collect();
        Self { colatitude_rad: f64::from(radians(colatitude_deg) as f32), terms }
    }
}
