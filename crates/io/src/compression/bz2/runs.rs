//! Expands runs: in a block's text, four equal bytes are followed by a count of further copies.

/// The number of equal bytes that announce a count.
const RUN: usize = 4;

/// The number of places that one step tests for a run.
const STEP: usize = 16;

/// Appends the expansion of the start of `text` to `data`, until that holds about `limit` bytes.
///
/// Returns how much of `text` was used. The rest can be expanded by another call.
pub(super) fn expand(text: &[u8], data: &mut Vec<u8>, limit: usize) -> usize {
    let mut rest = text;
    while !rest.is_empty() && data.len() < limit {
        let (literal, after) = rest.split_at(find_run(rest).map_or(rest.len(), |start| start + RUN));
        data.extend_from_slice(literal);
        rest = after;
        if let (Some(&byte), Some(&count)) = (literal.last(), rest.split_off_first()) {
            data.resize(data.len() + usize::from(count), byte);
        }
    }
    text.len() - rest.len()
}

/// Where the first [`RUN`] equal bytes start.
#[inline]
fn find_run(text: &[u8]) -> Option<usize> {
    let mut start = 0;
    while let Some(window) = text[start..].first_chunk::<{ STEP + RUN - 1 }>() {
        let mut found = [0u8; STEP];
        for at in 0..STEP {
            let byte = window[at];
            found[at] = if (byte == window[at + 1]) & (byte == window[at + 2]) & (byte == window[at + 3]) {
                255
            } else {
                0
            };
        }
        if found.iter().fold(0, |a, b| a | b) != 0 {
            return Some(start + u128::from_le_bytes(found).trailing_zeros() as usize / 8);
        }
        start += STEP;
    }
    text[start..].windows(RUN).position(|bytes| bytes == [bytes[0]; RUN]).map(|at| start + at)
}
