//! Training a pack's networks: its analyser from a treebank, its break model from corpora.

mod analyser;
mod breaks;
mod calibration;
mod collocations;
mod contractions;
mod examples;
mod lemmatiser;
pub mod net;
mod plan;
mod recipe;
mod segmenter;
mod sizes;
mod treebank;
mod vectors;
mod wear;

pub use analyser::train_analyser;
pub use breaks::{Fit, fit_breaks, train_breaks};
pub use collocations::log_likelihood_ratio;
pub use plan::{Corpus, Plan};
pub use recipe::Reader;
pub use treebank::{AnalyserScores, read_treebank, score_analyser};

/// Why training could not go on.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Corpus(#[from] crate::corpus::Error),
    /// The data or the recipe cannot make a model. The text says why, and what to do.
    #[error("{0}")]
    Unfit(String),
}

impl From<String> for Error {
    fn from(why: String) -> Error {
        Error::Unfit(why)
    }
}

/// What training tells whoever watches it.
#[derive(Clone, Debug)]
pub enum Event {
    /// A stretch of work begins.
    Stage {
        name: &'static str,
        steps: u64,
    },
    Advance(u64),
    /// The mean loss of an epoch, and the score on dev after it.
    Epoch {
        epoch: usize,
        loss: f64,
        score: f64,
    },
    /// A result worth a line.
    Note(String),
}

pub type Progress<'a> = &'a (dyn Fn(Event) + Sync);

/// Moves about a tenth of the items out, to stand in for a dev set. Items of one text stay together.
fn hold_back<T>(items: &mut Vec<T>, text: impl Fn(&T) -> &str) -> Vec<T> {
    let mut hashes: Vec<u64> = items.iter().map(|item| crate::nn::Keys::hash(text(item))).collect();
    hashes.sort_unstable();
    hashes.dedup();
    let bar = hashes.get(hashes.len().div_ceil(10)).copied().unwrap_or(0);
    items.extract_if(.., |item| crate::nn::Keys::hash(text(item)) < bar).collect()
}
