//! The stages chained over files, with reading, decoding, computing and writing all overlapped.

use std::path::Path;
use std::sync::Arc;

use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::{Fitacf, Grid, Rawacf};
use superdarn_core::{ErrorKind, Result};
use superdarn_io::{Reader, Record, Writer};

use crate::gridding::{self, Piece, Rows};
use crate::{Context, FitOptions, GridOptions, MapOptions};

mod archive;
mod decode;
mod fit;
mod map;
mod progress;
mod run;

pub use progress::Progress;
pub use run::Output;

/// The options of every stage, and what the stages share.
///
/// Each method reads its input lazily, uses all the threads of the current rayon pool, and stops at
/// the first error, leaving no half-written file. The output does not depend on the threads.
#[derive(Clone)]
#[non_exhaustive]
pub struct Pipeline {
    /// How to fit.
    pub fit: FitOptions,
    /// How to grid.
    pub grid: GridOptions,
    /// How to map.
    pub map: MapOptions,
    context: Context,
    meter: Arc<progress::Meter>,
    rawacfs: Pool<Vec<Rawacf>>,
}

impl Pipeline {
    /// RST's standard chain.
    pub fn new(context: Context) -> Self {
        let (fit, grid, map, meter, rawacfs) = Default::default();
        Self { fit, grid, map, context, meter, rawacfs }
    }

    /// Calls `report`, from any thread, as the files that this pipeline opens are read.
    #[must_use]
    pub fn with_progress(mut self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        self.meter = Arc::new(progress::Meter::new(report));
        self
    }

    /// The tables, devices and warnings.
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// Opens a file, and counts it in the progress.
    pub fn open<T: Record>(&self, path: impl AsRef<Path>) -> Result<Reader<T>> {
        self.meter.expect(path.as_ref());
        self.meter.open(path.as_ref())
    }

    /// Fits a file, and returns the number of records.
    pub fn fit_file(&self, input: Reader<Rawacf>, output: Writer<'_>) -> Result<u64> {
        let mut fitting = self.fitting(input, output, None);
        fitting.try_for_each(|rows| rows.map(drop))?;
        Ok(fitting.records())
    }

    /// Grids one radar's files as [`grid`](crate::grid) does, and returns the number of grids.
    pub fn grid_files(
        &self,
        inputs: impl IntoIterator<Item = Result<Reader<Fitacf>>>,
        output: Writer<'_>,
    ) -> Result<u64> {
        let (limits, pool) = (self.grid.limits(), Pool::<Vec<Fitacf>>::default());
        let pieces = inputs.into_iter().flat_map(|input| {
            let (reader, refusal) =
                input.map_or_else(|error| (None, Some(Err(error))), |reader| (Some(reader), None));
            let pool = pool.clone();
            let rows =
                ordered_map(reader.into_iter().flat_map(Reader::into_batches).chain(refusal), move |batch| {
                    let (mut batch, mut fits) = (batch?, pool.take());
                    let first = batch.next_record();
                    let fits = decode::all(&mut batch, &mut fits, |fit| Rows::check(&fit.sounding))?;
                    Ok(Piece::Rows(Arc::new(Rows::new(fits, None, &limits).located(batch.path(), first))))
                });
            rows.chain([Ok(Piece::EndOfFile)])
        });
        let grids = output.write_all(gridding::grid_pieces(pieces, &self.grid, &self.context))?;
        if grids == 0 {
            self.context.warn(TOO_SHORT, 0);
        }
        Ok(grids)
    }

    /// The grids of several files, merged as [`combine`](crate::combine) does. A radar that had too
    /// little data leaves an empty file, which is passed over with a warning.
    pub fn combine_files<I>(&self, inputs: I) -> impl Iterator<Item = Result<Grid>> + use<I>
    where
        I: IntoIterator<Item = Reader<Grid>>,
    {
        let unless_empty = |reader: Reader<Grid>| {
            let (context, path) = (self.context.clone(), reader.path().to_owned());
            reader.zip(1..).filter_map(move |(grid, number)| match grid {
                Err(error) if matches!(error.kind(), ErrorKind::Empty) => {
                    context.warn(error.to_string(), 0);
                    None
                }
                grid => Some(
                    grid.and_then(gridding::lasting).map_err(|error| error.at_record(number).in_file(&path)),
                ),
            })
        };
        crate::combine(inputs.into_iter().map(unless_empty).collect::<Vec<_>>())
    }
}

const TOO_SHORT: &str = "no grid was made: that takes a whole interval of steady scans on the chosen channel, and a scan on either side";
