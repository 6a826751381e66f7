//! Which options and tables each kind of output depends on.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use superdarn_core::{Network, Result, Site};
use superdarn_io::Tables;
use walkdir::WalkDir;

use super::manifest::{Digest, Inputs, Recipe, Stamp, digest};
use super::survey::{Identity, Source};
use crate::Pipeline;

/// How long after its start a file may still need a new line of its hardware file.
const LONGEST_FILE_S: f64 = 2.0 * 86_400.0;

/// The digests that the recipes of one run share.
pub struct Recipes {
    network: Arc<Network>,
    rawacf_options: Digest,
    iqdat_options: Digest,
    grid_options: Digest,
    map_options: Digest,
    calibrations: Digest,
    geomagnetism: Digest,
    map_tables: Digest,
}

impl Recipes {
    pub fn new(pipeline: &Pipeline) -> Result<Self> {
        let (mut acf, mut fit, mut grid) =
            (pipeline.acf.clone(), pipeline.fit.clone(), pipeline.grid.clone());
        // These change no number.
        (acf.command, acf.batch_records, fit.command, fit.batch_records, grid.batch_records) =
            Default::default();
        let tables = pipeline.context().tables();
        let geomagnetism = digest_files(tables, "analysis");
        Ok(Self {
            network: tables.network()?,
            rawacf_options: digest(&fit),
            iqdat_options: digest(&(acf, &fit)),
            grid_options: digest(&grid),
            map_options: digest(&pipeline.map),
            calibrations: digest(&fit.delay_method.map(|_| digest_files(tables, "superdarn/tdiff"))),
            geomagnetism,
            map_tables: digest(&[geomagnetism, digest_files(tables, "superdarn/model")]),
        })
    }

    pub fn fit(&self, source: &Source) -> Recipe {
        let options = if source.identity.is_iqdat { self.iqdat_options } else { self.rawacf_options };
        let tables = digest(&(self.sites(&source.identity), self.calibrations));
        recipe(options, tables, Inputs::Source(source.stamp.clone(), source.identity))
    }

    /// The hardware is covered by the fits' recipes.
    pub fn grid<'a>(&self, fits: impl Iterator<Item = &'a Recipe>) -> Recipe {
        recipe(self.grid_options, self.geomagnetism, Inputs::Outputs(fits.map(digest).collect()))
    }

    pub fn map<'a>(&self, grids: impl Iterator<Item = &'a Recipe>) -> Recipe {
        recipe(self.map_options, self.map_tables, Inputs::Outputs(grids.map(digest).collect()))
    }

    /// The lines of the hardware file that a file can need, so that a new line outdates no earlier year.
    fn sites(&self, identity: &Identity) -> &[Site] {
        let sites = self.network.radar(identity.station).map_or(&[][..], |radar| &radar.sites);
        let begun_by = |time| sites.iter().take_while(|site| site.since <= time).count();
        &sites[begun_by(identity.start()).saturating_sub(1)..begun_by(identity.start() + LONGEST_FILE_S)]
    }
}

fn recipe(options: Digest, tables: Digest, inputs: Inputs) -> Recipe {
    Recipe { program: env!("CARGO_PKG_VERSION").into(), options, tables, inputs }
}

/// The digest of the stamps of the tables under `part`, each from the first folder that has it.
/// The built-in ones go with the program's version.
fn digest_files(tables: &Tables, part: &str) -> Digest {
    let mut stamps = BTreeMap::new();
    for folder in tables.folders() {
        let files = WalkDir::new(folder.join(part)).follow_links(true).into_iter().flatten();
        for file in files.filter(|file| file.file_type().is_file()) {
            let name = file.path().strip_prefix(folder).map(Path::to_owned).ok();
            stamps.entry(name).or_insert_with(|| Stamp::of(file.path()).ok());
        }
    }
    digest(&stamps)
}
