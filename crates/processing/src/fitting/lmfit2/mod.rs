//! LMFIT2: the host chooses each gate's lags, the kernel fits them, and the host makes the records.

use superdarn_core::device::{Arg, Device, DeviceError, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_core::records::Rawacf;
use superdarn_core::{Error, Result};
use superdarn_kernels::PTX;
use superdarn_kernels::lanes::{Lanes, Task};
use superdarn_kernels::lmfit2::{Board, Fit, Gate, Sample, fit_all};

use super::fitter::Job;

mod batch;
mod record;
mod sequence;

use batch::Batch;

const LIGHT_M_S: f64 = 299_792_458.0;
/// The widest span of lags, in lag units, which a fit's time goes with. Sixteen-pulse sequences reach 1495.
const MAX_LAG_SPAN: i32 = 2048;
/// One warp, which has a thread for each start.
const THREADS: u32 = 32;

/// What one thread keeps from batch to batch.
#[derive(Default)]
pub struct Workspace {
    results: Mirrored<Fit>,
}

pub fn check(record: &Rawacf) -> Result<()> {
    match sequence::lag_span(&record.sounding) {
        (earliest, latest) if latest - earliest > MAX_LAG_SPAN => Err(Error::field(
            "ltab",
            format!("expected lags within {MAX_LAG_SPAN} units of each other, found {earliest} to {latest}"),
        )),
        _ => Ok(()),
    }
}

impl Workspace {
    /// Completes the fits, moves those that are to be written to the front, and returns their number.
    pub fn fit(&mut self, job: Job<'_>, device: &Device) -> Result<usize, DeviceError> {
        let mut batch = Batch::new(job.records);
        let gates = Mirrored::from(batch.gates.clone());
        let samples = Mirrored::from(std::mem::take(&mut batch.samples));
        self.results.reset(device, gates.len());
        if !gates.is_empty() {
            device.scope(|scope| {
                scope.run(Lmfit2 { gates: &gates, samples: &samples, fits: &mut self.results })
            })?;
        }
        let (results, mut kept) = (self.results.read()?, 0);
        for (index, (raw, &(noise, gates))) in job.records.iter().zip(&batch.records).enumerate() {
            // RST quirk (`LMFIT2`): a record in which no gate has any power is left out.
            if raw.lag0_power[..raw.sounding.gates as usize].iter().all(|&power| power == 0.0) {
                continue;
            }
            let echo = |at: usize| record::echo(batch.numbers[at], &batch.gates[at], &results[at]);
            job.fits[index].echoes.extend(gates.range().map(echo));
            record::complete(&mut job.fits[index], raw, noise, job.station);
            job.fits.swap(kept, index);
            kept += 1;
        }
        Ok(kept)
    }
}

struct Lmfit2<'a> {
    gates: &'a Mirrored<Gate>,
    samples: &'a Mirrored<Sample>,
    fits: &'a mut Mirrored<Fit>,
}

impl Task for Lmfit2<'_> {
    type Output = Result<(), DeviceError>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        fit_all::<L>(self.gates.read()?, self.samples.read()?, self.fits.overwrite()?);
        Ok(())
    }
}

impl Kernel for Lmfit2<'_> {
    const NAME: &'static str = "lmfit2";

    fn cpu(self, isa: Isa) -> Result<(), DeviceError> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<(), DeviceError> {
        let terms = self.gates.read()?.iter().map(|gate| gate.terms as usize).max();
        let shared_bytes = Board::shared_bytes(terms.unwrap_or(0));
        if shared_bytes > launcher.max_shared_bytes() {
            return launcher.fall_back(self);
        }
        let shape = Shape::blocks(self.gates.len(), THREADS).with_shared_bytes(shared_bytes);
        let arguments = [Arg::read(self.gates), Arg::read(self.samples), Arg::overwrite(self.fits)];
        // SAFETY: these are the entry point's parameters, and it checks its indices.
        unsafe { launcher.launch(Entry::new(PTX, "lmfit2"), shape, arguments) }
    }
}
