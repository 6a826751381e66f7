//! The contents of the coefficient tables, as plain data.

use num_complex::Complex32;

/// One five-year epoch of AACGM-v2.
///
/// The coefficients run over direction (to magnetic, then from it), power of altitude, Cartesian
/// component and spherical harmonic, the last fastest.
#[derive(Clone, Debug)]
pub struct AacgmEpoch(pub Box<[[[[f64; Self::HARMONICS]; 3]; 5]; 2]>);

impl AacgmEpoch {
    /// The highest degree of the expansion.
    pub const DEGREE: usize = 10;
    /// The number of real spherical harmonics up to that degree.
    pub const HARMONICS: usize = (Self::DEGREE + 1) * (Self::DEGREE + 1);
}

/// The Gauss coefficients of a geomagnetic field in nT, indexed by degree, then order, then g or h.
pub type GaussCoefficients = [[[f64; 2]; IgrfTable::DEGREE + 1]; IgrfTable::DEGREE + 1];

/// One generation of the International Geomagnetic Reference Field.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct IgrfTable {
    /// The year and the field of each epoch, five years apart.
    pub epochs: Vec<(f64, GaussCoefficients)>,
    /// The change in a year after the last epoch.
    pub secular_variation: GaussCoefficients,
}

impl IgrfTable {
    /// The highest degree of the expansion.
    pub const DEGREE: usize = 13;
}

/// One pattern of a statistical convection model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ModelPattern {
    /// The latitude of its lower boundary.
    pub boundary_deg: f32,
    /// The highest degree of its expansion.
    pub degree: usize,
    /// Complex harmonic coefficients in kV, by degree `l` and then by order from `-l` to `l`.
    pub coefficients_kv: Vec<Complex32>,
}
