//! Finds the words of a script without spaces, by labelling the gap after each cluster.

use unicode_segmentation::UnicodeSegmentation;

use super::{Lexicon, Matches, spelling};
use crate::nn::crf::{Lattice, Mask, Scores};
use crate::nn::{Buffers, GapNet, Keys};
use crate::text::{Inside, Juncture, Kind, Orthography, Sentence, Word};

const CLUSTER: u64 = 10;
const PAIR: u64 = 11;
const KIND: u64 = 12;

/// The state of a gap that lies between two words. State 0 lies inside one.
pub const BOUNDARY: usize = 1;

#[derive(Debug, Default)]
pub(super) struct Scratch {
    matches: Vec<Matches>,
    scores: Vec<Scores>,
    lattice: Lattice,
}

/// The states open to the gap after a token: only two touching clusters can be joined.
pub fn allowed(sentence: &Sentence, gap: usize) -> Mask {
    let (left, right) = (&sentence.words[gap], sentence.words.get(gap + 1));
    let joinable = left.kind == Kind::Unspaced
        && right.is_some_and(|right| right.kind == Kind::Unspaced && right.span.start == left.span.end)
        && sentence.junctures[gap].written.is_none();
    Mask::from(joinable) | 1 << BOUNDARY
}

/// The segmenter's inputs for each token. `matches` is scratch space.
pub fn inputs(sentence: &Sentence, lexicon: &Lexicon, matches: &mut Vec<Matches>, keys: &mut Keys) {
    let words = &sentence.words;
    let joinable = |gap| allowed(sentence, gap) & 1 == 1;
    lexicon.find(words.len(), |n| (words[n].form.as_str(), joinable(n)), matches);
    keys.clear();
    for (n, word) in words.iter().enumerate() {
        let form = Keys::hash(&word.form);
        keys.number(CLUSTER, form);
        if joinable(n) {
            keys.number(PAIR, Keys::pair(form, Keys::hash(&words[n + 1].form)));
        }
        keys.number(KIND, spelling::kind_number(word.kind) << 1 | u64::from(joinable(n)));
        matches[n].add_to(keys);
        keys.end();
    }
}

/// Joins the sentence's clusters into words.
pub(super) fn segment(
    net: &GapNet,
    lexicon: &Lexicon,
    sentence: &mut Sentence,
    orthography: &Orthography,
    nn: &mut Buffers,
    scratch: &mut Scratch,
) {
    let gaps = sentence.words.len() - 1;
    if (0..gaps).all(|gap| allowed(sentence, gap) & 1 == 0) {
        return;
    }
    inputs(sentence, lexicon, &mut scratch.matches, &mut nn.keys);
    net.score(nn, gaps, &mut scratch.scores);
    let chances = scratch.lattice.solve(&net.transitions, &scratch.scores, |gap| allowed(sentence, gap));
    let ends_word = |token: usize| chances.get(token).is_none_or(|chances| chances[BOUNDARY] >= 0.5);

    let (words, junctures) = (&mut sentence.words, &mut sentence.junctures);
    let (mut start, mut joined) = (0, 0);
    for end in (0..=gaps).filter(|&token| ends_word(token)) {
        if end > start {
            let Word { punct, space, .. } = words[end];
            let span = words[start].span.start..words[end].span.end;
            words[end] =
                Word { kind: Kind::Unspaced, punct, space, ..Word::new(&sentence.text, span, orthography) };
        }
        words.swap(joined, end);
        junctures[joined] = Juncture { word: joined, ..junctures[end].clone() };
        (start, joined) = (end + 1, joined + 1);
    }
    words.truncate(joined);
    junctures.truncate(joined);
}

/// Puts a juncture between the characters of each word, unless the sentence has such junctures.
pub(super) fn open_words(sentence: &mut Sentence) {
    if sentence.junctures.len() > sentence.words.len() {
        return;
    }
    let mut junctures = Vec::with_capacity(2 * sentence.words.len());
    for (after, word) in std::mem::take(&mut sentence.junctures).into_iter().zip(&sentence.words) {
        if word.kind == Kind::Unspaced {
            let starts = sentence.spelling(word).grapheme_indices(true).skip(1);
            for ((start, _), before) in starts.zip(1..word.syllables) {
                let inside = Some(Inside { before, after: word.syllables - before });
                let (at, word, bound) = (word.span.start + start, after.word, after.bound);
                junctures.push(Juncture { at, word, inside, bound, ..Juncture::default() });
            }
        }
        junctures.push(after);
    }
    sentence.junctures = junctures;
}
