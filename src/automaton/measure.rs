//! Numbers: a word's counts, distances from a juncture, and sums of them.

use super::scene::{Scene, Spot};
use super::tree;
use super::truth::Truth;
use super::{Comparison, Count, Node, NodeId, Operator, Stretch, Unit};
use crate::text::{Head, Sentence};

/// More than any distance. It is finite so that multiplying it by zero gives zero.
const FAR: f32 = 1e9;

/// A number, or the range in which unseen text leaves it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Amount {
    /// NaN where the number is missing.
    least: f32,
    most: f32,
    /// What a comparison comes to if the range does not settle it; `TRUE` where there is no doubt.
    doubt: Truth,
    /// It belongs to an unseen word, so it may turn out to be missing.
    unseen: bool,
}

impl Amount {
    #[inline]
    fn exactly(number: f32) -> Amount {
        Amount { least: number, most: number, doubt: Truth::TRUE, unseen: false }
    }

    pub fn exact(self) -> Option<f32> {
        (self.doubt == Truth::TRUE && !self.least.is_nan()).then_some(self.least)
    }

    fn combine(self, operator: Operator, other: Amount) -> Amount {
        let doubt = self.doubt.and(other.doubt);
        let least = operator.apply(self.least, other.least);
        if doubt == Truth::TRUE || least.is_nan() {
            return Amount::exactly(least);
        }
        let corners = [(self.least, other.most), (self.most, other.least), (self.most, other.most)];
        let corners = corners.map(|(left, right)| operator.apply(left, right));
        let (least, most) =
            corners.iter().fold((least, least), |(least, most), &x| (least.min(x), most.max(x)));
        Amount { least, most, doubt, unseen: self.unseen || other.unseen }
    }
}

/// Running totals, so that any distance is a subtraction.
///
/// A *cut* is the start of the sentence (0) or a juncture (its index plus one).
#[derive(Debug, Default)]
pub(super) struct Ruler {
    /// For each juncture matched so far and each level, the last cut before it with that label or more.
    pub breaks: Vec<[u32; 5]>,
    /// Syllables, stresses and chunks before each word and after the last. Empty until asked for.
    totals: Vec<[u32; 3]>,
    /// For each juncture, the last cut before it and the next after it that have punctuation; else 0.
    punctuation: Vec<[u32; 2]>,
}

impl Ruler {
    pub fn clear(&mut self) {
        self.breaks.clear();
        self.totals.clear();
        self.punctuation.clear();
    }

    fn build(&mut self, sentence: &Sentence) {
        let mut total = [0u32; 3];
        self.totals.push(total);
        for word in &sentence.words {
            total[0] = total[0].saturating_add(word.syllables.into());
            total[1] += u32::from(word.stress > 0);
            total[2] += u32::from(word.opens_chunk);
            self.totals.push(total);
        }
        let marked = |index: usize| !sentence.is_bare(&sentence.junctures[index]);
        let count = sentence.junctures.len();
        self.punctuation.resize(count, [0; 2]);
        for index in 1..count {
            self.punctuation[index][0] =
                if marked(index - 1) { index as u32 } else { self.punctuation[index - 1][0] };
            let back = count - index;
            self.punctuation[back - 1][1] =
                if marked(back) { back as u32 + 1 } else { self.punctuation[back][1] };
        }
    }

    fn between(&self, sentence: &Sentence, from: usize, to: usize, unit: Unit) -> u32 {
        let (first, end) = (first_word(sentence, from), sentence.junctures[to - 1].word + 1);
        let total = |column: usize| self.totals[end][column] - self.totals[first][column];
        let syllables = |cut: usize| {
            let inside = cut.checked_sub(1).and_then(|index| sentence.junctures[index].inside);
            self.totals[first_word(sentence, cut)][0]
                .saturating_add(inside.map_or(0, |inside| inside.before.into()))
        };
        match unit {
            _ if first >= end => 0,
            Unit::Words => (end - first) as u32,
            Unit::Syllables => syllables(to).saturating_sub(syllables(from)),
            Unit::Stresses => total(1),
            Unit::Chunks => {
                let word = &sentence.words[first];
                total(2) + u32::from(!word.chunk.is_empty() && !word.opens_chunk)
            }
        }
    }
}

/// The first word that lies, at least in part, after a cut.
#[inline]
pub(super) fn first_word(sentence: &Sentence, cut: usize) -> usize {
    cut.checked_sub(1).map_or(0, |index| {
        let juncture = &sentence.junctures[index];
        juncture.word + usize::from(juncture.inside.is_none())
    })
}

