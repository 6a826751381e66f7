//! Borealis's fitacf records, which are JSON objects with DMAP's names and without its types.

use std::io::Cursor;
use std::sync::LazyLock;

use serde_json::{Map, Value};
use superdarn_core::records::{Field, Fitacf, Values};
use superdarn_core::{Error, Result};

use crate::dmap::Encoder;
use crate::formats::Format;
use crate::{Reader, Untyped};

/// Every field that a fitacf record can have, as the DMAP writer types it.
static MODELS: LazyLock<Vec<Field>> = LazyLock::new(|| {
    let (mut fit, mut bytes) = (Fitacf::default(), Vec::new());
    (fit.sounding.pulse_table, fit.sounding.lag_table) = ([0].into(), [[0; 2]].into());
    fit.lag0_power_db.push(0.0);
    fit.echoes.push(Default::default());
    fit.elevations.push(Default::default());
    // Records with and without these have different fields.
    for cross_echoes in [vec![], fit.echoes.clone()] {
        fit.cross_echoes = cross_echoes;
        Encoder::record(&mut bytes, |out| fit.encode(out)).expect("the record is sound");
    }
    let reader = Reader::<Untyped>::new(Cursor::new(bytes), "models").expect("memory can be read");
    reader.flat_map(|record| record.expect("it was just written").0).collect()
});

/// The record as DMAP, less any fields that fitacf does not have.
pub fn to_dmap(json: &[u8]) -> Result<Vec<u8>> {
    let mut object: Map<String, Value> = serde_json::from_slice(&standardise(json))
        .map_err(|error| Error::malformed(format!("it is not valid JSON: {error}")))?;
    let fields = MODELS.iter().filter_map(|model| {
        let value = object.remove(&*model.name.to_string_lossy())?;
        let wrong = || Error::field(model.name.to_string(), "it has the wrong type, or is out of range");
        Some(convert(&value, model).ok_or_else(wrong))
    });
    let (record, mut bytes) = (Untyped(fields.collect::<Result<_>>()?), Vec::new());
    Encoder::record(&mut bytes, |out| record.encode(out)).map(|()| bytes)
}

fn convert(value: &Value, model: &Field) -> Option<Field> {
    fn whole<T: TryFrom<i64>>(items: &[&Value]) -> Option<Vec<T>> {
        let number = |item: &&Value| T::try_from(item.as_f64().filter(|it| it.fract() == 0.0)? as i64).ok();
        items.iter().map(number).collect()
    }
    let (mut items, mut shape) = (vec![value], Vec::new());
    for _ in &model.shape {
        let rows: Vec<_> = items.iter().map(|item| item.as_array()).collect::<Option<_>>()?;
        let len = rows.first().map_or(0, |row| row.len());
        rows.iter().all(|row| row.len() == len).then(|| shape.push(len))?;
        items = rows.into_iter().flatten().collect();
    }
    let real = |item: &&Value| item.as_f64().map(|it| it as f32).or(item.is_null().then_some(f32::NAN));
    let values = match model.values {
        Values::I8(_) => Values::I8(whole(&items)?),
        Values::I16(_) => Values::I16(whole(&items)?),
        Values::I32(_) => Values::I32(whole(&items)?),
        Values::F32(_) => Values::F32(items.iter().map(real).collect::<Option<_>>()?),
        _ => Values::Text(vec![value.as_str()?.into()]),
    };
    Some(Field::new(model.name.clone(), shape, values))
}

/// Respells Python's `NaN` and `Infinity`, which JSON does not allow.
fn standardise(mut json: &[u8]) -> Vec<u8> {
    let (mut standard, mut is_in_string) = (Vec::with_capacity(json.len()), false);
    while let Some(&first) = json.first() {
        let (used, written): (_, &[u8]) = match json {
            [b'\\', _, ..] => (2, &json[..2]),
            _ if !is_in_string && json.starts_with(b"NaN") => (3, b"null"),
            // As an `f32`, this is infinite.
            _ if !is_in_string && json.starts_with(b"Infinity") => (8, b"1e99"),
            _ => (1, &json[..1]),
        };
        is_in_string ^= first == b'"';
        standard.extend_from_slice(written);
        json = &json[used..];
    }
    standard
}
