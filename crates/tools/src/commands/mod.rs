//! The commands.

use anyhow::Result;

use crate::common::Common;
use crate::rst;

pub mod acf;
pub mod analysis;
mod check;
mod convert;
mod demo;
mod devices;
mod dump;
pub mod export;
pub mod fit;
pub mod grid;
mod info;
pub mod map;
pub mod plot;
mod replay;
pub mod run;
mod tables;
mod view;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Simulate a small network, and run the whole chain on it
    Demo(demo::Demo),
    /// Turn a folder of rawacf files into fits, grids, and a map file for each day and hemisphere
    Run(run::Run),
    /// Compute the lag products of an iqdat file, as rawacf
    Acf(acf::Acf),
    /// Fit a rawacf file: velocity, spectral width, power and elevation for each echo
    Fit(fit::Fit),
    /// Grid one radar's fitacf files into equal-area magnetic cells
    Grid(grid::Grid),
    /// Fit convection maps to one hemisphere's grid files
    Map(map::Map),
    /// Write located echoes, grid vectors or maps as CSV, Parquet or netCDF
    Export(export::Export),
    /// Draw a figure, as PNG, SVG or PDF, or a run of them as frames or a GIF
    #[command(subcommand)]
    Plot(plot::Plot),
    /// Browse files, or watch a radar live, in a web browser
    View(view::View),
    /// Serve a file as a live feed
    Replay(replay::Replay),
    /// Compute the Doppler spectra of a rawacf file, with their moments and peaks
    Spectrum(analysis::spectrum::Spectrum),
    /// Look for waves in one gate's velocity or power, with a Lomb-Scargle periodogram
    Periodogram(analysis::periodogram::Periodogram),
    /// Count echoes and summarise their values, by gate, beam, hour, frequency or magnetic position
    Stats(analysis::stats::Stats),
    /// Say how two processings of the same data differ, field by field
    Compare(analysis::compare::Compare),
    /// Filter a fitacf file: thresholds, ground scatter, despeckling, a median, a band-pass in time
    Filter(analysis::filter::Filter),
    /// Fill the gaps between a grid's cells with the smoothest surface through them
    Fill(analysis::fill::Fill),
    /// Follow a parcel or a patch of plasma through convection maps
    Trace(analysis::trace::Trace),
    /// Say what files hold: kind, radars, time span, modes and record count
    Info(info::Info),
    /// Rewrite a legacy dat, fit, grd or map file as DMAP
    Convert(convert::Convert),
    /// Print records as text or JSON
    Dump(dump::Dump),
    /// Report damage in files and folders
    Check(check::Check),
    /// Show which tables are in use, or install more
    Tables(tables::Tables),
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
            Self::Export(export) => export.run(common),
            Self::Plot(plot) => plot.run(common),
            Self::View(view) => view.run(common),
            Self::Replay(replay) => replay.run(common),
            Self::Spectrum(spectrum) => spectrum.run(common),
            Self::Periodogram(periodogram) => periodogram.run(common),
            Self::Stats(stats) => stats.run(common),
            Self::Compare(compare) => compare.run(common),
            Self::Filter(filter) => filter.run(common),
            Self::Fill(fill) => fill.run(common),
            Self::Trace(trace) => trace.run(common),
            Self::Info(info) => info.run(common),
            Self::Acf(acf) => acf.run(common),
            Self::Convert(convert) => convert.run(common),
            Self::Dump(dump) => dump.run(common),
            Self::Check(check) => check.run(common),
            Self::Tables(tables) => tables.run(common),
            Self::Devices => devices::run(common),
            Self::Rst(rst) => rst.run(common),
        }
    }
}
