//! The decision diagram: each state looks at one attribute and branches on its value.
//!
//! Copying the rules that ignore an attribute into each of its branches is what makes one diagram blow
//! up. Here they hang from the state as a diagram of their own, `rest`, which is skipped once a rule
//! earlier than all of its rules has matched.

use serde::{Deserialize, Serialize};

use super::scene::{Scene, Spot};
use super::truth::Truth;
use super::{Bits, Class, NodeId, Path, RuleId, TextId};

/// A state's place in [`Diagram::states`]. A state leads only to lower ones.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct StateId(pub u32);

impl StateId {
    /// No rule matches this way.
    pub const NONE: StateId = StateId(0);
}

/// What a state looks at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Probe {
    /// The class of a word's attribute.
    Class(Path, TextId),
    /// Any other test: [`Class::UNSEEN`], [`Probe::FALSE`] or [`Probe::TRUE`].
    Test(NodeId),
}

impl Probe {
    pub const FALSE: u32 = 1;
    pub const TRUE: u32 = 2;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Action {
    Accept(RuleId),
    /// Goes to `targets[start + value]`.
    Switch {
        probe: Probe,
        start: u32,
    },
    /// Looks the value up in the sorted `edges[start..end]`.
    Search {
        probe: Probe,
        start: u32,
        end: u32,
    },
    /// Goes on if `sets[set]` holds the value.
    Member {
        probe: Probe,
        set: u32,
        next: StateId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct State {
    pub action: Action,
    /// The rules that are tried whatever the action finds.
    pub rest: StateId,
    /// The earliest rule that this state or its `rest` leads to.
    pub earliest: RuleId,
}

/// Where matching starts.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Roots {
    pub votes: StateId,
    pub musts: StateId,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Diagram {
    /// The first stands for [`StateId::NONE`].
    pub states: Vec<State>,
    pub targets: Vec<StateId>,
    pub edges: Vec<(u32, StateId)>,
    pub sets: Vec<Bits>,
    pub between_words: Roots,
    pub inside_words: Roots,
}

const NO_RULE: RuleId = RuleId(u32::MAX);

impl Default for Diagram {
    fn default() -> Diagram {
        Diagram {
            states: vec![State { action: Action::Accept(NO_RULE), rest: StateId::NONE, earliest: NO_RULE }],
            targets: Vec::new(),
            edges: Vec::new(),
            sets: Vec::new(),
            between_words: Roots::default(),
            inside_words: Roots::default(),
        }
    }
}

impl Scene<'_> {
    /// The earliest rule that matches.
    pub(super) fn first_match(&mut self, root: StateId, spot: Spot) -> Option<RuleId> {
        Some(self.walk(root, spot, |rule, bound| rule.min(bound))).filter(|&rule| rule != NO_RULE)
    }

    /// Every rule that matches, in order.
    pub(super) fn all_matches(&mut self, root: StateId, spot: Spot, rules: &mut Vec<RuleId>) {
        rules.clear();
        self.walk(root, spot, |rule, bound| {
            rules.push(rule);
            bound
        });
        rules.sort_unstable();
        rules.dedup();
    }

    /// Visits the states that lead to a rule before the bound, which `accept` may lower.
    #[inline]
    fn walk(
        &mut self,
        mut id: StateId,
        spot: Spot,
        mut accept: impl FnMut(RuleId, RuleId) -> RuleId,
    ) -> RuleId {
        let diagram = &self.program.diagram;
        let mut bound = NO_RULE;
        loop {
            let state = &diagram.states[id.0 as usize];
            if state.earliest >= bound {
                let Some(fork) = self.work.forks.pop() else { return bound };
                id = fork;
                continue;
            }
            let next = match state.action {
                Action::Accept(rule) => {
                    bound = accept(rule, bound);
                    StateId::NONE
                }
                Action::Switch { probe, start } => diagram.targets[(start + self.look(probe, spot)) as usize],
                Action::Search { probe, start, end } => {
                    let (edges, value) =
                        (&diagram.edges[start as usize..end as usize], self.look(probe, spot));
                    edges
                        .binary_search_by_key(&value, |edge| edge.0)
                        .map_or(StateId::NONE, |found| edges[found].1)
                }
                Action::Member { probe, set, next } => {
                    if diagram.sets[set as usize].contains(self.look(probe, spot)) {
                        next
                    } else {
                        StateId::NONE
                    }
                }
            };
            id = state.rest;
            if next != StateId::NONE {
                if id != StateId::NONE {
                    self.work.forks.push(id);
                }
                id = next;
            }
        }
    }

    #[inline(always)]
    fn look(&mut self, probe: Probe, spot: Spot) -> u32 {
        match probe {
            Probe::Class(path, text) => match self.find(path, spot) {
                Ok(word) => self.class(text, word),
                Err(Truth::FALSE) => Class::NO_WORD,
                Err(_) => Class::UNSEEN,
            },
            Probe::Test(test) => {
                let truth = self.truth(test, spot);
                u32::from(truth.holds()) * Probe::TRUE + u32::from(truth.fails()) * Probe::FALSE
            }
        }
    }
}
