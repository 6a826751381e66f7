//! `superdarn check`.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rayon::iter::{IntoParallelIterator, ParallelIterator};
use serde::Serialize;
use superdarn::io::{Reader, Tables, Untyped};
use superdarn::{Context, Damage, Error, Pipeline, Warning};
use walkdir::{DirEntry, WalkDir};

use crate::common::Common;
use crate::{files, report};

/// How the names of SuperDARN's files end, before any compression.
const EXTENSIONS: &[&str] =
    &["iqdat", "rawacf", "fitacf", "fit", "snd", "grid", "grd", "grdmap", "map", "cnvmap"];

#[derive(clap::Args)]
pub struct Check {
    /// Files of any kind, folders to search at any depth, or - for standard input
    #[arg(required = true, value_name = "FILE|DIR")]
    inputs: Vec<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// What was found in one file.
#[derive(Default, Serialize)]
struct Finding {
    path: String,
    status: Status,
    kind: Option<String>,
    /// The number of good records.
    records: u64,
    stations: Vec<i16>,
    start: Option<String>,
    end: Option<String>,
    damage: Vec<Damage>,
    warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Ok,
    Damaged,
    #[default]
    Unusable,
}

/// The number of files with each status.
#[derive(Default, Serialize)]
struct Totals {
    ok: u64,
    damaged: u64,
    unusable: u64,
    /// Files in folders that are not SuperDARN's, by name or by content.
    other: u64,
}

/// A file to look at.
enum Job {
    Named(PathBuf),
    InFolder(PathBuf),
    Unreachable(Error),
}

impl Check {
    pub fn run(self, common: &Common) -> Result<()> {
        let (tables, is_strict, jobs) = (common.tables()?, common.strict, self.jobs()?);
        tables.network()?;
        let (mut out, mut totals) = (io::stdout().lock(), Totals::default());
        let mut findings = Vec::new();
        let mut jobs = jobs.into_iter();
        // A few files for each thread at a time, so that the report comes as the work goes, and in order.
        let rounds = std::iter::from_fn(|| {
            let round: Vec<_> = jobs.by_ref().take(4 * rayon::current_num_threads()).collect();
            let run = |job: Job| job.run(&tables, is_strict);
            (!round.is_empty()).then(|| round.into_par_iter().map(run).collect::<Vec<_>>())
        });
        for finding in rounds.flatten() {
            let Some(finding) = finding? else {
                totals.other += 1;
                continue;
            };
            *match finding.status {
                Status::Ok => &mut totals.ok,
                Status::Damaged => &mut totals.damaged,
                Status::Unusable => &mut totals.unusable,
            } += 1;
            if finding.status != Status::Ok {
                report::note_damage();
            }
            if self.json {
                findings.push(finding);
            } else if !common.quiet || finding.status != Status::Ok || !finding.warnings.is_empty() {
                finding.describe(&mut out)?;
            }
        }
        let Totals { ok, damaged, unusable, other } = totals;
        anyhow::ensure!(ok + damaged + unusable > 0, "found no SuperDARN files");
        if self.json {
            #[derive(Serialize)]
            struct Report {
                files: Vec<Finding>,
                totals: Totals,
            }
            writeln!(out, "{}", serde_json::to_string_pretty(&Report { files: findings, totals })?)?;
        } else if !common.quiet {
            let others =
                if other > 0 { format!("; {other} other file(s) passed over") } else { String::new() };
            writeln!(out, "{ok} ok, {damaged} damaged, {unusable} unusable{others}")?;
        }
        Ok(())
    }

    /// The files, in the order of their names. Hidden ones in folders are left out, as `run` leaves them.
    fn jobs(&self) -> superdarn::Result<Vec<Job>> {
        let is_shown =
            |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
        let mut jobs = Vec::new();
        for input in &self.inputs {
            let in_input = |error| Error::from(error).in_file(input);
            if input == files::STANDARD || !fs::metadata(input).map_err(in_input)?.is_dir() {
                jobs.push(Job::Named(input.clone()));
                continue;
            }
            for entry in
                WalkDir::new(input).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
            {
                match entry {
                    Ok(entry) if entry.file_type().is_file() => jobs.push(Job::InFolder(entry.into_path())),
                    Ok(_) => {}
                    Err(error) => {
                        let path = error.path().unwrap_or(input).to_owned();
                        let cause =
                            error.into_io_error().unwrap_or_else(|| io::Error::other("links form a loop"));
                        jobs.push(Job::Unreachable(Error::from(cause).in_file(path)));
                    }
                }
            }
        }
        Ok(jobs)
    }
}

impl Job {
    /// Returns `None` for a file that is none of SuperDARN's.
    fn run(self, tables: &Tables, is_strict: bool) -> superdarn::Result<Option<Finding>> {
        let pipeline = Pipeline::new(Context::new(tables.clone()).strict(is_strict));
        let (path, outcome) = match self {
            Self::InFolder(path) if !has_known_name(&path) && !starts_with_a_record(&path) => {
                return Ok(None);
            }
            Self::Named(path) | Self::InFolder(path) => {
                let outcome = files::open(&pipeline, &path).and_then(|input| pipeline.check_file(input));
                (path, outcome)
            }
            Self::Unreachable(error) => (error.path().map(Path::to_owned).unwrap_or_default(), Err(error)),
        };
        let (damage, warnings) = (pipeline.context().take_damage(), pipeline.context().take_warnings());
        let mut finding =
            Finding { path: path.display().to_string(), damage, warnings, ..Finding::default() };
        match outcome {
            Ok(summary) => {
                finding.status = if finding.damage.is_empty() { Status::Ok } else { Status::Damaged };
                (finding.kind, finding.records) =
                    (summary.kind.map(|kind| kind.to_string()), summary.records);
                finding.stations = summary.stations.into_iter().collect();
                (finding.start, finding.end) =
                    summary.span.map(|(start, end)| (start.to_string(), end.to_string())).unzip();
            }
            Err(error) if is_strict => return Err(error),
            Err(error) => finding.damage.push(Damage::from(&error)),
        }
        Ok(Some(finding))
    }
}

fn has_known_name(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let extension = name.split('.').skip(1).filter(|part| !["bz2", "gz", "zst"].contains(part)).last();
    // Tables and notes are called `.dat` too, but radar data are named for their date.
    let is_dated = name.starts_with(|first: char| first.is_ascii_digit());
    extension.is_some_and(|extension| EXTENSIONS.contains(&extension) || (extension == "dat" && is_dated))
}

fn starts_with_a_record(path: &Path) -> bool {
    /// Enough for the longest bzip2 block.
    const SAMPLE_BYTES: u64 = 4 << 20;
    let reader =
        File::open(path).ok().and_then(|file| Reader::<Untyped>::new(file.take(SAMPLE_BYTES), path).ok());
    reader.is_some_and(|reader| reader.into_batches().take(2).any(|batch| batch.is_ok()))
}

impl Finding {
    fn describe(self, out: &mut impl Write) -> io::Result<()> {
        let Self { path, status, records, .. } = &self;
        match (&self.kind, &self.start, &self.end) {
            (Some(kind), Some(start), Some(end)) => {
                let status = if *status == Status::Ok { "ok" } else { "damaged" };
                writeln!(out, "{path}: {status}: {records} good {kind} record(s), {start} to {end}")?;
            }
            _ => writeln!(out, "{path}: unusable")?,
        }
        for mut damage in self.damage {
            damage.path = None;
            writeln!(out, "  {damage}")?;
        }
        self.warnings.iter().try_for_each(|warning| writeln!(out, "  warning: {warning}"))
    }
}
