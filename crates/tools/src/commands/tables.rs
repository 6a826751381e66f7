//! `superdarn tables`.

use std::io::{self, Write};
use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use superdarn::io::TableSource;

use crate::common::Common;
use crate::report;

mod download;
mod install;
mod package;
mod pins;

use package::Package;

/// The source of RST 5.1.1, by its commit.
const RST_URL: &str =
    "https://github.com/SuperDARN/rst/archive/09bb15950ca65f0e2e89fa07c0f15ad13ad5b88a.tar.gz";

#[derive(clap::Args)]
pub struct Tables {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Show which tables are in use, and the dates that they cover (the default)
    Show {
        /// List each radar's hardware instead
        #[arg(long)]
        radars: bool,
    },
    /// Copy the models, tdiff and newer hardware files of a folder or an archive to your data folder
    Install {
        /// A copy of RST, its tables or a part of them; a tar archive of one; or a single file
        #[arg(value_name = "FOLDER|ARCHIVE")]
        source: PathBuf,
    },
    /// Download RST 5.1.1's source, check its tables, and install them
    Fetch {
        /// A tar archive, if not RST's own
        #[arg(default_value = RST_URL)]
        url: String,
        /// Accept tables that are not RST 5.1.1's
        #[arg(long)]
        unverified: bool,
        /// Give up after this long
        #[arg(long, value_name = "SECONDS", default_value = "600")]
        timeout: NonZeroU32,
    },
}

impl Tables {
    pub fn run(self, common: &Common) -> Result<()> {
        let installed = match self.action {
            None | Some(Action::Show { radars: false }) => return show(common),
            Some(Action::Show { radars: true }) => return show_radars(common),
            Some(Action::Install { source }) => Package::read(&source)
                .and_then(install::install)
                .with_context(|| source.display().to_string())?,
            Some(Action::Fetch { url, unverified, timeout }) => {
                let fetch = || {
                    let package =
                        Package::unpack(download::open(&url, Duration::from_secs(timeout.get().into()))?)?;
                    if !unverified {
                        pins::check(&package, pins::RST)?;
                    }
                    install::install(package)
                };
                fetch().with_context(|| url.clone())?
            }
        };
        if !common.quiet {
            report::say(format_args!("{installed}"));
        }
        Ok(())
    }
}

fn show(common: &Common) -> Result<()> {
    let (tables, mut out) = (common.tables()?, io::stdout());
    let rows = tables.inventory()?;
    writeln!(out, "Folders, in the order of search:")?;
    for (number, folder) in (1..).zip(tables.folders()) {
        writeln!(
            out,
            "  {number}. {}{}",
            folder.display(),
            if folder.is_dir() { "" } else { " (not there)" }
        )?;
    }
    writeln!(out, "\n{:<21}{:<10}Covers", "Table", "From")?;
    for row in &rows {
        let source = match &row.source {
            TableSource::Folder(own) => {
                format!("folder {}", 1 + tables.folders().iter().take_while(|folder| *folder != own).count())
            }
            TableSource::BuiltIn => "built in".into(),
            _ => "missing".into(),
        };
        writeln!(out, "{}", format!("{:<21}{source:<10}{}", row.name, row.covers).trim_end())?;
    }
    if rows.iter().any(|row| row.source == TableSource::Missing) {
        writeln!(out, "\n`superdarn tables fetch` installs what is missing.")?;
    }
    Ok(())
}

fn show_radars(common: &Common) -> Result<()> {
    let (mut radars, mut out) = (common.tables()?.network()?.radars().to_vec(), io::stdout());
    radars.sort_by(|a, b| a.code.cmp(&b.code));
    writeln!(out, "Code  Station  From                 Last changed")?;
    for radar in radars {
        if let (Some(first), Some(last)) = (radar.sites.first(), radar.sites.last()) {
            writeln!(out, "{:<6}{:>7}  {}  {}", radar.code, radar.station, first.since, last.since)?;
        }
    }
    Ok(())
}
