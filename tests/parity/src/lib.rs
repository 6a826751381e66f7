//! What it means for output to agree with RST's, and the corpus of cases that is held to it.
//!
//! ```
//! use superdarn_core::records::{Field, Values};
//! use superdarn_io::Untyped;
//!
//! let record = |v: f32| Untyped(vec![Field::new("v", [2], Values::F32(vec![1.0, v]))]);
//! let difference = superdarn_parity::compare(&[record(2.5)], &[record(2.0)]).unwrap_err();
//! assert_eq!(difference.to_string(), "record 1: field `v`[1]: expected 2.0, found 2.5");
//! ```

mod agreement;
mod corpus;
mod lmfit2;

pub use agreement::{compare, read};
pub use corpus::{Case, Corpus, Outcome};
pub use lmfit2::compare as compare_lmfit2;
