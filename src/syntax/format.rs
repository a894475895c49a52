//! The formatter. It changes only white space: the author's comments and line breaks stay.

use rustc_hash::FxHashMap;

use super::ast::{Expr, ExprKind, Item, ItemKind};
use super::{Diagnostic, FileId, Token, TokenKind, parse, tokens};

/// Longer lines are broken before `and` and `or`, and between the members of a list.
const WIDTH: usize = 110;

/// What the syntax tree says of the token that starts at a byte.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    /// `apart` items have a blank line on each side.
    Item {
        apart: bool,
    },
    /// A token starts here, although the lexer may not see it: `a:must`, `x-1`, `x<-1`.
    Cut,
    Clause,
    /// It starts a line of a `labels` block.
    Line,
    /// It is part of a quantifier, or follows a minus sign.
    Glued,
    Member,
}

/// A file in the standard layout, or its syntax errors. Formatting twice is as formatting once.
pub fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let (items, errors) = parse(text, FileId(0));
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut roles = FxHashMap::default();
    items.iter().for_each(|item| mark_item(item, &mut roles));
    let mut all = Vec::new();
    for mut token in tokens(text) {
        for cut in (token.start + 1..token.end()).filter(|byte| roles.get(byte) == Some(&Role::Cut)) {
            let (before, after) = token.text.split_at(cut - token.start);
            all.push(Token { text: before, ..token });
            token = Token { text: after, start: cut, ..token };
        }
        all.push(token);
    }
    let depths = all.iter().scan(0, |depth, token| {
        *depth += i32::from(matches!(token.text, "(" | "[" | "{"))
            - i32::from(matches!(token.text, ")" | "]" | "}"));
        Some(*depth)
    });
    let laid_out = Layout { text, tokens: &all, roles, depths: depths.collect() }.write();
    let mark = if text.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    Ok(mark.to_owned() + &if text.contains("\r\n") { laid_out.replace('\n', "\r\n") } else { laid_out })
}

fn mark_item(item: &Item, roles: &mut FxHashMap<usize, Role>) {
    let apart = matches!(item.kind, ItemKind::Rule(_) | ItemKind::Labels(..));
    if matches!(item.kind, ItemKind::Rule(_) | ItemKind::Relation(_)) {
        roles.extend([0, 1].map(|colon| (item.name.span.end as usize + colon, Role::Cut)));
    }
    match &item.kind {
        ItemKind::List(expr) | ItemKind::Class(expr) | ItemKind::Feature(expr) | ItemKind::Chunk(expr) => {
            mark(expr, roles)
        }
        ItemKind::Relation(it) => {
            [&it.dependent, &it.head].into_iter().chain(&it.barriers).for_each(|expr| mark(expr, roles))
        }
        ItemKind::Labels(labels, _) => {
            roles.extend(labels.iter().map(|label| (label.0.span.start as usize, Role::Line)))
        }
        ItemKind::Rule(rule) => {
            rule.when.iter().chain(&rule.unless).for_each(|expr| mark(expr, roles));
            roles.extend(rule.clauses.iter().map(|&start| (start as usize, Role::Clause)));
        }
        _ => {}
    }
    roles.insert(item.span.start as usize, Role::Item { apart });
}

fn mark(expr: &Expr, roles: &mut FxHashMap<usize, Role>) {
    roles.entry(expr.span.start as usize).or_insert(Role::Cut);
    match &expr.kind {
        ExprKind::Number(digits) if digits.starts_with('-') && digits.len() == expr.span.range().len() => {
            roles.insert(expr.span.start as usize + 1, Role::Glued);
        }
        ExprKind::Or(parts) | ExprKind::And(parts) | ExprKind::Sequence(parts) => {
            parts.iter().for_each(|part| mark(part, roles))
        }
        ExprKind::Chain(parts) => parts.iter().for_each(|part| mark(&part.1, roles)),
        ExprKind::Not(part)
        | ExprKind::Subtree(_, part)
        | ExprKind::Has(_, _, part)
        | ExprKind::Word(Some(part)) => mark(part, roles),
        ExprKind::Compare { left, right, .. } => [left, right].into_iter().for_each(|part| mark(part, roles)),
        ExprKind::Set(members) => {
            roles.extend(members.iter().skip(1).map(|it| (it.span.start as usize, Role::Member)))
        }
        ExprKind::Negative(part) => {
            roles.insert(part.span.start as usize, Role::Glued);
            mark(part, roles);
        }
        ExprKind::Repeat { part, quantifier, .. } => {
            roles.extend(quantifier.range().map(|byte| (byte, Role::Glued)));
            mark(part, roles);
        }
        _ => {}
    }
}

