//! `superdarn fit`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Fit {
    /// A rawacf file, which may be compressed, or - for standard input
    input: PathBuf,
    /// The fitacf file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
    /// The fitting algorithm
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    algorithm: Algorithm,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Algorithm {
    #[default]
    Fitacf3,
}

impl Fit {
    pub fn run(self, common: &Common) -> Result<()> {
        let (inputs, Algorithm::Fitacf3) = (slice::from_ref(&self.input), self.algorithm);
        common.process(inputs, |pipeline| {
            pipeline.fit_file(files::open(pipeline, &self.input)?, files::create(&self.output, inputs)?)?;
            Ok(())
        })
    }
}
