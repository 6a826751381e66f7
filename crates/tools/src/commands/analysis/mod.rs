//! The commands that analyse records, and what they share.

pub mod compare;
pub mod fill;
pub mod filter;
pub mod periodogram;
pub mod spectrum;
pub mod stats;
pub mod trace;

use std::path::{Path, PathBuf};

use superdarn::analysis::Quantity;
use superdarn::filters::{TrimOptions, Trimmable, trim};
use superdarn::io::Record;
use superdarn::location::Table;
use superdarn::{Context, Error, Pipeline, Result, Window};

use super::grid::named;
use crate::common::Common;
use crate::files;
use crate::times::Span;

type Records<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

/// The good records of each file in turn, which is opened when it is reached.
fn read<'a, T: Record>(pipeline: &'a Pipeline, inputs: &'a [PathBuf]) -> Records<'a, T> {
    Box::new(inputs.iter().flat_map(|input| match files::open(pipeline, input) {
        Ok(reader) => Box::new(pipeline.context().salvage(reader)) as Records<'a, T>,
        Err(error) => Box::new(std::iter::once(Err(error))),
    }))
}

/// The records of a span of time.
fn within<'a, T: Trimmable + 'a>(records: Records<'a, T>, span: &Span, context: &Context) -> Records<'a, T> {
    let mut options = TrimOptions::default();
    options.window = span.window();
    if options.window == Window::default() { records } else { Box::new(trim(records, &options, context)) }
}

/// Names the file in an error, unless the fault is not in its data.
fn in_file(error: Error, name: &Path) -> Error {
    if error.is_damage() { error.in_file(name) } else { error }
}

/// Writes tables as one file. None of them is made if its name is refused.
fn write(
    tables: Records<'_, Table>,
    output: &Path,
    inputs: &[PathBuf],
    common: &Common,
) -> anyhow::Result<()> {
    files::export(tables, output, inputs, Default::default(), common).map(drop)
}

/// One table, which is made when it is asked for.
fn lazily<'a>(make: impl FnOnce() -> Result<Table> + 'a) -> Records<'a, Table> {
    Box::new(std::iter::once_with(make))
}

fn parse_quantity(text: &str) -> Result<Quantity, String> {
    named(text, &[("velocity", Quantity::Velocity), ("power", Quantity::Power), ("width", Quantity::Width)])
}

fn parse_number(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or("expected a number")
}

fn parse_pair(text: &str) -> Result<[f64; 2], &'static str> {
    let (first, second) = text.split_once(',').ok_or("expected two numbers with a comma between them")?;
    Ok([parse_number(first)?, parse_number(second)?])
}

fn parse_range(text: &str) -> Result<[f64; 2], &'static str> {
    Some(parse_pair(text)?).filter(|[low, high]| low < high).ok_or("expected the smaller number first")
}
