//! FITACF 3 on a GPU: a batch of records packed into pinned arrays, and one launch.

use superdarn_core::device::{Arg, DeviceError, Entry, Launcher, Mirrored, Scope, Shape};
use superdarn_core::records::{Complex32, Fitacf};
use superdarn_kernels::fitacf3::GateFit;
use superdarn_kernels::fitacf3::batch::{PeriodPlace, ScratchSpace};
use superdarn_kernels::{PTX, Span};

use super::{Fitacf3, Workspace, constants, record};

/// Threads in a block, enough for the gates of most records at once.
const THREADS: u32 = 128;
/// A block takes this many records in turn, which keeps scratch memory to a few times the input.
const RECORDS_PER_BLOCK: usize = 4;

/// What a launch writes.
pub struct Results {
    noises: Mirrored<f32>,
    powers_db: Mirrored<f32>,
    gates: Mirrored<GateFit>,
}

impl Results {
    /// Queues the copies to the host, so that one wait serves them all.
    pub fn download(&self, scope: &Scope) -> Result<(), DeviceError> {
        scope.download(&self.noises)?;
        scope.download(&self.powers_db)?;
        scope.download(&self.gates)
    }

    /// Completes the records, and returns the gates' fits, which stay on the device as well.
    pub fn read(self, fits: &mut [Fitacf]) -> Result<Mirrored<GateFit>, DeviceError> {
        let (powers_db, gates, mut start) = (self.powers_db.read()?, self.gates.read()?, 0);
        for (fit, &noise) in fits.iter_mut().zip(self.noises.read()?) {
            let own = start..start + fit.sounding.gates as usize;
            start = own.end;
            fit.sky_noise = noise;
            fit.lag0_power_db.extend_from_slice(&powers_db[own.clone()]);
            gates[own].iter().enumerate().for_each(|(gate, result)| record::add_gate(fit, gate, result));
        }
        Ok(self.gates)
    }
}

pub fn launch(
    Fitacf3 { site, records, workspace }: Fitacf3<'_>,
    launcher: &Launcher<'_>,
) -> Result<(), DeviceError> {
    let (Workspace { modes, noise_biases, queued, .. }, device) = (workspace, launcher.device());
    let gate_count = records.iter().map(|raw| raw.sounding.gates as usize).sum();
    let product_count = records.iter().map(|raw| raw.acf.len() + raw.xcf.len()).sum();
    let mut periods = Mirrored::<PeriodPlace>::new(device, records.len());
    let mut lag0_power = Mirrored::<f32>::new(device, gate_count);
    let mut rows = Mirrored::<u16>::new(device, gate_count);
    let mut products = Mirrored::<Complex32>::new(device, product_count);

    let (mut by_lag_len, mut scratch_len) = (0, 0);
    let (mut gates, mut xcf) = (Span::default(), Span::default());
    let packed = (lag0_power.overwrite()?, rows.overwrite()?, products.overwrite()?);
    for (raw, period) in records.iter().zip(periods.overwrite()?) {
        gates = Span::new(gates.end as usize, raw.sounding.gates as usize);
        let acf = Span::new(xcf.end as usize, raw.acf.len());
        xcf = Span::new(acf.end as usize, raw.xcf.len());
        packed.0[gates.range()].copy_from_slice(&raw.lag0_power[..gates.range().len()]);
        record::find_rows(raw, &mut packed.1[gates.range()]);
        packed.2[acf.range()].copy_from_slice(&raw.acf);
        packed.2[xcf.range()].copy_from_slice(&raw.xcf);

        let (sounding, mode) = (constants::of(site, &raw.sounding, noise_biases), modes.place(&raw.sounding));
        *period =
            PeriodPlace { sounding, mode, gates, acf, xcf, has_xcf: (raw.sounding.xcf_flag != 0).into() };
        by_lag_len = by_lag_len.max(gates.range().len() * (mode.lags.range().len() + 1));
        scratch_len = scratch_len.max(modes.at(mode).scratch_len());
    }

    let (blocks, tables) = (records.len().div_ceil(RECORDS_PER_BLOCK), modes.resident());
    let mut by_lag = Mirrored::<Complex32>::new(device, 2 * blocks * by_lag_len);
    let mut scratch = Mirrored::<ScratchSpace>::new(device, blocks * THREADS as usize * scratch_len);
    let mut results = Results {
        noises: Mirrored::new(device, records.len()),
        powers_db: Mirrored::new(device, gate_count),
        gates: Mirrored::new(device, gate_count),
    };
    let by_lag_len = by_lag_len as u64;
    let arguments = [
        Arg::read(&periods),
        Arg::read(&tables.lags),
        Arg::read(&tables.overlaps),
        Arg::read(&tables.listening),
        Arg::read(&lag0_power),
        Arg::read(&rows),
        Arg::read(&products),
        Arg::value(&by_lag_len),
        Arg::overwrite(&mut by_lag),
        Arg::overwrite(&mut scratch),
        Arg::overwrite(&mut results.noises),
        Arg::overwrite(&mut results.powers_db),
        Arg::overwrite(&mut results.gates),
    ];
    // SAFETY: these are the entry point's parameters, and each period has gates of its own.
    unsafe { launcher.launch(Entry::new(PTX, "fitacf3"), Shape::blocks(blocks, THREADS), arguments)? };
    *queued = Some(results);
    Ok(())
}
