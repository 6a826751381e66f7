//! `superdarn dump`.

use anyhow::{Result, bail};

use crate::common::Common;

#[derive(clap::Args)]
pub struct Dump {}

impl Dump {
    pub fn run(self, _: &Common) -> Result<()> {
        bail!("this command is not built")
    }
}
