//! Decoding a batch into records that are reused.

use superdarn_core::Result;
use superdarn_core::timing::Stage;
use superdarn_io::{Batch, Record};

/// Decodes and checks every record of a batch, into the start of `records`.
pub fn all<'a, T: Record>(
    batch: &mut Batch<T>,
    records: &'a mut Vec<T>,
    check: impl Fn(&T) -> Result<()>,
) -> Result<&'a [T]> {
    let len = batch.len();
    Stage::Convert.count(len);
    Stage::Convert.time(|| {
        records.resize_with(len.max(records.len()), T::default);
        for record in &mut records[..len] {
            let number = batch.next_record();
            batch.read_into(record)?;
            check(record).map_err(|error| error.at_record(number).in_file(batch.path()))?;
        }
        Ok(&records[..len])
    })
}
