//! The gridder's median filter, with echoes for its output.

use superdarn_core::Result;
use superdarn_core::pool::Pool;
use superdarn_core::records::Fitacf;
use superdarn_kernels::grid::{self, Beam, Filter, FilterMemory, Median, Method, Support, TAIL_MARGIN};
use superdarn_kernels::lanes::{Isa, Lanes, Task};
use superdarn_kernels::{Span, narrow};

use super::rewrite;
use super::sliding::{Neighbour, slide};
use crate::{Context, MedianFilter};

/// Time for the scan before and the scan after, in modes of up to two minutes.
const REACH_S: f64 = 150.0;

/// Gives each echo the median velocity, power and width of those around it, or removes it if they are few.
///
/// The boxcar, its weights and its rejection of outliers are the gridder's. It has three gates of three
/// beams: on each, the record nearest in time and those before and after it, within 150 s. Unlike the
/// gridder, this takes a true median of each value, keeps channels apart, keeps ground scatter apart from
/// ionospheric, and adds no echo where there was none. An echo's other fields do not change.
pub fn boxcar<I>(
    records: I,
    filter: MedianFilter,
    context: &Context,
) -> impl Iterator<Item = Result<Fitacf>> + use<I>
where
    I: IntoIterator<Item = Result<Fitacf>>,
{
    let (method, isa) =
        (Method { threshold: filter.threshold(), sorts_each_field: 1 }, context.devices()[0].isa());
    let memories = Pool::<FilterMemory>::default();
    slide(records.into_iter(), REACH_S, context.clone(), move |fit, own, near| {
        if filter != MedianFilter::Off && !fit.echoes.is_empty() {
            filter_record(fit, own, near, method, isa, &mut memories.take());
        }
    })
}

fn filter_record(
    fit: &mut Fitacf,
    own: &Neighbour,
    near: &[&Neighbour],
    method: Method,
    isa: Isa,
    memory: &mut FilterMemory,
) {
    let mut kept = Vec::new();
    for is_ground in [false, true] {
        if fit.echoes.iter().any(|echo| (echo.ground_flag == 1) == is_ground) {
            let filtering = Filtering(Boxcar::new(method, fit, is_ground, own, near), memory);
            let (supports, medians) = isa.up_to_256_bits().run(filtering);
            kept.extend(apply(fit, is_ground, &supports, &medians));
        }
    }
    kept.sort_unstable();
    rewrite::keep(fit, &kept);
}

/// Gives the echoes of one kind their medians, and returns the indices of those that have one.
fn apply(fit: &mut Fitacf, is_ground: bool, supports: &[Support], medians: &[Median]) -> Vec<usize> {
    let mut kept = Vec::new();
    for (index, echo) in
        fit.echoes.iter_mut().enumerate().filter(|(_, echo)| (echo.ground_flag == 1) == is_ground)
    {
        let gate = echo.gate as usize;
        if echo.quality_flag == 1 && supports.get(gate).is_some_and(|support| support.samples > 0) {
            [echo.velocity_m_s, echo.power_db, echo.width_m_s] = medians[gate].value.map(narrow);
            kept.push(index);
        }
    }
    kept
}

/// One record's surroundings, as the kernel's arrays.
struct Boxcar {
    method: Method,
    beam: Beam,
    neighbours: Vec<grid::Neighbour>,
    present: Vec<u8>,
    samples: Vec<grid::Sample>,
}

impl Boxcar {
    fn new(method: Method, fit: &Fitacf, is_ground: bool, own: &Neighbour, near: &[&Neighbour]) -> Self {
        // Each row has an empty place before it.
        let gates = fit.sounding.gates.max(0) as usize;
        let len = 9 * (gates + 1) + 1 + TAIL_MARGIN;
        let (mut present, mut samples, mut neighbours) = (vec![0; len], vec![[0.0; 4]; len], Vec::new());
        let mut beam = Beam { medians: Span::new(0, gates), ..Beam::default() };
        for side in 0..3 {
            let number = i32::from(own.beam) + side as i32 - 1;
            let records: Vec<_> =
                near.iter().copied().filter(|record| i32::from(record.beam) == number).collect();
            // Among records that share its time, this one is its own nearest.
            let distance = |index: usize| {
                (records[index].time - own.time).abs() - f64::from(std::ptr::eq(records[index], own))
            };
            let middle = (0..records.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
            for (index, record) in records.iter().enumerate().take(middle + 2).skip(middle.saturating_sub(1))
            {
                let (row, is_current) = (1 + neighbours.len() * (gates + 1), u16::from(index == middle));
                for &(gate, [velocity, power, width], _) in
                    record.echoes.iter().filter(|&&(gate, _, flag)| gate < gates && (flag == 1) == is_ground)
                {
                    (present[row + gate], samples[row + gate]) = (1, [velocity, power, width, 0.0]);
                }
                neighbours.push(grid::Neighbour { row: row as u32, weight: 1 + is_current, is_current });
            }
            beam.is_edge |= u32::from(records.is_empty());
            beam.neighbours[side + 1] = neighbours.len() as u32;
        }
        Self { method, beam, neighbours, present, samples }
    }
}

struct Filtering<'a>(Boxcar, &'a mut FilterMemory);

impl Task for Filtering<'_> {
    type Output = (Vec<Support>, Vec<Median>);

    #[inline(always)]
    fn run<L: Lanes>(self) -> Self::Output {
        let Self(Boxcar { method, beam, neighbours, present, samples }, memory) = self;
        let (mut supports, mut medians) =
            (vec![Support::default(); beam.gates()], vec![Median::default(); beam.gates()]);
        let filter =
            Filter { method, beams: &[beam], neighbours: &neighbours, present: &present, samples: &samples };
        filter.all::<L>(memory, &mut supports, &mut medians);
        (supports, medians)
    }
}
