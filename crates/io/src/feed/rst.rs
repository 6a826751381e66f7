//! RST's framing (`ConnexWriteIP`): a mark, a 32-bit little-endian length, and that many bytes.

use std::io::{self, BufRead};

use super::{MAX_MESSAGE_BYTES, broken, read_array, read_body};

const MARK: [u8; 4] = [0x49, 0x08, 0x1e, 0x00];
/// How a ZeroMQ socket starts to speak, unasked.
const ZEROMQ_START: u8 = 0xff;

pub fn frame(body: &[u8]) -> Vec<u8> {
    [&MARK, &(body.len() as u32).to_le_bytes(), body].concat()
}

/// Refuses a ZeroMQ publisher, which would otherwise wait for a greeting while we wait for a message.
pub fn check_start(input: &mut impl BufRead) -> io::Result<()> {
    match input.fill_buf()? {
        [ZEROMQ_START, _, _, _, _, _, _, _, _, 0x7f, ..] => Err(broken("this is a ZeroMQ feed; use zmq://")),
        _ => Ok(()),
    }
}

/// The next message, and the number of stray bytes before it.
pub fn read(input: &mut impl BufRead) -> io::Result<(Vec<u8>, u64)> {
    let (mut window, mut stray) = (read_array::<4>(input)?, 0);
    while window != MARK {
        if stray == MAX_MESSAGE_BYTES {
            return Err(broken("there is no message within the limit of 16 MiB"));
        }
        window.rotate_left(1);
        [window[3]] = read_array(input)?;
        stray += 1;
    }
    let size = u32::from_le_bytes(read_array(input)?);
    Ok((read_body(input, size.into())?, stray))
}
