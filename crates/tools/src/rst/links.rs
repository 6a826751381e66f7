//! A folder of links, so that scripts find this program under the names of RST's tools.

use std::env::consts::EXE_SUFFIX;
#[cfg(not(unix))]
use std::fs::hard_link as link;
#[cfg(unix)]
use std::os::unix::fs::symlink as link;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail};

use super::Tool;

/// Links each tool's name in `folder` to this program. Only earlier links to it are replaced.
pub fn make(folder: &Path, script: Option<&Path>) -> Result<()> {
    let program = script.map_or_else(env::current_exe, |script| Ok(script.into()));
    let program = program.and_then(fs::canonicalize).context("this program's own file")?;
    let paths: Vec<_> = Tool::all().map(|tool| folder.join(format!("{}{EXE_SUFFIX}", tool.name))).collect();
    let is_ours =
        |path: &Path| fs::read_link(path).is_ok_and(|target| target.file_name() == program.file_name());
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok() && !is_ours(path)) {
        bail!("{} is there already, and is not a link to this program; no link was made", path.display());
    }
    fs::create_dir_all(folder).with_context(|| folder.display().to_string())?;
    for path in paths.iter().filter(|path| fs::read_link(path).ok().as_ref() != Some(&program)) {
        let removed = if is_ours(path) { fs::remove_file(path) } else { Ok(()) };
        removed.and_then(|()| link(&program, path)).with_context(|| path.display().to_string())?;
    }
    Ok(())
}
