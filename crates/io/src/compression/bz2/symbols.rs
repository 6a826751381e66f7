//! Decodes a block's symbols into the last column of its sorted rotations.
//!
//! Huffman decoding is a chain of look-ups that each wait for the last, and leaves the processor nearly
//! idle. Move-to-front is the opposite: much work and little waiting. So one loop does both, with the
//! Huffman decoder a chunk ahead, and neither waits for the other.

use super::bits::Bits;
use super::chunk::{Chunk, GROUP, GROUPS};
use super::column::{COLUMN_BYTES, Column};
use super::fault::Fault;
use super::header::Header;
use super::huffman::{Code, Symbol, TABLE_BITS};
use super::move_to_front::{List, Moves, PAUSES};
use super::simd::Vectors;

/// The number of symbols that are read in each of the list's pauses.
const BATCH: usize = GROUP / PAUSES;

const _: () = assert!(BATCH as u32 * TABLE_BITS <= Bits::REFILLED, "one refill serves a batch");
const _: () = assert!(GROUP.is_multiple_of(PAUSES));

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
    let mut chunks: [Chunk<Symbol>; 2] = [[[Symbol::NOT_IN_TABLE; _]; _]; _];
    let [mut coming, mut current] = chunks.each_mut();
    let mut current_count = 0;
    let mut moves = Moves::none();
    let mut values = [[0; GROUP]; GROUPS];
    let mut bits = *source;
    // Reading runs on past the first stop, which spares the inner loop a test.
    let mut stop = None;
    loop {
        let is_last = stop.is_some();
        for (group, values) in values.iter_mut().enumerate() {
            let selector = selectors.next().unwrap_or_else(|| {
                stop.get_or_insert(Stop { bits, count: Err(Fault::Invalid("number of symbols")) });
                &0
            });
            let code = &header.codes[usize::from(*selector)];
            list.apply(
                vectors,
                &moves,
                group,
                values,
                #[inline(always)]
                |batch| {
                    bits.refill();
                    let start = bits;
                    let mut last = Symbol::NOT_IN_TABLE;
                    for symbols in &mut coming.as_chunks_mut::<BATCH>().0[batch] {
                        last = code.read_short(&mut bits);
                        symbols[group] = last;
                    }
                    // A miss consumes nothing, so every look-up after it misses too.
                    if last == Symbol::NOT_IN_TABLE {
                        bits = read_slowly(code, start, coming, group, batch, &mut stop);
                    }
                },
            );
        }
        column.extend(current, &values.as_flattened()[..current_count])?;
        current_count = GROUP * GROUPS;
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
        moves.plan(current);
    }
}

/// Where the symbols ended.
#[derive(Clone, Copy)]
struct Stop<'a> {
    bits: Bits<'a>,
    /// The number of symbols in the last chunk.
    count: Result<usize, Fault>,
}

/// Reads one `batch` of one `group` of `symbols`, whatever their words, and returns where it ends.
#[cold]
#[inline(always)]
fn read_slowly<'a>(
    code: &Code,
    mut bits: Bits<'a>,
    symbols: &mut Chunk<Symbol>,
    group: usize,
    batch: usize,
    stop: &mut Option<Stop<'a>>,
) -> Bits<'a> {
    for (index, symbols) in symbols.iter_mut().enumerate().skip(batch * BATCH).take(BATCH) {
        match code.read(&mut bits) {
            Some(symbol) if !symbol.ends_block() => symbols[group] = symbol,
            Some(_) => _ = stop.get_or_insert(Stop { bits, count: Ok(group * GROUP + index) }),
            None => _ = stop.get_or_insert(Stop { bits, count: Err(Fault::Invalid("Huffman-coded data")) }),
        }
    }
    bits
}
