//! Reading a whole file, but never past its kind's limit (docs/limits.md).

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// The most bytes of a text that is held whole: a rule, list, manifest or TextGrid, or a corpus's line.
pub const TEXT: usize = 64 << 20;
/// The most bytes of a `.pack` or a model file.
pub const PACK: usize = 256 << 20;

/// The error for something of `length` bytes, if that is past `limit`.
pub fn check(length: usize, limit: usize) -> io::Result<()> {
    let why =
        || io::Error::new(io::ErrorKind::FileTooLarge, format!("it is over the limit of {} MB", limit >> 20));
    if length > limit { Err(why()) } else { Ok(()) }
}

/// A reader that ends just past `limit`, so that [`check`] can tell whether there was more.
pub fn capped<R: Read>(reader: R, limit: usize) -> io::Take<R> {
    reader.take(limit as u64 + 1)
}

pub fn bytes(path: &Path, limit: usize) -> io::Result<Vec<u8>> {
    let file = File::open(path)?;
    let length = usize::try_from(file.metadata()?.len()).unwrap_or(usize::MAX);
    check(length, limit)?;
    let mut bytes = Vec::with_capacity(length);
    check(capped(file, limit).read_to_end(&mut bytes)?, limit)?;
    Ok(bytes)
}

pub fn text(reader: impl Read) -> io::Result<String> {
    let mut bytes = Vec::new();
    check(capped(reader, TEXT).read_to_end(&mut bytes)?, TEXT)?;
    String::from_utf8(bytes).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
}
