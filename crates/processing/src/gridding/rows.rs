//! The little that gridding needs of each fitted record.

use std::ops::Range;
use std::sync::Arc;

use superdarn_algorithms::gates::slant_range_km;
use superdarn_core::device::Mirrored;
use superdarn_core::records::{Fitacf, Sounding};
use superdarn_core::{Error, Result, Time};
use superdarn_io::Cfit;
use superdarn_io::source::Place;
use superdarn_kernels::Span;
use superdarn_kernels::fitting::GateFit;
use superdarn_kernels::grid::{Limits, Sample};

use super::{Removal, Tally};
use crate::Context;

/// One more than the highest beam number. No radar has more than 24 beams.
const MAX_BEAMS: i16 = 256;
/// As in RST, gates past this many are not gridded.
const MAX_GATES: i16 = 1000;
/// The echoes that room is made for in each record.
const USUAL_ECHOES: usize = 32;

/// A record's settings. Those with no comment are its [`Sounding`]'s.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs, reason = "`Sounding` describes them")]
pub struct Header {
    pub time: Time,
    pub station: i16,
    pub channel: i16,
    pub program: i16,
    pub scan_flag: i16,
    pub beam: u16,
    pub gates: u16,
    pub first_gate_km: i16,
    pub gate_length_km: i16,
    pub frequency_khz: i16,
    /// The sky's noise.
    pub noise: i32,
    /// Its part of the [`Echoes`].
    pub(super) echoes: Span,
    /// The first gate within the limits on range, which is where resident echoes start.
    pub(super) first_usable_gate: u16,
    pub(super) counts: Counts,
}

/// The number of a record's echoes that each limit removes, and last of those that pass them all.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts([u32; Self::FATES.len()]);

impl Counts {
    /// The range, then those of [`Limits::broken`], then the next step that could remove an echo.
    const FATES: [Removal; 7] = [
        Removal::Range,
        Removal::Scatter,
        Removal::Speed,
        Removal::Power,
        Removal::Width,
        Removal::VelocityError,
        Removal::Unfinished,
    ];
    const TOO_SLOW_OR_FAST: usize = 2;
    const ADMITTED: usize = Self::FATES.len() - 1;

    pub fn total(&self) -> u64 {
        self.0.iter().copied().map(u64::from).sum()
    }

    pub fn admitted(&self) -> u64 {
        self.0[Self::ADMITTED].into()
    }

    pub fn add_to(&self, tally: &mut Tally) {
        Self::FATES.into_iter().zip(self.0).for_each(|(reason, echoes)| tally.remove(reason, echoes.into()));
    }
}

/// The echoes of some records.
pub enum Echoes {
    /// The gate and sample of those within the limits.
    Admitted(Vec<(u32, Sample)>),
    /// The fit of every gate, where a GPU left it.
    Resident(Mirrored<GateFit>),
}

/// Consecutive records, as the gridder takes them.
pub struct Rows {
    /// The settings of each.
    pub headers: Vec<Header>,
    pub(super) echoes: Echoes,
    /// The one record itself, where its scan is to be written and not gridded.
    pub(super) record: Option<Box<Cfit>>,
    place: Place,
    /// The gates of all the records.
    gates: usize,
}

/// One of them.
#[derive(Clone)]
pub struct Row {
    pub header: Header,
    pub source: Arc<Rows>,
}

impl Rows {
    /// Checks that a record's beam and gates can be gridded.
    pub fn check(&Sounding { beam, gates, .. }: &Sounding) -> Result<()> {
        if !(0..MAX_BEAMS).contains(&beam) {
            return Err(Error::field("bmnum", format!("expected 0 to {}, found {beam}", MAX_BEAMS - 1)));
        }
        if gates < 0 {
            return Err(Error::field("nrang", format!("expected a number of gates, found {gates}")));
        }
        Ok(())
    }

    /// The number of one of the records in its input.
    pub fn record_number(&self, index: usize) -> u64 {
        self.place.number(index)
    }

    /// Names one of the records in an error.
    pub fn blame(&self, index: usize, error: Error) -> Error {
        self.place.blame(index, error)
    }

    /// No rows yet. `resident` has the fits of all the gates of the records to come.
    pub(super) fn new(records: usize, resident: Option<Mirrored<GateFit>>, place: Place) -> Self {
        let echoes =
            resident.map_or(Echoes::Admitted(Vec::with_capacity(USUAL_ECHOES * records)), Echoes::Resident);
        Self { headers: Vec::with_capacity(records), echoes, record: None, place, gates: 0 }
    }

