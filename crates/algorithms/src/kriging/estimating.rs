//! The kernel that estimates the flow at places, from one fit.

use superdarn_core::device::{Arg, Entry, Isa, Kernel, Launcher, Mirrored, Shape};
use superdarn_kernels::PTX;
use superdarn_kernels::kriging::{Component, Estimate, Place, QUANTITIES};
use superdarn_kernels::lanes::{Lanes, Task};

use super::{Fits, Result};
use crate::strips::{self, Strips};

/// The tiles that share each reading of a factor. A large one is too large for a core's cache, and these are not.
const CPU_TILES: usize = 3;
/// The places that a GPU solves together. Their covariances with the data take about 50 MB.
const GPU_PLACES: usize = 2048;

/// Writes an estimate for each place. It returns once they are on the host.
pub struct Estimating<'a> {
    pub fits: &'a Fits,
    pub problem: usize,
    pub places: &'a [Place],
    pub estimates: &'a mut [Estimate],
}

impl Kernel for Estimating<'_> {
    const NAME: &'static str = "kriging_estimates";

    fn cpu(self, isa: Isa) -> Result<()> {
        isa.run(self)
    }

    fn gpu(self, launcher: &Launcher<'_>) -> Result<()> {
        let Fits { covariance, layout, measurements, factors, summaries, .. } = self.fits;
        let (device, problem) = (launcher.device(), self.problem as u64);
        for (wanted, estimates) in self.places.chunks(GPU_PLACES).zip(self.estimates.chunks_mut(GPU_PLACES)) {
            let (mut places, rows) = (Mirrored::new(device, wanted.len()), QUANTITIES * wanted.len());
            let mut links = Mirrored::<f64>::new(device, rows * layout.columns());
            let mut found = Mirrored::new(device, wanted.len());
            places.overwrite()?.copy_from_slice(wanted);
            // SAFETY: these are the entry points' parameters, and they check their indices.
            unsafe {
                let arguments = [
                    Arg::value(covariance),
                    Arg::value(layout),
                    Arg::value(&problem),
                    Arg::read(measurements),
                    Arg::read(factors),
                    Arg::read(&places),
                    Arg::overwrite(&mut links),
                ];
                launcher.launch(Entry::new(PTX, "kriging_links"), Shape::items(rows), arguments)?;
                let arguments = [
                    Arg::value(layout),
                    Arg::value(&problem),
                    Arg::read(summaries),
                    Arg::read(&links),
                    Arg::overwrite(&mut found),
                ];
                launcher.launch(
                    Entry::new(PTX, "kriging_estimates"),
                    Shape::items(wanted.len()),
                    arguments,
                )?;
            }
            estimates.copy_from_slice(found.read()?);
        }
        Ok(())
    }
}

impl Task for Estimating<'_> {
    type Output = Result<()>;

    /// A tile has a place in each lane, and a vector for each quantity.
    #[inline(always)]
    fn run<L: Lanes>(self) -> Result<()> {
        let Fits { covariance, layout, counts, measurements, factors, summaries, .. } = self.fits;
        let measurements = &measurements.read()?[layout.measurements(self.problem)];
        let factor = Strips(&factors.read()?[self.problem * strips::len(layout.columns())..]);
        let surprises = &summaries.read()?[layout.summary(self.problem)][layout.columns()..];
        let columns = counts[self.problem].next_multiple_of(L::WIDTH);
        if columns == 0 {
            self.estimates.fill(Estimate::default());
            return Ok(());
        }
        let (mut tiles, together) = (Vec::new(), CPU_TILES * L::WIDTH);
        for (places, estimates) in self.places.chunks(together).zip(self.estimates.chunks_mut(together)) {
            tiles.resize(places.len().div_ceil(L::WIDTH) * columns, [L::zero(); QUANTITIES]);
            for (places, tile) in places.chunks(L::WIDTH).zip(tiles.chunks_exact_mut(columns)) {
                let places = in_lanes::<L>(places);
                for (index, links) in tile.iter_mut().enumerate() {
                    let flow = layout.sight::<f64>(measurements, index).splat().component;
                    *links = covariance.of_place(&places, &flow);
                }
            }
            factor.solve_tiles(&mut tiles, columns);
            for (estimates, tile) in estimates.chunks_mut(L::WIDTH).zip(tiles.chunks_exact(columns)) {
                sum(tile, surprises, estimates);
            }
        }
        Ok(())
    }
}

/// Sums a tile of solved links into an estimate for each lane.
#[inline(always)]
fn sum<L: Lanes>(tile: &[[L; QUANTITIES]], surprises: &[f64], estimates: &mut [Estimate]) {
    let (mut means, mut explained) = ([L::zero(); QUANTITIES], [L::zero(); QUANTITIES]);
    let mut between = L::zero();
    for (links, &surprise) in tile.iter().zip(surprises) {
        for (quantity, &link) in links.iter().enumerate() {
            means[quantity] = means[quantity] + link * surprise;
            explained[quantity] = explained[quantity] + link * link;
        }
        between = between + links[0] * links[1];
    }
    for (lane, estimate) in estimates.iter_mut().enumerate() {
        estimate.means = means.map(|sums| sums.lane(lane));
        estimate.explained = explained.map(|sums| sums.lane(lane));
        estimate.explained_between = between.lane(lane);
    }
}

/// Finds the stream function at some places, from one fit's weights.
pub struct Streams<'a> {
    pub fits: &'a Fits,
    pub problem: usize,
    pub places: &'a [Place],
}

impl Task for Streams<'_> {
    type Output = Result<Vec<f64>>;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Fits { covariance, layout, measurements, .. } = self.fits;
        let measurements = &measurements.read()?[layout.measurements(self.problem)];
        let (weights, mut streams) = (self.fits.get(self.problem)?.weights, Vec::new());
        for some in self.places.chunks(L::WIDTH) {
            let (places, mut sums) = (in_lanes::<L>(some), L::zero());
            for (index, &weight) in weights.iter().enumerate() {
                let flow = layout.sight::<f64>(measurements, index).splat().component;
                let [_, _, link] = covariance.of_place(&places, &flow);
                sums = sums + link * weight;
            }
            streams.extend((0..some.len()).map(|lane| sums.lane(lane)));
        }
        Ok(streams)
    }
}

/// The components of a place in each lane. The last place fills any lanes that are left.
#[inline(always)]
fn in_lanes<L: Lanes>(places: &[Place]) -> [Component<L>; 2] {
    let place = |lane: usize| &places[lane.min(places.len() - 1)];
    let mut components = [Component { point_km: [L::zero(); 3], across: [L::zero(); 3] }; 2];
    for (flow, component) in components.iter_mut().enumerate() {
        for axis in 0..3 {
            component.point_km[axis] = L::from_fn(|lane| place(lane).point_km[axis]);
            component.across[axis] = L::from_fn(|lane| place(lane).across[flow][axis]);
        }
    }
    components
}
