//! Gridding and combining files.

use std::sync::Arc;

use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::{Fitacf, Grid};
use superdarn_core::{ErrorKind, Result};
use superdarn_io::{Reader, Writer};

use super::{Pipeline, decode};
use crate::gridding::{self, Piece, Rows};

pub(super) const TOO_SHORT: &str = "no grid was made: that takes a whole interval of steady scans on the chosen channel, and a scan on either side";

impl Pipeline {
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
