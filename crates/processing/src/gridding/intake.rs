//! The gridder's way in, for fits from a file, from memory or straight from the fitter.

use superdarn_core::device::Mirrored;
use superdarn_core::parallel::ordered_map;
use superdarn_core::pool::Pool;
use superdarn_core::records::Fitacf;
use superdarn_core::timing::Stage;
use superdarn_core::{Error, Network, Result};
use superdarn_io::source::{Batch, Place};
use superdarn_kernels::fitting::GateFit;
use superdarn_kernels::grid::Limits;

use super::options::GridOptions;
use super::rows::Rows;
use crate::{Context, batching};

/// The records that room is made for in a run.
const USUAL_RECORDS: usize = 64;

/// Makes fits into [`Rows`], keeping the echoes that are within the gridder's limits.
#[derive(Clone)]
pub struct Intake {
    limits: Limits,
    context: Context,
}

impl Intake {
    /// The way into a gridder with these options.
    pub fn new(options: &GridOptions, context: &Context) -> Self {
        Self { limits: options.limits(), context: context.clone() }
    }

    /// The rows of records that passed [`Rows::check`]. `resident` has the fits of all their gates.
    pub fn rows(&self, fits: &[Fitacf], resident: Option<Mirrored<GateFit>>, place: Place) -> Rows {
        let mut rows = Rows::new(fits.len(), resident, place);
        Stage::Grid.count(fits.len());
        Stage::Grid.time(|| fits.iter().for_each(|fit| rows.push(fit, &self.limits, &self.context)));
        rows
    }

    /// The rows of one input's batches, which threads decode. Damage is [skipped](Context::salvage).
    pub fn rows_of_batches<B>(&self, batches: B) -> impl Iterator<Item = Result<Rows>> + use<B>
    where
        B: Iterator<Item = Result<Batch<Fitacf>>>,
    {
        let (intake, slots) = (self.clone(), Pool::<Fitacf>::default());
        let rows = move |batch: Result<Batch<Fitacf>>| {
            let network = || intake.context.tables().network().map_err(Error::for_whole_file);
            match batch.and_then(|batch| Ok((batch, network()?))) {
                Ok((batch, network)) => {
                    Stage::Convert.time(|| intake.decode(batch, &network, &mut slots.take()))
                }
                Err(error) => vec![Err(error)],
            }
        };
        self.context.salvage(ordered_map(batches, rows).flatten())
    }

    /// The rows of each run of sound records, with each fault in its place. All pass through `slot`, which so stays
    /// in the nearest cache.
    fn decode(&self, mut batch: Batch<Fitacf>, network: &Network, slot: &mut Fitacf) -> Vec<Result<Rows>> {
        let check = |Fitacf { sounding, .. }: &Fitacf| {
            network.radar(sounding.station)?.site(sounding.time.time())?;
            Rows::check(sounding)
        };
        batch.skip_details();
        batching::count_decoded(&batch.place(), batch.len());
        let mut results = Vec::new();
        while !batch.is_empty() {
            let (place, mut rows, mut fault) = (batch.place(), None, None);
            while !batch.is_empty() && fault.is_none() {
                match batch.read(slot, check) {
                    Ok(()) => rows
                        .get_or_insert_with(|| {
                            Rows::new((batch.len() + 1).min(USUAL_RECORDS), None, place.clone())
                        })
                        .push(slot, &self.limits, &self.context),
                    Err(error) => fault = Some(error),
                }
            }
            Stage::Grid.count(rows.as_ref().map_or(0, |rows| rows.headers.len()));
            results.extend(rows.map(Ok).into_iter().chain(fault.map(Err)));
        }
        results
    }
}
