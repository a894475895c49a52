//! The files that the studio may read and write, and saving one without losing another program's work.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, MutexGuard};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::{Refusal, lock};
use crate::pack::Folder;

/// The text of each file that has been edited.
pub type Buffers = BTreeMap<PathBuf, String>;

pub struct Shelf {
    pub folder: Folder,
    pub user: Vec<PathBuf>,
    /// The files that the rules named when the studio started, wherever they are.
    given: BTreeSet<PathBuf>,
    saving: Mutex<()>,
}

#[derive(Deserialize)]
pub struct FileRequest {
    file: PathBuf,
    #[serde(flatten)]
    contents: Contents,
}

#[derive(Default, Deserialize, Serialize)]
#[serde(default)]
pub struct Contents {
    /// With plain line ends and no byte order mark.
    text: String,
    /// Names the bytes on disk that the text started from.
    version: String,
}

impl Shelf {
    pub fn new(folder: Folder, user: Vec<PathBuf>) -> Shelf {
        let compiled = folder.compile(&user, &|path| folder.read(path));
        let examples = compiled.outline.rules.iter().flat_map(|rule| &rule.examples);
        let treebanks = examples
            .filter_map(|example| example.treebank.as_ref())
            .map(|(file, _)| crate::sema::beside(&file.span.source(&compiled.sources).path, &file.text));
        let given = compiled.sources.iter().map(|source| source.path.clone()).chain(treebanks).collect();
        Shelf { folder, user, given, saving: Mutex::new(()) }
    }

    /// A file as the compiler should see it: with the page's edits, if it has any.
    pub fn read(&self, buffers: &Buffers, path: &Path) -> io::Result<String> {
        match buffers.get(path) {
            Some(text) if self.may_read(path) => Ok(text.clone()),
            _ => self.saved(path).map(|text| plain(&text)),
        }
    }

    fn saved(&self, path: &Path) -> io::Result<String> {
        if !self.may_read(path) {
            let cause = "it is no file of this pack; the studio reads others only if the rules named them when it started";
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, cause));
        }
        match self.folder.read(path) {
            // The user's own file is made when it is first saved.
            Err(error) if error.kind() == io::ErrorKind::NotFound && self.is_users(path) => Ok(String::new()),
            read => read,
        }
    }

    fn is_users(&self, path: &Path) -> bool {
        self.user.iter().any(|own| own == path)
    }

    fn may_read(&self, path: &Path) -> bool {
        let is_text = path
            .extension()
            .is_some_and(|it| ["rules", "txt", "tsv", "conllu"].iter().any(|known| it == *known));
        self.given.contains(path)
            || (is_text && self.folder.path.as_ref().is_some_and(|root| lies_in(root, path)))
    }

    pub fn may_write(&self, path: &Path) -> bool {
        let mut homes =
            self.folder.path.as_deref().into_iter().chain(self.user.iter().filter_map(|own| own.parent()));
        let is_locked = fs::metadata(path).is_ok_and(|file| file.permissions().readonly());
        self.may_read(path) && !is_locked && (self.is_users(path) || homes.any(|home| lies_in(home, path)))
    }

    /// Whether a file, which need not exist yet, is in the pack's folder.
    pub fn holds(&self, path: &Path) -> bool {
        let existing = if path.is_symlink() { Some(path) } else { path.parent() };
        self.folder.path.as_deref().zip(existing).is_some_and(|(root, path)| is_under(root, path))
    }

    /// Two pages may be open, and must not both pass the check that a file is unchanged.
    pub fn turn_to_write(&self) -> MutexGuard<'_, ()> {
        lock(&self.saving)
    }

    /// What the page calls a file.
    pub fn name(&self, path: &Path) -> String {
        let mut homes =
            self.folder.path.as_deref().into_iter().chain(self.user.iter().filter_map(|own| own.parent()));
        homes.find_map(|home| path.strip_prefix(home).ok()).unwrap_or(path).display().to_string()
    }

    pub fn open(&self, FileRequest { file, .. }: FileRequest) -> Result<Contents, Refusal> {
        let text = self
            .saved(&file)
            .map_err(|error| Refusal::new(format!("cannot read {}: {error}", self.name(&file))))?;
        Ok(Contents { text: plain(&text), version: version(text.as_bytes()) })
    }

    /// Saves with the line ends and the byte order mark that the file had.
    pub fn save(&self, FileRequest { file, contents }: FileRequest) -> Result<Contents, Refusal> {
        let name = self.name(&file);
        if self.folder.stored.contains_key(&file) {
            let remedy = "Put your own rules in front with `--rules FILE`, or copy the pack with `rulec new DIR --lang CODE`.";
            return Err(Refusal(403, format!("{name} is part of a bundled or built pack. {remedy}")));
        }
        if !self.may_write(&file) {
            return Err(Refusal(403, format!("{name} is read-only, or lies outside the pack.")));
        }
        let _turn = self.turn_to_write();
        let old = self.saved(&file).unwrap_or_default();
        let mark = if old.starts_with('\u{feff}') { "\u{feff}" } else { "" };
        let text = plain(&contents.text);
        let new =
            mark.to_owned() + &if old.contains("\r\n") { text.replace('\n', "\r\n") } else { text.clone() };
        replace_unchanged(&file, &contents.version, new.as_bytes())?;
        Ok(Contents { text, version: version(new.as_bytes()) })
    }
}

/// Replaces a file all at once, if it still holds the bytes that `expected` names.
pub fn replace_unchanged(path: &Path, expected: &str, bytes: &[u8]) -> Result<(), Refusal> {
    crate::files::replace_with(path, |draft| {
        draft.write_all(bytes)?;
        if version(&bytes_of(path)?) != expected {
            let name = file_name(path);
            return Err(Refusal(
                409,
                format!("{name} has changed on disk since it was read, so nothing was written to it."),
            ));
        }
        Ok(())
    })
}

/// A file that is not there yet is empty.
pub fn bytes_of(path: &Path) -> io::Result<Vec<u8>> {
    if path.exists() { fs::read(path) } else { Ok(Vec::new()) }
}

pub fn version(bytes: &[u8]) -> String {
    format!("{:016x}", XxHash3_64::oneshot(bytes))
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Whether a path is a plain file in a folder, with every link followed.
fn lies_in(folder: &Path, path: &Path) -> bool {
    path.is_file() && path.components().all(|part| part != Component::ParentDir) && is_under(folder, path)
}

fn is_under(folder: &Path, path: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| folder.canonicalize().is_ok_and(|folder| path.starts_with(folder)))
}

fn plain(text: &str) -> String {
    text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n").replace('\r', "\n")
}
