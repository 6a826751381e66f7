//! Altitude-adjusted corrected geomagnetic coordinates, version 2: Shepherd (2014), doi:10.1002/2014JA020264.
//!
//! Each direction of the conversion is a unit vector expanded in spherical harmonics, with
//! coefficients that are quartic in height and linear in time. Sums keep RST's order.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use superdarn_core::tables::AacgmEpoch;
use superdarn_core::{Error, ErrorKind, Result, Time};
use superdarn_kernels::lanes::{Isa, Lanes, Task};

use crate::earth::{DEGREE, EARTH_RADIUS_KM, Geocentric, Geodetic};
use crate::legendre::factorial_ratio;

/// The greatest height that the coefficients were fitted to.
const MAX_HEIGHT_KM: f64 = 2000.0;
const EPOCH_YEARS: i16 = 5;
const TOP: usize = AacgmEpoch::DEGREE;
const HARMONICS: usize = AacgmEpoch::HARMONICS;

/// A place in AACGM-v2 coordinates, which is to say a magnetic field line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Magnetic {
    /// Magnetic latitude.
    pub mlat_deg: f64,
    /// Magnetic longitude.
    pub mlon_deg: f64,
}

/// The coordinate system at one time.
#[derive(Clone, Debug)]
pub struct Aacgm(AacgmEpoch);

#[derive(Clone, Copy)]
enum Direction {
    ToMagnetic,
    ToGeographic,
}

impl Aacgm {
    /// The coordinates at `time`, to the whole second. `epoch` supplies the coefficients of a year
    /// that is a multiple of five.
    ///
    /// # Errors
    /// An epoch on either side of `time` is missing or cannot be read.
    #[doc(hidden)]
    pub fn at(time: Time, epoch: impl Fn(i16) -> Result<Arc<AacgmEpoch>>) -> Result<Self> {
        let load = |year| {
            epoch(year).map_err(|error| match error.kind() {
                ErrorKind::MissingTable { .. } => {
                    let covers = "1980 to 2029; if the date is right, upgrade superdarn, or put its years' \
                                  coefficients in analysis/aacgm/ of a tables folder";
                    Error::outside_table(time, "the built-in AACGM-v2", covers)
                }
                _ => error,
            })
        };
        let year = time.timestamp().year / EPOCH_YEARS * EPOCH_YEARS;
        let (earlier, later) = (load(year)?, load(year.saturating_add(EPOCH_YEARS))?);
        let elapsed_years = time.decimal_year() - f64::from(year);
        let mut now = AacgmEpoch::clone(&earlier);
        let values = now.0.as_flattened_mut().as_flattened_mut().as_flattened_mut();
        for (value, later) in values.iter_mut().zip(later.0.as_flattened().as_flattened().as_flattened()) {
            *value += elapsed_years * (later - *value) / f64::from(EPOCH_YEARS);
        }
        Ok(Self(now))
    }

    /// The field line through a place, with its longitude from −180° to 180°.
    ///
    /// There is none above 2000 km, or in a band along the magnetic equator.
    pub fn to_magnetic(&self, place: Geodetic) -> Option<Magnetic> {
        let Geocentric { radius_re, colatitude_rad, lon_rad } = place.to_geocentric();
        let (lat_deg, lon_deg) = (90.0 - colatitude_rad / DEGREE, lon_rad / DEGREE);
        let height_km = (radius_re - 1.0) * EARTH_RADIUS_KM;
        let [x, y, z] = expand(
            &self.shell(Direction::ToMagnetic, height_km),
            [(90.0 - lat_deg) * DEGREE, lon_deg * DEGREE].map(f64::sin_cos),
        );
        // Only the sign of z is used, since the latitude jumps across the equator.
        let from_axis_squared = x * x + y * y;
        let defined = place.lat_deg.abs() <= 90.0 && height_km <= MAX_HEIGHT_KM && from_axis_squared <= 1.0;
        let from_equator = (1.0 - from_axis_squared).sqrt();
        let (mlat_deg, mlon_deg) = angles_deg([x, y, if z < 0.0 { -from_equator } else { from_equator }]);
        defined.then_some(Magnetic { mlat_deg, mlon_deg })
    }

    /// Where a field line is at `height_km` above a sphere of [`EARTH_RADIUS_KM`].
    ///
    /// There is no such place above 2000 km, or above the line's apex.
    pub fn to_geodetic(&self, line: Magnetic, height_km: f64) -> Option<Geodetic> {
        self.all_to_geodetic(&[line], height_km, Isa::SCALAR)[0]
    }

    /// [`to_geodetic`](Self::to_geodetic) for many lines. Every instruction set gives the same bits.
    #[doc(hidden)]
    pub fn all_to_geodetic(&self, lines: &[Magnetic], height_km: f64, isa: Isa) -> Vec<Option<Geodetic>> {
        let mut angles = Vec::with_capacity(lines.len());
        for ring in lines.chunk_by(|a, b| a.mlat_deg.to_bits() == b.mlat_deg.to_bits()) {
            // The expansion is in the latitude at which a dipole's field line would cross this height.
            let cos_mlat = (ring[0].mlat_deg * DEGREE).cos();
            let cos_squared = (height_km / EARTH_RADIUS_KM + 1.0) * (cos_mlat * cos_mlat);
            let dipole_lat_deg = cos_squared.sqrt().acos().copysign(ring[0].mlat_deg) / DEGREE;
            let colatitude = ((90.0 - dipole_lat_deg) * DEGREE).sin_cos();
            angles.extend(ring.iter().map(|line| [colatitude, (line.mlon_deg * DEGREE).sin_cos()]));
        }
        let shell = self.shell(Direction::ToGeographic, height_km);
        let place = |(line, vector): (&Magnetic, [f64; 3])| {
            let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
            let defined =
                line.mlat_deg.abs() <= 90.0 && height_km <= MAX_HEIGHT_KM && (0.9..=1.1).contains(&length);
            let (lat_deg, lon_deg) = angles_deg(vector.map(|part| part / length));
            let radius_re = (EARTH_RADIUS_KM + height_km) / EARTH_RADIUS_KM;
            defined.then(|| Geodetic {
                lon_deg,
                ..Geocentric::from_degrees(lat_deg, lon_deg, radius_re).to_geodetic()
            })
        };
        lines.iter().zip(isa.run(Expansion { shell: &shell, angles })).map(place).collect()
    }

