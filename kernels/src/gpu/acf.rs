//! Lag products on a GPU: a block for each integration period, and a thread for each gate and lag.

use super::{Input, Output, thread};
use crate::acf::{Period, PeriodPlace, Sequence, Sums};

/// Finds each gate's lag-zero power and lag products.
///
/// # Safety
/// No two periods share gates or products.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn acf(
    periods: Input<PeriodPlace>,
    values: Input<i16>,
    sequences: Input<Sequence>,
    pulses: Input<i64>,
    pairs: Input<[u32; 2]>,
    lag0_power: Output<f32>,
    products: Output<[f32; 2]>,
) {
    for number in thread::stride(thread::block_index(), thread::block_count(), periods.len()) {
        let place = &periods[number];
        let period = Period {
            settings: &place.settings,
            values: &values[place.values.range()],
            sequences: &sequences[place.sequences.range()],
            pulses: &pulses[place.pulses.range()],
            pairs: &pairs[place.pairs.range()],
        };
        let pulse =
            |gate, lag, side: usize| period.pulses[period.pairs[period.pair_of(gate, lag)][side] as usize];
        let gates = place.settings.gates;

        // Neighbouring threads have neighbouring gates, and so read side by side.
        for item in thread::block_stride(gates as usize * period.lags()) {
            let (gate, lag) = ((item as u32 % gates) as usize, (item as u32 / gates) as usize);
            let (early, late, mut sums) = (pulse(gate, lag, 0), pulse(gate, lag, 1), Sums::<f32>::default());
            for sequence in period.sequences {
                let (early, late) = (period.echo(sequence, early, gate), period.echo(sequence, late, gate));
                period.add_products(&mut sums, sequence, [&early, &late]);
            }
            let ([acf_re, acf_im, xcf_re, xcf_im], at) = (period.averages(&sums), gate * period.lags() + lag);
            // SAFETY: the item is this thread's, among products that are this block's.
            unsafe { *products.at(place.acf.start as usize + at) = [acf_re, acf_im] };
            if place.xcf.start < place.xcf.end {
                // SAFETY: as above.
                unsafe { *products.at(place.xcf.start as usize + at) = [xcf_re, xcf_im] };
            }
        }
        for gate in thread::block_stride(gates as usize) {
            let (pulse, mut sum) = (pulse(gate, 0, 0), 0.0_f32);
            for sequence in period.sequences {
                period.add_power(&mut sum, sequence, &period.echo(sequence, pulse, gate));
            }
            // SAFETY: the gate is this thread's.
            unsafe { *lag0_power.at(place.gates.start as usize + gate) = period.average(sum) };
        }
    }
}
