//! Makes nodes, sharing equal ones, and knows what each needs.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::automaton::{
    Count, Flag, Kin, Logic, Needs, Node, NodeId, Path, Pattern, SetId, Stretch, Text, TextId, each_position,
};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Traits {
    pub needs: Needs,
    pub chunks: bool,
    pub inside: bool,
    /// Of the node written out as a tree.
    pub depth: u32,
    pub size: u32,
}

#[derive(Default)]
pub(super) struct Arena {
    pub logic: Logic,
    pub sets: Vec<(TextId, Vec<SmolStr>)>,
    traits: Vec<Traits>,
    node_ids: FxHashMap<Node, NodeId>,
    set_ids: FxHashMap<(TextId, Vec<SmolStr>), SetId>,
    pattern_ids: FxHashMap<Pattern, u32>,
}

const TREE: Needs = Needs { tags: false, tree: true, ahead: u16::MAX };

impl Arena {
    pub fn traits(&self, node: NodeId) -> Traits {
        self.traits[node.0 as usize]
    }

    pub fn add(&mut self, node: Node) -> NodeId {
        if let Some(&id) = self.node_ids.get(&node) {
            return id;
        }
        let mut traits = self.own_traits(&node);
        for part in self.logic.parts(&node).map(|part| self.traits(part)) {
            traits.needs = traits.needs | part.needs;
            traits.chunks |= part.chunks;
            traits.inside |= part.inside;
            traits.depth = traits.depth.max(part.depth + 1);
            traits.size = traits.size.saturating_add(part.size);
        }
        let id = NodeId(self.traits.len() as u32);
        self.traits.push(traits);
        self.logic.nodes.push(node.clone());
        self.node_ids.insert(node, id);
        id
    }

    pub fn text(&mut self, text: &Text) -> TextId {
        let texts = &mut self.logic.texts;
        let index = texts.iter().position(|known| known == text).unwrap_or_else(|| {
            texts.push(text.clone());
            texts.len() - 1
        });
        TextId(index as u32)
    }

    /// The test that an attribute has one of some sorted values.
    pub fn one_of(&mut self, text: TextId, values: Vec<SmolStr>) -> NodeId {
        let set = *self.set_ids.entry((text, values)).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            SetId(self.sets.len() as u32 - 1)
        });
        self.add(Node::In(text, set))
    }

    pub fn pattern(&mut self, pattern: Pattern) -> u32 {
        *self.pattern_ids.entry(pattern).or_insert_with_key(|pattern| {
            self.logic.patterns.push(pattern.clone());
            self.logic.patterns.len() as u32 - 1
        })
    }

    pub fn not(&mut self, node: NodeId) -> NodeId {
        match self.logic[node] {
            Node::Not(inner) => inner,
            Node::Const(truth) => self.add(Node::Const(!truth)),
            _ => self.add(Node::Not(node)),
        }
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.join(true, parts)
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        self.join(false, parts)
    }

    /// `all` or `any`, with small parts of the same kind merged in.
    fn join(&mut self, all: bool, parts: impl IntoIterator<Item = NodeId>) -> NodeId {
        let mut flat = Vec::new();
        for part in parts {
            match (&self.logic[part], all) {
                (Node::Const(truth), _) if *truth == all => {}
                (Node::All(inner), true) | (Node::Any(inner), false) if inner.len() <= 32 => {
                    flat.extend(inner)
                }
                _ => flat.push(part),
            }
        }
        match flat[..] {
            [] => self.add(Node::Const(all)),
            [only] => only,
            _ => self.add(if all { Node::All(flat) } else { Node::Any(flat) }),
        }
    }

    /// A word test at the end of a path, split so that a state can branch on each attribute.
    pub fn at(&mut self, path: Path, test: NodeId) -> NodeId {
        let splits = path.place != 0 && self.traits(test).size <= 64;
        match &self.logic[test] {
            _ if path == Path::HERE => test,
            // L1 is always there.
            Node::Const(true) if path == Path::to(-1) => test,
            &Node::At(onward, test) if path.heads.checked_add(onward.heads).is_some() => {
                self.at(Path { heads: path.heads + onward.heads, ..path }, test)
            }
            node @ (Node::All(parts) | Node::Any(parts)) if splits => {
                let all = matches!(node, Node::All(_));
                let parts: Vec<_> = parts.clone().into_iter().map(|part| self.at(path, part)).collect();
                self.join(all, parts)
            }
            _ => self.add(Node::At(path, test)),
        }
    }

    /// What a node needs, its parts aside.
    pub fn own_traits(&self, node: &Node) -> Traits {
        let mut traits = Traits { depth: 1, size: 1, ..Traits::default() };
        let mut need = |needs: Needs| traits.needs = traits.needs | needs;
        let (tags, ahead) =
            (Needs { tags: true, ..Needs::default() }, |ahead| Needs { ahead, ..Needs::default() });
        for path in node.paths() {
            need(if path.largest || path.heads > 0 { TREE } else { ahead(path.place.max(0) as u16) });
        }
        let mut texts = node.texts();
        match *node {
            Node::Count(_, Count::Declared(text)) => texts.push(text),
            Node::Count(_, Count::Syllables | Count::Stress | Count::Length | Count::Sound(_)) => {}
            Node::Count(_, Count::Morphemes) | Node::Has(Kin::Morpheme, _) => need(tags),
            Node::Count(..) | Node::Has(..) | Node::Subtree(..) | Node::ChildDeps(_) => need(TREE),
            Node::Distance(stretch, unit) => {
                need(ahead(if matches!(stretch, Stretch::Until | Stretch::After) { u16::MAX } else { 0 }));
                traits.chunks = unit == crate::automaton::Unit::Chunks;
            }
            Node::Flag(Flag::Collocation) => need(tags | ahead(1)),
            Node::Flag(Flag::OpensChunk | Flag::ClosesChunk) => traits.chunks = true,
            Node::Flag(Flag::Inside) | Node::InsideBefore | Node::InsideAfter => traits.inside = true,
            Node::Scan(place @ 1.., pattern) => {
                need(ahead(longest(&self.logic.patterns[pattern as usize]).saturating_add(place as u16 - 1)));
            }
            _ => {}
        }
        for text in texts {
            let mut text = &self.logic.texts[text.0 as usize];
            if let Text::Declared(table) = text {
                text = &self.logic.tables[*table as usize].key;
            }
            match text {
                Text::Form | Text::Kind | Text::Spelling => {}
                Text::Chunk => traits.chunks = true,
                Text::Dep => need(TREE),
                _ => need(tags),
            }
        }
        need(ahead(if traits.chunks { u16::MAX } else { 0 }));
        traits
    }
}

/// The most words that a pattern can match; `u16::MAX` if it has a loop.
fn longest(pattern: &Pattern) -> u16 {
    let mut lengths = vec![u16::MAX; pattern.tests.len()];
    for position in (0..lengths.len()).rev() {
        let onward = each_position(pattern.follow[position]).map(|next| lengths[next]).max();
        lengths[position] = onward.unwrap_or(0).saturating_add(1);
    }
    lengths.into_iter().max().unwrap_or(0)
}
