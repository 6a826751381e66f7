//! The solar wind that drove each map.

use std::sync::Arc;

use superdarn_core::records::{Imf, Map};
use superdarn_core::{Result, Time};
use superdarn_io::ImfSample;

use super::stream::extended;
use super::{ImfSource, MapOptions};
use crate::Context;

/// What IMF files hold for a missing value. A Bx of over half this size marks its row as missing.
const FILL: f32 = 9999.0;
/// Hourly values are the coarsest in common use.
const LONG_GAP_S: f64 = 3600.0;
/// The flag of a map that has its IMF.
const ADDED: i16 = 9;

/// Bx, By, Bz, Vx and Kp, at the precision that RST keeps them in.
type Values = [f32; 5];

/// Gives each map the solar wind of one delay before its start, as `map_addimf` does.
pub fn add_imf<I>(
    maps: I,
    options: &MapOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Map>> + use<I>
where
    I: Iterator<Item = Result<Map>>,
{
    let (delay_s, context) = (options.imf_delay_s, context.clone());
    let (fixed, series) = match &options.imf {
        ImfSource::Fixed(imf) => {
            (Some([imf.bx_nt, imf.by_nt, imf.bz_nt, imf.vx_km_s, imf.kp].map(|value| value as f32)), None)
        }
        ImfSource::Samples(samples) if !samples.is_empty() => (None, Some(Series::new(samples, &context))),
        _ => (None, None),
    };
    maps.map(move |map| {
        let mut map = extended(map)?;
        let measured =
            series.as_ref().map(|series| series.at(map.grid.start + f64::from(-delay_s), &context));
        let values = fixed.or(measured).unwrap_or_else(|| {
            context.warn("no IMF was given, so the model is that of zero IMF; give an IMF file or values", 0);
            Values::default()
        });
        let [bx_nt, by_nt, bz_nt, vx_km_s, kp] = values.map(f64::from);
        map.imf = Imf::new(bx_nt, by_nt, bz_nt);
        (map.imf.vx_km_s, map.imf.kp) = (vx_km_s, kp);
        (map.imf_flag, map.imf_delay_min) = (ADDED, (delay_s / 60.0) as i16);
        Ok(map)
    })
}

/// At least one sample.
struct Series {
    samples: Arc<[ImfSample]>,
    /// The latest time up to each sample, which can be searched even if the times go backwards.
    latest: Vec<f64>,
}

impl Series {
    fn new(samples: &Arc<[ImfSample]>, context: &Context) -> Self {
        if let Some(pair) = samples.windows(2).find(|pair| pair[1].time < pair[0].time) {
            context
                .warn(format!("the IMF file's times go backwards after {}; sort its rows", pair[0].time), 0);
        }
        let latest = samples.iter().scan(f64::NEG_INFINITY, |latest, sample| {
            *latest = sample.time.unix_s().max(*latest);
            Some(*latest)
        });
        Self { samples: Arc::clone(samples), latest: latest.collect() }
    }

    /// Interpolates between the good samples on either side, however far apart they are.
    fn at(&self, time: Time, context: &Context) -> Values {
        let samples = &*self.samples;
        let next = self.latest.partition_point(|&latest| latest <= time.unix_s());
        let before = samples[..next].iter().rposition(is_good).unwrap_or(0);
        let after =
            samples[next..].iter().position(is_good).map_or(samples.len() - 1, |skipped| next + skipped);
        let (a, b) = (&samples[before], &samples[after]);
        let is_between = (a.time..=b.time).contains(&time);
        if !(is_good(a) || is_good(b)) || !(is_between || before == after) {
            // RST quirk (`findvalue`): the fill values go into the map, and the model takes them as
            // the strongest driving. Any other choice would change the map.
            context.warn("the IMF file has only fill values near the maps' time, and they were used", 1);
            return [FILL; 5];
        }
        if !(is_between && is_good(a) && is_good(b)) {
            context.warn("the IMF file does not cover the maps' time, so its nearest values were used", 1);
        } else if b.time - a.time > LONG_GAP_S {
            context.warn("the IMF was interpolated across a gap of over an hour in its file", 1);
        }
        if [a, b].into_iter().any(|sample| is_good(sample) && !is_plausible(sample)) {
            context.warn("the IMF file has values that no solar wind has, and they were used; check its columns and fill values", 1);
        }
        let mut values = match (is_good(a), is_good(b)) {
            (true, true) if a.time != b.time => {
                let (part, a, b) = ((time - a.time) / (b.time - a.time), values(a), values(b));
                std::array::from_fn(|i| (f64::from(a[i]) * (1.0 - part) + f64::from(b[i]) * part) as f32)
            }
            (true, _) => values(a),
            (false, _) => values(b),
        };
        values[3..].iter_mut().filter(|value| **value == FILL).for_each(|value| *value = 0.0);
        values
    }
}

fn is_good(sample: &ImfSample) -> bool {
    sample.field_nt[0].abs() < FILL / 2.0 && sample.field_nt.iter().all(|value| value.is_finite())
}

/// The strongest storms on record stay well within these.
fn is_plausible(sample: &ImfSample) -> bool {
    let is_too_fast = |vx_km_s: f32| vx_km_s.abs() > 3000.0 && vx_km_s != FILL;
    sample.field_nt.iter().all(|part| part.abs() <= 200.0) && !sample.vx_km_s.is_some_and(is_too_fast)
}

fn values(sample: &ImfSample) -> Values {
    let [bx, by, bz] = sample.field_nt;
    let or_fill = |value: Option<f32>| value.filter(|value| value.is_finite()).unwrap_or(FILL);
    [bx, by, bz, or_fill(sample.vx_km_s), or_fill(sample.kp)]
}
