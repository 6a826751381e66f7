//! A run's output folder: its names, its lock, and what has been done in it.

use std::collections::BTreeMap;
use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use superdarn_core::records::Kind;
use superdarn_core::{Error, Result};
use superdarn_io::{Draft, Writer};

use super::manifest::{Entry, Manifest, Page, Recipe};
use super::survey::{RadarDay, Source};
use super::{Output, RunOptions, RunSummary};
use crate::{Context, Damage};

/// An output, whether or not it has been made.
#[derive(Clone)]
pub struct Target {
    pub path: PathBuf,
    pub kind: Kind,
    pub inputs: Vec<PathBuf>,
    pub recipe: Recipe,
}

impl Target {
    pub fn create(&self) -> Result<Writer<'static>> {
        // A writer replaces what a link points to.
        if let Ok(target) = fs::canonicalize(&self.path)
            && self.inputs.iter().any(|input| fs::canonicalize(input).is_ok_and(|input| input == target))
        {
            return Err(Error::invalid("it is a link to its own input").in_file(&self.path));
        }
        Writer::create(&self.path)
    }
}

pub struct Folder {
    path: PathBuf,
    pub manifest: Manifest,
    redo: bool,
    is_strict: bool,
    done: Mutex<Done>,
    _lock: File,
}

#[derive(Default)]
struct Done {
    outputs: BTreeMap<PathBuf, Output>,
    unusable: Vec<Damage>,
    failures: Vec<Error>,
}

impl Folder {
    /// Takes the folder. Shards share it, since they work on different pages; a plain run has it alone.
    pub fn open(path: &Path, options: &RunOptions, context: &Context) -> Result<Self> {
        let at = |path: PathBuf| move |error: io::Error| Error::from(error).in_file(path);
        let (own, manifest) = (path.join(".superdarn"), path.join(".superdarn").join("manifest"));
        for part in [path.into(), path.join("fitacf"), path.join("grid"), manifest.clone()] {
            fs::create_dir_all(&part).map_err(at(part))?;
        }
        let lock = File::options().read(true).append(true).create(true).open(own.join("lock"));
        let lock = lock.map_err(at(own.join("lock")))?;
        let locked = match (options.shard.is_some(), options.fail_if_busy) {
            (true, true) => lock.try_lock_shared(),
            (false, true) => lock.try_lock(),
            (true, false) => lock.lock_shared().map_err(TryLockError::Error),
            (false, false) => lock.lock().map_err(TryLockError::Error),
        };
        match locked {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => {
                return Err(at(path.into())(io::Error::new(
                    io::ErrorKind::WouldBlock,
                    "another run is using it",
                )));
            }
            Err(TryLockError::Error(error)) => {
                let advice = "so start no other run on it until this one ends";
                context.warn(format!("{} cannot be locked ({error}), {advice}", path.display()), 0);
            }
        }
        for part in [path.into(), path.join("fitacf"), path.join("grid")] {
            Draft::remove_abandoned(&part).map_err(at(part))?;
        }
        let (redo, is_strict) = (options.redo, context.is_strict());
        Ok(Self {
            path: path.into(),
            manifest: Manifest(manifest),
            redo,
            is_strict,
            done: Mutex::default(),
            _lock: lock,
        })
    }

    pub fn fitacf(&self, source: &Source) -> PathBuf {
        let mut name = source.stem.clone();
        name.push(".fitacf");
        self.path.join("fitacf").join(name)
    }

    pub fn grid(&self, day: &RadarDay) -> PathBuf {
        self.path.join("grid").join(format!("{day}.grid"))
    }

    pub fn map(&self, title: &str) -> PathBuf {
        self.path.join(format!("{title}.map"))
    }

    /// Whether the target needs no work. If so, it is among the outputs.
    pub fn has(&self, target: &Target, page: &Page) -> bool {
        if self.records(target).is_some() {
            return true;
        }
        // A strict run must meet the damage itself.
        let is_usable = |entry: &&Entry| !self.redo && (!self.is_strict || entry.damage.is_empty());
        page.find(&target.path, &target.recipe)
            .filter(is_usable)
            .map(|entry| self.list(target, entry, true))
            .is_some()
    }

    /// Enters a target that has just been made, with what its own context gathered.
    pub fn add(&self, target: &Target, records: u64, context: &Context, page: &mut Page) -> Result<()> {
        let entry = Entry::new(&target.path, target.recipe.clone(), records, context);
        self.list(target, &entry, false);
        page.insert(entry)
    }

    /// The number of records of a target that is among the outputs.
    pub fn records(&self, target: &Target) -> Option<u64> {
        self.done().outputs.get(&target.path).map(|output| output.records)
    }

    /// Takes a target out of the outputs, since its recipe is about to change.
    pub fn forget(&self, target: &Target) {
        self.done().outputs.remove(&target.path);
    }

    /// Goes on without a file, unless the run is strict.
    pub fn give_up(&self, error: Error) -> Result<()> {
        if self.is_strict {
            return Err(error);
        }
        let mut damage = Damage::from(&error);
        damage.cause.push_str("; the whole file was left out");
        self.done().unusable.push(damage);
        Ok(())
    }

    /// Notes a failure that need not keep the other outputs from being made.
    pub fn fail(&self, error: Error) {
        self.done().failures.push(error);
    }

    /// Releases the folder, and reports everything to `context`, in an order that threads do not change.
    pub fn close(self, context: &Context) -> RunSummary {
        let Done { outputs, mut unusable, mut failures } = std::mem::take(&mut *self.done());
        let (mut outputs, mut warnings) = (Vec::from_iter(outputs.into_values()), context.take_warnings());
        unusable.sort_by(|a, b| a.path.cmp(&b.path));
        failures.sort_by_key(Error::to_string);
        for output in &outputs {
            output.warnings.iter().for_each(|warning| context.warn(&warning.message, warning.records));
        }
        outputs
            .iter()
            .flat_map(|output| &output.damage)
            .chain(&unusable)
            .for_each(|damage| context.report(damage.clone()));
        warnings
            .extend(outputs.extract_if(.., |output| output.records == 0).flat_map(|empty| empty.warnings));
        RunSummary { outputs, unusable, failures, warnings }
    }

    fn list(&self, Target { path, kind, inputs, .. }: &Target, entry: &Entry, was_up_to_date: bool) {
        let (warnings, damage) = (entry.warnings.clone(), entry.damage.clone());
        let output = Output {
            path: path.clone(),
            kind: *kind,
            records: entry.records,
            inputs: inputs.clone(),
            was_up_to_date,
            warnings,
            damage,
        };
        self.done().outputs.insert(path.clone(), output);
    }

    fn done(&self) -> MutexGuard<'_, Done> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
