//! Turns the parser's pairs into the syntax tree.

use pest::iterators::{Pair, Pairs};

use super::ast::{self, Example, Expr, ExprKind, Force, Item, ItemKind, Name, Relation, Tag, Verb};
use super::parse::Rule;
use super::strings::{nfc, unquote};
use super::{Code, Diagnostic, FileId, Span};
use crate::automaton::{Bracket, Kin};

type Node<'a> = Pair<'a, Rule>;

pub(super) struct Builder<'a> {
    /// The whole file, of which the pairs' text starts at `offset`.
    pub text: &'a str,
    pub file: FileId,
    pub offset: usize,
    pub errors: &'a mut Vec<Diagnostic>,
}

/// The next part, which the grammar guarantees.
fn next<'a>(parts: &mut impl Iterator<Item = Node<'a>>) -> Node<'a> {
    parts.next().expect("the grammar has a part here")
}

/// The parts after the keyword.
fn after_keyword(pair: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    pair.into_inner().skip(1).filter(|part| !matches!(part.as_rule(), Rule::equals | Rule::colon))
}

impl Builder<'_> {
    pub fn items(&mut self, pairs: Pairs<Rule>, items: &mut Vec<Item>) {
        for pair in pairs {
            match (pair.as_rule(), items.last_mut()) {
                (Rule::EOI, _) => {}
                (Rule::allow, Some(item)) => {
                    item.span = item.span.to(self.trimmed(&pair));
                    item.allows.extend(after_keyword(pair).map(|code| self.name(&code)));
                }
                _ => items.push(self.item(pair)),
            }
        }
    }

    fn span(&self, pair: &Node) -> Span {
        Span::new(self.file, self.offset + pair.as_span().start()..self.offset + pair.as_span().end())
    }

    /// A pair's span, less the white space and comments that the parser passed while looking for more.
    fn trimmed(&self, pair: &Node) -> Span {
        let mut last = pair.clone();
        while let Some(part) =
            last.clone().into_inner().next_back().filter(|_| last.as_rule() != Rule::quantifier)
        {
            last = part;
        }
        Span { end: self.span(&last).end, ..self.span(pair) }
    }

    fn name(&mut self, pair: &Node) -> Name {
        let (span, text) = (self.span(pair), pair.as_str());
        let text = match pair.as_rule() {
            Rule::string if text.contains('\\') => nfc(&unquote(text, span, None, self.errors)),
            Rule::string => nfc(&text[1..text.len() - 1]),
            _ => nfc(text),
        };
        Name { text, span }
    }

    /// The `##` lines just above a byte.
    fn doc(&self, start: usize) -> String {
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        let lines = before.lines().rev().map(|line| line.trim_start_matches('\u{feff}').trim());
        let mut lines: Vec<&str> = lines.map_while(|line| line.strip_prefix("##")).map(str::trim).collect();
        lines.reverse();
        lines.join("\n")
    }

    fn item(&mut self, pair: Node) -> Item {
        let (span, rule) = (self.trimmed(&pair), pair.as_rule());
        let keyword = self.span(&next(&mut pair.clone().into_inner()));
        let parts = &mut after_keyword(pair);
        let name = match rule {
            Rule::import | Rule::labels | Rule::tags => Name { span: keyword, ..Name::default() },
            _ => self.name(&next(parts)),
        };
        let mut allows = Vec::new();
        let kind = match rule {
            Rule::import => ItemKind::Import(self.name(&next(parts))),
            Rule::labels => self.labels(parts),
            Rule::tags => ItemKind::Tags(self.tags(parts)),
            Rule::list => ItemKind::List(self.expr(next(parts))),
            Rule::class => ItemKind::Class(self.expr(next(parts))),
            Rule::feature => ItemKind::Feature(self.expr(next(parts))),
            Rule::chunk => ItemKind::Chunk(self.expr(next(parts))),
            Rule::attribute => {
                let file = self.name(&next(&mut parts.skip(1)));
                ItemKind::Attribute { file, key: parts.nth(1).map(|key| self.name(&key)) }
            }
            Rule::relation => ItemKind::Relation(Box::new(self.relation(parts))),
            _ => ItemKind::Rule(self.rule(parts, &mut allows)),
        };
        Item { span, name, doc: self.doc(span.start as usize), allows, kind }
    }

    fn labels<'p>(&mut self, parts: impl Iterator<Item = Node<'p>>) -> ItemKind {
        let (mut labels, mut defaults) = (Vec::new(), Vec::new());
        for part in parts {
            match part.as_rule() {
                Rule::default => defaults.push(self.name(&next(&mut after_keyword(part)))),
                Rule::label => {
                    let parts = &mut part.into_inner();
                    labels.push((self.name(&next(parts)), parts.next().map(|mark| self.name(&mark))));
                }
                _ => {}
            }
        }
        ItemKind::Labels(labels, defaults)
    }

    fn tags<'p>(&mut self, parts: &mut dyn Iterator<Item = Node<'p>>) -> Vec<Tag> {
        let tags = parts.filter(|part| part.as_rule() == Rule::tag).map(|tag| {
            let parts = &mut tag.into_inner();
            Tag { name: self.name(&next(parts)), children: self.tags(parts) }
        });
        tags.collect()
    }

    fn relation<'p>(&mut self, parts: &mut impl Iterator<Item = Node<'p>>) -> Relation {
        let dependent = self.expr(next(parts));
        let rightwards = next(parts).as_str() == "->";
        let head = self.expr(next(parts));
        let mut relation = Relation { dependent, head, rightwards, within: Vec::new(), barriers: Vec::new() };
        for part in parts {
            match next(&mut after_keyword(part)) {
                part if part.as_rule() == Rule::count => {
                    relation.within.push((count(&part), self.span(&part)))
                }
                part => relation.barriers.push(self.expr(part)),
            }
        }
        relation
    }

    fn rule<'p>(&mut self, parts: &mut impl Iterator<Item = Node<'p>>, allows: &mut Vec<Name>) -> ast::Rule {
        let mut rule = ast::Rule::default();
        for part in next(parts).into_inner() {
            match (part.as_rule(), part.as_str()) {
                (Rule::k_must, _) => rule.force = Force::Must,
                (Rule::bound, "least") => rule.force = Force::AtLeast,
                (Rule::bound, _) => rule.force = Force::AtMost,
                (Rule::path, _) => rule.label = self.name(&part),
                _ => {}
            }
        }
        for clause in parts {
            rule.clauses.push(self.span(&clause).start);
            match clause.as_rule() {
                Rule::when => rule.when.push(self.expr(next(&mut after_keyword(clause)))),
                Rule::unless => rule.unless.push(self.expr(next(&mut after_keyword(clause)))),
                Rule::overrides => rule.overrides.extend(after_keyword(clause).map(|name| self.name(&name))),
                Rule::allow => allows.extend(after_keyword(clause).map(|code| self.name(&code))),
                _ => rule.examples.push(self.example(clause)),
            }
        }
        rule
    }

    fn example(&mut self, pair: Node) -> Example {
        let mut example = Example { span: self.trimmed(&pair), ..Example::default() };
        for part in after_keyword(pair) {
            if part.as_rule() == Rule::string {
                example.text =
                    Some(unquote(part.as_str(), self.span(&part), Some(&mut example.marks), self.errors));
            } else {
                let strings = &mut part.into_inner().filter(|part| part.as_rule() == Rule::string);
                example.treebank = Some((self.name(&next(strings)), self.name(&next(strings))));
            }
        }
        example
    }

    fn boxed(&mut self, pair: Node) -> Box<Expr> {
        Box::new(self.expr(pair))
    }

    fn expr(&mut self, pair: Node) -> Expr {
        let (span, rule) = (self.span(&pair), pair.as_rule());
        let kind = match rule {
            Rule::path => ExprKind::Name(self.name(&pair).text),
            Rule::string => ExprKind::String(self.name(&pair).text),
            Rule::number => ExprKind::Number(pair.as_str().into()),
            Rule::regex => ExprKind::Regex(nfc(&pair.as_str()[1..pair.as_str().len() - 1]).into()),
            Rule::gap => ExprKind::Gap,
            Rule::edge if pair.as_str() == "^" => ExprKind::Start,
            Rule::edge => ExprKind::End,
            _ => return self.compound(rule, span, &mut pair.into_inner()),
        };
        Expr { span, kind }
    }

    fn compound(&mut self, rule: Rule, span: Span, parts: &mut Pairs<Rule>) -> Expr {
        let is_closer = |part: &Node| matches!(part.as_rule(), Rule::close_brace | Rule::close_bracket);
        let kind = match rule {
            Rule::condition => {
                return joined(parts.step_by(2).map(|part| self.expr(part)).collect(), ExprKind::Or);
            }
            Rule::conjunction => return self.conjunction(parts),
            Rule::sequence => return self.sequence(parts),
            Rule::sum | Rule::value => return self.sum(parts),
            Rule::comparison => return self.comparison(parts),
            Rule::group | Rule::parenthesis => self.expr(next(parts)).kind,
            Rule::word => ExprKind::Word(parts.find(|part| !is_closer(part)).map(|test| self.boxed(test))),
            Rule::set => {
                ExprKind::Set(parts.filter(|part| !is_closer(part)).map(|part| self.expr(part)).collect())
            }
            Rule::file => ExprKind::File(self.name(&next(&mut parts.skip(1)))),
            Rule::negative => ExprKind::Negative(self.boxed(next(parts))),
            Rule::has => self.has(None, parts),
            _ => {
                let bracket = match next(parts).as_str() {
                    "closes" => Bracket::Closes,
                    "opens" => Bracket::Opens,
                    _ => Bracket::Crosses,
                };
                ExprKind::Subtree(bracket, self.boxed(next(parts)))
            }
        };
        Expr { span, kind }
    }

    fn has(&mut self, subject: Option<Box<Expr>>, parts: &mut Pairs<Rule>) -> ExprKind {
        let kin = match next(&mut parts.skip(1)).as_str() {
            "morpheme" => Kin::Morpheme,
            "child" => Kin::Child,
            "sibling" => Kin::Sibling,
            "descendant" => Kin::Descendant,
            _ => Kin::Ancestor,
        };
        ExprKind::Has(subject, kin, self.boxed(next(parts)))
    }

    fn conjunction(&mut self, parts: &mut Pairs<Rule>) -> Expr {
        let (mut tests, mut nots) = (Vec::new(), Vec::new());
        for part in parts {
            match part.as_rule() {
                Rule::k_and => {}
                Rule::k_not => nots.push(self.span(&part)),
                _ => {
                    let test = self.expr(part);
                    let span = nots.first().map_or(test.span, |not| not.to(test.span));
                    let kind = if nots.len() % 2 == 1 { ExprKind::Not(Box::new(test)) } else { test.kind };
                    tests.push(Expr { span, kind });
                    nots.clear();
                }
            }
        }
        joined(tests, ExprKind::And)
    }

    fn comparison(&mut self, parts: &mut Pairs<Rule>) -> Expr {
        let left = self.boxed(next(parts));
        let mut verb = next(parts);
        if verb.as_rule() == Rule::has {
            return Expr {
                span: left.span.to(self.span(&verb)),
                kind: self.has(Some(left), &mut verb.into_inner()),
            };
        }
        let not =
            (verb.as_rule() == Rule::k_not).then(|| self.span(&std::mem::replace(&mut verb, next(parts))));
        if let Some(not) = not.filter(|_| !verb.as_str().starts_with(char::is_alphabetic)) {
            let message = format!("`not` cannot stand before `{}`", verb.as_str());
            self.errors.push(Diagnostic::new(Code::Syntax, not, message, "put `not` before the whole test"));
        }
        let negated = not.is_some() || verb.as_str() == "!=";
        let verb = match verb.as_str() {
            "=" | "!=" => Verb::Equal,
            "in" => Verb::In,
            "is" => Verb::Is,
            "<" => Verb::Less,
            "<=" => Verb::AtMost,
            ">" => Verb::More,
            ">=" => Verb::AtLeast,
            "starts" => Verb::Starts,
            "ends" => Verb::Ends,
            _ => Verb::Matches,
        };
        let right = self.boxed(next(parts));
        Expr { span: left.span.to(right.span), kind: ExprKind::Compare { left, verb, negated, right } }
    }

    fn sequence(&mut self, parts: &mut Pairs<Rule>) -> Expr {
        let mut elements: Vec<Expr> = Vec::new();
        for part in parts {
            let element = match elements.pop_if(|_| part.as_rule() == Rule::quantifier) {
                Some(repeated) => {
                    let (quantifier, (least, most)) = (self.span(&part), bounds(part));
                    let span = repeated.span.to(quantifier);
                    Expr {
                        span,
                        kind: ExprKind::Repeat { part: Box::new(repeated), least, most, quantifier },
                    }
                }
                None => self.expr(part),
            };
            elements.push(element);
        }
        joined(elements, ExprKind::Sequence)
    }

    fn sum(&mut self, parts: &mut Pairs<Rule>) -> Expr {
        let first = self.expr(next(parts));
        if parts.peek().is_none() {
            return first;
        }
        let (mut terms, mut sign, mut factors) = (Vec::new(), '+', vec![('+', first)]);
        while let Some(operator) = parts.next().and_then(|operator| operator.as_str().chars().next()) {
            let operand = self.expr(next(parts));
            if matches!(operator, '*' | '&') {
                factors.push((operator, operand));
            } else {
                terms.push((sign, chained(std::mem::replace(&mut factors, vec![('+', operand)]))));
                sign = operator;
            }
        }
        terms.push((sign, chained(factors)));
        chained(terms)
    }
}

