//! The three things that a fit measures.

use superdarn_core::records::Echo;

/// One of an echo's fitted values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Quantity {
    /// Line-of-sight velocity, in m/s.
    #[default]
    Velocity,
    /// Signal-to-noise ratio, in dB.
    Power,
    /// Spectral width, in m/s.
    Width,
}

impl Quantity {
    /// Its value in an echo.
    pub fn of(self, echo: &Echo) -> f32 {
        match self {
            Self::Velocity => echo.velocity_m_s,
            Self::Power => echo.power_db,
            Self::Width => echo.width_m_s,
        }
    }

    pub(super) fn set(self, echo: &mut Echo, value: f32) {
        match self {
            Self::Velocity => echo.velocity_m_s = value,
            Self::Power => echo.power_db = value,
            Self::Width => echo.width_m_s = value,
        }
    }
}
