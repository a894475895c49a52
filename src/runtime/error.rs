//! What can go wrong in phrasing, once a pack has loaded.

/// Input or a setting that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// SSML that is not well-formed. Lines and columns count from 1.
    #[error("malformed SSML at line {line}, column {column}: {cause}")]
    Ssml { line: usize, column: usize, cause: String },
    /// The caller's heads make no tree.
    #[error(transparent)]
    Tree(#[from] crate::text::TreeError),
    /// A setting outside its range.
    #[error("{0}")]
    Setting(String),
    /// SSML that cannot be split to an engine's size limit.
    #[error("{0}")]
    TooLarge(String),
}
