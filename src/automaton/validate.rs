//! Checks a program that came from a file, so that running it can neither panic nor loop.

use super::{Action, Class, Count, Logic, Node, NodeId, Pattern, Positions, Probe, Program, StateId, Text};
use crate::text::Labels;

fn require(sound: bool, part: &str) -> Result<(), String> {
    if sound { Ok(()) } else { Err(format!("its compiled rules have a damaged {part}")) }
}

impl Logic {
    /// How deeply tests may nest, with every class and feature written out.
    pub const MAX_DEPTH: u32 = 200;
    /// How many parts one test may have, with every class and feature written out.
    pub const MAX_SIZE: u32 = 100_000;

    /// The nodes that a node is made of, those of its pattern included.
    pub fn parts(&self, node: &Node) -> impl Iterator<Item = NodeId> {
        let pattern =
            if let Node::Scan(_, pattern) = node { self.patterns.get(*pattern as usize) } else { None };
        node.parts()
            .into_iter()
            .chain(pattern.into_iter().flat_map(|pattern| pattern.tests.iter().flatten().copied()))
    }
}

impl Program {
    /// Checks every index of a program that was loaded from a file.
    pub fn validate(&self) -> Result<(), String> {
        let logic = &self.logic;
        let is_node = |id: &NodeId| (id.0 as usize) < logic.nodes.len();
        let labels = logic.labels.list.len();
        require(labels <= Labels::MAX && usize::from(logic.labels.default.0) < labels, "list of labels")?;
        for rule in &logic.rules {
            require(
                is_node(&rule.test) && rule.label.is_none_or(|label| usize::from(label.0) < labels),
                "rule",
            )?;
        }
        let features = &logic.feature_nodes;
        require(features.len() == logic.features.len() && features.iter().all(is_node), "feature")?;
        require(logic.chunks.iter().all(|chunk| (chunk.pattern as usize) < logic.patterns.len()), "chunk")?;
        for relation in &logic.relations {
            require(
                [relation.dependent, relation.head].iter().chain(&relation.barrier).all(is_node),
                "relation",
            )?;
        }
        for pattern in &logic.patterns {
            require(pattern.tests.iter().flatten().all(is_node) && is_sound(pattern), "pattern")?;
        }
        self.validate_attributes()?;
        self.validate_nodes()?;
        self.validate_diagram()
    }

    fn validate_attributes(&self) -> Result<(), String> {
        let logic = &self.logic;
        let is_known =
            |text: &Text, tables: usize| !matches!(text, Text::Declared(table) if *table as usize >= tables);
        require(logic.texts.iter().all(|text| is_known(text, logic.tables.len())), "attribute")?;
        require(logic.tables.iter().all(|table| is_known(&table.key, 0)), "attribute")?;
        require(self.alphabets.len() == logic.texts.len(), "attribute")?;
        self.alphabets.iter().try_for_each(|alphabet| {
            let mut classes = alphabet.classes.values();
            require(alphabet.size > Class::OTHER && classes.all(|&class| class < alphabet.size), "list")
        })
    }

    fn validate_nodes(&self) -> Result<(), String> {
        let logic = &self.logic;
        let mut extents: Vec<(u32, u32)> = Vec::with_capacity(logic.nodes.len());
        for node in &logic.nodes {
            let (mut depth, mut size) = (1, 1u32);
            for part in logic.parts(node) {
                require((part.0 as usize) < extents.len(), "test")?;
                let part = extents[part.0 as usize];
                (depth, size) = (depth.max(part.0 + 1), size.saturating_add(part.1));
            }
            extents.push((depth, size));
            let indexed = match node {
                Node::In(_, set) => (set.0 as usize) < self.sets.len(),
                Node::Matches(_, expression) => (*expression as usize) < logic.expressions.len(),
                Node::Scan(place, pattern) => *place != 0 && (*pattern as usize) < logic.patterns.len(),
                Node::Count(_, Count::Declared(text)) => (text.0 as usize) < logic.texts.len(),
                _ => true,
            };
            let texts = node.texts().iter().all(|text| (text.0 as usize) < logic.texts.len());
            require(indexed && texts && depth <= Logic::MAX_DEPTH && size <= Logic::MAX_SIZE, "test")?;
        }
        Ok(())
    }

    fn validate_diagram(&self) -> Result<(), String> {
        let diagram = &self.diagram;
        let width = |probe| match probe {
            Probe::Class(_, text) => self.alphabets.get(text.0 as usize).map(|alphabet| alphabet.size),
            Probe::Test(test) => self.logic.nodes.get(test.0 as usize).map(|_| Probe::TRUE + 1),
        };
        require(diagram.states.first().is_some_and(|none| none.earliest.0 == u32::MAX), "automaton")?;
        for (state, id) in diagram.states.iter().zip(0..).skip(1) {
            let is_lower = |next: &StateId| next.0 < id;
            let sound = match state.action {
                Action::Accept(rule) => (rule.0 as usize) < self.rules().len(),
                Action::Switch { probe, start } => {
                    let end = width(probe).and_then(|width| start.checked_add(width));
                    let targets = end.and_then(|end| diagram.targets.get(start as usize..end as usize));
                    targets.is_some_and(|targets| targets.iter().all(is_lower))
                }
                Action::Search { probe, start, end } => {
                    let edges = width(probe).and(diagram.edges.get(start as usize..end as usize));
                    edges.is_some_and(|edges| edges.iter().all(|edge| is_lower(&edge.1)))
                }
                Action::Member { probe, set, next } => {
                    width(probe).is_some() && (set as usize) < diagram.sets.len() && is_lower(&next)
                }
            };
            require(sound && is_lower(&state.rest), "automaton")?;
        }
        let roots = [diagram.between_words, diagram.inside_words].map(|roots| roots.votes.max(roots.musts));
        require(roots.iter().all(|root| (root.0 as usize) < diagram.states.len()), "automaton")
    }
}

fn is_sound(pattern: &Pattern) -> bool {
    let count = pattern.tests.len();
    let mut sets = pattern.follow.iter().chain([&pattern.first, &pattern.last]);
    count <= Positions::BITS as usize
        && pattern.follow.len() == count
        && sets.all(|set| set & !pattern.all() == 0)
        && pattern.dfa.len() != 1
        && pattern.dfa.iter().all(|state| {
            state.tests.len() < 16
                && state.tests.iter().all(|&test| pattern.tests.contains(&Some(test)))
                && state.next.len() == 1 << state.tests.len()
                && state.next.iter().all(|&next| usize::from(next) < pattern.dfa.len())
        })
}
