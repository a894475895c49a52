//! Why a pack did not load.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("{} is not a pack: it has no pack.toml (`rulec new` starts one)", .0.display())]
    NoManifest(PathBuf),
    /// A pack or model file is truncated, corrupt, too new, or something else altogether.
    #[error("{name} {problem}")]
    Format { name: String, problem: String },
    /// Mistakes in `pack.toml` or the rules, each rendered with its place.
    #[error("{0}")]
    Source(String),
    #[error("no pack is bundled for `{code}`; the bundled packs are {known}")]
    UnknownLanguage { code: String, known: String },
}

impl Error {
    pub(super) fn format(name: impl ToString) -> impl FnOnce(String) -> Error {
        move |problem| Error::Format { name: name.to_string(), problem }
    }
}
