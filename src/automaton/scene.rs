//! Works out tests on one sentence, each at most a constant number of times for each word.

use std::borrow::Cow;

use smallvec::SmallVec;
use smol_str::{SmolStr, SmolStrBuilder};

use super::measure::Ruler;
use super::tree::{self, NOBODY, Tree};
use super::truth::Truth;
use super::{Bracket, Class, Flag, Kin, Node, NodeId, Path, Program, StateId, TextId, Value};
use crate::text::{Punct, Sentence};

/// What has been worked out about the sentence so far.
#[derive(Debug, Default)]
pub(super) struct Work {
    /// The class of each word's value of each attribute; `Class::UNSEEN` until it is asked for.
    classes: Vec<u32>,
    /// For each node, where its column starts in `cells`, plus one; 0 until it is asked for.
    columns: Vec<usize>,
    filled: Vec<NodeId>,
    pub cells: Vec<Truth>,
    pub tree: Tree,
    pub ruler: Ruler,
    pub forks: Vec<StateId>,
}

/// Where a node is worked out. At a juncture, `word` is L1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Spot {
    pub juncture: u32,
    pub word: u32,
    pub morpheme: u32,
    /// This is a juncture inside `word`, which is then R1 too.
    pub inside: bool,
}

impl Spot {
    #[inline]
    pub fn at_word(word: usize) -> Spot {
        Spot { word: word as u32, ..Spot::default() }
    }

    #[inline]
    pub fn at_juncture(sentence: &Sentence, index: usize) -> Spot {
        let juncture = &sentence.junctures[index];
        Spot {
            juncture: index as u32,
            word: juncture.word as u32,
            morpheme: 0,
            inside: juncture.inside.is_some(),
        }
    }

    /// The index of the word at a place, which may lie outside the sentence.
    #[inline]
    fn index(self, place: i16) -> isize {
        self.word as isize + place as isize + isize::from(place < 0) - isize::from(place > 0 && self.inside)
    }
}

pub(super) struct Scene<'a> {
    pub program: &'a Program,
    pub sentence: &'a Sentence,
    pub work: &'a mut Work,
}

impl<'a> Scene<'a> {
    /// Starts on a sentence, forgetting the last.
    pub fn new(program: &'a Program, sentence: &'a Sentence, work: &'a mut Work) -> Scene<'a> {
        work.classes.clear();
        work.classes.resize(program.logic.texts.len() * sentence.words.len(), Class::UNSEEN);
        work.filled.drain(..).for_each(|node| work.columns[node.0 as usize] = 0);
        work.columns.resize(program.logic.nodes.len(), 0);
        work.cells.clear();
        work.tree.branches.clear();
        work.ruler.clear();
        Scene { program, sentence, work }
    }

    #[inline]
    pub fn tree(&mut self) -> &Tree {
        if self.work.tree.branches.is_empty() {
            self.work.tree.build(&self.sentence.words);
        }
        &self.work.tree
    }

    /// The word at the end of a path, or else what any test of it comes to.
    #[inline(always)]
    pub fn find(&mut self, path: Path, spot: Spot) -> Result<usize, Truth> {
        let index = spot.index(path.place);
        if index as usize >= self.sentence.words.len() {
            return Err(self.beyond(index < 0));
        }
        let word =
            if path.largest { self.largest(path.place < 0, index as usize, spot)? } else { index as usize };
        (0..path.heads).try_fold(word, |word, _| tree::head(&self.sentence.words, word).ok_or(Truth::FALSE))
    }

    /// The head of the largest subtree that ends, or starts, with a word beside the juncture.
    #[inline(never)]
    fn largest(&mut self, ends: bool, word: usize, spot: Spot) -> Result<usize, Truth> {
        let head = self.tree().branches[word].bracket[usize::from(ends)];
        match head {
            _ if spot.inside => Err(Truth::FALSE),
            _ if self.sentence.open && spot.word as usize + 1 == self.sentence.words.len() => {
                Err(Truth::PENDING)
            }
            NOBODY => Err(Truth::FALSE),
            head => Ok(head as usize),
        }
    }

    #[inline]
    fn beyond(&self, left: bool) -> Truth {
        match left {
            true if self.sentence.continued => Truth::LOST,
            false if self.sentence.open => Truth::PENDING,
            _ => Truth::FALSE,
        }
    }

    #[inline]
    pub fn text(&self, text: TextId, spot: Spot) -> Cow<'a, str> {
        let logic = &self.program.logic;
        logic.texts[text.0 as usize].of(
            &logic.tables,
            self.sentence,
            spot.word as usize,
            spot.morpheme as usize,
        )
    }

    #[inline(always)]
    pub fn class(&mut self, text: TextId, word: usize) -> u32 {
        let cell = text.0 as usize * self.sentence.words.len() + word;
        if self.work.classes[cell] == Class::UNSEEN {
            self.work.classes[cell] = self.classify(text, Spot::at_word(word));
        }
        self.work.classes[cell]
    }

    fn classify(&self, text: TextId, spot: Spot) -> u32 {
        self.program.alphabets[text.0 as usize].class(&self.text(text, spot))
    }

