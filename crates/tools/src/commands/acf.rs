//! `superdarn acf`.

use anyhow::{Result, bail};

use crate::common::Common;

#[derive(clap::Args)]
pub struct Acf {}

impl Acf {
    pub fn run(self, _: &Common) -> Result<()> {
        bail!("this command is not built")
    }
}
