//! Each stage on one core, beside RST.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::inputs::Inputs;
use super::stopwatch;
use super::{Bench, table};
use crate::files::files_in;
use crate::process::output_of;

/// Two scripts that do the same work on the folder `$IN`.
pub struct Stage {
    name: &'static str,
    input: fn(&Inputs) -> Result<PathBuf>,
    ours: &'static str,
    rst: &'static str,
    /// The extension of the outputs that are compared.
    compared: &'static str,
}

pub const ACF: Stage = Stage {
    name: "acf",
    input: Inputs::iqdat,
    ours: r#""$SUPERDARN" rst make_raw -d "$IN"/* >sas.rawacf"#,
    rst: r#"make_raw -d "$IN"/* >sas.rawacf"#,
    compared: "rawacf",
};

pub const FITACF3: Stage = Stage {
    name: "fitacf3",
    input: Inputs::rawacf,
    ours: r#"for f in "$IN"/*; do "$SUPERDARN" fit "$f" -o "${f##*/}.fitacf"; done"#,
    rst: r#"for f in "$IN"/*; do make_fit -fitacf3 "$f" >"${f##*/}.fitacf"; done"#,
    compared: "fitacf",
};

/// `fit` mends the limits of some of these records' elevations, and so would not agree.
pub const FITACF2: Stage = Stage {
    name: "fitacf2",
    input: Inputs::rawacf,
    ours: r#"for f in "$IN"/*; do "$SUPERDARN" rst make_fit -fitacf2 "$f" >"${f##*/}.fitacf"; done"#,
    rst: r#"for f in "$IN"/*; do make_fit -fitacf2 "$f" >"${f##*/}.fitacf"; done"#,
    compared: "fitacf",
};

pub const LMFIT2: Stage = Stage {
    name: "lmfit2",
    input: |inputs| inputs.first_records(60),
    ours: r#""$SUPERDARN" rst make_lmfit2 "$IN"/* >lyr.lmfit2"#,
    rst: r#"make_lmfit2 "$IN"/* >lyr.lmfit2"#,
    compared: "lmfit2",
};

pub const GRID: Stage = Stage {
    name: "grid",
    input: Inputs::fitacf,
    ours: r#""$SUPERDARN" grid "$IN"/* -o day.grid"#,
    rst: r#"make_grid -tl 60 -xtd "$IN"/* >day.grid"#,
    compared: "grid",
};

pub const MAP: Stage = Stage {
    name: "map",
    input: Inputs::grid,
    ours: r#""$SUPERDARN" map "$IN"/* --bx 1 --by 3 --bz=-4 -o north.map"#,
    rst: r#"map_grd "$IN"/* | map_addhmb | map_addimf -bx 1 -by 3 -bz -4 | map_addmodel -o 8 -d l |
        map_fit >north.map"#,
    compared: "map",
};

pub const ARCHIVE: Stage = Stage {
    name: "archive",
    input: Inputs::archive,
    ours: RUN,
    rst: r#"for f in "$IN"/*; do
            bzcat "$f" >rawacf
            make_fit -fitacf3 rawacf >"${f##*/}.fitacf"
            make_grid -tl 60 -xtd "${f##*/}.fitacf" >"${f##*/}.grid"
        done
        combine_grid *.grid >north
        map_grd north | map_addhmb | map_addimf -if "$IMF" | map_addmodel -o 8 -d l | map_fit >north.map"#,
    compared: "map",
};

/// The whole chain.
pub const RUN: &str = r#""$SUPERDARN" run "$IN" --imf "$IMF" -o out"#;

pub fn report(bench: &Bench, stages: &[&Stage]) -> Result<()> {
    if stages.is_empty() {
        return Ok(());
    }
    if !bench.has_rst {
        eprintln!("There is no RST on PATH, so no output is checked and there are no ratios.");
    }
    let heading = [
        "Benchmark",
        "SIMD",
        "Ours, s",
        "RST, s",
        "RST / ours",
        "Baseline / ours",
        "Limit, s",
        "Ours / limit",
    ];
    table::start("One core. The limit is the time just to read the input and write the output.", &heading);
    stages.iter().try_for_each(|stage| stage.report(bench).with_context(|| stage.name))
}

impl Stage {
    fn report(&self, bench: &Bench) -> Result<()> {
        let input = (self.input)(&bench.inputs)?;
        let rst = bench.job("rst", self.rst, &input);
        let ours = bench.simd.iter().map(|simd| simd.apply(bench.job(&simd.name, self.ours, &input)));
        let baselines = bench.baseline.iter().flat_map(|program| {
            let job = bench.job("baseline", self.ours, &input).env("SUPERDARN", program);
            bench.simd.iter().map(move |simd| simd.apply(job.clone()))
        });
        let jobs: Vec<_> = ours.chain(baselines).chain(bench.has_rst.then(|| rst.clone())).collect();
        let times_s = stopwatch::take_turns(&Vec::from_iter(jobs.chunks(1)), bench.runs)?;
        let rst_s = times_s.last().copied().filter(|_| bench.has_rst);
        for (level, (simd, ours)) in bench.simd.iter().zip(&jobs).enumerate() {
            let seconds = times_s[level];
            let baseline_s = bench.baseline.as_ref().map(|_| times_s[bench.simd.len() + level]);
            if bench.has_rst && self.compare(bench, &ours.folder, &rst.folder).is_err() {
                // Some of RST's tools read memory that they never set, and this makes it zero.
                stopwatch::time(&[rst.clone().env("MALLOC_PERTURB_", "255")], 1)?;
                self.compare(bench, &ours.folder, &rst.folder)?;
            }
            let scratch = ours.folder.with_file_name("limit");
            let limit_s =
                stopwatch::limit_s(&files_in(&input)?, &files_in(&ours.folder)?, &scratch, bench.runs)?;
            table::row(&[
                self.name,
                &simd.name,
                &table::figure(seconds),
                &table::optional(rst_s),
                &table::optional(rst_s.map(|rst_s| rst_s / seconds)),
                &table::optional(baseline_s.map(|baseline_s| baseline_s / seconds)),
                &table::figure(limit_s),
                &table::figure(seconds / limit_s),
            ]);
        }
        Ok(())
    }

    fn compare(&self, bench: &Bench, ours: &Path, rst: &Path) -> Result<()> {
        let outputs = |folder| -> Result<Vec<_>> {
            let is_compared = |path: &PathBuf| path.extension().is_some_and(|found| found == self.compared);
            Ok(files_in(folder)?.into_iter().filter(is_compared).collect())
        };
        let (ours, rst) = (outputs(ours)?, outputs(rst)?);
        ensure!(!rst.is_empty() && ours.len() == rst.len(), "RST wrote {rst:?}, and we wrote {ours:?}");
        for (ours, rst) in ours.iter().zip(&rst) {
            output_of(Command::new(&bench.parity).arg("files").args([ours, rst]))
                .with_context(|| format!("{} does not agree with {}", ours.display(), rst.display()))?;
        }
        Ok(())
    }
}
