//! Expands runs: in a block's text, four equal bytes are followed by a count of further copies.

use super::simd::{Vectors, WIDTH};

/// The number of equal bytes that announce a count.
const RUN: usize = 4;

/// Appends the expansion of the start of `text` to `data`, until that holds about `limit` bytes.
///
/// Returns how much of `text` was used. The rest can be expanded by another call.
#[inline(always)]
pub(super) fn expand(vectors: impl Vectors, text: &[u8], data: &mut Vec<u8>, limit: usize) -> usize {
    let mut rest = text;
    while !rest.is_empty() && data.len() < limit {
        let (literal, after) = rest.split_at(find_run(vectors, rest).map_or(rest.len(), |start| start + RUN));
        data.extend_from_slice(literal);
        rest = after;
        if let (Some(&byte), Some(&count)) = (literal.last(), rest.split_off_first()) {
            data.resize(data.len() + usize::from(count), byte);
        }
    }
    text.len() - rest.len()
}

/// Where the first [`RUN`] equal bytes start.
#[inline(always)]
fn find_run(vectors: impl Vectors, text: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(window) = text[start..].first_chunk::<{ WIDTH + RUN - 1 }>() {
        let mut starts_run = [0; WIDTH];
        for (at, flag) in starts_run.iter_mut().enumerate() {
            let differences = (1..RUN).fold(0, |any, next| any | window[at] ^ window[at + next]);
            *flag = if differences == 0 { 0xff } else { 0 };
        }
        if let bits @ 1.. = vectors.bits_of(starts_run) {
            return Some(start + bits.trailing_zeros() as usize);
        }
        start += WIDTH;
    }
    text[start..].windows(RUN).position(|bytes| bytes == [bytes[0]; RUN]).map(|at| start + at)
}
