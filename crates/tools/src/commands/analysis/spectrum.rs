//! `superdarn spectrum`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::Pipeline;
use superdarn::analysis::{Spectra, SpectrumOptions, Taper, spectra};
use superdarn::location::Table;

use super::{Records, in_file, named, within, write};
use crate::commands::grid::parse_limit;
use crate::commands::plot::parse_channel;
use crate::common::Common;
use crate::files;
use crate::times::Span;

#[derive(clap::Args)]
pub struct Spectrum {
    /// A rawacf file, or - for standard input
    input: PathBuf,
    /// The table to write, with a row for each gate: .csv, .parquet or .nc
    #[arg(short, long)]
    output: PathBuf,
    /// Write the spectra themselves, with a row for each bin, in place of their moments and peaks
    #[arg(long)]
    per_bin: bool,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
pub struct Settings {
    /// The lag window: rectangular, hamming, hann or blackman
    #[arg(long, value_name = "NAME", default_value = "hann", value_parser = parse_taper)]
    taper: Taper,
    /// The number of bins: a power of two from 16 to 4096
    #[arg(long, value_name = "N", default_value_t = SpectrumOptions::default().points)]
    points: usize,
    /// The least signal-to-noise ratio of a gate; -50 takes all
    #[arg(long, value_name = "DB", default_value_t = SpectrumOptions::default().min_power_db)]
    #[arg(value_parser = parse_limit, allow_negative_numbers = true)]
    min_power: f64,
    /// Take missing and bad lags as zero, and do not interpolate them
    #[arg(long)]
    zero_bad_lags: bool,
    /// Only this beam
    #[arg(long, value_name = "N")]
    beam: Option<i16>,
    /// Only this gate
    #[arg(long, value_name = "N")]
    gate: Option<i16>,
    /// Only this channel: its number in the records, or a stereo radar's a or b
    #[arg(long, value_parser = parse_channel)]
    channel: Option<i16>,
}

fn parse_taper(text: &str) -> Result<Taper, String> {
    use Taper::{Blackman, Hamming, Hann, Rectangular};
    named(text, &[("rectangular", Rectangular), ("hamming", Hamming), ("hann", Hann), ("blackman", Blackman)])
}

impl Settings {
    pub fn options(&self) -> SpectrumOptions {
        let mut options = SpectrumOptions::default();
        (options.taper, options.points, options.min_power_db) = (self.taper, self.points, self.min_power);
        (options.beam, options.gate, options.channel) = (self.beam, self.gate, self.channel);
        options.interpolate = !self.zero_bad_lags;
        options
    }
}

impl Spectrum {
    pub fn run(self, common: &Common) -> Result<()> {
        let inputs = slice::from_ref(&self.input);
        common.process(inputs, |pipeline| write(self.tables(pipeline)?, &self.output, inputs, common))
    }

    /// A table for each record, and last an empty one.
    pub fn tables<'a>(&self, pipeline: &'a Pipeline) -> superdarn::Result<Records<'a, Table>> {
        let (context, reader) = (pipeline.context(), files::open(pipeline, &self.input)?);
        let name = reader.path().to_owned();
        let all = spectra(within(Box::new(reader), &self.span, context), &self.settings.options(), context);
        let all = context.salvage(all.map(move |record| record.map_err(|error| in_file(error, &name))));
        let (table, mut is_empty) = (if self.per_bin { Spectra::bin_table } else { Spectra::table }, true);
        Ok(Box::new(all.map(Some).chain([None]).map(move |record| {
            if record.is_none() && is_empty {
                context.warn("no gate was both chosen and strong enough, so the table is empty", 0);
            }
            let record = record.transpose()?.unwrap_or_default();
            is_empty &= record.gates.is_empty();
            Ok(table(&record))
        })))
    }
}
