//! Hashes a feature's meaning, so that a model can tell when its inputs have changed.
//!
//! The names of the variants of `Node` and its parts go into the hash: renaming one makes models stale.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use twox_hash::XxHash3_64;

use super::arena::Arena;
use crate::automaton::{Count, Node, NodeId, Text, TextId};
use crate::text::MEASURES;

struct Hasher<'a> {
    arena: &'a Arena,
    known: FxHashMap<NodeId, u64>,
}

fn hash(words: &str) -> u64 {
    XxHash3_64::oneshot(words.as_bytes())
}

impl Arena {
    pub(super) fn fingerprint_features(&mut self) {
        let mut hasher = Hasher { arena: self, known: FxHashMap::default() };
        let (chunks, relations) = (hasher.chunks(), hasher.relations());
        let prints: Vec<u64> = Vec::from_iter(self.logic.feature_nodes.iter().map(|&node| {
            let traits = self.traits(node);
            let structure = [(traits.chunks, &chunks), (traits.needs.tree, &relations)];
            let structure: String =
                structure.iter().filter(|part| part.0).map(|part| part.1.as_str()).collect();
            hash(&format!("{} {structure}", hasher.node(node)))
        }));
        self.logic.features.iter_mut().zip(prints).for_each(|(feature, print)| feature.fingerprint = print);
    }
}

impl Hasher<'_> {
    fn chunks(&mut self) -> String {
        self.arena
            .logic
            .chunks
            .iter()
            .map(|chunk| format!("{} {};", chunk.name, self.pattern(chunk.pattern)))
            .collect()
    }

    fn relations(&mut self) -> String {
        let relations = self.arena.logic.relations.iter().map(|it| {
            let tests =
                [Some(it.dependent), Some(it.head), it.barrier].map(|test| test.map(|test| self.node(test)));
            format!("{} {tests:?} {} {:?};", it.name, it.rightwards, it.within)
        });
        relations.collect()
    }

    fn pattern(&mut self, pattern: u32) -> String {
        let pattern = &self.arena.logic.patterns[pattern as usize];
        let tests: Vec<_> = pattern.tests.iter().map(|test| test.map(|test| self.node(test))).collect();
        format!("{tests:?} {} {} {:?}", pattern.first, pattern.last, pattern.follow)
    }

    fn text(&self, text: TextId) -> String {
        match &self.arena.logic.texts[text.0 as usize] {
            Text::Declared(table) => {
                let table = &self.arena.logic.tables[*table as usize];
                let rows = BTreeMap::from_iter(&table.values)
                    .into_iter()
                    .map(|(key, value)| format!("{key}\t{value}\n"));
                format!("{:?} {}", table.key, hash(&rows.collect::<String>()))
            }
            Text::Feat(name) => format!("feats.{name}"),
            text => format!("{text:?}"),
        }
    }

    fn node(&mut self, id: NodeId) -> u64 {
        if let Some(&known) = self.known.get(&id) {
            return known;
        }
        let node = &self.arena.logic[id];
        let own = match node {
            Node::Not(_) => "Not".to_owned(),
            Node::All(_) => "All".to_owned(),
            Node::Any(_) => "Any".to_owned(),
            Node::At(..) => "At".to_owned(),
            Node::Known(_) => "Known".to_owned(),
            Node::SameWord(..) | Node::SameText(_) => "Same".to_owned(),
            Node::TextOf(..) => "TextOf".to_owned(),
            Node::PunctOf(_) => "PunctOf".to_owned(),
            Node::ChildDeps(_) => "ChildDeps".to_owned(),
            Node::In(_, set) => format!("In {}", self.arena.sets[set.0 as usize].1.join("\n")),
            Node::Affix(_, affix, strings) => format!("{affix:?} {}", strings.join("\n")),
            Node::Matches(_, index) => {
                format!("Matches {}", self.arena.logic.expressions[*index as usize].source())
            }
            Node::Punct(marks) => format!("Punct {}", marks.bits()),
            Node::Has(kin, _) => format!("{kin:?}"),
            Node::Subtree(bracket, _) => format!("{bracket:?}"),
            Node::Scan(_, pattern) => self.pattern(*pattern),
            Node::Compare(_, comparison, _) => format!("{comparison:?}"),
            Node::Arithmetic(_, operator, _) => format!("{operator:?}"),
            Node::Count(_, Count::Declared(text)) => self.text(*text),
            Node::Count(_, Count::Sound(measure)) => format!("sound.{}", MEASURES[usize::from(*measure)]),
            Node::Count(_, count) => format!("{count:?}"),
            Node::Const(_)
            | Node::Flag(_)
            | Node::Number(_)
            | Node::Distance(..)
            | Node::InsideBefore
            | Node::InsideAfter => {
                format!("{node:?}")
            }
        };
        let mut parts: Vec<u64> = node.parts().into_iter().map(|part| self.node(part)).collect();
        if matches!(node, Node::All(_) | Node::Any(_)) {
            parts.sort_unstable();
        }
        let paths: String = node.paths().iter().map(|path| format!("{path};")).collect();
        let texts: String = node.texts().into_iter().map(|text| self.text(text) + ";").collect();
        let print = hash(&format!("{own} {paths} {texts} {parts:?}"));
        self.known.insert(id, print);
        print
    }
}
