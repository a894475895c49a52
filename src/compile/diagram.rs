//! Builds the decision diagram.
//!
//! Take three rules:
//!
//! ```text
//! a: L1.upos = NOUN and R1.form = "of"
//! b: L1.upos in { NOUN, VERB }
//! c: punct = comma
//! ```
//!
//! Each rule goes to its most widely shared probe. `a` and `b` share `L1.upos`, so one state switches on
//! it: `VERB` leads straight to `b`, and `NOUN` to a state that looks at `R1.form` for `a`, with that same
//! `b` as its `rest`. `c` has no use for `L1.upos`, so it is the switch's `rest`, and is looked at only
//! if neither `a` nor `b` has matched.

use rustc_hash::FxHashMap;

use super::clauses::{Clause, clauses};
use crate::automaton::{Action, Bits, Class, Diagram, Node, Probe, Program, Roots, RuleId, State, StateId};

/// A clause, and a bit for each of its literals that has yet to be looked at.
type Candidate = (u32, u32);

/// The candidates that look at one probe next, each with the set that it asks for; or one that has matched.
type Group = (Option<Probe>, Vec<(Candidate, u32)>);

struct Literal {
    probe: Probe,
    /// An index into `Builder::sets`.
    set: u32,
    /// How much is gained by looking at it early.
    weight: u32,
}

struct Builder<'a> {
    program: &'a Program,
    clauses: Vec<(RuleId, Vec<Literal>)>,
    /// Each set of values, its size, and its place in the diagram once it has one.
    sets: Vec<(Bits, usize, Option<u32>)>,
    diagram: Diagram,
    built: FxHashMap<Vec<Candidate>, StateId>,
    ids: FxHashMap<State, StateId>,
    /// The branches that may still be made.
    budget: usize,
}

pub(super) fn build(program: &Program, branches_per_test: usize) -> Diagram {
    let (sets, diagram, built, ids) = Default::default();
    let mut builder = Builder { program, clauses: Vec::new(), sets, diagram, built, ids, budget: 0 };
    let mut set_ids = FxHashMap::default();
    for (rule, id) in program.rules().iter().zip(0..) {
        for clause in clauses(program, rule.test, true) {
            builder.budget += branches_per_test * clause.len();
            builder.add(RuleId(id), clause, &mut set_ids);
        }
    }
    let mut root = |inside: bool, must: bool| {
        let wanted = builder.clauses.iter().zip(0..).filter(|((rule, _), _)| {
            let rule = program.rule(*rule);
            rule.is_must() == must && (rule.inside || !inside)
        });
        let candidates = wanted.map(|((_, literals), index)| (index, (1 << literals.len()) - 1)).collect();
        builder.state(candidates)
    };
    let [between_words, inside_words] =
        [false, true].map(|inside| Roots { votes: root(inside, false), musts: root(inside, true) });
    Diagram { between_words, inside_words, ..builder.diagram }
}

