//! One network that tags words and parses them.
//!
//! Above the encoder, each word has one row of activations: `[as dependent | as head | its class]`.
//! An arc scores the product of the first part of one word and the second of another, plus the
//! dependent's liking for that distance. Punctuation is an input, never a node.

use std::ops::Range;

use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use super::{Chart, Lemmatiser, spelling};
use crate::nn::{Buffers, Encoder, Keys, Linear, math, require};
use crate::text::{Given, Head, Sentence, Word};

const CASE: u64 = 15;
const EDGE: u64 = 16;

/// The length of each of a row's first two parts.
pub const ARC: usize = 64;
/// The length of a row.
pub const ROW: usize = 2 * ARC + 128;
/// What the product of two parts is multiplied by.
pub const ARC_SCALE: f32 = 0.5;
/// The distances that a word can prefer.
pub const DISTANCES: usize = 63;
/// The most words parsed as one tree. Decoding is cubic in this.
pub const MAX_WORDS: usize = 256;

/// The tags that go together on a word. The tagger chooses among those of its treebank.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct WordClass {
    pub upos: SmolStr,
    pub first_tag: SmolStr,
    pub tag: SmolStr,
    pub feats: SmolStr,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Parser {
    pub encoder: Encoder,
    pub row: Linear,
    pub class: Linear,
    pub distance: Linear,
    /// Reads a word's row and its head's.
    pub relation: Linear,
    pub classes: Vec<WordClass>,
    /// Empty if the treebank had tags and no trees.
    pub relations: Vec<SmolStr>,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    centred: Vec<i16>,
    scores: Vec<i32>,
    heads: Vec<usize>,
    chart: Chart,
}

/// The output that scores an arc's length and direction. The root is its own head.
pub fn distance_output(dependent: usize, head: usize) -> usize {
    (head + DISTANCES / 2).saturating_sub(dependent).min(DISTANCES - 1)
}

/// The parser's inputs for a stretch of the sentence's words.
pub fn inputs(sentence: &Sentence, words: Range<usize>, keys: &mut Keys) {
    keys.clear();
    for n in words {
        let word = &sentence.words[n];
        spelling::add_word(keys, word, 4, 3);
        let is_last = n + 1 == sentence.words.len();
        spelling::add_gap(keys, word.punct, word.space && !is_last);
        let mut letters = sentence.spelling(word).chars().map(char::is_uppercase);
        let capitals = u64::from(letters.next() == Some(true)) | u64::from(letters.any(|upper| upper)) << 1;
        keys.number(CASE, capitals << 1 | u64::from(n == 0 && !sentence.continued));
        if is_last {
            keys.number(EDGE, sentence.open.into());
        }
        keys.end();
    }
}

impl Parser {
    pub(super) fn validate(&self) -> Result<(), String> {
        self.encoder.validate()?;
        let shape = |layer: &Linear| (layer.inputs(), layer.outputs());
        let expected = [
            (self.encoder.width(), ROW),
            (ROW - 2 * ARC, self.classes.len()),
            (ROW, DISTANCES),
            (2 * ROW, self.relations.len().max(1)),
        ];
        require(
            [&self.row, &self.class, &self.distance, &self.relation].map(shape) == expected,
            "the parser's shape",
        )
    }

    pub(super) fn parse(
        &self,
        sentence: &mut Sentence,
        lemmatiser: &Lemmatiser,
        nn: &mut Buffers,
        scratch: &mut Scratch,
    ) {
        for start in (0..sentence.words.len()).step_by(MAX_WORDS) {
            let stretch = start..sentence.words.len().min(start + MAX_WORDS);
            inputs(sentence, stretch.clone(), &mut nn.keys);
            self.encoder.apply(nn);
            let rows = self.row.apply(nn.cpu, &nn.states, self.row.inputs(), stretch.len(), &mut nn.outputs);
            rows.activate(nn.cpu, &mut nn.hidden);
            let words = &mut sentence.words[stretch];
            if sentence.given < Given::Tags {
                self.tag(words, lemmatiser, nn);
            }
            if !self.relations.is_empty() {
                self.find_heads(words.len(), nn, scratch);
                self.attach(words, start, &scratch.heads, nn);
            }
        }
    }

    fn tag(&self, words: &mut [Word], lemmatiser: &Lemmatiser, nn: &mut Buffers) {
        let scores = self.class.apply(nn.cpu, &nn.hidden[2 * ARC..], ROW, words.len(), &mut nn.outputs);
        for (n, word) in words.iter_mut().enumerate() {
            let place = math::argmax(scores.row(n));
            let class = &self.classes[place];
            (word.upos, word.tag, word.feats) = (class.upos.clone(), class.tag.clone(), class.feats.clone());
            lemmatiser.apply(place, &class.first_tag, word);
        }
    }

    fn find_heads(&self, count: usize, nn: &mut Buffers, scratch: &mut Scratch) {
        /// Whole-number scores count in units of one product of two quantised activations.
        const UNIT: f32 = math::STEPS * math::STEPS / ARC_SCALE;
        /// Keeps a whole tree's score within 32 bits.
        const LIMIT: f32 = (1 << 22) as f32;
        let distances = self.distance.apply(nn.cpu, &nn.hidden, ROW, count, &mut nn.outputs);
        let Scratch { centred, scores, heads, chart } = scratch;
        centred.resize(count * 2 * ARC, 0);
        scores.resize(count * count, 0);
        nn.cpu.vectorise(
            #[inline(always)]
            || {
                for (parts, row) in centred.chunks_exact_mut(2 * ARC).zip(nn.hidden.chunks_exact(ROW)) {
                    for (value, &byte) in parts.iter_mut().zip(row) {
                        *value = i16::from(byte) - i16::from(math::ZERO);
                    }
                }
                let parts = centred.as_chunks::<ARC>().0;
                for (dependent, scores) in scores.chunks_exact_mut(count).enumerate() {
                    let liking = distances.row(dependent);
                    for (head, score) in scores.iter_mut().enumerate() {
                        let mut product = 0;
                        for (&a, &b) in parts[2 * dependent].iter().zip(&parts[2 * head + 1]) {
                            product += i32::from(a) * i32::from(b);
                        }
                        *score = product
                            + (liking[distance_output(dependent, head)] * UNIT).clamp(-LIMIT, LIMIT) as i32;
                    }
                }
                chart.decode(scores, count, heads);
            },
        );
    }

    fn attach(&self, words: &mut [Word], start: usize, heads: &[usize], nn: &mut Buffers) {
        let rows = nn.hidden.as_chunks::<ROW>().0;
        nn.states.clear();
        for (dependent, &head) in heads.iter().enumerate() {
            nn.states.extend_from_slice(&rows[dependent]);
            nn.states.extend_from_slice(&rows[head]);
        }
        let scores = self.relation.apply(nn.cpu, &nn.states, 2 * ROW, words.len(), &mut nn.outputs);
        for (n, word) in words.iter_mut().enumerate() {
            (word.head, word.dep) = match heads[n] {
                head if head == n => (Head::Root, SmolStr::new_inline("root")),
                head => {
                    (Head::Word((start + head) as u32), self.relations[math::argmax(scores.row(n))].clone())
                }
            };
        }
    }
}
