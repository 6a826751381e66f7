//! The published models: how each sorts the solar wind into bins, and which pattern stands for a bin.

use std::sync::Arc;

use num_complex::Complex64;
use superdarn_algorithms::dipole::Coordinates;
use superdarn_core::records::ModelLabel;
use superdarn_core::tables::ModelPattern;
use superdarn_core::{Error, ErrorKind, Hemisphere, Result};
use superdarn_io::Tables;

use super::{Drivers, Pattern};
use crate::mapping::Model;

/// Each sector of the IMF's clock angle, as files name it.
const SECTORS: [&str; 8] = ["Bz+", "Bz+_By+", "By+", "Bz-_By+", "Bz-", "Bz-_By-", "By-", "Bz+_By-"];
const RG96_SECTORS: [&str; 8] =
    ["315t45", "0t90", "45t135", "90t180", "135t225", "180t270", "225t315", "270t360"];
const NORTHWARD: usize = 0;
const SOUTHWARD: usize = 4;
/// Where each sector starts. The later models widened those around north and south.
const EVEN_SECTORS_DEG: [f32; 8] = [-22.5, 22.5, 67.5, 112.5, 157.5, 202.5, 247.5, 292.5];
const UNEVEN_SECTORS_DEG: [f32; 8] = [-25.0, 25.0, 70.0, 110.0, 155.0, 205.0, 250.0, 290.0];

/// Where a bin ends, its part of a file's name, and its label.
type Level = (f32, &'static str, &'static str);

const TILTS_DEG: &[Level] =
    &[(-10.0, "DP-", "negative"), (10.0, "DP0", "neutral"), (90.0, "DP+", "positive")];
const RG96_LEVELS_NT: &[Level] = &[
    (0.0, "2t3", "2<Kp<3"),
    (4.0, "0t4", "0<BT<4"),
    (6.0, "4t6", "4<BT<6"),
    (12.0, "6t12", "6<BT<12"),
    (20.0, "7t20", "7<BT<20"),
];
const PSR10_LEVELS_NT: &[Level] =
    &[(3.0, "0t3", "0<BT<3"), (5.0, "3t5", "3<BT<5"), (10.0, "5t10", "5<BT<10")];
const CS10_LEVELS_MV_M: &[Level] = &[
    (1.2, "0.00t1.20", "0<Esw<1.2"),
    (1.7, "1.20t1.70", "1.2<Esw<1.7"),
    (2.2, "1.70t2.20", "1.7<Esw<2.2"),
    (2.9, "2.20t2.90", "2.2<Esw<2.9"),
    (4.1, "2.90t4.10", "2.9<Esw<4.1"),
    (20.0, "4.10t20.00", "4.1<Esw<20"),
];
const TS18_LEVELS_MV_M: &[Level] = &[
    (1.2, "0.00t1.20", "0<Esw<1.2"),
    (1.6, "1.20t1.60", "1.2<Esw<1.6"),
    (2.1, "1.60t2.10", "1.6<Esw<2.1"),
    (3.0, "2.10t3.00", "2.1<Esw<3.0"),
    (20.0, "3.00t20.00", "3.0<Esw<20"),
];
const KP_LEVELS: &[Level] = &[
    (1.0, "0t1", "0<Kp<1"),
    (2.0, "1t2", "1<Kp<2"),
    (3.0, "2t3", "2<Kp<3"),
    (4.0, "3t4", "3<Kp<4"),
    (6.0, "4t6", "4<Kp<6"),
    (8.0, "6t8", "6<Kp<8"),
];

/// One published model, and its tables.
pub struct Catalogue {
    model: Model,
    folder: String,
    levels: &'static [Level],
    tables: Tables,
}

#[derive(Clone, Copy)]
pub struct Bin {
    pub sector: usize,
    pub level: usize,
    pub tilt: usize,
}

impl Model {
    pub(super) fn follows_tilt(self) -> bool {
        !matches!(self, Self::Rg96 | Self::Ts18Kp)
    }

    /// Whether the south has patterns of its own, rather than the north's mirrored.
    pub(super) fn has_hemispheres(self) -> bool {
        matches!(self, Self::Psr10 | Self::Cs10)
    }
}

