//! What a radar was doing during one integration period.

use std::sync::Arc;

use super::Text;
use crate::{Time, Timestamp};

/// Where a record was made.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Origin {
    /// 0 at the radar, and 1 elsewhere (DMAP `origin.code`).
    pub code: i8,
    /// When it was made (DMAP `origin.time`).
    pub time: Text,
    /// The command that made it (DMAP `origin.command`).
    pub command: Text,
}

impl Origin {
    /// That of a record which `command` is making now, away from the radar.
    pub fn now(command: Text) -> Self {
        Self { code: 1, time: Time::now().to_asctime().as_str().into(), command }
    }
}

/// The radar's settings and status while it listened on one beam.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Sounding {
    /// The version of the radar's software (DMAP `radar.revision.major`, `radar.revision.minor`).
    pub radar_revision: [i8; 2],
    /// Where the record was made.
    pub origin: Origin,
    /// The control program's number, negative for discretionary time (DMAP `cp`).
    pub program: i16,
    /// The radar's number (DMAP `stid`).
    pub station: i16,
    /// The start of the integration (DMAP `time.*`).
    pub time: Timestamp,
    /// Transmitted power (DMAP `txpow`).
    pub transmit_power_kw: i16,
    /// The number of pulse sequences that were averaged (DMAP `nave`).
    pub averages: i16,
    /// The receiver's attenuation level (DMAP `atten`).
    pub attenuation: i16,
    /// The time from a pulse to its first sample (DMAP `lagfr`).
    pub first_gate_delay_us: i16,
    /// The time between samples (DMAP `smsep`).
    pub sample_separation_us: i16,
    /// The radar's error code (DMAP `ercod`).
    pub error_code: i16,
    /// The status word of the automatic gain control (DMAP `stat.agc`).
    pub gain_status: i16,
    /// The status word for low transmitter power (DMAP `stat.lopwr`).
    pub low_power_status: i16,
    /// The noise found by the clear-frequency search (DMAP `noise.search`).
    pub search_noise: f32,
    /// The mean noise across the frequency band (DMAP `noise.mean`).
    pub mean_noise: f32,
    /// The stereo channel: 1 for A, 2 for B, and 0 on a mono radar (DMAP `channel`).
    pub channel: i16,
    /// The beam's number (DMAP `bmnum`).
    pub beam: i16,
    /// The beam's direction (DMAP `bmazm`).
    pub beam_azimuth_deg: f32,
    /// 1 or -1 at the start of a scan (DMAP `scan`).
    pub scan_flag: i16,
    /// The delay between the stereo channels' pulses (DMAP `offset`).
    pub stereo_offset_us: i16,
    /// The receiver's rise time (DMAP `rxrise`).
    pub rise_time_us: i16,
    /// The whole seconds of the integration time (DMAP `intt.sc`).
    pub integration_s: i16,
    /// The rest of the integration time (DMAP `intt.us`).
    pub integration_us: i32,
    /// The length of a pulse (DMAP `txpl`).
    pub pulse_length_us: i16,
    /// The unit of the pulse and lag tables (DMAP `mpinc`).
    pub lag_unit_us: i16,
    /// The number of pulses in a sequence (DMAP `mppul`).
    pub pulses: i16,
    /// The number of lags in an ACF (DMAP `mplgs`).
    pub lags: i16,
    /// The number of lags before repeated ones were merged, or 0 (DMAP `mplgexs`).
    pub extended_lags: i16,
    /// 1 if the receiver mixes down before sampling (DMAP `ifmode`).
    pub intermediate_frequency_mode: i16,
    /// The number of range gates (DMAP `nrang`).
    pub gates: i16,
    /// The distance to the first gate (DMAP `frang`).
    pub first_gate_km: i16,
    /// The distance between gates (DMAP `rsep`).
    pub gate_length_km: i16,
    /// Non-zero if the interferometer was recorded (DMAP `xcf`).
    pub xcf_flag: i16,
    /// Transmitted frequency (DMAP `tfreq`).
    pub frequency_khz: i16,
    /// The highest power allowed (DMAP `mxpwr`).
    pub max_power: i32,
    /// The highest noise allowed (DMAP `lvmax`).
    pub max_noise: i32,
    /// The control program's comment (DMAP `combf`).
    pub comment: Text,
    /// The time of each pulse, in lag units (DMAP `ptab`).
    pub pulse_table: Arc<[i16]>,
    /// The times of each lag's two pulses, and last a spare pair for lag zero (DMAP `ltab`).
    pub lag_table: Arc<[[i16; 2]]>,
}

impl Sounding {
    /// Makes the changes that RST makes to any sounding that it reads and writes again.
    pub fn normalise(&mut self) {
        // RST quirks (`RadarParmDecode`): it holds `lvmax` in 16 bits, and trusts the pulse table over
        // `mppul` and `mplgs` over the lag table.
        self.max_noise = (self.max_noise as i16).into();
        self.pulses = self.pulse_table.len() as i16;
        let rows = 1 + if self.extended_lags == 0 { self.lags } else { self.extended_lags }.max(0) as usize;
        if self.lag_table.len() != rows {
            self.lag_table =
                self.lag_table.iter().copied().chain(std::iter::repeat([0; 2])).take(rows).collect();
        }
    }
}