fn count(pair: &Node) -> u32 {
    pair.as_str().parse().unwrap_or(u32::MAX)
}

fn bounds(quantifier: Node) -> (u32, Option<u32>) {
    let symbol = quantifier.as_str();
    let counts: Vec<_> =
        quantifier.into_inner().map(|part| (part.as_rule() == Rule::count).then(|| count(&part))).collect();
    match counts[..] {
        [Some(count)] => (count, Some(count)),
        [Some(least), None] => (least, None),
        [None, most] => (0, most),
        [Some(least), None, most] => (least, most),
        _ => (u32::from(symbol == "+"), (symbol == "?").then_some(1)),
    }
}

/// One or more parts, as the only one or as a whole made of them.
fn joined(mut parts: Vec<Expr>, whole: fn(Vec<Expr>) -> ExprKind) -> Expr {
    match parts.len() {
        1 => parts.remove(0),
        count => Expr { span: parts[0].span.to(parts[count - 1].span), kind: whole(parts) },
    }
}

fn chained(mut operands: Vec<(char, Expr)>) -> Expr {
    match operands.len() {
        1 => operands.remove(0).1,
        count => {
            Expr { span: operands[0].1.span.to(operands[count - 1].1.span), kind: ExprKind::Chain(operands) }
        }
    }
}
