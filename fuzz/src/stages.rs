//! The stages behind the parsers. Random bytes seldom make a record, so the input is a list of changes to
//! simulated ones: a byte for the stage, one for its options, and eight for each change.

use superdarn::io::{Record, Untyped};
use superdarn::records::{Field, Values};
use superdarn::{Algorithm, ElevationFormula, FitOptions, Result, mapping};

use crate::parsers::reader;
use crate::samples::{CONTEXT, SAMPLES, encode};

const MAX_CHANGES: usize = 16;

/// Runs one stage.
pub fn stages(input: &[u8]) {
    let [stage, options, changes @ ..] = input else { return };
    let (changes, context) = (changes.as_chunks().0, &*CONTEXT);
    let mut fit = FitOptions::default();
    fit.algorithm = [Algorithm::Fitacf3, Algorithm::Fitacf2, Algorithm::Lmfit2][usize::from(options % 3)];
    fit.elevation = [ElevationFormula::Shepherd, ElevationFormula::InLine][usize::from(options >> 7)];
    match stage % 5 {
        0 => finish(superdarn::acf(changed(&SAMPLES.iqdats, changes), &Default::default(), context)),
        1 => finish(superdarn::fit(changed(&SAMPLES.rawacfs, changes), &fit, context)),
        2 => finish(superdarn::grid([changed(&SAMPLES.fits, changes)], &Default::default(), context)),
        3 => {
            let grids =
                superdarn::combine(vec![changed(&SAMPLES.grids, changes), changed(&SAMPLES.grids, &[])]);
            finish(superdarn::map(grids, &Default::default(), context));
        }
        _ => finish(mapping::fit_potential(changed(&SAMPLES.maps, changes), &Default::default(), context)),
    }
    _ = (context.take_warnings(), context.take_damage());
}

/// A date can be changed by centuries, and a stage may rightly fill them.
fn finish<T: Record>(results: impl Iterator<Item = Result<T>>) {
    _ = encode(&Vec::from_iter(results.take(8).flatten()));
}

/// The records that can still be read after the changes.
fn changed<T: Record>(records: &[T], changes: &[[u8; 8]]) -> impl Iterator<Item = Result<T>> + use<T> {
    let rewritten = |records: &[Untyped]| encode(records).expect("a change keeps a field's shape true");
    let mut untyped: Vec<Untyped> =
        reader(&encode(records).expect("the samples are sound")).flatten().collect();
    for &[which, field, place, reach, bits @ ..] in changes.iter().take(MAX_CHANGES) {
        let (first, step) =
            (usize::from(which >> 2) % untyped.len(), [1, 2, 7, usize::MAX][usize::from(which & 3)]);
        for Untyped(fields) in untyped.iter_mut().skip(first).step_by(step) {
            let field = usize::from(field) % fields.len();
            match reach {
                255 => drop(fields.remove(field)),
                _ => set(&mut fields[field], (place, reach), bits),
            }
        }
    }
    reader(&rewritten(&untyped)).flatten().map(Ok)
}

/// Overwrites a run of values, which starts `place` 256ths of the way along.
fn set(field: &mut Field, (place, reach): (u8, u8), bits: [u8; 4]) {
    fn fill<T: Copy>(values: &mut [T], (place, reach): (u8, u8), value: T) {
        let start = values.len() * usize::from(place) / 256;
        values[start..].iter_mut().take(1 + usize::from(reach).pow(2)).for_each(|slot| *slot = value);
    }
    let (integer, float, run) = (i32::from_le_bytes(bits), f32::from_le_bytes(bits), (place, reach));
    match &mut field.values {
        Values::I8(values) => fill(values, run, integer as i8),
        Values::I16(values) => fill(values, run, integer as i16),
        Values::I32(values) => fill(values, run, integer),
        Values::F32(values) => fill(values, run, float),
        Values::F64(values) => fill(values, run, float.into()),
        _ => {}
    }
}