impl Builder<'_> {
    fn add(&mut self, rule: RuleId, clause: Clause, set_ids: &mut FxHashMap<Bits, u32>) {
        let literals = clause.into_iter().map(|(probe, values)| {
            // A test that most junctures pass rules little out, and one of the tree or a pattern is slow.
            let weight = match probe {
                Probe::Class(..) if values.contains(Class::OTHER) => 2,
                Probe::Class(path, _) => {
                    if path.heads == 0 {
                        512
                    } else {
                        384
                    }
                }
                Probe::Test(_) if values.contains(Probe::FALSE) => 2,
                Probe::Test(test) => match self.program.logic[test] {
                    Node::Punct(_) | Node::Flag(_) => 512,
                    Node::At(_, test) if matches!(self.program.logic[test], Node::Const(_)) => 1,
                    Node::Compare(..) => 4,
                    _ => 32,
                },
            };
            let set = *set_ids.entry(values).or_insert_with_key(|values| {
                self.sets.push((values.clone(), values.len(), None));
                self.sets.len() as u32 - 1
            });
            Literal { probe, set, weight }
        });
        let literals = literals.collect();
        self.clauses.push((rule, literals));
    }

    /// A candidate's remaining literals, each with its bit.
    fn literals(&self, (clause, left): Candidate) -> impl Iterator<Item = (&Literal, u32)> {
        let literals = self.clauses[clause as usize].1.iter().enumerate();
        literals.map(|(index, literal)| (literal, 1 << index)).filter(move |(_, bit)| left & bit != 0)
    }

    fn rule(&self, candidate: Candidate) -> RuleId {
        self.clauses[candidate.0 as usize].0
    }

    /// The state that finds which of some candidates, given in order, match.
    fn state(&mut self, mut candidates: Vec<Candidate>) -> StateId {
        // Nothing after a plain rule that has matched can get the vote.
        if let Some(matched) = candidates.iter().position(|candidate| candidate.1 == 0)
            && !self.program.rule(self.rule(candidates[matched])).is_must()
        {
            candidates.truncate(matched + 1);
        }
        if let Some(&known) = self.built.get(&candidates) {
            return known;
        }
        let mut rest = StateId::NONE;
        for (probe, group) in self.groups(&candidates).into_iter().rev() {
            let earliest = self.rule(group[0].0);
            rest = match probe {
                Some(probe) => self.branch(probe, &group, earliest, rest),
                None => self.intern(Action::Accept(earliest), earliest, rest),
            };
        }
        self.built.insert(candidates, rest);
        rest
    }

    /// The candidates by the probe to look at next, earliest rule first.
    fn groups(&self, candidates: &[Candidate]) -> Vec<Group> {
        let mut scores: FxHashMap<Probe, (u64, usize)> = FxHashMap::default();
        for (literal, _) in candidates.iter().flat_map(|&candidate| self.literals(candidate)) {
            scores.entry(literal.probe).or_insert((0, usize::MAX)).0 += u64::from(literal.weight);
        }
        let mut groups: Vec<Group> = Vec::new();
        for &candidate in candidates {
            let best = self.literals(candidate).max_by_key(|(literal, bit)| (scores[&literal.probe].0, !bit));
            let Some((literal, bit)) = best else {
                groups.push((None, vec![(candidate, 0)]));
                continue;
            };
            let group = &mut scores.entry(literal.probe).or_default().1;
            if *group == usize::MAX {
                *group = groups.len();
                groups.push((Some(literal.probe), Vec::new()));
            }
            groups[*group].1.push(((candidate.0, candidate.1 & !bit), literal.set));
        }
        groups
    }

    fn branch(
        &mut self,
        probe: Probe,
        group: &[(Candidate, u32)],
        earliest: RuleId,
        rest: StateId,
    ) -> StateId {
        let cost: usize = group.iter().map(|member| self.sets[member.1 as usize].1).sum();
        if cost > self.budget || group.iter().all(|member| member.1 == group[0].1) {
            return self.one_by_one(probe, group, rest);
        }
        self.budget -= cost;
        let mut pairs: Vec<(u32, Candidate)> = Vec::with_capacity(cost);
        for &(candidate, set) in group {
            pairs.extend(self.sets[set as usize].0.iter().map(|value| (value, candidate)));
        }
        pairs.sort_unstable();
        let branches = pairs.chunk_by(|a, b| a.0 == b.0);
        let edges: Vec<_> = branches
            .map(|pairs| (pairs[0].0, self.state(pairs.iter().map(|pair| pair.1).collect())))
            .collect();
        let width = match probe {
            Probe::Class(_, text) => self.program.alphabets[text.0 as usize].size as usize,
            Probe::Test(_) => Probe::TRUE as usize + 1,
        };
        let diagram = &mut self.diagram;
        let action = if width <= 16 * edges.len().max(4) {
            let start = diagram.targets.len();
            diagram.targets.resize(start + width, StateId::NONE);
            edges.iter().for_each(|&(value, next)| diagram.targets[start + value as usize] = next);
            Action::Switch { probe, start: start as u32 }
        } else {
            let start = diagram.edges.len() as u32;
            diagram.edges.extend(edges);
            Action::Search { probe, start, end: diagram.edges.len() as u32 }
        };
        self.intern(action, earliest, rest)
    }

    /// A two-way state for each set. No candidate is copied, so the diagram grows only with the rules.
    fn one_by_one(&mut self, probe: Probe, group: &[(Candidate, u32)], mut rest: StateId) -> StateId {
        let mut members = group.to_vec();
        members.sort_by_key(|member| member.1);
        let mut by_set: Vec<_> = members.chunk_by(|a, b| a.1 == b.1).collect();
        by_set.sort_by_key(|members| std::cmp::Reverse(members[0].0));
        for members in by_set {
            let next = self.state(members.iter().map(|member| member.0).collect());
            let (values, _, place) = &mut self.sets[members[0].1 as usize];
            let set = *place.get_or_insert_with(|| {
                self.diagram.sets.push(values.clone());
                self.diagram.sets.len() as u32 - 1
            });
            rest = self.intern(Action::Member { probe, set, next }, self.rule(members[0].0), rest);
        }
        rest
    }

    fn intern(&mut self, action: Action, earliest: RuleId, rest: StateId) -> StateId {
        let states = &mut self.diagram.states;
        let state = State { action, rest, earliest: earliest.min(states[rest.0 as usize].earliest) };
        *self.ids.entry(state).or_insert_with(|| {
            states.push(state);
            StateId(states.len() as u32 - 1)
        })
    }
}
