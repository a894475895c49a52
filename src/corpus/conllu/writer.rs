//! Writes sentences as CoNLL-U, with their punctuation as tokens again.

use std::fmt::Write;
use std::ops::Range;

use crate::text::{Head, Kind, Sentence, Word, part};

/// A line to be: a word, or punctuation.
struct Token {
    span: Range<usize>,
    word: Option<usize>,
    /// The word that punctuation depends on.
    head: Option<usize>,
}

/// Appends a sentence and the blank line after it.
///
/// `misc` gives what the MISC column holds for the word with an index, such as `Break=minor`.
pub fn write(out: &mut String, sentence: &Sentence, mut misc: impl FnMut(usize) -> String) {
    let (text, words) = (sentence.text.as_str(), &sentence.words);
    if let Some(id) = &sentence.id {
        let _ = writeln!(out, "# sent_id = {}", one_line(id));
    }
    let _ = writeln!(out, "# text = {}", one_line(text));
    let tokens = tokens(sentence);
    let ids: Vec<usize> = (1..).zip(&tokens).filter_map(|(id, token)| token.word.and(Some(id))).collect();
    let is_glued =
        |index: usize| tokens.get(index + 1).is_some_and(|next| next.span.start <= tokens[index].span.end);
    // Clitics and the parts of a contraction make one token with their host.
    let is_fused = |index: usize| {
        let pair = tokens[index].word.zip(tokens.get(index + 1).and_then(|next| next.word));
        pair.is_some_and(|(a, b)| {
            is_glued(index) && words[a].kind == Kind::Letters && words[b].kind == Kind::Letters
        })
    };
    let has_tree = words.iter().any(|word| word.head != Head::Unattached);
    let mut range_end = 0;
    for (index, token) in tokens.iter().enumerate() {
        let id = index + 1;
        if index >= range_end && is_fused(index) {
            let last = (index..tokens.len()).find(|&last| !is_fused(last)).unwrap_or(index);
            let form = one_line(&text[token.span.start..tokens[last].span.end]);
            let misc = if is_glued(last) { "SpaceAfter=No" } else { "_" };
            let _ = writeln!(out, "{id}-{}\t{form}\t_\t_\t_\t_\t_\t_\t_\t{misc}", last + 1);
            range_end = last + 1;
        }
        let mut attributes = Vec::new();
        let mut form = one_line(&text[token.span.clone()]);
        if let Some(at) = token.word {
            let word = &words[at];
            if [at.wrapping_sub(1), at + 1]
                .iter()
                .any(|&other| words.get(other).is_some_and(|o| o.span == word.span))
            {
                form = word.form.to_string();
            }
            let (lemma, tags, subtypes) = morphemes(word);
            let head = match word.head {
                Head::Unattached => String::new(),
                Head::Root => "0".to_owned(),
                Head::Word(head) => ids[head as usize].to_string(),
            };
            let columns = [&form, &lemma, word.upos.as_str(), &tags, &word.feats, &head, &word.dep];
            let _ = write!(out, "{id}\t{}", columns.map(or_blank).join("\t"));
            attributes.extend([misc(at), subtypes]);
        } else {
            let head = token
                .head
                .filter(|_| has_tree)
                .map_or("_\t_".to_owned(), |head| format!("{}\tpunct", ids[head]));
            let _ = write!(out, "{id}\t{form}\t{form}\tPUNCT\t_\t_\t{head}");
        }
        if index >= range_end && is_glued(index) {
            attributes.push("SpaceAfter=No".to_owned());
        }
        attributes.retain(|attribute| !attribute.is_empty());
        let _ = writeln!(out, "\t_\t{}", or_blank(&attributes.join("|")));
    }
    out.push('\n');
}

/// Appends a sentence's own lines, as [`Reader::source`](super::Reader::source) gives them, with more in MISC.
///
/// The attributes named in `replaced` are first taken out.
pub fn annotate(
    out: &mut String,
    source: &str,
    word_lines: impl Iterator<Item = usize>,
    replaced: &[&str],
    mut misc: impl FnMut(usize) -> String,
) {
    let mut word_lines = word_lines.enumerate().peekable();
    for (number, line) in source.lines().enumerate() {
        match word_lines.next_if(|&(_, at)| at == number).zip(line.trim_end().rsplit_once('\t')) {
            Some(((word, _), (columns, old))) => {
                let new = misc(word);
                let is_kept = |item: &&str| !replaced.contains(&item.split('=').next().unwrap_or(""));
                let items = [new.as_str()].into_iter().chain(old.split('|').filter(is_kept));
                let items: Vec<&str> = items.filter(|&item| !matches!(item, "" | "_")).collect();
                let _ = writeln!(out, "{columns}\t{}", or_blank(&items.join("|")));
            }
            None => out.extend([line, "\n"]),
        }
    }
    out.push('\n');
}

