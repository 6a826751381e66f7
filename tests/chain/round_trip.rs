//! What is written is what is read.

use proptest::collection::vec;
use proptest::prelude::*;
use superdarn::Context;
use superdarn::io::{AnyRecord, Record, Untyped};
use superdarn::records::{Field, Fitacf, Snd, Text, Values};

use crate::support::*;

fn values(len: usize) -> impl Strategy<Value = Values> {
    let text = vec(1..=255_u8, 0..12).prop_map(|bytes| Text::from(&bytes[..]));
    prop_oneof![
        vec(any::<i8>(), len).prop_map(Values::I8),
        vec(any::<i16>(), len).prop_map(Values::I16),
        vec(any::<i32>(), len).prop_map(Values::I32),
        vec(any::<i64>(), len).prop_map(Values::I64),
        vec(any::<u8>(), len).prop_map(Values::U8),
        vec(any::<u16>(), len).prop_map(Values::U16),
        vec(any::<u32>(), len).prop_map(Values::U32),
        vec(any::<u64>(), len).prop_map(Values::U64),
        vec(any::<f32>(), len).prop_map(Values::F32),
        vec(any::<f64>(), len).prop_map(Values::F64),
        vec(text, len).prop_map(Values::Text),
    ]
}

/// Fields that no format knows, with the scalars first as DMAP has them.
fn fields() -> impl Strategy<Value = Vec<Field>> {
    let field = ("new[a-z.]{0,20}", vec(0..4_usize, 0..4)).prop_flat_map(|(name, shape)| {
        values(shape.iter().product())
            .prop_map(move |values| Field::new(name.as_str(), shape.clone(), values))
    });
    vec(field, 0..8).prop_map(|mut fields| {
        fields.sort_by_key(|field| !field.shape.is_empty());
        fields
    })
}

fn reread<T: Record>(records: &[T]) -> Vec<T> {
    all(reader(encode(records)))
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn any_fields_come_back_in_batches_of_any_size(records in vec(fields().prop_map(Untyped), 1..6), bytes in 1..500_usize) {
        prop_assert_eq!(all(reader::<Untyped>(encode(&records)).with_batch_bytes(bytes)), records);
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn each_kind_comes_back_with_its_unknown_fields(extra in fields()) {
        let mut rawacfs = rawacfs(&simulation(5), SASKATOON);
        let mut fits = fit(rawacfs.clone());
        let mut grids = grid(&[&fits], &Default::default(), &Context::default());
        let mut maps = all(superdarn::map(grids.iter().cloned().map(Ok), &Default::default(), &Context::default()));
        for slot in [&mut rawacfs[0].extra, &mut fits[0].extra, &mut grids[0].extra, &mut maps[0].grid.extra] {
            slot.clone_from(&extra);
        }
        // Some fitted elevations are NaN, which equals nothing.
        fits.iter_mut().for_each(|fit| fit.elevations.clear());
        prop_assert!(reread(&rawacfs) == rawacfs && reread(&fits) == fits);
        prop_assert_eq!((reread(&grids), reread(&maps)), (grids, maps));
    }
}

#[test]
fn records_that_differ_only_in_a_name_a_type_or_where_a_text_ends_are_told_apart() {
    let text = |name, text: &str| Field::new(name, [], Values::Text(vec![text.into()]));
    let records = [
        [text("a", "xy"), text("b", "z"), Field::new("c", [], Values::I32(vec![1]))],
        [text("a", "xy"), text("b", "z"), Field::new("c", [], Values::F32(vec![1.0]))],
        [text("a", "xy"), text("b", "z"), Field::new("d", [], Values::F32(vec![1.0]))],
        [text("a", ""), text("b", "\u{1}\u{1}z"), Field::new("d", [], Values::F32(vec![1.0]))],
        [text("a", "xy"), text("b", "z"), text("d", "abc")],
        [text("a", "xy"), text("b", "z"), text("d", "abcdef")],
    ];
    let records = records.map(|fields| Untyped(fields.into()));
    assert_eq!(reread(&records), records);
}

#[test]
fn an_older_file_reads_as_zeros_where_it_lacks_fields() {
    let mut fit = fit(rawacfs(&simulation(1), SASKATOON)).remove(0);
    let mut older: Vec<Untyped> = all(reader(encode(std::slice::from_ref(&fit))));
    older[0].0.retain(|field| {
        !["algorithm", "tdiff", "mplgexs", "ifmode"].contains(&&*field.name.to_string_lossy())
    });
    (fit.algorithm, fit.delay_us) = Default::default();
    assert!(encode(&all(reader::<Fitacf>(encode(&older)))) == encode(&[fit]));
}

#[test]
fn snd_keeps_its_part_of_a_fit_and_is_not_taken_for_fitacf() {
    let fit = fit(rawacfs(&simulation(1), SASKATOON)).remove(0);
    let bytes = encode(&[Snd::from(fit.clone())]);
    let [AnyRecord::Snd(snd)] = &all(reader::<AnyRecord>(bytes.clone()))[..] else {
        panic!("one snd record")
    };
    assert!(!snd.echoes.is_empty() && snd.sounding.time == fit.sounding.time);
    assert!(
        snd.echoes.iter().map(|echo| echo.velocity_m_s).eq(fit.echoes.iter().map(|echo| echo.velocity_m_s))
    );
    assert!(snd.phases.iter().map(|phase| phase.phase_rad).eq(fit.elevations.iter().map(|it| it.phase_rad)));
    assert!(encode(std::slice::from_ref(snd)) == bytes);
    let error = reader::<Fitacf>(bytes).next().unwrap().unwrap_err();
    assert!(error.to_string().ends_with("expected fitacf records, found snd"), "{error}");
}

#[test]
fn a_field_that_is_given_twice_is_kept_once_unless_it_contradicts_itself() {
    let fit = fit(rawacfs(&simulation(1), SASKATOON)).remove(0);
    let repeating = |beam| {
        let mut fit = fit.clone();
        fit.extra.push(Field::new("bmnum", [], Values::I16(vec![beam])));
        reader::<Fitacf>(encode(&[fit])).next().unwrap()
    };
    assert_eq!(repeating(fit.sounding.beam).unwrap().extra, []);
    let error = repeating(fit.sounding.beam + 1).unwrap_err();
    assert!(
        error.is_damage() && error.to_string().contains("`bmnum`: it has two different values"),
        "{error}"
    );
}
