//! Fitting a file: threads decode, fit and encode its batches, and the caller writes them in order.

use std::sync::Arc;

use superdarn_core::Result;
use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::{Pool, Pooled};
use superdarn_core::records::Rawacf;
use superdarn_core::timing::Stage;
use superdarn_io::{Batch, Encoded, Reader, Writer};
use superdarn_kernels::grid::Limits;

use super::{Pipeline, decode};
use crate::fitting::{self, Fitter, LazyFitter};
use crate::gridding::Rows;

/// A file that is being fitted. It yields each batch's rows, and the file is complete when they end.
pub struct Fitting<'a> {
    batches: Box<dyn Iterator<Item = Result<Fitted>>>,
    output: Option<Writer<'a>>,
    records: u64,
}

struct Fitted {
    encoded: Pooled<Encoded>,
    rows: Vec<Rows>,
}

impl Pipeline {
    /// With `limits`, the fits are also made into rows for the gridder.
    pub(super) fn fitting<'a>(
        &self,
        mut input: Reader<Rawacf>,
        output: Writer<'a>,
        limits: Option<Limits>,
    ) -> Fitting<'a> {
        if let Some(bytes) = fitting::batch_bytes(&self.fit, &self.context) {
            input = input.with_batch_bytes(bytes);
        }
        let mut lazy = LazyFitter::new(&self.fit, &self.context);
        let jobs = input.into_batches().map(move |batch| {
            let mut batch = batch?;
            Ok((lazy.made().map_or_else(|| first_fitter(&mut lazy, &mut batch), Ok)?, batch))
        });
        let (rawacfs, buffers) = (self.rawacfs.clone(), Pool::<Encoded>::default());
        let batches = ordered_map(jobs, move |job: Result<_>| {
            let (fitter, batch) = job?;
            fit_batch(&fitter, batch, &mut rawacfs.take(), buffers.take(), limits.as_ref())
        });
        Fitting { batches: Box::new(batches), output: Some(output), records: 0 }
    }
}

fn first_fitter(lazy: &mut LazyFitter, batch: &mut Batch<Rawacf>) -> Result<Arc<Fitter>> {
    let first = batch.peek()?.unwrap_or_default();
    lazy.get(&first.sounding).map_err(|error| error.at_record(batch.next_record()).in_file(batch.path()))
}

fn fit_batch(
    fitter: &Fitter,
    mut batch: Batch<Rawacf>,
    rawacfs: &mut Vec<Rawacf>,
    mut encoded: Pooled<Encoded>,
    limits: Option<&Limits>,
) -> Result<Fitted> {
    let mut first = batch.next_record();
    let records = decode::all(&mut batch, rawacfs, |record| {
        fitting::check(record)?;
        limits.map_or(Ok(()), |_| Rows::check(&record.sounding))
    })?;
    let mut rows = Vec::new();
    encoded.clear();
    fitter.fit(records, |fits, resident| {
        rows.extend(limits.map(|limits| Rows::new(fits, resident, limits).located(batch.path(), first)));
        first += fits.len() as u64;
        Stage::Convert.count(fits.len());
        Stage::Convert.time(|| fits.iter().try_for_each(|fit| encoded.push(fit)))
    })?;
    Ok(Fitted { encoded, rows })
}

impl Fitting<'_> {
    /// The number of records in the complete file.
    pub fn records(&self) -> u64 {
        self.records
    }

    fn step(&mut self) -> Result<Option<Vec<Rows>>> {
        // After an error the writer is not put back, so its file never appears.
        let Some(mut output) = self.output.take() else { return Ok(None) };
        let Some(Fitted { encoded, rows }) = self.batches.next().transpose()? else {
            self.records = output.finish()?;
            return Ok(None);
        };
        output.write_encoded(&encoded)?;
        self.output = Some(output);
        Ok(Some(rows))
    }
}

impl Iterator for Fitting<'_> {
    type Item = Result<Vec<Rows>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.step().transpose()
    }
}
