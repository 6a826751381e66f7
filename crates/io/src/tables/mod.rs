//! Finding and loading radar hardware, geomagnetic coefficients and statistical models.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use superdarn_core::tables::{AacgmEpoch, IgrfTable, ModelPattern};
use superdarn_core::{Error, Network, Result};

use crate::text;

mod built_in;
mod geomagnetic;
mod hardware;
mod inventory;
mod lists;
mod model;
mod network;
mod tdiff;

pub use inventory::{TableInUse, TableSource};
pub use lists::RadarListing;
pub use tdiff::Calibration;

const HARDWARE: &str = "superdarn/hdw";
const MODELS: &str = "superdarn/model";
const IGRF: &str = "analysis/mag/magmodel_1590-2025.txt";

/// The tables that processing needs. Each is parsed when it is first asked for. Clones share that work.
///
/// Folders are laid out as RST's `tables`. Each file comes from the first folder that has it, and
/// otherwise from the built-in copy. The statistical models are not built in.
#[derive(Clone, Debug)]
pub struct Tables(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    folders: Vec<PathBuf>,
    /// How many of them, from the first, the user named.
    named: usize,
    network: OnceLock<Arc<Network>>,
    aacgm: Cache<AacgmEpoch>,
    igrf: Cache<IgrfTable>,
    patterns: Cache<ModelPattern>,
}

#[derive(Debug)]
struct Cache<T>(Mutex<HashMap<String, Arc<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    fn get(&self, name: &str, load: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
        let mut loaded = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if !loaded.contains_key(name) {
            loaded.insert(name.to_owned(), Arc::new(load()?));
        }
        Ok(Arc::clone(&loaded[name]))
    }
}

impl Tables {
    /// Only the built-in tables.
    pub fn built_in() -> Self {
        Self::in_folders([])
    }

    /// These folders, in this order, and then the built-in tables.
    pub fn in_folders(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self::new(folders, [])
    }

    fn new(named: impl IntoIterator<Item = PathBuf>, usual: impl IntoIterator<Item = PathBuf>) -> Self {
        let mut folders = Vec::from_iter(named);
        let named = folders.len();
        folders.extend(usual);
        Self(Arc::new(Shared { folders, named, ..Shared::default() }))
    }

    /// `folder`, then `$SUPERDARN_TABLES`, `superdarn/tables` in the user's data folder, `$RSTPATH/tables`,
    /// and the built-in tables. The first two must exist if they are given, and their hardware files are
    /// used as they are. Among the others, an older hardware file never hides a newer.
    pub fn find(folder: Option<&Path>) -> Result<Self> {
        Ok(Self::new(named_folders(folder)?, Self::usual().0.folders.clone()))
    }

    /// The tables that are used when no folder is named.
    #[doc(hidden)]
    pub fn usual() -> Self {
        Self::new([], [Self::user_folder(), rst_folder()].into_iter().flatten())
    }

    /// As [`find`](Self::find), but with the hardware files that RST itself would use, unless the user has
    /// installed others.
    #[doc(hidden)]
    pub fn find_for_rst(folder: Option<&Path>) -> Result<Self> {
        Ok(Self::in_folders(named_folders(folder)?.into_iter().chain(Self::usual().0.folders.clone())))
    }

    /// `superdarn/tables` in the user's data folder, if the user has one. It need not exist.
    pub fn user_folder() -> Option<PathBuf> {
        dirs::data_dir().map(|data| data.join("superdarn").join("tables"))
    }

    /// The folders that are searched, in order.
    pub fn folders(&self) -> &[PathBuf] {
        &self.0.folders
    }

    /// The hardware of every radar.
    pub fn network(&self) -> Result<Arc<Network>> {
        if let Some(network) = self.0.network.get() {
            return Ok(Arc::clone(network));
        }
        let network = Arc::new(self.radars()?.into_iter().map(|(radar, _)| radar).collect());
        Ok(Arc::clone(self.0.network.get_or_init(|| network)))
    }

    /// The AACGM-v2 coefficients of `year`, a multiple of five, if there are any.
    #[doc(hidden)]
    pub fn aacgm(&self, year: i16) -> Result<Arc<AacgmEpoch>> {
        let name = aacgm_name(year);
        self.0.aacgm.get(&name, || self.load(&name, built_in::aacgm(year), geomagnetic::parse_aacgm))
    }

    /// IGRF-14.
    #[doc(hidden)]
    pub fn igrf(&self) -> Result<Arc<IgrfTable>> {
        self.0.igrf.get(IGRF, || self.load(IGRF, Some(built_in::IGRF_14), geomagnetic::parse_igrf))
    }