    #[inline]
    pub fn passes(&mut self, test: NodeId, word: usize) -> bool {
        self.truth(test, Spot::at_word(word)).holds()
    }

    fn punct(&self, spot: Spot) -> Punct {
        if spot.inside { Punct::empty() } else { self.sentence.words[spot.word as usize].punct }
    }

    /// The commonest tests are worked out in line, with no call.
    #[inline]
    pub fn truth(&mut self, id: NodeId, spot: Spot) -> Truth {
        let program = self.program;
        match &program.logic[id] {
            Node::In(text, set) if spot.morpheme == 0 => {
                program.sets[set.0 as usize].contains(self.class(*text, spot.word as usize)).into()
            }
            Node::Punct(marks) => self.punct(spot).intersects(*marks).into(),
            node => self.work_out(id, node, spot),
        }
    }

    fn work_out(&mut self, id: NodeId, node: &'a Node, spot: Spot) -> Truth {
        let (program, words, word) = (self.program, &self.sentence.words, spot.word as usize);
        match node {
            Node::Const(truth) => (*truth).into(),
            Node::Not(part) => self.truth(*part, spot).not(),
            Node::All(parts) => self.fold(parts, spot, Truth::FALSE, Truth::and),
            Node::Any(parts) => self.fold(parts, spot, Truth::TRUE, Truth::or),
            Node::At(path, test) => match self.find(*path, spot) {
                Ok(word) => self.truth(*test, Spot::at_word(word)),
                Err(truth) => truth,
            },
            Node::In(text, set) => program.sets[set.0 as usize].contains(self.classify(*text, spot)).into(),
            Node::Known(text) => (!self.text(*text, spot).is_empty()).into(),
            Node::Affix(text, affix, strings) => affix.found(&self.text(*text, spot), strings).into(),
            Node::Matches(text, expression) => {
                let text = self.text(*text, spot);
                (!text.is_empty() && program.logic.expressions[*expression as usize].is_match(&text)).into()
            }
            Node::Flag(flag) => Truth::from(match flag {
                Flag::Space => !spot.inside && words[word].space,
                Flag::OpensChunk => words[word].opens_chunk,
                Flag::ClosesChunk => {
                    let ends =
                        words.get(word + 1).is_none_or(|next| next.opens_chunk || next.chunk.is_empty());
                    ends && !words[word].chunk.is_empty()
                }
                Flag::Inside => spot.inside,
                Flag::Collocation => self.sentence.junctures[spot.juncture as usize].collocation,
            }),
            Node::Has(Kin::Morpheme, test) => {
                let mut morphemes = 0..words[word].morphemes.len().max(1) as u32;
                morphemes.any(|morpheme| self.truth(*test, Spot { morpheme, ..spot }).holds()).into()
            }
            Node::Has(kin, test) => self.cell(id, word, |scene, column| scene.mark_kin(*kin, *test, column)),
            Node::Subtree(bracket, test) => self.subtree(id, *bracket, *test, spot),
            Node::Scan(place, pattern) => {
                let index = spot.index(*place);
                let read = if *place < 0 { index + 1 } else { words.len() as isize - index };
                let Ok(read) = usize::try_from(read) else { return self.beyond(*place < 0) };
                let pattern = &program.logic.patterns[*pattern as usize];
                self.cell(id, read, |scene, column| scene.scan(pattern, *place > 0, column))
            }
            Node::SameWord(left, right) => self.both(*left, *right, spot, |_, left, right| left == right),
            Node::SameText([left, right]) => self.both(left.0, right.0, spot, |scene, one, other| {
                let one = scene.text(left.1, Spot { word: one as u32, ..spot });
                !one.is_empty() && one == scene.text(right.1, Spot { word: other as u32, ..spot })
            }),
            Node::Compare(left, comparison, right) => self.compare(*left, *comparison, *right, spot),
            _ => Truth::FALSE,
        }
    }

    #[inline]
    fn fold(
        &mut self,
        parts: &[NodeId],
        spot: Spot,
        settled: Truth,
        join: impl Fn(Truth, Truth) -> Truth,
    ) -> Truth {
        let mut truth = settled.not();
        for &part in parts {
            truth = join(truth, self.truth(part, spot));
            if truth == settled {
                break;
            }
        }
        truth
    }

    fn both(
        &mut self,
        left: Path,
        right: Path,
        spot: Spot,
        test: impl Fn(&Self, usize, usize) -> bool,
    ) -> Truth {
        match (self.find(left, spot), self.find(right, spot)) {
            (Ok(left), Ok(right)) => test(self, left, right).into(),
            (left, right) => left.err().unwrap_or(Truth::TRUE).and(right.err().unwrap_or(Truth::TRUE)),
        }
    }

    /// One cell of a node's column, which has a cell for each word and one more, and is filled once.
    #[inline]
    fn cell(&mut self, id: NodeId, index: usize, fill: impl FnOnce(&mut Self, usize)) -> Truth {
        if self.work.columns[id.0 as usize] == 0 {
            let column = self.work.cells.len();
            self.work.cells.resize(column + self.sentence.words.len() + 1, Truth::FALSE);
            self.work.columns[id.0 as usize] = column + 1;
            self.work.filled.push(id);
            fill(self, column);
        }
        self.work.cells[self.work.columns[id.0 as usize] - 1 + index]
    }

