//! Fields as DMAP stores them, with no meaning attached.

use super::Text;

/// A named scalar or array.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name.
    pub name: Text,
    /// The length of each axis, slowest first. A scalar has none.
    pub shape: Vec<usize>,
    /// Its values, as many as the product of the shape.
    pub values: Values,
}

impl Field {
    /// A field with this shape, slowest axis first.
    pub fn new(name: impl Into<Text>, shape: impl Into<Vec<usize>>, values: Values) -> Self {
        Self { name: name.into(), shape: shape.into(), values }
    }
}

/// The values of a field, in one of DMAP's types.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant is named for its type")]
pub enum Values {
    I8(Vec<i8>),
    I16(Vec<i16>),
    I32(Vec<i32>),
    I64(Vec<i64>),
    U8(Vec<u8>),
    U16(Vec<u16>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
    Text(Vec<Text>),
}
