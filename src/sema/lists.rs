//! Lists and their algebra, list files, and the tables behind declared attributes.

use std::collections::BTreeSet;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::attributes::plain_text;
use super::names::Meaning;
use super::{Checker, DefinitionId, Kind};
use crate::automaton::{Affix, Node, NodeId, Table, Text};
use crate::syntax::ast::{Expr, ExprKind, Name};
use crate::syntax::{Code, Diagnostic, FileId, Span, nfc, quote};
use crate::text::{fold, has_speech};

/// A value as it was written.
pub(super) struct Entry {
    pub text: SmolStr,
    pub span: Span,
    /// It had no quotes, so it may be a misspelt name.
    pub bare: bool,
}

pub(super) enum List {
    Entries(Vec<Entry>),
    Named(DefinitionId),
    /// Each list with the sign before it.
    Chain(Vec<(char, List)>),
}

impl Checker<'_> {
    pub(super) fn named_list(&mut self, id: DefinitionId, expr: &Expr) -> Option<Meaning> {
        let list = self.lists_only(expr)?;
        self.outline.definitions[id.0 as usize].members = self.members(&list, false).into_iter().collect();
        Some(Meaning::List(Rc::new(list)))
    }

    /// A list in which a bare word outside braces can only be the name of a list.
    pub(super) fn lists_only(&mut self, expr: &Expr) -> Option<List> {
        self.list(expr, &|_, _| false)
    }

    /// `is_value` says whether a bare word outside braces, if it names no list, may stand for itself.
    pub(super) fn list(&mut self, expr: &Expr, is_value: &dyn Fn(&Self, &str) -> bool) -> Option<List> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Name(name) => {
                if let Some(id) = self.refer(Kind::List, name, span) {
                    return self.meaning(id, span).and(Some(List::Named(id)));
                }
                if is_value(self, name) {
                    return Some(List::Entries(self.entry(expr).into_iter().collect()));
                }
                let hint = match self.lookup(Kind::Class, name) {
                    Some(_) => format!(
                        "`{name}` is a class, which tests a whole word: write `[{name}]` or `L1 is {name}`"
                    ),
                    None => {
                        format!("define it with `list {name} = {{ … }}`, or put a single value in quotes")
                    }
                };
                let error =
                    Diagnostic::new(Code::UnknownName, span, format!("there is no list `{name}`"), hint);
                self.unknown(error.suggest(name, self.visible(Kind::List)))
            }
            ExprKind::String(_) | ExprKind::Number(_) => {
                Some(List::Entries(self.entry(expr).into_iter().collect()))
            }
            ExprKind::Set(members) => {
                let (mut entries, mut named) = (Vec::with_capacity(members.len()), Vec::new());
                for member in members {
                    match self.entry(member) {
                        Some(entry) => entries.push(entry),
                        None => named.push(member),
                    }
                }
                let mut lists = self.each(named, |this, name| Some(('+', this.lists_only(name)?)))?;
                if lists.is_empty() {
                    return Some(List::Entries(entries));
                }
                lists.push(('+', List::Entries(entries)));
                Some(List::Chain(lists))
            }
            ExprKind::File(name) => {
                let file = self.files.follow(name)?;
                let lines = lines(&self.files.sources[file.0 as usize].text, file);
                Some(List::Entries(lines.map(|(entry, _)| entry).collect()))
            }
            ExprKind::Chain(parts) if parts.iter().all(|(sign, _)| *sign != '*') => self
                .each(parts, |this, (sign, part)| Some((*sign, this.list(part, is_value)?)))
                .map(List::Chain),
            _ => self.mistyped(
                span,
                "this is no value or list",
                "write values in braces; join lists with `+`, `-` or `&`",
            ),
        }
    }

    /// A literal, or a bare word that names no list.
    fn entry(&self, expr: &Expr) -> Option<Entry> {
        let (text, bare) = match &expr.kind {
            ExprKind::Name(name) if self.lookup(Kind::List, name).is_none() => (name, true),
            ExprKind::String(text) | ExprKind::Number(text) => (text, false),
            _ => return None,
        };
        Some(Entry { text: text.clone(), span: expr.span, bare })
    }

    /// The strings that a list holds.
    pub(super) fn members(&self, list: &List, folded: bool) -> BTreeSet<SmolStr> {
        let plain = |text: &SmolStr| if folded { fold(text) } else { text.clone() };
        match list {
            List::Entries(entries) => entries.iter().map(|entry| plain(&entry.text)).collect(),
            List::Named(id) => self.outline[*id].members.iter().map(plain).collect(),
            List::Chain(parts) => parts.iter().fold(BTreeSet::new(), |mut members, (sign, part)| {
                let part = self.members(part, folded);
                match sign {
                    '+' => members.extend(part),
                    _ => members.retain(|member| part.contains(member) == (*sign == '&')),
                }
                members
            }),
        }
    }

    /// The test for being in a list, given that for being among some entries.
    ///
    /// The algebra becomes logic, so that `Noun - { NNB }` and `{ nsubj } - { nsubj:pass }` mean what they say.
    pub(super) fn membership(
        &mut self,
        list: &List,
        text: Option<&Text>,
        among: &dyn Fn(&mut Self, &[Entry]) -> Option<NodeId>,
    ) -> Option<NodeId> {
        match list {
            List::Entries(entries) => among(self, entries),
            List::Named(id) => {
                let span = self.outline[*id].name_span;
                let Some(text) = text else {
                    let entries = self.outline[*id].members.iter().map(|text| Entry {
                        text: text.clone(),
                        span,
                        bare: true,
                    });
                    return among(self, &entries.collect::<Vec<_>>());
                };
                if let Some(&test) = self.list_tests.get(&(*id, text.clone())) {
                    return test;
                }
                let Meaning::List(list) = self.meaning(*id, span)? else { return None };
                let test = self.deeper(span, |this| this.membership(&list, Some(text), among));
                self.list_tests.insert((*id, text.clone()), test);
                test
            }
            List::Chain(parts) => {
                let tests = self
                    .each(parts, |this, (sign, part)| Some((*sign, this.membership(part, text, among)?)))?;
                let (arena, mut union) = (&mut self.arena, Vec::new());
                for (sign, test) in tests {
                    if sign == '+' {
                        union.push(test);
                    } else {
                        let both = [arena.any(union), if sign == '-' { arena.not(test) } else { test }];
                        union = vec![arena.all(both)];
                    }
                }
                Some(arena.any(union))
            }
        }
    }

    /// The test that a text attribute has one of some values.
    pub(super) fn among(&mut self, text: &Text, entries: &[Entry]) -> Option<NodeId> {
        let mut values = self.each(entries, |this, entry| this.value(text, entry))?;
        if text.is_tag() {
            self.outline.vocabulary.add_descendants(&mut values);
        }
        values.sort_unstable();
        values.dedup();
        let id = self.text(text);
        Some(match text {
            Text::Feat(_) => self.arena.add(Node::Affix(id, Affix::Member, values)),
            _ => self.arena.one_of(id, values),
        })
    }

    /// An entry as its attribute compares it. A value that no word has is an error if bare, else a warning.
    fn value(&mut self, text: &Text, entry: &Entry) -> Option<SmolStr> {
        let Entry { text: value, span, bare } = entry;
        if text.is_folded() {
            let undotted = value.trim_end_matches('.');
            if *text == Text::Form && undotted != value && undotted.ends_with(char::is_alphabetic) {
                let message =
                    format!("no word has the form {}: an abbreviation's has no final dot", quote(value));
                self.report::<()>(Diagnostic::new(Code::UnknownValue, *span, message, "leave the dot out"));
            }
            let fault = if value.trim().contains(' ') && value.contains(char::is_alphabetic) {
                Some(("one word has no space in it", "give each word its own quotes: \"New\" \"York\""))
            } else if value.contains(char::is_alphabetic) && value.trim_matches([',', ';', '"']) != value {
                Some((
                    "punctuation is no part of a word",
                    "write the word alone; a file has one on each line",
                ))
            } else if *text == Text::Form && !value.is_empty() && !has_speech(value) {
                Some(("punctuation is no word", "test the juncture's `punct`, as in `punct = comma`"))
            } else {
                None
            };
            if let Some((message, hint)) = fault {
                self.report::<()>(Diagnostic::new(Code::UnknownValue, *span, message, hint));
            } else if *text == Text::Form
                // A file of words may well be a dictionary, with many that are never met.
                && span.text(&self.files.sources).starts_with('"')
                && let words @ [_, _, ..] = &self.splitter.words_of(value)[..]
            {
                let words: Vec<String> = words.iter().map(|word| quote(&value[word.span.clone()])).collect();
                let message = format!("this pack reads {} as {} words", quote(value), words.len());
                let hint = format!("give each word its own quotes: {}", words.join(" "));
                self.report::<()>(Diagnostic::new(Code::UnknownValue, *span, message, hint));
            }
            return Some(fold(value));
        }
        let (kind, noun) = match text {
            Text::Upos => (None, "universal part of speech".to_owned()),
            Text::Dep => (Some(Kind::Relation), "relation".to_owned()),
            Text::Chunk => (Some(Kind::Chunk), "chunk".to_owned()),
            Text::Kind => (None, "kind of word".to_owned()),
            Text::Feat(name) => (None, format!("value of {name} called")),
            _ => (text.is_tag().then_some(Kind::Tag), "tag".to_owned()),
        };
        kind.and_then(|kind| self.refer(kind, value, *span));
        let vocabulary = &self.outline.vocabulary;
        if vocabulary.knows(text, value) {
            return Some(value.clone());
        }
        let known: Vec<&str> = vocabulary.values(text)?.iter().map(SmolStr::as_str).collect();
        let hint = match known.len() {
            0 => "none is declared".to_owned(),
            1..=20 => format!("the choices are {}", known.join(", ")),
            _ if text.is_tag() => {
                "`rulec explain` shows a sentence's tags; declare others in `tags { … }`".to_owned()
            }
            _ => "`rulec explain` shows a sentence's analysis".to_owned(),
        };
        let code = if *bare { Code::UnknownName } else { Code::UnknownValue };
        let error = Diagnostic::new(code, *span, format!("there is no {noun} `{value}`"), hint);
        let mut error =
            error.suggest(value, known.into_iter().chain(self.visible(Kind::List).filter(|_| *bare)));
        if let Some(fix) = error.fix.as_mut().filter(|_| span.text(&self.files.sources).starts_with('"')) {
            fix.replacement = quote(&fix.replacement);
        }
        self.unknown::<()>(error);
        (!bare).then(|| value.clone())
    }

    /// Reads an attribute's file: a key, a tab and a value on each line.
    pub(super) fn table(&mut self, id: DefinitionId, file: &Name, key: Option<&Name>) -> Option<Meaning> {
        let key = match key.map(|key| (plain_text(&key.text), key.span)) {
            None => Text::Form,
            Some((Some(key), _)) => key,
            Some((None, span)) => {
                return self.mistyped(
                    span,
                    "this cannot be a table's key",
                    "write `by lemma` or `by last.form`",
                );
            }
        };
        let file = self.files.follow(file)?;
        let rows: Vec<_> = lines(&self.files.sources[file.0 as usize].text, file)
            .map(|(key, value)| (key, nfc(value)))
            .collect();
        let mut values: FxHashMap<SmolStr, SmolStr> = FxHashMap::default();
        for (entry, value) in rows {
            let known = values
                .entry(if key.is_folded() { fold(&entry.text) } else { entry.text })
                .or_insert(value.clone());
            let (message, hint) = match () {
                _ if value.is_empty() => {
                    ("this line has no value".into(), "write the word, a tab, and its value")
                }
                _ if *known != value => {
                    (format!("this word already has the value `{known}`"), "keep one of its lines")
                }
                _ => continue,
            };
            return self.report(Diagnostic::new(Code::BadFile, entry.span, message, hint));
        }
        let members: BTreeSet<SmolStr> = values.values().cloned().collect();
        let numeric = members.iter().all(|value| value.parse().is_ok_and(f32::is_finite));
        self.outline.definitions[id.0 as usize].members = members.into_iter().collect();
        self.arena.logic.tables.push(Table { name: self.outline[id].name.clone(), key, values });
        Some(Meaning::Table(self.arena.logic.tables.len() as u32 - 1, numeric))
    }
}

/// The first two columns of each line that is neither blank nor a comment.
fn lines(text: &str, file: FileId) -> impl Iterator<Item = (Entry, &str)> {
    text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter_map(move |line| {
        let line = line.split_once(" # ").map_or(line, |(line, _)| line).trim();
        let mut columns = line.split('\t').map(str::trim).filter(|column| !column.is_empty());
        let entry = columns.next().filter(|entry| !entry.starts_with('#'))?;
        let start = entry.as_ptr().addr() - text.as_ptr().addr();
        let span = Span::new(file, start..start + entry.len());
        let entry = entry.strip_prefix('\\').filter(|rest| rest.starts_with('#')).unwrap_or(entry);
        Some((Entry { text: nfc(entry), span, bare: false }, columns.next().unwrap_or_default()))
    })
}
