//! Rawacf to fitacf: velocity, spectral width, power and elevation for each range gate.

use std::sync::Arc;

use superdarn_core::device::{Device, DeviceError, Isa, Kernel, Launcher, Mirrored};
use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::{Fitacf, Origin, Rawacf, Sounding, Text};
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Result, Site, Time};
use superdarn_kernels::fitacf3::GateFit;

use crate::{Context, batching};

mod constants;
mod cpu;
mod gpu;
mod mode;
mod record;

/// Records in a batch for a CPU thread, which should stay in its cache.
const CPU_BATCH_RECORDS: usize = 16;
/// Records in a batch for a GPU, which needs thousands to be kept busy.
const GPU_BATCH_RECORDS: usize = 2048;
/// The size of an ordinary record, for sizing batches.
const RECORD_BYTES: usize = 32 << 10;

/// How to fit. The default is RST's `make_fit -fitacf3`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FitOptions {
    /// What the records say that they were made by (DMAP `origin.command`).
    pub command: Text,
    /// About how many records are fitted at once; by default, what suits the device. It changes no result.
    pub batch_records: Option<usize>,
}

/// Fits each record with FITACF 3.
///
/// As in RST, the hardware is that of the first record. A record that cannot be fitted gives an
/// error in its place, and the others go on.
pub fn fit<I: IntoIterator<Item = Result<Rawacf>>>(
    records: I,
    options: &FitOptions,
    context: &Context,
) -> impl Iterator<Item = Result<Fitacf>> + use<I> {
    let checked = records.into_iter().zip(1..).map(|(record, number)| {
        record.and_then(|record| check(&record).map(|()| record).map_err(|error| error.at_record(number)))
    });
    let mut first = LazyFitter::new(options, context);
    let jobs = batching::batches(checked, batch_records(options, context))
        .map(move |batch| batch.and_then(|batch| Ok((first.get(&batch[0].sounding)?, batch))));
    batching::flatten(ordered_map(jobs, |job: Result<_>| {
        let ((fitter, records), mut all): ((Arc<Fitter>, Vec<_>), _) = (job?, Vec::new());
        fitter.fit(&records, |fits, _| {
            all.extend(fits.iter_mut().map(std::mem::take));
            Ok(())
        })?;
        Ok(all)
    }))
}

fn batch_records(options: &FitOptions, context: &Context) -> usize {
    // With scratch memory and results, a record takes several times its size.
    let on_gpu = |bytes| GPU_BATCH_RECORDS.min(bytes / (6 * RECORD_BYTES));
    options.batch_records.unwrap_or(context.gpu_bytes_per_batch().map_or(CPU_BATCH_RECORDS, on_gpu)).max(1)
}

/// The size of batch to read from a file, if not the reader's own.
pub(crate) fn batch_bytes(options: &FitOptions, context: &Context) -> Option<usize> {
    let is_set = options.batch_records.is_some() || context.gpu_bytes_per_batch().is_some();
    is_set.then(|| batch_records(options, context).saturating_mul(RECORD_BYTES))
}

/// Checks that a record can be fitted. The limits are several times what any radar uses.
pub(crate) fn check(record: &Rawacf) -> Result<()> {
    let sounding = &record.sounding;
    let limits = [
        ("nrang", i64::from(sounding.gates), 0..=4096),
        ("mplgs", sounding.lags.into(), 0..=1024),
        ("mplgexs", sounding.extended_lags.into(), 0..=1024),
        ("ptab", sounding.pulse_table.len() as i64, 0..=128),
        ("smsep", sounding.sample_separation_us.into(), 1..=i16::MAX.into()),
    ];
    match limits.into_iter().find(|(_, found, allowed)| !allowed.contains(found)) {
        Some((field, found, allowed)) => Err(Error::field(
            field,
            format!("expected {} to {}, found {found}", allowed.start(), allowed.end()),
        )),
        None => record.check(),
    }
}

/// Makes a stream's [`Fitter`] when its first record arrives.
pub(crate) struct LazyFitter {
    command: Text,
    context: Context,
    made: Option<Arc<Fitter>>,
}

