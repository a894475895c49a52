//! The break model's inputs: one bag of keys for each juncture, about it and the text on its left.

use crate::analysis::{Lexicon, Matches, spelling};
use crate::automaton::{Matcher, Program, Value};
use crate::nn::{Key, Keys};
use crate::text::{Kind, Punct, Sentence, Word};

// Templates are part of every stored model: never renumber one.
const FIRST: u64 = 30;
const LAST: u64 = 31;
const TAGS: u64 = 32;
const FEATS: u64 = 33;
const FLAGS: u64 = 34;
const VOTE: u64 = 35;
pub(super) const RULE: u64 = 36;
const SINCE: u64 = 37;
const UNIT: u64 = 38;
const UNIT_PAIR: u64 = 39;
const PLACE: u64 = 40;
const PLACE_UPOS: u64 = 41;
const UPOS: u64 = 42;
const LIST_COMMA: u64 = 43;
const QUOTE_SIDE: u64 = 44;

/// The keys under which a morpheme is embedded, as first and as last of a word.
pub fn morpheme_keys(form: &str) -> [Key; 2] {
    [FIRST, LAST].map(|template| Keys::of_number(template, Keys::hash(form)))
}

/// Where a text's vector can go in a network that has no row for it as a morpheme: to it as a character,
/// and as a word.
pub fn spelling_keys(form: &str) -> [Key; 2] {
    [Keys::of_number(UNIT, Keys::hash(form)), spelling::form_key(form)]
}

/// Turns sentences into inputs for one set of rules.
#[derive(Debug)]
pub struct Extractor {
    /// The key of each rule's vote.
    votes: Vec<Key>,
    /// Whether junctures lie between characters, so that each position is one.
    by_character: bool,
    /// Whether [`Keys::morphemes`] is filled, which only some models read.
    pub gives_morphemes: bool,
    matches: Vec<Matches>,
}

impl Extractor {
    pub fn new(program: &Program, by_character: bool) -> Extractor {
        let votes = program.rules().iter().map(|rule| super::vote_key(rule, program.labels())).collect();
        Extractor { votes, by_character, gives_morphemes: true, matches: Vec::new() }
    }

    /// The key of each rule's vote, by `RuleId`.
    pub fn votes(&self) -> &[Key] {
        &self.votes
    }

    /// Writes the inputs for a sentence on which `program` has just been run with `matcher`.
    pub fn extract(
        &mut self,
        sentence: &Sentence,
        program: &Program,
        matcher: &Matcher,
        lexicon: Option<&Lexicon>,
        keys: &mut Keys,
    ) {
        let count = sentence.junctures.len();
        self.matches.clear();
        if let Some(lexicon) = lexicon.filter(|_| self.by_character) {
            lexicon.find(count, |n| unit(sentence, n), &mut self.matches);
        }
        keys.clear();
        for (n, juncture) in sentence.junctures.iter().enumerate() {
            let word = &sentence.words[juncture.word];
            let is_last = n + 1 == count;
            if self.gives_morphemes {
                let [first, last] = match self.by_character {
                    true => [unit(sentence, n).0, &word.form],
                    // Without an analyser a word has no lemma.
                    false if word.lemma.is_empty() => [word.form.as_str(); 2],
                    false => [word.first().0.as_str(), word.last().0],
                };
                keys.morphemes.push([morpheme_keys(first)[0], morpheme_keys(last)[1]]);
            }
            if self.by_character {
                add_character(keys, sentence, n);
                self.matches.get(n).into_iter().for_each(|matches| matches.add_to(keys));
            } else {
                add_word(keys, word);
            }
            keys.number(TAGS, Keys::pair(Keys::hash(word.first().1), Keys::hash(&word.tag)));
            if juncture.inside.is_none() {
                spelling::add_gap(keys, word.punct, word.space && !is_last);
                add_marks(keys, sentence, juncture.word);
            }
            let flags = [
                juncture.bound,
                juncture.collocation,
                is_last && !sentence.open,
                n == 0 && sentence.continued,
            ];
            keys.number(FLAGS, flags.iter().fold(0, |bits, &flag| bits << 1 | u64::from(flag)));
            self.add_rules(keys, program, matcher, n);
            keys.end();
        }
    }

