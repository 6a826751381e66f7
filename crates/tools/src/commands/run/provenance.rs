//! A run's summary as JSON: what was made, from what, and how.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;
use superdarn::io::Tables;
use superdarn::{Damage, RunSummary, Time, Warning};

use crate::common::Common;

#[derive(Serialize)]
struct Provenance<'a> {
    program: &'static str,
    version: &'static str,
    command: Vec<String>,
    started_ut: String,
    finished_ut: String,
    status: &'static str,
    options: &'a BTreeMap<String, String>,
    tables: Vec<Cow<'a, str>>,
    outputs: Vec<Output<'a>>,
    unusable: &'a [Damage],
    failures: Vec<String>,
    warnings: &'a [Warning],
}

#[derive(Serialize)]
struct Output<'a> {
    path: Cow<'a, str>,
    kind: String,
    records: u64,
    was_up_to_date: bool,
    inputs: Vec<Cow<'a, str>>,
    warnings: &'a [Warning],
    damage: &'a [Damage],
}

/// JSON has no way to hold a name that is not UTF-8.
fn names<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Vec<Cow<'a, str>> {
    paths.into_iter().map(|path| path.to_string_lossy()).collect()
}

pub fn json(summary: &RunSummary, start: Time, common: &Common, tables: &Tables) -> String {
    let is_whole =
        summary.unusable.is_empty() && summary.outputs.iter().all(|output| output.damage.is_empty());
    let outputs = summary.outputs.iter().map(|output| Output {
        path: output.path.to_string_lossy(),
        kind: output.kind.to_string(),
        records: output.records,
        was_up_to_date: output.was_up_to_date,
        inputs: names(&output.inputs),
        warnings: &output.warnings,
        damage: &output.damage,
    });
    let provenance = Provenance {
        program: "superdarn",
        version: env!("CARGO_PKG_VERSION"),
        command: common.words.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
        started_ut: start.to_string(),
        finished_ut: Time::now().to_string(),
        status: match (summary.failures.is_empty(), is_whole) {
            (false, _) => "failed",
            (true, false) => "damaged",
            (true, true) => "done",
        },
        options: &common.options,
        tables: names(tables.folders().iter().filter(|folder| folder.is_dir())),
        outputs: outputs.collect(),
        unusable: &summary.unusable,
        failures: summary.failures.iter().map(ToString::to_string).collect(),
        warnings: &summary.warnings,
    };
    serde_json::to_string_pretty(&provenance).expect("every key is text") + "\n"
}
