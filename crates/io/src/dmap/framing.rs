//! Telling where DMAP records start and end.

use super::{HEADER_BYTES, SIGNATURE, TEXT, number_size, word};
use crate::framing::{Frame, MAX_RECORD_BYTES};

/// The most fields in a record. SuperDARN's formats have under a hundred.
const MAX_FIELDS: usize = 4096;

/// What `bytes` start with, by the header alone.
#[inline]
pub fn frame(bytes: &[u8]) -> Frame {
    if !bytes.iter().zip(SIGNATURE).all(|(&a, b)| a == b) {
        return Frame::Foreign;
    }
    let [Some(size), Some(scalars), Some(arrays)] = [4, 8, 12].map(|offset| word(bytes, offset)) else {
        return Frame::Short(None);
    };
    let fields = scalars.saturating_add(arrays);
    if size > MAX_RECORD_BYTES {
        Frame::Broken(Frame::TOO_LARGE)
    } else if fields > MAX_FIELDS {
        Frame::Broken("the record's number of fields is over the limit of 4096")
    } else if size < HEADER_BYTES + 3 * fields {
        Frame::Broken("the record's size is too small for its fields")
    } else {
        Frame::of_size(size, bytes)
    }
}

/// Whether `bytes` start with a header and a field's name and type. Samples can spell a header by chance.
#[inline]
pub fn is_start(bytes: &[u8]) -> bool {
    matches!(frame(bytes), Frame::Record(_) | Frame::Short(Some(_))) && {
        let field = &bytes[HEADER_BYTES..];
        let name = field.iter().take(64).take_while(|byte| byte.is_ascii_graphic()).count();
        name > 1 && matches!(field[name..], [0, code, ..] if code == TEXT || number_size(code).is_some())
    }
}

/// The offsets at which a record might start.
pub fn candidates(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(SIGNATURE[0], bytes)
}
