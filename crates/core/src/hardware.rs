//! Where each radar stands and how it is built, by date.

use std::fmt;

use crate::{Error, ErrorKind, Result, Time};

/// The half of the globe that a radar or a map belongs to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Hemisphere {
    /// The Arctic.
    #[default]
    North,
    /// The Antarctic.
    South,
}

impl Hemisphere {
    /// The sign of its latitudes.
    pub fn sign(self) -> f64 {
        match self {
            Self::North => 1.0,
            Self::South => -1.0,
        }
    }
}

impl fmt::Display for Hemisphere {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::North => "north",
            Self::South => "south",
        })
    }
}

/// A radar's hardware over one span of time: one line of its `hdw.dat` file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Site {
    /// When this configuration began.
    pub since: Time,
    /// Geodetic latitude.
    pub latitude_deg: f64,
    /// Longitude, east of Greenwich.
    pub longitude_deg: f64,
    /// Height above sea level.
    pub altitude_m: f64,
    /// The direction that the array faces, clockwise from north.
    pub boresight_deg: f64,
    /// The angle from the boresight to the middle of the fan of beams.
    pub beam_offset_deg: f64,
    /// The angle between neighbouring beams.
    pub beam_separation_deg: f64,
    /// -1 if the receiver reverses Doppler shifts, and 1 if not.
    pub velocity_sign: f64,
    /// -1 if the arrays' cables are swapped, and 1 if not.
    pub phase_sign: f64,
    /// The electrical delay between the two arrays, for stereo channels A and B (`tdiff`).
    pub delay_us: [f64; 2],
    /// The interferometer's offset from the main array: along it, ahead of it and above it.
    pub interferometer_m: [f64; 3],
    /// The receiver's rise time.
    pub rise_time_us: f64,
    /// The step of the receiver's attenuator.
    pub attenuation_step_db: f64,
    /// The most range gates that it can record.
    pub gates: i32,
    /// The number of beams.
    pub beams: i32,
}

impl Site {
    /// The hemisphere that the radar stands in.
    pub fn hemisphere(&self) -> Hemisphere {
        if self.latitude_deg < 0.0 { Hemisphere::South } else { Hemisphere::North }
    }

    /// Whether its beams and gates lie where the other's do.
    pub fn has_view_of(&self, other: &Self) -> bool {
        let view = |site: &Self| {
            let beams = [site.boresight_deg, site.beam_offset_deg, site.beam_separation_deg];
            ([site.latitude_deg, site.longitude_deg], beams, site.beams, site.rise_time_us)
        };
        view(self) == view(other)
    }

    /// A beam's angle from the boresight.
    pub fn beam_angle_deg(&self, beam: i16) -> f64 {
        self.beam_separation_deg * (f64::from(beam) - (f64::from(self.beams) / 2.0 - 0.5))
            + self.beam_offset_deg
    }
}

/// One radar and its history.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Radar {
    /// The station number in its records (DMAP `stid`).
    pub station: i16,
    /// Its three-letter code.
    pub code: String,
    /// Its configurations, oldest first.
    pub sites: Vec<Site>,
    /// When a configuration began that is missing here, though another copy of its hardware file has it.
    pub outdated_since: Option<Time>,
}

impl Radar {
    /// The configuration in force at `time`.
    #[inline]
    pub fn site(&self, time: Time) -> Result<&Site> {
        self.sites.iter().take_while(|site| site.since <= time).last().ok_or_else(|| {
            let covers =
                self.sites.first().map_or("no dates".into(), |site| format!("{} onwards", site.since));
            Error::outside_table(time, format!("the hardware file hdw.dat.{}", self.code), covers)
        })
    }
}

/// Every radar that has a hardware file.
#[derive(Clone, Debug, Default)]
pub struct Network(Vec<Radar>);

impl Network {
    /// The radar with this station number.
    #[inline]
    pub fn radar(&self, station: i16) -> Result<&Radar> {
        self.0
            .iter()
            .find(|radar| radar.station == station)
            .ok_or_else(|| ErrorKind::UnknownStation { station }.into())
    }

    /// The radar with this code, in any letter case, or with this station number.
    pub fn named(&self, name: &str) -> Result<&Radar> {
        let name = name.trim();
        let is_it =
            |radar: &&Radar| radar.code.eq_ignore_ascii_case(name) || name.parse() == Ok(radar.station);
        self.0.iter().find(is_it).ok_or_else(|| Error::invalid(format!("no radar has the code `{name}`")))
    }

    /// All the radars.
    pub fn radars(&self) -> &[Radar] {
        &self.0
    }
}

impl FromIterator<Radar> for Network {
    /// Where two radars have one station number, the first is used.
    fn from_iter<I: IntoIterator<Item = Radar>>(radars: I) -> Self {
        Self(radars.into_iter().collect())
    }
}
