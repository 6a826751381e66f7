//! Opening the files that the command line names, where `-` is standard input or output.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::Result;
use same_file::Handle;
use superdarn::Pipeline;
use superdarn::io::{Reader, Record, Writer};
pub use superdarn::jobs::STANDARD;
use superdarn::jobs::Session;

use crate::Usage;

pub fn open<T: Record>(pipeline: &Pipeline, path: &Path) -> superdarn::Result<Reader<T>> {
    check_is_not_standard_output(path)?;
    Session::open(pipeline, path)
}

/// With `>>` an input would grow as it was read, and `>` has emptied it already.
pub fn check_is_not_standard_output(input: &Path) -> superdarn::Result<()> {
    if regular_file(input).is_some_and(|input| Handle::stdout().is_ok_and(|output| output == input)) {
        return Err(
            superdarn::Error::invalid("it is an input, so it cannot take standard output").in_file(input)
        );
    }
    Ok(())
}

pub fn standard_output() -> Writer<'static> {
    const NAME: &str = "standard output";
    unbuffered_output().map_or_else(|| Writer::new(io::stdout(), NAME), |file| Writer::new(file, NAME))
}

/// Starts an output, unless finishing it would replace one of the inputs.
pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Writer<'static>> {
    if is_standard_output(path) {
        return Ok(standard_output());
    }
    check_is_no_input(path, inputs)?;
    Ok(Writer::create(path)?)
}

pub fn is_standard_output(path: &Path) -> bool {
    // That name is a link, and replacing what it points to would defeat `>>`.
    path.as_os_str() == STANDARD || path == Path::new("/dev/stdout")
}

/// Refuses an output that would replace one of the inputs.
pub fn check_is_no_input(path: &Path, inputs: &[PathBuf]) -> Result<()> {
    let output = regular_file(path);
    if output.is_some() && inputs.iter().any(|input| regular_file(input) == output) {
        return Err(Usage(format!("{} is an input, so it cannot be the output", path.display())).into());
    }
    Ok(())
}

/// Standard output without the standard library's search of every buffer for line ends.
fn unbuffered_output() -> Option<File> {
    #[cfg(unix)]
    return std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned().ok().map(File::from);
    #[cfg(windows)]
    std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned().ok().map(File::from)
}

/// The file that an input names, which is equal to itself by any other name. A pipe or a device gives `None`.
pub fn regular_file(input: &Path) -> Option<Handle> {
    let handle = if input.as_os_str() == STANDARD {
        Handle::stdin()
    } else {
        input.is_file().then(|| Handle::from_path(input))?
    };
    handle.ok().filter(|handle| handle.as_file().metadata().is_ok_and(|file| file.is_file()))
}
