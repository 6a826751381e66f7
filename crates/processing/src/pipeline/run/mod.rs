//! The whole chain over an archive, doing only what is missing or out of date.
//!
//! A [`search`] finds the files and a [`survey`] groups them. Each [`radar_day`] is then one job, and
//! each map another. A job compares its outputs' [`recipes`] with those in the [`manifest`].

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use superdarn_core::parallel::try_for_each;
use superdarn_core::records::Kind;
use superdarn_core::{Error, ErrorKind, Result};

use super::Pipeline;

mod folder;
mod manifest;
mod radar_day;
mod recipes;
mod search;
mod summary;
mod survey;

use folder::{Folder, Target};
use recipes::Recipes;
pub use summary::{Output, RunOptions, RunSummary, Shard};
use survey::Survey;

impl Pipeline {
    /// Turns rawacf and iqdat files, and the folders that hold them, into fits, grids and maps. Returns
    /// those files, by name.
    ///
    /// | In `folder` | One for each |
    /// |---|---|
    /// | `fitacf/NAME.fitacf` | input `NAME.rawacf` |
    /// | `grid/20180411.sas.grid` | day and radar, or channel where the names have one, as in `kod.d` |
    /// | `20180411.north.map` | day and hemisphere, with radars in the order of their codes |
    ///
    /// A file belongs to the day of its first usable record. One that cannot be used is reported as
    /// damage, and the others go on. The maps are in the grids' coordinates.
    ///
    /// Outputs that an earlier run made from the same inputs, options, tables and version of this
    /// library are kept, so a run that was killed can simply be started again.
    pub fn run(&self, inputs: &[PathBuf], folder: impl AsRef<Path>) -> Result<Vec<Output>> {
        let summary = self.run_with(inputs, folder, &RunOptions::default())?;
        summary.failures.into_iter().next().map_or(Ok(summary.outputs), Err)
    }

    /// As [`run`](Self::run), with options and a full account. Once the work has started, a failure is
    /// part of that account and not an error.
    pub fn run_with(
        &self,
        inputs: &[PathBuf],
        folder: impl AsRef<Path>,
        options: &RunOptions,
    ) -> Result<RunSummary> {
        let mut pipeline = self.clone();
        pipeline.map.coordinates = self.grid.coordinates;
        crate::mapping::check_model(&pipeline.map, &self.context)?;
        let (context, recipes) = (self.context.child(), Recipes::new(&pipeline)?);
        let found = search::search(inputs, &context)?;
        let folder = Folder::open(folder.as_ref(), options, &context)?;
        let known = if options.redo { Vec::new() } else { folder.manifest.sources() };
        let mut survey = survey::survey(found.files, &known.into_iter().collect(), options.shard, &context)?;
        survey.faults.extend(found.faults);

        // A job may be tried twice, so what it finds reaches the caller only by way of its output.
        pipeline.context = context.unheard();
        let run = Run { pipeline: &pipeline, recipes, folder };
        if let Err(error) = run.all(survey, options.shard.is_none()) {
            run.folder.fail(error);
        }
        let mut summary = run.folder.close(&context);
        // A shard's few files may all be bad in an archive that is sound.
        if summary.outputs.is_empty() && summary.failures.is_empty() && options.shard.is_none() {
            summary.failures.push(Error::invalid("no input could be used"));
        }
        Ok(summary)
    }
}

struct Run<'a> {
    pipeline: &'a Pipeline,
    recipes: Recipes,
    folder: Folder,
}

impl Run<'_> {
    fn all(&self, Survey { days, faults }: Survey, makes_maps: bool) -> Result<()> {
        faults.into_iter().try_for_each(|error| self.folder.give_up(error))?;
        days.iter()
            .flat_map(|(_, sources)| sources)
            .for_each(|source| self.pipeline.meter.expect(&source.path));
        let grids = Mutex::new(BTreeMap::new());
        try_for_each(&days, |(day, sources)| {
            let grid = self.radar_day(day, sources)?;
            grids.lock().unwrap_or_else(PoisonError::into_inner).extend(grid.map(|grid| (day.clone(), grid)));
            Ok::<(), Error>(())
        })?;
        if !makes_maps {
            return Ok(());
        }
        let mut maps = BTreeMap::<_, Vec<_>>::new();
        for (day, grid) in grids.into_inner().unwrap_or_else(PoisonError::into_inner) {
            maps.entry(format!("{}.{}", day.day, day.hemisphere)).or_default().push(grid);
        }
        try_for_each(&Vec::from_iter(maps), |(title, grids)| self.map(title, grids))
    }

    fn map(&self, title: &str, grids: &[Target]) -> Result<()> {
        let inputs = grids.iter().map(|grid| grid.path.clone()).collect();
        let recipe = self.recipes.map(grids.iter().map(|grid| &grid.recipe));
        let target = Target { path: self.folder.map(title), kind: Kind::Map, inputs, recipe };
        let mut page = self.folder.manifest.page(title)?;
        if self.folder.has(&target, &page) {
            return Ok(());
        }
        let pipeline = self.for_one_output();
        let grids = target.inputs.iter().map(|grid| pipeline.open(grid)).collect::<Result<Vec<_>>>()?;
        match pipeline.map_grids(pipeline.combine_files(grids), target.create()?) {
            Ok(records) => self.folder.add(&target, records, &pipeline.context, &mut page),
            // An IMF file or a table that misses one day may do for the others.
            Err(error) if !is_in_the_machine(&error) && !pipeline.context.is_strict() => {
                self.folder.fail(error.in_file(&target.path));
                Ok(())
            }
            Err(error) => Err(error),
        }
    }

    /// A pipeline whose context gathers only what concerns one output.
    fn for_one_output(&self) -> Pipeline {
        Pipeline { context: self.pipeline.context.child(), ..self.pipeline.clone() }
    }
}

/// Whether an error, such as a full disk, would befall every other job too.
fn is_in_the_machine(error: &Error) -> bool {
    matches!(error.kind(), ErrorKind::Io(_) | ErrorKind::Device(_))
}

fn is_in_the_data(error: &Error) -> bool {
    !is_in_the_machine(error)
        && !matches!(error.kind(), ErrorKind::Invalid(_) | ErrorKind::MissingTable { .. })
}
