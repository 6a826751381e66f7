//! Planning a stream's records in order, and grouping them to suit the device.

use superdarn_core::Result;
use superdarn_core::pool::Pool;
use superdarn_core::records::Iqdat;
use superdarn_core::timing::Stage;
use superdarn_io::source::{Batch, Place};

use super::plan::{AnyPlan, Planned, Planner};
use super::{AcfOptions, borealis};
use crate::{Context, batching};

/// Records in a batch for a CPU thread, which should stay in its cache.
const CPU_BATCH_RECORDS: usize = 3;
/// Records in a batch for a GPU. So many of the largest that are accepted still have 32-bit indices.
const GPU_BATCH_RECORDS: usize = 256;
/// The GPU memory that an ordinary record takes, from its samples to its fit.
const RECORD_BYTES: usize = 384 << 10;

/// Consecutive good records, with the place of the first and what its admission gave.
pub struct Run<T> {
    pub records: Records,
    pub place: Place,
    pub admitted: T,
}

pub enum Records {
    Iqdat(Vec<Planned>),
    /// One period, which can be megabytes and is enough for a thread or a launch.
    Borealis(Box<borealis::Planned>),
}

/// The records that `admit` accepts, in runs that suit the device, with each fault in its place.
///
/// Planning depends on the records before, so it is not left to other threads.
pub fn planned_runs<B: Iterator<Item = Result<Batch<Iqdat>>>, T, F: FnMut(&AnyPlan) -> Result<T>>(
    mut batches: B,
    options: &AcfOptions,
    context: &Context,
    mut admit: F,
) -> impl Iterator<Item = Result<Run<T>>> + use<B, T, F> {
    let (mut planner, slots, mut current) =
        (Planner::new(options, context), Pool::default(), None::<Batch<_>>);
    let singles = std::iter::from_fn(move || {
        let batch = current.take().filter(|batch| !batch.is_empty()).map(Ok).or_else(|| batches.next())?;
        Some(batch.and_then(|batch| {
            let (place, batch, mut record) = (batch.place(), current.insert(batch), slots.take());
            batching::count_decoded(&place, 1);
            let plan = |record: &Iqdat| planner.plan(record).and_then(|plan| Ok((admit(&plan)?, plan)));
            let (admitted, plan) = Stage::Convert.time(|| batch.read(&mut record, plan))?;
            let records = match plan {
                AnyPlan::Iqdat(plan) => Records::Iqdat(vec![Planned { plan, record }]),
                AnyPlan::Borealis(plan) => Records::Borealis(Box::new(borealis::Planned { plan, record })),
            };
            Ok(Run { records, place, admitted })
        }))
    });
    let (mut singles, len) = (singles.peekable(), batch_records(options, context));
    std::iter::from_fn(move || {
        let mut run = singles.next()?;
        while let Ok(Run { records: Records::Iqdat(records), .. }) = &mut run
            && records.len() < len
            && let Some(Ok(Run { records: Records::Iqdat(next), .. })) = singles.peek_mut()
        {
            records.append(next);
            singles.next();
        }
        Some(run)
    })
}

fn batch_records(options: &AcfOptions, context: &Context) -> usize {
    let suited = context.gpu_bytes_per_batch().map_or(CPU_BATCH_RECORDS, |bytes| bytes / RECORD_BYTES);
    options.batch_records.unwrap_or(suited).clamp(1, GPU_BATCH_RECORDS)
}
