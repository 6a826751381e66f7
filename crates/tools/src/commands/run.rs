//! `superdarn run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use superdarn::Output;
use superdarn::records::Kind;

use super::{grid, map};
use crate::common::Common;

#[derive(clap::Args)]
pub struct Run {
    /// Folders to search, at any depth, for *.rawacf[.bz2|.gz|.zst]; or single files
    #[arg(required = true, value_name = "DIR")]
    inputs: Vec<PathBuf>,
    /// The folder for the maps, with fitacf/ and grid/ in it
    #[arg(short, long, value_name = "OUTDIR")]
    output: PathBuf,
    #[command(flatten)]
    grid: grid::Settings,
    #[command(flatten)]
    map: map::Settings,
}

impl Run {
    pub fn run(self, common: &Common) -> Result<()> {
        let outputs = common.process(&self.inputs, |pipeline| {
            self.grid.apply(&mut pipeline.grid);
            self.map.apply(&mut pipeline.map)?;
            Ok(pipeline.run(&self.inputs, &self.output)?)
        })?;
        if !common.quiet {
            describe(&outputs, &self.output)?;
        }
        Ok(())
    }
}

/// Says what a run wrote.
pub fn describe(outputs: &[Output], folder: &Path) -> io::Result<()> {
    let of = |kind| outputs.iter().filter(move |output| output.kind == kind);
    for kind in [Kind::Fitacf, Kind::Grid] {
        let (files, records) = (of(kind).count(), of(kind).map(|output| output.records).sum::<u64>());
        writeln!(
            io::stdout(),
            "{}: {files} file(s), {records} records",
            folder.join(kind.to_string()).display()
        )?;
    }
    of(Kind::Map).try_for_each(|map| writeln!(io::stdout(), "{}: {} maps", map.path.display(), map.records))
}
