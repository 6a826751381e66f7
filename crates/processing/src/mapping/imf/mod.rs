//! The solar wind that drove each map.

mod series;

use superdarn_core::Result;
use superdarn_core::records::{Imf, Map};

use self::series::Series;
pub(super) use self::series::{is_field_fill, is_kp_fill, is_wind_fill};
use super::stream::{admitted, located};
use super::{ImfSource, MapOptions, Maps};
use crate::Context;

/// The flag of a map that has its IMF.
const ADDED: i16 = 9;

/// Gives each map the solar wind of one delay before its start, as `map_addimf` does.
///
/// Gaps in the samples are bridged, with a warning. A map that they do not cover is an error.
pub fn add_imf<'a>(
    maps: impl IntoIterator<Item = Result<Map>, IntoIter: 'a>,
    options: &MapOptions,
    context: &Context,
) -> Maps<'a> {
    let (options, context, mut series) = (options.clone(), context.clone(), None);
    Box::new(located(maps.into_iter().map(move |map| {
        let (mut map, delays) = (admitted(map)?, &options.imf_delays);
        let start = map.grid.start;
        let delay = delays.get(delays.partition_point(|delay| delay.time <= start).saturating_sub(1));
        let delay_s = delay.map_or(options.imf_delay_s, |delay| delay.delay_s);
        // RST keeps these in `f32`.
        let values = match &options.imf {
            ImfSource::Fixed(imf) => {
                [imf.bx_nt, imf.by_nt, imf.bz_nt, imf.vx_km_s, imf.kp].map(|value| value as f32)
            }
            ImfSource::Samples(samples) => {
                let series =
                    series.get_or_insert_with(|| Series::new(samples, options.imf_margin_s, &context));
                series.for_map(start, delay_s)?
            }
            ImfSource::None => {
                context.warn(
                    "no IMF was given, so the model is that of zero IMF; give an IMF file or values",
                    0,
                );
                Default::default()
            }
        };
        let [bx_nt, by_nt, bz_nt, vx_km_s, kp] = values.map(f64::from);
        map.imf = Imf::new(bx_nt, by_nt, bz_nt);
        (map.imf.vx_km_s, map.imf.kp) = (vx_km_s, kp);
        (map.imf_flag, map.imf_delay_min) = (ADDED, (delay_s / 60.0) as i16);
        Ok(map)
    })))
}
