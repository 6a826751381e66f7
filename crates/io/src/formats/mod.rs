//! Which DMAP field each part of a typed record is, in the order that RST writes them.

use superdarn_core::records::{Field, Kind};
use superdarn_core::{Error, Result};

use crate::dmap::{Encoder, Fields};

#[macro_use]
mod layout;

mod fitacf;
mod grid;
mod iqdat;
mod map;
mod rawacf;
mod sounding;

pub use sounding::read_scalars as read_sounding;

/// A record that can be read and written: `Rawacf`, `Fitacf`, `Grid`, `Map` or [`Untyped`].
pub trait Record: Format + Default + Send + 'static {}

impl<T: Format + Default + Send + 'static> Record for T {}

/// The workings of [`Record`], which other crates cannot name.
pub trait Format {
    /// The kind of record that this reads, if it is particular.
    const KIND: Option<Kind>;

    /// Overwrites every part of `self`, reusing its memory.
    fn decode(&mut self, fields: &mut Fields<'_>) -> Result<()>;
    /// Writes the fields.
    fn encode(&self, out: &mut Encoder<'_>) -> Result<()>;
}

/// Tells what a record is by fields that only its kind has.
pub fn kind(fields: &Fields<'_>) -> Option<Kind> {
    let marks = [
        ("fitacf.revision.major", Kind::Fitacf),
        ("rawacf.revision.major", Kind::Rawacf),
        ("iqdata.revision.major", Kind::Iqdat),
        ("snd.revision.major", Kind::Snd),
        ("map.major.revision", Kind::Map),
        ("start.year", Kind::Grid),
    ];
    marks.into_iter().find(|(name, _)| fields.has(name)).map(|(_, kind)| kind)
}

/// Decodes a record, and explains a failure by the record's kind where that is the cause.
pub fn decode<T: Format>(record: &mut T, fields: &mut Fields<'_>) -> Result<()> {
    record.decode(fields).map_err(|error| match (T::KIND, kind(fields)) {
        (Some(expected), Some(found)) if expected != found => Error::wrong_kind(expected, found),
        _ => error,
    })
}

/// Any DMAP record, as its fields in the file's order.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Untyped(pub Vec<Field>);

impl Format for Untyped {
    const KIND: Option<Kind> = None;

    fn decode(&mut self, fields: &mut Fields<'_>) -> Result<()> {
        fields.take_rest(&mut self.0);
        Ok(())
    }

    fn encode(&self, out: &mut Encoder<'_>) -> Result<()> {
        out.scalars_of(&self.0)?;
        out.arrays_of(&self.0)
    }
}
