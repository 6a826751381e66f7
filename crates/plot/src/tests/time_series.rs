use superdarn_core::{Hemisphere, Result};
use superdarn_io::AnyRecord;
use superdarn_processing::Context;

use super::{SASKATOON, at, fit, two_cells};
use crate::panels::Shapes;
use crate::{Figure, Scalar, TimeSeriesPlot};

fn plot(records: Vec<AnyRecord>, change: impl FnOnce(&mut TimeSeriesPlot)) -> Result<Figure> {
    let mut options = TimeSeriesPlot::default();
    change(&mut options);
    crate::time_series(records.into_iter().map(Ok), &options, &Context::default())
}

/// The lines of a panel's topmost curve, as minutes past 18:00 and values.
fn curve(figure: &Figure, panel: usize) -> String {
    let layer = figure.panels().panels.remove(panel).layers.pop().unwrap();
    let Shapes::Lines(curve) = layer.shapes else { panic!("it has no curve") };
    let point = |[unix_s, value]: &[f64; 2]| {
        format!("{:.0}:{value:.1}", (unix_s - at(18, 0, 0).unix_s()).abs() / 60.0)
    };
    Vec::from_iter(curve.lines.iter().map(|line| Vec::from_iter(line.iter().map(point)).join(" ")))
        .join(" | ")
}

/// Maps at 0, 2 and 8 minutes past 18:00, out of order. The one at 2 has no IMF.
fn maps() -> Vec<AnyRecord> {
    let map = |minute: i16| {
        let mut map = two_cells(Hemisphere::South, at(18, minute, 0));
        (map.potential_drop.value_v, map.boundary_deg) = (1e3 * f64::from(50 + minute), -60.0);
        map.imf.bx_nt = if minute == 2 { 9999.0 } else { 1.0 };
        AnyRecord::Map(map)
    };
    [8, 0, 2].map(map).into()
}

#[test]
fn each_map_holds_its_values_for_its_span_and_what_is_missing_stays_empty() {
    let figure = plot(maps(), |_| {}).unwrap();
    assert_eq!(curve(&figure, 0), "0:50.0 2:50.0 2:52.0 4:52.0 | 8:58.0 10:58.0");
    assert_eq!(curve(&figure, 1), "0:-60.0 2:-60.0 2:-60.0 4:-60.0 | 8:-60.0 10:-60.0");
    assert_eq!(curve(&figure, 3), "0:-5.0 2:-5.0 | 8:-5.0 10:-5.0");
    assert!(["Bx", "By", "Bz", "Fitted", "southern"].iter().all(|word| figure.text().contains(word)));
}

#[test]
fn a_bx_that_was_not_given_is_not_drawn_as_zero() {
    let mut maps = maps();
    maps[0] = AnyRecord::Map(two_cells(Hemisphere::South, at(18, 8, 0)));
    let figure = plot(maps, |options| options.quantities = vec![Scalar::Bx, Scalar::By]).unwrap();
    assert_eq!(curve(&figure, 0), "0:1.0 2:1.0");
    assert_eq!(curve(&figure, 1), "0:3.0 2:3.0 | 8:3.0 10:3.0");
}

#[test]
fn a_radars_noise_and_one_gates_velocity_are_of_the_beam_that_is_asked_for() {
    let record = |(minute, beam, gate): (i16, i16, i16)| {
        let mut record =
            fit(SASKATOON, at(18, minute, 0) + f64::from(7 - beam), beam, &[(gate, f32::from(10 * beam))]);
        record.sky_noise = f32::from(beam + minute);
        AnyRecord::Fitacf(record)
    };
    let records = [(0, 7, 20), (0, 6, 20), (1, 7, 21), (2, 7, 20)].map(record);
    let figure = plot(records.into(), |options| {
        (options.quantities, options.beam, options.gate) =
            (vec![Scalar::SkyNoise, Scalar::Velocity], Some(7), Some(20))
    });
    assert_eq!(curve(figure.as_ref().unwrap(), 0), "0:7.0 1:7.0 1:8.0 2:8.0 2:9.0 3:9.0");
    assert_eq!(curve(figure.as_ref().unwrap(), 1), "0:70.0 1:70.0 | 2:70.0 3:70.0");
}

#[test]
fn what_the_records_lack_or_mix_is_refused_by_name() {
    let refusal =
        |records, quantity| plot(records, |it| it.quantities = vec![quantity]).unwrap_err().to_string();
    let with = |other| [maps(), vec![other]].concat();
    assert!(
        refusal(maps(), Scalar::SkyNoise).starts_with("map records have no sky-noise; they have potential,")
    );
    assert!(refusal(maps(), Scalar::Velocity).contains("give a beam and a gate"));
    let north = AnyRecord::Map(two_cells(Hemisphere::North, at(19, 0, 0)));
    assert!(refusal(with(north), Scalar::Imf).contains("both hemispheres"));
    assert!(refusal(with(maps().remove(0)), Scalar::Imf).contains("several maps of 2018-04-11 18:08:00"));
    let radar = AnyRecord::Fitacf(fit(SASKATOON, at(19, 0, 0), 0, &[]));
    assert!(refusal(with(radar), Scalar::Imf).contains("found map and fitacf"));
}
