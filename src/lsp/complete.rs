//! What may be typed at a place, told from the tokens before it, since the text there seldom parses.

use lsp_types::{CompletionItemKind as Icon, Range};
use serde::Serialize;

use super::Draft;
use super::keywords::{self, CLAUSES, FORCES, ITEMS, NEIGHBOURS, TESTS};
use crate::sema::{JUNCTURE_ATTRIBUTES, Kind, WORD_ATTRIBUTES};
use crate::syntax::{self, Code, FileId, Span, Token, TokenKind};
use crate::text::{MEASURES, Punct};

/// No condition is longer than this many lines.
const LINES_BACK: usize = 30;

#[derive(Debug, Serialize)]
pub struct Suggestion {
    pub label: String,
    /// What sort of name it is.
    pub detail: &'static str,
    pub doc: String,
    /// The text that it replaces.
    pub range: Range,
    #[serde(skip)]
    pub icon: Icon,
}

struct Suggestions<'a> {
    draft: &'a Draft,
    range: Range,
    found: Vec<Suggestion>,
}

impl Draft {
    pub fn complete(&self, file: FileId, byte: usize) -> Vec<Suggestion> {
        let before = &self.source(file).text[..byte];
        let from = before.rmatch_indices('\n').nth(LINES_BACK).map_or(0, |(at, _)| at);
        let mut tokens = syntax::tokens(&before[from..]);
        let line = before[from..].rfind('\n').unwrap_or(0);
        let is_open =
            |token: &Token| token.start >= line && (token.kind == TokenKind::Comment || token.text == "\"");
        if tokens.iter().any(is_open) {
            return Vec::new();
        }
        tokens.retain(|token| token.kind != TokenKind::Comment);
        let mut start = byte - from;
        let dot = tokens.pop_if(|token| token.text == "." && token.end() == start);
        start -= usize::from(dot.is_some());
        if let Some(word) = tokens.pop_if(|token| token.kind == TokenKind::Word && token.end() == start) {
            start = word.start;
        }
        let (owner, typed) = keywords::split_owner(&before[from + start..]);
        let range = self.range(Span::new(file, byte - typed.len()..byte));
        let mut suggestions = Suggestions { draft: self, range, found: Vec::new() };
        let words: Vec<&str> = tokens.iter().map(|token| token.text).collect();
        if !owner.is_empty() {
            suggestions.word_attributes();
            suggestions.names(owner.ends_with("head.").then_some("offset"), "attribute", Icon::PROPERTY);
        } else if from + start == 0 || before[..from + start].ends_with('\n') {
            suggestions.words(ITEMS, "keyword");
        } else {
            suggestions.after(&words);
        }
        suggestions.found
    }
}

