//! What a command is given when it runs for a caller in the same process.

use std::sync::OnceLock;

use superdarn::location::Table;
use superdarn::plot::Figure;
use superdarn::{ErrorKind, Pipeline, Result};

/// The caller's pipeline, and the results that it takes in place of files.
pub struct Host {
    /// The caller reports what this finds, and can interrupt it.
    pub pipeline: Pipeline,
    pub takes_results: bool,
    pub table: OnceLock<Table>,
    pub figure: OnceLock<Figure>,
}

impl Host {
    pub fn new(pipeline: &Pipeline, takes_results: bool) -> Self {
        Self { pipeline: pipeline.clone(), takes_results, table: OnceLock::new(), figure: OnceLock::new() }
    }

    /// Keeps the tables as one, and returns the number of rows.
    pub fn take_tables(&self, tables: &mut dyn Iterator<Item = Result<Table>>) -> Result<u64> {
        let mut whole = tables.next().ok_or(ErrorKind::Empty)??;
        for table in tables {
            whole.append(table?)?;
        }
        Ok(self.table.get_or_init(|| whole).rows() as u64)
    }
}
