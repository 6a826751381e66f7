//! `superdarn convert`.

use anyhow::{Result, bail};

use crate::common::Common;

#[derive(clap::Args)]
pub struct Convert {}

impl Convert {
    pub fn run(self, _: &Common) -> Result<()> {
        bail!("this command is not built")
    }
}