impl Scene<'_> {
    pub(super) fn compare(
        &mut self,
        left: NodeId,
        comparison: Comparison,
        right: NodeId,
        spot: Spot,
    ) -> Truth {
        let (left, right) = (self.number(left, spot), self.number(right, spot));
        let doubt = left.doubt.and(right.doubt);
        if doubt == Truth::TRUE || left.least.is_nan() || right.least.is_nan() {
            return comparison.holds(left.least, right.least).into();
        }
        let apart = left.most < right.least || right.most < left.least;
        match comparison {
            _ if left.unseen || right.unseen => doubt,
            Comparison::Equal | Comparison::Unequal if apart => (comparison == Comparison::Unequal).into(),
            Comparison::Equal | Comparison::Unequal => doubt,
            _ if comparison.holds(left.most, right.least) => Truth::TRUE,
            _ if comparison.holds(left.least, right.most) => doubt,
            _ => Truth::FALSE,
        }
    }

    #[inline]
    pub(super) fn number(&mut self, id: NodeId, spot: Spot) -> Amount {
        match self.program.logic[id] {
            Node::Number(bits) => Amount::exactly(f32::from_bits(bits)),
            _ => self.measure(id, spot),
        }
    }

    fn measure(&mut self, id: NodeId, spot: Spot) -> Amount {
        let inside = || self.sentence.junctures[spot.juncture as usize].inside;
        match self.program.logic[id] {
            Node::Count(path, count) => match self.find(path, spot) {
                Ok(word) => Amount::exactly(self.count(count, word).unwrap_or(f32::NAN)),
                Err(Truth::FALSE) => Amount::exactly(f32::NAN),
                Err(doubt) => Amount { least: -FAR, most: FAR, doubt, unseen: true },
            },
            Node::Distance(stretch, unit) => self.distance(stretch, unit, spot.juncture as usize),
            Node::InsideBefore => Amount::exactly(inside().map_or(f32::NAN, |inside| inside.before.into())),
            Node::InsideAfter => Amount::exactly(inside().map_or(f32::NAN, |inside| inside.after.into())),
            Node::Arithmetic(left, operator, right) => {
                let left = self.number(left, spot);
                left.combine(operator, self.number(right, spot))
            }
            _ => Amount::exactly(f32::NAN),
        }
    }

    fn count(&mut self, count: Count, index: usize) -> Option<f32> {
        let word = &self.sentence.words[index];
        Some(match count {
            Count::Syllables => word.syllables.into(),
            Count::Stress => word.stress.into(),
            Count::Length => word.form.chars().count() as f32,
            Count::Morphemes => word.morphemes.len().max(1) as f32,
            Count::Offset => (tree::head(&self.sentence.words, index)? as isize - index as isize) as f32,
            Count::Depth if word.head == Head::Unattached => return None,
            Count::Depth => self.tree().branches[index].depth as f32,
            Count::Children => self.tree().branches[index].children as f32,
            Count::ChildReach => self.tree().branches[index].reach as f32,
            Count::SubtreeWords => self.tree().branches[index].words as f32,
            Count::SubtreeSyllables => self.tree().branches[index].syllables as f32,
            Count::Sound(measure) => *word.sound.get(usize::from(measure))?,
            Count::Declared(text) => self.text(text, Spot::at_word(index)).parse().ok()?,
        })
    }

    fn distance(&mut self, stretch: Stretch, unit: Unit, juncture: usize) -> Amount {
        let (sentence, ruler) = (self.sentence, &mut self.work.ruler);
        if ruler.totals.is_empty() {
            ruler.build(sentence);
        }
        // Cut 0 stands for whichever end of the sentence lies that way.
        let (cut, backwards) = match stretch {
            Stretch::Since(level) => {
                (ruler.breaks.get(juncture).map_or(0, |breaks| breaks[level as usize]), true)
            }
            Stretch::AfterPunct => (ruler.punctuation[juncture][0], true),
            Stretch::Before => (0, true),
            Stretch::Until => (ruler.punctuation[juncture][1], false),
            Stretch::After => (0, false),
        };
        let (from, to, doubt) = match (backwards, cut as usize) {
            (true, 0) => (0, juncture + 1, sentence.continued.then_some(Truth::LOST)),
            (true, cut) => (cut, juncture + 1, None),
            (false, 0) => (juncture + 1, sentence.junctures.len(), sentence.open.then_some(Truth::PENDING)),
            (false, cut) => (juncture + 1, cut, None),
        };
        let seen = Amount::exactly(ruler.between(sentence, from, to, unit) as f32);
        doubt.map_or(seen, |doubt| Amount { most: FAR, doubt, ..seen })
    }
}
