//! Altitude-adjusted corrected geomagnetic coordinates, version 2 (Shepherd, 2014).
//!
//! Each direction of the conversion is a unit vector expanded in spherical harmonics, with
//! coefficients that are quartic in height and linear in time. Sums keep RST's order.

use std::f64::consts::PI;
use std::sync::{Arc, LazyLock};

use superdarn_core::tables::AacgmEpoch;
use superdarn_core::{Error, ErrorKind, Result, Time};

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
    pub fn at(time: Time, epoch: impl Fn(i16) -> Result<Arc<AacgmEpoch>>) -> Result<Self> {
        let load = |year| {
            epoch(year).map_err(|error| match error.kind() {
                ErrorKind::MissingTable { .. } => {
                    Error::outside_table(time, "the built-in AACGM-v2", "1980 to 2029")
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
        let [x, y, z] = self.expand(Direction::ToMagnetic, lat_deg, lon_deg, height_km);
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
        // The expansion is in the latitude at which a dipole's field line would cross this height.
        let cos_mlat = (line.mlat_deg * DEGREE).cos();
        let cos_squared = (height_km / EARTH_RADIUS_KM + 1.0) * (cos_mlat * cos_mlat);
        let dipole_lat_deg = cos_squared.sqrt().acos().copysign(line.mlat_deg) / DEGREE;
        let vector = self.expand(Direction::ToGeographic, dipole_lat_deg, line.mlon_deg, height_km);
        let length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
        let defined =
            line.mlat_deg.abs() <= 90.0 && height_km <= MAX_HEIGHT_KM && (0.9..=1.1).contains(&length);
        let (lat_deg, lon_deg) = angles_deg(vector.map(|part| part / length));
        let radius_re = (EARTH_RADIUS_KM + height_km) / EARTH_RADIUS_KM;
        defined.then(|| Geodetic {
            lon_deg,
            ..Geocentric::from_degrees(lat_deg, lon_deg, radius_re).to_geodetic()
        })
    }

    fn expand(&self, direction: Direction, lat_deg: f64, lon_deg: f64, height_km: f64) -> [f64; 3] {
        let [c0, c1, c2, c3, c4] = &self.0.0[direction as usize];
        let h = height_km / MAX_HEIGHT_KM;
        let (h2, h3, h4) = (h * h, h * (h * h), h * (h * (h * h)));
        let harmonics = harmonics((90.0 - lat_deg) * DEGREE, lon_deg * DEGREE);
        let mut terms = [[0.0; HARMONICS]; 3];
        for (axis, terms) in terms.iter_mut().enumerate() {
            for (k, term) in terms.iter_mut().enumerate() {
                let low = c0[axis][k] + c1[axis][k] * h + c2[axis][k] * h2;
                *term = (low + c3[axis][k] * h3 + c4[axis][k] * h4) * harmonics[k];
            }
        }
        let [xs, ys, zs] = &terms;
        (0..HARMONICS).fold([0.0; 3], |[x, y, z], k| [x + xs[k], y + ys[k], z + zs[k]])
    }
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
fn harmonics(colatitude_rad: f64, lon_rad: f64) -> [f64; HARMONICS] {
    let factors = &*FACTORS;
    let ((sin, cos), (sin_lon, cos_lon)) = (colatitude_rad.sin_cos(), lon_rad.sin_cos());
    let mut values = [0.0; HARMONICS];
    let (mut last, mut zonal) = (0.0, 1.0);
    for l in 0..=TOP {
        values[l * (l + 1)] = zonal * factors[l][0].norm;
        let degree = l as f64;
        (last, zonal) = (zonal, (cos * (2.0 * degree + 1.0) * zonal - degree * last) / (degree + 1.0));
    }
    let turn = [-sin * cos_lon, -sin * sin_lon];
    let mut sectoral = [1.0, 0.0];
    for m in 1..=TOP {
        let [re, im] = turn.map(|part| (2 * m - 1) as f64 * part);
        sectoral = [re * sectoral[0] - im * sectoral[1], re * sectoral[1] + im * sectoral[0]];
        let mut last = [0.0; 2];
        let mut pair = [sectoral[0], if m % 2 == 1 { sectoral[1] } else { -sectoral[1] }];
        for l in m..=TOP {
            let Factors { previous, before_previous, norm } = factors[l][m];
            if l > m {
                (last, pair) = (pair, [0, 1].map(|i| previous * cos * pair[i] - before_previous * last[i]));
            }
            [values[l * (l + 1) + m], values[l * (l + 1) - m]] = pair.map(|value| value * norm);
        }
    }
    values
}
