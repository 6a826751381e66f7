//! What FITACF 2.5's quick tests read of one record.

use superdarn_core::records::Rawacf;
use superdarn_kernels::fitacf2::sieve::Squares;
use superdarn_kernels::fitting::WORD_BITS;

#[derive(Default)]
pub struct Sieve {
    /// The squared size of each lag product, and then a word's worth of zeros.
    squares: Vec<f32>,
    lags: usize,
}

impl Sieve {
    #[inline(always)]
    pub fn fill(&mut self, raw: &Rawacf) {
        self.squares.resize(raw.acf.len() + WORD_BITS, 0.0);
        let (squares, zeros) = self.squares.split_at_mut(raw.acf.len());
        for (square, product) in squares.iter_mut().zip(&raw.acf) {
            *square = product.re * product.re + product.im * product.im;
        }
        zeros.fill(0.0);
        self.lags = raw.sounding.lags as usize;
    }

    #[inline(always)]
    pub fn squares(&self, row: u16) -> &Squares {
        let from_row = self.squares.get(usize::from(row) * self.lags..).and_then(<[f32]>::first_chunk);
        from_row.unwrap_or(&[0.0; WORD_BITS])
    }
}
