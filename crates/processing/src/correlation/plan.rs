//! From a record and the options to the kernel's plain arrays.

use std::cmp::Ordering;
use std::sync::Arc;

use superdarn_core::pool::{Pool, Pooled};
use superdarn_core::records::{Field, Iqdat, Origin, Sounding};
use superdarn_core::{Error, Result};
use superdarn_kernels::acf::{Period, Sequence, Settings};

use super::{AcfOptions, Beamforming, DcOffset, SampleLayout, Stride, borealis};
use crate::Context;

/// Everything about a record's lag products but the samples.
pub struct Plan {
    /// The sounding of the rawacf.
    pub sounding: Sounding,
    pub threshold: f32,
    /// Its unknown scalars.
    pub carried: Vec<Field>,
    /// The lag-zero power below which a gate's products are left out.
    min_power: f32,
    settings: Settings,
    sequences: Vec<Sequence>,
    table: Arc<LagTable>,
}

/// A lag table as the kernel takes it.
struct LagTable {
    /// What it was made from: the sounding's table, its number of lags, and the values in a lag unit.
    source: (Arc<[[i16; 2]]>, i16, i64),
    /// The pulses that it names, as offsets in values, in order.
    pulses: Vec<i64>,
    /// Each row as two of those.
    pairs: Vec<[u32; 2]>,
}

/// A plan for whichever sort of samples a record has.
pub enum AnyPlan {
    Iqdat(Plan),
    Borealis(borealis::Plan),
}

impl AnyPlan {
    /// The soundings of the rawacfs, of which there is at least one.
    pub fn soundings(&self) -> &[Sounding] {
        match self {
            Self::Iqdat(plan) => std::slice::from_ref(&plan.sounding),
            Self::Borealis(plan) => plan.soundings(),
        }
    }
}

/// A record that is ready for the kernel.
pub struct Planned {
    pub plan: Plan,
    pub record: Pooled<Iqdat>,
}

impl Planned {
    pub fn period(&self) -> Period<'_> {
        let Plan { settings, sequences, table, .. } = &self.plan;
        Period {
            settings,
            values: &self.record.values,
            sequences,
            pulses: &table.pulses,
            pairs: &table.pairs,
        }
    }

    /// Whether a gate with this lag-zero power has lag products. One with NaN does.
    pub fn keeps(&self, power: f32) -> bool {
        self.plan.sounding.lags > 0 && power.partial_cmp(&self.plan.min_power) != Some(Ordering::Less)
    }

    /// The numbers of autocorrelations and of cross-correlations, with no gate left out.
    pub fn product_counts(&self) -> [usize; 2] {
        let Sounding { gates, lags, xcf_flag, .. } = self.plan.sounding;
        let products = gates as usize * lags as usize;
        [products, if xcf_flag == 0 { 0 } else { products }]
    }
}

/// Plans the records of one stream, in order.
pub struct Planner {
    pub(super) options: AcfOptions,
    pub(super) context: Context,
    pub(super) origin: Origin,
    pub(super) buffers: Pool<borealis::Buffers>,
    first_skip: Option<i32>,
    latest_table: Option<Arc<LagTable>>,
}

impl Planner {
    pub(super) const NO_ANTENNAS: &str =
        "beams can be formed only from antennas_iq, so these records keep their own";

    pub fn new(options: &AcfOptions, context: &Context) -> Self {
        let origin = Origin::now(options.command.clone());
        Self {
            options: options.clone(),
            context: context.clone(),
            origin,
            buffers: Pool::default(),
            first_skip: None,
            latest_table: None,
        }
    }

    pub fn plan(&mut self, record: &Iqdat) -> Result<AnyPlan> {
        match &record.voltages {
            Some(voltages) => borealis::Plan::new(record, voltages, self).map(AnyPlan::Borealis),
            None => self.plan_iqdat(record).map(AnyPlan::Iqdat),
        }
    }

