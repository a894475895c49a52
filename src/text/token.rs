//! Sentences from tokens that the caller has cut out, and perhaps tagged and parsed.

use std::ops::Range;

use smallvec::SmallVec;
use smol_str::format_smolstr;

use super::word::short;
use super::{Given, Head, Morpheme, Sentence, Splitter, Word, fold, has_speech};

/// A word or a punctuation mark, with the columns of CoNLL-U. An empty string is a column not given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Token<'a> {
    pub form: &'a str,
    /// Where `tag` lists morphemes, their forms, joined by `+`.
    pub lemma: &'a str,
    pub upos: &'a str,
    /// The language's own tag, or those of the morphemes joined by `+`.
    pub tag: &'a str,
    /// The subtype of each of those tags, joined by `+`, with `_` for none.
    pub subtypes: &'a str,
    pub feats: &'a str,
    /// The head's place among the tokens, counted from 1; 0 for the root.
    pub head: Option<usize>,
    pub dep: &'a str,
    /// No space follows it.
    pub glued: bool,
}

impl Token<'_> {
    /// Whether it is folded into the juncture, and becomes no word.
    #[inline]
    pub fn is_punctuation(&self) -> bool {
        if self.form.as_bytes().first().is_some_and(u8::is_ascii_alphanumeric) {
            return false;
        }
        !has_speech(self.form) || (self.upos == "PUNCT" && !self.form.contains(char::is_alphanumeric))
    }
}

/// Heads that make no tree.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("token {}: {cause}", token + 1)]
pub struct TreeError {
    /// Counted from 0.
    pub token: usize,
    pub cause: String,
}

struct Node {
    head: Option<usize>,
    /// Its index among the sentence's words, unless it is punctuation.
    word: Option<u32>,
    /// The node from which the search for cycles first came here.
    visitor: usize,
}

impl Splitter {
    /// The sentence that some tokens spell. It has no words if they are all punctuation.
    pub fn sentence(&self, tokens: &[Token]) -> Result<Sentence, TreeError> {
        let mut sentence = Sentence::default();
        let mut spans = Vec::with_capacity(tokens.len());
        for (index, token) in tokens.iter().enumerate() {
            if index > 0 && !tokens[index - 1].glued {
                sentence.text.push(' ');
            }
            spans.push(sentence.text.len()..sentence.text.len() + token.form.len());
            sentence.text.push_str(token.form);
        }
        self.assemble(&mut sentence, tokens.iter().copied().zip(spans))?;
        Ok(sentence)
    }

    /// Fills a sentence with the words and junctures of tokens, each with its bytes in the sentence's text.
    pub fn assemble<'a>(
        &self,
        sentence: &mut Sentence,
        tokens: impl Iterator<Item = (Token<'a>, Range<usize>)>,
    ) -> Result<(), TreeError> {
        let mut nodes = SmallVec::<[Node; 64]>::new();
        sentence.given = Given::Words;
        sentence.words.clear();
        let mut count = 0;
        for (token, span) in tokens {
            let word = (!token.is_punctuation()).then_some(count as u32);
            nodes.push(Node { head: token.head, word, visitor: usize::MAX });
            if word.is_none() {
                continue;
            }
            sentence.words.resize_with(count + 1, Word::default);
            // Filled where it stays: a word is too large to move for nothing.
            let Some(word) = sentence.words.get_mut(count) else { continue };
            word.respell(token.form, span, &self.orthography);
            (word.upos, word.feats, word.dep) = (short(token.upos), short(token.feats), short(token.dep));
            read_morphemes(word, token.lemma, token.tag, token.subtypes);
            count += 1;
            if token.head.is_some() {
                sentence.given = Given::Tree;
            } else if !token.upos.is_empty() || !token.tag.is_empty() {
                sentence.given = sentence.given.max(Given::Tags);
            }
        }
        check_tree(&mut nodes)?;
        attach(&nodes, &mut sentence.words);
        self.punctuate(sentence);
        Ok(())
    }
}

fn check_tree(nodes: &mut [Node]) -> Result<(), TreeError> {
    let count = nodes.len();
    for start in 0..count {
        let mut token = start;
        while nodes[token].visitor == usize::MAX {
            nodes[token].visitor = start;
            let cause = match nodes[token].head {
                None | Some(0) => break,
                Some(head) if head > count => format!("HEAD is {head}, but the sentence has {count} words"),
                Some(head) if nodes[head - 1].visitor == start => {
                    format!("HEAD {head} closes a cycle; a sentence must be a tree")
                }
                Some(head) => {
                    token = head - 1;
                    continue;
                }
            };
            return Err(TreeError { token, cause });
        }
    }
    Ok(())
}

/// Gives each word, as its head, its nearest ancestor that is no punctuation.
fn attach(nodes: &[Node], words: &mut [Word]) {
    for node in nodes {
        let Some(word) = node.word else { continue };
        let mut head = node.head;
        words[word as usize].head = loop {
            match head.map(|head| head.checked_sub(1).map(|index| &nodes[index])) {
                None => break Head::Unattached,
                Some(None) => break Head::Root,
                Some(Some(Node { word: Some(word), .. })) => break Head::Word(*word),
                Some(Some(punctuation)) => head = punctuation.head,
            }
        };
    }
}

fn read_morphemes(word: &mut Word, lemma: &str, tags: &str, subtypes: &str) {
    let subtyped = |tag: &str, subtype: Option<&str>| match subtype {
        None | Some("" | "_") => short(tag),
        Some(subtype) => format_smolstr!("{tag}:{subtype}"),
    };
    if !tags.bytes().any(|b| b == b'+') || tags.len() < 3 {
        word.lemma = if word.form == lemma { word.form.clone() } else { fold(lemma) };
        word.tag = subtyped(tags, Some(subtypes));
        return;
    }
    // Where the lemma has fewer or more parts than the tag, the first and the last still pair up.
    let mut forms = lemma.split('+');
    let last = forms.next_back().unwrap_or("");
    let count = tags.split('+').count();
    let mut subtypes = subtypes.split('+');
    for (index, tag) in tags.split('+').enumerate() {
        let form = if index + 1 == count {
            last
        } else {
            forms.next().unwrap_or(if index == 0 { last } else { "" })
        };
        word.morphemes.push(Morpheme { form: fold(form), tag: subtyped(tag, subtypes.next()) });
    }
    (word.lemma, word.tag) = (word.first().0.clone(), word.last().1.clone());
}
