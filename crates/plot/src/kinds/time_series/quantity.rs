//! The numbers that a record has one of, and how each is drawn against time.

use superdarn_core::records::{Imf, Map};
use superdarn_io::AnyRecord;

use crate::Parameter;
use crate::names::named;

named! {
    /// A number that each record has. Many also answer to their DMAP names.
    pub enum Scalar {
        /// A map's potential across the polar cap.
        Potential = "potential" | "pot.drop",
        /// Its highest and its lowest potential.
        Extremes = "extremes",
        /// The lowest latitude of its fit.
        Boundary = "boundary" | "latmin",
        /// The vectors of a grid or a map, and how many of a map's were fitted.
        Vectors = "vectors",
        /// The root mean square by which a map's fit misses those.
        Misfit = "misfit" | "rms.err",
        /// The chi-squared of its measured vectors.
        ChiSquared = "chi-squared" | "chi.sqr.dat",
        /// The three parts of its IMF.
        Imf = "imf",
        /// The part towards the Sun.
        Bx = "bx" | "imf.bx",
        /// The part towards dusk.
        By = "by" | "imf.by",
        /// The part towards the north.
        Bz = "bz" | "imf.bz",
        /// The solar wind's velocity.
        Vx = "vx" | "imf.vx",
        /// The Kp index.
        Kp = "kp" | "imf.kp",
        /// The dipole's tilt.
        Tilt = "tilt" | "imf.tilt",
        /// The noise that a radar's powers are relative to.
        SkyNoise = "sky-noise" | "noise.sky",
        /// The noise that its search for a clear frequency found.
        SearchNoise = "search-noise" | "noise.search",
        /// Its frequency.
        Frequency = "frequency" | "tfreq",
        /// The pulse sequences that it averaged.
        Averages = "averages" | "nave",
        /// Its control program's number.
        Program = "program" | "cp",
        /// Its beam.
        Beam = "beam" | "bmnum",
        /// The number of its echoes, and of those that are ground scatter.
        Echoes = "echoes",
        /// The mean of its gates' powers at lag zero, in dB: over the noise in fitacf, and as they are in rawacf.
        Lag0Power = "lag0-power" | "pwr0",
        /// The velocity in one gate.
        Velocity = "velocity" | "v",
        /// The power there.
        Power = "power" | "p_l",
        /// The width there.
        Width = "width" | "w_l",
        /// The elevation there.
        Elevation = "elevation" | "elv",
    }
}

/// The most curves in a panel.
pub const CURVES: usize = 3;

