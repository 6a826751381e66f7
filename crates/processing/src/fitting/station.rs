//! The radar whose records are being fitted: its hardware and its calibrations.

use std::sync::Arc;

use superdarn_core::records::Sounding;
use superdarn_core::{Error, Network, Result, Site};
use superdarn_io::{Calibration, Tables};

use super::{ElevationFormula, FitOptions};

/// A radar as it was at the first record of a stream. RST does not look again.
pub struct Station {
    pub number: i16,
    pub site: Site,
    pub elevation: ElevationFormula,
    network: Arc<Network>,
    fixed_delay_us: Option<f64>,
    /// The calibrations by the method that was asked for, if one was.
    calibrations: Option<Vec<Calibration>>,
}

impl Station {
    pub fn new(first: &Sounding, options: &FitOptions, tables: &Tables) -> Result<Self> {
        // A fault in a table is not the record's, and skipping the record would not get round it.
        let network = tables.network().map_err(Error::invalid)?;
        let radar = network.radar(first.station)?;
        let site = *radar.site(first.time.time().whole_second())?;
        let calibrations = options.delay_method.map(|method| tables.calibrations(&radar.code, method));
        Ok(Self {
            number: first.station,
            site,
            elevation: options.elevation,
            fixed_delay_us: options.delay_us,
            calibrations: calibrations.transpose().map_err(Error::invalid)?,
            network,
        })
    }

    /// Checks that a hardware file covers the record.
    pub fn check(&self, sounding: &Sounding) -> Result<()> {
        self.network.radar(sounding.station)?.site(sounding.time.time().whole_second()).map(drop)
    }

    /// The electrical delay between the arrays.
    pub fn delay_us(&self, sounding: &Sounding) -> f64 {
        let hardware = self.site.delay_us[usize::from(stereo_channel(sounding) >= 2)];
        self.calibrated_delay_us(sounding).or(self.fixed_delay_us).unwrap_or(hardware)
    }

    /// Whether a calibration was asked for, and none covers the record.
    pub fn lacks_calibration(&self, sounding: &Sounding) -> bool {
        self.calibrations.is_some() && self.calibrated_delay_us(sounding).is_none()
    }

    fn calibrated_delay_us(&self, sounding: &Sounding) -> Option<f64> {
        let (calibrations, time) = (self.calibrations.as_ref()?, sounding.time.time().whole_second());
        let covers = |row: &&Calibration| {
            row.channel == stereo_channel(sounding)
                && row.frequencies_khz.contains(&sounding.frequency_khz.into())
                && row.times.contains(&time)
        };
        calibrations.iter().find(covers).map(|row| row.delay_us)
    }
}

/// The channel, or 0 if there is no second one to be offset from.
fn stereo_channel(sounding: &Sounding) -> i16 {
    if sounding.stereo_offset_us == 0 { 0 } else { sounding.channel }
}
