//! The benchmarks' inputs. Each is a folder, made when it is first needed and then kept.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::files::make_empty;
use crate::process;

/// The radar of the archive whose file is the largest.
const LARGEST: &str = "20180411.1800.00.kap.rawacf.bz2";

pub struct Inputs {
    pub corpus: PathBuf,
    pub work: PathBuf,
    pub superdarn: PathBuf,
}

impl Inputs {
    /// A two-hour rawacf file for each of three radars.
    pub fn rawacf(&self) -> Result<PathBuf> {
        self.script("three", r#""$MAKE_WORKLOAD" . --radars 3"#)
    }

    /// A short iqdat file, 640 times over.
    pub fn iqdat(&self) -> Result<PathBuf> {
        let script = r#"bzcat "$CORPUS/input/20211006.2132.sas.iqdat.bz2" >part
            for _ in $(seq 640); do cat part; done >sas.iqdat; rm part"#;
        self.script("samples", script)
    }

    /// The first records of a real file. A record's second word is its size.
    pub fn first_records(&self, count: usize) -> Result<PathBuf> {
        let script = format!(
            r#"bzcat "$CORPUS/input/20180404.0001.lyr.rawacf.bz2" >all; end=0
            for _ in $(seq {count}); do end=$((end + $(od -An -td4 -j $((end + 4)) -N4 all))); done
            head -c $end all >lyr.rawacf; rm all"#
        );
        self.script(&format!("records-{count}"), &script)
    }

    /// A day of one radar, fitted and joined.
    pub fn fitacf(&self) -> Result<PathBuf> {
        self.script("day", r#""$MAKE_WORKLOAD" . --radars 1 --files 12"#)?;
        self.script(
            "fitted",
            r#"for f in ../day/*; do "$SUPERDARN" fit "$f" -o part; cat part; done >day.fitacf; rm part"#,
        )
    }

    /// A real day of the northern network.
    pub fn grid(&self) -> Result<PathBuf> {
        self.script("gridded", r#"bzcat "$CORPUS/input/20150301.north.grid.bz2" >north.grid"#)
    }

    /// A compressed two-hour file for each of six radars.
    pub fn archive(&self) -> Result<PathBuf> {
        self.script("archive", r#""$MAKE_WORKLOAD" . --radars 6 --bz2"#)
    }

    /// The first three of those, which are one of each kind.
    pub fn half_archive(&self) -> Result<PathBuf> {
        self.archive()?;
        self.script("half-archive", "cp ../archive/*.{sas,pgr,rkn}.rawacf.bz2 .")
    }

    /// One file, which is `copies` of a compressed two-hour file joined.
    pub fn compressed(&self, copies: usize) -> Result<PathBuf> {
        self.archive()?;
        let script =
            format!("for _ in $(seq {copies}); do cat ../archive/{LARGEST}; done >joined.rawacf.bz2");
        self.script(&format!("compressed-{copies}"), &script)
    }

    /// Two hours of two radars on each of so many days.
    pub fn days(&self, count: usize) -> Result<PathBuf> {
        let make = r#""$MAKE_WORKLOAD" . --radars 2 --start "2018-04-${day}T18:00""#;
        self.script(
            &format!("days-{count}"),
            &format!("for day in $(seq 11 {}); do {make}; done", 10 + count),
        )
    }

    /// The folder called `name`, which `script` fills unless it is there.
    fn script(&self, name: &str, script: &str) -> Result<PathBuf> {
        let (folder, partial) = (self.work.join(name), self.work.join("partial"));
        if !folder.exists() {
            eprintln!("writing {}", folder.display());
            make_empty(&partial)?;
            let mut bash = Command::new("bash");
            bash.args(["-ec", script]).current_dir(&partial).env("PYTHONDONTWRITEBYTECODE", "1");
            bash.env("MAKE_WORKLOAD", self.corpus.with_file_name("tools").join("make-workload"));
            process::run(bash.env("SUPERDARN", &self.superdarn).env("CORPUS", &self.corpus))
                .with_context(|| format!("writing {}", folder.display()))?;
            fs::rename(partial, &folder)?;
        }
        Ok(folder)
    }
}
