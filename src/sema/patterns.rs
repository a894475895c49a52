//! Patterns. The words at fixed places become tests of L1, R1 and so on; the rest becomes an automaton.

use super::{Checker, Conjunct, Scope};
use crate::automaton::{Node, NodeId, Path, Pattern, Positions, each_position};
use crate::syntax::ast::{Expr, ExprKind};
use crate::syntax::{Code, Diagnostic, Span};

/// The largest count in `{m,n}`.
pub const MAX_REPEAT: u32 = 100;

/// A pattern, each sequence of which runs from the far end towards the juncture.
#[derive(Clone)]
enum Shape {
    Word(NodeId),
    Edge,
    Sequence(Vec<(Shape, Span)>),
    Choice(Vec<Shape>),
    Repeat(Box<Shape>, u32, Option<u32>),
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
    Chunk,
}

impl Shape {
    fn may_be_empty(&self) -> bool {
        match self {
            Shape::Word(_) | Shape::Edge => false,
            Shape::Sequence(parts) => parts.iter().all(|part| part.0.may_be_empty()),
            Shape::Choice(parts) => parts.iter().any(Shape::may_be_empty),
            Shape::Repeat(part, least, _) => *least == 0 || part.may_be_empty(),
        }
    }

    /// How many positions it takes with its repetitions written out.
    fn size(&self) -> u32 {
        match self {
            Shape::Word(_) | Shape::Edge => 1,
            Shape::Sequence(parts) => parts.iter().map(|part| part.0.size()).fold(0, u32::saturating_add),
            Shape::Choice(parts) => parts.iter().map(Shape::size).fold(0, u32::saturating_add),
            Shape::Repeat(part, least, most) => part.size().saturating_mul(most.unwrap_or(*least).max(1)),
        }
    }

