//! `superdarn run`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use superdarn::plot::quick_looks;
use superdarn::records::Kind;
use superdarn::{ErrorKind, Output, Pipeline, RunOptions, RunSummary, Shard, Time};
use superdarn_io::Draft;

use super::{acf, fit, grid, map};
use crate::common::Common;
use crate::report;

pub mod provenance;

/// The folder of quick-looks, within the output folder.
pub const PLOTS: &str = "plots";

#[derive(clap::Args)]
pub struct Run {
    /// Folders to search, at any depth, for *.rawacf, *.iqdat and *.dat, which may be compressed; or files
    #[arg(required = true, value_name = "DIR")]
    pub inputs: Vec<PathBuf>,
    /// The folder for the maps, with fitacf/ and grid/ in it; what is up to date there is kept
    #[arg(short, long, value_name = "OUTDIR")]
    pub output: PathBuf,
    /// Fit and grid only share K of N, counting from 1; a plain run afterwards makes the maps
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Make every output again, even those that are up to date
    #[arg(long)]
    redo: bool,
    /// Draw each radar's day, and each map file's fullest map, in OUTDIR/plots
    #[arg(long)]
    plots: bool,
    /// Print the summary as JSON, as it is in OUTDIR/summary.json
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    acf: acf::Settings,
    #[command(flatten)]
    fit: fit::Settings,
    #[command(flatten)]
    grid: Box<grid::Settings>,
    #[command(flatten)]
    map: Box<map::Settings>,
}

impl Run {
    pub fn apply(&self, pipeline: &mut Pipeline) -> Result<()> {
        self.acf.apply(&mut pipeline.acf);
        self.fit.apply(&mut pipeline.fit);
        self.grid.apply(&mut pipeline.grid);
        self.map.apply(&mut pipeline.map)
    }

    pub fn options(&self, fail_if_busy: bool) -> RunOptions {
        let mut options = RunOptions::default();
        (options.shard, options.redo, options.fail_if_busy) = (self.shard, self.redo, fail_if_busy);
        options
    }

    pub fn run(self, common: &Common) -> Result<()> {
        let start = Time::now();
        let (summary, json) = common.process(&self.inputs, |pipeline| {
            self.apply(pipeline)?;
            let mut summary = self.run_when_free(pipeline, common)?;
            self.plot(&mut summary, pipeline);
            let json = provenance::json(&summary, start, common, pipeline.context().tables());
            Ok((summary, json))
        })?;
        let saved = self.save(&json);
        let shown = match (self.json, common.quiet) {
            (true, _) => io::stdout().write_all(json.as_bytes()),
            (false, true) => Ok(()),
            (false, false) => {
                describe(&summary.outputs, &self.output).and_then(|()| describe_damage(&summary))
            }
        };
        let mut failures = summary.failures;
        let last = failures.pop();
        failures.iter().for_each(|error| report::say(format_args!("superdarn: {error}")));
        last.map_or(saved, |error| Err(error.into()))?;
        Ok(shown?)
    }

    /// Draws the quick-looks, if they were asked for. A failure joins those of the run.
    pub fn plot(&self, summary: &mut RunSummary, pipeline: &Pipeline) {
        if self.plots {
            let drawn = quick_looks(&summary.outputs, self.output.join(PLOTS), pipeline.context());
            summary.failures.extend(drawn.err());
        }
    }

    fn run_when_free(&self, pipeline: &Pipeline, common: &Common) -> superdarn::Result<RunSummary> {
        let mut options = self.options(!common.quiet);
        match pipeline.run_with(&self.inputs, &self.output, &options) {
            Err(error) if matches!(error.kind(), ErrorKind::Io(cause) if cause.kind() == io::ErrorKind::WouldBlock) =>
            {
                report::say(format_args!("superdarn: {error}; waiting for it to end"));
                options.fail_if_busy = false;
                pipeline.run_with(&self.inputs, &self.output, &options)
            }
            summary => summary,
        }
    }

    pub fn save(&self, json: &str) -> Result<()> {
        let share = self.shard.map(|shard| format!(".{shard}").replace('/', "-of-"));
        let path = self.output.join(format!("summary{}.json", share.unwrap_or_default()));
        let write = |mut draft: Draft| draft.write_all(json.as_bytes()).and_then(|()| draft.commit());
        Draft::create(&path).and_then(write).with_context(|| path.display().to_string())
    }
}

/// Says what a run wrote.
pub fn describe(outputs: &[Output], folder: &Path) -> io::Result<()> {
    let of = |kind| outputs.iter().filter(move |output| output.kind == kind);
    let mut out = io::stdout().lock();
    for kind in [Kind::Fitacf, Kind::Grid] {
        let (files, records) = (of(kind).count(), of(kind).map(|output| output.records).sum::<u64>());
        write!(out, "{}: {files} file(s), {records} records", folder.join(kind.to_string()).display())?;
        match of(kind).filter(|output| output.was_up_to_date).count() {
            0 => writeln!(out)?,
            kept => writeln!(out, "; {kept} file(s) were up to date")?,
        }
    }
    of(Kind::Map).try_for_each(|map| {
        let note = if map.was_up_to_date { "; up to date" } else { "" };
        writeln!(out, "{}: {} maps{note}", map.path.display(), map.records)
    })
}

fn describe_damage(summary: &RunSummary) -> io::Result<()> {
    match (summary.outputs.iter().filter(|output| !output.damage.is_empty()).count(), summary.unusable.len())
    {
        (0, 0) => Ok(()),
        (damaged, unusable) => {
            writeln!(io::stdout(), "{damaged} file(s) were used in part, and {unusable} not at all")
        }
    }
}
