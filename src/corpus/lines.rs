//! A corpus file as numbered lines of text.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::Error;

/// Opens a file as UTF-8, through gzip and past a byte-order mark. `-` is standard input.
pub fn open_text(path: &Path) -> Result<Box<dyn BufRead + Send>, Error> {
    open_encoded(path, None)
}

fn open_encoded(path: &Path, encoding: Option<&'static Encoding>) -> Result<Box<dyn BufRead + Send>, Error> {
    let unreadable = |error: io::Error| Error::new(name_of(path), format!("cannot be read: {error}"));
    let bytes: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let mut bytes = BufReader::with_capacity(1 << 15, bytes);
    let gzipped = bytes.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]);
    let bytes: Box<dyn Read + Send> =
        if gzipped { Box::new(MultiGzDecoder::new(bytes)) } else { Box::new(bytes) };
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).strip_bom(true).utf8_passthru(true);
    Ok(Box::new(BufReader::with_capacity(1 << 15, decoder.build(bytes))))
}

fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".to_owned() } else { path.display().to_string() }
}

/// The lines of one file, with the place for messages about the latest.
pub(super) struct Lines {
    pub name: String,
    /// The number of the latest line, counted from 1.
    pub number: usize,
    /// The latest line, without its ending.
    pub line: String,
    reader: Box<dyn BufRead + Send>,
}

impl Lines {
    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Lines, Error> {
        Ok(Lines {
            name: name_of(path),
            number: 0,
            line: String::new(),
            reader: open_encoded(path, encoding)?,
        })
    }

    /// Moves to the next line; false at the end of the file.
    pub fn advance(&mut self) -> Result<bool, Error> {
        self.line.clear();
        self.number += 1;
        match self.reader.read_line(&mut self.line) {
            Ok(length) => {
                self.line.truncate(self.line.trim_end_matches(['\r', '\n']).len());
                Ok(length > 0)
            }
            Err(error) => {
                self.reader = Box::new(io::empty());
                Err(self.error(match error.kind() {
                    io::ErrorKind::InvalidData => {
                        "this is not UTF-8; name the file's encoding, as in `--encoding euc-kr`".into()
                    }
                    _ => format!("cannot be read: {error}"),
                }))
            }
        }
    }

    /// Moves to the next line that is not blank; false at the end of the file.
    pub fn advance_to_text(&mut self) -> Result<bool, Error> {
        while self.advance()? {
            if !self.line.trim_start().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// A fault on the latest line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.name, cause).on_line(self.number)
    }

    /// A fault in some bytes of the latest line.
    pub fn error_at(&self, fault: Range<usize>, cause: impl std::fmt::Display) -> Error {
        self.error(cause).showing(&self.line, fault)
    }
}
