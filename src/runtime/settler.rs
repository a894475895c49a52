//! Decides each juncture of a stream once enough text has followed it: the incremental model of Mishra et al. 2015.
//!
//! Text is taken a character at a time, and the characters alone say when it is looked at again. So the
//! result cannot depend on how the stream was cut into pieces.

use super::phrasing::Spot;
use super::{Phraser, Phrasing};
use crate::text::{LONGEST_WORD, Level, Punct, Sentence, is_unspaced_letter, part};

/// The words of left context that the rules and the model keep; at half as many again, the older ones go.
const CONTEXT: usize = 40;
/// Text without spaces is looked at after each cluster, several times a word, so it keeps less.
const UNSPACED_CONTEXT: usize = 20;
/// How many more words than the lookahead a `must` rule may wait for.
const LONGEST_WAIT: usize = 4;
/// Words that stand in for the next one. A sentence has ended if it ends before each of them.
const PROBES: [&str; 3] = ["xx", "Xx", "1"];

/// How the buffer ends.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    /// In white space: its last word is whole.
    Space,
    /// In a word that may go on.
    Word,
    /// With the text.
    End,
}

/// Takes text in any pieces, and gives it back in parts whose breaks are final.
///
/// This is the engine of [`Stream`](super::Stream), for callers that want breaks and not chunks.
#[derive(Debug)]
pub struct Settler {
    phraser: Phraser,
    lookahead: usize,
    /// The sentence being read, or its end.
    buffer: String,
    continued: bool,
    /// The bytes of the buffer that have been given out.
    given: usize,
    /// Whether the last juncture given out had a pause.
    paused: bool,
    /// The length of the buffer when it was last looked at, and where its unfinished word then started.
    looked: usize,
    unfinished: usize,
    spots: Vec<Spot>,
}

impl Settler {
    /// A longer lookahead is taken as this.
    pub const LONGEST_LOOKAHEAD: usize = 100;

    /// A juncture is decided `lookahead` words later, or at the end of its sentence if that comes first.
    pub fn new(phraser: Phraser, lookahead: usize) -> Settler {
        Settler {
            phraser,
            lookahead: lookahead.min(Settler::LONGEST_LOOKAHEAD),
            buffer: String::new(),
            continued: false,
            given: 0,
            paused: false,
            looked: 0,
            unfinished: 0,
            spots: Vec::new(),
        }
    }

    /// Takes more text, and adds the parts that it settles to `parts`.
    pub fn push(&mut self, text: &str, parts: &mut Vec<Phrasing>) {
        for c in text.chars() {
            let after_space = self.buffer.ends_with(char::is_whitespace);
            // A thin space may stand inside a number.
            let in_number = matches!(c, '\u{2009}' | '\u{202f}') && self.buffer.ends_with(char::is_numeric);
            let is_space = c.is_whitespace() && !in_number;
            self.buffer.push(c);
            if c == '\n' || (is_space && !after_space && c != '\r') {
                self.look(Tail::Space, parts);
            } else if is_unspaced_letter(c) || self.buffer.len() > self.looked + LONGEST_WORD + 4 {
                self.look(Tail::Word, parts);
            }
        }
    }

    /// Adds the rest of the text to `parts`, and starts a new text.
    pub fn finish(&mut self, parts: &mut Vec<Phrasing>) {
        self.look(Tail::End, parts);
        (self.continued, self.paused) = (false, false);
    }

    fn look(&mut self, tail: Tail, parts: &mut Vec<Phrasing>) {
        while let Some((mut sentence, end)) = self.first_sentence(tail) {
            match end {
                Some(end) => self.settle_all(&mut sentence, end, tail, parts),
                None => {
                    self.settle_some(&mut sentence, tail, parts);
                    self.looked = self.buffer.len();
                    return;
                }
            }
        }
        // No word is whole. Text with none at all is passed on before it piles up.
        let is_wordless = || self.phraser.pack.splitter().sentences(&self.buffer).next().is_none();
        if tail == Tail::End || (self.buffer.len() > 256 && is_wordless()) {
            self.give(0..0, self.buffer.len(), false, parts);
            self.forget(self.buffer.len());
        }
        self.looked = self.buffer.len();
    }

    /// The whole words of the buffer's first sentence and, if that has ended, the byte at which the next starts.
    fn first_sentence(&mut self, tail: Tail) -> Option<(Sentence, Option<usize>)> {
        let (splitter, length) = (self.phraser.pack.splitter(), self.buffer.len());
        let mut ended = None;
        for probe in if tail == Tail::Space { &PROBES[..] } else { &[""] } {
            self.buffer.push_str(probe);
            let mut sentences = splitter.sentences(&self.buffer).continued(self.continued);
            let (sentence, end) = (sentences.next(), sentences.position().min(length));
            let is_last = tail == Tail::Word && sentences.next().is_none();
            self.buffer.truncate(length);
            let mut sentence = sentence?;
            if !is_last && sentence.start + sentence.text.len() <= length {
                ended = Some((sentence, Some(end)));
                continue;
            }
            let unfinished = sentence.words.pop()?.span.start;
            sentence.junctures.pop();
            let word_end = sentence.words.last()?.span.end;
            sentence.text.truncate(word_end + part(&sentence.text[word_end..unfinished]).0);
            sentence.open = true;
            let is_new =
                std::mem::replace(&mut self.unfinished, sentence.start + unfinished) != self.unfinished;
            return (is_new || tail == Tail::Space).then_some((sentence, None));
        }
        ended
    }

