//! Which cell each gate lies in, worked out once for each beam and layout of gates.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use superdarn_algorithms::gates::{FieldDirection, FieldOfView};
use superdarn_core::device::Mirrored;
use superdarn_core::records::Vector;
use superdarn_core::{Error, Result, Site, Time};
use superdarn_kernels::Span;
use superdarn_kernels::grid::{Cell, Crossing, Member, Probe};

use super::cells::Lattice;
use super::coverage::Modes;
use super::probes::Prober;
use super::sight::{Frame, Layout, Sight};
use crate::Context;
use crate::coordinates::{COORDINATES_LAST_S, STALE_COORDINATES};
use crate::{Coordinates, GridOptions, HeightModel};

/// The most gates that are located for one radar. A day of many modes needs some ten thousand.
const MAX_LOCATED_GATES: usize = 1 << 20;

/// The cells as the kernels read them, in the order in which they were first seen.
#[derive(Default)]
pub struct CellTable {
    /// For each cell, a vector that has only its place.
    pub centres: Vec<Vector>,
    pub cells: Mirrored<Cell>,
    pub members: Mirrored<Member>,
    /// The same gates by their layout, as the CPU takes them.
    pub crossings: Vec<Vec<Crossing>>,
    /// Only if scans are interpolated.
    pub resampling: Option<ProbeTable>,
}

/// Where the cells' centres lie among the gates.
pub struct ProbeTable {
    /// Each cell's part of the probes.
    pub spans: Mirrored<Span>,
    pub probes: Mirrored<Probe>,
    /// For each layout, a number that those with the same ranges share.
    pub spacings: Mirrored<u32>,
}

/// The cells so far, in the order in which they were first seen.
#[derive(Default)]
struct SeenCells {
    indices: FxHashMap<i32, usize>,
    all: Vec<SeenCell>,
}

struct SeenCell {
    centre: Vector,
    members: Vec<Member>,
    probes: Vec<Probe>,
}

impl SeenCells {
    fn at(&mut self, centre: Vector) -> &mut SeenCell {
        let index = *self.indices.entry(centre.cell).or_insert_with(|| {
            self.all.push(SeenCell { centre, members: Vec::new(), probes: Vec::new() });
            self.all.len() - 1
        });
        &mut self.all[index]
    }
}

/// Every layout that a radar has used so far.
pub struct Geometry {
    site: Site,
    view: FieldOfView,
    heights: HeightModel,
    coordinates: Coordinates,
    frame: Frame,
    /// The time that the frame is for.
    epoch: Time,
    context: Context,
    /// The numbers of those with this site and frame.
    layouts: FxHashMap<Layout, u32>,
    pub modes: Modes,
    located_gates: usize,
    spacings: Vec<u32>,
    lattice: Lattice,
    prober: Option<Prober>,
    cells: SeenCells,
    table: Option<Arc<CellTable>>,
}

impl Geometry {
    /// As in RST, the coordinates are those of the midnight before the data start.
    pub fn new(site: &Site, data_start: Time, options: &GridOptions, context: &Context) -> Result<Self> {
        let (lattice, epoch) = (Lattice::new(options.resolution_deg)?, data_start.midnight());
        Ok(Self {
            site: *site,
            view: FieldOfView::new(site),
            heights: options.heights,
            coordinates: options.coordinates,
            frame: Frame::at(epoch, options.coordinates, context)?,
            epoch,
            context: context.clone(),
            layouts: FxHashMap::default(),
            modes: Modes::default(),
            located_gates: 0,
            spacings: Vec::new(),
            lattice,
            prober: options.interpolation.map(|interpolation| Prober::new(lattice, interpolation)),
            cells: SeenCells::default(),
            table: None,
        })
    }

    /// Goes on to a scan with this hardware and time. If its gates lie elsewhere, they are located afresh.
    ///
    /// RST fault (`make_grid`): the hardware and the coordinates of the first scan serve for all.
    pub fn follow(&mut self, site: &Site, time: Time) -> Result<()> {
        let effect = "records were placed with the first one's hardware, though theirs is another";
        if !site.has_view_of(&self.site) && !self.context.keeps_fault(effect, 0) {
            (self.site, self.view) = (*site, FieldOfView::new(site));
            self.layouts.clear();
        }
        if (time - self.epoch).abs() > COORDINATES_LAST_S && !self.context.keeps_fault(STALE_COORDINATES, 0) {
            self.epoch = time.midnight();
            self.frame = Frame::at(self.epoch, self.coordinates, &self.context)?;
            self.layouts.clear();
        }
        Ok(())
    }

    /// The number of a layout. A new one is located with the magnetic field of `time`.
    pub fn number(&mut self, layout: Layout, time: Time) -> Result<u32> {
        if let Some(&number) = self.layouts.get(&layout) {
            return Ok(number);
        }
        self.located_gates += usize::from(layout.gates);
        if self.located_gates > MAX_LOCATED_GATES {
            let message =
                format!("by {time}, changes of mode have put gates in over {MAX_LOCATED_GATES} places");
            return Err(Error::invalid(message));
        }
        let (number, igrf) = (self.modes.add(layout.beam), self.context.tables().igrf_13()?);
        let field = FieldDirection::new(&igrf, time.timestamp().year);
        let sight = Sight {
            layout,
            site: &self.site,
            number,
            heights: self.heights,
            frame: &self.frame,
            field: &field,
        };
        for gate in 0..layout.gates {
            let slant_range_km = self.view.slant_range_km(layout.first_gate_km, layout.gate_length_km, gate);
            let Some((place, member)) = sight.member(&self.view, gate, slant_range_km) else {
                self.context
                    .warn("some gates have no magnetic coordinates, and were left out of the grid", 0);
                continue;
            };
            self.cells.at(self.lattice.centre_of(place)).members.push(member);
        }
        if let Some(prober) = &mut self.prober {
            prober.probe(&sight, |centre, probe| self.cells.at(centre).probes.push(probe))?;
        }
        self.spacings
            .push(u32::from(layout.first_gate_km as u16) << 16 | u32::from(layout.gate_length_km as u16));
        self.layouts.insert(layout, number);
        self.table = None;
        Ok(number)
    }

    /// The cells so far. The table is shared, so that a GPU keeps it, until there is a new layout.
    pub fn table(&mut self) -> Arc<CellTable> {
        Arc::clone(self.table.get_or_insert_with(|| {
            let (mut cells, mut members, mut spans, mut probes) = (vec![], vec![], vec![], vec![]);
            let mut crossings = vec![Vec::new(); self.spacings.len()];
            for (index, cell) in self.cells.all.iter_mut().enumerate() {
                cell.members
                    .iter()
                    .for_each(|&member| crossings[member.geometry as usize].push((member, index)));
                cell.members.sort_by_key(|member| member.beam);
                cells.push(Cell { members: Span::new(members.len(), cell.members.len()) });
                members.extend_from_slice(&cell.members);
                spans.push(Span::new(probes.len(), cell.probes.len()));
                probes.extend_from_slice(&cell.probes);
            }
            crossings.iter_mut().for_each(|gates| gates.sort_by_key(|(member, _)| member.gate));
            let resampling = self.prober.is_some().then(|| ProbeTable {
                spans: spans.into(),
                probes: probes.into(),
                spacings: self.spacings.clone().into(),
            });
            let centres = self.cells.all.iter().map(|cell| cell.centre).collect();
            Arc::new(CellTable {
                centres,
                cells: cells.into(),
                members: members.into(),
                crossings,
                resampling,
            })
        }))
    }
}