impl Catalogue {
    /// The catalogue of any model that is not built in.
    pub fn open(model: Model, coordinates: Coordinates, tables: &Tables) -> Result<Option<Self>> {
        let (name, levels) = match model {
            Model::Rg96 => ("rg96", RG96_LEVELS_NT),
            Model::Psr10 => ("psr10", PSR10_LEVELS_NT),
            Model::Cs10 => ("cs10", CS10_LEVELS_MV_M),
            Model::Ts18 => ("ts18", TS18_LEVELS_MV_M),
            Model::Ts18Kp => ("ts18_kp", KP_LEVELS),
            Model::TwoCell => return Ok(None),
        };
        let folder = match (coordinates, model) {
            (Coordinates::Aacgm, _) => name.to_owned(),
            (_, Model::Ts18 | Model::Ts18Kp) => format!("ecdip/{name}"),
            _ => {
                return Err(Error::invalid(format!(
                    "{model} has no patterns in eccentric-dipole coordinates; use TS18 or TS18-Kp"
                )));
            }
        };
        if !tables.has_model(&folder) {
            return Err(Error::missing_table(format!("superdarn/model/{folder}")));
        }
        Ok(Some(Self { model, folder, levels, tables: tables.clone() }))
    }

    pub fn load(&self, bin: Bin, hemisphere: Hemisphere) -> Result<Arc<ModelPattern>> {
        let sectors = if self.model == Model::Rg96 { RG96_SECTORS } else { SECTORS };
        let mut name = format!("{}_{}", self.levels[bin.level].1, sectors[bin.sector]);
        if self.model.has_hemispheres() {
            name = format!("{hemisphere}_{name}");
        }
        if self.model.follows_tilt() {
            name = format!("{name}_{}", TILTS_DEG[bin.tilt].1);
        }
        self.tables.model_pattern(&self.folder, &name).map_err(|error| match error.kind() {
            ErrorKind::MissingTable { .. } if self.model == Model::Psr10 => Error::invalid(format!(
                "PSR10 has no pattern {name}, as for most weak IMFs in summer; use another model"
            )),
            _ => error.for_whole_file(),
        })
    }

    /// The pattern of the bin that the drivers fall in.
    pub fn nearest(&self, drivers: Drivers) -> Result<Pattern> {
        let bin = self.bin(drivers);
        let pattern = self.load(bin, drivers.hemisphere)?;
        let mut label = ModelLabel::default();
        label.clock_angle = SECTORS[bin.sector].replace('_', "/").as_str().into();
        label.level = self.levels[bin.level].2.into();
        label.tilt = if self.model.follows_tilt() { TILTS_DEG[bin.tilt].2 } else { "Null" }.into();
        let widened =
            pattern.coefficients_kv.iter().map(|term| Complex64::new(term.re.into(), term.im.into()));
        let (boundary_deg, degree) = (pattern.boundary_deg, pattern.degree);
        Ok(Pattern { label, is_blend: false, boundary_deg, degree, coefficients_kv: widened.collect() })
    }

    fn bin(&self, drivers: Drivers) -> Bin {
        let (starts_deg, strength) = match self.model {
            Model::Rg96 | Model::Psr10 => (EVEN_SECTORS_DEG, drivers.transverse_nt),
            Model::Ts18Kp => (UNEVEN_SECTORS_DEG, drivers.kp),
            _ => (UNEVEN_SECTORS_DEG, drivers.electric_field_mv_m()),
        };
        let (angle_deg, is_rg96) = (drivers.clock_angle_from(starts_deg[0]), self.model == Model::Rg96);
        let sector = match starts_deg.iter().rposition(|&start_deg| start_deg <= angle_deg) {
            // RST quirk (`determine_model`): in RG96 an angle on the very edge of a sector is in none,
            // and gets the last. Either neighbour would be nearer.
            Some(sector) if !(is_rg96 && starts_deg[sector] == angle_deg) => sector,
            _ => SECTORS.len() - 1,
        };
        let top = self.levels.len() - 1;
        let level = self.levels[..top]
            .partition_point(|level| if is_rg96 { level.0 < strength } else { level.0 <= strength });
        // There were too few measurements for the strongest level in some sectors.
        let has_top = match self.model {
            Model::Rg96 => sector == NORTHWARD,
            Model::Cs10 => sector.abs_diff(SOUTHWARD) > 1,
            Model::Ts18Kp => sector == SOUTHWARD,
            _ => true,
        };
        let tilt = TILTS_DEG[..2].partition_point(|tilt| tilt.0 < drivers.tilt_deg);
        Bin { sector, level: if has_top { level } else { level.min(top - 1) }, tilt }
    }
}
