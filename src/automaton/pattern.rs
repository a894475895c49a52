//! Patterns of no fixed length: a position automaton (Glushkov 1961), and its DFA where that is small.

use serde::{Deserialize, Serialize};

use super::NodeId;
use super::scene::Scene;
use super::truth::Truth;

/// A set of a pattern's elements.
pub type Positions = u128;

/// The members of a set of positions.
pub fn each_position(mut positions: Positions) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (positions != 0).then(|| positions.trailing_zeros() as usize)?;
        positions &= positions - 1;
        Some(position)
    })
}

/// One side of a rule's pattern, read from the sentence's edge towards the juncture; or a chunk's.
///
/// It matches at least one word or edge.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Pattern {
    /// The word test at each position; `None` is the sentence's edge.
    pub tests: Vec<Option<NodeId>>,
    pub first: Positions,
    pub last: Positions,
    /// The positions that can come after each.
    pub follow: Vec<Positions>,
    /// State 0 starts after an edge, state 1 after unseen text. Empty where the DFA would be too large:
    /// the sets of positions are then worked out word by word.
    pub dfa: Vec<DfaState>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct DfaState {
    pub accepts: bool,
    /// The tests that matter here. Test `i` gives bit `i` of the index into `next`.
    pub tests: Vec<NodeId>,
    pub next: Vec<u16>,
}

impl Pattern {
    /// The positions that the next word could fill, given that a match may also start there.
    pub fn successors(&self, state: Positions) -> Positions {
        self.first | self.after(state)
    }

    pub(super) fn after(&self, state: Positions) -> Positions {
        each_position(state).fold(0, |next, position| next | self.follow[position])
    }

    /// The state once the sentence's edge has been read.
    pub fn at_edge(&self) -> Positions {
        each_position(self.first).filter(|&p| self.tests[p].is_none()).fold(0, |state, p| state | 1 << p)
    }

    /// Every position.
    pub fn all(&self) -> Positions {
        Positions::MAX.checked_shr(Positions::BITS - self.tests.len() as u32).unwrap_or(0)
    }
}

impl Scene<'_> {
    /// Those of `candidates` whose test the word passes.
    pub(super) fn passing(&mut self, pattern: &Pattern, candidates: Positions, word: usize) -> Positions {
        let passes = |&p: &usize| pattern.tests[p].is_some_and(|test| self.passes(test, word));
        each_position(candidates).filter(passes).fold(0, |state, p| state | 1 << p)
    }

    /// One pass over the sentence. Cell `k` says whether a match ends with the `k`th word read.
    pub(super) fn scan(&mut self, pattern: &Pattern, leftwards: bool, column: usize) {
        let count = self.sentence.words.len();
        let word = |read: usize| if leftwards { count - read } else { read - 1 };
        let (cut, doubt) = if leftwards {
            (self.sentence.open, Truth::PENDING)
        } else {
            (self.sentence.continued, Truth::LOST)
        };
        if cut {
            self.simulate(pattern, pattern.all(), word, column, doubt);
        }
        if pattern.dfa.is_empty() {
            return self.simulate(
                pattern,
                if cut { 0 } else { pattern.at_edge() },
                word,
                column,
                Truth::TRUE,
            );
        }
        let mut state = &pattern.dfa[usize::from(cut)];
        for read in 0..=count {
            if read > 0 {
                let tests = state.tests.iter().rev();
                let symbol =
                    tests.fold(0, |symbol, &test| symbol << 1 | usize::from(self.passes(test, word(read))));
                state = &pattern.dfa[usize::from(state.next[symbol])];
            }
            if state.accepts {
                self.work.cells[column + read] = Truth::TRUE;
            }
        }
    }

    fn simulate(
        &mut self,
        pattern: &Pattern,
        mut state: Positions,
        word: impl Fn(usize) -> usize,
        column: usize,
        accepted: Truth,
    ) {
        for read in 0..=self.sentence.words.len() {
            if read > 0 {
                state = self.passing(pattern, pattern.successors(state), word(read));
            }
            if state & pattern.last != 0 {
                self.work.cells[column + read] = accepted;
            }
        }
    }
}