    fn shell(&self, direction: Direction, height_km: f64) -> Shell {
        let [c0, c1, c2, c3, c4] = self.0.0[direction as usize].each_ref().map(|power| power.as_flattened());
        let h = height_km / MAX_HEIGHT_KM;
        let (h2, h3, h4) = (h * h, h * (h * h), h * (h * (h * h)));
        let mut shell = [[0.0; HARMONICS]; 3];
        for (k, value) in shell.as_flattened_mut().iter_mut().enumerate() {
            *value = c0[k] + c1[k] * h + c2[k] * h2 + c3[k] * h3 + c4[k] * h4;
        }
        shell
    }
}

/// The coefficients of each Cartesian component at one height.
type Shell = [[f64; HARMONICS]; 3];

/// The sine and cosine of a colatitude, and those of a longitude.
type Angles<L> = [(L, L); 2];

/// [`expand`] with a place in each lane.
struct Expansion<'a> {
    shell: &'a Shell,
    angles: Vec<Angles<f64>>,
}

impl Task for Expansion<'_> {
    type Output = Vec<[f64; 3]>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let mut vectors = Vec::with_capacity(self.angles.len());
        for chunk in self.angles.chunks(L::WIDTH) {
            let of = |lane: usize| chunk[lane.min(chunk.len() - 1)];
            let colatitude = (L::from_fn(|lane| of(lane)[0].0), L::from_fn(|lane| of(lane)[0].1));
            let lon = (L::from_fn(|lane| of(lane)[1].0), L::from_fn(|lane| of(lane)[1].1));
            let [x, y, z] = expand(self.shell, [colatitude, lon]);
            vectors.extend((0..chunk.len()).map(|lane| [x.lane(lane), y.lane(lane), z.lane(lane)]));
        }
        vectors
    }
}

#[inline(always)]
fn expand<L: Lanes>([xs, ys, zs]: &Shell, angles: Angles<L>) -> [L; 3] {
    let [mut x, mut y, mut z] = [L::zero(); 3];
    for (k, &harmonic) in harmonics(angles).iter().enumerate() {
        (x, y, z) = (x + harmonic * xs[k], y + harmonic * ys[k], z + harmonic * zs[k]);
    }
    [x, y, z]
}

/// The latitude and longitude of a unit vector.
fn angles_deg([x, y, z]: [f64; 3]) -> (f64, f64) {
    let on_axis = x.abs() < 1e-8 && y.abs() < 1e-8;
    (90.0 - z.clamp(-1.0, 1.0).acos() / DEGREE, if on_axis { 0.0 } else { y.atan2(x) / DEGREE })
}

/// The factors of the recurrence in degree and of the normalisation, by degree and order.
struct Factors {
    previous: f64,
    before_previous: f64,
    norm: f64,
}

static FACTORS: LazyLock<[[Factors; TOP + 1]; TOP + 1]> = LazyLock::new(|| {
    std::array::from_fn(|l| {
        std::array::from_fn(|m| {
            let (degree, order) = (l as f64, m as f64);
            Factors {
                previous: (2.0 * degree - 1.0) / (degree - order),
                before_previous: (degree + order - 1.0) / (degree - order),
                norm: factorial_ratio((2.0 * degree + 1.0) / (4.0 * PI), l, m.min(l)).sqrt(),
            }
        })
    })
});

/// Orthonormal real harmonics at index `l (l + 1) + m`, where a negative order `m` is the sine's.
#[inline(always)]
fn harmonics<L: Lanes>([(sin, cos), (sin_lon, cos_lon)]: Angles<L>) -> [L; HARMONICS] {
    let factors = &*FACTORS;
    let mut values = [L::zero(); HARMONICS];
    let (mut last, mut zonal) = (L::zero(), L::splat(1.0));
    for l in 0..TOP + 1 {
        values[l * (l + 1)] = zonal * factors[l][0].norm;
        let degree = l as f64;
        (last, zonal) = (zonal, (cos * (2.0 * degree + 1.0) * zonal - last * degree) / (degree + 1.0));
    }
    let mut sectoral = (L::splat(1.0), L::zero());
    for m in 1..TOP + 1 {
        let (re, im) = (-sin * cos_lon * (2 * m - 1) as f64, -sin * sin_lon * (2 * m - 1) as f64);
        sectoral = (re * sectoral.0 - im * sectoral.1, re * sectoral.1 + im * sectoral.0);
        let mut last = (L::zero(), L::zero());
        let mut pair = (sectoral.0, if m % 2 == 1 { sectoral.1 } else { -sectoral.1 });
        for l in m..TOP + 1 {
            let Factors { previous, before_previous, norm } = factors[l][m];
            if l > m {
                let (gain, loss) = (cos * previous, before_previous);
                (last, pair) = (pair, (gain * pair.0 - last.0 * loss, gain * pair.1 - last.1 * loss));
            }
            (values[l * (l + 1) + m], values[l * (l + 1) - m]) = (pair.0 * norm, pair.1 * norm);
        }
    }
    values
}
