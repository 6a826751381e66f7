//! Decodes a block's symbols into the links between its sorted rotations.
//!
//! Huffman decoding is a chain of look-ups that each wait for the last, and leaves the processor nearly
//! idle. Move-to-front is the opposite: much work and little waiting. So one loop does both, with the
//! Huffman decoder ahead, and neither waits for the other. Four groups are under way: the `coming` one is read,
//! the `latest` is surveyed, the moves of the `next` are planned, and those of the `current` one are made.

use std::mem;

use super::bits::{Bits, Excerpt};
use super::fault::Fault;
use super::group::{GROUP, GROUPS, Group, Symbol};
use super::header::Header;
use super::huffman::{Code, MAX_CODE_BITS, TABLE_BITS};
use super::links::{Links, Register, Series, Table};
use super::move_to_front::{List, Moves, PAUSES, Planner};
use super::simd::{Slots, Vectors};

/// The number of groups that are under way.
const STAGES: usize = 4;

/// The number of symbols that are read in each of the list's pauses.
const BATCH: usize = GROUP / PAUSES;

const _: () = assert!(BATCH as u32 * TABLE_BITS <= Bits::<&[u8]>::REFILLED, "one refill serves a batch");
const _: () = assert!((BATCH as u32 + 1) * TABLE_BITS <= u64::BITS, "a batch leaves enough for a look-up");
const _: () = assert!(GROUP.is_multiple_of(PAUSES));
const _: () = assert!(GROUP * GROUPS * MAX_CODE_BITS as usize <= Excerpt::BITS);

/// Decodes the symbols that follow `header` into `links`.
#[inline(always)]
pub(super) fn decode(
    vectors: impl Vectors,
    header: &Header,
    source: &mut Bits<&[u8]>,
    slots: &mut Slots,
    links: &mut Links,
) -> Result<Series, Fault> {
    let mut register = Register::new();
    let (mut list, mut table) = (List::new(slots, &header.alphabet), Table::new(links, &mut register));
    let mut selectors = header.selectors.iter();
    let mut groups = [(); STAGES].map(|()| Group::empty());
    let [mut coming, mut latest, mut next, mut current] = groups.each_mut();
    let (mut moves, mut excerpt) = (Moves::none(), Excerpt::default());
    let (mut stop, mut groups_from_stop) = (None, 0);
    loop {
        let mut bits = source.copy_to(&mut excerpt);
        for _ in 0..GROUPS {
            let selector = selectors.next().unwrap_or_else(|| {
                let count = Err(Fault::Invalid("number of symbols"));
                stop.get_or_insert(Stop { position: bits.position(), count });
                &0
            });
            let (code, mut planner) =
                (&header.codes[usize::from(*selector)], Planner::new(vectors, &next.places));
            macro_rules! apply {
                ($advance:expr) => {
                    list.apply(
                        vectors,
                        &moves,
                        $advance,
                        #[inline(always)]
                        |pause| {
                            read_batch(code, &mut bits, coming, pause, &mut stop);
                            planner.plan_part(vectors, pause);
                            // By now its symbols have reached the cache, which a load of a whole vector waits for.
                            if pause == PAUSES / 2 {
                                latest.survey();
                            }
                        },
                    )
                };
            }
            table.look_ahead();
            let symbols = current.symbols();
            if current.has_only_singles & !table.would_lengthen_run(symbols[0]) {
                apply!(table.push_singles(symbols[GROUP - 1]));
            } else {
                apply!(
                    #[inline(always)]
                    |index: usize, link| table.push(vectors, symbols[index], link)
                );
            }
            moves = planner.finish();

            // Empty groups follow the last through the stages.
            if let Some(Stop { position, count }) = &mut stop {
                groups_from_stop += 1;
                match mem::replace(count, Ok(0)) {
                    Ok(count) if groups_from_stop < STAGES => {
                        coming.symbols_mut()[count..].fill(Symbol::NOTHING)
                    }
                    outcome => {
                        source.go_on_from(*position);
                        table.end_chunk(list.links()).and(outcome)?;
                        return Ok(register.finish(list.links()));
                    }
                }
            }
            (coming, latest, next, current) = (current, coming, latest, next);
        }
        if stop.is_none() {
            source.go_on_from(bits.position());
        }
        if source.is_overrun() {
            return Err(Fault::CutOff);
        }
        table.end_chunk(list.links())?;
    }
}

/// Where the symbols ended. Reading runs on past the first stop, which spares the inner loop a test.
struct Stop {
    /// The bit of the excerpt.
    position: usize,
    /// The number of symbols in the last group.
    count: Result<usize, Fault>,
}

/// Reads one `batch` of a group.
#[inline(always)]
fn read_batch(
    code: &Code,
    bits: &mut Bits<&Excerpt>,
    group: &mut Group,
    batch: usize,
    stop: &mut Option<Stop>,
) {
    let mut length = 0;
    for (index, symbol) in group.symbols_mut()[batch * BATCH..][..BATCH].iter_mut().enumerate() {
        (*symbol, length) = code.look_up(bits);
        // What the batch before has left is enough for one look-up, which so need not wait for the refill.
        if index == 0 {
            bits.refill();
        }
        bits.consume(length);
    }
    // A miss consumes nothing, so every look-up after it misses too.
    if length == 0 {
        // Only a copy is lent, so that the reader itself can stay in registers.
        let mut lent = *bits;
        read_missed(code, &mut lent, group, batch, stop);
        bits.take_place_of(&lent);
    }
}

/// Reads the symbols of a batch that were not in the table.
#[cold]
#[inline(never)]
fn read_missed(
    code: &Code,
    bits: &mut Bits<&Excerpt>,
    group: &mut Group,
    batch: usize,
    stop: &mut Option<Stop>,
) {
    for (index, slot) in group.symbols_mut().iter_mut().enumerate().skip(batch * BATCH).take(BATCH) {
        if *slot != Symbol::NOTHING {
            continue;
        }
        let count = match code.read(bits) {
            Some(Symbol::NOTHING) => Ok(index),
            Some(symbol) => {
                *slot = symbol;
                continue;
            }
            None => Err(Fault::Invalid("Huffman-coded data")),
        };
        stop.get_or_insert(Stop { position: bits.position(), count });
    }
}
