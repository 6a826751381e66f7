//! `superdarn map`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::io::read_imf;
use superdarn::mapping::{ImfSource, Model};
use superdarn::records::Imf;
use superdarn::{Hemisphere, MapOptions};

use crate::common::Common;
use crate::files;

#[derive(clap::Args)]
pub struct Map {
    /// One hemisphere's grid files, which are merged by time, or - for standard input
    #[arg(required = true)]
    inputs: Vec<PathBuf>,
    /// The map file to write; a name ending in .bz2, .gz or .zst is compressed
    #[arg(short, long)]
    output: PathBuf,
    /// north or south [default: that of the first grid's radars]
    #[arg(long, value_parser = parse_hemisphere)]
    hemisphere: Option<Hemisphere>,
    #[command(flatten)]
    settings: Settings,
}

/// The options that `map` and `run` share.
#[derive(clap::Args)]
#[group(id = "mapping")]
#[command(next_help_heading = "Mapping")]
pub struct Settings {
    /// The solar wind: rows of year, month, day, hour, minute, second, Bx, By, Bz, and optionally Vx and Kp
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bx", "by", "bz", "vx"])]
    imf: Option<PathBuf>,
    /// The time that the solar wind takes from where the file's values were measured
    #[arg(long, value_name = "MINUTES", default_value_t = 30, requires = "imf")]
    imf_delay: u16,
    /// A constant IMF towards the Sun, in GSM coordinates
    #[arg(long, value_name = "NT", allow_hyphen_values = true, value_parser = parse_finite)]
    bx: Option<f32>,
    /// A constant IMF towards dusk
    #[arg(long, value_name = "NT", allow_hyphen_values = true, value_parser = parse_finite)]
    by: Option<f32>,
    /// A constant IMF towards the north
    #[arg(long, value_name = "NT", allow_hyphen_values = true, value_parser = parse_finite)]
    bz: Option<f32>,
    /// A constant solar wind speed [default: 450]
    #[arg(long, value_name = "KM/S", requires = "bz", allow_hyphen_values = true, value_parser = parse_finite)]
    vx: Option<f32>,
    /// The highest degree of the potential's expansion
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = parse_order)]
    order: i16,
    /// The pattern that fills the gaps: ts18 or two-cell [default: ts18 if its tables are found]
    #[arg(long, value_name = "NAME", value_parser = parse_model)]
    model: Option<Model>,
}

fn parse_hemisphere(text: &str) -> Result<Hemisphere, &'static str> {
    let mut both = [Hemisphere::North, Hemisphere::South].into_iter();
    both.find(|hemisphere| text.eq_ignore_ascii_case(&hemisphere.to_string()))
        .ok_or("expected north or south")
}

fn parse_model(text: &str) -> Result<Model, &'static str> {
    match text.to_lowercase().as_str() {
        "ts18" => Ok(Model::Ts18),
        "two-cell" => Ok(Model::TwoCell),
        _ => Err("expected ts18 or two-cell"),
    }
}

pub fn parse_finite(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|value: &f32| value.is_finite()).ok_or("expected a number")
}

pub fn parse_order(text: &str) -> Result<i16, String> {
    let order = text.parse().ok().filter(|order| (1..=MapOptions::MAX_ORDER).contains(order));
    order.ok_or_else(|| format!("expected an order from 1 to {}", MapOptions::MAX_ORDER))
}

/// The solar wind with this Bx, By, Bz, Vx and Kp. If any is given, the rest are zero.
pub fn constant_imf(values: [Option<f32>; 5]) -> ImfSource {
    if values == [None; 5] {
        return ImfSource::None;
    }
    let [bx_nt, by_nt, bz_nt, vx_km_s, kp] = values.map(|value| value.map_or(0.0, f64::from));
    let mut imf = Imf::new(bx_nt, by_nt, bz_nt);
    (imf.vx_km_s, imf.kp) = (vx_km_s, kp);
    ImfSource::Fixed(imf)
}

impl Settings {
    pub fn apply(&self, options: &mut MapOptions) -> Result<()> {
        options.imf = match &self.imf {
            Some(path) => ImfSource::Samples(read_imf(path)?.into()),
            None => constant_imf([self.bx, self.by, self.bz, self.vx, None]),
        };
        options.imf_delay_s = 60.0 * f32::from(self.imf_delay);
        (options.order, options.model) = (Some(self.order), self.model);
        Ok(())
    }
}

impl Map {
    pub fn run(self, common: &Common) -> Result<()> {
        common.process(&self.inputs, |pipeline| {
            self.settings.apply(&mut pipeline.map)?;
            pipeline.map.hemisphere = self.hemisphere;
            let mut grids =
                self.inputs.iter().map(|path| files::open(pipeline, path)).collect::<Result<Vec<_>, _>>()?;
            let output = files::create(&self.output, &[&self.inputs, self.settings.imf.as_slice()].concat())?;
            match grids.len() {
                1 => pipeline
                    .map_grids(grids.remove(0), output)
                    .map_err(|error| error.in_file(&self.inputs[0]))?,
                _ => pipeline.map_grids(pipeline.combine_files(grids), output)?,
            };
            Ok(())
        })
    }
}
