//! Writing files so that a crash or a full disk leaves the previous one whole.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// Replaces the file at `path` with `bytes`, all at once or not at all.
pub fn replace(path: &Path, bytes: impl AsRef<[u8]>) -> io::Result<()> {
    replace_with(path, |file| file.write_all(bytes.as_ref()))
}

/// Replaces the file at `path` with what `write` writes, all at once or not at all.
///
/// A symbolic link is followed, and the file keeps its permissions.
pub fn replace_with<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let named =
        |error: io::Error| io::Error::new(error.kind(), format!("cannot write {}: {error}", path.display()));
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let previous = fs::metadata(&target).ok();
    if previous.as_ref().is_some_and(|previous| !previous.is_file()) {
        // A pipe or a device must be written to, never replaced.
        let mut stream = BufWriter::new(fs::File::create(&target).map_err(named)?);
        write(&mut stream)?;
        return Ok(stream.flush().map_err(named)?);
    }
    let folder = target.parent().unwrap_or(Path::new(""));
    let draft =
        tempfile::Builder::new().prefix(".rulec-").make_in(folder, |draft| fs::File::create_new(draft));
    let mut draft = BufWriter::new(draft.map_err(named)?);
    write(&mut draft)?;
    let draft = draft.into_inner().map_err(|error| named(error.into_error()))?;
    if let Some(previous) = previous {
        draft.as_file().set_permissions(previous.permissions()).map_err(named)?;
    }
    draft.as_file().sync_all().map_err(named)?;
    draft.persist(&target).map_err(|error| named(error.error))?;
    Ok(())
}
