//! The whole chain over an archive.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use superdarn_core::parallel::try_for_each;
use superdarn_core::records::Kind;
use superdarn_core::{Error, Result};
use superdarn_io::Writer;

use super::Pipeline;
use super::archive::{self, RadarDay, Source};
use crate::gridding::{self, Piece};

/// A file that a run wrote.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Output {
    /// Where it is.
    pub path: PathBuf,
    /// What it holds.
    pub kind: Kind,
    /// The number of its records.
    pub records: u64,
}

/// The output folder, and what threads have written to it.
struct Folder<'a> {
    path: &'a Path,
    outputs: Mutex<BTreeMap<PathBuf, Output>>,
}

impl Folder<'_> {
    fn add(&self, path: PathBuf, kind: Kind, records: u64) {
        self.outputs
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(path.clone(), Output { path, kind, records });
    }

    fn has(&self, path: &Path) -> bool {
        self.outputs.lock().unwrap_or_else(PoisonError::into_inner).contains_key(path)
    }

    fn fitacf(&self, source: &Source) -> PathBuf {
        let mut name = source.stem.clone();
        name.push(".fitacf");
        self.path.join("fitacf").join(name)
    }

    fn grid(&self, day: &RadarDay) -> PathBuf {
        self.path.join("grid").join(format!("{}.{}.grid", day.day, day.radar))
    }
}

impl Pipeline {
    /// Turns rawacf files, and the folders that hold them, into fits, grids and maps. Returns the files
    /// that it wrote, by name.
    ///
    /// | In `folder` | One for each |
    /// |---|---|
    /// | `fitacf/NAME.fitacf` | input `NAME.rawacf` |
    /// | `grid/20180411.sas.grid` | day and radar, or channel where the names have one, as in `kod.d` |
    /// | `20180411.north.map` | day and hemisphere, with radars in the order of their codes |
    ///
    /// A file belongs to the day of its first record.
    pub fn run(&self, inputs: &[PathBuf], folder: impl AsRef<Path>) -> Result<Vec<Output>> {
        crate::mapping::check_model(&self.map, &self.context)?;
        let days: Vec<_> = archive::survey(inputs, &*self.context.tables().network()?)?.into_iter().collect();
        let folder = Folder { path: folder.as_ref(), outputs: Mutex::default() };
        for part in ["fitacf", "grid"].map(|part| folder.path.join(part)) {
            fs::create_dir_all(&part).map_err(|error| Error::from(error).in_file(&part))?;
        }
        days.iter().flat_map(|(_, sources)| sources).for_each(|source| self.meter.expect(&source.path));
        try_for_each(&days, |(day, sources)| self.fit_and_grid(day, sources, &folder))?;

        let mut maps = BTreeMap::<_, Vec<PathBuf>>::new();
        for (day, grid) in
            days.iter().map(|(day, _)| (day, folder.grid(day))).filter(|(_, grid)| folder.has(grid))
        {
            self.meter.expect(&grid);
            maps.entry(folder.path.join(format!("{}.{}.map", day.day, day.hemisphere)))
                .or_default()
                .push(grid);
        }
        try_for_each(&Vec::from_iter(maps), |(path, grids)| {
            let grids = grids.iter().map(|grid| self.meter.open(grid)).collect::<Result<Vec<_>>>()?;
            let records = self.map_grids(self.combine_files(grids), Writer::create(path)?)?;
            folder.add(path.clone(), Kind::Map, records);
            Ok::<(), Error>(())
        })?;
        Ok(folder.outputs.into_inner().unwrap_or_else(PoisonError::into_inner).into_values().collect())
    }

    /// Fits one radar's files of one day, and hands the fits straight to the gridder.
    fn fit_and_grid(&self, day: &RadarDay, sources: &[Source], folder: &Folder<'_>) -> Result<()> {
        let (mut sources, mut current) = (sources.iter(), None);
        let mut next_pieces = || {
            let (path, fitting) = match &mut current {
                Some(current) => current,
                none => {
                    let Some(source) = sources.next() else { return Ok(None) };
                    let (input, path) = (self.meter.open(&source.path)?, folder.fitacf(source));
                    let fitting = self.fitting(input, Writer::create(&path)?, Some(self.grid.limits()));
                    none.insert((path, fitting))
                }
            };
            if let Some(rows) = fitting.next().transpose()? {
                return Ok(Some(rows.into_iter().map(|rows| Piece::Rows(Arc::new(rows))).collect()));
            }
            folder.add(path.clone(), Kind::Fitacf, fitting.records());
            current = None;
            Ok(Some(vec![Piece::EndOfFile]))
        };
        // The gridder reads ahead, and must not go on to the next file after a failure.
        let mut has_failed = false;
        let pieces = std::iter::from_fn(|| {
            let pieces = if has_failed { Ok(None) } else { next_pieces() };
            has_failed |= pieces.is_err();
            pieces.transpose()
        });
        let mut grids =
            gridding::grid_pieces(crate::batching::flatten(pieces), &self.grid, &self.context).peekable();
        if grids.peek().is_none() {
            return Ok(());
        }
        let path = folder.grid(day);
        let records = Writer::create(&path)?.write_all(grids)?;
        folder.add(path, Kind::Grid, records);
        Ok(())
    }
}
