//! Files: their names, and writing them so that a crash or a full disk leaves the previous one whole.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};
use tempfile::TempPath;

/// How the name of a draft starts.
pub(crate) const PREFIX: &str = ".rulec-";

/// What a path must escape to be part of a URI.
pub(crate) const ESCAPED_IN_URI: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// Whether a walk through a folder takes this entry: hidden ones are left out, unless the walk starts there.
pub(crate) fn is_shown(entry: &walkdir::DirEntry) -> bool {
    entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.')
}

/// Replaces the file at `path` with `bytes`, all at once or not at all.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes.as_ref()))
}

/// Replaces the file at `path` with what `write` writes, all at once or not at all.
pub fn replace_with<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    Ok(Draft::new(path, write)?.commit()?)
}

/// A file's next contents, safe on the disk beside it. Dropped, it leaves the file as it was.
pub struct Draft {
    /// None for a pipe or a device, which has been written to, since it must never be replaced.
    file: Option<TempPath>,
    target: PathBuf,
}

impl Draft {
    /// A symbolic link is followed, and the file will keep its permissions.
    pub fn new<E: From<io::Error>>(
        path: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
    ) -> Result<Draft, E> {
        let named = |error| named(path, error);
        let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        let previous = fs::metadata(&target).ok();
        if previous.as_ref().is_some_and(|previous| !previous.is_file()) {
            let mut stream = BufWriter::new(fs::File::create(&target).map_err(named)?);
            write(&mut stream)?;
            stream.flush().map_err(named)?;
            return Ok(Draft { file: None, target });
        }
        let folder = target.parent().unwrap_or(Path::new(""));
        let file =
            tempfile::Builder::new().prefix(PREFIX).make_in(folder, |draft| fs::File::create_new(draft));
        let file = file.map_err(named)?;
        let mut stream = BufWriter::new(Named { file: file.as_file(), path });
        write(&mut stream)?;
        stream.flush()?;
        drop(stream);
        if let Some(previous) = previous {
            file.as_file().set_permissions(previous.permissions()).map_err(named)?;
        }
        file.as_file().sync_all().map_err(named)?;
        // Closed, since a folder may have more drafts than a process may hold open.
        Ok(Draft { file: Some(file.into_temp_path()), target })
    }

    /// Whether a path is named as a draft is.
    pub fn is_named(path: &Path) -> bool {
        path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(PREFIX.as_bytes()))
    }

    pub fn commit(self) -> io::Result<()> {
        let persisted = self.file.map(|file| file.persist(&self.target)).transpose();
        persisted.map(drop).map_err(|error| named(&self.target, error.error))
    }
}

/// A draft whose errors name the file that it is for.
struct Named<'a> {
    file: &'a fs::File,
    path: &'a Path,
}

impl Write for Named<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|error| named(self.path, error))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn named(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()))
}
