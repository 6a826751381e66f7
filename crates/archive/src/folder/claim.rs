//! One output and its page, which no other job or process has meanwhile.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use superdarn_core::{Error, Result};
use superdarn_io::{Checksum, Draft, Writer};

use super::{Folder, State, at, figures};
use crate::manifest::{Entry, Page, Seal, Times};

/// The right to change one output. In a dry run the changes are left undone.
pub struct Claim<'a> {
    folder: &'a Folder,
    name: OsString,
    pub path: PathBuf,
    /// `None` in a dry run, and for a name that is not ours.
    page: Option<Page>,
    pub entry: Arc<Entry>,
    pub state: State,
}

/// An output that is being written.
pub struct Pending {
    draft: Draft,
    checksum: Arc<Mutex<Checksum>>,
}

/// Writes a file, and keeps its checksum.
struct Sealer(File, Arc<Mutex<Checksum>>);

impl Folder {
    /// Waits until nobody else has this output, and looks at it.
    pub fn claim(&self, name: &OsStr) -> Result<Claim<'_>> {
        let (path, page_path) = (self.path_of(name), self.page(name));
        // A page comes before its file, so they are looked for in the other order.
        let is_taken = fs::symlink_metadata(&path).is_ok();
        let (has_page, old) = (page_path.exists(), self.manifest.version_1.get(name));
        let is_foreign = is_taken && !has_page && old.is_none();
        let page = (!self.is_dry() && !is_foreign)
            .then(|| Page::lock(&page_path))
            .transpose()
            .map_err(at(&page_path))?;
        let entry = match &page {
            Some(page) => page.read().map(Arc::new).or(old.filter(|_| page.is_blank()).cloned()),
            None => self.manifest.entries.get(name).cloned(),
        };
        let state = match &entry {
            Some(entry) => self.state(name, entry),
            None if is_foreign => State::Foreign,
            None if path.exists() => State::Altered,
            None => State::Absent,
        };
        Ok(Claim { folder: self, name: name.into(), path, page, entry: entry.unwrap_or_default(), state })
    }
}

impl Claim<'_> {
    /// Whether the entry tells the truth: its file is whole, or it has none.
    pub fn is_intact(&self) -> bool {
        match self.entry.seal {
            Some(_) => self.state == State::Whole,
            None => self.state == State::Absent,
        }
    }

    /// Fails if the name is that of someone else's file.
    pub fn check_is_ours(&self) -> Result<()> {
        let problem = "no run made this file, so it was not replaced; move it, or choose another folder";
        if self.state == State::Foreign { Err(Error::invalid(problem).in_file(&self.path)) } else { Ok(()) }
    }

    /// Starts to write the output. An altered one may be someone's work, and is set aside.
    pub fn create(&mut self) -> Result<(Pending, Writer<'static>)> {
        self.check_is_ours()?;
        if self.state == State::Altered {
            self.folder.move_aside(&self.name)?;
            self.state = State::Absent;
        }
        let draft = Draft::create(&self.path).map_err(at(&self.path))?;
        let (file, checksum) = (draft.handle().map_err(at(&self.path))?, Arc::default());
        let writer = Writer::new(Sealer(file, Arc::clone(&checksum)), &self.path);
        Ok((Pending { draft, checksum }, writer))
    }

    /// Gives a finished output its name. It is vouched for later, once it is on the disk.
    pub fn commit(&mut self, Pending { draft, checksum }: Pending, mut entry: Entry) -> Result<()> {
        let (seal, replaces) =
            (Seal::from(&*checksum.lock().unwrap_or_else(PoisonError::into_inner)), self.present_seal());
        if entry.recipe != self.entry.recipe {
            figures::withdraw(self.folder, &self.name)?;
        }
        (entry.seal, entry.replaces) = (Some(seal), replaces);
        self.write(entry)?;
        let times =
            draft.commit().and_then(|()| Times::of(&fs::metadata(&self.path)?)).map_err(at(&self.path))?;
        self.state = State::Whole;
        self.folder.vouch(&self.name, Seal { vouched: Some(times), ..seal });
        Ok(())
    }

    /// Moves any file of ours to `.superdarn/aside`, and says whether there was one.
    pub fn set_aside(&mut self, entry: Entry) -> Result<bool> {
        self.clear(entry, false)
    }

    /// Deletes the output and forgets it, and says whether there was one. An altered one is set aside.
    pub fn remove(&mut self) -> Result<bool> {
        self.clear(Entry::default(), true)
    }

    fn clear(&mut self, entry: Entry, deletes: bool) -> Result<bool> {
        let has_file = !matches!(self.state, State::Absent | State::Foreign);
        if !self.folder.is_dry() {
            figures::withdraw(self.folder, &self.name)?;
            if deletes && self.state.is_sound() {
                fs::remove_file(&self.path).map_err(at(&self.path))?;
            } else if has_file {
                self.folder.move_aside(&self.name)?;
            }
        }
        if has_file {
            self.state = State::Absent;
        }
        self.write(entry).map(|()| has_file)
    }

    /// Changes the entry, and not the file.
    pub fn write(&mut self, entry: Entry) -> Result<()> {
        if let Some(page) = &mut self.page {
            page.write(&entry).map_err(at(&self.folder.page(&self.name)))?;
        }
        self.entry = Arc::new(entry);
        Ok(())
    }

    fn present_seal(&self) -> Option<Seal> {
        match self.state {
            State::Whole => self.entry.seal,
            State::Superseded => self.entry.replaces,
            _ => None,
        }
    }
}

impl Drop for Claim<'_> {
    /// A blank page would claim any file that later took this name.
    fn drop(&mut self) {
        if let Some(page) = &mut self.page
            && self.state != State::Altered
            && page.is_blank()
        {
            _ = page.write(&self.entry);
        }
    }
}

impl Pending {
    /// Puts it on the disk at once, as one must be that holds the only copy of some records.
    pub fn flush(&self) -> io::Result<()> {
        self.draft.handle()?.sync_all()
    }
}

impl Write for Sealer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.0.write(bytes)?;
        self.1.lock().unwrap_or_else(PoisonError::into_inner).add(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
