//! LMFIT2 on a GPU: a block for each gate, and a thread for each start.

use super::{Input, Output, thread};
use crate::lmfit2::{Board, Fit, Gate, STARTS, Sample, Term, search};

/// Fits each gate. A block has [`Board::shared_bytes`] for the gate with the most terms.
///
/// # Safety
/// Nothing else uses `fits`.
#[unsafe(no_mangle)]
pub unsafe extern "ptx-kernel" fn lmfit2(gates: Input<Gate>, samples: Input<Sample>, fits: Output<Fit>) {
    // SAFETY: the reference is at once turned into a pointer, which is all that threads hold at the same time.
    let board: *mut Board = unsafe { thread::shared::<Board>().at(0) };
    let (terms, is_leader) = (thread::shared::<Term<f64>>(), thread::index() == 0);
    for number in thread::stride(thread::block_index(), thread::block_count(), gates.len()) {
        let gate = &gates[number];
        let own = Board::TERMS..Board::TERMS + gate.terms as usize;
        for pass in 0..2 {
            // SAFETY: the threads of a block all go through the same gates and passes. Between the
            // barriers each writes only its own minimum, and outside them only the leader works.
            unsafe {
                if is_leader {
                    let earlier = (pass > 0).then(|| &*fits.at(number));
                    (*board).misfit = gate.weigh(&samples, earlier, terms.part(own.clone()));
                }
                thread::barrier();
                for start in thread::block_stride(STARTS) {
                    (*board).minima[start] = search(gate, &(*board).misfit, terms.view(own.clone()), start);
                }
                thread::barrier();
                if is_leader {
                    *fits.at(number) = Fit::best_of(&(*board).minima);
                }
            }
        }
    }
}
