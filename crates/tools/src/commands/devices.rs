//! `superdarn devices`.

use std::io::{self, Write};

use anyhow::Result;
use superdarn::device::gpus;

use crate::common::Common;

pub fn run(common: &Common) -> Result<()> {
    let mut out = io::stdout();
    writeln!(out, "cpu      {}, {} thread(s)", common.cpu().isa(), rayon::current_num_threads())?;
    match gpus() {
        Ok(gpus) => {
            for gpu in gpus {
                writeln!(out, "cuda:{:<3} {}, {} MiB", gpu.index, gpu.name, gpu.memory_bytes >> 20)?;
            }
        }
        Err(reason) => writeln!(out, "{reason}")?,
    }
    Ok(())
}
