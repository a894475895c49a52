//! A corpus file as numbered lines of text.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;
use std::path::Path;

use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use super::Error;
use crate::bounded;

/// Opens a file as UTF-8, through gzip and past a byte-order mark. `-` is standard input.
pub fn open_text(path: &Path) -> Result<Box<dyn BufRead + Send>, Error> {
    open_encoded(path, None)
}

fn open_encoded(path: &Path, encoding: Option<&'static Encoding>) -> Result<Box<dyn BufRead + Send>, Error> {
    let failed = |error| Error::from_io(&name_of(path), error);
    let bytes: Box<dyn Read + Send> = if path == Path::new("-") {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(failed)?)
    };
    let mut bytes = BufReader::with_capacity(1 << 15, bytes);
    let gzipped = bytes.fill_buf().map_err(failed)?.starts_with(&[0x1f, 0x8b]);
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
pub(crate) struct Lines {
    pub name: String,
    /// The number of the latest line, counted from 1.
    pub number: usize,
    /// The latest line, without its ending.
    pub line: String,
    /// Lines that have been read but not reached.
    ahead: VecDeque<String>,
    reader: Box<dyn BufRead + Send>,
    encoding: Option<&'static Encoding>,
    /// Whether `--encoding` reaches this file.
    takes_encoding: bool,
}

impl Lines {
    /// How many lines tell a format.
    pub const HEAD: usize = 200;

    pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> Result<Lines, Error> {
        let reader = open_encoded(path, encoding)?;
        Ok(Lines {
            name: name_of(path),
            number: 0,
            line: String::new(),
            ahead: VecDeque::new(),
            reader,
            encoding,
            takes_encoding: true,
        })
    }

    /// Opens a file that is no corpus, and so is UTF-8 whatever the corpora are.
    pub fn open_utf8(path: &Path) -> Result<Lines, Error> {
        Ok(Lines { takes_encoding: false, ..Lines::open(path, None)? })
    }

    /// The next lines, enough of them to tell a format by, without moving on.
    pub fn head(&mut self) -> Result<&[String], Error> {
        while self.ahead.len() < Lines::HEAD && self.fetch()? {}
        Ok(self.ahead.make_contiguous())
    }

    /// Moves to the next line; false at the end of the file.
    pub fn advance(&mut self) -> Result<bool, Error> {
        if self.ahead.is_empty() {
            self.fetch()?;
        }
        let Some(line) = self.ahead.pop_front() else { return Ok(false) };
        self.line = line;
        self.number += 1;
        Ok(true)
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

    /// All that is left of the file.
    pub fn rest(&mut self) -> Result<String, Error> {
        let mut bytes = Vec::new();
        for line in self.ahead.drain(..) {
            bytes.extend_from_slice(line.as_bytes());
            bytes.push(b'\n');
        }
        let read = bounded::capped(&mut self.reader, bounded::TEXT).read_to_end(&mut bytes);
        let read = read.and_then(|_| bounded::check(bytes.len(), bounded::TEXT));
        read.map_err(|error| Error::from_io(&self.name, error))?;
        self.decoded(bytes)
    }

    fn fetch(&mut self) -> Result<bool, Error> {
        let mut bytes = Vec::new();
        let read = bounded::capped(&mut self.reader, bounded::TEXT).read_until(b'\n', &mut bytes);
        if read.map_err(|error| Error::from_io(&self.name, error))? == 0 {
            return Ok(false);
        }
        bounded::check(bytes.len(), bounded::TEXT)
            .map_err(|error| Error::new(&self.name, error).on_line(self.number + self.ahead.len() + 1))?;
        let mut line = self.decoded(bytes)?;
        line.truncate(line.trim_end_matches(['\r', '\n']).len());
        // Files that were joined end to end bring a byte-order mark each.
        if line.contains('\r') || line.starts_with('\u{feff}') {
            self.ahead.extend(line.trim_start_matches('\u{feff}').split('\r').map(str::to_owned));
        } else {
            self.ahead.push_back(line);
        }
        Ok(true)
    }

    /// The bytes that follow `ahead`, if they are text in the encoding that was asked for.
    fn decoded(&self, bytes: Vec<u8>) -> Result<String, Error> {
        let fault = |before: &[u8]| {
            let cause = match self.encoding {
                _ if [".tar", ".tar.gz", ".tgz", ".zip", ".xlsx", ".ods"].iter().any(|end| self.name.ends_with(end)) => {
                    return Error::new(&self.name, "this is not text; unpack an archive, or save a spreadsheet as CSV");
                }
                _ if !self.takes_encoding => "this is not UTF-8 text; save it as that".to_owned(),
                Some(encoding) => format!("this is not {} text; name the file's encoding with `--encoding`", encoding.name()),
                None => "this is not UTF-8 text; name the file's encoding with `--encoding`, such as euc-kr, gbk, \
                         tis-620, windows-1253 or utf-16le".to_owned(),
            };
            let line = self.number + self.ahead.len() + 1 + memchr::memchr_iter(b'\n', before).count();
            Error::new(&self.name, cause).on_line(line)
        };
        let text = String::from_utf8(bytes)
            .map_err(|error| fault(&error.as_bytes()[..error.utf8_error().valid_up_to()]))?;
        // A decoder writes U+FFFD for what its encoding cannot mean.
        let replaced = self.encoding.and_then(|_| text.find('\u{fffd}'));
        match replaced.or(memchr::memchr(0, text.as_bytes())) {
            Some(at) => Err(fault(&text.as_bytes()[..at])),
            None => Ok(text),
        }
    }

    /// A fault on the latest line.
    pub fn error(&self, cause: impl std::fmt::Display) -> Error {
        Error::new(&self.name, cause).on_line(self.number)
    }

    /// A fault in some bytes of the latest line.
    pub fn error_at(&self, fault: Range<usize>, cause: impl std::fmt::Display) -> Error {
        self.error(cause).showing(&self.line, fault)
    }

    /// The lines that are left, as bytes for a parser that wants a reader. Its errors have no place.
    pub(super) fn into_bytes(self) -> Bytes {
        Bytes { lines: self, line: io::Cursor::default() }
    }
}

/// See [`Lines::into_bytes`].
pub(super) struct Bytes {
    lines: Lines,
    line: io::Cursor<Vec<u8>>,
}

impl Read for Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty()
            && self.lines.advance().map_err(|error| io::Error::other(error.cause))?
        {
            self.lines.line.push('\n');
            self.line = io::Cursor::new(std::mem::take(&mut self.lines.line).into_bytes());
        }
        self.line.read(buffer)
    }
}
