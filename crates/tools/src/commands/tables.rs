//! `superdarn tables`.

use anyhow::{Result, bail};

use crate::common::Common;

#[derive(clap::Args)]
pub struct Tables {}

impl Tables {
    pub fn run(self, _: &Common) -> Result<()> {
        bail!("this command is not built")
    }
}