impl Suggestions<'_> {
    fn after(&mut self, words: &[&str]) {
        // Within `{ … }`, what counts is what came before it.
        let opener = words.iter().rposition(|word| matches!(*word, "{" | "}"));
        let outside = opener.filter(|&at| words[at] == "{").map_or(words, |at| &words[..at]);
        match (words, outside) {
            ([.., "rule", _, ":"], _) => {
                self.labels();
                self.words(FORCES, "keyword");
            }
            ([.., "must"], _) => {
                self.labels();
                self.names(["at least", "at most"], "keyword", Icon::KEYWORD);
            }
            ([.., "at", "least" | "most"] | [.., "default"], _) => self.labels(),
            ([.., "overrides"], _) => self.defined(Kind::Rule),
            ([.., "allow"], _) => {
                let lints = Code::ALL.iter().filter(|code| code.is_lint());
                self.words(&lints.map(|code| (code.name(), code.summary())).collect::<Vec<_>>(), "lint");
            }
            ([.., "has"], _) => self.names(
                ["morpheme", "child", "sibling", "descendant", "ancestor"],
                "keyword",
                Icon::KEYWORD,
            ),
            ([.., "rule" | "class" | "list" | "feature" | "attribute" | "relation"], _) => {}
            ([.., "list", _, "="], _) => self.defined(Kind::List),
            ([.., "class", _, "="], _) => self.condition(true),
            ([.., "feature" | "chunk", _, "="], _) => self.condition(false),
            (_, [.., attribute, "not", "in"] | [.., attribute, "=" | "!=" | "in" | "starts" | "ends"]) => {
                self.values(keywords::split_owner(attribute).1)
            }
            _ => {
                let item =
                    words.iter().rposition(|word| matches!(*word, "when" | "unless" | "class" | "feature"));
                let count =
                    |bracket| words[item.unwrap_or(0)..].iter().filter(|&&word| word == bracket).count();
                self.condition(count("[") > count("]"));
            }
        }
    }

    fn condition(&mut self, in_word: bool) {
        let vocabulary = &self.draft.compiled.outline.vocabulary;
        self.defined(Kind::Class);
        self.names(&vocabulary.upos, "part of speech", Icon::ENUM_MEMBER);
        self.names(
            vocabulary.tags.difference(&vocabulary.upos).filter(|tag| syntax::is_name(tag)),
            "tag",
            Icon::ENUM_MEMBER,
        );
        self.words(TESTS, "keyword");
        if in_word {
            return self.word_attributes();
        }
        self.words(CLAUSES, "keyword");
        self.words(NEIGHBOURS, "word");
        self.defined(Kind::Feature);
        for &(name, doc) in JUNCTURE_ATTRIBUTES {
            let units =
                if name.ends_with('.') { &["syllables", "words", "stresses", "chunks"][..] } else { &[""] };
            units.iter().for_each(|unit| self.add(format!("{name}{unit}"), "attribute", doc, Icon::PROPERTY));
        }
    }

    fn word_attributes(&mut self) {
        for &(name, doc) in WORD_ATTRIBUTES {
            let ends: Vec<&str> = match name {
                "feats." => {
                    self.draft.compiled.outline.vocabulary.feats.keys().map(|feat| feat.as_str()).collect()
                }
                "sound." => MEASURES.to_vec(),
                _ => vec![""],
            };
            ends.iter().for_each(|end| self.add(format!("{name}{end}"), "attribute", doc, Icon::PROPERTY));
        }
        self.defined(Kind::Attribute);
    }

    fn values(&mut self, attribute: &str) {
        let outline = &self.draft.compiled.outline;
        let vocabulary = &outline.vocabulary;
        let (values, detail) = match attribute {
            "upos" => (Some(&vocabulary.upos), "part of speech"),
            "tag" | "first.tag" | "last.tag" => (Some(&vocabulary.tags), "tag"),
            "dep" | "child_deps" => (Some(&vocabulary.deps), "relation"),
            "chunk" => (Some(&vocabulary.chunks), "chunk"),
            "kind" => (Some(&vocabulary.kinds), "kind"),
            "punct" => {
                return self.names(
                    Punct::NAMES.iter().map(|mark| mark.0).chain(["none"]),
                    "mark",
                    Icon::ENUM_MEMBER,
                );
            }
            _ => (attribute.strip_prefix("feats.").and_then(|feat| vocabulary.feats.get(feat)), "value"),
        };
        let declared =
            outline.definitions.iter().filter(|it| it.kind == Kind::Attribute && it.name == attribute);
        for value in values.into_iter().flatten().chain(declared.flat_map(|it| it.members.iter().take(100))) {
            let is_bare = value.split(':').all(syntax::is_name);
            self.add(
                if is_bare { value.to_string() } else { syntax::quote(value) },
                detail,
                "",
                Icon::ENUM_MEMBER,
            );
        }
        if values.is_none() {
            self.defined(Kind::List);
        }
    }

    fn labels(&mut self) {
        let labels = self.draft.program().map(|program| program.labels().clone()).unwrap_or_default();
        let mut names: Vec<String> =
            labels.list.iter().flat_map(|it| [it.level.name().into(), it.to_string()]).collect();
        names.sort();
        names.dedup();
        self.names(names, "label", Icon::CONSTANT);
    }

    fn defined(&mut self, kind: Kind) {
        for definition in self.draft.compiled.outline.definitions.iter().filter(|it| it.kind == kind) {
            self.add(definition.name.to_string(), kind.name(), &definition.doc, Icon::CLASS);
        }
    }

    fn words(&mut self, words: &[(&str, &str)], detail: &'static str) {
        words.iter().for_each(|(word, doc)| self.add(word.to_string(), detail, doc, Icon::KEYWORD));
    }

    fn names(&mut self, names: impl IntoIterator<Item = impl ToString>, detail: &'static str, icon: Icon) {
        names.into_iter().for_each(|name| self.add(name.to_string(), detail, "", icon));
    }

    fn add(&mut self, label: String, detail: &'static str, doc: &str, icon: Icon) {
        self.found.push(Suggestion { label, detail, doc: doc.into(), range: self.range, icon });
    }
}