struct Layout<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    roles: FxHashMap<usize, Role>,
    /// How many brackets are open after each token.
    depths: Vec<i32>,
}

impl Layout<'_> {
    fn role(&self, index: usize) -> Option<Role> {
        self.roles.get(&self.tokens.get(index)?.start).copied()
    }

    fn is_comment(&self, index: usize) -> bool {
        self.tokens[index].kind == TokenKind::Comment
    }

    /// How many line breaks the author put before a token.
    fn breaks(&self, index: usize) -> usize {
        let Some(before) = index.checked_sub(1) else { return 1 };
        let gap = &self.text[self.tokens[before].end()..self.tokens[index].start];
        gap.matches('\n').count().max(gap.matches('\r').count())
    }

    fn starts_line(&self, index: usize) -> bool {
        self.breaks(index) > 0
            || matches!(self.role(index), Some(Role::Item { .. } | Role::Clause | Role::Line))
    }

    fn may_wrap(&self, index: usize) -> bool {
        matches!(self.tokens[index].text, "and" | "or") || self.role(index) == Some(Role::Member)
    }

    fn is_spaced(&self, index: usize) -> bool {
        let (before, token) = (self.tokens[index - 1], self.tokens[index]);
        let is_tight = matches!(before.text, "(" | "[") || matches!(token.text, ")" | "]" | "," | ":");
        !(is_tight || (before.text, token.text) == ("{", "}") || self.role(index) == Some(Role::Glued))
    }

    /// The width from a token up to the next place, in no deeper brackets, where the line could break.
    fn stretch(&self, index: usize) -> usize {
        let rest = (index + 1..self.tokens.len()).take_while(|&i| {
            !(self.starts_line(i)
                || self.may_wrap(i) && self.depths[i] <= self.depths[index]
                || self.is_comment(i))
        });
        [index]
            .into_iter()
            .chain(rest)
            .map(|i| usize::from(self.is_spaced(i)) + self.tokens[i].text.chars().count())
            .sum()
    }

    fn write(&self) -> String {
        let mut out = String::with_capacity(self.text.len());
        let (mut column, mut braces, mut code) = (0, 0usize, 0);
        let (mut in_clause, mut in_labels, mut was_apart, mut attached) = (false, false, false, 0);
        for (index, token) in self.tokens.iter().enumerate() {
            // A comment on a line of its own is laid out with the code after it.
            if index == 0 || code < index {
                code = (index..self.tokens.len()).find(|&i| !self.is_comment(i)).unwrap_or(self.tokens.len());
                attached = (index..code.min(self.tokens.len() - 1))
                    .rev()
                    .take_while(|&i| self.breaks(i + 1) < 2 && self.breaks(i) > 0)
                    .last()
                    .unwrap_or(code);
            }
            let glued = self.role(index) == Some(Role::Glued);
            let closes = token.text == "}" && !glued;
            braces -= usize::from(closes);
            let forced = in_labels && (closes || token.text == "default");
            let wraps = index > 0 && self.may_wrap(index) && column + self.stretch(index) > WIDTH;
            if self.starts_line(index) || forced || wraps {
                let (indent, blank) = match self.role(code) {
                    Some(Role::Item { apart }) => {
                        (0, self.breaks(index) > 1 || index == attached && (apart || was_apart))
                    }
                    _ if code == self.tokens.len() => (0, self.breaks(index) > 1),
                    Some(Role::Clause) => (1, false),
                    _ => (
                        usize::from(in_clause) + if closes { braces } else { braces.max(1) },
                        braces > 0 && self.breaks(index) > 1,
                    ),
                };
                out.push_str(if index == 0 {
                    ""
                } else if blank {
                    "\n\n"
                } else {
                    "\n"
                });
                out.push_str(&"  ".repeat(indent));
                column = 2 * indent;
            } else if self.is_comment(index) || self.is_spaced(index) {
                out.push_str(if self.is_comment(index) { "  " } else { " " });
                column += 1;
            }
            out.push_str(token.text.trim_end());
            column += token.text.chars().count();
            braces += usize::from(token.text == "{" && !glued);
            match self.role(index) {
                Some(Role::Item { apart }) => {
                    (in_clause, in_labels, was_apart) = (false, token.text == "labels", apart)
                }
                Some(Role::Clause) => in_clause = true,
                _ => {}
            }
        }
        out + if self.tokens.is_empty() { "" } else { "\n" }
    }
}
