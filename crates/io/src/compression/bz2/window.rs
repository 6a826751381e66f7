//! The part of the compressed file that is in memory.

use std::io::{self, Read};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The least that is asked of the input at a time.
const READ_BYTES: usize = 256 << 10;

/// A [`Window`] that the decoder shares with its look-ahead. Only the decoder's thread takes the lock.
#[derive(Clone)]
pub(super) struct SharedWindow(Arc<Mutex<Window>>);

impl SharedWindow {
    pub fn new(input: Box<dyn Read + Send>) -> Self {
        Self(Arc::new(Mutex::new(Window { input: Some(input), error: None, bytes: Vec::new(), start: 0 })))
    }

    pub fn lock(&self) -> MutexGuard<'_, Window> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A window that slides forwards over the input. Positions count bits from the start of the file.
pub(super) struct Window {
    /// `None` once it has ended or failed.
    input: Option<Box<dyn Read + Send>>,
    error: Option<io::Error>,
    bytes: Vec<u8>,
    /// The offset in the file of the first of `bytes`.
    start: u64,
}

impl Window {
    /// The `length` bytes from the one that holds bit `position`, or fewer if the input ends or fails.
    pub fn bytes_at(&mut self, position: u64, length: usize) -> &[u8] {
        let start = (position / 8 - self.start) as usize;
        let end = start + length;
        if let Some(input) = &mut self.input
            && end > self.bytes.len()
        {
            let wanted = READ_BYTES.max(end - self.bytes.len());
            self.bytes.reserve(wanted);
            let read = input.take(wanted as u64).read_to_end(&mut self.bytes);
            if !matches!(read, Ok(count) if count == wanted) {
                (self.input, self.error) = (None, read.err());
            }
        }
        self.bytes.get(start..end.min(self.bytes.len())).unwrap_or_default()
    }

    /// Allows the bytes before bit `position` to be dropped.
    pub fn release_before(&mut self, position: u64) {
        let released = (position / 8 - self.start) as usize;
        // Waiting until they outnumber the others keeps the cost of moving those in proportion.
        if released > self.bytes.len() / 2 {
            self.bytes.drain(..released);
            self.start += released as u64;
        }
    }

    /// The error that ended the input early, held back so that all before it can be decoded first.
    pub fn take_error(&mut self) -> Option<io::Error> {
        self.error.take()
    }
}
