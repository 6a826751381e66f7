use superdarn_io::ImfSample;
use superdarn_processing::mapping::add_imf;

use super::*;

/// The By and Vx of a map, from samples of that value so many minutes after its start less the delay.
fn interpolated(samples: &[(f64, f32)], context: &Context) -> (f64, f64) {
    let sample = |&(minutes, value): &(f64, f32)| {
        let mut sample = ImfSample::default();
        (sample.time, sample.field_nt) = (grid(0, []).start + 60.0 * (minutes - 10.0), [value; 3]);
        sample
    };
    let mut options = MapOptions::default();
    (options.imf, options.imf_delay_s) = (ImfSource::Samples(samples.iter().map(sample).collect()), 600.0);
    let map = all(add_imf(started([grid(0, [])]), &options, context)).remove(0);
    assert_eq!((map.imf_flag, map.imf_delay_min), (9, 10));
    (map.imf.by_nt, map.imf.vx_km_s)
}

#[test]
fn samples_are_interpolated_across_fill_values() {
    let context = Context::default();
    assert_eq!(
        interpolated(&[(-2.0, 1.0), (-1.0, 9999.9), (1.0, f32::NAN), (6.0, 5.0)], &context),
        (2.0, 0.0)
    );
    assert_eq!(interpolated(&[(-1.0, 7.0), (0.0, 3.0)], &context), (3.0, 0.0));
    assert_eq!(context.take_warnings(), []);
}

#[test]
fn outside_the_samples_the_nearest_is_used_with_a_warning() {
    let context = Context::default();
    assert_eq!(interpolated(&[(5.0, 4.0), (6.0, 8.0)], &context).0, 4.0);
    assert_eq!(interpolated(&[(-6.0, 4.0), (-5.0, 8.0)], &context).0, 8.0);
    assert_eq!(interpolated(&[(-1.0, 4.0), (1.0, 9999.9)], &context).0, 4.0);
    assert_one_warning(&context, "does not cover");
}

#[test]
fn beyond_a_last_fill_value_the_map_gets_fill_values_and_a_warning() {
    let context = Context::default();
    assert_eq!(interpolated(&[(-6.0, 4.0), (-5.0, 9999.9)], &context), (9999.0, 9999.0));
    assert_one_warning(&context, "fill values");
}

#[test]
fn a_gap_of_hours_is_bridged_with_a_warning() {
    let context = Context::default();
    assert_eq!(interpolated(&[(-60.0, 1.0), (60.0, 3.0)], &context).0, 2.0);
    assert_one_warning(&context, "gap");
}

#[test]
fn no_imf_is_zero_with_a_warning() {
    let context = Context::default();
    assert_eq!(all(add_imf(started([grid(0, [])]), &MapOptions::default(), &context))[0].imf, Imf::default());
    assert_one_warning(&context, "no IMF");
}
