//! A radar's scans, which the page's slider steps through.

use superdarn_core::Result;
use superdarn_core::records::Fitacf;

use super::{Query, records};
use crate::Viewer;

/// Scans take a minute or two, and some modes never flag their start.
const MAX_SCAN_S: f64 = 180.0;

/// The start and the end of each scan among the records that the query selects.
pub fn scans(viewer: &Viewer, query: &Query) -> Result<Vec<[f64; 2]>> {
    let entries = query.select(&viewer.state().store)?;
    Ok(spans(records::fits(&entries)))
}

fn spans<'a>(fits: impl Iterator<Item = &'a Fitacf>) -> Vec<[f64; 2]> {
    let (mut spans, mut seen, mut was_flagged) = (Vec::<[f64; 2]>::new(), Vec::new(), false);
    for fit in fits {
        let (time, is_flagged) =
            (fit.sounding.time.time().unix_s(), matches!(fit.sounding.scan_flag, 1 | -1));
        let beam = (fit.sounding.channel, fit.sounding.beam);
        // Stereo channels each flag their own first record, and some radars flag every record.
        let starts_scan = is_flagged && (!was_flagged || seen.contains(&beam));
        let end = time + records::integration_s(fit);
        match spans.last_mut() {
            Some(span) if time == span[0] || (!starts_scan && time - span[0] < MAX_SCAN_S) => span[1] = end,
            last => {
                last.into_iter().for_each(|span| span[1] = span[1].min(time));
                spans.push([time, end]);
                seen.clear();
            }
        }
        seen.push(beam);
        was_flagged = is_flagged;
    }
    spans
}

#[cfg(test)]
mod tests {
    use superdarn_core::Time;

    use super::*;

    /// The scans of twelve records, 30 s apart, that sweep four beams.
    fn starts(flag: fn(i16) -> i16) -> Vec<f64> {
        let record = |number: i16| {
            let mut fit = Fitacf::default();
            fit.sounding.time = Time::from_unix_s(30.0 * f64::from(number)).timestamp();
            (fit.sounding.beam, fit.sounding.scan_flag) = (number % 4, flag(number % 4));
            fit
        };
        spans((0..12).map(record).collect::<Vec<_>>().iter()).iter().map(|span| span[0]).collect()
    }

    #[test]
    fn scans_are_found_however_they_are_flagged() {
        let flags: [fn(i16) -> i16; 3] = [|beam| (beam == 0).into(), |beam| -i16::from(beam == 0), |_| 1];
        flags.into_iter().for_each(|flag| assert_eq!(starts(flag), [0.0, 120.0, 240.0]));
        assert_eq!(starts(|_| 0), [0.0, 180.0]);
    }
}