    /// Gives out what is left of a sentence that has ended.
    fn settle_all(&mut self, sentence: &mut Sentence, end: usize, tail: Tail, parts: &mut Vec<Phrasing>) {
        let ends = tail == Tail::End && !crate::text::has_speech(&self.buffer[end..]);
        let end = if ends { self.buffer.len() } else { end.max(self.given) };
        self.spots.clear();
        self.phraser.decide(sentence, end, &mut self.spots);
        let mut first = self.spots.partition_point(|spot| spot.at <= self.given);
        // With no lookahead a word can be given out before the sign that it ended the sentence.
        if first == self.spots.len() && !self.paused {
            first = first.saturating_sub(1);
        }
        self.give(first..self.spots.len(), end, ends, parts);
        self.forget(end);
        self.continued = sentence.open;
    }

    /// Gives out the junctures of an open sentence that have their lookahead.
    fn settle_some(&mut self, sentence: &mut Sentence, tail: Tail, parts: &mut Vec<Phrasing>) {
        let start = sentence.start;
        let is_new = |end: usize| start + end > self.given;
        let new_words = |sentence: &Sentence| {
            sentence.words.iter().rev().take_while(|word| is_new(word.span.end)).count()
        };
        let in_doubt = sentence.words.last().is_some_and(|last| {
            let may_end = Punct::PERIOD | Punct::QUESTION | Punct::EXCLAMATION | Punct::ELLIPSIS;
            last.punct.intersects(may_end) || sentence.text.ends_with('.') || self.buffer.ends_with('\n')
        });
        // Without spaces, the last word that the segmenter finds may be the start of a longer one.
        let needed =
            if tail == Tail::Word { self.lookahead + 1 } else { self.lookahead.max(usize::from(in_doubt)) };
        if new_words(sentence) <= needed {
            return;
        }
        // Most clusters add no word, and then the parser, the rules and the model need not run.
        self.phraser.decider.segment(sentence);
        if new_words(sentence) <= needed {
            return;
        }
        self.spots.clear();
        self.phraser.decide(sentence, self.buffer.len(), &mut self.spots);
        let first = self.spots.partition_point(|spot| spot.at <= self.given);
        let is_ripe = |&index: &usize| {
            let after = sentence.words.len() - 1 - sentence.junctures[index].word;
            // A clitic or the second half of a compound is no word of lookahead.
            let later = &sentence.junctures[index..sentence.junctures.len() - 1];
            let whole = later.iter().filter(|juncture| !juncture.bound && juncture.inside.is_none()).count();
            after >= needed + LONGEST_WAIT || (whole.min(after) >= needed && !self.phraser.is_waiting(index))
        };
        let Some(last) = (first..self.spots.len()).take_while(is_ripe).last() else { return };
        self.give(first..last + 1, self.spots[last].next, false, parts);

        let word = sentence.junctures[last].word;
        let context = if tail == Tail::Word { UNSPACED_CONTEXT } else { CONTEXT };
        if word >= context * 3 / 2 {
            self.forget(sentence.start + sentence.words[word - context].span.start);
            self.continued = true;
        }
    }

    /// Gives out the buffer up to byte `end`, with some of the spots.
    fn give(&mut self, spots: std::ops::Range<usize>, end: usize, ends: bool, parts: &mut Vec<Phrasing>) {
        let start = std::mem::replace(&mut self.given, end);
        let shift = |at: usize| at.clamp(start, end) - start;
        let shifted =
            |spot: &Spot| Spot { at: shift(spot.at), cut: shift(spot.cut), next: shift(spot.next), ..*spot };
        let spots: Vec<Spot> = self.spots[spots].iter().map(shifted).collect();
        self.paused = spots.last().map_or(self.paused, |spot| spot.pauses() || spot.level == Level::Sentence);
        if start < end || !spots.is_empty() {
            parts.push(Phrasing::new(&self.phraser, self.buffer[start..end].to_owned(), spots, ends));
        }
    }

    /// Drops the first bytes of the buffer, which have been given out.
    fn forget(&mut self, bytes: usize) {
        self.buffer.drain(..bytes);
        self.given -= bytes;
        self.unfinished = self.unfinished.saturating_sub(bytes);
    }
}
