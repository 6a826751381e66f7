//! Telling damage to compressed data from a failure to read them.

use std::io::{self, Read};

/// What marks an error as damage.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct Damage(String);

pub(super) fn error(kind: io::ErrorKind, message: String) -> io::Error {
    io::Error::new(kind, Damage(message))
}

/// Whether a decoder met damage. Later reads give what can be found after it.
pub fn is_damage(error: &io::Error) -> bool {
    error.get_ref().is_some_and(|cause| cause.is::<Damage>())
}

/// A decoder of a format in which nothing after damage can be found.
pub(super) struct Brittle<R> {
    decoder: Option<R>,
    format: &'static str,
}

impl<R> Brittle<R> {
    pub fn new(decoder: R, format: &'static str) -> Self {
        Self { decoder: Some(decoder), format }
    }
}

impl<R: Read> Read for Brittle<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        use io::ErrorKind::{InvalidData, InvalidInput, Other, UnexpectedEof};
        self.decoder.as_mut().map_or(Ok(0), |decoder| decoder.read(buffer)).map_err(|cause| {
            let problem = match cause.kind() {
                _ if cause.raw_os_error().is_some() => return cause,
                UnexpectedEof => "the file is cut off".into(),
                InvalidData | InvalidInput | Other => format!("{cause}; earlier records may be wrong too"),
                _ => return cause,
            };
            self.decoder = None;
            error(cause.kind(), format!("{} data: {problem}", self.format))
        })
    }
}
