//! The packs inside the library.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Error, Folder, Pack, folder};

/// Each file under `rules/`, by its path there.
static FILES: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/bundled.rs"));

impl Pack {
    /// The bundled pack of a language, such as `en`. A region is ignored: `en-GB` is `en`.
    pub fn bundled(code: &str) -> Result<Pack, Error> {
        Folder::bundled(code)?.load(&[])
    }

    /// The codes of the bundled packs.
    pub fn bundled_codes() -> impl Iterator<Item = &'static str> {
        FILES.iter().filter_map(|(path, _)| path.strip_suffix("/pack.toml"))
    }
}

impl Folder {
    /// A bundled pack, before its rules are compiled.
    pub fn bundled(code: &str) -> Result<Folder, Error> {
        let (code, files) = Folder::bundled_files(code)?;
        let root = folder::stored_root(code);
        let read = |name: &str| {
            let file = files.iter().find(|file| file.0 == name).ok_or(io::ErrorKind::NotFound)?;
            Ok(file.1.into())
        };
        let texts = files.iter().filter(|file| !file.0.starts_with("model/"));
        let stored =
            texts.map(|(name, bytes)| (root.join(Path::new(name)), String::from_utf8_lossy(bytes).into()));
        let stored: BTreeMap<PathBuf, String> = stored.collect();
        Ok(Folder { stored: Arc::new(stored), ..Folder::from_files(&root, read)? })
    }

    /// A bundled pack's own code, and each of its files with its path in the pack.
    pub fn bundled_files(code: &str) -> Result<(&'static str, Vec<File>), Error> {
        let language = code.split(['-', '_']).next().unwrap_or(code);
        let Some(code) = Pack::bundled_codes().find(|known| known.eq_ignore_ascii_case(language)) else {
            let known = Pack::bundled_codes().collect::<Vec<_>>().join(", ");
            return Err(Error::UnknownLanguage { code: code.into(), known });
        };
        let within = |&(path, bytes): &File| Some((path.strip_prefix(code)?.strip_prefix('/')?, bytes));
        Ok((code, FILES.iter().filter_map(within).collect()))
    }
}

type File = (&'static str, &'static [u8]);
