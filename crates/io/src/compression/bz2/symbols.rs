//! Decodes a block's symbols into the last column of its sorted rotations.
//!
//! Huffman decoding is a chain of look-ups that each wait for the last, and leaves the processor nearly
//! idle. Move-to-front is the opposite: much work and little waiting. So one loop does both, with the
//! Huffman decoder a chunk ahead, and neither waits for the other.

use super::bits::Bits;
use super::column::{CHUNK, COLUMN_BYTES, Column};
use super::fault::Fault;
use super::header::Header;
use super::huffman::{Code, GROUP, Symbol, TABLE_BITS};
use super::move_to_front::{List, Moves, PAUSES};
use super::simd::Vectors;

/// The number of symbols that are read in each of the list's pauses.
const BATCH: usize = GROUP / PAUSES;

const _: () = assert!(BATCH as u32 * TABLE_BITS <= Bits::REFILLED, "one refill serves a batch");
const _: () = assert!(GROUP.is_multiple_of(PAUSES) && CHUNK.is_multiple_of(GROUP));

/// Decodes the symbols that follow `header` into `column`, and returns its length.
#[inline(always)]
pub(super) fn decode(
    vectors: impl Vectors,
    header: &Header,
    source: &mut Bits,
    column: &mut [u8; COLUMN_BYTES],
) -> Result<usize, Fault> {
    let (mut list, mut column) = (List::new(&header.alphabet), Column::new(column));
    let mut selectors = header.selectors.iter();
    let [mut coming, mut current] = [&mut [Symbol::NOT_IN_TABLE; CHUNK], &mut [Symbol::NOT_IN_TABLE; CHUNK]];
    let mut current_count = 0;
    let mut moves = [Moves::none(); CHUNK / GROUP];
    let mut values = [0; CHUNK];
    let mut bits = *source;
    // Reading runs on past the first stop, which spares the inner loop a test.
    let mut stop = None;
    loop {
        let is_last = stop.is_some();
        for (group, moves) in moves.iter().enumerate() {
            let selector = selectors.next().unwrap_or_else(|| {
                stop.get_or_insert(Stop { bits, count: Err(Fault::Invalid("number of symbols")) });
                &0
            });
            let code = &header.codes[usize::from(*selector)];
            let batches = coming.as_chunks_mut::<GROUP>().0[group].as_chunks_mut().0;
            list.apply(
                vectors,
                moves,
                &mut values.as_chunks_mut().0[group],
                #[inline(always)]
                |batch| {
                    if let Some(start) = read_quickly(code, &mut bits, &mut batches[batch]) {
                        bits = read_slowly(
                            code,
                            start,
                            &mut batches[batch],
                            group * GROUP + batch * BATCH,
                            &mut stop,
                        );
                    }
                },
            );
        }
        column.extend(current, &values, current_count)?;
        current_count = CHUNK;
        if let Some(stop) = stop {
            *source = stop.bits;
            current_count = stop.count?;
        } else if bits.is_overrun() {
            *source = bits;
            return Err(Fault::CutOff);
        }
        if is_last {
            return Ok(column.length());
        }
        std::mem::swap(&mut coming, &mut current);
        Moves::plan(&mut moves, current);
    }
}

/// Where the symbols ended.
#[derive(Clone, Copy)]
struct Stop<'a> {
    bits: Bits<'a>,
    /// The number of symbols in the last chunk.
    count: Result<usize, Fault>,
}

/// Reads a batch of symbols from the code's table. If one is not there, returns where the batch started.
#[inline(always)]
fn read_quickly<'a>(code: &Code, bits: &mut Bits<'a>, symbols: &mut [Symbol; BATCH]) -> Option<Bits<'a>> {
    bits.refill();
    let start = *bits;
    for symbol in symbols.iter_mut() {
        *symbol = code.read_short(bits);
    }
    // A miss consumes nothing, so every look-up after it misses too.
    (symbols[BATCH - 1] == Symbol::NOT_IN_TABLE).then_some(start)
}

/// Reads a batch of any symbols, which starts at index `first` of its chunk, and returns where it ends.
#[cold]
#[inline(always)]
fn read_slowly<'a>(
    code: &Code,
    mut bits: Bits<'a>,
    symbols: &mut [Symbol; BATCH],
    first: usize,
    stop: &mut Option<Stop<'a>>,
) -> Bits<'a> {
    for (index, slot) in (first..).zip(symbols) {
        match code.read(&mut bits) {
            Some(symbol) if !symbol.ends_block() => *slot = symbol,
            Some(_) => _ = stop.get_or_insert(Stop { bits, count: Ok(index) }),
            None => _ = stop.get_or_insert(Stop { bits, count: Err(Fault::Invalid("Huffman-coded data")) }),
        }
    }
    bits
}
