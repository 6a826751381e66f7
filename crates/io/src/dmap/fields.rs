//! Finding the fields of one record, without copying them.

use std::marker::PhantomData;

use bytemuck::cast;
use superdarn_core::records::Field;
use superdarn_core::{Error, Result};

use super::{HEADER_BYTES, Number, TEXT, decode_values, number_size, word};

/// The most axes that an array may have. SuperDARN's formats use up to three.
const MAX_RANK: usize = 16;
/// The most texts in one array. SuperDARN's formats have no such arrays.
const MAX_TEXTS: usize = 256;
/// The bytes of a name that are in its [`label`].
const LABELLED: usize = 13;

/// Where a field lies in its record.
#[derive(Clone, Copy)]
struct Entry {
    name: u32,
    name_end: u32,
    values: u32,
    end: u32,
    code: u8,
    rank: u8,
}

/// Reusable memory for [`Fields`].
#[derive(Default)]
pub struct Index {
    entries: Vec<Entry>,
    /// The [`key`] of each entry's name.
    keys: Vec<u16>,
    /// The [`label`] of each entry. Those past the last are an earlier record's.
    labels: Vec<u128>,
    /// How each of those entries opened.
    openings: Vec<Opening>,
    taken: Vec<bool>,
    /// The scalars of an earlier record, whose entries are the first. Most records have the same.
    template: Template,
}

/// A run of scalars, and which of its bytes are names and types and not values.
#[derive(Default)]
struct Template {
    scalars: usize,
    bytes: Vec<u8>,
    mask: Vec<u8>,
    texts: Vec<Entry>,
}

impl Template {
    fn set(&mut self, record: &[u8], scalars: &[Entry]) {
        self.scalars = scalars.len();
        self.bytes.clear();
        self.bytes
            .extend_from_slice(&record[..scalars.last().map_or(HEADER_BYTES, |last| last.end as usize)]);
        self.mask.clear();
        self.mask.resize(self.bytes.len(), 0);
        scalars.iter().for_each(|entry| self.mask[entry.name as usize..entry.values as usize].fill(!0));
        self.texts.clear();
        self.texts.extend(scalars.iter().filter(|entry| entry.code == TEXT));
    }

    /// Whether a record's scalars lie where the template's do.
    fn fits(&self, record: &[u8]) -> bool {
        let masked =
            record.iter().zip(&self.bytes).zip(&self.mask).map(|((own, other), mask)| (own ^ other) & mask);
        let ends_alike = |text: &Entry| find_nul(record, text.values as usize) == Some(text.end as usize - 1);
        record.len() >= self.bytes.len()
            && masked.fold(0, |any, difference| any | difference) == 0
            && self.texts.iter().all(ends_alike)
    }
}

/// The bytes that an array of numbers with one axis and a short name starts with: its name, type and rank.
#[derive(Clone, Copy)]
struct Opening {
    words: [u64; 2],
    /// Which of their bits count.
    mask: [u64; 2],
    len: u8,
    code: u8,
    number_bytes: u8,
}

impl Opening {
    /// The bytes after the name: a NUL, the type and the rank.
    const AFTER_NAME: usize = 6;
    /// That of any other field. No bytes match it.
    const NONE: Self = Self { words: [1, 0], mask: [0; 2], len: 0, code: 0, number_bytes: 0 };

    fn of(entry: &Entry, record: &[u8]) -> Self {
        let len = (entry.name_end - entry.name) as usize + Self::AFTER_NAME;
        let [mut words, mut mask] = [[0; 16]; 2];
        let Some(size) = number_size(entry.code).filter(|_| entry.rank == 1 && len <= words.len()) else {
            return Self::NONE;
        };
        words[..len].copy_from_slice(&record[entry.name as usize..][..len]);
        mask[..len].fill(!0_u8);
        Self {
            words: cast(words),
            mask: cast(mask),
            len: len as u8,
            code: entry.code,
            number_bytes: size as u8,
        }
    }

    /// The field whose name starts at `name`, if it opens in this way and is whole.
    #[inline(always)]
    fn locate(&self, record: &[u8], name: usize) -> Option<Entry> {
        let own: [u64; 2] = cast(*record.get(name..)?.first_chunk::<16>()?);
        let axis = name + usize::from(self.len);
        let end = (axis + 4) as u64 + word(record, axis)? as u64 * u64::from(self.number_bytes);
        let is_alike = (own[0] & self.mask[0] == self.words[0]) & (own[1] & self.mask[1] == self.words[1]);
        (is_alike & (end <= record.len() as u64)).then(|| Entry {
            name: name as u32,
            name_end: (axis - Self::AFTER_NAME) as u32,
            values: (axis + 4) as u32,
            end: end as u32,
            code: self.code,
            rank: 1,
        })
    }
}

