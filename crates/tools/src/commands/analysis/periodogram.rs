//! `superdarn periodogram`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::analysis::{self, PeriodogramOptions, Quantity};
use superdarn::{Pipeline, Scatter};

use super::{lazily, parse_number, parse_quantity, parse_range, read, within, write};
use crate::commands::grid::parse_scatter;
use crate::commands::plot::parse_channel;
use crate::common::Common;
use crate::report;
use crate::times::Span;

#[derive(clap::Args)]
pub struct Periodogram {
    /// One radar's fitacf files, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The table to write, with a row for each frequency: .csv, .parquet or .nc
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct Settings {
    /// The beam [default: that of the gate with most echoes]
    #[arg(long, value_name = "N")]
    beam: Option<i16>,
    /// The gate [default: that with most echoes]
    #[arg(long, value_name = "N")]
    gate: Option<i16>,
    /// The channel: its number in the records, or a or b [default: that of the gate with most echoes]
    #[arg(long, value_parser = parse_channel)]
    channel: Option<i16>,
    /// The value that varies: velocity, power or width
    #[arg(long, value_name = "NAME", default_value = "velocity", value_parser = parse_quantity)]
    quantity: Quantity,
    /// The kind of echo: ionospheric, ground or both
    #[arg(long, value_name = "KIND", default_value = "both", value_parser = parse_scatter)]
    scatter: Scatter,
    /// The periods to search, in seconds [default: from twice the usual time between echoes to their span]
    #[arg(long, value_name = "SHORTEST,LONGEST", value_parser = parse_range)]
    periods: Option<[f64; 2]>,
    /// The number of frequencies in the width of a peak
    #[arg(long, value_name = "N", default_value_t = PeriodogramOptions::default().oversampling)]
    #[arg(value_parser = parse_number)]
    oversampling: f64,
}

impl Settings {
    pub fn options(&self) -> PeriodogramOptions {
        let mut options = PeriodogramOptions::default();
        (options.beam, options.gate, options.channel) = (self.beam, self.gate, self.channel);
        (options.quantity, options.scatter) = (self.quantity, self.scatter);
        (options.period_s, options.oversampling) = (self.periods, self.oversampling);
        options
    }
}

impl Periodogram {
    pub fn run(self, common: &Common) -> Result<()> {
        let mut found = analysis::Periodogram::default();
        common.process(&self.inputs, |pipeline| {
            let table = lazily(|| {
                found = self.find(pipeline)?;
                Ok(found.table())
            });
            write(table, &self.output, &self.inputs, common)
        })?;
        let analysis::Periodogram { beam, gate, samples, power, frequencies_hz, false_alarm, .. } = found;
        if let Some(top) =
            (0..power.len()).max_by(|&a, &b| power[a].total_cmp(&power[b])).filter(|_| !common.quiet)
        {
            let (period_s, percent, chance) =
                (frequencies_hz[top].recip(), 100.0 * power[top], false_alarm[top]);
            report::say(format_args!(
                "beam {beam}, gate {gate}, {samples} echoes: a period of {period_s:.0} s explains {percent:.0}% \
                 of the variance, with a false-alarm probability of {chance:.1e}"
            ));
        }
        Ok(())
    }

    pub fn find(&self, pipeline: &Pipeline) -> superdarn::Result<analysis::Periodogram> {
        let fits = within(read(pipeline, &self.inputs), &self.span, pipeline.context());
        analysis::periodogram(fits, &self.settings.options(), pipeline.context())
    }
}
