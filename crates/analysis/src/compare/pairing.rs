//! Which records, and which rows of their arrays, stand for the same thing.

use std::cmp::Ordering;
use std::collections::VecDeque;

use superdarn_core::Result;
use superdarn_core::records::{Field, Values};
use superdarn_io::Untyped;

/// The records that each side keeps while their partners may still come.
const MAX_WAITING: usize = 256;

const SOUNDING: [&str; 10] =
    ["time.yr", "time.mo", "time.dy", "time.hr", "time.mt", "time.sc", "time.us", "stid", "channel", "bmnum"];
const GRID: [&str; 6] =
    ["start.year", "start.month", "start.day", "start.hour", "start.minute", "start.second"];
/// How much of an [`Identity`] is its time.
const TIME: usize = 7;

type Identity = [f64; SOUNDING.len()];

/// A field's values, unless they are text.
pub fn numbers(field: &Field) -> Option<Vec<f64>> {
    macro_rules! widened {
        ($($kind:ident)*) => { match &field.values {
            $(Values::$kind(values) => Some(values.iter().map(|&value| value as f64).collect()),)*
            Values::F64(values) => Some(values.clone()),
            _ => None,
        }};
    }
    widened!(I8 I16 I32 I64 U8 U16 U32 U64 F32)
}

pub fn find<'a>(record: &'a Untyped, name: &[u8]) -> Option<&'a Field> {
    record.0.iter().find(|field| field.name.as_bytes() == name)
}

/// What a record does not have counts as zero, so records of no known kind are paired in order.
fn identity(record: &Untyped) -> Identity {
    let names = if find(record, GRID[0].as_bytes()).is_some() { &GRID[..] } else { &SOUNDING };
    let number = |index: usize| numbers(find(record, names.get(index)?.as_bytes())?)?.first().copied();
    std::array::from_fn(|index| number(index).filter(|number| number.is_finite()).unwrap_or(0.0))
}

#[derive(Default)]
struct Side {
    waiting: VecDeque<(Identity, Untyped)>,
    /// Those of its last two records.
    latest: [Identity; 2],
    read: u64,
    has_ended: bool,
}

impl Side {
    /// How far it has got. One record with a wrong date does not hold it up.
    fn progress(&self) -> (bool, &[f64], usize) {
        let [a, b] = self.latest.each_ref().map(|identity| &identity[..TIME]);
        (self.has_ended, if a < b { a } else { b }, self.waiting.len())
    }
}

/// Gives `visit` each pair of records, and returns how many each input had.
pub fn pair(
    inputs: [&mut dyn Iterator<Item = Result<Untyped>>; 2],
    visit: &mut dyn FnMut([&Untyped; 2]),
) -> Result<[u64; 2]> {
    let mut sides: [Side; 2] = Default::default();
    while !sides.iter().all(|side| side.has_ended) {
        let turn = usize::from(sides[1].progress() < sides[0].progress());
        let [first, second] = &mut sides;
        let (own, other) = if turn == 0 { (first, second) } else { (second, first) };
        let Some(record) = inputs[turn].next().transpose()? else {
            own.has_ended = true;
            continue;
        };
        let key = identity(&record);
        (own.latest, own.read) = ([own.latest[1], key], own.read + 1);
        let place = other.waiting.iter().position(|(waiting, _)| *waiting == key);
        match place.and_then(|place| other.waiting.remove(place)) {
            Some((_, partner)) => visit(if turn == 0 { [&record, &partner] } else { [&partner, &record] }),
            None => own.waiting.push_back((key, record)),
        }
        own.waiting.drain(..own.waiting.len().saturating_sub(MAX_WAITING));
    }
    Ok(sides.map(|side| side.read))
}

/// The arrays whose values tell a field's rows apart. With none, rows are paired in order.
pub fn row_keys(record: &Untyped, field: &Field) -> &'static [&'static str] {
    let keys: &[&str] = match field.name.as_bytes() {
        b"pwr0" | b"ptab" | b"ltab" => &[],
        b"N" | b"N+1" | b"N+2" | b"N+3" => &["N", "N+1"],
        name if name.starts_with(b"boundary.") => &[],
        name if name.starts_with(b"vector.") => &["vector.stid", "vector.channel", "vector.index"],
        name if name.starts_with(b"model.") => &["model.mlat", "model.mlon"],
        _ if field.shape.is_empty() => &[],
        _ if find(record, b"slist").is_some() => &["slist"],
        _ => &["stid", "channel"],
    };
    let fits =
        |key: &&str| find(record, key.as_bytes()).is_some_and(|key| field.shape.get(..1) == Some(&key.shape));
    if keys.iter().all(fits) { keys } else { &[] }
}

/// The rows of each record that have the same keys. Repeated keys are paired in order.
pub fn paired_rows(records: [&Untyped; 2], keys: &[&str]) -> Vec<[usize; 2]> {
    let [first, second] = records.map(|record| {
        let columns = Vec::from_iter(keys.iter().filter_map(|key| numbers(find(record, key.as_bytes())?)));
        let key = |row: usize| [0, 1, 2].map(|place| columns.get(place).map(|column| column[row].to_bits()));
        let mut rows = Vec::from_iter((0..columns.first().map_or(0, Vec::len)).map(|row| (key(row), row)));
        rows.sort_unstable();
        rows
    });
    let (mut pairs, mut a, mut b) = (Vec::new(), 0, 0);
    while let (Some(left), Some(right)) = (first.get(a), second.get(b)) {
        let order = left.0.cmp(&right.0);
        pairs.extend((order == Ordering::Equal).then_some([left.1, right.1]));
        (a, b) = (a + usize::from(order.is_le()), b + usize::from(order.is_ge()));
    }
    pairs
}
