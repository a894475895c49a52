//! What the dependency tree says about each word, worked out in one pass up and one pass down.

use crate::text::{Head, Word};

/// The end of a linked list of words.
pub(super) const NOBODY: u32 = u32::MAX;

/// One word's place in the tree. A word with no head is the top of a tree of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Branch {
    pub children: u32,
    /// The distance to its farthest child.
    pub reach: u32,
    pub depth: u32,
    pub words: u32,
    pub syllables: u32,
    /// Two linked lists: its children, and its head's.
    pub child: u32,
    pub sibling: u32,
    /// The first and last word of its subtree.
    ends: [u32; 2],
    /// The first of the words whose subtrees start, and end, with this word.
    pub bracket: [u32; 2],
    /// The next word whose subtree starts, and ends, where this word's does.
    pub next_bracket: [u32; 2],
    unvisited: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// Empty until a test asks for the tree.
    pub branches: Vec<Branch>,
    /// Every word, each before its head.
    pub upwards: Vec<u32>,
}

/// The index of a word's head.
#[inline]
pub(super) fn head(words: &[Word], word: usize) -> Option<usize> {
    match words[word].head {
        Head::Word(head) if (head as usize) < words.len() => Some(head as usize),
        _ => None,
    }
}

impl Tree {
    pub fn build(&mut self, words: &[Word]) {
        let Tree { branches, upwards } = self;
        branches.extend(words.iter().zip(0..).map(|(word, index)| Branch {
            words: 1,
            syllables: word.syllables.into(),
            child: NOBODY,
            sibling: NOBODY,
            ends: [index; 2],
            bracket: [NOBODY; 2],
            ..Branch::default()
        }));
        for word in 0..words.len() {
            let Some(head) = head(words, word) else { continue };
            branches[word].sibling = branches[head].child;
            let above = &mut branches[head];
            above.child = word as u32;
            above.children += 1;
            above.unvisited += 1;
            above.reach = above.reach.max(head.abs_diff(word) as u32);
        }
        upwards.clear();
        upwards.extend((0..words.len() as u32).filter(|&word| branches[word as usize].children == 0));
        let mut done = 0;
        while let Some(&word) = upwards.get(done) {
            done += 1;
            let below = branches[word as usize];
            for side in 0..2 {
                let next = std::mem::replace(&mut branches[below.ends[side] as usize].bracket[side], word);
                branches[word as usize].next_bracket[side] = next;
            }
            let Some(head) = head(words, word as usize) else { continue };
            let above = &mut branches[head];
            above.words += below.words;
            above.syllables = above.syllables.saturating_add(below.syllables);
            above.ends = [above.ends[0].min(below.ends[0]), above.ends[1].max(below.ends[1])];
            above.unvisited -= 1;
            if above.unvisited == 0 {
                upwards.push(head as u32);
            }
        }
        for &word in upwards.iter().rev() {
            branches[word as usize].depth =
                head(words, word as usize).map_or(0, |head| branches[head].depth + 1);
        }
    }
}
