//! Comparing predicted breaks with a corpus's, an utterance at a time.

use super::bootstrap::BLOCKS;
use super::junctures::letters;
use super::{Class, Confusion, Curves, Junctures, Tally};
use crate::corpus::Utterance;
use crate::text::Sentence;

/// The counts of some utterances, which the bootstrap draws as one.
#[derive(Clone, Debug, Default)]
pub(super) struct Block {
    pub tally: Tally,
    /// At all junctures, and at those with no punctuation.
    pub confusion: [Confusion; 2],
}

/// Running counts, in memory that does not grow with the corpus. [`Scorer::report`] gives the scores.
#[derive(Clone, Debug, Default)]
pub struct Scorer {
    pub(super) blocks: Vec<Block>,
    pub(super) utterances: usize,
    /// Where predictions came with odds.
    pub curves: Option<Curves>,
    /// The predicted minor breaks are the rules' own, and claim no pause: a corpus that labels none does not deny them.
    pub minor_is_unheard: bool,
}

impl Scorer {
    /// Whether two utterances have the same words, whatever their spacing, case and punctuation.
    pub fn can_compare(gold: &Utterance, predicted: &Utterance) -> bool {
        gold.text == predicted.text || letters(gold) == letters(predicted)
    }

    /// Counts one utterance, whose prediction passes [`Scorer::can_compare`].
    ///
    /// The junctures are those of `sentences`, split from the gold text, and any other gap with a break in it.
    pub fn add(&mut self, gold: &Utterance, predicted: &Utterance, sentences: &[Sentence]) {
        if self.blocks.len() < BLOCKS {
            self.blocks.push(Block::default());
        }
        let block = &mut self.blocks[self.utterances % BLOCKS];
        self.utterances += 1;
        let (ours, theirs) = (Junctures::new(&gold.text), Junctures::new(&predicted.text));
        let (wanted, got) = (ours.spread(&gold.breaks), theirs.spread(&predicted.breaks));
        let between_words = ours.between_words(&gold.text, sentences);
        let mut labelled = vec![true; wanted.len()];
        gold.unlabelled.iter().for_each(|&at| labelled[ours.gap(at)] = false);
        let mut odds = vec![[0.0; 3]; got.len()];
        for &(at, chances) in predicted.odds.iter().flatten() {
            let gap = &mut odds[theirs.gap(at)];
            *gap = std::array::from_fn(|i| chances[i].max(gap[i]));
        }
        let counts = |&gap: &usize| {
            labelled[gap] && (between_words[gap] || wanted[gap].is_some() || got[gap].is_some())
        };
        for gap in ours.inner().take(theirs.inner().len()).filter(counts) {
            let (wanted, got, bare) =
                (Class::from(wanted[gap]), Class::from(got[gap]), !ours.is_punctuated(gap));
            block.tally.add_juncture(wanted.level, got.level, bare);
            if predicted.odds.is_some() {
                self.curves.get_or_insert_default().add(wanted.level, odds[gap], bare);
            }
            for confusion in &mut block.confusion[..=usize::from(bare)] {
                confusion.add(wanted.clone(), got.clone(), 1);
            }
        }
    }

    /// The counts of breaks of each level or more.
    pub fn tally(&self) -> Tally {
        let mut total = Tally::default();
        self.blocks.iter().for_each(|block| total += &block.tally);
        total
    }
}
