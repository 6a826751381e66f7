//! Located echoes, vectors and maps, as a table or in a file.

use std::io;
use std::path::Path;

use superdarn_core::Result;
use superdarn_export::{self as export, ExportOptions, Format};

use crate::settings::settings;
use crate::{Arrangement, Job, Locate, Operands, STANDARD, Select, Session, TableJob, TableStream};

/// How the echoes of an export are laid out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// A row for each.
    Standard,
    /// The same with the columns of APL's netCDF files.
    Apl,
    /// Along time, beam and gate.
    Scans,
}

settings! {
    /// Writes located data as CSV, Parquet or netCDF.
    pub struct Export {
        /// The file's format
        format: Option<Format> = otherwise("by the output's name, and csv for standard output");
        /// The shape of echoes, which may have the columns of APL's netCDF files, or lie along time, beam and gate
        layout: Layout = default("standard");
    }
    and { select: Select, locate: Locate }
}

impl Job for Export {
    const NAME: &'static str = "export";
    const OPERANDS: Operands = Operands::many(
        "Fitacf, snd, grid or map files of one kind, or - for standard input",
        "The table to write: .csv, .parquet or .nc, or - for standard output",
    );

    fn check(&self) -> Result<()> {
        self.select.check().and_then(|()| self.locate.check())
    }
}

impl TableJob for Export {
    fn parts<'a>(&'a self, session: &'a Session) -> Result<TableStream<'a>> {
        let layout = if self.layout == Layout::Scans { Arrangement::Scans } else { Arrangement::Rows };
        self.locate.parts(layout, session.selecting(self.select.selection(session.context())?))
    }
}

impl Export {
    /// Writes the table to a file or to standard output, and returns the number of rows.
    pub fn save(&self, session: &Session, path: &Path) -> Result<u64> {
        let mut options = ExportOptions::default();
        options.format = self.format;
        if self.layout == Layout::Apl {
            options.layout = export::Layout::Apl;
        }
        session.export(self, path, options)
    }
}

impl Session {
    /// Writes a job's table to a file or to standard output, with the caller as its history, and returns the
    /// number of rows.
    pub fn export(&self, job: &impl TableJob, path: &Path, mut options: ExportOptions) -> Result<u64> {
        options.command =
            self.caller().iter().skip(1).fold("superdarn".into(), |line, word| line + " " + word);
        match path.as_os_str() == STANDARD {
            true => export::to_writer(job.parts(self)?, io::stdout(), "standard output", &options),
            false => export::to_file(job.parts(self)?, path, &options),
        }
    }
}