impl Scalar {
    /// The title of its axis, and the names of its curves if it has several.
    pub(super) fn titles(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::Potential => ("Polar-cap\npotential (kV)", &[]),
            Self::Extremes => ("Potential (kV)", &["Highest", "Lowest"]),
            Self::Boundary => ("Boundary (°)", &[]),
            Self::Vectors => ("Vectors", &["Gridded", "Fitted"]),
            Self::Misfit => ("Misfit (m/s)", &[]),
            Self::ChiSquared => ("Chi-squared", &[]),
            Self::Imf => ("IMF (nT)", &["Bz", "By", "Bx"]),
            Self::Bx => ("IMF Bx (nT)", &[]),
            Self::By => ("IMF By (nT)", &[]),
            Self::Bz => ("IMF Bz (nT)", &[]),
            Self::Vx => ("Solar wind\nVx (km/s)", &[]),
            Self::Kp => ("Kp", &[]),
            Self::Tilt => ("Dipole tilt (°)", &[]),
            Self::SkyNoise => ("Sky noise", &[]),
            Self::SearchNoise => ("Search noise", &[]),
            Self::Frequency => ("Frequency\n(MHz)", &[]),
            Self::Averages => ("Sequences\naveraged", &[]),
            Self::Program => ("Program", &[]),
            Self::Beam => ("Beam", &[]),
            Self::Echoes => ("Echoes", &["All", "Ground scatter"]),
            Self::Lag0Power => ("Mean lag-zero\npower (dB)", &[]),
            Self::Velocity => ("Velocity (m/s)", &[]),
            Self::Power => ("Power (dB)", &[]),
            Self::Width => ("Width (m/s)", &[]),
            Self::Elevation => ("Elevation (°)", &[]),
        }
    }

    pub(super) fn is_logarithmic(self) -> bool {
        matches!(self, Self::SkyNoise | Self::SearchNoise)
    }

    /// Whether its axis takes in zero.
    pub(super) fn is_from_zero(self) -> bool {
        use Scalar::*;
        !matches!(self, Boundary | Vx | Tilt | SkyNoise | SearchNoise | Frequency | Program | Lag0Power)
    }

    /// The parameter that it is, if it is one gate's.
    pub(super) fn parameter(self) -> Option<Parameter> {
        match self {
            Self::Velocity => Some(Parameter::Velocity),
            Self::Power => Some(Parameter::Power),
            Self::Width => Some(Parameter::Width),
            Self::Elevation => Some(Parameter::Elevation),
            _ => None,
        }
    }

    /// What is shown of such records unless something is asked for.
    pub(super) fn usual(record: &AnyRecord, gate: Option<i16>) -> &'static [Self] {
        match record {
            AnyRecord::Map(_) => &[Self::Potential, Self::Boundary, Self::Vectors, Self::Imf],
            AnyRecord::Grid(_) => &[Self::Vectors],
            AnyRecord::Fitacf(_) if gate.is_some() => &[Self::Velocity, Self::Power, Self::Width],
            AnyRecord::Fitacf(_) | AnyRecord::Snd(_) => {
                &[Self::SkyNoise, Self::Frequency, Self::Averages, Self::Echoes]
            }
            _ => &[Self::SearchNoise, Self::Frequency, Self::Averages],
        }
    }

    /// The value of each of its curves, which is NaN if it is missing, or `None` if no record of this kind has it.
    pub(super) fn read(self, record: &AnyRecord, gate: Option<i16>) -> Option<[f32; CURVES]> {
        let values = match record {
            AnyRecord::Map(map) => self.of_map(map)?,
            AnyRecord::Grid(grid) => (self == Self::Vectors).then(|| one(grid.vectors.len() as f64))?,
            _ => self.of_radar(record, gate)?,
        };
        Some(values.map(|value| value as f32))
    }

    fn of_map(self, map: &Map) -> Option<[f64; CURVES]> {
        let fitted = |value: f64| if map.is_fitted() { value } else { f64::NAN };
        let imf = |part: fn(Imf) -> f64| map.known_imf().map_or(f64::NAN, part);
        // These are zero where they are not known.
        let known = |value: f64| if value == 0.0 { f64::NAN } else { value };
        Some(match self {
            Self::Potential => one(fitted(map.potential_drop.value_v / 1e3)),
            Self::Extremes => {
                [fitted(map.potential_max.value_v / 1e3), fitted(map.potential_min.value_v / 1e3), f64::NAN]
            }
            Self::Boundary => one(known(map.boundary_deg.into())),
            Self::Vectors => {
                [map.grid.vectors.len() as f64, fitted(map.fitted_vectors().count() as f64), f64::NAN]
            }
            Self::Misfit => one(map.misfit_m_s().unwrap_or(f64::NAN)),
            Self::ChiSquared => one(fitted(map.data_chi_squared)),
            Self::Imf => [imf(|it| it.bz_nt), imf(|it| it.by_nt), known(imf(|it| it.bx_nt))],
            Self::Bx => one(known(imf(|it| it.bx_nt))),
            Self::By => one(imf(|it| it.by_nt)),
            Self::Bz => one(imf(|it| it.bz_nt)),
            Self::Vx => one(known(map.imf.vx_km_s)),
            Self::Kp => one(known(map.imf.kp)),
            Self::Tilt => one(known(map.tilt_deg)),
            _ => return None,
        })
    }

    fn of_radar(self, record: &AnyRecord, gate: Option<i16>) -> Option<[f64; CURVES]> {
        let sounding = record.sounding()?;
        let fit = match record {
            AnyRecord::Fitacf(fit) => Some((fit.sky_noise, &fit.echoes)),
            AnyRecord::Snd(snd) => Some((snd.sky_noise, &snd.echoes)),
            _ => None,
        };
        let mean =
            |values: &[f32]| values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64;
        Some(match (self, record) {
            (Self::SkyNoise, _) => one(fit?.0.into()),
            (Self::SearchNoise, _) => one(sounding.search_noise.into()),
            (Self::Frequency, _) => one(f64::from(sounding.frequency_khz) / 1e3),
            (Self::Averages, _) => one(sounding.averages.into()),
            (Self::Program, _) => one(sounding.program.into()),
            (Self::Beam, _) => one(sounding.beam.into()),
            (Self::Echoes, _) => {
                let echoes = fit?.1.iter().filter(|echo| echo.quality_flag == 1);
                let ground = echoes.clone().filter(|echo| echo.ground_flag == 1);
                [echoes.count() as f64, ground.count() as f64, f64::NAN]
            }
            (Self::Lag0Power, AnyRecord::Fitacf(fit)) => one(mean(&fit.lag0_power_db)),
            (Self::Lag0Power, AnyRecord::Rawacf(raw)) => one(10.0 * mean(&raw.lag0_power).log10()),
            (_, AnyRecord::Fitacf(fit)) => {
                let found = self.parameter()?.values(fit).find(|&(own, ..)| Some(own) == gate);
                one(found.map_or(f64::NAN, |(_, value, _)| value.into()))
            }
            _ => return None,
        })
    }
}

fn one(value: f64) -> [f64; CURVES] {
    [value, f64::NAN, f64::NAN]
}
