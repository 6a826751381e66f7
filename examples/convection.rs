//! From lag products to the potential across the polar cap: `cargo run --example convection`.
//!
//! The radars are simulated. For a real one, put `Reader::open("20180411.1800.00.sas.rawacf.bz2")?` in the
//! simulation's place.

use superdarn::mapping::ImfSource;
use superdarn::records::Imf;
use superdarn::{Context, FitOptions, GridOptions, MapOptions, Result, Simulation};

/// The station numbers of Saskatoon, Hankasalmi and Kodiak.
const STATIONS: [i16; 3] = [5, 10, 7];

fn main() -> Result<()> {
    let context = Context::default();

    // Every stage is a lazy iterator, so nothing is computed until the last loop.
    let mut radars = Vec::new();
    for station in STATIONS {
        let rawacfs = Simulation::default().rawacf(station, context.tables())?.map(Ok);
        let fits = superdarn::fit(rawacfs, &FitOptions::default(), &context);
        radars.push(superdarn::grid([fits], &GridOptions::default(), &context));
    }

    let mut options = MapOptions::default();
    options.imf = ImfSource::Fixed(Imf::new(0.0, 0.0, -4.0));
    for map in superdarn::map(superdarn::combine(radars), &options, &context) {
        let map = map?;
        let (vectors, drop_kv) = (map.grid.vectors.len(), map.potential_drop.value_v / 1e3);
        println!("{}: {drop_kv:.0} kV from {vectors} vectors", map.grid.start);
    }

    context.take_warnings().iter().for_each(|warning| eprintln!("warning: {warning}"));
    Ok(())
}
