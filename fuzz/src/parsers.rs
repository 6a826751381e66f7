//! Any bytes, given to each parser.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::{fs, slice};

use superdarn::Pipeline;
use superdarn::io::{self, AnyRecord, Reader, Record, Tables, Untyped};
use tempfile::TempDir;

use crate::samples::{CONTEXT, encode};

/// The file that a table's input stands for, by its first byte.
pub const TABLE_FILES: [&str; 5] = [
    "superdarn/hdw/hdw.dat.sas",
    "superdarn/tdiff/tdiff.dat.sas",
    "superdarn/model/ts18/mod_any.spx",
    "analysis/mag/magmodel_1590-2025.txt",
    "analysis/aacgm/aacgm_coeffs-14-2020.asc",
];

pub fn reader<T: Record>(bytes: &[u8]) -> Reader<T> {
    Reader::new(Cursor::new(bytes.to_vec()), "input")
        .expect("memory can be read")
        .with_tables(CONTEXT.tables())
}

/// Compressed data expand to more than can be read in a moment, and have their own target.
fn is_compressed(input: &[u8]) -> bool {
    matches!(input, [b'B', b'Z', b'h', ..] | [0x1f, 0x8b, ..] | [0x28, 0xb5, ..] | [_, 0x2a, 0x4d, 0x18, ..])
}

/// Reads records in every way.
pub fn records(input: &[u8]) {
    // The samples of single antennas can be read and not written.
    if !is_compressed(input) && !input.starts_with(b"\x89HDF") {
        rewrite::<AnyRecord>(input);
        rewrite::<Untyped>(input);
        _ = Pipeline::new(CONTEXT.clone()).check_file(reader(input));
    }
}

/// Reads HDF5 or netCDF, and takes any samples through their kernels.
pub fn arrays(input: &[u8]) {
    if !is_compressed(input) {
        _ = Pipeline::new(CONTEXT.clone()).check_file(reader(input));
        superdarn::acf(reader(input), &Default::default(), &CONTEXT).for_each(drop);
    }
}

/// Reads one message of a live feed. It may be compressed, since there is a limit on what it expands to.
pub fn message(input: &[u8]) {
    for record in io::feed::message_records(input.to_vec()).into_iter().flatten() {
        encode(&[record]).expect("what was read can be written");
    }
}

/// Whatever is read can be written, and then reads back the same.
fn rewrite<T: Record>(input: &[u8]) {
    let write = |record: &T| encode(slice::from_ref(record)).expect("what was read can be written");
    for written in reader::<T>(input).flatten().map(|record| write(&record)) {
        // A record that holds what looks like another is taken for damage.
        if let [Ok(record)] = &Vec::from_iter(reader::<T>(&written))[..] {
            assert!(write(record) == written, "the record changed");
        }
    }
}

/// The parsers of text take paths.
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().expect("a folder can be made"));

fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    let saved =
        fs::create_dir_all(path.parent().expect("it is in a folder")).and_then(|()| fs::write(&path, bytes));
    saved.expect("a file can be written");
    path
}

/// Reads text as each kind of table that users write. After a form feed comes OMNIWeb's `.fmt` file.
pub fn text(input: &[u8]) {
    let mut parts = input.splitn(2, |&byte| byte == 0x0c);
    let [text, legend] =
        [(); 2].map(|()| parts.next().filter(|part| !is_compressed(part)).unwrap_or_default());
    save("series.fmt", legend);
    let path = save("series.lst", text);
    _ = (io::read_imf(&path), io::read_boundaries(&path), io::read_delays(&path));
    _ = (io::read_points(&path), io::read_track(&path, Default::default()), superdarn_io::read_matrix(&path));
}

/// Reads a table.
pub fn table(input: &[u8]) {
    let Some((&choice, text)) = input.split_first().filter(|(_, text)| !is_compressed(text)) else { return };
    let (choice, tables) =
        (usize::from(choice) % TABLE_FILES.len(), Tables::in_folders([FOLDER.path().into()]));
    save(TABLE_FILES[choice], text);
    match choice {
        0 => drop(tables.network()),
        1 => drop(tables.calibrations("sas", 1)),
        2 => drop(tables.model_pattern("ts18", "any")),
        3 => drop(tables.igrf()),
        _ => drop(tables.aacgm(2020)),
    }
}
