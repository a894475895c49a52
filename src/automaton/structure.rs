//! Structure built by rule: chunks, then the partial parse of Kim et al. 2021, section 4.1.

use smol_str::SmolStr;

use super::scene::{Scene, Work};
use super::{Chunk, Positions, Program, Relation, each_position, tree};
use crate::text::{Given, Head, Sentence, Word};

#[derive(Debug, Default)]
pub(super) struct Builder {
    /// For each word, the positions of a chunk's pattern from which a match can be finished.
    viable: Vec<Positions>,
    arcs: Vec<(usize, usize)>,
    /// A union-find forest over the arcs that relations made. A word that they left alone is its own top.
    tops: Vec<usize>,
}

impl Builder {
    pub fn apply(&mut self, program: &Program, sentence: &mut Sentence, work: &mut Work) {
        let logic = &program.logic;
        if !logic.chunks.is_empty() {
            sentence
                .words
                .iter_mut()
                .for_each(|word| (word.chunk, word.opens_chunk) = (SmolStr::default(), false));
            logic.chunks.iter().for_each(|chunk| self.chunk(program, chunk, sentence, work));
        }
        if !logic.relations.is_empty() && sentence.given != Given::Tree {
            let parsed = sentence.words.iter().any(|word| matches!(word.head, Head::Word(_)));
            self.tops.clear();
            self.tops.extend(0..sentence.words.len());
            for relation in &logic.relations {
                self.find_arcs(relation, &mut Scene::new(program, sentence, work));
                self.attach(relation, &mut sentence.words, parsed);
            }
        }
    }

    /// Takes the leftmost, longest matches among the words that are in no chunk yet.
    fn chunk(&mut self, program: &Program, chunk: &Chunk, sentence: &mut Sentence, work: &mut Work) {
        let pattern = &program.logic.patterns[chunk.pattern as usize];
        let count = sentence.words.len();
        let mut scene = Scene::new(program, sentence, work);
        self.viable.clear();
        self.viable.resize(count + 1, 0);
        for word in (0..count).rev().filter(|&word| sentence.words[word].chunk.is_empty()) {
            let onward =
                each_position(pattern.all()).filter(|&p| pattern.follow[p] & self.viable[word + 1] != 0);
            self.viable[word] =
                scene.passing(pattern, onward.fold(pattern.last, |set, p| set | 1 << p), word);
        }
        // Every viable position leads to a match, so going on for as long as possible gives the longest.
        let mut state = 0;
        for (word, viable) in sentence.words.iter_mut().zip(&self.viable) {
            let continued = pattern.after(state) & viable;
            state = if continued != 0 { continued } else { pattern.first & viable };
            if state != 0 {
                (word.chunk, word.opens_chunk) = (chunk.name.clone(), continued == 0);
            }
        }
    }

    /// Pairs each free dependent with its nearest head, leftmost dependent first.
    fn find_arcs(&mut self, relation: &Relation, scene: &mut Scene) {
        let count = scene.sentence.words.len();
        let mut nearest: Option<usize> = None;
        self.arcs.clear();
        for step in 0..count {
            let word = if relation.rightwards { count - 1 - step } else { step };
            let near =
                |head: &usize| relation.within.is_none_or(|within| head.abs_diff(word) <= within as usize);
            if let Some(head) = nearest.filter(near)
                && self.tops[word] == word
                && scene.passes(relation.dependent, word)
            {
                self.arcs.push((word, head));
            }
            if scene.passes(relation.head, word) {
                nearest = Some(word);
            } else if relation.barrier.is_some_and(|barrier| scene.passes(barrier, word)) {
                nearest = None;
            }
        }
        if relation.rightwards {
            self.arcs.reverse();
        }
    }

    fn attach(&mut self, relation: &Relation, words: &mut [Word], parsed: bool) {
        for arc in 0..self.arcs.len() {
            let (dependent, head) = self.arcs[arc];
            let top = self.top(head);
            if top == dependent {
                continue;
            }
            // Where the parser had the head below the dependent, the parser's arc gives way.
            let above = std::iter::successors(Some(top), |&word| tree::head(words, word));
            if parsed && above.take(words.len()).any(|word| word == dependent) {
                (words[top].head, words[top].dep) = (words[dependent].head, words[dependent].dep.clone());
            }
            (words[dependent].head, words[dependent].dep) = (Head::Word(head as u32), relation.name.clone());
            self.tops[dependent] = top;
        }
    }

    fn top(&mut self, mut word: usize) -> usize {
        while self.tops[word] != word {
            self.tops[word] = self.tops[self.tops[word]];
            word = self.tops[word];
        }
        word
    }
}
