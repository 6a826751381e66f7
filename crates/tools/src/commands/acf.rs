//! `superdarn acf`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::records::Complex32;
use superdarn::{AcfOptions, DcOffset, SampleLayout, Stride};

use super::map::parse_finite;
use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Acf {
    /// An iqdat file, which may be compressed, or - for standard input
    pub input: PathBuf,
    /// The rawacf file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

// The options that `acf` and `run` share.
#[derive(clap::Args)]
#[group(id = "correlation")]
#[command(next_help_heading = "Lag products from iqdat")]
pub struct Settings {
    /// How the samples of the two arrays are ordered
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    layout: Layout,
    /// The values from one gate's sample to the next's [default: 2, or 2 for each analogue receiver]
    #[arg(long, value_name = "VALUES", value_parser = clap::value_parser!(u16).range(1..))]
    stride: Option<u16>,
    /// Each sample's Q comes before its I
    #[arg(long)]
    swap_iq: bool,
    /// The samples before the first gate's [default: as the file says]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    skip_samples: Option<i32>,
    /// Take the pulse sequences to lie back to back, whatever their offsets say
    #[arg(long)]
    ignore_offsets: bool,
    /// Subtract from the samples: mean (each record's own), or I,Q, or I,Q,I,Q for the two arrays
    #[arg(long, value_name = "OFFSET", allow_hyphen_values = true, value_parser = parse_dc_offset)]
    dc_offset: Option<DcOffset>,
    /// The power threshold to record, as a multiple of the search noise
    #[arg(long, value_name = "RATIO", default_value_t = 0.0, value_parser = parse_finite)]
    threshold: f32,
    /// Leave out the lag products of gates below the threshold
    #[arg(long)]
    drop_weak_gates: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Layout {
    /// All of the main array's, and then all of the interferometer's
    #[default]
    Digital,
    /// One of each in turn
    #[value(alias = "analog")]
    Analogue,
}

fn parse_dc_offset(text: &str) -> Result<DcOffset, &'static str> {
    let numbers: Result<Vec<_>, _> = text.split(',').map(|part| parse_finite(part.trim())).collect();
    match (text.to_lowercase().as_str(), numbers.as_deref()) {
        ("none", _) => Ok(DcOffset::None),
        ("mean", _) => Ok(DcOffset::Mean),
        (_, Ok(&[i, q])) => Ok(DcOffset::Fixed([Complex32::new(i, q); 2])),
        (_, Ok(&[i, q, other_i, other_q])) => {
            Ok(DcOffset::Fixed([Complex32::new(i, q), Complex32::new(other_i, other_q)]))
        }
        _ => Err("expected none, mean, or two or four numbers with commas between them"),
    }
}

impl Settings {
    pub fn apply(&self, options: &mut AcfOptions) {
        options.layout = match self.layout {
            Layout::Digital => SampleLayout::Digital,
            Layout::Analogue => SampleLayout::Analogue,
        };
        options.stride = self.stride.map_or(Stride::OfLayout, Stride::Values);
        (options.swap_iq, options.ignore_offsets) = (self.swap_iq, self.ignore_offsets);
        (options.skipped_samples, options.dc_offset) =
            (self.skip_samples, self.dc_offset.unwrap_or_default());
        (options.threshold, options.drop_weak_gates) = (self.threshold, self.drop_weak_gates);
    }
}

impl Acf {
    pub fn run(self, common: &Common) -> Result<()> {
        let inputs = slice::from_ref(&self.input);
        common.process(inputs, |pipeline| {
            self.settings.apply(&mut pipeline.acf);
            pipeline.acf_file(files::open(pipeline, &self.input)?, files::create(&self.output, inputs)?)?;
            Ok(())
        })
    }
}