    /// Adds its positions to a pattern (Glushkov 1961).
    fn lay_out(&self, pattern: &mut Pattern) -> Ends {
        match self {
            Shape::Word(_) | Shape::Edge => {
                let position = 1 << pattern.tests.len();
                pattern.tests.push(if let Shape::Word(test) = self { Some(*test) } else { None });
                pattern.follow.push(0);
                Ends { first: position, last: position, empty: false }
            }
            Shape::Sequence(parts) => {
                parts.iter().fold(Ends::EMPTY, |ends, part| ends.then(part.0.lay_out(pattern), pattern))
            }
            Shape::Choice(parts) => parts.iter().fold(Ends { empty: false, ..Ends::EMPTY }, |ends, part| {
                let part = part.lay_out(pattern);
                Ends {
                    first: ends.first | part.first,
                    last: ends.last | part.last,
                    empty: ends.empty || part.empty,
                }
            }),
            Shape::Repeat(part, least, most) => {
                let copies = most.unwrap_or(*least).max(1);
                (1..=copies).fold(Ends::EMPTY, |ends, copy| {
                    let part = part.lay_out(pattern);
                    if copy == copies && most.is_none() {
                        part.then(part, pattern);
                    }
                    ends.then(Ends { empty: part.empty || copy > *least, ..part }, pattern)
                })
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Ends {
    first: Positions,
    last: Positions,
    /// It also matches no words at all.
    empty: bool,
}

impl Ends {
    const EMPTY: Ends = Ends { first: 0, last: 0, empty: true };

    fn then(self, next: Ends, pattern: &mut Pattern) -> Ends {
        each_position(self.last).for_each(|position| pattern.follow[position] |= next.first);
        Ends {
            first: self.first | if self.empty { next.first } else { 0 },
            last: next.last | if next.empty { self.last } else { 0 },
            empty: self.empty && next.empty,
        }
    }
}

impl Checker<'_> {
    /// `left _ right`, as the tests that must all hold.
    pub(super) fn pattern(&mut self, elements: &[Expr], span: Span) -> Option<Vec<Conjunct>> {
        let Some(gap) = elements.iter().position(|element| matches!(element.kind, ExprKind::Gap)) else {
            // An unknown name among the elements may be the cause: `NOUN_ VERB`.
            self.each(elements.iter().filter(|it| matches!(it.kind, ExprKind::Name(_))), |this, it| {
                this.shape(it, Side::Left)
            })?;
            return self.gapless(span);
        };
        let (left, right) =
            (self.side(&elements[..gap], Side::Left), self.side(&elements[gap + 1..], Side::Right));
        Some([left?, right?].concat())
    }

    fn side(&mut self, elements: &[Expr], side: Side) -> Option<Vec<Conjunct>> {
        let mut parts = self.sequence(elements, side)?;
        let whole = parts.iter().map(|part| part.1).reduce(Span::to);
        whole.map_or(Some(()), |span| self.fits(&Shape::Sequence(parts.clone()), span))?;
        // Nothing lies beyond the far end to care how many times it repeats: `ADJ* NOUN _` is `NOUN _`.
        parts.drain(..parts.iter().take_while(|part| part.0.may_be_empty()).count());
        if let Some((Shape::Repeat(part, least, _), span)) = parts.first().cloned() {
            parts.splice(..1, vec![(*part, span); least as usize]);
        }
        let step = if side == Side::Left { -1 } else { 1 };
        let (mut place, mut conjuncts) = (step, Vec::new());
        while let Some((shape, span)) = parts.pop() {
            let (node, span) = match shape {
                Shape::Word(test) => (self.arena.at(Path::to(place), test), span),
                Shape::Edge if parts.is_empty() => {
                    let any = self.arena.add(Node::Const(true));
                    let word = self.arena.at(Path::to(place), any);
                    (self.arena.not(word), span)
                }
                _ => {
                    let whole = parts.first().map_or(span, |far| far.1.to(span));
                    parts.push((shape, span));
                    let pattern = self.automaton(&Shape::Sequence(std::mem::take(&mut parts)));
                    (self.arena.add(Node::Scan(place, pattern)), whole)
                }
            };
            conjuncts.push(Conjunct { span, node: self.bounded(node, span)?, exception: false });
            place += step;
        }
        Some(conjuncts)
    }

    /// The pattern of a `chunk`.
    pub(super) fn chunk_pattern(&mut self, expr: &Expr) -> Option<u32> {
        let shape = self.shape(expr, Side::Chunk)?;
        self.fits(&shape, expr.span)?;
        Some(self.automaton(&shape))
    }

    fn fits(&mut self, shape: &Shape, span: Span) -> Option<()> {
        if shape.size() <= Positions::BITS {
            return Some(());
        }
        let message =
            format!("with its repetitions written out, this pattern has over {} elements", Positions::BITS);
        self.report(Diagnostic::new(
            Code::Limit,
            span,
            message,
            "use `*` or `+`, or a distance such as `before.words`",
        ))
    }

    fn automaton(&mut self, shape: &Shape) -> u32 {
        let mut pattern = Pattern::default();
        Ends { first: pattern.first, last: pattern.last, .. } = shape.lay_out(&mut pattern);
        self.arena.pattern(pattern)
    }

    fn sequence(&mut self, elements: &[Expr], side: Side) -> Option<Vec<(Shape, Span)>> {
        let mut parts =
            self.each(elements, |this, element| Some((this.shape(element, side)?, element.span)))?;
        if side == Side::Right {
            parts.reverse();
        }
        let flat = parts
            .into_iter()
            .flat_map(|part| if let Shape::Sequence(inner) = part.0 { inner } else { vec![part] });
        Some(flat.collect())
    }

    fn shape(&mut self, expr: &Expr, side: Side) -> Option<Shape> {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Start if side == Side::Left => Some(Shape::Edge),
            ExprKind::End if side == Side::Right => Some(Shape::Edge),
            ExprKind::Start | ExprKind::End | ExprKind::Gap if side == Side::Chunk => {
                self.mistyped(span, "a chunk is made of words alone", "remove this")
            }
            ExprKind::Start | ExprKind::End => self.mistyped(
                span,
                "this edge is on the wrong side of `_`",
                "`^` is the start, on the left; `$` is the end, on the right",
            ),
            ExprKind::Gap => self.mistyped(
                span,
                "a pattern has one `_`, outside any parentheses",
                "write two patterns, joined by `or`",
            ),
            ExprKind::Sequence(elements) => self.sequence(elements, side).map(Shape::Sequence),
            ExprKind::Or(choices) => {
                let choices = self.each(choices, |this, choice| this.shape(choice, side))?;
                let words = choices
                    .iter()
                    .map(|choice| if let Shape::Word(test) = choice { Some(*test) } else { None });
                match words.collect::<Option<Vec<_>>>().map(|tests| self.arena.any(tests)) {
                    Some(test) => self.bounded(test, span).map(Shape::Word),
                    None => Some(Shape::Choice(choices)),
                }
            }
            ExprKind::Repeat { part, least, most, quantifier } => {
                let part = self.shape(part, side)?;
                if most.unwrap_or(0).max(*least) > MAX_REPEAT {
                    let message = format!("a pattern repeats a part at most {MAX_REPEAT} times");
                    return self.report(Diagnostic::new(
                        Code::Limit,
                        *quantifier,
                        message,
                        "use `*` or `+` for any number",
                    ));
                }
                if most.is_some_and(|most| most == 0 || most < *least) {
                    return self.mistyped(
                        *quantifier,
                        "this range holds no count above 0",
                        "write the least count first: `{1,3}`",
                    );
                }
                Some(Shape::Repeat(Box::new(part), *least, *most))
            }
            _ => self.condition(expr, Scope::Word).map(Shape::Word),
        }
    }
}
