//! Between records and the kernel's plain arrays.

use superdarn_core::records::{Echo, Elevation, Fitacf, Rawacf};
use superdarn_kernels::fitacf3::batch::NO_ROW;
use superdarn_kernels::fitacf3::{FITTED, GROUND, GateFit};

use super::{Fitter, constants};

/// Finds each gate's row of lag products. Where a gate is listed twice, the later row counts.
pub fn find_rows(record: &Rawacf, rows: &mut [u16]) {
    rows.fill(NO_ROW);
    for (row, &gate) in (0..NO_ROW).zip(&record.gates) {
        if let Some(slot) = rows.get_mut(gate as usize) {
            *slot = row;
        }
    }
}

/// Makes `fit` the record's fit with no echoes yet, reusing its memory.
pub fn begin(fitter: &Fitter, record: &Rawacf, fit: &mut Fitacf) {
    let sounding = &mut fit.sounding;
    sounding.clone_from(&record.sounding);
    sounding.origin.clone_from(&fitter.origin);
    // RST quirks (`RadarParmDecode`): it holds `lvmax` in 16 bits, and trusts the pulse table over
    // `mppul` and `mplgs` over the lag table.
    sounding.max_noise = (sounding.max_noise as i16).into();
    sounding.pulses = sounding.pulse_table.len() as i16;
    let lag_rows =
        1 + if sounding.extended_lags == 0 { sounding.lags } else { sounding.extended_lags } as usize;
    if sounding.lag_table.len() != lag_rows {
        sounding.lag_table =
            sounding.lag_table.iter().copied().chain(std::iter::repeat([0; 2])).take(lag_rows).collect();
    }
    fit.algorithm.clone_from(&fitter.algorithm);
    fit.revision = [3, 0];
    fit.delay_us = constants::delay_us(&fitter.site, sounding) as f32;
    fit.lag0_power_db.clear();
    fit.echoes.clear();
    fit.elevations.clear();
}

/// Adds a gate to the record, unless it was rejected.
#[inline(always)]
pub fn add_gate(fit: &mut Fitacf, gate: usize, result: &GateFit) {
    if result.flags & FITTED == 0 {
        return;
    }
    let mut echo = Echo::default();
    (echo.gate, echo.quality_flag, echo.ground_flag) = (gate as i16, 1, (result.flags & GROUND != 0).into());
    // RST quirk (`set_nump`): the count passes through a `char`, so more than 127 lags wrap.
    echo.lags = (result.lags as i8).into();
    [echo.velocity_m_s, echo.velocity_error_m_s] = result.velocity_m_s;
    [echo.power_db, echo.power_error_db] = result.power_db;
    [echo.width_m_s, echo.width_error_m_s] = result.width_m_s;
    [echo.gaussian_power_db, echo.gaussian_power_error_db] = result.gaussian_power_db;
    [echo.gaussian_width_m_s, echo.gaussian_width_error_m_s] = result.gaussian_width_m_s;
    let mut elevation = Elevation::default();
    [echo.power_misfit, echo.gaussian_misfit, echo.phase_misfit, elevation.phase_misfit] = result.chi_squared;
    [elevation.phase_rad, elevation.phase_error_rad] = result.cross_phase_rad;
    [elevation.angle_deg, elevation.fitted_deg, elevation.error_deg] = result.elevation_deg;
    fit.echoes.push(echo);
    if fit.sounding.xcf_flag != 0 {
        fit.elevations.push(elevation);
    }
}
