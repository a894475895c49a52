//! Conditions on a juncture and tests of a word.

use super::attributes::Operand;
use super::lists::Entry;
use super::{Checker, Conjunct, Kind, Scope};
use crate::automaton::{Comparison, Kin, Node, NodeId, Path, Text};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{Code, Diagnostic, Span};
use crate::text::Punct;

impl Checker<'_> {
    /// A condition on a juncture, as the tests that must all hold.
    pub(super) fn conjuncts(&mut self, expr: &Expr) -> Option<Vec<Conjunct>> {
        match &expr.kind {
            ExprKind::And(parts) => Some(self.each(parts, Self::conjuncts)?.concat()),
            ExprKind::Sequence(elements) => self.pattern(elements, expr.span),
            _ => Some(vec![Conjunct {
                span: expr.span,
                node: self.condition(expr, Scope::Juncture)?,
                exception: false,
            }]),
        }
    }

    pub(super) fn condition(&mut self, expr: &Expr, scope: Scope) -> Option<NodeId> {
        let node = self.deeper(expr.span, |this| this.test(expr, scope))?;
        self.bounded(node, expr.span)
    }

    fn test(&mut self, expr: &Expr, scope: Scope) -> Option<NodeId> {
        let (span, at_juncture) = (expr.span, scope == Scope::Juncture);
        match &expr.kind {
            ExprKind::Or(parts) => {
                self.each(parts, |this, part| this.condition(part, scope)).map(|all| self.arena.any(all))
            }
            ExprKind::And(parts) => {
                self.each(parts, |this, part| this.condition(part, scope)).map(|all| self.arena.all(all))
            }
            ExprKind::Not(part) => self.condition(part, scope).map(|part| self.arena.not(part)),
            ExprKind::Compare { left, verb, negated, right } => {
                self.comparison(left, *verb, *negated, right, scope)
            }
            ExprKind::Has(subject, kin, test) => self.has(subject.as_deref(), *kin, test, span, scope),
            ExprKind::Name(name) => self.bare(name, span, scope),
            ExprKind::Subtree(bracket, test) if at_juncture => {
                self.outline.tree_tests.push(span);
                self.condition(test, Scope::Word).map(|test| self.arena.add(Node::Subtree(*bracket, test)))
            }
            ExprKind::Sequence(elements) if at_juncture => {
                self.pattern(elements, span).map(|parts| self.arena.all(parts.iter().map(|part| part.node)))
            }
            ExprKind::Gap | ExprKind::Word(None) if at_juncture == matches!(expr.kind, ExprKind::Gap) => {
                Some(self.arena.add(Node::Const(true)))
            }
            _ if at_juncture => self.gapless(span),
            ExprKind::Word(Some(test)) => self.condition(test, scope),
            ExprKind::String(form) => {
                let text = if scope == Scope::Word { Text::Form } else { Text::MorphemeForm };
                self.among(&text, &[Entry { text: form.clone(), span, bare: false }])
            }
            ExprKind::Subtree(..) => self.mistyped(
                span,
                "this tests a juncture, not a word",
                "move it out of the brackets, and join it with `and`",
            ),
            _ => self.mistyped(
                span,
                "this must be a test of one word",
                "join tests with `and` or `or`: `[NOUN and syllables > 2]`",
            ),
        }
    }

    pub(super) fn gapless<T>(&mut self, span: Span) -> Option<T> {
        let hint = "put `_` where the juncture is: `NOUN _ VERB`; alternatives go in `( | )`";
        self.mistyped(span, "this pattern has no `_`", hint)
    }

    fn has(
        &mut self,
        subject: Option<&Expr>,
        kin: Kin,
        test: &Expr,
        span: Span,
        scope: Scope,
    ) -> Option<NodeId> {
        let path = match (subject, scope) {
            (_, Scope::Morpheme) => {
                self.mistyped(span, "a morpheme has only a form and a tag", "test the word instead")
            }
            (None, Scope::Word) => Some(Path::HERE),
            (None, _) => self.mistyped(
                span,
                "`has` tests a word, but nothing says which word",
                "write `L1 has …` or `R1 has …`",
            ),
            (Some(subject), _) => match self.value_of(subject, scope)? {
                Operand::Word(path) => Some(path),
                _ => self.mistyped(subject.span, "`has` follows a word", "write `L1 has …` or `head has …`"),
            },
        };
        self.outline.tree_tests.extend((kin != Kin::Morpheme).then_some(span));
        let test = self.condition(test, if kin == Kin::Morpheme { Scope::Morpheme } else { Scope::Word })?;
        let has = self.arena.add(Node::Has(kin, test));
        Some(self.arena.at(path?, has))
    }

    pub(super) fn names_word_test(&self, name: &str) -> bool {
        let vocabulary = &self.outline.vocabulary;
        self.lookup(Kind::Class, name).is_some() || vocabulary.upos.contains(name) || self.names_tag(name)
    }

    fn names_tag(&self, name: &str) -> bool {
        !self.outline.vocabulary.tags.is_empty() && self.outline.vocabulary.knows(&Text::Tag, name)
    }

    /// A name by itself: a class, else a part of speech, else a tag, else an attribute that must be there.
    fn bare(&mut self, name: &str, span: Span, scope: Scope) -> Option<NodeId> {
        let entry = [Entry { text: name.into(), span, bare: true }];
        if scope == Scope::Morpheme && self.names_tag(name) {
            return self.among(&Text::MorphemeTag, &entry);
        }
        if scope == Scope::Word {
            if let Some(id) = self.refer(Kind::Class, name, span) {
                return self.node_of(id, span);
            }
            if self.names_word_test(name) {
                let is_upos = self.outline.vocabulary.upos.contains(name);
                return self.among(if is_upos { &Text::Upos } else { &Text::Tag }, &entry);
            }
            if !name.contains('.') && !self.word_attributes().iter().any(|known| known == name) {
                return self.no_class(name, span);
            }
        }
        let operand = self.operand(name, span, scope)?;
        Some(self.is_there(&operand))
    }

    fn no_class<T>(&mut self, name: &str, span: Span) -> Option<T> {
        if self.refer(Kind::List, name, span).is_some() {
            let (message, fixed) =
                (format!("`{name}` is a list, not a test of a word"), format!("[form in {name}]"));
            return self.report(
                Diagnostic::new(Code::TypeError, span, message, format!("write `{fixed}`")).fix(fixed),
            );
        }
        if self.lookup(Kind::Chunk, name).is_some() {
            let (message, fixed) =
                (format!("`{name}` is a chunk, not a test of a word"), format!("[chunk = {name}]"));
            return self.report(
                Diagnostic::new(Code::TypeError, span, message, format!("write `{fixed}`")).fix(fixed),
            );
        }
        let message = format!("there is no class, part of speech or tag `{name}`");
        let mut hint =
            format!("define it with `class {name} = [ … ]`; for the word itself, write \"{name}\"");
        if self.outline.vocabulary.tags.is_empty() && !name.contains(char::is_lowercase) {
            hint += &format!("; for a tag, `[tag = {name}]`");
        }
        let (vocabulary, attributes) = (&self.outline.vocabulary, self.word_attributes());
        let known = vocabulary
            .upos
            .iter()
            .chain(&vocabulary.tags)
            .map(|tag| tag.as_str())
            .chain(self.visible(Kind::Class));
        let known = known.chain(attributes.iter().map(String::as_str)).chain(["when", "unless", "example"]);
        self.unknown(Diagnostic::new(Code::UnknownName, span, message, hint).suggest(name, known))
    }

    /// The test that an attribute has a value, a flag is set, or a set has members.
    pub(super) fn is_there(&mut self, operand: &Operand) -> NodeId {
        let (path, test) = match operand {
            Operand::Word(path) => (*path, Node::Const(true)),
            Operand::Text(path, text) | Operand::Numeral(path, text) => (*path, Node::Known(self.text(text))),
            Operand::Number(node) => {
                (Path::HERE, Node::Compare(*node, Comparison::AtMost, self.literal(f32::MAX)))
            }
            Operand::Punct(path) => (*path, Node::Punct(Punct::all())),
            Operand::ChildDeps(path) => (*path, Node::Has(Kin::Child, self.arena.add(Node::Const(true)))),
            Operand::Truth(path, test) => return self.arena.at(*path, *test),
        };
        let test = self.arena.add(test);
        self.arena.at(path, test)
    }

    /// The value of a `feature`: an attribute, a sum or a condition.
    pub(super) fn feature(&mut self, expr: &Expr) -> Option<NodeId> {
        use ExprKind::{Chain, Name, Negative, Number};
        if !matches!(expr.kind, Name(_) | Number(_) | Negative(_) | Chain(_)) {
            return self.condition(expr, Scope::Juncture);
        }
        let operand = self.value_of(expr, Scope::Juncture)?;
        let node = match operand {
            Operand::Text(path, text) => Node::TextOf(path, self.text(&text)),
            Operand::Punct(path) => Node::PunctOf(path),
            Operand::ChildDeps(path) => Node::ChildDeps(path),
            Operand::Number(_) | Operand::Numeral(..) => return self.numeric(operand, expr.span),
            Operand::Word(_) | Operand::Truth(..) => return Some(self.is_there(&operand)),
        };
        Some(self.arena.add(node))
    }
}
