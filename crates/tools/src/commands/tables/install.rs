//! Putting tables in the user's data folder.
//!
//! They are written beside it and read back, and only then renamed into it. So a failure changes nothing,
//! a folder that is new appears whole, and a run that is under way never sees a part of a file.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use superdarn::io::Tables;

use super::Package;

/// Installs the tables, and says what it did.
pub fn install(package: Package) -> Result<String> {
    ensure!(
        !package.files.is_empty(),
        "found no hdw.dat or tdiff.dat file, and no model's folder of .spx files"
    );
    let target = Tables::user_folder().context("there is no home folder to install in")?;
    let named = || target.display().to_string();
    // Renaming needs one file system, and the folder may be a link to another.
    let real = target.canonicalize().unwrap_or_else(|_| target.clone());
    let parent = real.parent().unwrap_or(&real);
    let stage = fs::create_dir_all(parent).and_then(|()| tempfile::tempdir_in(parent)).with_context(named)?;
    let staged = stage.path().join("tables");
    for (place, contents) in &package.files {
        write(&staged.join(place), contents).with_context(named)?;
    }

    let tables = Tables::in_folders([staged.clone()]);
    let staging = format!("{}{}", staged.display(), std::path::MAIN_SEPARATOR);
    tables.inventory().map_err(|error| anyhow!(error.to_string().replace(&staging, "")))?;

    // A copy of a built-in hardware file would only hide the newer one of a later version.
    let (built_in, given) = (Tables::built_in().network()?, tables.network()?);
    let same = given.radars().iter().filter(|radar| built_in.radars().contains(radar));
    let same = same.filter_map(|radar| Tables::place_of(format!("hdw.dat.{}", radar.code).as_ref()));
    let same: Vec<_> = same.filter(|place| package.files.contains_key(place)).collect();
    let finish = || {
        same.iter().try_for_each(|place| fs::remove_file(staged.join(place)))?;
        merge(&staged, &real)?;
        same.iter().map(|place| real.join(place)).filter(|path| path.exists()).try_for_each(fs::remove_file)
    };
    finish().with_context(named)?;

    let done = format!("Installed {} table(s) in {}.", package.files.len() - same.len(), named());
    Ok(match same.len() {
        0 => done,
        count => {
            format!("{done} {count} hardware file(s) say the same as the built-in ones, which are used.")
        }
    })
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    let mut file = File::create(path)?;
    file.write_all(contents).and_then(|()| file.sync_data())
}

/// Moves a file or a folder, keeping whatever else a folder of that name has in it.
fn merge(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        Err(_) if from.is_dir() && to.is_dir() => {
            let names =
                from.read_dir()?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
            names.iter().try_for_each(|name| merge(&from.join(name), &to.join(name)))
        }
        result => result,
    }
}
