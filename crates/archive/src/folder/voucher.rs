//! Flushing outputs to the disk while the work goes on, and only then vouching for them on their pages.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{self, JoinHandle};

use superdarn_core::Result;

use super::at;
use crate::manifest::{Page, Seal};

/// They only wait. A file system serves flushes that come together with one write of its journal.
const THREADS: usize = 4;

struct Request {
    output: PathBuf,
    page: PathBuf,
    seal: Seal,
}

pub struct Voucher {
    requests: Sender<Request>,
    threads: Vec<JoinHandle<Result<()>>>,
}

impl Voucher {
    pub fn start() -> io::Result<Self> {
        let (requests, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        let start = |_| {
            let queue = Arc::clone(&queue);
            thread::Builder::new().name("flush".into()).stack_size(256 << 10).spawn(move || serve(&queue))
        };
        Ok(Self { requests, threads: (0..THREADS).map(start).collect::<io::Result<_>>()? })
    }

    /// Has `page` take this seal once `output` is on the disk, if it still tells of the same contents.
    pub fn add(&self, output: PathBuf, page: PathBuf, seal: Seal) {
        // If every thread has failed, `finish` tells.
        _ = self.requests.send(Request { output, page, seal });
    }

    pub fn finish(self) -> Result<()> {
        drop(self.requests);
        let join =
            |thread: JoinHandle<_>| thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        Vec::from_iter(self.threads.into_iter().map(join)).into_iter().collect()
    }
}

fn serve(queue: &Mutex<Receiver<Request>>) -> Result<()> {
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    while let Some(Request { output, page, seal }) = next() {
        flush(&output).map_err(at(&output))?;
        vouch(&page, seal).map_err(at(&page))?;
    }
    Ok(())
}

fn vouch(page: &Path, seal: Seal) -> io::Result<()> {
    let mut page = Page::lock(page)?;
    match page.read() {
        Some(mut entry) if entry.seal.is_some_and(|own| own.contents() == seal.contents()) => {
            (entry.seal, entry.replaces) = (Some(seal), None);
            page.write(&entry)
        }
        _ => Ok(()),
    }
}

/// Puts a file or a folder on the disk, if it is still there and its file system has a way to.
pub fn flush(path: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, NotFound, PermissionDenied, Unsupported};
    // Windows flushes only a file that is open for writing.
    match File::options().read(true).write(cfg!(windows)).open(path).and_then(|file| file.sync_all()) {
        Err(error) if matches!(error.kind(), NotFound | Unsupported | InvalidInput | PermissionDenied) => {
            Ok(())
        }
        outcome => outcome,
    }
}