    fn plan_iqdat(&mut self, record: &Iqdat) -> Result<Plan> {
        let stride = self.stride(record);
        check(record, stride)?;
        let mut sounding = record.sounding.clone();
        sounding.normalise();
        sounding.origin.clone_from(&self.origin);
        let network = self.context.tables().network().map_err(Error::for_whole_file)?;
        let site = network.radar(sounding.station)?.site(sounding.time.time().whole_second())?;
        // RST quirk (`make_raw`): attenuations are whole decibels, and divide the powers as they are.
        let step = site.attenuation_step_db as i16;
        let attenuation = |level: i16| (i32::from(level) * i32::from(step)) as f32;

        let offsets = self.offsets(record)?;
        let skip = i64::from(self.skip(record)) * stride;
        let sequences = record.sequences.iter().enumerate().map(|(index, sequence)| {
            // RST quirk (`make_raw`): a change of attenuation, whatever its size and sign, divides
            // the sums by one step, and does so after the new sequence has been added.
            let has_changed = record.sequences[index.saturating_sub(1)].attenuation != sequence.attenuation;
            let rescale = if has_changed { step.into() } else { 0.0 };
            Sequence { start: offsets[index] + skip, divisor: attenuation(sequence.attenuation), rescale }
        });
        let interferometer = match self.options.layout {
            SampleLayout::Digital => 2 * i64::from(record.sequence_samples),
            SampleLayout::Analogue => 2,
        };
        let settings = Settings {
            stride,
            interferometer,
            dc_offsets: [0, 1].map(|array| match self.options.dc_offset {
                DcOffset::None => [0.0; 2],
                DcOffset::Mean => self.mean(record, &offsets, array as i64 * interferometer, stride),
                DcOffset::Fixed(offsets) => [offsets[array].re, offsets[array].im],
            }),
            gates: sounding.gates as u32,
            clear_gates: clear_gates(&sounding),
            is_swapped: self.options.swap_iq.into(),
            // RST quirk (`make_raw`): other values of the flag give cross-correlations of zero.
            has_xcf: (sounding.xcf_flag == 1).into(),
            power_divisor: attenuation(sounding.attenuation),
            averages: sounding.averages.into(),
        };
        let table = self.table(&sounding, stride);
        let AcfOptions { threshold, drop_weak_gates, .. } = self.options;
        let min_power = if drop_weak_gates { threshold * sounding.search_noise } else { 0.0 };
        let (sequences, mut carried) = (sequences.collect(), Vec::new());
        self.context.carry_scalars(&record.extra, &mut carried);
        let plan = Plan { sounding, threshold, carried, min_power, settings, sequences, table };
        self.warn_of(&plan, record);
        Ok(plan)
    }

    fn table(&mut self, sounding: &Sounding, stride: i64) -> Arc<LagTable> {
        let unit = i64::from(sounding.lag_unit_us / sounding.sample_separation_us) * stride;
        let source = (Arc::clone(&sounding.lag_table), sounding.lags, unit);
        self.latest_table.take_if(|table| table.source != source);
        Arc::clone(self.latest_table.get_or_insert_with(|| LagTable::new(source).into()))
    }

    fn stride(&self, record: &Iqdat) -> i64 {
        match (self.options.stride, self.options.layout) {
            (Stride::OfLayout, SampleLayout::Digital) => 2,
            (Stride::OfLayout, SampleLayout::Analogue) => 2 * i64::from(record.receivers),
            (Stride::Receivers, _) => record.receivers.into(),
            (Stride::Values(values), _) => values.into(),
        }
    }

    /// The samples before the first gate's.
    fn skip(&mut self, record: &Iqdat) -> i32 {
        let own = self.options.skipped_samples.unwrap_or(record.skipped_samples);
        // RST fault (`make_raw`): the first number other than zero holds for the rest of the file.
        self.first_skip = self.first_skip.or(Some(own).filter(|&samples| samples != 0));
        let effect = "`skpnum` changes within the file, and its first value was kept, which shifts the gates";
        self.first_skip.filter(|&first| first != own && self.context.keeps_fault(effect, 1)).unwrap_or(own)
    }

    /// Where each sequence starts.
    fn offsets(&self, record: &Iqdat) -> Result<Vec<i64>> {
        const ADVICE: &str = "the option `ignore-offsets` takes the sequences to lie back to back";
        let sequence_values = |receivers| 2 * receivers * i64::from(record.sequence_samples);
        let expected = |index| index * sequence_values(i64::from(record.receivers));
        let offset = |(index, offset)| match offset {
            _ if self.options.ignore_offsets => expected(index),
            // RST fault (`make_raw`): where there is no offset, it assumes two receivers.
            0 if self.context.has_rst_faults() => index * sequence_values(2),
            0 => expected(index),
            offset => i64::from(offset),
        };
        let offsets: Vec<_> =
            (0..).zip(record.sequences.iter().map(|sequence| sequence.offset)).map(offset).collect();
        let len = record.values.len();
        if let Some(outside) = offsets.iter().find(|&&offset| offset as usize >= len) {
            let problem = format!("a sequence starts at {outside}, outside the {len} values");
            return Err(if self.options.ignore_offsets {
                Error::field("smpnum", problem)
            } else {
                Error::field("toff", format!("{problem}; {ADVICE}"))
            });
        }
        if !offsets.iter().copied().eq((0..offsets.len() as i64).map(expected)) {
            let problem = "the sequences' offsets (`toff`) disagree with the sample count (`smpnum`)";
            self.context.warn(format!("{problem}, and were followed; {ADVICE}"), 1);
        }
        Ok(offsets)
    }

