//! `superdarn fit`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::{ElevationFormula, FitOptions};

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Fit {
    /// A rawacf file, which may be compressed, or - for standard input
    pub input: PathBuf,
    /// The fitacf file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    pub settings: Settings,
}

// The options that `fit` and `run` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Fitting")]
#[group(id = "fitting")]
pub struct Settings {
    /// The fitting algorithm
    #[arg(long, value_enum, default_value_t, ignore_case = true)]
    algorithm: Algorithm,
    /// The formula for elevation angles
    #[arg(long, value_name = "FORMULA", value_enum, default_value_t, ignore_case = true)]
    elevation: Elevation,
    /// The electrical delay between the arrays [default: the hardware file's]
    #[arg(long, value_name = "MICROSECONDS", allow_negative_numbers = true, value_parser = parse_delay_us)]
    tdiff: Option<f64>,
    /// Take that delay from the radar's calibrations by this method, where there are any
    #[arg(long, value_name = "N")]
    tdiff_method: Option<u16>,
    /// Remove isolated echoes, as RST's fit_speck_removal does
    #[arg(long)]
    despeckle: bool,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Algorithm {
    /// FITACF 3
    #[default]
    Fitacf3,
    /// FITACF 2.5
    Fitacf2,
    /// A non-linear fit to the complex ACF
    Lmfit2,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Elevation {
    /// For any layout of the arrays
    #[default]
    Shepherd,
    /// The older one, for an interferometer straight ahead or behind
    InLine,
}

pub fn parse_delay_us(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|delay_us: &f64| delay_us.is_finite()).ok_or("expected a number of microseconds")
}

impl Settings {
    pub fn apply(&self, options: &mut FitOptions) {
        options.algorithm = match self.algorithm {
            Algorithm::Fitacf3 => superdarn::Algorithm::Fitacf3,
            Algorithm::Fitacf2 => superdarn::Algorithm::Fitacf2,
            Algorithm::Lmfit2 => superdarn::Algorithm::Lmfit2,
        };
        options.elevation = match self.elevation {
            Elevation::Shepherd => ElevationFormula::Shepherd,
            Elevation::InLine => ElevationFormula::InLine,
        };
        options.despeckle = self.despeckle;
        (options.delay_us, options.delay_method) = (self.tdiff, self.tdiff_method.map(i32::from));
    }
}

impl Fit {
    pub fn run(self, common: &Common) -> Result<()> {
        let inputs = slice::from_ref(&self.input);
        common.process(inputs, |pipeline| {
            self.settings.apply(&mut pipeline.fit);
            pipeline.fit_file(files::open(pipeline, &self.input)?, files::create(&self.output, inputs)?)?;
            Ok(())
        })
    }
}
