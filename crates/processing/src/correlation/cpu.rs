//! Lag products on the CPU: a record at a time, with neighbouring gates in SIMD lanes.

use bytemuck::cast_slice_mut;
use superdarn_core::records::{Complex32, Rawacf};
use superdarn_kernels::acf::{Averages, PairScratch, PulseScratch};
use superdarn_kernels::lanes::{Lanes, Task};

use super::plan::Planned;

pub struct Correlate<'a> {
    pub records: &'a [Planned],
    pub rawacfs: &'a mut [Rawacf],
}

impl Task for Correlate<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let (mut pulses, mut pairs) = (Vec::<PulseScratch<L::Singles>>::new(), Vec::new());
        for (record, Rawacf { lag0_power, acf, xcf, .. }) in self.records.iter().zip(self.rawacfs) {
            let (period, [acf_len, xcf_len]) = (record.period(), record.product_counts());
            pulses.resize(period.pulses.len(), PulseScratch::default());
            pairs.resize(period.pairs.len(), PairScratch::default());
            lag0_power.resize(period.settings.gates as usize, 0.0);
            acf.resize(acf_len, Complex32::ZERO);
            xcf.resize(xcf_len, Complex32::ZERO);
            let mut out = Averages { powers: lag0_power, acf: cast_slice_mut(acf), xcf: cast_slice_mut(xcf) };
            period.correlate(&mut pulses, &mut pairs, &mut out);
        }
    }
}
