//! As much of ZeroMQ's wire protocol, ZMTP 3.0, as PUB and SUB sockets need without encryption.
//!
//! The ZeroMQ crates need either libzmq or an asynchronous runtime.

use std::io::{self, Read, Write};

use super::{broken, read_array, read_body};

/// The bits of a frame's first byte.
const MORE: u8 = 1;
const LONG: u8 = 2;
const COMMAND: u8 = 4;

const READY: &[u8] = b"\x05READY";
const PING: &[u8] = b"\x04PING";
const PONG: &[u8] = b"\x04PONG";
/// A subscription to the topics that start with nothing.
const SUBSCRIBE_TO_ALL: &[u8] = &[1];

/// Greets a publisher, and asks for all its messages.
pub fn subscribe(input: &mut impl Read, output: &mut impl Write) -> io::Result<()> {
    shake_hands(input, output, b"SUB")?;
    output.write_all(&frame(0, SUBSCRIBE_TO_ALL))
}

/// Greets a subscriber, and waits for its first subscription. It sorts out the topics by itself.
pub fn admit(input: &mut impl Read, output: &mut impl Write) -> io::Result<()> {
    shake_hands(input, output, b"PUB")?;
    read(input, output).map(drop)
}

/// A message of two frames.
pub fn message(topic: &[u8], body: &[u8]) -> Vec<u8> {
    [frame(MORE, topic), frame(0, body)].concat()
}

/// The last frame of the next message. Those before it name a site or a topic.
pub fn read(input: &mut impl Read, output: &mut impl Write) -> io::Result<Vec<u8>> {
    loop {
        let (flags, body) = read_frame(input)?;
        if flags & (COMMAND | MORE) == 0 {
            return Ok(body);
        }
        // A heartbeat has two bytes of timeout, and then something to be sent back.
        if flags & COMMAND != 0
            && let Some([_, _, context @ ..]) = body.strip_prefix(PING)
        {
            output.write_all(&frame(COMMAND, &[PONG, context].concat()))?;
        }
    }
}

fn shake_hands(input: &mut impl Read, output: &mut impl Write, socket_type: &[u8; 3]) -> io::Result<()> {
    let mut greeting = [0; 64];
    greeting[..16].copy_from_slice(b"\xff\0\0\0\0\0\0\0\0\x7f\x03\0NULL");
    output.write_all(&greeting)?;
    match read_array::<11>(input)? {
        [0xff, .., 0x7f, version] if version >= 3 => {}
        [0xff, .., 0x7f, _] => return Err(broken("this ZeroMQ is older than version 4")),
        _ => return Err(broken("this is not a ZeroMQ feed; for RST's, use tcp://")),
    }
    if !read_array::<53>(input)?[1..].starts_with(b"NULL\0") {
        return Err(broken("this ZeroMQ feed asks for a password or a key, and only open ones can be read"));
    }
    output.write_all(&frame(COMMAND, &[READY, b"\x0bSocket-Type\0\0\0\x03", socket_type].concat()))?;
    match read_frame(input)? {
        (flags, body) if flags & COMMAND != 0 && body.starts_with(READY) => Ok(()),
        _ => Err(broken("the ZeroMQ socket refused the connection")),
    }
}

fn frame(flags: u8, body: &[u8]) -> Vec<u8> {
    match u8::try_from(body.len()) {
        Ok(size) => [&[flags, size], body].concat(),
        Err(_) => [&[flags | LONG][..], &(body.len() as u64).to_be_bytes(), body].concat(),
    }
}

fn read_frame(input: &mut impl Read) -> io::Result<(u8, Vec<u8>)> {
    let [flags] = read_array(input)?;
    let size = match flags & LONG {
        0 => read_array::<1>(input)?[0].into(),
        _ => u64::from_be_bytes(read_array(input)?),
    };
    Ok((flags, read_body(input, size)?))
}