/// The fields of one record. Those that nobody takes are its unknown fields.
pub struct Fields<'a> {
    bytes: &'a [u8],
    entries: &'a [Entry],
    keys: &'a [u16],
    labels: &'a [u128],
    taken: &'a mut [bool],
    /// Whether the record is wanted only for gridding, so that columns of details need be no more than checked.
    pub skips_details: bool,
    /// Where the next field is if they are asked for in the file's order, as they nearly always are.
    cursor: usize,
}

/// A numeric array, as unaligned bytes.
pub struct Array<'a, T> {
    axes: &'a [u8],
    bytes: &'a [u8],
    number: PhantomData<T>,
}

impl<'a, T: Number> Array<'a, T> {
    pub fn len(&self) -> usize {
        self.bytes.len() / size_of::<T>()
    }

    /// The axes' lengths, slowest first.
    pub fn shape(&self) -> impl Iterator<Item = usize> + Clone + use<'a, T> {
        shape(self.axes)
    }

    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = T> + use<'a, T> {
        self.bytes.chunks_exact(size_of::<T>()).map(bytemuck::pod_read_unaligned)
    }

    /// Replaces `items` with the values, grouped into `U`s.
    pub fn copy_to<U: bytemuck::Pod>(&self, items: &mut Vec<U>) {
        items.resize(self.bytes.len() / size_of::<U>(), U::zeroed());
        let target: &mut [u8] = bytemuck::cast_slice_mut(items);
        target.copy_from_slice(&self.bytes[..target.len()]);
    }
}

fn shape(axes: &[u8]) -> impl Iterator<Item = usize> + Clone {
    axes.as_chunks().0.iter().rev().map(|&axis| u32::from_le_bytes(axis) as usize)
}

/// A number that seldom is the same for two names.
#[inline]
fn key(name: &[u8]) -> u16 {
    let [first, last] = [name.first(), name.last()].map(|byte| byte.copied().map_or(0, u16::from));
    (name.len() as u16) << 11 ^ first << 5 ^ last
}

/// A field's name and type as one number. It tells them exactly for names of up to [`LABELLED`] bytes.
#[inline(always)]
fn label(name: &[u8], code: u8, is_array: bool) -> u128 {
    let (mut label, len) = ([0; 16], name.len().min(LABELLED));
    label[..len].copy_from_slice(&name[..len]);
    label[LABELLED..].copy_from_slice(&[name.len().min(LABELLED + 1) as u8, code, is_array.into()]);
    u128::from_le_bytes(label)
}

/// The offset of the first NUL at or after `start`. Names are too short to repay a call to `memchr`.
#[inline]
fn find_nul(bytes: &[u8], mut start: usize) -> Option<usize> {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    while let Some(&chunk) = bytes.get(start..)?.first_chunk() {
        let chunk = u64::from_le_bytes(chunk);
        let zeros = chunk.wrapping_sub(ONES) & !chunk & ONES << 7;
        if zeros != 0 {
            return Some(start + zeros.trailing_zeros() as usize / 8);
        }
        start += 8;
    }
    Some(start + bytes[start..].iter().position(|&byte| byte == 0)?)
}

/// The field whose name starts at `name`.
#[inline(always)]
fn locate(bytes: &[u8], name: usize, is_array: bool) -> Result<Entry, &'static str> {
    const TOO_LONG: &str = "it runs past the end of the record";
    let name_end = find_nul(bytes, name).ok_or(TOO_LONG)?;
    let code = *bytes.get(name_end + 1).ok_or(TOO_LONG)?;
    let (mut values, mut count, mut rank) = (name_end + 2, 1_usize, 0);
    if is_array {
        rank = word(bytes, values)
            .filter(|rank| (1..=MAX_RANK).contains(rank))
            .ok_or("its rank is impossible")?;
        let axes = bytes.get(values + 4..values + 4 + 4 * rank).ok_or(TOO_LONG)?;
        count = match axes.as_chunks().0 {
            &[length] => u32::from_le_bytes(length) as usize,
            _ => shape(axes).fold(1, usize::saturating_mul),
        };
        values += 4 + axes.len();
    }
    let end = match number_size(code) {
        Some(size) => {
            Some(values.saturating_add(count.saturating_mul(size))).filter(|&end| end <= bytes.len())
        }
        None if code == TEXT && count > MAX_TEXTS => return Err("it has more than the limit of 256 texts"),
        None if code == TEXT => (0..count).try_fold(values, |start, _| Some(find_nul(bytes, start)? + 1)),
        None => return Err("its type is unknown"),
    };
    let [name, name_end, values, end] =
        [name, name_end, values, end.ok_or(TOO_LONG)?].map(|offset| offset as u32);
    Ok(Entry { name, name_end, values, end, code, rank: rank as u8 })
}

