//! Mapping into a file.

use superdarn_core::parallel::ordered_map;
use superdarn_core::records::{Grid, Map};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result};
use superdarn_io::{Encoded, Writer};

use super::Pipeline;
use crate::batching::batches;

/// About half a megabyte.
const MAPS_IN_A_BATCH: usize = 8;

impl Pipeline {
    /// Maps one hemisphere's grids as [`map`](crate::map) does, and returns the number of maps.
    pub fn map_grids(
        &self,
        grids: impl Iterator<Item = Result<Grid>>,
        mut output: Writer<'_>,
    ) -> Result<u64> {
        let mut grids = grids.peekable();
        grids.peek().ok_or_else(|| Error::invalid("no input has a grid to map"))?;
        let maps = batches(crate::map(grids, &self.map, &self.context), MAPS_IN_A_BATCH);
        ordered_map(maps, |maps| encode(&maps?)).try_for_each(|encoded| output.write_encoded(&encoded?))?;
        output.finish()
    }
}

fn encode(maps: &[Map]) -> Result<Encoded> {
    let mut encoded = Encoded::default();
    Stage::Convert.count(maps.len());
    Stage::Convert.time(|| maps.iter().try_for_each(|map| encoded.push(map)))?;
    Ok(encoded)
}