fn or_blank(column: &str) -> &str {
    if column.is_empty() { "_" } else { column }
}

fn one_line(text: &str) -> String {
    text.split(['\n', '\r', '\t']).filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ")
}

/// A word's LEMMA and XPOS, and the MISC attribute for the subtypes of its tags.
fn morphemes(word: &Word) -> (String, String, String) {
    let parts: Vec<(&str, &str)> = match word.morphemes.is_empty() {
        true => vec![(&word.lemma, &word.tag)],
        false => word.morphemes.iter().map(|morpheme| (&*morpheme.form, &*morpheme.tag)).collect(),
    };
    let (tags, subtypes): (Vec<&str>, Vec<&str>) = parts
        .iter()
        .map(|&(_, tag)| {
            tag.split_once(':').filter(|(a, b)| !a.is_empty() && !b.is_empty()).unwrap_or((tag, "_"))
        })
        .unzip();
    let has_subtypes = subtypes.iter().any(|&subtype| subtype != "_");
    let subtypes =
        if has_subtypes { format!("{}={}", super::SUBTYPES, subtypes.join("+")) } else { String::new() };
    let forms: Vec<&str> = parts.iter().map(|&(form, _)| form).collect();
    (one_line(&forms.join("+")), tags.join("+"), subtypes)
}

fn tokens(sentence: &Sentence) -> Vec<Token> {
    let (text, words) = (sentence.text.as_str(), &sentence.words);
    let tree = Tree::new(words);
    let mut tokens = Vec::new();
    let mut from = 0;
    for right in 0..=words.len() {
        let to = words.get(right).map_or(text.len(), |word| word.span.start).max(from);
        let opening = from + part(&text[from..to]).1;
        let mut marks = text[from..to].char_indices().peekable();
        while let Some((at, mark)) = marks.next() {
            let mut span = from + at..from + at + mark.len_utf8();
            while ".-!?*".contains(mark) && marks.next_if(|&(_, next)| next == mark).is_some() {
                span.end += 1;
            }
            if !mark.is_whitespace() {
                let head = tree.head_of_mark(right, mark, right == 0 || span.start >= opening);
                tokens.push(Token { span, word: None, head });
            }
        }
        if let Some(word) = words.get(right) {
            tokens.push(Token { span: word.span.clone(), word: Some(right), head: None });
            from = word.span.end;
        }
    }
    tokens
}

/// The dependency tree, with the first and the last word of each subtree.
struct Tree<'a> {
    words: &'a [Word],
    extents: Vec<(usize, usize)>,
}

impl<'a> Tree<'a> {
    fn new(words: &'a [Word]) -> Tree<'a> {
        let mut tree = Tree { words, extents: (0..words.len()).map(|word| (word, word)).collect() };
        for word in 0..words.len() {
            for ancestor in ancestors(words, word) {
                let (first, last) = &mut tree.extents[ancestor];
                (*first, *last) = (word.min(*first), word.max(*last));
            }
        }
        tree
    }

    /// The head of a mark that stands before the word `right`, as Universal Dependencies chooses it:
    /// the highest word that keeps the arc projective, in the unit that the mark sets off.
    fn head_of_mark(&self, right: usize, mark: char, opens: bool) -> Option<usize> {
        let left = right.checked_sub(1);
        let closed = left
            .and_then(|left| ancestors(self.words, left).take_while(|&w| self.extents[w].1 == left).last());
        if right == self.words.len() {
            return closed.or(left);
        }
        let opened = ancestors(self.words, right).take_while(|&word| self.extents[word].0 == right).last();
        let is_closer = matches!(mark, ')' | ']' | '}' | '）' | '"' | '\'' | '”' | '’' | '»' | '」' | '》');
        let starts_unit = opened
            .is_some_and(|word| matches!(self.words[word].head, Head::Word(head) if (head as usize) < right));
        if opens || (starts_unit && !is_closer) {
            opened.or(closed).or(Some(right))
        } else {
            closed.or(opened).or(left)
        }
    }
}

/// A word, its head, and so on up.
fn ancestors(words: &[Word], word: usize) -> impl Iterator<Item = usize> {
    let head = |&word: &usize| match words[word].head {
        Head::Word(head) => Some(head as usize),
        _ => None,
    };
    std::iter::successors(Some(word), head).take(words.len())
}