impl LazyFitter {
    pub fn new(options: &FitOptions, context: &Context) -> Self {
        Self { command: options.command.clone(), context: context.clone(), made: None }
    }

    /// The fitter, if there has been a first record.
    pub fn made(&self) -> Option<Arc<Fitter>> {
        self.made.clone()
    }

    pub fn get(&mut self, first: &Sounding) -> Result<Arc<Fitter>> {
        if let Some(fitter) = self.made() {
            return Ok(fitter);
        }
        let site =
            *self.context.tables().network()?.radar(first.station)?.site(first.time.time().whole_second())?;
        let mut origin = Origin::default();
        (origin.code, origin.command) = (1, self.command.clone());
        origin.time = Time::now().to_asctime().as_str().into();
        let (station, algorithm, context) = (first.station, "fitacf3".into(), self.context.clone());
        let fitter = Fitter { station, site, origin, algorithm, context, workspaces: Pool::default() };
        Ok(Arc::clone(self.made.insert(Arc::new(fitter))))
    }
}

/// Fits the records of one radar. Threads share it.
pub(crate) struct Fitter {
    station: i16,
    site: Site,
    origin: Origin,
    algorithm: Text,
    context: Context,
    workspaces: Pool<Workspace>,
}

/// What one thread keeps from batch to batch.
#[derive(Default)]
struct Workspace {
    modes: mode::Modes,
    noise_biases: constants::NoiseBiases,
    fits: Vec<Fitacf>,
    /// The results of a launch, until they are read.
    queued: Option<gpu::Results>,
}

impl Fitter {
    /// Fits records that passed [`check`], and hands the fits to `done` in one or more runs.
    ///
    /// After a GPU, `done` also gets the fit of every gate of those records, still on the device.
    pub fn fit(
        &self,
        records: &[Rawacf],
        mut done: impl FnMut(&mut [Fitacf], Option<Mirrored<GateFit>>) -> Result<()>,
    ) -> Result<()> {
        let (device, mut workspace) = (self.context.next_device(), self.workspaces.take());
        self.warn_of(records);
        Stage::Fit.count(records.len());
        batching::shrinking(records, device, |records, device| {
            let resident = Stage::Fit.time(|| self.fit_on(device, records, &mut workspace))?;
            done(&mut workspace.fits[..records.len()], resident)
        })
    }

    fn fit_on(
        &self,
        device: &Device,
        records: &[Rawacf],
        workspace: &mut Workspace,
    ) -> Result<Option<Mirrored<GateFit>>, DeviceError> {
        if workspace.fits.len() < records.len() {
            workspace.fits.resize_with(records.len(), Fitacf::default);
        }
        for (record, fit) in records.iter().zip(&mut workspace.fits) {
            record::begin(self, record, fit);
        }
        workspace.modes.trim();
        workspace.queued = None;
        device.scope(|scope| {
            scope.run(Fitacf3 { site: &self.site, records, workspace })?;
            workspace.queued.iter().try_for_each(|results| results.download(scope))
        })?;
        workspace.queued.take().map(|results| results.read(&mut workspace.fits[..records.len()])).transpose()
    }

    fn warn_of(&self, records: &[Rawacf]) {
        let count =
            |test: &dyn Fn(&Rawacf) -> bool| records.iter().filter(|record| test(record)).count() as u64;
        let not_finite =
            count(&|record| record.lag0_power.iter().fold(false, |any, power| any | !power.is_finite()));
        if not_finite > 0 {
            self.context.warn("some lag-zero powers are NaN or infinite, and so are their fits", not_finite);
        }
        let strangers = count(&|record| record.sounding.station != self.station);
        if strangers > 0 {
            let message = format!(
                "other radars' records were fitted with the hardware of station {}, which came first",
                self.station
            );
            self.context.warn(message, strangers);
        }
    }
}

struct Fitacf3<'a> {
    site: &'a Site,
    records: &'a [Rawacf],
    workspace: &'a mut Workspace,
}

impl Kernel for Fitacf3<'_> {
    const NAME: &'static str = "fitacf3";

    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        isa.run(self);
        Ok(())
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        gpu::launch(self, launcher)
    }
}
