//! Comparisons: of numbers, of text with values, of sets, and of words.

use super::attributes::{Operand, place};
use super::lists::{Entry, List};
use super::{Checker, Kind, Scope};
use crate::automaton::{Affix, Comparison, Count, Expression, Kin, Node, NodeId, Operator, Path, Text};
use crate::syntax::ast::{Expr, ExprKind, Verb};
use crate::syntax::{Code, Diagnostic, Span, did_you_mean};
use crate::text::Punct;

/// Whether a name on the right of `=` leads to a word or its attribute, and so is no value.
fn is_attribute(expr: &Expr) -> bool {
    let ExprKind::Name(name) = &expr.kind else { return false };
    let dotted = name.split_once('.').map(|(first, _)| first);
    dotted.is_some_and(|first| place(first).is_some() || ["head", "first", "last", "feats"].contains(&first))
}

impl Checker<'_> {
    pub(super) fn comparison(
        &mut self,
        left: &Expr,
        verb: Verb,
        negated: bool,
        right: &Expr,
        scope: Scope,
    ) -> Option<NodeId> {
        let operand = self.value_of(left, scope)?;
        let is_sum = matches!(right.kind, ExprKind::Number(_) | ExprKind::Negative(_) | ExprKind::Chain(_));
        let (comparison, swapped) = match (verb, &operand) {
            (Verb::Less | Verb::More, _) => (Comparison::Less, verb == Verb::More),
            (Verb::AtMost | Verb::AtLeast, _) => (Comparison::AtMost, verb == Verb::AtLeast),
            (Verb::Equal, Operand::Numeral(..)) if !is_sum => {
                return self.matching(operand, left, verb, negated, right, scope);
            }
            (Verb::Equal, Operand::Number(_) | Operand::Numeral(..)) => {
                (if negated { Comparison::Unequal } else { Comparison::Equal }, false)
            }
            _ => return self.matching(operand, left, verb, negated, right, scope),
        };
        let (left, right) = (self.numeric(operand, left.span)?, self.number(right, scope)?);
        let (left, right) = if swapped { (right, left) } else { (left, right) };
        Some(self.arena.add(Node::Compare(left, comparison, right)))
    }

    /// A name or a sum.
    pub(super) fn value_of(&mut self, expr: &Expr, scope: Scope) -> Option<Operand> {
        match &expr.kind {
            ExprKind::Name(name) => self.operand(name, expr.span, scope),
            _ => self.number(expr, scope).map(Operand::Number),
        }
    }

    pub(super) fn literal(&mut self, number: f32) -> NodeId {
        self.arena.add(Node::Number((number + 0.0).to_bits()))
    }

    fn number(&mut self, expr: &Expr, scope: Scope) -> Option<NodeId> {
        let node = match &expr.kind {
            ExprKind::Number(digits) => self.digits(digits, expr.span)?,
            ExprKind::Name(name) => {
                self.operand(name, expr.span, scope).and_then(|it| self.numeric(it, expr.span))?
            }
            ExprKind::Negative(part) => {
                let node = Node::Arithmetic(self.literal(0.0), Operator::Subtract, self.number(part, scope)?);
                self.arena.add(node)
            }
            ExprKind::Chain(parts) if parts.iter().all(|(sign, _)| *sign != '&') => {
                let parts =
                    self.each(parts, |this, (sign, part)| Some((*sign, this.number(part, scope)?)))?;
                parts[1..].iter().fold(parts[0].1, |left, &(sign, right)| {
                    let operator = match sign {
                        '+' => Operator::Add,
                        '-' => Operator::Subtract,
                        _ => Operator::Multiply,
                    };
                    self.arena.add(Node::Arithmetic(left, operator, right))
                })
            }
            _ => {
                let hint =
                    "compare a number with a number, without quotes; an attribute goes first: `form = \"a\"`";
                return self.mistyped(expr.span, "this is not a number", hint);
            }
        };
        self.bounded(node, expr.span)
    }

    fn digits(&mut self, digits: &str, span: Span) -> Option<NodeId> {
        match digits.parse().ok().filter(|number: &f32| number.is_finite()) {
            Some(number) => Some(self.literal(number)),
            None => self.mistyped(
                span,
                format!("`{digits}` is not a number that rules can hold"),
                "write a number such as 3 or -0.5",
            ),
        }
    }

    pub(super) fn numeric(&mut self, operand: Operand, span: Span) -> Option<NodeId> {
        match operand {
            Operand::Number(node) => Some(node),
            Operand::Numeral(path, text) => {
                let count = Count::Declared(self.text(&text));
                Some(self.arena.add(Node::Count(path, count)))
            }
            _ => {
                let message = format!("`{}` is not a number", span.text(&self.files.sources));
                self.mistyped(
                    span,
                    message,
                    "test it with `=` or `in`, or compare a count such as `syllables`",
                )
            }
        }
    }

    /// Every comparison but that of two numbers. A negated one still needs the word and its attribute.
    fn matching(
        &mut self,
        operand: Operand,
        left: &Expr,
        verb: Verb,
        negated: bool,
        right: &Expr,
        scope: Scope,
    ) -> Option<NodeId> {
        let equates = matches!(verb, Verb::Equal | Verb::In | Verb::Is);
        let names_word =
            matches!(&right.kind, ExprKind::Name(name) if place(name).is_some() || name == "head");
        let (path, test) = match &operand {
            Operand::Word(_) if equates && (names_word || is_attribute(right)) => {
                return self.same(operand, negated, right, scope);
            }
            Operand::Text(..) | Operand::Numeral(..) if equates && is_attribute(right) => {
                return self.same(operand, negated, right, scope);
            }
            Operand::Text(path, text) | Operand::Numeral(path, text) => {
                (*path, self.text_test(text, verb, right)?)
            }
            _ if !equates => {
                let message = format!("`{}` is not text", left.span.text(&self.files.sources));
                return self.mistyped(
                    left.span,
                    message,
                    "`starts`, `ends` and `matches` test text, such as `L1.form`",
                );
            }
            Operand::Word(path) => (*path, self.word_is(right)?),
            Operand::Punct(path) => {
                let list = self.list(right, &|_, _| true)?;
                (*path, self.membership(&list, None, &Self::marks)?)
            }
            Operand::ChildDeps(path) => (*path, self.child_deps(verb, right)?),
            Operand::Truth(path, test) => match &right.kind {
                ExprKind::Name(name) if name == "true" => (*path, *test),
                ExprKind::Name(name) if name == "false" => (*path, self.arena.not(*test)),
                _ => {
                    return self.mistyped(
                        right.span,
                        "this can only be `true` or `false`",
                        "write its name alone, or after `not`",
                    );
                }
            },
            Operand::Number(number) => {
                let list = self.lists_only(right)?;
                let test = self.membership(&list, None, &|this, entries| {
                    let values = this.each(entries, |this, entry| this.digits(&entry.text, entry.span))?;
                    let equal = |value| this.arena.add(Node::Compare(*number, Comparison::Equal, value));
                    let tests: Vec<_> = values.into_iter().map(equal).collect();
                    Some(this.arena.any(tests))
                });
                (Path::HERE, test?)
            }
        };
        if !negated {
            return Some(self.arena.at(path, test));
        }
        let known = match &operand {
            Operand::Text(_, text) | Operand::Numeral(_, text) => {
                Some(self.is_there(&Operand::Text(Path::HERE, text.clone())))
            }
            Operand::Number(_) => Some(self.is_there(&operand)),
            _ => None,
        };
        let not = self.arena.not(test);
        let test = self.arena.all(known.into_iter().chain([not]));
        Some(self.arena.at(path, test))
    }

    /// Two words are one, or agree in an attribute.
    fn same(&mut self, left: Operand, negated: bool, right: &Expr, scope: Scope) -> Option<NodeId> {
        let other = self.value_of(right, scope)?;
        let same = match (&left, &other) {
            (Operand::Word(left), Operand::Word(right)) => Node::SameWord(*left, *right),
            (
                Operand::Text(a, one) | Operand::Numeral(a, one),
                Operand::Text(b, other) | Operand::Numeral(b, other),
            ) => Node::SameText([(*a, self.text(one)), (*b, self.text(other))]),
            _ => {
                return self.mistyped(
                    right.span,
                    "the two sides are of different kinds",
                    "compare a word with a word, or text with text",
                );
            }
        };
        let same = self.arena.add(same);
        let differ = [self.is_there(&left), self.is_there(&other), self.arena.not(same)];
        Some(if negated { self.arena.all(differ) } else { same })
    }

    /// What follows `L1 is`, `head =` or `R1 in`.
    fn word_is(&mut self, expr: &Expr) -> Option<NodeId> {
        match &expr.kind {
            ExprKind::Set(members) => self.each(members, Self::word_is).map(|tests| self.arena.any(tests)),
            _ => self.condition(expr, Scope::Word),
        }
    }

    fn text_test(&mut self, text: &Text, verb: Verb, right: &Expr) -> Option<NodeId> {
        let id = self.text(text);
        if let ExprKind::Regex(source) = &right.kind {
            return self
                .expression(text, source, right.span)
                .map(|expression| self.arena.add(Node::Matches(id, expression)));
        }
        // Where any word is a value, one that looks like a list's name is taken for a slip.
        let is_value = |this: &Self, name: &str| {
            let is_slip = || {
                name.starts_with(char::is_uppercase) && did_you_mean(name, this.visible(Kind::List)).is_some()
            };
            this.outline.vocabulary.values(text).is_some() || text.is_tag() || verb != Verb::In && !is_slip()
        };
        let list: List = self.list(right, &is_value)?;
        let affix = match verb {
            Verb::Starts => Affix::Start,
            Verb::Ends => Affix::End,
            _ => return self.membership(&list, Some(text), &|this, entries| this.among(text, entries)),
        };
        let strings: Vec<_> = self.members(&list, text.is_folded()).into_iter().collect();
        let is_blank = strings.first().is_some_and(|first| first.is_empty());
        Some(self.arena.add(if is_blank { Node::Known(id) } else { Node::Affix(id, affix, strings) }))
    }

    /// The test that a word has a child of some relations or, for `none`, no child.
    fn child_deps(&mut self, verb: Verb, right: &Expr) -> Option<NodeId> {
        let is_none = |value: &Expr| matches!(&value.kind, ExprKind::Name(name) if name == "none");
        let (has_none, relations) = match &right.kind {
            ExprKind::Set(values) if values.iter().any(is_none) => {
                let kind = ExprKind::Set(values.iter().filter(|value| !is_none(value)).cloned().collect());
                (true, Some(Expr { kind, span: right.span }))
            }
            _ => (is_none(right), (!is_none(right)).then(|| right.clone())),
        };
        let mut tests = Vec::new();
        if let Some(relations) = relations {
            let dep = self.text_test(&Text::Dep, verb, &relations)?;
            tests.push(self.arena.add(Node::Has(Kin::Child, dep)));
        }
        if has_none {
            let any = self.is_there(&Operand::ChildDeps(Path::HERE));
            tests.push(self.arena.not(any));
        }
        Some(self.arena.any(tests))
    }

    fn expression(&mut self, text: &Text, source: &str, span: Span) -> Option<u32> {
        let source =
            if text.is_folded() { format!("(?i){}", source.replace('’', "'")) } else { source.to_owned() };
        let expressions = &mut self.arena.logic.expressions;
        if let Some(known) = expressions.iter().position(|known| known.source() == source) {
            return Some(known as u32);
        }
        match Expression::try_from(source) {
            Ok(expression) => expressions.push(expression),
            Err(cause) => {
                let hint = r"put `\` before any of ( ) [ ] { } . * + ? | ^ $ that stands for itself";
                return self.report(Diagnostic::new(
                    Code::BadRegex,
                    span,
                    format!("this regular expression is refused: {cause}"),
                    hint,
                ));
            }
        }
        Some(expressions.len() as u32 - 1)
    }

    /// The test for one of some kinds of punctuation.
    fn marks(&mut self, entries: &[Entry]) -> Option<NodeId> {
        let marks = self.each(entries, |this, entry| {
            let known = || Punct::NAMES.into_iter().chain([("none", Punct::empty())]);
            known().find(|(name, _)| *name == entry.text).map(|(_, mark)| mark).or_else(|| {
                let names: Vec<&str> = known().map(|(name, _)| name).collect();
                let message = format!("there is no kind of punctuation `{}`", entry.text);
                let error = Diagnostic::new(
                    Code::UnknownName,
                    entry.span,
                    message,
                    format!("the kinds are {}", names.join(", ")),
                );
                this.report(error.suggest(&entry.text, names))
            })
        })?;
        let some: Punct = marks.iter().copied().collect();
        let mut tests = Vec::from_iter((!some.is_empty()).then(|| self.arena.add(Node::Punct(some))));
        if marks.contains(&Punct::empty()) {
            let any = self.arena.add(Node::Punct(Punct::all()));
            tests.push(self.arena.not(any));
        }
        Some(self.arena.any(tests))
    }
}
