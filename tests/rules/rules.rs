//! Rules as plain data, for the interpreter to run and the compiler to read as text.

use std::fmt::{self, Display};

use rulec::text::Level;

/// `L2.head` is `(-2, 1)`. Inside brackets the place is 0.
#[derive(Clone, Copy, Debug)]
pub struct Place(pub i32, pub usize);

#[derive(Clone, Debug)]
pub enum Number {
    Constant(i32),
    Of(Place, &'static str),
    /// A stretch and a unit.
    Distance(&'static str, &'static str),
    Sum(Box<Number>, char, Box<Number>),
}

/// A condition on a juncture or a test of a word.
#[derive(Clone, Debug)]
pub enum Test {
    Not(Box<Test>),
    And(Vec<Test>),
    Or(Vec<Test>),
    /// An attribute, a verb (`in`, `not in`, `starts`, `ends`), values, and values taken away.
    Text(Place, &'static str, &'static str, Vec<&'static str>, Vec<&'static str>),
    Agree(Place, Place, &'static str),
    Punct(&'static str),
    Inside,
    Compare(Number, &'static str, Number),
    /// `has child`, `closes` and their like.
    Some(&'static str, Box<Test>),
    /// `closing is` or `opening is`.
    Largest(&'static str, Box<Test>),
    Pattern(Vec<Element>, Vec<Element>),
}

#[derive(Clone, Debug)]
pub enum Element {
    Word(Option<Test>),
    Edge(char),
    Choice(Vec<Vec<Element>>),
    Repeat(Box<Element>, usize, Option<usize>),
}

#[derive(Clone, Debug)]
pub struct Rule {
    /// Empty for a plain rule; else `must`, `must at least` or `must at most`.
    pub force: &'static str,
    pub level: Level,
    pub when: Test,
    pub unless: Option<Test>,
}

#[derive(Clone, Debug)]
pub struct Relation {
    pub dependent: Test,
    pub head: Test,
    pub rightwards: bool,
    pub within: usize,
    pub barrier: Test,
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    pub chunks: Vec<Vec<Element>>,
    pub relations: Vec<Relation>,
    pub rules: Vec<Rule>,
}

fn join<T: Display>(parts: &[T], joint: &str) -> String {
    parts.iter().map(T::to_string).collect::<Vec<_>>().join(joint)
}

impl Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.0 {
            0 => {}
            ..0 => write!(f, "L{}.", -self.0)?,
            _ => write!(f, "R{}.", self.0)?,
        }
        f.write_str(&"head.".repeat(self.1))
    }
}

impl Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Number::Constant(number) => write!(f, "{number}"),
            Number::Of(place, count) => write!(f, "{place}{count}"),
            Number::Distance(stretch, unit) => write!(f, "{stretch}.{unit}"),
            Number::Sum(left, sign, right) => write!(f, "({left} {sign} {right})"),
        }
    }
}

impl Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Test::Not(test) => write!(f, "not {test}"),
            Test::And(tests) => write!(f, "({})", join(tests, " and ")),
            Test::Or(tests) => write!(f, "({})", join(tests, " or ")),
            Test::Text(place, attribute, verb, values, less) => {
                write!(f, "{place}{attribute} {verb} {{{}}}", join(values, ","))?;
                if less.is_empty() { Ok(()) } else { write!(f, " - {{{}}}", join(less, ",")) }
            }
            Test::Agree(one, other, attribute) => write!(f, "{one}{attribute} = {other}{attribute}"),
            Test::Punct(kind) => write!(f, "punct = {kind}"),
            Test::Inside => f.write_str("inside"),
            Test::Compare(left, sign, right) => write!(f, "{left} {sign} {right}"),
            Test::Some(how, test) => write!(f, "{how} [{test}]"),
            Test::Largest(which, test) => write!(f, "{which} is [{test}]"),
            Test::Pattern(left, right) => write!(f, "{} _ {}", join(left, " "), join(right, " ")),
        }
    }
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Element::Word(None) => f.write_str("[]"),
            Element::Word(Some(test)) => write!(f, "[{test}]"),
            Element::Edge(edge) => write!(f, "{edge}"),
            Element::Choice(choices) => {
                write!(f, "({})", join(&Vec::from_iter(choices.iter().map(|it| join(it, " "))), "|"))
            }
            Element::Repeat(part, 0, None) => write!(f, "{part}*"),
            Element::Repeat(part, 1, None) => write!(f, "{part}+"),
            Element::Repeat(part, 0, Some(1)) => write!(f, "{part}?"),
            Element::Repeat(part, least, most) => {
                write!(f, "{part}{{{least},{}}}", join(most.as_slice(), ""))
            }
        }
    }
}

impl Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, chunk) in self.chunks.iter().enumerate() {
            writeln!(f, "chunk C{index} = {}", join(chunk, " "))?;
        }
        for Relation { dependent, head, rightwards, within, barrier } in &self.relations {
            let arrow = if *rightwards { "->" } else { "<-" };
            writeln!(f, "relation obj: [{dependent}] {arrow} [{head}] within {within} barrier [{barrier}]")?;
        }
        for (index, rule) in self.rules.iter().enumerate() {
            writeln!(f, "rule r{index}: {} {} when {}", rule.force, rule.level.name(), rule.when)?;
            rule.unless.iter().try_for_each(|unless| writeln!(f, "  unless {unless}"))?;
        }
        Ok(())
    }
}
