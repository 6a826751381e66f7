//! `superdarn convert`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::io::Verified;

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Convert {
    /// A dat, fit, grd or map file, or - for standard input; DMAP is copied without its damage
    input: PathBuf,
    /// The DMAP file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
}

impl Convert {
    pub fn run(self, common: &Common) -> Result<()> {
        common.process(&[], |pipeline| {
            let records = pipeline.context().salvage(files::open::<Verified>(pipeline, &self.input)?);
            files::create(&self.output, slice::from_ref(&self.input))?.write_all(records)?;
            Ok(())
        })
    }
}