    fn add_rules(&self, keys: &mut Keys, program: &Program, matcher: &Matcher, juncture: usize) {
        let verdict = &matcher.verdicts()[juncture];
        keys.keys.extend(verdict.vote.map(|rule| self.votes[rule.0 as usize]));
        keys.number(VOTE, program.labels()[verdict.label].level as u64);
        keys.number(SINCE, bucket(verdict.since.into()));
        for (feature, value) in program.features().iter().zip(matcher.features(juncture)) {
            let value = match *value {
                Value::Number(number) => bucket(number),
                ref other => other.hash64(),
            };
            keys.number(feature.fingerprint, value);
        }
    }
}

fn add_word(keys: &mut Keys, word: &Word) {
    spelling::add_word(keys, word, 3, 2);
    keys.text(UPOS, &word.upos);
    keys.text(FEATS, &word.feats);
    keys.text(FIRST, word.first().0);
    if !word.morphemes.is_empty() {
        keys.text(LAST, word.last().0);
    }
}

/// What the kinds of punctuation after a word leave unsaid: whether a comma is the one that Chinese keeps
/// for lists, and whether a quotation opens or closes.
fn add_marks(keys: &mut Keys, sentence: &Sentence, word: usize) {
    let [left, right, ..] = &sentence.words[word..] else { return };
    let gap = || sentence.text.get(left.span.end..right.span.start).unwrap_or_default();
    if left.punct.contains(Punct::COMMA) && gap().contains(['、', '､']) {
        keys.number(LIST_COMMA, 0);
    }
    if left.punct.contains(Punct::QUOTE) {
        let opens = match left.space {
            true => !gap().ends_with(char::is_whitespace),
            false => gap().ends_with(['“', '‘', '「', '『', '《', '〈']),
        };
        keys.number(QUOTE_SIDE, opens.into());
    }
}

fn add_character(keys: &mut Keys, sentence: &Sentence, n: usize) {
    let juncture = &sentence.junctures[n];
    let word = &sentence.words[juncture.word];
    let (text, joined) = unit(sentence, n);
    keys.text(UNIT, text);
    if joined {
        keys.number(UNIT_PAIR, Keys::pair(Keys::hash(text), Keys::hash(unit(sentence, n + 1).0)));
    }
    let (before, after) = juncture.inside.map_or((word.syllables, 0), |inside| (inside.before, inside.after));
    let place = u64::from(before.min(5)) << 8 | u64::from(after.min(5)) << 1;
    keys.number(PLACE, place | u64::from(word.kind == Kind::Unspaced));
    keys.number(PLACE_UPOS, Keys::pair(Keys::hash(&word.upos), place));
    if juncture.inside.is_none() {
        keys.keys.push(spelling::form_key(&word.form));
    }
}

/// The text between a juncture and the one before it, and whether the next such text touches it.
fn unit(sentence: &Sentence, n: usize) -> (&str, bool) {
    let juncture = &sentence.junctures[n];
    let word = &sentence.words[juncture.word];
    let start = n.checked_sub(1).map_or(0, |before| sentence.junctures[before].at).max(word.span.start);
    let is_whole = start == word.span.start && juncture.inside.is_none();
    let text = if is_whole { &word.form } else { sentence.text.get(start..juncture.at).unwrap_or_default() };
    let touches = juncture.inside.is_some() || (word.punct.is_empty() && !word.space);
    (text, touches && n + 1 < sentence.junctures.len())
}

/// Small whole numbers stand alone. Others share a bucket with those that agree in their first two or
/// three binary digits.
fn bucket(number: f32) -> u64 {
    let number = number.clamp(-64.0, 64.0) + 0.0;
    let ignored_digits = if (4.0..16.0).contains(&number.abs()) { 21 } else { 22 };
    u64::from(number.to_bits() >> ignored_digits << ignored_digits)
}
