//! `superdarn compare`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use superdarn::Pipeline;
use superdarn::analysis::{Comparison, FieldDifference, compare};
use superdarn::io::Verified;

use super::{lazily, read, write};
use crate::Usage;
use crate::common::Common;
use crate::files::STANDARD;

#[derive(clap::Args)]
pub struct Compare {
    /// A file of any kind, or - for standard input
    first: PathBuf,
    /// Another processing of the same data
    second: PathBuf,
    /// Write a table with a row for each field, and print nothing: .csv, .parquet or .nc
    #[arg(short, long)]
    output: Option<PathBuf>,
}

impl Compare {
    pub fn run(self, common: &Common) -> Result<()> {
        let inputs = [self.first.clone(), self.second.clone()];
        if inputs.iter().all(|input| input == STANDARD) {
            return Err(Usage("only one of the files can be standard input".into()).into());
        }
        let Some(output) = &self.output else {
            let comparison = common.process(&[], |pipeline| Ok(self.compare(pipeline)?))?;
            return Ok(print(&comparison, &mut io::stdout().lock())?);
        };
        common.process(&[], |pipeline| {
            write(lazily(|| Ok(self.compare(pipeline)?.table())), output, &inputs, common)
        })
    }

    pub fn compare(&self, pipeline: &Pipeline) -> superdarn::Result<Comparison> {
        let side = |input| read::<Verified>(pipeline, slice::from_ref(input)).map(|record| Ok(record?.0));
        compare(side(&self.first), side(&self.second))
    }
}

fn print(comparison: &Comparison, out: &mut impl Write) -> io::Result<()> {
    let Comparison { records, only_first, only_second, fields, .. } = comparison;
    writeln!(
        out,
        "{records} records in both, {only_first} only in the first, {only_second} only in the second"
    )?;
    let unlike = Vec::from_iter(fields.iter().filter(|field| !field.is_same()));
    writeln!(out, "{} of {} fields differ", unlike.len(), fields.len())?;
    let mut line = |name: &str, cells: [String; 8]| {
        writeln!(
            out,
            "{:<22}{}",
            name.escape_debug().to_string(),
            cells.map(|cell| format!(" {cell:>11}")).concat()
        )
    };
    if !unlike.is_empty() {
        let headings =
            ["compared", "differing", "only first", "only second", "mean", "rms", "median", "largest"];
        line("field", headings.map(String::from))?;
    }
    for &FieldDifference {
        ref name,
        compared,
        differing,
        only_first,
        only_second,
        mean,
        rms,
        median,
        largest,
        ..
    } in unlike
    {
        let [a, b, c, d] = [compared, differing, only_first, only_second].map(|count| count.to_string());
        let [e, f, g, h] = [mean, rms, median, largest].map(short);
        line(name, [a, b, c, d, e, f, g, h])?;
    }
    Ok(())
}

fn short(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        0.01..1e5 => format!("{number:.3}"),
        _ if number.is_nan() => "-".into(),
        _ => format!("{number:.2e}"),
    }
}
