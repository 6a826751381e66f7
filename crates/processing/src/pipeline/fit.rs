//! Fitting a file: threads decode, fit and encode its batches, and the caller writes them in order.

use std::path::Path;

use superdarn_core::Result;
use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::{Pool, Pooled};
use superdarn_core::records::Rawacf;
use superdarn_core::timing::Stage;
use superdarn_io::{Encoded, Reader, Writer};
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
        let (mut lazy, mut batches) = (LazyFitter::new(&self.fit, &self.context), input.into_batches());
        let mut rest = None;
        let jobs = std::iter::from_fn(move || {
            let batch = rest.take().map(Ok).or_else(|| batches.next())?;
            Some(batch.and_then(|mut batch| {
                // A record that cannot be the first is used up, and its batch is tried again.
                match lazy.made().map_or_else(|| batch.peek(|first| lazy.admit(first)), Ok) {
                    Ok(fitter) => Ok((fitter, batch)),
                    Err(error) => {
                        rest = Some(batch).filter(|batch| !batch.is_empty());
                        Err(error)
                    }
                }
            }))
        });
        let (rawacfs, buffers) = (self.rawacfs.clone(), Pool::<Encoded>::default());
        let runs = ordered_map(jobs, move |job: Result<_>| {
            let (fitter, batch) = match job {
                Ok(job) => job,
                Err(error) => return vec![Err(error)],
            };
            let check = |record: &Rawacf| {
                fitter.check(record)?;
                limits.as_ref().map_or(Ok(()), |_| Rows::check(&record.sounding))
            };
            decode::runs(Ok(batch), &mut rawacfs.take(), check, |records, path, first| {
                fit_run(&fitter, records, (path, first), buffers.take(), limits.as_ref())
            })
        });
        Fitting { batches: Box::new(self.context.salvage(runs.flatten())), output: Some(output), records: 0 }
    }
}

fn fit_run(
    fitter: &Fitter,
    records: &[Rawacf],
    (path, mut first): (&Path, u64),
    mut encoded: Pooled<Encoded>,
    limits: Option<&Limits>,
) -> Result<Fitted> {
    let mut rows = Vec::new();
    encoded.clear();
    fitter.fit(records, None, |fits, resident| {
        rows.extend(limits.map(|limits| Rows::new(fits, resident, limits).located(path, first)));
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