    /// IGRF-13, which RST's gridding still uses. It is always the built-in copy.
    #[doc(hidden)]
    pub fn igrf_13(&self) -> Result<Arc<IgrfTable>> {
        self.0.igrf.get("IGRF-13", || geomagnetic::parse_igrf(built_in::IGRF_13))
    }

    /// Whether any folder has the statistical model with this folder name, such as `ts18`.
    #[doc(hidden)]
    pub fn has_model(&self, model: &str) -> bool {
        self.0.folders.iter().any(|folder| folder.join(MODELS).join(model).is_dir())
    }

    /// The pattern in the file `mod_{pattern}.spx` of a statistical model.
    #[doc(hidden)]
    pub fn model_pattern(&self, model: &str, pattern: &str) -> Result<Arc<ModelPattern>> {
        let name = format!("{MODELS}/{model}/mod_{pattern}.spx");
        self.0.patterns.get(&name, || self.load(&name, None, model::parse))
    }

    fn load<T>(&self, name: &str, built_in: Option<&str>, parse: fn(&str) -> Result<T>) -> Result<T> {
        let (text, path) =
            match self.0.folders.iter().map(|folder| folder.join(name)).find(|path| path.exists()) {
                Some(path) => (Cow::from(text::read(&path)?), path),
                None => (built_in.ok_or_else(|| Error::missing_table(name))?.into(), name.into()),
            };
        parse(&text).map_err(|error| error.in_file(path))
    }
}

fn variable(name: &str) -> Option<PathBuf> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn rst_folder() -> Option<PathBuf> {
    variable("RSTPATH").map(|root| root.join("tables"))
}

fn named_folders(folder: Option<&Path>) -> Result<Vec<PathBuf>> {
    let checked = |folder: PathBuf| {
        if ["superdarn", "analysis"].iter().any(|part| folder.join(part).is_dir()) {
            return Ok(folder);
        }
        Err(Error::invalid("expected a tables folder, with superdarn/ or analysis/ in it").in_file(folder))
    };
    [folder.map(Path::to_owned), variable("SUPERDARN_TABLES")].into_iter().flatten().map(checked).collect()
}

fn aacgm_name(year: i16) -> String {
    format!("analysis/aacgm/aacgm_coeffs-14-{year}.asc")
}

/// The names in a folder, in order. A folder that is not there has none.
fn files_in(folder: &Path) -> Result<Vec<String>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let list =
        || folder.read_dir()?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect();
    let names: Result<Vec<_>> = list();
    let mut names = names.map_err(|error| error.in_file(folder))?;
    names.sort();
    Ok(names)
}

#[cfg(test)]
mod tests {
    use superdarn_core::Timestamp;

    use super::*;

    #[test]
    fn hardware_is_chosen_by_date() {
        let network = Tables::built_in().network().unwrap();
        let saskatoon = network.radar(5).unwrap();
        let separation = |year| {
            saskatoon.site(Timestamp::new(year, 1, 1, 0, 0, 0).time()).map(|site| site.beam_separation_deg)
        };
        assert_eq!((separation(2020).unwrap(), separation(2023).unwrap()), (3.5, 3.24));
        assert!(separation(1990).unwrap_err().to_string().contains("covers 1993-09-29 00:00:00 onwards"));
    }

    #[test]
    fn a_folder_overrides_one_radar_and_leaves_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(folder.path().join(HARDWARE)).unwrap();
        let line = "# moved\r\n5 1 19930929 00:00:00 10 20 0 0 0 3.24 1 1 0 0 0 -100 0 0 10 0 225 16\r\n";
        std::fs::write(folder.path().join(HARDWARE).join("hdw.dat.sas"), line).unwrap();
        let network = Tables::in_folders([folder.path().to_owned()]).network().unwrap();
        assert_eq!(network.radar(5).unwrap().sites[0].latitude_deg, 10.0);
        assert_eq!(network.radar(6).unwrap().code, "pgr");
    }

    #[test]
    fn every_built_in_table_parses() {
        let tables = Tables::built_in();
        assert!(built_in::AACGM.iter().all(|epoch| tables.aacgm(epoch.0).is_ok()));
        let dipole = |table: Arc<IgrfTable>| table.epochs.last().map(|(year, field)| (*year, field[1][0][0]));
        assert_eq!(dipole(tables.igrf().unwrap()), Some((2025.0, -29350.0)));
        assert_eq!(dipole(tables.igrf_13().unwrap()), Some((2020.0, -29404.8)));
    }
}
