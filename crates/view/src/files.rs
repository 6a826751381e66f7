//! Loading files and folders.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};

use superdarn_core::records::Kind;
use superdarn_core::{Error, ErrorKind, Result};
use superdarn_io::AnyRecord;
use superdarn_processing::{Context, Pipeline};
use walkdir::{DirEntry, WalkDir};

use crate::Viewer;

/// How the names end, before any compression, of the files that are taken from folders.
const EXTENSIONS: [&str; 9] = ["fitacf", "fit", "rawacf", "dat", "grid", "grd", "grdmap", "map", "cnvmap"];

impl Viewer {
    /// Loads files, and the data files at any depth in folders. Rawacf is fitted.
    ///
    /// Damage is skipped and reported to the pipeline's context, and so is a useless file in a folder.
    pub fn load(&self, inputs: &[PathBuf], pipeline: &Pipeline) -> Result<()> {
        let context = pipeline.context().child();
        for input in inputs {
            if !input.is_dir() {
                self.load_file(input, pipeline, &context)?;
                continue;
            }
            let before = self.state().store.serial();
            for path in search(input) {
                match path.and_then(|path| self.load_file(&path, pipeline, &context)) {
                    Err(error) if !context.is_strict() && !matches!(error.kind(), ErrorKind::Invalid(_)) => {
                        context.report((&error).into());
                    }
                    outcome => outcome?,
                }
            }
            if self.state().store.serial() == before {
                return Err(Error::invalid("found no rawacf, fitacf, grid or map records").in_file(input));
            }
        }
        let warnings = context.take_warnings().into_iter().map(|warning| format!("warning: {warning}"));
        let damage = context.take_damage().into_iter().map(|damage| format!("skipped: {damage}"));
        // The context has folded the repeats already.
        warnings.chain(damage).for_each(|text| _ = self.state().log.note(&text, &text));
        Ok(())
    }

    fn load_file(&self, path: &Path, pipeline: &Pipeline, context: &Context) -> Result<()> {
        let mut records = context.salvage(pipeline.open::<AnyRecord>(path)?).peekable();
        let records: Box<dyn Iterator<Item = Result<AnyRecord>>> = match records.peek() {
            Some(Ok(AnyRecord::Rawacf(_))) => {
                let rawacfs = records.map(|record| match record? {
                    AnyRecord::Rawacf(rawacf) => Ok(rawacf),
                    other => Err(Error::wrong_kind(Kind::Rawacf, other.kind())),
                });
                let fits = superdarn_processing::fit(rawacfs, &pipeline.fit, context);
                Box::new(
                    context
                        .salvage(fits.map(|fit| fit.map(AnyRecord::Fitacf).map_err(|it| it.in_file(path)))),
                )
            }
            _ => Box::new(records),
        };
        for record in records {
            let record = record?;
            let is_map = record.kind() == Kind::Map;
            if self.state().store.add(record).map_err(|error| error.in_file(path))? && is_map {
                context.warn("some times have several maps, and the last that was read is shown", 1);
            }
        }
        Ok(())
    }
}

/// What could not be reached in a folder, and then its data files in the order of their names, less hidden
/// ones and rawacf that has been fitted.
fn search(folder: &Path) -> Vec<Result<PathBuf>> {
    let is_shown = |it: &DirEntry| it.depth() == 0 || !it.file_name().as_encoded_bytes().starts_with(b".");
    let (mut outcomes, mut found) = (Vec::new(), Vec::new());
    for entry in
        WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_shown)
    {
        match entry {
            Ok(entry) if entry.file_type().is_file() => {
                found.extend(
                    parse(&entry.file_name().to_string_lossy()).map(|name| (name, entry.path().to_owned())),
                );
            }
            Ok(_) => {}
            Err(error) => {
                let path = error.path().unwrap_or(folder).to_owned();
                let cause = error.into_io_error().unwrap_or_else(|| io::Error::other("links form a loop"));
                outcomes.push(Err(Error::from(cause).in_file(path)));
            }
        }
    }
    let names: HashSet<_> = found.iter().map(|(name, _)| name.clone()).collect();
    found.retain(|((stem, kind), _)| {
        !["rawacf", "dat"].contains(kind) || !names.contains(&(stem.clone(), "fitacf"))
    });
    outcomes.extend(found.into_iter().map(|(_, path)| Ok(path)));
    outcomes
}

/// A data file's stem and extension.
fn parse(name: &str) -> Option<(String, &'static str)> {
    let name = name.to_lowercase();
    let plain = [".bz2", ".gz", ".zst"].iter().find_map(|it| name.strip_suffix(it)).unwrap_or(&name);
    let (stem, own) = plain.rsplit_once('.')?;
    // Fitters' versions end some names, as in `.fitacf3`.
    let extension = EXTENSIONS.into_iter().find(|&it| it == own.trim_end_matches(['2', '3']))?;
    // Tables and notes are called `.dat` too, but radar data are named for their date.
    (extension != "dat" || stem.starts_with(|it: char| it.is_ascii_digit())).then(|| (stem.into(), extension))
}
