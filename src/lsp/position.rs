//! Between bytes and the protocol's positions, whose columns count UTF-16 units; and between paths and URIs.

use std::path::{Path, PathBuf};

use lsp_types::{Position, Uri};
use percent_encoding::{percent_decode_str, utf8_percent_encode};

use crate::sema::absolute;

/// The byte at which each line of a text starts.
#[derive(Debug)]
pub struct Lines(Vec<usize>);

impl Lines {
    pub fn new(text: &str) -> Lines {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        // Editors do not count a byte order mark.
        let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        Lines([first].into_iter().chain(ends.map(|at| at + 1)).collect())
    }

    pub fn position(&self, text: &str, byte: usize) -> Position {
        let line = self.0.partition_point(|&start| start <= byte).saturating_sub(1);
        let before = text[self.0[line]..].char_indices().take_while(|(at, _)| self.0[line] + at < byte);
        Position::new(line as u32, before.map(|(_, c)| c.len_utf16() as u32).sum())
    }

    /// A column past the end of its line is that end, and a line past the last is the end of the text.
    pub fn byte(&self, text: &str, position: Position) -> usize {
        let Some(&start) = self.0.get(position.line as usize) else { return text.len() };
        let mut units = 0;
        let is_past = |c: char| {
            units += c.len_utf16();
            units > position.character as usize || matches!(c, '\n' | '\r')
        };
        text[start..].find(is_past).map_or(text.len(), |at| start + at)
    }
}

/// The file that a URI names. A buffer with no file yet goes by its URI.
pub(super) fn path_of(uri: &Uri) -> PathBuf {
    let Some(path) = uri.as_str().strip_prefix("file://") else { return uri.as_str().into() };
    let path = percent_decode_str(path.strip_prefix("localhost").unwrap_or(path)).decode_utf8_lossy();
    absolute(Path::new(if cfg!(windows) { path.trim_start_matches('/') } else { &path }))
}

/// The URI of a file on disk; `None` for one inside a bundled or built pack.
pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    let slashed = path.to_str().filter(|_| path.is_absolute())?.replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(slashed.trim_start_matches('/'), crate::files::ESCAPED_IN_URI))
        .parse()
        .ok()
}