    fn mark_kin(&mut self, kin: Kin, test: NodeId, column: usize) {
        let words = &self.sentence.words;
        let count = self.tree().upwards.len();
        for step in 0..count {
            let word =
                self.work.tree.upwards[if kin == Kin::Ancestor { count - 1 - step } else { step }] as usize;
            if kin == Kin::Sibling {
                self.mark_siblings(word, test, column);
                continue;
            }
            let Some(head) = tree::head(words, word) else { continue };
            let (from, to) = if kin == Kin::Ancestor { (head, word) } else { (word, head) };
            if kin != Kin::Child && self.work.cells[column + from].holds() || self.passes(test, from) {
                self.work.cells[column + to] = Truth::TRUE;
            }
        }
    }

    fn children(&mut self, head: usize) -> impl Iterator<Item = usize> {
        let branches = &self.tree().branches;
        let listed = |child: u32| (child != NOBODY).then_some(child as usize);
        std::iter::successors(listed(branches[head].child), move |&child| listed(branches[child].sibling))
    }

    fn mark_siblings(&mut self, head: usize, test: NodeId, column: usize) {
        let children: SmallVec<[usize; 8]> = self.children(head).collect();
        let passing: SmallVec<[usize; 2]> =
            children.iter().copied().filter(|&child| self.passes(test, child)).take(2).collect();
        for child in children {
            self.work.cells[column + child] = passing.iter().any(|&other| other != child).into();
        }
    }

    fn subtree(&mut self, id: NodeId, bracket: Bracket, test: NodeId, spot: Spot) -> Truth {
        let word = spot.word as usize;
        let is_last = word + 1 == self.sentence.words.len();
        let (side, end) = match bracket {
            _ if spot.inside => return Truth::FALSE,
            _ if is_last && self.sentence.open => return Truth::PENDING,
            Bracket::Closes => (1, word),
            _ if is_last => return Truth::FALSE,
            Bracket::Opens => (0, word + 1),
            Bracket::Crosses => return self.cell(id, word, |scene, column| scene.mark_arcs(test, column)),
        };
        let mut head = self.tree().branches[end].bracket[side];
        while head != NOBODY && !self.passes(test, head as usize) {
            head = self.work.tree.branches[head as usize].next_bracket[side];
        }
        (head != NOBODY).into()
    }

    fn mark_arcs(&mut self, test: NodeId, column: usize) {
        let words = &self.sentence.words;
        let (mut right, mut left) = (0, words.len());
        for word in 0..words.len() {
            let farther =
                tree::head(words, word).filter(|&head| head > right.max(word) && self.passes(test, word));
            right = farther.unwrap_or(right);
            self.work.cells[column + word] = (right > word).into();
        }
        for word in (1..words.len()).rev() {
            let farther =
                tree::head(words, word).filter(|&head| head < left.min(word) && self.passes(test, word));
            left = farther.unwrap_or(left);
            if left < word {
                self.work.cells[column + word - 1] = Truth::TRUE;
            }
        }
    }

    /// What a feature comes to. Whatever depends on unseen text is missing.
    pub fn value(&mut self, id: NodeId, spot: Spot) -> Value {
        let node = &self.program.logic[id];
        let text = match node {
            Node::TextOf(path, text) => {
                self.find(*path, spot).map(|word| SmolStr::new(self.text(*text, Spot::at_word(word))))
            }
            Node::PunctOf(path) => self.find(*path, spot).map(|word| {
                let marks = self.punct(if *path == Path::HERE { spot } else { Spot::at_word(word) });
                if marks.is_empty() {
                    return joined(std::iter::empty());
                }
                joined(Punct::NAMES.iter().filter(|(_, mark)| marks.contains(*mark)).map(|(name, _)| *name))
            }),
            Node::ChildDeps(path) => self.find(*path, spot).map(|word| {
                let words = &self.sentence.words;
                let mut deps: SmallVec<[&str; 8]> =
                    self.children(word).map(|child| words[child].dep.as_str()).collect();
                deps.sort_unstable();
                deps.dedup();
                joined(deps.into_iter())
            }),
            _ if node.is_number() => {
                return self.number(id, spot).exact().map_or(Value::Missing, Value::Number);
            }
            _ => {
                let truth = self.truth(id, spot);
                return if truth.holds() || truth.fails() {
                    Value::Bool(truth.holds())
                } else {
                    Value::Missing
                };
            }
        };
        text.ok().filter(|text| !text.is_empty()).map_or(Value::Missing, Value::Text)
    }
}

/// A set as a feature's value.
fn joined<'a>(mut members: impl Iterator<Item = &'a str>) -> SmolStr {
    let Some(first) = members.next() else { return SmolStr::new_inline("none") };
    let mut text = SmolStrBuilder::new();
    text.push_str(first);
    for member in members {
        text.push('+');
        text.push_str(member);
    }
    text.finish()
}
