//! Praat TextGrids as a corpus: an utterance a file, labelled by a break tier or by its silences.

mod grid;
mod silences;
mod source;
mod tiers;
mod transcript;
mod write;

use std::ops::Range;
use std::path::PathBuf;

pub use grid::{Entry, TextGrid, Tier};
pub use silences::{Silences, Threshold};
pub(super) use source::{file, folder};

/// Where an utterance's words lie in its recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timing {
    pub path: PathBuf,
    pub grid: TextGrid,
    /// The words or syllables, in order.
    pub units: Vec<Unit>,
    /// The utterance's breaks were read from a tier, not from silences.
    pub has_break_tier: bool,
}

/// One spoken interval: a word or a syllable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Unit {
    /// Its bytes in the utterance's text, without the punctuation around it.
    pub span: Range<usize>,
    /// The code point at which it ends.
    pub at: usize,
    /// In seconds.
    pub start: f64,
    pub end: f64,
}

impl Timing {
    /// The milliseconds of silence between a unit and the next; 0 after the last.
    pub fn silence_after(&self, unit: usize) -> u32 {
        self.units.get(unit + 1).map_or(0, |next| milliseconds(next.start - self.units[unit].end))
    }
}

fn milliseconds(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}
