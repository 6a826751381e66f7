//! How to grid.

use std::ops::Range;

use superdarn_algorithms::dipole::Coordinates;
use superdarn_algorithms::gates::HeightModel;
use superdarn_core::records::{Bounds, Echo};
use superdarn_core::{Error, Result, Time, Window};
use superdarn_kernels::Span;
use superdarn_kernels::grid::{Limits, Method};

use super::cells::Lattice;

const UNLIMITED: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// One of a stereo radar's channels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Channel {
    /// Channel A, or the only one.
    A,
    /// Channel B.
    B,
}

/// A kind of echo, by the fitter's ground flag.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scatter {
    /// Echoes from the ionosphere.
    #[default]
    Ionospheric,
    /// Echoes from the ground.
    Ground,
    /// All echoes.
    Both,
}

impl Scatter {
    /// Whether an echo is of this kind.
    pub fn includes(self, echo: &Echo) -> bool {
        self == Self::Both || (self == Self::Ground) == (echo.ground_flag == 1)
    }
}

/// How many neighbours the median filter asks of a gate. In the boxcar of three beams, gates and scans,
/// an echo counts double if it is at the gate itself, and double again if it is of the middle scan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MedianFilter {
    /// A weight of over 12, out of 40.
    #[default]
    Normal,
    /// A weight of over 24.
    Strict,
    /// No filter: echoes go into the cells as they are, weighted by their own velocity errors.
    Off,
}

impl MedianFilter {
    pub(crate) fn threshold(self) -> u32 {
        match self {
            Self::Normal => 12,
            Self::Strict => 24,
            Self::Off => 0,
        }
    }
}

/// How a scan is read at the centre of a cell. A centre that lies in a gate with no echo gets nothing,
/// so gaps stay gaps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Interpolation {
    /// The gate that the centre lies in.
    Nearest,
    /// Linear in beam and in range, between those of the four gates around the centre that have echoes.
    Bilinear,
}

/// How to grid. The default is RST's `make_grid -tl 60 -xtd`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridOptions {
    /// The length of a scan, or `None` to start one at each record that has its scan flag set.
    pub scan_s: Option<u32>,
    /// The time that each grid covers.
    pub interval_s: u32,
    /// The span of time to grid. The filter also reads a scan on either side of it.
    pub window: Window,

    /// The channel to grid, or `None` for both together.
    pub channel: Option<Channel>,
    /// The beams to leave out.
    pub excluded_beams: Vec<u16>,
    /// Whether to leave out records with a negative scan flag, which some modes set on a camping beam.
    pub skip_negative_scan_flags: bool,
    /// The gates to use.
    pub gates: Range<u16>,
    /// The least and greatest slant range of an echo that is used.
    pub range_km: [f64; 2],
    /// The kind of echo to use.
    pub scatter: Scatter,
    /// Whether the next four limits apply.
    pub bounded: bool,
    /// The least and greatest line-of-sight speed of an echo that is used.
    pub speed_m_s: [f64; 2],
    /// Likewise for its signal-to-noise ratio.
    pub power_db: [f64; 2],
    /// Likewise for its spectral width.
    pub width_m_s: [f64; 2],
    /// Likewise for the error of its velocity.
    pub velocity_error_m_s: [f64; 2],

    /// How many neighbours a gate needs.
    pub median_filter: MedianFilter,
    /// Whether to filter each scan without those on either side. Only a beam that is sounded several
    /// times a scan then has enough neighbours.
    pub single_scan: bool,
    /// Whether power and width get true medians. If not, they are put in order of velocity, as in RST.
    pub independent_medians: bool,
    /// Whether to leave out the scans around a change in where a beam's gates are.
    pub steady_only: bool,
    /// With `steady_only`, a change in a beam's frequency of more than this also counts.
    pub max_frequency_change_khz: Option<u32>,
    /// Whether a beam's gates, frequency and noise are those of its first record in the middle scan.
    /// If not, they are the mean over all three scans.
    pub middle_scan_settings: bool,

    /// The height that echoes are taken to come from.
    pub heights: HeightModel,
    /// The coordinates of the cells.
    pub coordinates: Coordinates,
    /// The height of a cell, from 0.1° to 5°. A whole number of them must make 90°.
    pub resolution_deg: f64,
    /// How to resample each scan at the cells' centres, or `None` to average the gates in each cell.
    pub interpolation: Option<Interpolation>,
    /// Whether to add the radar's own motion as the Earth turns.
    pub inertial: bool,

    /// Whether to store powers and widths as well as velocities.
    pub extended: bool,
    /// The channel number to store, in place of that of `channel`.
    pub channel_label: Option<i16>,
    /// Whether to raise the [`Tally`](super::Tally) as a warning even if there are vectors.
    pub explain: bool,
    /// About how many records are gridded at once; by default, what suits the device. It changes no result.
    pub batch_records: Option<usize>,
    /// The day that a run is gridding, if its records run on from the day before or into the next. Its
    /// intervals must meet theirs, so they are set by the clock, and not by the first scan.
    #[doc(hidden)]
    pub joined_day: Option<Time>,
}

