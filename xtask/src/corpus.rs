//! Where the reference corpus is. It is not part of the project, and has `tables` and `tools` beside it.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::workspace;

/// What to tell someone who has none.
pub const ABSENT: &str = "no corpus was named, and none is in $SUPERDARN_CORPUS or ../shared/corpus";

/// The folder that was `named`, or the one in `SUPERDARN_CORPUS`, or one beside the workspace.
pub fn find(named: Option<&Path>) -> Result<Option<PathBuf>> {
    let set = env::var_os("SUPERDARN_CORPUS").filter(|folder| !folder.is_empty()).map(PathBuf::from);
    let beside = Some(workspace::root().join("../shared/corpus")).filter(|folder| folder.is_dir());
    let folder = named.map(Path::to_owned).or(set).or(beside);
    let resolve =
        |folder: PathBuf| folder.canonicalize().with_context(|| format!("no corpus at {}", folder.display()));
    folder.map(resolve).transpose()
}
