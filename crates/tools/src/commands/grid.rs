//! `superdarn grid`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::{Channel, GridOptions};

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Grid {
    /// One radar's fitacf files in time order, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The grid file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

/// The options that `grid` and `run` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Gridding")]
pub struct Settings {
    /// The length of a scan; 0 follows the records' scan flags
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = parse_scan_s)]
    scan_length: u32,
    /// The time that each grid covers
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = parse_interval_s)]
    interval: u32,
    /// Grid only channel a or b of a stereo radar [default: both together]
    #[arg(long, value_parser = parse_channel)]
    channel: Option<Channel>,
}

pub fn parse_scan_s(text: &str) -> Result<u32, &'static str> {
    if text == "0" { Ok(0) } else { parse_interval_s(text) }
}

pub fn parse_interval_s(text: &str) -> Result<u32, &'static str> {
    text.parse().ok().filter(|seconds| (1..=86_400).contains(seconds)).ok_or("expected 1 to 86400 seconds")
}

pub fn parse_channel(text: &str) -> Result<Channel, &'static str> {
    match text {
        "a" | "A" => Ok(Channel::A),
        "b" | "B" => Ok(Channel::B),
        _ => Err("expected a or b"),
    }
}

impl Settings {
    pub fn apply(&self, options: &mut GridOptions) {
        options.scan_s = Some(self.scan_length).filter(|&seconds| seconds > 0);
        (options.interval_s, options.channel) = (self.interval, self.channel);
    }
}

impl Grid {
    pub fn run(self, common: &Common) -> Result<()> {
        common.process(&self.inputs, |pipeline| {
            self.settings.apply(&mut pipeline.grid);
            let inputs = self.inputs.iter().map(|path| files::open(pipeline, path));
            pipeline.grid_files(inputs, files::create(&self.output, &self.inputs)?)?;
            Ok(())
        })
    }
}
