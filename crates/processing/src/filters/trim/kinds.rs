//! How each kind of record is trimmed, and what RST changes in it by reading and writing it.

use superdarn_core::Time;
use superdarn_core::records::{Complex32, Fitacf, Grid, Iqdat, Map, Origin, Rawacf, Snd, Sounding};

use crate::filters::rewrite;

/// The defaults are for soundings.
pub trait Rules: Sized {
    /// Whether records from before the start are dropped even after it has come.
    const DROPS_STRAGGLERS: bool = false;

    fn sounding(&self) -> Option<&Sounding>;

    fn time(&self) -> Time {
        self.sounding().map_or_else(Time::default, |sounding| sounding.time.time())
    }

    /// Whether the record opens a span that starts at `start`. RST seeks a whole second.
    fn is_within(&self, start: Time) -> bool {
        self.time() > start.whole_second()
    }

    /// Whether the last of the records `passed` is kept, when the next comes this long after the start.
    fn keeps_last(_passed: usize, _gap_s: f64) -> bool {
        false
    }

    fn is_past(&self, end: Time) -> bool {
        self.time() >= end
    }

    fn rewrite(&mut self, origin: &Origin);
}

impl Rules for Iqdat {
    fn sounding(&self) -> Option<&Sounding> {
        Some(&self.sounding)
    }

    fn keeps_last(_: usize, _: f64) -> bool {
        true
    }

    fn rewrite(&mut self, origin: &Origin) {
        self.sounding.normalise();
        self.sounding.origin.clone_from(origin);
    }
}

impl Rules for Rawacf {
    fn sounding(&self) -> Option<&Sounding> {
        Some(&self.sounding)
    }

    /// RST quirk (`RawSeek`): it does not move past the first two records on their own account.
    fn keeps_last(passed: usize, _: f64) -> bool {
        passed <= 2
    }

    /// RST quirk (`RawEncode`): every gate whose power is not negative is listed, if need be with zeros.
    fn rewrite(&mut self, origin: &Origin) {
        self.sounding.normalise();
        self.sounding.origin.clone_from(origin);
        self.lag0_power.truncate(self.sounding.gates.max(0) as usize);
        if self.sounding.xcf_flag == 0 || self.acf.is_empty() {
            self.xcf.clear();
        }
        let is_listed = |&(_, &power): &(i16, &f32)| !self.acf.is_empty() && (power >= 0.0 || power.is_nan());
        let gates: Vec<_> =
            (0..=i16::MAX).zip(&self.lag0_power).filter(is_listed).map(|(gate, _)| gate).collect();
        if gates != self.gates {
            let lags = self.sounding.lags.max(1) as usize;
            for products in [&mut self.acf, &mut self.xcf].into_iter().filter(|products| !products.is_empty())
            {
                let mut all = vec![Complex32::ZERO; gates.len() * lags];
                for (gate, row) in self.gates.iter().zip(products.chunks_exact(lags)) {
                    if let Ok(place) = gates.binary_search(gate) {
                        all[place * lags..][..lags].copy_from_slice(row);
                    }
                }
                *products = all;
            }
            self.gates = gates;
        }
    }
}

impl Rules for Fitacf {
    fn sounding(&self) -> Option<&Sounding> {
        Some(&self.sounding)
    }

    fn rewrite(&mut self, origin: &Origin) {
        rewrite::normalise(self, &[]);
        self.sounding.origin.clone_from(origin);
    }
}

impl Rules for Snd {
    fn sounding(&self) -> Option<&Sounding> {
        Some(&self.sounding)
    }

    fn rewrite(&mut self, origin: &Origin) {
        self.sounding.origin.clone_from(origin);
    }
}

impl Rules for Grid {
    fn sounding(&self) -> Option<&Sounding> {
        None
    }

    fn time(&self) -> Time {
        self.start
    }

    fn is_within(&self, start: Time) -> bool {
        self.start >= start.whole_second()
    }

    /// RST quirk (`GridSeek`): it goes back to the first record if the second starts in a later minute.
    fn keeps_last(passed: usize, gap_s: f64) -> bool {
        passed == 1 && gap_s >= 60.0
    }

    fn is_past(&self, end: Time) -> bool {
        self.end > end
    }

    fn rewrite(&mut self, _: &Origin) {}
}

impl Rules for Map {
    const DROPS_STRAGGLERS: bool = true;

    fn sounding(&self) -> Option<&Sounding> {
        None
    }

    fn time(&self) -> Time {
        self.grid.start
    }

    fn is_within(&self, start: Time) -> bool {
        self.grid.start >= start
    }

    fn is_past(&self, end: Time) -> bool {
        self.grid.is_past(end)
    }

    /// RST quirk (`CnvMapRead`): any map with vectors is taken to have their powers and widths.
    fn rewrite(&mut self, _: &Origin) {
        self.grid.extended = !self.grid.vectors.is_empty();
    }
}
