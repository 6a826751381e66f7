//! The header of netCDF's classic format with 64-bit offsets (CDF-2). Every number is big-endian, and
//! every item is padded to four bytes.

use superdarn_core::{Error, Result};

const MAGIC: &[u8] = b"CDF\x02";
const DIMENSIONS: u32 = 10;
const VARIABLES: u32 = 11;
const ATTRIBUTES: u32 = 12;
/// The format allows a variable twice this, but some readers take its size for a signed number.
const MAX_VARIABLE_BYTES: u64 = (1 << 31) - 4;

/// Refuses a variable that is too large.
pub fn check_size(bytes: u64) -> Result<()> {
    if bytes > MAX_VARIABLE_BYTES {
        return Err(Error::invalid(
            "a netCDF variable holds at most 2 GiB; export less at once, or as Parquet",
        ));
    }
    Ok(())
}

/// A type, by its number in the format.
#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Byte = 1,
    Char,
    Short,
    Int,
    Float,
    Double,
}

impl Type {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Byte | Self::Char => 1,
            Self::Short => 2,
            Self::Int | Self::Float => 4,
            Self::Double => 8,
        }
    }
}

pub enum Attribute {
    Text(String),
    Float(f32),
    Double(f64),
}

pub struct Variable {
    pub name: &'static str,
    pub kind: Type,
    /// Indices into the header's.
    pub dimensions: Vec<usize>,
    pub attributes: Vec<(&'static str, Attribute)>,
}

#[derive(Default)]
pub struct Header {
    /// Names and lengths. Only the first may be empty, which makes it the unlimited one, with no records.
    pub dimensions: Vec<(String, u64)>,
    pub attributes: Vec<(&'static str, Attribute)>,
    pub variables: Vec<Variable>,
}

impl Header {
    /// The bytes that go before the variables' values, which follow in order.
    pub fn encode(&self) -> Result<Vec<u8>> {
        self.encode_for(self.encode_for(0)?.len() as u64)
    }

    fn encode_for(&self, mut offset: u64) -> Result<Vec<u8>> {
        let mut out = Encoder(MAGIC.to_vec());
        let records = 0;
        out.words([records, DIMENSIONS, self.dimensions.len() as u32]);
        for (name, length) in &self.dimensions {
            out.text(name);
            out.words([*length as u32]);
        }
        out.attributes(&self.attributes);
        out.words([VARIABLES, self.variables.len() as u32]);
        for Variable { name, kind, dimensions, attributes } in &self.variables {
            // Along the unlimited dimension, the size is that of one record.
            let values: u64 = dimensions.iter().map(|&at| self.dimensions[at].1.max(1)).product();
            let bytes = (values * kind.bytes()).next_multiple_of(4);
            check_size(bytes)?;
            out.text(name);
            out.words([dimensions.len() as u32]);
            out.words(dimensions.iter().map(|&at| at as u32));
            out.attributes(attributes);
            out.words([*kind as u32, bytes as u32]);
            out.0.extend(offset.to_be_bytes());
            offset += bytes;
        }
        Ok(out.0)
    }
}

struct Encoder(Vec<u8>);

impl Encoder {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0.extend(words.into_iter().flat_map(u32::to_be_bytes));
    }

    fn text(&mut self, text: &str) {
        self.words([text.len() as u32]);
        self.0.extend(text.bytes());
        self.0.resize(self.0.len().next_multiple_of(4), 0);
    }

    fn attributes(&mut self, attributes: &[(&str, Attribute)]) {
        self.words([if attributes.is_empty() { 0 } else { ATTRIBUTES }, attributes.len() as u32]);
        for (name, value) in attributes {
            self.text(name);
            match value {
                Attribute::Text(text) => {
                    self.words([Type::Char as u32]);
                    self.text(text);
                }
                Attribute::Float(value) => self.words([Type::Float as u32, 1, value.to_bits()]),
                Attribute::Double(value) => {
                    self.words([Type::Double as u32, 1]);
                    self.0.extend(value.to_be_bytes());
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header(length: u64) -> Result<Vec<u8>> {
        let variable = Variable { name: "vx", kind: Type::Short, dimensions: vec![0], attributes: vec![] };
        Header { dimensions: vec![("dim".into(), length)], attributes: vec![], variables: vec![variable] }
            .encode()
    }

    #[test]
    fn one_variable_of_five_shorts_takes_twelve_bytes_after_the_header() {
        let [magic, dim, vx] = [*b"CDF\x02", *b"dim\0", *b"vx\0\0"].map(u32::from_be_bytes);
        let words = [magic, 0, 10, 1, 3, dim, 5, 0, 0, 11, 1, 2, vx, 1, 0, 0, 0, 3, 12, 0, 84];
        assert_eq!(header(5).unwrap(), words.map(u32::to_be_bytes).concat());
    }

    #[test]
    fn a_variable_that_is_too_large_is_refused() {
        assert!(header((1 << 30) - 2).is_ok());
        assert!(header(1 << 30).unwrap_err().to_string().contains("2 GiB"));
    }
}
