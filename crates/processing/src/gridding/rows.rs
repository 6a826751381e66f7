//! The little that gridding needs of each fitted record.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use superdarn_core::device::Mirrored;
use superdarn_core::records::{Fitacf, Sounding};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result, Time};
use superdarn_kernels::Span;
use superdarn_kernels::fitacf3::GateFit;
use superdarn_kernels::grid::{Limits, Sample};

/// One more than the highest beam number. No radar has more than 24 beams.
const MAX_BEAMS: i16 = 256;
/// As in RST, gates past this many are not gridded.
const MAX_GATES: i16 = 1000;

/// A record's settings.
#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub time: Time,
    pub station: i16,
    pub channel: i16,
    pub program: i16,
    pub starts_scan: bool,
    pub beam: u16,
    pub gates: u16,
    pub first_gate_km: i16,
    pub gate_length_km: i16,
    pub frequency_khz: i16,
    pub noise: i32,
    /// Its part of the [`Echoes`].
    pub echoes: Span,
}

/// The echoes of some records.
pub enum Echoes {
    /// The gate and sample of those within the limits.
    Admitted(Vec<(u16, Sample)>),
    /// The fit of every gate, where a GPU left it.
    Resident(Mirrored<GateFit>),
}

/// Consecutive records.
pub struct Rows {
    pub headers: Vec<Header>,
    pub echoes: Echoes,
    /// The file that they came from, and the number there of the first.
    place: Option<(PathBuf, u64)>,
}

/// One of them.
#[derive(Clone)]
pub struct Row {
    pub header: Header,
    pub source: Arc<Rows>,
}

impl Rows {
    /// Checks that a record can be gridded.
    pub fn check(sounding: &Sounding) -> Result<()> {
        if (0..MAX_BEAMS).contains(&sounding.beam) {
            return Ok(());
        }
        Err(Error::field("bmnum", format!("expected 0 to {}, found {}", MAX_BEAMS - 1, sounding.beam)))
    }

    #[must_use]
    pub fn located(self, path: &Path, first_record: u64) -> Self {
        Self { place: Some((path.to_owned(), first_record)), ..self }
    }

    /// Names one of the records in an error.
    pub fn blame(&self, index: usize, error: Error) -> Error {
        match &self.place {
            Some((path, first)) => error.at_record(first + index as u64).in_file(path),
            None => error,
        }
    }

    /// The rows of records that passed [`check`](Self::check). `resident` has the fits of all their gates.
    pub fn new(fits: &[Fitacf], resident: Option<Mirrored<GateFit>>, limits: &Limits) -> Self {
        Stage::Grid.count(fits.len());
        Stage::Grid.time(|| {
            let on_host = if resident.is_some() { &[] } else { fits };
            let mut admitted = Vec::with_capacity(on_host.iter().map(|fit| fit.echoes.len()).sum());
            let mut end = 0;
            let headers = fits.iter().map(|fit| {
                let mut header = Header::new(fit);
                if resident.is_some() {
                    header.echoes = Span::new(end, header.gates.into());
                    end += fit.sounding.gates as usize;
                } else {
                    admitted.extend(admit(fit, header.gates, limits));
                    header.echoes = Span::new(end, admitted.len() - end);
                    end = admitted.len();
                }
                header
            });
            Self {
                headers: headers.collect(),
                echoes: resident.map_or(Echoes::Admitted(admitted), Echoes::Resident),
                place: None,
            }
        })
    }
}

fn admit(fit: &Fitacf, gates: u16, limits: &Limits) -> impl Iterator<Item = (u16, Sample)> {
    fit.echoes.iter().filter_map(move |echo| {
        let (gate, sample) = (echo.gate as u16, [echo.velocity_m_s, echo.power_db, echo.width_m_s, 0.0]);
        let is_admitted = limits.admit(sample, echo.velocity_error_m_s, echo.ground_flag);
        (is_admitted & (echo.quality_flag == 1) & (gate < gates)).then_some((gate, sample))
    })
}

impl Header {
    fn new(Fitacf { sounding, sky_noise, .. }: &Fitacf) -> Self {
        Self {
            time: sounding.time.time(),
            station: sounding.station,
            channel: sounding.channel,
            program: sounding.program,
            starts_scan: matches!(sounding.scan_flag, 1 | -1),
            beam: sounding.beam as u16,
            gates: sounding.gates.clamp(0, MAX_GATES) as u16,
            first_gate_km: sounding.first_gate_km,
            gate_length_km: sounding.gate_length_km,
            frequency_khz: sounding.frequency_khz,
            // RST quirk (`RadarBeam`): noise is an `int`, and on x86 what does not fit becomes the least one.
            noise: if sky_noise.abs() < i32::MAX as f32 { *sky_noise as i32 } else { i32::MIN },
            echoes: Span::default(),
        }
    }
}
