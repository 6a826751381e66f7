//! Macros that turn one list of fields into both a reader and a writer.
//!
//! A `required` field is an error when it is absent. An `optional` one, which older files may lack,
//! reads as zero or as empty text, as it does in RST. A `detail` is an optional column that gridding has no use for.

use superdarn_core::records::Text;
use superdarn_core::{Error, Hemisphere, Result};

use crate::dmap::{Array, FieldSink, Fields, Number};
use crate::frame::MAX_ROWS;

/// A part of a record that is stored as one DMAP scalar.
pub trait Scalar {
    /// Overwrites `self`, and says whether the field was there.
    fn read(&mut self, fields: &mut Fields<'_>, name: &str) -> bool;
    fn write(&self, out: &mut impl FieldSink, name: &str);
}

macro_rules! numeric_scalars {
    ($($number:ty),*) => {$(
        impl Scalar for $number {
            #[inline(always)]
            fn read(&mut self, fields: &mut Fields<'_>, name: &str) -> bool {
                let value = fields.scalar(name);
                *self = value.unwrap_or_default();
                value.is_some()
            }

            #[inline(always)]
            fn write(&self, out: &mut impl FieldSink, name: &str) {
                out.scalar(name, *self);
            }
        }
    )*};
}

numeric_scalars!(i8, i16, i32, f32, f64);

impl Scalar for Text {
    #[inline(always)]
    fn read(&mut self, fields: &mut Fields<'_>, name: &str) -> bool {
        let text = fields.text(name);
        if self.as_bytes() != text.unwrap_or_default() {
            *self = text.unwrap_or_default().into();
        }
        text.is_some()
    }

    #[inline(always)]
    fn write(&self, out: &mut impl FieldSink, name: &str) {
        out.text(name, self.as_bytes());
    }
}

impl Scalar for Option<Text> {
    fn read(&mut self, fields: &mut Fields<'_>, name: &str) -> bool {
        *self = fields.text(name).map(Text::from);
        self.is_some()
    }

    fn write(&self, out: &mut impl FieldSink, name: &str) {
        self.iter().for_each(|text| text.write(out, name));
    }
}

impl Scalar for Hemisphere {
    fn read(&mut self, fields: &mut Fields<'_>, name: &str) -> bool {
        let sign = fields.scalar::<i16>(name);
        *self = if sign.unwrap_or(0) < 0 { Self::South } else { Self::North };
        sign.is_some()
    }

    fn write(&self, out: &mut impl FieldSink, name: &str) {
        out.scalar(name, self.sign() as i16);
    }
}

/// Fills in one value of each row, and says whether the field was there.
#[inline(always)]
pub fn read_column<R, T: Number>(
    fields: &mut Fields<'_>,
    name: &str,
    rows: &mut [R],
    is_detail: bool,
    slot: impl Fn(&mut R) -> &mut T,
) -> Result<bool> {
    let Some(array) = fields.array::<T>(name) else { return Ok(false) };
    if array.len() != rows.len() {
        return Err(wrong_length(name, rows.len(), array.len()));
    }
    if !(is_detail && fields.skips_details) {
        rows.iter_mut().zip(array.iter()).for_each(|(row, value)| *slot(row) = value);
    }
    Ok(true)
}

#[cold]
pub fn wrong_length(name: &str, expected: usize, found: usize) -> Error {
    if found > MAX_ROWS {
        return Error::field(name, format!("it has {found} values, and the limit is {MAX_ROWS}"));
    }
    Error::field(name, format!("expected {expected} values, found {found}"))
}

/// The number of values in the array `name`, which is left to be read. It is zero if that is absent.
#[inline(always)]
pub fn row_count<T: Number>(fields: &mut Fields<'_>, name: &str) -> usize {
    let count = fields.array::<T>(name).as_ref().map_or(0, Array::len).min(MAX_ROWS);
    fields.step_back();
    count
}

/// Makes `rows` that many blank rows.
pub fn blank_rows<T: Number, R: Clone + Default>(fields: &mut Fields<'_>, name: &str, rows: &mut Vec<R>) {
    rows.clear();
    rows.resize(row_count::<T>(fields, name), R::default());
}

macro_rules! check_presence {
    (required, $found:expr, $fields:ident, $name:literal) => {
        if !$found {
            return Err($fields.missing($name));
        }
    };
    ($optional:ident, $found:expr, $fields:ident, $name:literal) => {
        $found;
    };
}

macro_rules! is_detail {
    (detail) => {
        true
    };
    (optional) => {
        false
    };
    (required) => {
        false
    };
}

/// Defines `$module::read` and `$module::write` for a run of scalars.
macro_rules! scalars {
    ($module:ident, $record:ident: $type:ty { $($need:ident $name:literal => $place:expr,)* }) => {
        mod $module {
            use super::*;
            use crate::dmap::FieldSink;
            use crate::formats::layout::Scalar;

            pub fn read($record: &mut $type, fields: &mut Fields<'_>) -> Result<()> {
                $(check_presence!($need, $place.read(fields, $name), fields, $name);)*
                Ok(())
            }

            pub fn write($record: &$type, out: &mut impl FieldSink) {
                $($place.write(out, $name);)*
            }
        }
    };
}

/// Defines `$module::read` and `$module::write` for a run of arrays with one value for each row.
/// Without rows, nothing is needed and nothing is written.
macro_rules! columns {
    ($module:ident, $row:ident: $type:ty { $($need:ident $name:literal => $place:expr,)* }) => {
        mod $module {
            use super::*;
            use crate::dmap::FieldSink;
            use crate::formats::layout::read_column;

            pub fn read(rows: &mut [$type], fields: &mut Fields<'_>) -> Result<()> {
                if !rows.is_empty() {
                    $(check_presence!($need, read_column(fields, $name, rows, is_detail!($need), |$row| &mut $place)?, fields, $name);)*
                }
                Ok(())
            }

            pub fn write(rows: &[$type], out: &mut impl FieldSink) {
                if !rows.is_empty() {
                    $(out.column($name, rows, |$row| $place);)*
                }
            }
        }
    };
}
