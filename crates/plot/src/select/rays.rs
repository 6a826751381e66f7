//! Fitacf records, cut down to what a figure shows.

use std::sync::Arc;

use superdarn_core::records::{Fitacf, Sounding};
use superdarn_core::{Result, Time};
use superdarn_processing::Context;
use superdarn_processing::location::{Beam, Locator};

use crate::{Ground, Parameter};

/// A record that is further than this from most of the others has a wrong date.
const WRONG_DATE_S: f64 = 366.0 * 86_400.0;

/// One beam's sounding.
pub struct Ray {
    pub sounding: Sounding,
    pub time: Time,
    pub sky_noise: f32,
    /// Where its gates are, if that was asked for.
    pub place: Option<Arc<Beam>>,
    /// For each parameter, the gates that have a value.
    pub cells: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub gate: u16,
    pub is_ground: bool,
    pub value: f32,
}

impl Cell {
    /// `None` if it is hidden, and otherwise the value to colour it by, which is `None` if it is grey.
    pub fn shade(self, ground: Ground) -> Option<Option<f64>> {
        match ground {
            Ground::Hide if self.is_ground => None,
            Ground::Grey if self.is_ground => Some(None),
            _ => Some(Some(self.value.into())),
        }
    }
}

impl Ray {
    /// Reads the records, and puts them in time order. Only those that are `wanted` get cells.
    ///
    /// With a locator, a record that cannot be placed is damage.
    pub fn read(
        records: &mut dyn Iterator<Item = Result<Fitacf>>,
        parameters: &[Parameter],
        wanted: &dyn Fn(&Sounding) -> bool,
        locator: Option<&Locator>,
        context: &Context,
    ) -> Result<Vec<Self>> {
        let rays = records.map(|record| {
            let record = record?;
            let place = locator.map(|locator| locator.beam(&record.sounding)).transpose()?;
            let cell = |(gate, value, is_ground): (i16, _, _)| Cell { gate: gate as u16, is_ground, value };
            let cells = parameters.iter().map(|parameter| parameter.values(&record).map(cell).collect());
            let cells = if wanted(&record.sounding) { cells.collect() } else { Vec::new() };
            let Fitacf { sounding, sky_noise, .. } = record;
            Ok(Self { time: sounding.time.time(), sounding, sky_noise, place, cells })
        });
        let mut rays = context.salvage(rays).collect::<Result<Vec<_>>>()?;
        rays.sort_by(|a, b| a.time.unix_s().total_cmp(&b.time.unix_s()));

        let (count, usual) = (rays.len(), rays.get(rays.len() / 2).map(|ray| ray.time).unwrap_or_default());
        rays.retain(|ray| (ray.time - usual).abs() < WRONG_DATE_S);
        if rays.len() < count {
            context
                .warn("records dated over a year from the rest were left out", (count - rays.len()) as u64);
        }
        Ok(rays)
    }

    /// When the integration ended, which is taken to be at least a second after it began.
    pub fn end(&self) -> Time {
        let Sounding { integration_s, integration_us, .. } = self.sounding;
        self.time + (f64::from(integration_s) + f64::from(integration_us) / 1e6).clamp(1.0, 120.0)
    }

    /// The cells of the parameter with this index.
    pub fn cells(&self, parameter: usize) -> &[Cell] {
        self.cells.get(parameter).map_or(&[], Vec::as_slice)
    }

    /// What decides whether it is embargoed.
    pub fn rights(&self) -> (i16, i16, Time) {
        (self.sounding.station, self.sounding.program, self.time)
    }
}
