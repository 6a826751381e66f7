//! Correlating a file: the caller decodes and plans its records, and threads compute and encode them.

use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::Iqdat;
use superdarn_core::timing::Stage;
use superdarn_core::{ErrorKind, Result};
use superdarn_io::{Batch, Encoded, Reader, Writer};

use super::Pipeline;
use crate::batching;
use crate::correlation::{self, Planned, Planner};

impl Pipeline {
    /// Turns a file of samples into one of lag products, and returns the number of records.
    pub fn acf_file(&self, input: Reader<Iqdat>, mut output: Writer<'_>) -> Result<u64> {
        let (context, rawacfs, buffers) =
            (self.context.clone(), self.rawacfs.clone(), Pool::<Encoded>::default());
        let batches = ordered_map(self.planned_batches(input), move |batch| {
            let (mut rawacfs, mut encoded) = (rawacfs.take(), buffers.take());
            encoded.clear();
            batching::shrinking(&batch?, context.next_device(), |run, device| {
                let rawacfs = correlation::correlate(run, device, &mut rawacfs)?;
                Stage::Convert.count(rawacfs.len());
                Stage::Convert.time(|| rawacfs.iter().try_for_each(|rawacf| encoded.push(rawacf)))
            })?;
            Ok(encoded)
        });
        self.context.salvage(batches).try_for_each(|encoded| output.write_encoded(&*encoded?))?;
        output.finish()
    }

    /// A file's records in runs of consecutive good ones, with each fault in its place.
    ///
    /// Planning depends on the records before, so it is not left to other threads.
    fn planned_batches(&self, input: Reader<Iqdat>) -> impl Iterator<Item = Result<Vec<Planned>>> + use<> {
        let (mut planner, slots) = (Planner::new(&self.acf, &self.context), Pool::<Iqdat>::default());
        let (mut batches, mut current) = (input.into_batches(), None::<Batch<Iqdat>>);
        let planned = std::iter::from_fn(move || {
            let batch =
                match current.take().filter(|batch| !batch.is_empty()).map(Ok).or_else(|| batches.next())? {
                    Ok(batch) => current.insert(batch),
                    Err(error) => return Some(Err(error)),
                };
            let (mut record, mut plan) = (slots.take(), None);
            Stage::Convert.count(1);
            let read = Stage::Convert.time(|| {
                batch.read_checked(&mut record, |record| planner.plan(record).map(|made| plan = Some(made)))
            });
            Some(read.and_then(|_| Ok(Planned { plan: plan.ok_or(ErrorKind::Empty)?, record })))
        });
        batching::batches(planned, correlation::batch_records(&self.acf, &self.context))
    }
}