    /// Adds a record that passed [`check`](Self::check).
    pub(super) fn push(&mut self, fit: &Fitacf, limits: &Limits, context: &Context) {
        let mut header = Header::new(fit);
        let gates = usable_gates(&fit.sounding, header.gates, limits);
        header.first_usable_gate = gates.start;
        (header.counts, header.echoes) = match &mut self.echoes {
            Echoes::Admitted(admitted) => {
                let start = admitted.len();
                (admit(fit, &gates, limits, context, admitted), Span::new(start, admitted.len() - start))
            }
            Echoes::Resident(_) => (
                admit(fit, &gates, limits, context, &mut Vec::new()),
                Span::new(self.gates + usize::from(gates.start), gates.len()),
            ),
        };
        self.gates += fit.sounding.gates as usize;
        self.headers.push(header);
    }
}

/// The first `gates` gates, less those outside the limits on number and range.
fn usable_gates(sounding: &Sounding, gates: u16, limits: &Limits) -> Range<u16> {
    let [start, end] = [limits.gates.start, limits.gates.end].map(|gate| gate.min(gates.into()) as u16);
    // RST quirk (`exclude_range`): the rise time here is the record's, where positions use the hardware's.
    let is_within = |&gate: &u16| {
        let Sounding { first_gate_km, gate_length_km, rise_time_us, .. } = *sounding;
        let range_km = slant_range_km(first_gate_km, gate_length_km, rise_time_us.into(), gate);
        (limits.range_km[0]..=limits.range_km[1]).contains(&range_km)
    };
    (start..end)
        .find(is_within)
        .zip((start..end).rfind(is_within))
        .map_or(0..0, |(first, last)| first..last + 1)
}

/// Appends the echoes that are within the limits to `admitted`.
fn admit(
    fit: &Fitacf,
    gates: &Range<u16>,
    limits: &Limits,
    context: &Context,
    admitted: &mut Vec<(u32, Sample)>,
) -> Counts {
    let (mut counts, limits, mut len) = (Counts::default(), *limits, admitted.len());
    // A processor cannot predict an echo's fate. So each is stored, and overwritten by the next unless it passes.
    admitted.resize(len + fit.echoes.len(), (0, Sample::default()));
    for echo in fit.echoes.iter().filter(|echo| echo.quality_flag == 1) {
        let gate = echo.gate as u16;
        let sample = [echo.velocity_m_s, echo.power_db, echo.width_m_s, echo.velocity_error_m_s];
        let broken = u32::from((gate < gates.start) | (gate >= gates.end))
            | limits.broken(sample, echo.ground_flag) << 1;
        let mut fate = (broken | 1 << Counts::ADMITTED).trailing_zeros() as usize;
        if echo.velocity_m_s.is_nan() && fate == Counts::ADMITTED && !keeps_nan(context) {
            fate = Counts::TOO_SLOW_OR_FAST;
        }
        counts.0[fate] += 1;
        admitted[len] = (gate.into(), sample);
        len += usize::from(fate == Counts::ADMITTED);
    }
    admitted.truncate(len);
    counts
}

/// RST fault (`FilterBound`): a NaN is neither too small nor too large.
#[cold]
#[inline(never)]
fn keeps_nan(context: &Context) -> bool {
    context.keeps_fault("echoes of NaN were gridded", 0)
}

impl Header {
    /// The number of its good echoes, whether or not they are within the limits.
    pub fn good_echoes(&self) -> u64 {
        self.counts.total()
    }

    pub(super) fn starts_scan(&self) -> bool {
        matches!(self.scan_flag, 1 | -1)
    }

    fn new(Fitacf { sounding, sky_noise, .. }: &Fitacf) -> Self {
        Self {
            time: sounding.time.time(),
            station: sounding.station,
            channel: sounding.channel,
            program: sounding.program,
            scan_flag: sounding.scan_flag,
            beam: sounding.beam as u16,
            gates: sounding.gates.clamp(0, MAX_GATES) as u16,
            first_gate_km: sounding.first_gate_km,
            gate_length_km: sounding.gate_length_km,
            frequency_khz: sounding.frequency_khz,
            // RST quirk (`RadarBeam`): noise is an `int`, and on x86 what does not fit becomes the least one.
            noise: if sky_noise.abs() < i32::MAX as f32 { *sky_noise as i32 } else { i32::MIN },
            echoes: Span::default(),
            first_usable_gate: 0,
            counts: Counts::default(),
        }
    }
}

/// What the gridder is fed.
pub enum Piece {
    /// All of some records.
    Rows(Arc<Rows>),
    /// Only the record of this index.
    Record(Arc<Rows>, usize),
    /// The end of one input.
    EndOfFile,
}
