//! `superdarn fill`.

use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::analysis::{FillOptions, FilledGrid, Quantity, fill};
use superdarn::io::AnyRecord;
use superdarn::location::Table;
use superdarn::records::Kind;
use superdarn::{Error, Pipeline};

use super::{Records, in_file, parse_number, parse_quantity, within, write};
use crate::common::Common;
use crate::files;
use crate::times::Span;

#[derive(clap::Args)]
pub struct Fill {
    /// A grid or map file, or - for standard input
    input: PathBuf,
    /// The table to write, with a row for each cell of each grid: .csv, .parquet or .nc
    #[arg(short, long)]
    output: PathBuf,
    #[command(flatten)]
    span: Span,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct Settings {
    /// The vectors' value: velocity (the line-of-sight speed), power or width
    #[arg(long, value_name = "NAME", default_value = "velocity", value_parser = parse_quantity)]
    quantity: Quantity,
    /// The lowest magnetic latitude [default: one cell below each grid's lowest vector]
    #[arg(long, value_name = "DEGREES", value_parser = parse_number)]
    boundary: Option<f64>,
    /// The value there
    #[arg(long, value_name = "VALUE", default_value_t = 0.0, value_parser = parse_number)]
    boundary_value: f64,
}

impl Settings {
    pub fn options(&self) -> FillOptions {
        let mut options = FillOptions::default();
        (options.quantity, options.boundary_value) = (self.quantity, self.boundary_value);
        options.boundary_deg = self.boundary.map(f64::abs);
        options
    }
}

impl Fill {
    pub fn run(self, common: &Common) -> Result<()> {
        let inputs = slice::from_ref(&self.input);
        common.process(inputs, |pipeline| write(self.tables(pipeline)?, &self.output, inputs, common))
    }

    /// A table for each grid, and last an empty one.
    pub fn tables<'a>(&self, pipeline: &'a Pipeline) -> superdarn::Result<Records<'a, Table>> {
        let (context, options) = (pipeline.context(), self.settings.options());
        let reader = files::open::<AnyRecord>(pipeline, &self.input)?;
        let name = reader.path().to_owned();
        let grids = (1..).zip(reader).map(|(number, record)| {
            let record = record?;
            record
                .grid()
                .cloned()
                .ok_or_else(|| Error::wrong_kind(Kind::Grid, record.kind()).at_record(number))
        });
        let filled = fill(within(Box::new(grids), &self.span, context), &options, context);
        let filled = context.salvage(filled.map(move |grid| grid.map_err(|error| in_file(error, &name))));
        let mut empty = FilledGrid::default();
        empty.quantity = options.quantity;
        Ok(Box::new(filled.chain([Ok(empty)]).map(|grid| Ok(grid?.table()))))
    }
}
