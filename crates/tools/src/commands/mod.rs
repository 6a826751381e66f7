//! The commands.

use anyhow::Result;

use crate::common::Common;
use crate::rst;

mod demo;
mod devices;
mod fit;
mod grid;
mod info;
mod map;
mod run;

pub use grid::{parse_channel, parse_interval_s, parse_scan_s};
pub use map::{constant_imf, parse_finite, parse_order};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate a small network, and run the whole chain on it
    Demo(demo::Demo),
    /// Turn a folder of rawacf files into fits, grids, and a map file for each day and hemisphere
    Run(run::Run),
    /// Fit a rawacf file: velocity, spectral width, power and elevation for each echo
    Fit(fit::Fit),
    /// Grid one radar's fitacf files into equal-area magnetic cells
    Grid(grid::Grid),
    /// Fit convection maps to one hemisphere's grid files
    Map(map::Map),
    /// Say what files hold: kind, radars, time span, modes and record count
    Info(info::Info),
    /// List the CPU and the GPUs
    Devices,
    /// Run one of RST's tools, with RST's flags, to standard output
    #[command(after_help = rst::tool_list())]
    Rst(rst::Rst),
}

impl Command {
    pub fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::Demo(demo) => demo.run(common),
            Self::Run(run) => run.run(common),
            Self::Fit(fit) => fit.run(common),
            Self::Grid(grid) => grid.run(common),
            Self::Map(map) => map.run(common),
            Self::Info(info) => info.run(common),
            Self::Devices => devices::run(common),
            Self::Rst(rst) => rst.run(common),
        }
    }
}
