//! Recognises compressed input by its first bytes.

use std::io::{self, Cursor, Read};

use super::Compression;
use super::damage::Brittle;

/// Decompresses bzip2, gzip or zstd, recognised by content. Anything else passes through unbuffered.
///
/// [`Reader`](crate::Reader) does this by itself. bzip2 blocks are decoded in parallel, on the rayon pool that
/// the result is read from. Damage is an error, and reads after it go on at the next sound bzip2 block.
///
/// ```
/// use std::io::{Cursor, Read};
///
/// let file = zstd::encode_all(&b"records"[..], 3)?;
/// let mut contents = String::new();
/// superdarn_io::decompress(Cursor::new(file))?.read_to_string(&mut contents)?;
/// assert_eq!(contents, "records");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn decompress(input: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    decompress_boxed(Box::new(input))
}

/// Not generic, so that the decoders are compiled once.
fn decompress_boxed(mut input: Box<dyn Read + Send>) -> io::Result<Box<dyn Read + Send>> {
    let mut start = Vec::new();
    input.by_ref().take(4).read_to_end(&mut start)?;
    let compression = match start[..] {
        [b'B', b'Z', b'h', b'1'..=b'9'] => Compression::Bzip2,
        [0x1f, 0x8b, 8, _] => Compression::Gzip,
        // The second is a skippable frame, with which `pzstd` starts its files.
        [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => Compression::Zstd,
        _ => Compression::None,
    };
    let input = Cursor::new(start).chain(input);
    Ok(match compression {
        Compression::None => Box::new(input),
        Compression::Bzip2 => Box::new(super::bz2::Decoder::new(input)),
        Compression::Gzip => Box::new(Brittle::new(flate2::read::MultiGzDecoder::new(input), "gzip")),
        Compression::Zstd => Box::new(Brittle::new(zstd::Decoder::new(input)?, "zstd")),
    })
}
