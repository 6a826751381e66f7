//! A few simulated records of each kind.

use std::sync::LazyLock;

use superdarn::io::{Record, Writer};
use superdarn::records::{Fitacf, Grid, Iqdat, Map, Rawacf};
use superdarn::{Context, Result, Simulation};

const SASKATOON: i16 = 5;

/// One for every input, so that the tables are parsed once.
pub static CONTEXT: LazyLock<Context> = LazyLock::new(Context::default);
pub static SAMPLES: LazyLock<Samples> = LazyLock::new(|| simulate().expect("the simulation runs"));

pub struct Samples {
    pub iqdats: Vec<Iqdat>,
    pub rawacfs: Vec<Rawacf>,
    /// Enough scans for some grids, of only a few beams.
    pub fits: Vec<Fitacf>,
    pub grids: Vec<Grid>,
    pub maps: Vec<Map>,
}

fn simulate() -> Result<Samples> {
    let (mut simulation, tables) = (Simulation::default(), CONTEXT.tables());
    simulation.scans = 7;
    let beams = simulation.rawacf(SASKATOON, tables)?.filter(|record| record.sounding.beam < 4);
    let fits: Vec<_> = superdarn::fit(beams.map(Ok), &Default::default(), &CONTEXT).collect::<Result<_>>()?;
    let grids = superdarn::grid([fits.iter().cloned().map(Ok)], &Default::default(), &CONTEXT);
    let grids: Vec<_> = grids.take(2).collect::<Result<_>>()?;
    let maps = superdarn::map(grids.iter().cloned().map(Ok), &Default::default(), &CONTEXT)
        .collect::<Result<_>>()?;
    let iqdats = simulation.iqdat(SASKATOON, tables)?.take(1).collect();
    Ok(Samples {
        iqdats,
        rawacfs: simulation.rawacf(SASKATOON, tables)?.take(2).collect(),
        fits,
        grids,
        maps,
    })
}

/// Records as DMAP.
pub fn encode(records: &[impl Record]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut writer = Writer::new(&mut bytes, "memory");
    records.iter().try_for_each(|record| writer.write(record))?;
    writer.finish()?;
    Ok(bytes)
}
