//! The kinds of figure.

mod acf;
mod fan;
mod gate_record;
mod grid;
mod map;
mod range_time;
mod spectrum;
mod summary;
mod timeline;
mod vectors;

pub use acf::{AcfPlot, acf};
pub use fan::{Coordinates, FanPlot, fan, fan_frames};
pub use grid::{GridPlot, grid, grid_frames};
pub use map::{MapPlot, Patch, map, map_frames};
pub use range_time::{RangeAxis, RangeTimePlot, range_time};
pub use spectrum::{SpectrumPlot, spectrum};
pub use summary::{SummaryPlot, summary};
