//! Decoding a batch into records that are reused.

use std::path::Path;

use superdarn_core::Result;
use superdarn_core::timing::Stage;
use superdarn_io::{Batch, Record};

/// Decodes a batch, and does `work` on each run of consecutive records that can be read and pass `check`.
/// `work` is also given the file's name and the number of the run's first record.
///
/// Each fault keeps its place among the results, for [`Context::salvage`](crate::Context::salvage).
pub fn runs<T: Record, U>(
    batch: Result<Batch<T>>,
    records: &mut Vec<T>,
    check: impl Fn(&T) -> Result<()>,
    mut work: impl FnMut(&[T], &Path, u64) -> Result<U>,
) -> Vec<Result<U>> {
    let mut batch = match batch {
        Ok(batch) => batch,
        Err(error) => return vec![Err(error)],
    };
    Stage::Convert.count(batch.len());
    let mut results = Vec::new();
    while !batch.is_empty() {
        let (first, mut len) = (batch.next_record(), 0);
        let outcome: Result<()> = Stage::Convert.time(|| {
            while !batch.is_empty() {
                records.resize_with(records.len().max(len + 1), T::default);
                batch.read_checked(&mut records[len], &check)?;
                len += 1;
            }
            Ok(())
        });
        if len > 0 {
            results.push(work(&records[..len], batch.path(), first));
        }
        results.extend(outcome.err().map(Err));
    }
    results
}
