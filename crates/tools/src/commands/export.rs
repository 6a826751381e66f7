//! `superdarn export`.

use std::path::PathBuf;

use anyhow::Result;
use superdarn::export::{ExportOptions, Format, Layout};
use superdarn::location::{MeshOptions, Table, TableOptions};
use superdarn::{HeightModel, Pipeline};

use super::grid::{named, parse_height_model, parse_limit};
use crate::common::Common;
use crate::{Usage, files};

#[derive(clap::Args)]
pub struct Export {
    /// Fitacf, snd, grid or map files of one kind, or - for standard input
    #[arg(required = true)]
    pub inputs: Vec<PathBuf>,
    /// The file to write, ending in .csv, .parquet or .nc; or - for standard output
    #[arg(short, long)]
    output: PathBuf,
    /// csv, parquet or nc [default: by the output's name, and csv for standard output]
    #[arg(long, value_parser = parse_format)]
    format: Option<Format>,
    /// The columns of echoes: standard, or apl for those of APL's netCDF files
    #[arg(long, default_value = "standard", value_parser = parse_layout)]
    layout: Layout,
    #[command(flatten)]
    pub settings: Settings,
}

// How to locate.
#[derive(clap::Args)]
#[group(id = "locating")]
pub struct Settings {
    /// The virtual height of echoes: standard (300km), chisham, a height such as 400km, or an elevation
    /// such as 15deg
    #[arg(long, value_name = "MODEL", default_value = "standard", value_parser = parse_height_model)]
    height_model: HeightModel,
    /// Export a map's measured vectors, not its potential and flow
    #[arg(long)]
    vectors: bool,
    /// The distance from the magnetic equator at which a map's mesh starts
    #[arg(long, value_name = "DEGREES", value_parser = parse_limit, conflicts_with = "vectors")]
    #[arg(default_value_t = MeshOptions::default().min_mlat_deg)]
    min_mlat: f64,
    /// The mesh's step in magnetic latitude
    #[arg(long, value_name = "DEGREES", value_parser = parse_limit, conflicts_with = "vectors")]
    #[arg(default_value_t = MeshOptions::default().mlat_step_deg)]
    mlat_step: f64,
    /// The mesh's step in magnetic longitude
    #[arg(long, value_name = "DEGREES", value_parser = parse_limit, conflicts_with = "vectors")]
    #[arg(default_value_t = MeshOptions::default().mlon_step_deg)]
    mlon_step: f64,
}

fn parse_format(text: &str) -> Result<Format, String> {
    named(text, &[("csv", Format::Csv), ("parquet", Format::Parquet), ("nc", Format::NetCdf)])
}

fn parse_layout(text: &str) -> Result<Layout, String> {
    named(text, &[("standard", Layout::Standard), ("apl", Layout::Apl)])
}

impl Settings {
    pub fn options(&self) -> TableOptions {
        let mut options = TableOptions::default();
        (options.heights, options.map_vectors) = (self.height_model, self.vectors);
        options.mesh.min_mlat_deg = self.min_mlat;
        (options.mesh.mlat_step_deg, options.mesh.mlon_step_deg) = (self.mlat_step, self.mlon_step);
        options
    }
}

impl Export {
    pub fn run(self, common: &Common) -> Result<()> {
        self.settings.options().mesh.check().map_err(|error| Usage(error.to_string()))?;
        common.process(&[], |pipeline| self.write(pipeline, common).map(drop))
    }

    pub fn tables<'a>(
        &'a self,
        pipeline: &'a Pipeline,
    ) -> Box<dyn Iterator<Item = superdarn::Result<Table>> + 'a> {
        let inputs = self.inputs.iter().map(|path| files::open(pipeline, path));
        Box::new(pipeline.tabulate(inputs, &self.settings.options()))
    }

    /// Returns the number of rows.
    pub fn write(&self, pipeline: &Pipeline, common: &Common) -> Result<u64> {
        let mut options = ExportOptions::default();
        (options.format, options.layout) = (self.format, self.layout);
        files::export(self.tables(pipeline), &self.output, &self.inputs, options, common)
    }
}
