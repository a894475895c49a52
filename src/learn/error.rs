//! Why nothing could be learned.

use crate::text::Level;
use crate::{pack, train};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the corpus has no labelled juncture: give it utterances of two words or more")]
    Empty,
    #[error(
        "every juncture inside the corpus's sentences is labelled `{0}`, so there is nothing to tell apart: \
         learning needs junctures with a break and junctures without"
    )]
    OneClass(String),
    #[error("the corpus has no break of level `{}` or more: choose a lower `--level`", .0.name())]
    NoBreaks(Level),
    #[error(
        "{folds} folds need at least {folds} different texts, and the corpus has {texts}: \
         add utterances, or ask for fewer folds"
    )]
    TooFewForFolds { texts: usize, folds: usize },
    #[error("the corpus has {texts} different texts, too few to hold some back: it needs at least {least}")]
    TooFewToHoldBack { texts: usize, least: usize },
    #[error("the test corpus has no labelled juncture to score on")]
    NothingToTest,
    #[error("every text of the corpus is in the test corpus too, which leaves nothing to train on")]
    NothingToTrainOn,
    #[error(
        "every juncture that is left to train on is labelled `{0}`, so there is nothing to tell apart: \
         add utterances with other labels"
    )]
    OneClassToTrainOn(String),
    #[error("no feature varies from one juncture of the corpus to another: add utterances or features")]
    NoFeatures,
    #[error("`{0}` is not one feature: write one expression on one line, such as `L1.syllables`")]
    NotAFeature(String),
    #[error("cannot train a break model for `model` and `hybrid`, which `--systems` can leave out")]
    Training(#[from] train::Error),
    #[error(transparent)]
    Pack(#[from] pack::Error),
}
