//! The commands.

use anyhow::Result;
use superdarn::jobs::{
    Acf, Compare, Export, Fill, Filter, Fit, Grid, Map, Periodogram, Radars, Refine, Run, Spectrum, Stats,
    Trace,
};

use self::call::Call;
use self::live::LiveCall;
use crate::common::Common;
use crate::rst;

mod call;
mod check;
mod compare;
mod convert;
mod demo;
mod describe;
mod devices;
mod dump;
mod info;
mod live;
mod plot;
mod replay;
mod run;
mod tables;
mod view;

// Only the chosen command's options are built, since all of them take a millisecond. A doc comment on a
// struct of options would then replace the command's summary.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Simulate a small network, and run the whole chain on it
    Demo(demo::Demo),
    /// Turn an archive of any level into fits, grids, and a map file for each day and hemisphere
    Run(Call<Run>),
    /// Compute the lag products of an iqdat, bfiq or antennas_iq file, as rawacf
    Acf(Call<Acf>),
    /// Fit a rawacf file: velocity, spectral width, power and elevation for each echo
    Fit(Call<Fit>),
    /// Grid fitacf files into equal-area magnetic cells
    Grid(LiveCall<Grid>),
    /// Fit convection maps to one hemisphere's grid files
    Map(LiveCall<Map>),
    /// Write located echoes, grid vectors or maps as CSV, Parquet or netCDF
    Export(Call<Export>),
    /// Draw a figure, as PNG, SVG or PDF, or a run of them as frames or a GIF
    #[command(subcommand)]
    Plot(plot::Plot),
    /// Browse files, or watch a radar live, in a web browser
    View(Box<view::View>),
    /// Serve a file as a live feed
    Replay(replay::Replay),
    /// Compute the Doppler spectra of a rawacf file, with their moments and peaks
    Spectrum(Call<Spectrum>),
    /// Look for waves in one gate's velocity or power, with a Lomb-Scargle periodogram
    Periodogram(Call<Periodogram>),
    /// Count echoes and summarise their values, by gate, beam, hour, frequency or magnetic position
    Stats(Call<Stats>),
    /// Say how two processings of the same data differ, field by field
    Compare(Call<Compare, false>),
    /// Filter a fitacf file: thresholds, ground scatter, despeckling, a median, a band-pass in time
    #[command(after_help = "Filters apply in the order above. With none chosen, the file is despeckled.")]
    Filter(Call<Filter>),
    /// Fill the gaps between a grid's cells with the smoothest surface through them
    Fill(Call<Fill>),
    /// Follow a parcel or a patch of plasma through convection maps
    Trace(Call<Trace>),
    /// Refine convection maps to a finer flow, with its error at every point
    Refine(Call<Refine>),
    /// Say what files hold: kind, radars, time span, modes and record count
    Info(info::Info),
    /// Rewrite a legacy dat, fit, grd or map file as DMAP
    Convert(convert::Convert),
    /// Print records as text or JSON
    Dump(dump::Dump),
    /// Report damage in files and folders
    Check(check::Check),
    /// List the radars' hardware, or the positions of one radar's gates
    Radars(Call<Radars, false>),
    /// Show which tables are in use, or install more
    Tables(tables::Tables),
    /// List the CPU and the GPUs, or check a GPU against the CPU
    Devices(devices::Devices),
    /// Print a script that has a shell complete the commands and options
    Completions(describe::Completions),
    /// Write the manual pages, one for each command
    Manual(describe::Manual),
    /// Run one of RST's tools, with RST's flags, to standard output
    #[command(after_help = rst::tool_list())]
    Rst(rst::Rst),
}

impl Command {
    /// The common settings, if a preset may have changed them.
    pub fn common_settings(&self) -> Option<&superdarn::jobs::Common> {
        match self {
            Self::Run(call) => Some(&call.configured.common),
            Self::Acf(call) => Some(&call.configured.common),
            Self::Fit(call) => Some(&call.configured.common),
            Self::Grid(live) => Some(&live.call.configured.common),
            Self::Map(live) => Some(&live.call.configured.common),
            _ => None,
        }
    }

    pub fn run(self, common: &Common) -> Result<()> {
        match self {
            Self::Demo(demo) => demo.run(common),
            Self::Run(call) => run::run(&call, common),
            Self::Fit(call) => call.write_records(common),
            Self::Grid(live) => live.run(common),
            Self::Map(live) => tables::offer_ts18(common, live.call.job().mapping.potential.model)
                .and_then(|()| live.run(common)),
            Self::Export(call) => call.export(common),
            Self::Plot(plot) => plot.run(common),
            Self::View(view) => view.run(common),
            Self::Replay(replay) => replay.run(common),
            Self::Spectrum(call) => call.write_table(common),
            Self::Periodogram(call) => call.write_table(common),
            Self::Stats(call) => call.write_table(common),
            Self::Compare(call) => compare::run(&call, common),
            Self::Filter(call) => call.write_records(common),
            Self::Fill(call) => call.write_table(common),
            Self::Trace(call) => call.write_figure_or_table(common),
            Self::Refine(call) => call.write_figure_or_table(common),
            Self::Info(info) => info.run(common),
            Self::Acf(call) => call.write_records(common),
            Self::Convert(convert) => convert.run(common),
            Self::Dump(dump) => dump.run(common),
            Self::Check(check) => check.run(common),
            Self::Radars(call) => call.write_table(common),
            Self::Tables(tables) => tables.run(common),
            Self::Devices(devices) => devices.run(common),
            Self::Completions(completions) => completions.run(),
            Self::Manual(manual) => manual.run(),
            Self::Rst(rst) => rst.run(common),
        }
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use crate::Arguments;

    /// Scripts depend on these names. Add to the list at each release, and never take from it.
    #[test]
    fn the_commands_and_options_that_were_released_are_still_there() {
        let mut parser = Arguments::command();
        parser.build();
        for line in include_str!("released.txt").lines() {
            let (options, names): (Vec<_>, Vec<_>) =
                line.split(' ').skip(1).partition(|word| word.starts_with("--"));
            let command =
                names.iter().try_fold(&parser, |command, name| command.find_subcommand(name)).expect(line);
            for option in options {
                assert!(
                    command.get_arguments().any(|own| own.get_long() == Some(&option[2..])),
                    "{names:?} {option}"
                );
            }
        }
    }

    #[test]
    fn each_commands_help_starts_with_its_summary() {
        let (listed, mut built) = (Arguments::command(), Arguments::command());
        built.build();
        for (listed, built) in listed.get_subcommands().zip(built.get_subcommands()) {
            assert_eq!((built.get_about(), built.get_long_about()), (listed.get_about(), None));
        }
    }
}