    /// The mean of the samples that start `shift` values into each sequence.
    fn mean(&self, record: &Iqdat, offsets: &[i64], shift: i64, stride: i64) -> [f32; 2] {
        let per_sequence = (record.sequence_samples as usize).min(record.values.len() / offsets.len().max(1));
        let samples = offsets.iter().flat_map(|offset| {
            let values = record.values.get((offset + shift) as usize..).unwrap_or_default();
            values.windows(2).step_by(stride as usize).take(per_sequence)
        });
        let (first, second, count) = samples.fold((0, 0, 0), |(first, second, count), sample| {
            (first + i64::from(sample[0]), second + i64::from(sample[1]), count + 1)
        });
        let sums = if self.options.swap_iq { [second, first] } else { [first, second] };
        sums.map(|sum| (sum as f64 / f64::from(count.max(1))) as f32)
    }

    fn warn_of(&self, Plan { settings, sequences, table, .. }: &Plan, record: &Iqdat) {
        if self.options.beamforming != Beamforming::default() {
            self.context.warn(Self::NO_ANTENNAS, 1);
        }
        let Some(last_gate) = settings.gates.checked_sub(1).filter(|_| !sequences.is_empty()) else { return };
        let interferometer = settings.interferometer * i64::from(settings.has_xcf);
        if settings.stride < 2 || interferometer == settings.stride {
            let problem = "the layout and stride make neighbouring samples overlap, so products are wrong";
            self.context.warn(format!("{problem}; `make_raw` needs -d or -chnnum for these records"), 1);
        }
        let reach = i64::from(last_gate) * settings.stride + interferometer + 1;
        let is_inside = |index: i64| (index as usize) < record.values.len();
        let ends = [table.pulses[0], table.pulses[table.pulses.len() - 1]];
        let mut firsts = sequences.iter().flat_map(|sequence| ends.map(|pulse| sequence.start + pulse));
        if !firsts.all(|first| is_inside(first) && is_inside(first + reach)) {
            self.context.warn("some gates need samples from outside their record, which count as zeros", 1);
        }
    }
}

/// Checks that a record can be correlated. The limits are several times what any radar uses.
fn check(record: &Iqdat, stride: i64) -> Result<()> {
    const MAX_PRODUCTS: i64 = 1 << 17;
    const MAX_VALUES: i64 = 1 << 23;
    if stride == 0 && record.receivers != 0 {
        return Err(Error::invalid("the stride must be at least 1"));
    }
    let sounding = &record.sounding;
    let gates = i64::from(sounding.gates);
    let limits = [
        ("nrang", gates, 0..=4096),
        ("mplgs", sounding.lags.into(), 0..=(MAX_PRODUCTS / gates.max(1)).min(1024)),
        ("mplgexs", sounding.extended_lags.into(), 0..=1024),
        ("smsep", sounding.sample_separation_us.into(), 1..=i16::MAX.into()),
        ("seqnum", record.sequences.len() as i64, 0..=4096),
        ("chnnum", record.receivers.into(), i64::from(!record.sequences.is_empty())..=1024),
        ("smpnum", record.sequence_samples.into(), 0..=MAX_VALUES),
        ("data", record.values.len() as i64, 0..=MAX_VALUES),
    ];
    limits.into_iter().try_for_each(|(field, found, allowed)| {
        let problem = || format!("expected {} to {}, found {found}", allowed.start(), allowed.end());
        allowed.contains(&found).then_some(()).ok_or_else(|| Error::field(field, problem()))
    })
}

/// The number of gates whose echo of lag zero's pulse arrives before the next pulse is sent.
fn clear_gates(sounding: &Sounding) -> u32 {
    let first = sounding.lag_table[0][0];
    let &[_, next, ..] =
        &sounding.pulse_table[sounding.pulse_table.iter().take_while(|&&time| time != first).count()..]
    else {
        return 0;
    };
    let separation_us = i32::from(sounding.sample_separation_us);
    let samples = |time_us: i16| i32::from(time_us) / separation_us;
    let half_pulse_us = sounding.pulse_length_us / 2;
    let rise = samples(half_pulse_us) + i32::from(i32::from(half_pulse_us) % separation_us != 0);
    let gap = (i64::from(next) - i64::from(first)) * i64::from(samples(sounding.lag_unit_us));
    (gap - i64::from(rise + samples(sounding.first_gate_delay_us))).max(0) as u32
}

impl LagTable {
    fn new(source: (Arc<[[i16; 2]]>, i16, i64)) -> Self {
        let (rows, lags, unit) = &source;
        let rows =
            Vec::from_iter(rows.iter().copied().chain(std::iter::repeat([0; 2])).take(*lags as usize + 1));
        let mut times = rows.as_flattened().to_vec();
        times.sort_unstable();
        times.dedup();
        let pairs =
            rows.iter().map(|row| row.map(|time| times.partition_point(|&other| other < time) as u32));
        Self {
            pulses: times.iter().map(|&time| i64::from(time) * unit).collect(),
            pairs: pairs.collect(),
            source,
        }
    }
}
