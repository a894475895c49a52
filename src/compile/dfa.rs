//! The subset construction, over the outcomes of just those word tests that each state can use.

use rustc_hash::FxHashMap;

use crate::automaton::{DfaState, NodeId, Pattern, Positions, each_position};

/// The DFA of a pattern that may start anywhere; `None` if it has more than `budget` transitions.
pub(super) fn determinise(pattern: &Pattern, budget: usize) -> Option<Vec<DfaState>> {
    let mut subsets: Vec<Positions> = vec![pattern.at_edge(), 0];
    let mut ids: FxHashMap<Positions, u16> = [(subsets[0], 0), (0, 1)].into_iter().collect();
    let (mut states, mut transitions) = (Vec::new(), 0usize);
    while let Some(&subset) = subsets.get(states.len()) {
        let mut tests: Vec<(NodeId, Positions)> = Vec::new();
        for position in each_position(pattern.successors(subset)) {
            let Some(test) = pattern.tests[position] else { continue };
            match tests.iter_mut().find(|known| known.0 == test) {
                Some(known) => known.1 |= 1 << position,
                None => tests.push((test, 1 << position)),
            }
        }
        transitions += 1 << tests.len().min(16);
        if transitions > budget.min(1 << 15) {
            return None;
        }
        let next = (0..1usize << tests.len()).map(|symbol| {
            let passed = tests.iter().enumerate().filter(|(bit, _)| symbol >> bit & 1 == 1);
            *ids.entry(passed.fold(0, |subset, (_, test)| subset | test.1)).or_insert_with_key(|&subset| {
                subsets.push(subset);
                subsets.len() as u16 - 1
            })
        });
        let next = next.collect();
        states.push(DfaState {
            accepts: subset & pattern.last != 0,
            tests: tests.iter().map(|test| test.0).collect(),
            next,
        });
    }
    Some(states)
}
