//! `superdarn check`.

use anyhow::{Result, bail};

use crate::common::Common;

#[derive(clap::Args)]
pub struct Check {}

impl Check {
    pub fn run(self, _: &Common) -> Result<()> {
        bail!("this command is not built")
    }
}
