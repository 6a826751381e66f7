//! `superdarn info`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use superdarn::Network;
use superdarn::io::{Mode, Summary};

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Info {
    /// Files of any kind, which may be compressed, or - for standard input
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

impl Info {
    pub fn run(self, common: &Common) -> Result<()> {
        self.files.iter().try_for_each(|path| {
            let mut summary = Summary::default();
            common.process(&[], |pipeline| {
                let mut records = pipeline.context().salvage(files::open(pipeline, path)?);
                Ok(records.try_for_each(|record| record.map(|record| summary.add(&record)))?)
            })?;
            writeln!(io::stdout(), "{}", path.display())?;
            Ok(describe(&summary, &*common.tables()?.network()?, &mut io::stdout())?)
        })
    }
}

fn describe(summary: &Summary, network: &Network, out: &mut impl Write) -> io::Result<()> {
    let name = |&station: &i16| {
        format!("{} ({station})", network.radar(station).map_or("unknown", |radar| &radar.code))
    };
    let radars: Vec<_> = summary.stations.iter().map(name).collect();
    summary.kind.iter().try_for_each(|kind| writeln!(out, "  kind     {kind}"))?;
    writeln!(out, "  radar    {}", radars.join(", "))?;
    summary.span.iter().try_for_each(|(start, end)| writeln!(out, "  time     {start} to {end} UT"))?;
    writeln!(out, "  records  {}", summary.records)?;
    for (Mode { program, channel, gates, .. }, records) in &summary.modes {
        let gates = gates.map_or(String::new(), |[count, first_km, length_km]| {
            format!(", {count} gates of {length_km} km from {first_km} km")
        });
        writeln!(out, "  mode     program {program}, channel {channel}{gates}: {records} records")?;
    }
    Ok(())
}
