//! From tokens to words with tags, morphemes and a dependency tree.

mod lemmatiser;
mod lexicon;
pub mod parser;
mod projective;
pub mod segmenter;
pub mod spelling;

use serde::{Deserialize, Serialize};

pub use lemmatiser::{Lemmatiser, Rewrite};
pub use lexicon::{Lexicon, Matches};
pub use parser::{Parser, WordClass};
pub use projective::Chart;

use crate::nn::{self, GapNet};
use crate::text::{Given, Orthography, Sentence};

/// What a pack learned from its treebank.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Analyser {
    /// Finds the words of a script without spaces.
    pub segmenter: Option<GapNet>,
    /// A word list that informs the segmenter and the break model.
    pub lexicon: Lexicon,
    pub parser: Parser,
    pub lemmatiser: Lemmatiser,
}

/// The memory that analysis works in.
#[derive(Debug, Default)]
pub struct Workspace {
    pub nn: nn::Buffers,
    segmenter: segmenter::Scratch,
    parser: parser::Scratch,
}

impl Analyser {
    pub fn validate(&self) -> Result<(), String> {
        self.segmenter.iter().try_for_each(GapNet::validate)?;
        self.parser.validate()?;
        self.lemmatiser.validate()
    }

    /// Fills in whatever the sentence's source did not give.
    pub fn analyse(&self, sentence: &mut Sentence, orthography: &Orthography, space: &mut Workspace) {
        self.segment(sentence, orthography, space);
        self.annotate(sentence, space);
    }

    /// Joins the clusters of raw text into words.
    pub fn segment(&self, sentence: &mut Sentence, orthography: &Orthography, space: &mut Workspace) {
        if let Some(net) = &self.segmenter {
            if sentence.given == Given::Tokens {
                segmenter::segment(
                    net,
                    &self.lexicon,
                    sentence,
                    orthography,
                    &mut space.nn,
                    &mut space.segmenter,
                );
            }
            if orthography.inside {
                segmenter::open_words(sentence);
            }
        }
    }

    /// Tags and parses the sentence's words.
    pub fn annotate(&self, sentence: &mut Sentence, space: &mut Workspace) {
        if sentence.given < Given::Tree {
            self.parser.parse(sentence, &self.lemmatiser, &mut space.nn, &mut space.parser);
        }
    }
}
