//! One radar's files of one day: those that need it are fitted, and the fits go straight to the gridder.

use std::sync::Arc;
use std::{fs, io, slice};

use superdarn_core::records::{Grid, Kind};
use superdarn_core::{Error, Result};
use superdarn_io::Reader;

use super::folder::Target;
use super::manifest::Page;
use super::survey::{RadarDay, Source};
use super::{Run, is_in_the_data};
use crate::gridding::{self, Piece};
use crate::pipeline::fit::Fitting;
use crate::{Context, Pipeline, batching};

impl Run<'_> {
    /// Brings the fits and the grid up to date, and returns the grid if it has records.
    pub(super) fn radar_day(&self, day: &RadarDay, sources: &[Source]) -> Result<Option<Target>> {
        let mut page = self.folder.manifest.page(&day.to_string())?;
        let mut fits = Vec::new();
        for source in sources {
            let (path, inputs) = (self.folder.fitacf(source), vec![source.path.clone()]);
            let target = Target { path, kind: Kind::Fitacf, inputs, recipe: self.recipes.fit(source) };
            if self.folder.has(&target, &page) {
                self.pipeline.meter.forgo(source.stamp.bytes);
            }
            fits.push((source, target));
        }
        while !fits.is_empty() {
            let inputs = fits.iter().map(|(_, fit)| fit.path.clone()).collect();
            let recipe = self.recipes.grid(fits.iter().map(|(_, fit)| &fit.recipe));
            let grid = Target { path: self.folder.grid(day), kind: Kind::Grid, inputs, recipe };
            let Err(error) = self.attempt(&grid, &fits, &mut page) else {
                return Ok(self.folder.records(&grid).is_some_and(|records| records > 0).then_some(grid));
            };
            // The gridder may have had part of a file that then failed, so it starts again without it.
            let is_at_fault = |(source, fit): &(&Source, Target)| {
                error.path() == Some(&source.path)
                    || error.path() == Some(&fit.path) && is_in_the_data(&error)
            };
            self.folder.forget(&grid);
            match fits.iter().position(is_at_fault) {
                Some(failed) => _ = fits.remove(failed),
                None => return Err(error),
            }
            self.folder.give_up(error)?;
        }
        Ok(None)
    }

    fn attempt(&self, grid: &Target, fits: &[(&Source, Target)], page: &mut Page) -> Result<()> {
        if !self.folder.has(grid, page) {
            let pipeline = self.for_one_output();
            let feed = Feed { run: self, gridder: &pipeline, fits: fits.iter(), current: None, page };
            let grids = gridding::grid_pieces(batching::flatten(feed), &pipeline.grid, &pipeline.context);
            match write_grids(grids, grid) {
                Ok(records) => self.folder.add(grid, records, &pipeline.context, page)?,
                Err(error) if error.path().is_none() && is_in_the_data(&error) => {
                    self.folder.give_up(error.in_file(&grid.path))?;
                }
                Err(error) => return Err(error),
            }
        }
        for (source, target) in fits {
            if !self.folder.has(target, page) {
                let (fitting, context) = self.start_fit(source, target, false)?;
                self.folder.add(target, fitting.finish()?, &context, page)?;
            }
        }
        Ok(())
    }

    fn start_fit(
        &self,
        source: &Source,
        target: &Target,
        is_for_grid: bool,
    ) -> Result<(Fitting<'static>, Context)> {
        let pipeline = self.for_one_output();
        let fitting = if source.identity.is_iqdat {
            pipeline.fit_iqdat(pipeline.open_expected(&source.path)?, target.create()?, is_for_grid)
        } else {
            pipeline.fit_rawacf(pipeline.open_expected(&source.path)?, target.create()?, is_for_grid)
        };
        Ok((fitting, pipeline.context))
    }
}

/// Writes the grids, or removes an earlier file if there are now none, and returns their number.
fn write_grids(grids: impl Iterator<Item = Result<Grid>>, target: &Target) -> Result<u64> {
    let mut grids = grids.peekable();
    if grids.peek().is_some() {
        return target.create()?.write_all(grids);
    }
    match fs::remove_file(&target.path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(Error::from(error).in_file(&target.path))
        }
        _ => Ok(0),
    }
}

/// What the gridder is fed: each file's fits as they are made, or as an earlier run left them.
struct Feed<'a> {
    run: &'a Run<'a>,
    gridder: &'a Pipeline,
    fits: slice::Iter<'a, (&'a Source, Target)>,
    current: Option<File<'a>>,
    page: &'a mut Page,
}

enum File<'a> {
    Fitting(Box<Fitting<'static>>, Context, &'a Target),
    Fitted(Box<dyn Iterator<Item = Result<Piece>>>),
}

impl Feed<'_> {
    fn step(&mut self) -> Result<Option<Vec<Piece>>> {
        let file = match &mut self.current {
            Some(file) => file,
            none => {
                let Some((source, target)) = self.fits.next() else { return Ok(None) };
                none.insert(if self.run.folder.has(target, self.page) {
                    File::Fitted(Box::new(self.gridder.fitacf_pieces(Reader::open(&target.path)?)))
                } else {
                    let (fitting, context) = self.run.start_fit(source, target, true)?;
                    File::Fitting(Box::new(fitting), context, target)
                })
            }
        };
        let pieces = match file {
            File::Fitted(pieces) => match pieces.next().transpose()? {
                Some(Piece::EndOfFile) | None => None,
                Some(piece) => Some(vec![piece]),
            },
            File::Fitting(fitting, ..) => fitting
                .next()
                .transpose()?
                .map(|rows| rows.into_iter().map(|rows| Piece::Rows(Arc::new(rows))).collect()),
        };
        if pieces.is_none()
            && let Some(File::Fitting(fitting, context, target)) = self.current.take()
        {
            self.run.folder.add(target, fitting.finish()?, &context, self.page)?;
        }
        Ok(Some(pieces.unwrap_or_else(|| vec![Piece::EndOfFile])))
    }
}

impl Iterator for Feed<'_> {
    type Item = Result<Vec<Piece>>;

    fn next(&mut self) -> Option<Self::Item> {
        // The gridder reads ahead, and must not go on after a failure.
        self.step().inspect_err(|_| (self.fits, self.current) = Default::default()).transpose()
    }
}
