//! From the kernels' plain results to records.

use superdarn_core::records::{Echo, Elevation, Fitacf};
use superdarn_kernels::fitting::{FITTED, GROUND, GateFit};

/// Adds a gate to the record, unless it was rejected. Version 2.5 has a separate fit of the XCF.
#[inline(always)]
pub fn add_gate(fit: &mut Fitacf, gate: usize, result: &GateFit, cross: Option<&GateFit>) {
    if result.flags & FITTED == 0 {
        return;
    }
    let mut echo = echo_of(gate, result);
    (echo.quality_flag, echo.ground_flag) = (1, (result.flags & GROUND != 0).into());
    // RST quirk (`set_nump`): the count passes through a `char`, so more than 127 lags wrap.
    echo.lags = (result.lags as i8).into();
    fit.echoes.push(echo);
    if fit.sounding.xcf_flag == 0 {
        return;
    }
    let mut elevation = Elevation::default();
    [elevation.phase_rad, elevation.phase_error_rad] = cross.unwrap_or(result).cross_phase_rad;
    if let Some(cross) = cross {
        let mut echo = echo_of(gate, cross);
        (echo.quality_flag, elevation.phase_misfit) = (cross.flags as i8, echo.phase_misfit);
        [elevation.angle_deg, elevation.low_deg, elevation.high_deg] = cross.elevation_deg;
        fit.cross_echoes.push(echo);
    } else {
        [.., elevation.phase_misfit] = result.misfits;
        [elevation.angle_deg, elevation.fitted_deg, elevation.error_deg] = result.elevation_deg;
    }
    fit.elevations.push(elevation);
}

#[inline(always)]
fn echo_of(gate: usize, result: &GateFit) -> Echo {
    let mut echo = Echo::default();
    echo.gate = gate as i16;
    [echo.velocity_m_s, echo.velocity_error_m_s] = result.velocity_m_s;
    [echo.power_db, echo.power_error_db] = result.power_db;
    [echo.width_m_s, echo.width_error_m_s] = result.width_m_s;
    [echo.gaussian_power_db, echo.gaussian_power_error_db] = result.gaussian_power_db;
    [echo.gaussian_width_m_s, echo.gaussian_width_error_m_s] = result.gaussian_width_m_s;
    [echo.power_misfit, echo.gaussian_misfit, echo.phase_misfit, _] = result.misfits;
    echo
}
