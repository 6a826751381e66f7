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

// Only the chosen command's options are built, since all of them take a millisecond. A doc comment on a
// struct of options would then replace the command's summary.
#[derive(clap::Subcommand)]
#[command(defer = true)]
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

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    /// A line for each command, with its own options in alphabetical order.
    fn listing(name: &str, command: &clap::Command, common: &BTreeSet<&str>) -> String {
        let own: BTreeSet<_> = command.get_arguments().filter_map(clap::Arg::get_long).collect();
        let options: String = own.difference(common).map(|option| format!(" --{option}")).collect();
        let below = command.get_subcommands().filter(|below| below.get_name() != "help");
        let below = below.map(|below| listing(&format!("{name} {}", below.get_name()), below, &own));
        format!("{name}{options}\n{}", below.collect::<String>())
    }

    /// Scripts and Python's keywords depend on these names. Add to the list, and never take from it.
    #[test]
    fn the_commands_and_options_are_those_that_were_released() {
        let mut parser = crate::presets::parser();
        parser.build();
        let found = listing("superdarn", &parser, &BTreeSet::new());
        assert!(found == include_str!("released.txt"), "released.txt differs from:\n{found}");
    }

    #[test]
    fn each_commands_help_starts_with_its_summary() {
        let (listed, mut built) = (crate::presets::parser(), crate::presets::parser());
        built.build();
        for (listed, built) in listed.get_subcommands().zip(built.get_subcommands()) {
            assert_eq!((built.get_about(), built.get_long_about()), (listed.get_about(), None));
        }
    }
}
