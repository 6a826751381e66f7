//! `superdarn compare`.

use std::io::{self, Write};

use anyhow::Result;
use superdarn::analysis::{Comparison, FieldDifference};
use superdarn::jobs::{Compare, STANDARD};

use super::call::Call;
use crate::Usage;
use crate::common::Common;

pub fn run(call: &Call<Compare, false>, common: &Common) -> Result<()> {
    if call.inputs.iter().all(|input| input.as_os_str() == STANDARD) {
        return Err(Usage("only one of the files can be standard input".into()).into());
    }
    if !call.output.as_os_str().is_empty() {
        return call.write_table(common);
    }
    let comparison = call.in_session(common, |session| Ok(call.job().compare(session)?))?;
    Ok(print(&comparison, &mut io::stdout().lock())?)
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