impl Default for GridOptions {
    fn default() -> Self {
        Self {
            scan_s: Some(60),
            interval_s: 120,
            window: Window::default(),
            channel: None,
            excluded_beams: Vec::new(),
            skip_negative_scan_flags: false,
            gates: 0..u16::MAX,
            range_km: UNLIMITED,
            scatter: Scatter::default(),
            bounded: true,
            speed_m_s: [35.0, 2500.0],
            power_db: [3.0, 60.0],
            width_m_s: [10.0, 1000.0],
            velocity_error_m_s: [0.0, 200.0],
            median_filter: MedianFilter::default(),
            single_scan: false,
            independent_medians: false,
            steady_only: true,
            max_frequency_change_khz: None,
            middle_scan_settings: false,
            heights: HeightModel::default(),
            coordinates: Coordinates::default(),
            resolution_deg: 1.0,
            interpolation: None,
            inertial: false,
            extended: true,
            channel_label: None,
            explain: false,
            batch_records: None,
            joined_day: None,
        }
    }
}

impl GridOptions {
    fn bounds(&self) -> Option<[[f64; 2]; 4]> {
        self.bounded.then_some([self.speed_m_s, self.power_db, self.width_m_s, self.velocity_error_m_s])
    }

    pub(crate) fn limits(&self) -> Limits {
        // Rounded inwards, a limit keeps just the values of `f32` that it would keep as it is.
        let round_up = |limit: f64| {
            if f64::from(limit as f32) < limit { (limit as f32).next_up() } else { limit as f32 }
        };
        let bounds = self.bounds().unwrap_or([UNLIMITED; 4]);
        Limits {
            least: bounds.map(|[least, _]| round_up(least)),
            most: bounds.map(|[_, most]| -round_up(-most)),
            range_km: self.range_km,
            gates: Span::new(self.gates.start.into(), self.gates.len()),
            excluded_ground_flag: match self.scatter {
                Scatter::Ground => 0,
                Scatter::Ionospheric => 1,
                Scatter::Both => 2,
            },
        }
    }

    /// The limits as a grid stores them, which is as zeros if there are none.
    pub(super) fn stored_bounds(&self) -> Bounds {
        let mut bounds = Bounds::default();
        [bounds.speed_m_s, bounds.power_db, bounds.width_m_s, bounds.velocity_error_m_s] =
            self.bounds().unwrap_or_default().map(|pair| pair.map(|limit| limit as f32));
        bounds
    }

    pub(super) fn stored_channel(&self) -> i16 {
        self.channel_label.unwrap_or(match self.channel {
            None => 0,
            Some(Channel::A) => 1,
            Some(Channel::B) => 2,
        })
    }

    pub(super) fn method(&self) -> Method {
        Method {
            threshold: self.median_filter.threshold(),
            sorts_each_field: self.independent_medians.into(),
        }
    }

    /// How long after its first record a radar's first grid starts, as far as the options tell.
    #[doc(hidden)]
    pub fn lead_s(&self) -> f64 {
        if self.single_scan { 0.0 } else { self.scan_s.map_or(0.0, f64::from) }
    }

    /// The start of the last interval to begin by `time`, of those that the clock sets. They are the
    /// ones that RST makes of a day which starts at midnight.
    pub(crate) fn interval_by_clock(&self, time: Time) -> Time {
        let (lead_s, interval_s) = (self.lead_s(), f64::from(self.interval_s));
        Time::from_unix_s(lead_s + interval_s * ((time.unix_s() - lead_s) / interval_s).floor())
    }

    /// The start of an interval that a scan opens, and the time that decides whether it opens one.
    pub(super) fn place_scan(&self, start: Time, end: Time) -> (Time, Time) {
        if self.joined_day.is_none() {
            return (start, start.midpoint(end));
        }
        // A scan takes the first record after a pause, which must not move it.
        let length_s = (end - start).clamp(0.0, self.scan_s.unwrap_or(self.interval_s).into());
        let interval_start = self.interval_by_clock(start + length_s / 2.0);
        (interval_start, interval_start + f64::from(self.interval_s) / 2.0)
    }

    /// Refuses options that are outside their limits, as gridding itself does.
    pub fn check(&self) -> Result<()> {
        const DAY_S: u32 = 86_400;
        let mut lengths_s = self.scan_s.into_iter().chain([self.interval_s]);
        if let Some(seconds) = lengths_s.find(|seconds| !(1..=DAY_S).contains(seconds)) {
            return Err(Error::invalid(format!(
                "expected a scan or interval of 1 to {DAY_S} s, found {seconds}"
            )));
        }
        if self.bounds().iter().flatten().chain([&self.range_km]).flatten().any(|limit| limit.is_nan()) {
            return Err(Error::invalid("expected numbers for the limits on echoes, found NaN"));
        }
        Lattice::new(self.resolution_deg)?;
        self.heights.check()
    }
}
