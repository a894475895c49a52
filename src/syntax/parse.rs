//! Cuts a file into items and parses each by itself, so that every syntax error is found in one run.

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::ast::{Item, ItemKind, Name};
use super::build::Builder;
use super::strings::nfc;
use super::{Code, Diagnostic, FileId, Span, mistake};

/// How deeply brackets of any kind may nest.
pub const MAX_NESTING: usize = 32;

pub(super) const ITEM_KEYWORDS: [&str; 10] =
    ["rule", "class", "list", "feature", "import", "relation", "chunk", "attribute", "labels", "tags"];

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/rules.pest"]
struct Grammar;

/// The start of `text` that one rule of the grammar matches.
pub(super) fn prefix(rule: Rule, text: &str) -> Option<&str> {
    Grammar::parse(rule, text).ok()?.next().map(|pair| pair.as_str())
}

/// The items of a file, and its syntax errors.
pub fn parse(text: &str, file: FileId) -> (Vec<Item>, Vec<Diagnostic>) {
    let (mut items, mut errors) = (Vec::new(), Vec::new());
    for piece in pieces(text) {
        let (offset, slice) = (piece.start, &text[piece.clone()]);
        let error = if let Some(at) = too_deep(slice) {
            let message = format!("brackets are nested more than {MAX_NESTING} deep");
            let span = Span::new(file, offset + at..offset + at + 1);
            Diagnostic::new(
                Code::Limit,
                span,
                message,
                "name the inner part with `class`, `list` or `feature`",
            )
        } else {
            match Grammar::parse(Rule::items, slice) {
                Ok(pairs) => {
                    Builder { text, file, offset, errors: &mut errors }.items(pairs, &mut items);
                    continue;
                }
                Err(error) => {
                    let (InputLocation::Pos(at) | InputLocation::Span((at, _))) = error.location;
                    let expected = match error.variant {
                        ErrorVariant::ParsingError { positives, .. } => positives,
                        ErrorVariant::CustomError { .. } => Vec::new(),
                    };
                    mistake::explain(text, file, piece.clone(), offset + at, &expected)
                }
            }
        };
        errors.push(error);
        items.extend(broken(text, file, piece));
    }
    (items, errors)
}

/// Cuts before each line that starts an item: with a well-formed head, or a keyword at the margin.
fn pieces(text: &str) -> Vec<Range<usize>> {
    let mut starts = vec![0];
    let mut offset = 0;
    for line in text.split_inclusive(['\n', '\r']) {
        let words = line.trim_start();
        if let Some(rest) = ITEM_KEYWORDS.iter().find_map(|keyword| words.strip_prefix(keyword)) {
            let named = rest.starts_with(' ') && rest.trim_start().starts_with(|c| !"=,}#".contains(c));
            let at_margin = words.len() == line.len() && named && !words.starts_with("chunk in ");
            if offset > 0 && (at_margin || prefix(Rule::item_head, words).is_some()) {
                starts.push(offset);
            }
        }
        offset += line.len();
    }
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    starts.iter().zip(ends).map(|(&start, end)| start..end).collect()
}

/// The first bracket past the limit. This runs before the parser, which recurses.
fn too_deep(text: &str) -> Option<usize> {
    if memchr::memchr3_iter(b'(', b'[', b'{', text.as_bytes()).count() <= MAX_NESTING {
        return None;
    }
    let mut depth = 0usize;
    let deep = tokens(text).into_iter().find(|token| {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        depth > MAX_NESTING
    });
    deep.map(|token| token.start)
}

/// What can be saved of an item that did not parse: its keyword and name.
fn broken(text: &str, file: FileId, piece: Range<usize>) -> Option<Item> {
    let mut tokens =
        tokens(&text[piece.clone()]).into_iter().filter(|token| token.kind != TokenKind::Comment);
    let keyword = tokens.next().filter(|token| ITEM_KEYWORDS.contains(&token.text))?;
    let name = tokens.next().unwrap_or(keyword);
    let name = Name {
        text: nfc(name.text),
        span: Span::new(file, piece.start + name.start..piece.start + name.end()),
    };
    let (span, kind) = (Span::new(file, piece), ItemKind::Broken(keyword.text.into()));
    Some(Item { span, name, doc: String::new(), allows: Vec::new(), kind })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Comment,
    String,
    Regex,
    Number,
    /// A name or a keyword, with any dots and colons in it.
    Word,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The tokens of any text, well-formed or not.
pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let pairs = Grammar::parse(Rule::tokens, text).into_iter().flatten().flat_map(|all| all.into_inner());
    let tokens = pairs.filter_map(|pair| {
        let kind = match pair.as_rule() {
            Rule::EOI => return None,
            Rule::comment => TokenKind::Comment,
            Rule::string => TokenKind::String,
            Rule::regex => TokenKind::Regex,
            Rule::count | Rule::number => TokenKind::Number,
            Rule::path => TokenKind::Word,
            _ => TokenKind::Symbol,
        };
        Some(Token { kind, text: pair.as_str(), start: pair.as_span().start() })
    });
    tokens.collect()
}
