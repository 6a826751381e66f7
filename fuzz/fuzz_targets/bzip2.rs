//! The bzip2 decoder must accept what the `bzip2` crate accepts, and nothing else, with the same data.

#![no_main]

use std::io::{Cursor, Read};

use bzip2::Compression;
use bzip2::read::{BzEncoder, MultiBzDecoder};

/// Enough to pass the size at which a block is expanded in parts. Small inputs can expand without end.
const MAX_DATA_BYTES: u64 = 3 << 20;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    if let [b'B', b'Z', b'h', b'1'..=b'9', ..] = input {
        compare(input);
    } else if let [a, b, flips, data @ ..] = input {
        // Other input is compressed and then has one byte changed, so the fuzzer needs no seed files.
        let (mut file, _) = read(BzEncoder::new(data, Compression::fast()));
        let at = 4 + usize::from(u16::from_le_bytes([*a, *b])) % (file.len() - 4);
        file[at] ^= flips;
        compare(&file);
    }
});

fn compare(file: &[u8]) {
    let (ours, we_accept) = read(superdarn::io::decompress(Cursor::new(file.to_vec())).unwrap());
    let (theirs, they_accept) = read(MultiBzDecoder::new(file));
    // The library gives out a block before it checks the CRC, and drops its last buffer on an error.
    assert!(ours.iter().zip(&theirs).all(|(a, b)| a == b), "the data differ");
    if ours.len().max(theirs.len()) < MAX_DATA_BYTES as usize {
        assert_eq!(we_accept, they_accept);
        assert!(!we_accept || ours.len() == theirs.len());
    }
}

/// What could be read, and whether that was all.
fn read(input: impl Read) -> (Vec<u8>, bool) {
    let mut data = Vec::new();
    let is_whole = input.take(MAX_DATA_BYTES).read_to_end(&mut data).is_ok();
    (data, is_whole)
}
