//! SuperDARN radar data to convection maps, with RST's numbers.
//!
//! Each stage is a function from an iterator of records to another: [`fit`], [`grid`], [`combine`]
//! and [`map`]. They work lazily, in batches, on rayon's threads and on the devices of a [`Context`].
//!
//! ```
//! use superdarn::{Context, Simulation};
//!
//! let context = Context::default();
//! let saskatoon = Simulation::default().rawacf(5, context.tables())?.map(Ok);
//!
//! let fits = superdarn::fit(saskatoon, &Default::default(), &context);
//! let grids = superdarn::grid([fits], &Default::default(), &context);
//! for map in superdarn::map(grids, &Default::default(), &context) {
//!     let map = map?;
//!     println!("{}: {:.0} kV", map.grid.start, map.potential_drop.value_v / 1e3);
//! }
//! # Ok::<(), superdarn::Error>(())
//! ```
//!
//! [`io::Reader`] is such an iterator over a file, and [`io::Writer`] writes one. A [`Pipeline`]
//! chains the stages over files, which is faster, since it decodes and encodes on every thread too.
//!
//! ```no_run
//! use superdarn::device::Placement;
//! use superdarn::io::{Tables, read_imf};
//! use superdarn::mapping::ImfSource;
//! use superdarn::{Context, Pipeline};
//!
//! let context = Context::new(Tables::find(None)?).on(Placement::Cpu.resolve(true)?);
//! let mut pipeline = Pipeline::new(context);
//! pipeline.map.imf = ImfSource::Samples(read_imf("imf.txt")?.into());
//! pipeline.run(&["rawacf/2018".into()], "out")?;
//! pipeline.context().take_warnings().iter().for_each(|warning| eprintln!("{warning}"));
//! # Ok::<(), superdarn::Error>(())
//! ```
//!
//! GPUs need the `cuda` feature; see [`device`]. Figures need the `plot` feature.

pub use superdarn_algorithms as algorithms;
pub use superdarn_analysis as analysis;
pub use superdarn_core::{Error, ErrorKind, Result};
pub use superdarn_core::{Hemisphere, Moment, Network, Radar, Site, Time, Timestamp, Window};
pub use superdarn_core::{device, records, tables, timing};
#[cfg(feature = "export")]
pub use superdarn_export as export;
pub use superdarn_io as io;
#[cfg(feature = "plot")]
pub use superdarn_plot as plot;
pub use superdarn_processing::*;