/// The error for the field that `bytes` start with.
#[cold]
fn fault(bytes: &[u8], problem: &'static str) -> Error {
    let name = bytes.iter().take(40).take_while(|&&byte| byte != 0);
    Error::field(name.flat_map(|byte| byte.escape_ascii()).map(char::from).collect::<String>(), problem)
}

impl<'a> Fields<'a> {
    /// Locates the fields of a record whose header has been checked.
    pub fn parse(bytes: &'a [u8], index: &'a mut Index) -> Result<Self> {
        Self::parse_up_to(word(bytes, 12).unwrap_or(0), bytes, index)
    }

    /// The same for its scalars alone.
    pub fn parse_scalars(bytes: &'a [u8], index: &'a mut Index) -> Result<Self> {
        Self::parse_up_to(0, bytes, index)
    }

    fn parse_up_to(arrays: usize, bytes: &'a [u8], index: &'a mut Index) -> Result<Self> {
        let scalars = word(bytes, 8).unwrap_or(0);
        let Index { entries, keys, labels, openings, taken, template } = index;
        let is_known = scalars > 0 && scalars == template.scalars && template.fits(bytes);
        template.scalars = if is_known { scalars } else { 0 };
        entries.truncate(template.scalars);
        keys.resize(keys.len().max(scalars + arrays), 0);
        labels.resize(keys.len(), 0);
        openings.resize(keys.len(), Opening::NONE);
        let mut offset = entries.last().map_or(HEADER_BYTES, |last| last.end as usize);
        for number in entries.len()..scalars + arrays {
            // Most records have the same arrays too, if of other lengths.
            let is_array = number >= scalars;
            let entry = match openings[number].locate(bytes, offset) {
                Some(entry) if is_array => entry,
                _ => {
                    let entry = locate(bytes, offset, is_array)
                        .map_err(|problem| fault(&bytes[offset..], problem))?;
                    let name = &bytes[entry.name as usize..entry.name_end as usize];
                    (keys[number], labels[number]) = (key(name), label(name, entry.code, is_array));
                    openings[number] = Opening::of(&entry, bytes);
                    entry
                }
            };
            offset = entry.end as usize;
            entries.push(entry);
        }
        if !is_known {
            template.set(bytes, &entries[..scalars]);
        }
        taken.clear();
        taken.resize(entries.len(), false);
        let (keys, labels) = (&keys[..entries.len()], &labels[..entries.len()]);
        Ok(Self { bytes, entries, keys, labels, taken, skips_details: false, cursor: 0 })
    }

