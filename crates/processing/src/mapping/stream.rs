//! What the stages share in passing records along.

use std::sync::Arc;

use superdarn_core::parallel::ordered_map;
use superdarn_core::records::Map;
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result, Time};

use super::options::out_of_range;
use crate::batching::batches;

/// Enough records that handing them to a thread costs little beside the lightest stage.
pub const BATCH: usize = 8;
/// The most velocity components in a map, which bounds the fit's matrix. A real one has a few thousand.
const MAX_COMPONENTS: usize = 100_000;

/// Applies `work` to batches of up to `size` records on the thread pool, and keeps their order.
pub fn in_batches<T: Send + 'static, U: Send + 'static>(
    records: impl Iterator<Item = Result<T>>,
    size: usize,
    work: impl Fn(Vec<T>) -> Vec<Result<U>> + Send + Sync + 'static,
) -> impl Iterator<Item = Result<U>> {
    let work = move |batch: Result<Vec<T>>| match batch {
        Ok(batch) => Stage::Map.time(|| work(batch)),
        Err(error) => vec![Err(error)],
    };
    ordered_map(batches(records.fuse(), size), work).flatten()
}

/// Applies `work` to each record on the thread pool, and keeps their order.
pub fn each<T: Send + 'static, U: Send + 'static>(
    records: impl Iterator<Item = Result<T>>,
    work: impl Fn(T) -> Result<U> + Send + Sync + 'static,
) -> impl Iterator<Item = Result<U>> {
    in_batches(records, BATCH, move |batch| batch.into_iter().map(&work).collect())
}

/// Pairs each record with what `prepare` makes of the first one that it accepts.
pub fn with_first<T, S>(
    records: impl Iterator<Item = Result<T>>,
    mut prepare: impl FnMut(&T) -> Result<S>,
) -> impl Iterator<Item = Result<(T, Arc<S>)>> {
    let mut first: Option<Arc<S>> = None;
    records.map(move |record| {
        let record = record?;
        let state = match &first {
            Some(state) => Arc::clone(state),
            None => Arc::clone(first.insert(Stage::Map.time(|| prepare(&record))?.into())),
        };
        Ok((record, state))
    })
}

/// Pairs each record with its number in its file, from one. A reader's errors say which, if any, they
/// stand for.
pub fn counted<T>(records: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = (u64, Result<T>)> {
    records.scan(0, |number, record| {
        *number = match &record {
            Err(error) if error.path().is_some() => error.record().unwrap_or(*number),
            _ => *number + 1,
        };
        Some((*number, record))
    })
}

/// Names the record in each error that is about one, for results that follow a file's records one by one.
pub fn located<T>(results: impl Iterator<Item = Result<T>>) -> impl Iterator<Item = Result<T>> {
    counted(results).map(|(number, result)| result.map_err(|error| at_record(error, number)))
}

pub fn at_record(error: Error, number: u64) -> Error {
    if error.is_damage() { error.at_record(number) } else { error }
}

/// The time that a map stands for.
pub fn middle(map: &Map) -> Time {
    map.grid.start.midpoint(map.grid.end).whole_second()
}

/// A map as a stage takes it in, if it is not too large.
///
/// RST quirk (`CnvMapRead`): every tool that reads a map writes its powers and widths, as zeros if
/// it had none.
pub fn admitted(map: Result<Map>) -> Result<Map> {
    let mut map = map?;
    let components = map.grid.vectors.len() + 2 * map.model_vectors.len();
    if components > MAX_COMPONENTS {
        let expected = format!("at most {MAX_COMPONENTS} vectors, with the model's counted twice");
        return Err(out_of_range(&map, "vector.mlat", expected, components));
    }
    map.grid.extended = !map.grid.vectors.is_empty();
    Ok(map)
}
