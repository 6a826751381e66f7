//! How to export.

use std::path::Path;

use superdarn_core::{Error, Result};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Text, with a line of names and then one for each row.
    Csv,
    /// Apache Parquet, compressed with Snappy.
    Parquet,
    /// netCDF's classic format with 64-bit offsets, following the CF conventions.
    NetCdf,
}

impl Format {
    /// The format that a file's name calls for.
    ///
    /// # Errors
    /// It does not end in `.csv`, `.parquet` or `.nc`, in any letter case.
    pub fn of(path: impl AsRef<Path>) -> Result<Self> {
        match path.as_ref().extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("csv") => Ok(Self::Csv),
            Some("parquet") => Ok(Self::Parquet),
            Some("nc") => Ok(Self::NetCdf),
            _ => Err(Error::invalid("expected a name that ends in .csv, .parquet or .nc").in_file(path)),
        }
    }
}

/// Which columns are written, and under what names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The table's own.
    #[default]
    Standard,
    /// Those of the Applied Physics Laboratory's netCDF files, which hold the echoes of one radar.
    Apl,
}

/// How to export.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExportOptions {
    /// The format, if the output's name is not to decide it.
    pub format: Option<Format>,
    /// The columns.
    pub layout: Layout,
    /// What made the file and from which inputs, for its `history` attribute.
    pub command: String,
}
