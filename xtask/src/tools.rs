//! Programs that the chores install for themselves. They are kept in the user's cache folder, so that all checkouts
//! share one copy.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::output_of;
use crate::workspace;

/// The folder, which no other chore changes meanwhile.
pub struct Tools {
    folder: PathBuf,
    _turn: File,
}

impl Tools {
    pub fn open() -> Result<Self> {
        let folder = dirs::cache_dir().unwrap_or_else(workspace::target).join("superdarn-xtask");
        fs::create_dir_all(&folder).with_context(|| format!("creating {}", folder.display()))?;
        let turn = File::create(folder.join("lock"))?;
        turn.lock()?;
        Ok(Self { folder, _turn: turn })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The folder of a package from PyPI, without its dependencies.
    pub fn python_package(&self, name: &str, version: &str) -> Result<PathBuf> {
        self.install(&format!("{name}-{version}"), |folder| {
            let install = ["-m", "pip", "install", "--no-deps", "--upgrade", "--target"];
            let python = if cfg!(windows) { "python" } else { "python3" };
            output_of(Command::new(python).args(install).arg(folder).arg(format!("{name}=={version}")))
        })
    }

    /// The folder of some packages from conda-forge, without their dependencies.
    pub fn conda_packages(&self, names: &[String], version: &str) -> Result<PathBuf> {
        self.install(&format!("{}-{version}", names.join("+")), |folder| {
            let create = ["create", "--yes", "--no-deps", "--channel", "conda-forge", "--prefix"];
            let packages = names.iter().map(|name| format!("{name}={version}"));
            output_of(Command::new("micromamba").args(create).arg(folder).args(packages))
        })
    }

    fn install(&self, name: &str, install: impl FnOnce(&Path) -> Result<String>) -> Result<PathBuf> {
        let folder = self.folder.join(name);
        let mark = folder.join(".installed");
        if !mark.exists() {
            eprintln!("installing {name}");
            if folder.exists() {
                fs::remove_dir_all(&folder)?;
            }
            install(&folder)?;
            File::create(mark)?;
        }
        Ok(folder)
    }
}