    #[inline(always)]
    fn slice(&self, start: u32, end: u32) -> &'a [u8] {
        &self.bytes[start as usize..end as usize]
    }

    #[inline(always)]
    fn is_named(&self, entry: &Entry, name: &str) -> bool {
        (entry.name_end - entry.name) as usize == name.len()
            && self.slice(entry.name, entry.name_end) == name.as_bytes()
    }

    #[inline(never)]
    fn search(&self, name: &str) -> Option<usize> {
        // Most searches are for a field that is absent, and this test takes many keys at a time.
        let wanted = key(name.as_bytes());
        if !self.keys.contains(&wanted) {
            return None;
        }
        let mut places = (self.cursor..self.keys.len()).chain(0..self.cursor);
        places.find(|&at| self.keys[at] == wanted && self.is_named(&self.entries[at], name))
    }

    /// The bytes after the last field, of which a sound record has none.
    pub fn slack(&self) -> &'a [u8] {
        &self.bytes[self.entries.last().map_or(HEADER_BYTES, |last| last.end as usize)..]
    }

    /// Whether there is a field of this name.
    #[inline(always)]
    pub fn has(&self, name: &str) -> bool {
        self.entries.get(self.cursor).is_some_and(|next| self.is_named(next, name))
            || self.search(name).is_some()
    }

    /// Takes a field. As in RST, one of another type counts as absent.
    #[inline(always)]
    fn take(&mut self, name: &str, code: u8, is_array: bool) -> Option<&'a Entry> {
        let mut at = self.cursor;
        let is_next = self.labels.get(at) == Some(&label(name.as_bytes(), code, is_array))
            && (name.len() <= LABELLED || self.is_named(&self.entries[at], name));
        if !is_next {
            at = self.search(name)?;
        }
        (self.cursor, self.taken[at]) = (at + 1, true);
        let entry = &self.entries[at];
        (is_next || (entry.code == code && (entry.rank > 0) == is_array)).then_some(entry)
    }

    #[inline(always)]
    pub fn scalar<T: Number>(&mut self, name: &str) -> Option<T> {
        let entry = self.take(name, T::TYPE, false)?;
        let start = entry.values as usize;
        Some(bytemuck::pod_read_unaligned(&self.bytes[start..start + size_of::<T>()]))
    }

    #[inline(always)]
    pub fn text(&mut self, name: &str) -> Option<&'a [u8]> {
        let entry = self.take(name, TEXT, false)?;
        Some(self.slice(entry.values, entry.end - 1))
    }

    #[inline(always)]
    pub fn array<T: Number>(&mut self, name: &str) -> Option<Array<'a, T>> {
        let entry = self.take(name, T::TYPE, true)?;
        Some(Array {
            axes: self.axes(entry),
            bytes: self.slice(entry.values, entry.end),
            number: PhantomData,
        })
    }

    /// Expects the field that was last taken to be asked for again.
    pub fn step_back(&mut self) {
        self.cursor = self.cursor.saturating_sub(1);
    }

    #[inline(always)]
    fn axes(&self, entry: &Entry) -> &'a [u8] {
        self.slice(entry.values - 4 * u32::from(entry.rank), entry.values)
    }

    /// The error for a field that is needed and could not be taken.
    #[cold]
    pub fn missing(&self, name: &str) -> Error {
        Error::field(name, if self.has(name) { "it has the wrong type" } else { "it is missing" })
    }

    /// Replaces `fields` with those that have not been taken. A repeat of one that was taken is dropped,
    /// and is an error if it contradicts it.
    pub fn take_rest(&self, fields: &mut Vec<Field>) -> Result<()> {
        fields.clear();
        if self.taken.iter().fold(true, |all, &is_taken| all & is_taken) {
            return Ok(());
        }
        let entries = |taken| self.entries.iter().zip(&*self.taken).filter(move |(_, own)| **own == taken);
        for (entry, _) in entries(false) {
            let name = self.slice(entry.name, entry.name_end);
            match entries(true).map(|(own, _)| own).find(|own| self.slice(own.name, own.name_end) == name) {
                Some(own) if self.slice(own.name, own.end) == self.slice(entry.name, entry.end) => {}
                Some(_) => {
                    return Err(Error::field(name.escape_ascii().to_string(), "it has two different values"));
                }
                None => {
                    let values = decode_values(entry.code, self.slice(entry.values, entry.end));
                    fields.push(Field::new(name, shape(self.axes(entry)).collect::<Vec<_>>(), values));
                }
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::{Encoder, FieldSink};
    use super::*;

    #[test]
    fn a_record_is_read_for_itself_whatever_the_arrays_of_the_one_before() {
        let mut index = Index::default();
        let names = [
            "v",
            "v_e",
            "v",
            "w",
            "thirteen.byte",
            "thirteen.bytes",
            "thirteen.bytez",
            "ten..bytes",
            "ten..bytez",
        ];
        for (len, name) in (1..).zip(names) {
            for is_float in [false, true, true] {
                let mut bytes = Vec::new();
                let write = |out: &mut Encoder<'_>| {
                    out.scalar("stid", 5_i16);
                    if is_float {
                        out.array(name, &[len], &vec![1_f32; len])
                    } else {
                        out.array(name, &[1], &[1])
                    }
                    out.array("last", &[9], &[0_i16; 9]);
                    Ok(())
                };
                Encoder::record(&mut bytes, write).unwrap();
                for asked in names {
                    let mut fields = Fields::parse(&bytes, &mut index).unwrap();
                    assert_eq!(fields.scalar::<i16>("stid"), Some(5));
                    let found = fields.array::<f32>(asked).map(|array| array.len());
                    assert_eq!(found, (is_float && asked == name).then_some(len), "{asked} in {name}");
                }
            }
        }
    }
}
