//! A folder of RST commands with their inputs and outputs.
//!
//! `cases.tsv` lists each case's group, output and command. The files that those name are in `input`
//! and `expected`, perhaps with `.bz2` added, and RST's tables are in `tables` beside the folder.

use std::fs::{self, File};
use std::io::{self, Cursor};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail};
use bzip2::read::MultiBzDecoder;
use superdarn_io::{Reader, Untyped};
use tempfile::TempDir;

use crate::{agreement, lmfit2};

/// One RST command, and the file that holds what it wrote.
#[derive(Debug, PartialEq)]
pub struct Case {
    /// `chain` for the standard processing.
    pub group: String,
    /// The name of the expected output.
    pub output: String,
    words: Vec<String>,
}

/// How a case went.
#[derive(Debug, PartialEq)]
pub enum Outcome {
    /// The output meets the agreement rule.
    Agrees,
    /// The command failed or its output differs, in this way.
    Fails(String),
}

/// A corpus, and a scratch folder where its commands run.
pub struct Corpus {
    folder: PathBuf,
    unpacked: TempDir,
    /// Its cases, in the order listed.
    pub cases: Vec<Case>,
}

impl Corpus {
    /// Reads the list of cases.
    pub fn open(folder: &Path) -> Result<Self> {
        let list = folder.join("cases.tsv");
        let cases = fs::read_to_string(&list).map_err(Into::into).and_then(|text| parse(&text));
        let cases = cases.with_context(|| format!("reading {}", list.display()))?;
        Ok(Self { folder: folder.canonicalize()?, unpacked: TempDir::new()?, cases })
    }

    /// Runs `case` through `program rst`, where `program` is the `superdarn` binary.
    pub fn run(&self, case: &Case, program: &Path, device: &str) -> Result<Outcome> {
        for name in &case.words {
            self.unpack(name).with_context(|| format!("unpacking {name}"))?;
        }
        let expected =
            self.find(&case.output).with_context(|| format!("the corpus lacks {}", case.output))?;
        let expected = agreement::read(expected)?;
        let mut command = Command::new(std::path::absolute(program)?);
        command.arg("rst").args(&case.words).current_dir(&self.unpacked);
        command.env("SUPERDARN_DEVICE", device).env("SUPERDARN_TABLES", self.folder.with_file_name("tables"));
        let output = command.output().with_context(|| format!("cannot run {}", program.display()))?;
        let message = String::from_utf8_lossy(&output.stderr);
        let message = message.lines().find(|line| !line.contains("warning:")).unwrap_or_default();
        Ok(case.judge(output.status.code(), message, output.stdout, &expected))
    }

    fn find(&self, name: &str) -> Option<PathBuf> {
        let names = [name.to_owned(), format!("{name}.bz2")];
        let in_part = |part| names.iter().map(move |name| self.folder.join(part).join(name));
        ["input", "expected"].into_iter().flat_map(in_part).find(|path| path.is_file())
    }

    /// Puts the file called `name` where commands run, if there is one.
    fn unpack(&self, name: &str) -> io::Result<()> {
        let plain = self.unpacked.path().join(name);
        match self.find(name).filter(|_| !plain.exists()) {
            Some(path) if path.ends_with(name) => fs::copy(path, plain),
            Some(path) => io::copy(&mut MultiBzDecoder::new(File::open(path)?), &mut File::create(plain)?),
            None => Ok(0),
        }
        .map(drop)
    }
}

impl Case {
    fn judge(&self, status: Option<i32>, message: &str, output: Vec<u8>, expected: &[Untyped]) -> Outcome {
        let compare = || {
            let found: Vec<_> = Reader::new(Cursor::new(output), "output")?.collect::<Result<_, _>>()?;
            let rule = if self.words[0] == "make_lmfit2" { lmfit2::compare } else { agreement::compare };
            rule(&found, expected)
        };
        match status {
            Some(0) => compare().map_or_else(|error| Outcome::Fails(error.to_string()), |()| Outcome::Agrees),
            Some(status) => Outcome::Fails(format!("exit status {status}: {message}")),
            None => Outcome::Fails(format!("ended by a signal: {message}")),
        }
    }
}

fn parse(table: &str) -> Result<Vec<Case>> {
    let case = |(line, number): (&str, usize)| match line.split('\t').collect::<Vec<_>>()[..] {
        [group, output, command] if !command.trim().is_empty() => Ok(Case {
            group: group.to_owned(),
            output: output.to_owned(),
            words: command.split_whitespace().map(str::to_owned).collect(),
        }),
        _ => bail!("line {number}: expected a group, an output and a command, between tabs"),
    };
    table.lines().zip(1..).skip(1).map(case).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(status: Option<i32>) -> Outcome {
        let cases = parse("group\toutput\tcommand\noptions\ta.grid\tmake_grid -x a.fitacf\n");
        cases.unwrap()[0].judge(status, "no -x", Vec::new(), &[Untyped::default()])
    }

    #[test]
    fn a_crash_a_refusal_an_error_or_missing_output_fails() {
        for status in [None, Some(0), Some(1), Some(2), Some(3)] {
            assert!(matches!(outcome(status), Outcome::Fails(_)), "{status:?}");
        }
    }

    #[test]
    fn a_malformed_line_is_named() {
        assert!(parse("heading\nchain\ta.grid\n").unwrap_err().to_string().starts_with("line 2: "));
    }
}
