//! Fitting batches of one radar's records, by whichever algorithm and on whichever device.

use std::sync::Arc;

use superdarn_core::device::{Device, DeviceError, Mirrored};
use superdarn_core::pool::Pool;
use superdarn_core::records::{Fitacf, Origin, Rawacf};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result};
use superdarn_kernels::fitting::{GateFit, MAX_PULSES};

use super::fitacf::{self, Version};
use super::station::Station;
use super::{Algorithm, FitOptions, Products, lmfit2};
use crate::{Context, batching};

/// Makes a stream's [`Fitter`] when its first usable record arrives.
pub struct LazyFitter {
    options: FitOptions,
    context: Context,
    made: Option<Arc<Fitter>>,
}

impl LazyFitter {
    pub fn new(options: &FitOptions, context: &Context) -> Self {
        Self { options: options.clone(), context: context.clone(), made: None }
    }

    /// The fitter, if there has been a first record.
    pub fn made(&self) -> Option<Arc<Fitter>> {
        self.made.clone()
    }

    /// The fitter, if the record passes its [`check`](Fitter::check).
    pub fn admit(&mut self, record: &Rawacf) -> Result<Arc<Fitter>> {
        let fitter = self.made().map_or_else(|| self.make(record).map(Arc::new), Ok)?;
        fitter.check(record)?;
        Ok(Arc::clone(self.made.insert(fitter)))
    }

    fn make(&self, first: &Rawacf) -> Result<Fitter> {
        Ok(Fitter {
            algorithm: self.options.algorithm,
            station: Station::new(&first.sounding, &self.options, self.context.tables())?,
            origin: Origin::now(self.options.command.clone()),
            context: self.context.clone(),
            workspaces: Pool::default(),
        })
    }
}

/// Fits the records of one radar. Threads share it.
pub struct Fitter {
    algorithm: Algorithm,
    station: Station,
    origin: Origin,
    context: Context,
    workspaces: Pool<Workspace>,
}

/// What one thread keeps from batch to batch.
#[derive(Default)]
struct Workspace {
    fits: Vec<Fitacf>,
    fitacf: fitacf::Workspace,
    lmfit2: lmfit2::Workspace,
}

/// What an algorithm is given: records, and for each a fit that has its sounding and no more.
pub(super) struct Job<'a> {
    pub station: &'a Station,
    pub records: &'a [Rawacf],
    pub fits: &'a mut [Fitacf],
}

impl Fitter {
    /// Checks that a record can be fitted. The limits are several times what any radar uses.
    pub fn check(&self, record: &Rawacf) -> Result<()> {
        let sounding = &record.sounding;
        let sample_separation_us = match self.algorithm {
            Algorithm::Fitacf2 => Version::Two.sample_separation_us(sounding),
            _ => sounding.sample_separation_us.into(),
        };
        check_sizes(record, sample_separation_us)?;
        self.station.check(sounding)?;
        if self.algorithm == Algorithm::Lmfit2 { lmfit2::check(record) } else { Ok(()) }
    }

    /// Fits records that passed [`check`](Self::check), and hands the fits to `done` in one or more runs.
    ///
    /// FITACF can take the lag products from a GPU, and the records then need only their soundings and
    /// lag-zero powers. On a GPU it also gives `done` the fit of every gate, still on the device.
    pub fn fit(
        &self,
        records: &[Rawacf],
        products: Option<&Products>,
        mut done: impl FnMut(&mut [Fitacf], Option<Mirrored<GateFit>>) -> Result<()>,
    ) -> Result<()> {
        let mut workspace = self.workspaces.take();
        let mut work = |records: &[Rawacf], device: &Device| {
            let (fits, resident) =
                Stage::Fit.time(|| self.fit_on(device, records, products, &mut workspace))?;
            Stage::Fit.count(records.len());
            self.warn_of(records);
            done(&mut workspace.fits[..fits], resident)
        };
        match products {
            Some(products) => work(records, &products.device),
            None => batching::shrinking(records, self.context.next_device(), work),
        }
    }

    /// Returns the number of fits, which are the first in the workspace.
    fn fit_on(
        &self,
        device: &Device,
        records: &[Rawacf],
        products: Option<&Products>,
        Workspace { fits, fitacf, lmfit2 }: &mut Workspace,
    ) -> Result<(usize, Option<Mirrored<GateFit>>), DeviceError> {
        fits.resize_with(records.len().max(fits.len()), Fitacf::default);
        records.iter().zip(&mut *fits).for_each(|(record, fit)| self.begin(record, fit));
        let job = Job { station: &self.station, records, fits: &mut fits[..records.len()] };
        let version = match self.algorithm {
            Algorithm::Fitacf3 => Version::Three,
            Algorithm::Fitacf2 => Version::Two,
            Algorithm::Lmfit2 => return Ok((lmfit2.fit(job, device)?, None)),
        };
        Ok((records.len(), fitacf.fit(version, job, products, device)?))
    }

    /// Makes `fit` the record's fit with no echoes yet, reusing its memory.
    fn begin(&self, record: &Rawacf, fit: &mut Fitacf) {
        fit.sounding.clone_from(&record.sounding);
        fit.sounding.normalise();
        fit.sounding.origin.clone_from(&self.origin);
        fit.lag0_power_db.clear();
        fit.echoes.clear();
        fit.elevations.clear();
        fit.cross_echoes.clear();
    }

    fn warn_of(&self, records: &[Rawacf]) {
        let warn = |message: &dyn Fn() -> String, test: &dyn Fn(&Rawacf) -> bool| {
            if let count @ 1.. = records.iter().filter(|record| test(record)).count() {
                self.context.warn(message(), count as u64);
            }
        };
        let number = self.station.number;
        warn(&|| "some lag-zero powers are NaN or infinite, and so are their fits".into(), &|record| {
            record.lag0_power.iter().fold(false, |any, power| any | !power.is_finite())
        });
        warn(
            &|| {
                format!(
                    "other radars' records were fitted with the hardware of station {number}, which came first"
                )
            },
            &|record| record.sounding.station != number,
        );
        warn(
            &|| {
                format!(
                    "station {number} has no tdiff by that method for some times, channels or frequencies, so their elevations use the fixed one"
                )
            },
            &|record| self.station.lacks_calibration(&record.sounding),
        );
    }
}

/// Checks that a record's arrays fit its settings, and that those are within what the fitters take.
pub(super) fn check_sizes(record: &Rawacf, sample_separation_us: i64) -> Result<()> {
    let sounding = &record.sounding;
    let limits = [
        ("nrang", i64::from(sounding.gates), 0..=4096),
        ("mplgs", sounding.lags.into(), 0..=1024),
        ("mplgexs", sounding.extended_lags.into(), 0..=1024),
        ("ptab", sounding.pulse_table.len() as i64, 0..=MAX_PULSES as i64),
        ("smsep", sample_separation_us, 1..=i16::MAX.into()),
    ];
    if let Some((field, found, allowed)) =
        limits.into_iter().find(|(_, found, allowed)| !allowed.contains(found))
    {
        return Err(Error::field(
            field,
            format!("expected {} to {}, found {found}", allowed.start(), allowed.end()),
        ));
    }
    record.check()
}
