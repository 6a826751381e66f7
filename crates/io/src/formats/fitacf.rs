//! The fitacf format.

use superdarn_core::records::{Echo, Elevation, Fitacf, Kind};
use superdarn_core::{Error, Result};

use super::layout::{row_count, wrong_length};
use super::{Format, sounding};
use crate::dmap::{Encoder, FieldSink, Fields};
use crate::legacy::Legacy;

scalars!(header, record: Fitacf {
    optional "algorithm" => record.algorithm,
    optional "fitacf.revision.major" => record.revision[0],
    optional "fitacf.revision.minor" => record.revision[1],
    optional "noise.sky" => record.sky_noise,
    optional "noise.lag0" => record.lag0_noise,
    optional "noise.vel" => record.noise_velocity_m_s,
    optional "tdiff" => record.delay_us,
});

columns!(echoes, echo: Echo {
    required "slist" => echo.gate,
    detail "nlag" => echo.lags,
    optional "qflg" => echo.quality_flag,
    optional "gflg" => echo.ground_flag,
    optional "p_l" => echo.power_db,
    detail "p_l_e" => echo.power_error_db,
    detail "p_s" => echo.gaussian_power_db,
    detail "p_s_e" => echo.gaussian_power_error_db,
    required "v" => echo.velocity_m_s,
    optional "v_e" => echo.velocity_error_m_s,
    optional "w_l" => echo.width_m_s,
    detail "w_l_e" => echo.width_error_m_s,
    detail "w_s" => echo.gaussian_width_m_s,
    detail "w_s_e" => echo.gaussian_width_error_m_s,
    detail "sd_l" => echo.power_misfit,
    detail "sd_s" => echo.gaussian_misfit,
    detail "sd_phi" => echo.phase_misfit,
});

columns!(elevations, elevation: Elevation {
    detail "phi0" => elevation.phase_rad,
    detail "phi0_e" => elevation.phase_error_rad,
    detail "elv" => elevation.angle_deg,
    detail "elv_fitted" => elevation.fitted_deg,
    detail "elv_error" => elevation.error_deg,
    detail "x_sd_phi" => elevation.phase_misfit,
});

// Fitters before FITACF 3 store these three runs in place of `elevations`.
columns!(cross_echoes, echo: Echo {
    detail "x_qflg" => echo.quality_flag,
    detail "x_gflg" => echo.ground_flag,
    detail "x_p_l" => echo.power_db,
    detail "x_p_l_e" => echo.power_error_db,
    detail "x_p_s" => echo.gaussian_power_db,
    detail "x_p_s_e" => echo.gaussian_power_error_db,
    detail "x_v" => echo.velocity_m_s,
    detail "x_v_e" => echo.velocity_error_m_s,
    detail "x_w_l" => echo.width_m_s,
    detail "x_w_l_e" => echo.width_error_m_s,
    detail "x_w_s" => echo.gaussian_width_m_s,
    detail "x_w_s_e" => echo.gaussian_width_error_m_s,
});

columns!(older_elevations, elevation: Elevation {
    detail "phi0" => elevation.phase_rad,
    detail "phi0_e" => elevation.phase_error_rad,
    detail "elv" => elevation.angle_deg,
    detail "elv_low" => elevation.low_deg,
    detail "elv_high" => elevation.high_deg,
});

columns!(cross_misfits, echo: Echo {
    detail "x_sd_l" => echo.power_misfit,
    detail "x_sd_s" => echo.gaussian_misfit,
    detail "x_sd_phi" => echo.phase_misfit,
});

impl Format for Fitacf {
    const KIND: Option<Kind> = Some(Kind::Fitacf);

    fn decode(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        sounding::read_scalars(&mut self.sounding, fields)?;
        header::read(self, fields)?;
        // Some programs leave the revision out, and the other fields must then show what the record is.
        if self.revision[0] == 0 && super::kind(fields) != Self::KIND {
            return Err(fields.missing("fitacf.revision.major"));
        }
        sounding::read_tables(&mut self.sounding, fields)?;
        match fields.array::<f32>("pwr0") {
            Some(powers) => powers.copy_to(&mut self.lag0_power_db),
            None => self.lag0_power_db.clear(),
        }
        // Files without quality flags list only the gates that have a fit.
        let mut blank = Echo::default();
        blank.quality_flag = 1;
        self.echoes.clear();
        self.echoes.resize(row_count::<i16>(fields, "slist"), blank);
        echoes::read(&mut self.echoes, fields)?;
        read_interferometer(self, fields)?;
        fields.take_rest(&mut self.extra)?;

        let gates = self.lag0_power_db.len().max(self.sounding.gates.max(0) as usize);
        match self.echoes.iter().find(|echo| echo.gate as usize >= gates) {
            Some(echo) => {
                Err(Error::field("slist", format!("gate {} is not among the record's {gates}", echo.gate)))
            }
            None => Ok(()),
        }
    }

    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        write(self, out)
    }

    fn adopt(&mut self, legacy: Legacy) -> Result<()> {
        match legacy {
            Legacy::Fitacf(record) => *self = record,
            other => return Err(Error::wrong_kind(Kind::Fitacf, other.kind())),
        }
        Ok(())
    }
}

pub fn write(record: &Fitacf, out: &mut impl FieldSink) -> Result<()> {
    for (name, len) in [("elv", record.elevations.len()), ("x_v", record.cross_echoes.len())] {
        if len != 0 && len != record.echoes.len() {
            return Err(wrong_length(name, record.echoes.len(), len));
        }
    }
    sounding::write_scalars(&record.sounding, &record.extra, out)?;
    header::write(record, out);
    sounding::write_other_scalars(&record.extra, out)?;
    sounding::write_tables(&record.sounding, out);
    out.array("pwr0", &[record.lag0_power_db.len()], &record.lag0_power_db);
    echoes::write(&record.echoes, out);
    if record.cross_echoes.is_empty() {
        elevations::write(&record.elevations, out);
    } else {
        cross_echoes::write(&record.cross_echoes, out);
        older_elevations::write(&record.elevations, out);
        cross_misfits::write(&record.cross_echoes, out);
    }
    out.arrays_of(&record.extra)
}

fn read_interferometer(record: &mut Fitacf, fields: &mut Fields<'_>) -> Result<()> {
    record.elevations.clear();
    record.cross_echoes.clear();
    if fields.has("phi0") || fields.has("elv") {
        record.elevations.resize(record.echoes.len(), Elevation::default());
    }
    if !fields.has("x_v") {
        return elevations::read(&mut record.elevations, fields);
    }
    record.cross_echoes.resize(record.echoes.len(), Echo::default());
    cross_echoes::read(&mut record.cross_echoes, fields)?;
    older_elevations::read(&mut record.elevations, fields)?;
    cross_misfits::read(&mut record.cross_echoes, fields)?;
    for (index, cross) in record.cross_echoes.iter_mut().enumerate() {
        cross.gate = record.echoes[index].gate;
        if let Some(elevation) = record.elevations.get_mut(index) {
            elevation.phase_misfit = cross.phase_misfit;
        }
    }
    Ok(())
}
