//! Where a feed is, and how it frames its messages.

use std::fmt;
use std::str::FromStr;

use superdarn_core::{Error, Result};

/// A feed's place: `tcp://HOST:PORT` for RST's framing, or `zmq://HOST:PORT` for a ZeroMQ publisher.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub(super) protocol: Protocol,
    /// `HOST:PORT`.
    pub(super) socket: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protocol {
    Rst,
    ZeroMq,
}

impl Address {
    /// Gives an error this address as its place.
    pub(super) fn locate(&self, error: impl Into<Error>) -> Error {
        error.into().in_file(self.to_string())
    }
}

impl FromStr for Address {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parse = || {
            let (protocol, socket) = match text.split_once("://")? {
                ("tcp", socket) => (Protocol::Rst, socket),
                ("zmq", socket) => (Protocol::ZeroMq, socket),
                _ => return None,
            };
            let (host, port) = socket.rsplit_once(':')?;
            (!host.is_empty() && port.parse::<u16>().is_ok())
                .then(|| Self { protocol, socket: socket.into() })
        };
        parse().ok_or_else(|| Error::invalid("expected tcp://HOST:PORT or zmq://HOST:PORT"))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.protocol == Protocol::Rst { "tcp" } else { "zmq" };
        write!(f, "{scheme}://{}", self.socket)
    }
}
