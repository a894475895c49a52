//! A learned rule's tests in the rule language, meaning exactly what they meant in the table.

use unicode_width::UnicodeWidthStr;

use super::{Codes, Column, Rule, Scale, Table, Term, Test};
use crate::syntax::quote;

/// Conditions go on to a new line past this width.
const LINE: usize = 100;

/// One test as rule text.
pub(super) struct Condition {
    /// Safe between `and`s.
    pub text: String,
    /// Whether the test passes where the text is false, which belongs after `unless`.
    pub negated: bool,
}

impl Condition {
    pub fn of(table: &Table, test: &Test) -> Condition {
        let column = &table.columns[test.column];
        let (text, negated) = match &test.codes {
            &Codes::Between(low, high) => match &column.scale {
                Scale::Number(floors) => range(column, floors, low.into(), high.into()),
                _ => flag(&column.feature.expression, low, high),
            },
            Codes::In(codes) => (listed(column, codes), false),
            Codes::NotIn(codes) => (listed(column, codes), true),
        };
        Condition { text, negated }
    }
}

/// The `when` and `unless` lines of a rule.
pub(super) fn clauses(table: &Table, rule: &Rule) -> String {
    let mentions_inside = |test: &&Test| table.columns[test.column].feature.mentions("inside");
    let is_implied = |test: &&Test| {
        table.columns[test.column].feature.expression == "inside"
            && test.codes == Codes::Between(0, 0)
            && rule.tests.iter().filter(mentions_inside).count() == 1
    };
    let conditions =
        rule.tests.iter().filter(|test| !is_implied(test)).map(|test| Condition::of(table, test));
    let (unless, when): (Vec<Condition>, Vec<Condition>) =
        conditions.partition(|condition| condition.negated);
    let line = |keyword: &str, joint: &str, conditions: Vec<Condition>| {
        let mut text = String::new();
        for Condition { text: condition, .. } in conditions {
            let used = text.rsplit('\n').next().map_or(0, UnicodeWidthStr::width);
            text += &match used {
                0 => format!("  {keyword} {condition}"),
                _ if used + joint.len() + condition.width() + 2 > LINE => {
                    format!("\n    {joint} {condition}")
                }
                _ => format!(" {joint} {condition}"),
            };
        }
        if text.is_empty() { text } else { text + "\n" }
    };
    let when = if when.is_empty() { "  when _ []\n".to_owned() } else { line("when", "and", when) };
    when + &line("unless", "or", unless)
}

fn flag(expression: &str, low: u16, high: u16) -> (String, bool) {
    let text = if expression.contains(" or ") { format!("({expression})") } else { expression.to_owned() };
    match (low, high) {
        (0, 0) => (text, true),
        (0, _) => (format!("({text} or not {text})"), false),
        _ => (text, false),
    }
}

/// A missing number fails every comparison, so a range that takes it in is written as its opposite.
fn range(column: &Column, floors: &[f64], low: usize, high: usize) -> (String, bool) {
    let name = &column.feature.expression;
    let from = |code: usize| format!("{name} >= {}", floors[code - 1]);
    let Some(&above) = floors.get(high) else { return (from(low.max(1)), false) };
    if low == 0 && column.codes.contains(&0) {
        return (from(high + 1), true);
    }
    let is_count = !column.feature.mentions("sound") && floors.iter().all(|floor| floor.fract() == 0.0);
    let below = if is_count { format!("{name} <= {}", above - 1.0) } else { format!("{name} < {above}") };
    match low {
        0 | 1 => (below, false),
        _ if is_count && floors[low - 1] == above - 1.0 => (format!("{name} = {}", above - 1.0), false),
        _ => (format!("{} and {below}", from(low)), false),
    }
}

fn listed(column: &Column, codes: &[u16]) -> String {
    let name = &column.feature.expression;
    let Scale::Category { terms, .. } = &column.scale else {
        let words: Vec<String> = codes.iter().map(|&code| quote(&column.value(code))).collect();
        return if column.width() > 1 { nearby(name, column.width(), &words) } else { one_of(name, &words) };
    };
    let (whole, mut left) = whole_terms(terms, codes);
    let test =
        |terms: &[&Term]| one_of(name, &terms.iter().map(|term| term.name.to_string()).collect::<Vec<_>>());
    let mut choices: Vec<String> = (!whole.is_empty()).then(|| test(&whole)).into_iter().collect();
    while let Some(&code) = left.first() {
        let (with, without, taken) = single_out(terms, code, codes);
        let mut parts: Vec<String> = with.iter().map(|&term| test(&[term])).collect();
        parts.extend((!without.is_empty()).then(|| format!("not {}", test(&without))));
        choices.push(parts.join(" and "));
        left.retain(|other| *other != code && !taken.contains(other));
    }
    if choices.len() == 1 { choices.remove(0) } else { format!("({})", choices.join(" or ")) }
}

/// The fewest terms that take only listed codes, and the codes that they leave over.
pub(super) fn whole_terms<'a>(terms: &'a [Term], codes: &[u16]) -> (Vec<&'a Term>, Vec<u16>) {
    let mut whole: Vec<&Term> =
        terms.iter().filter(|term| term.codes.iter().all(|c| codes.contains(c))).collect();
    whole.sort_by_key(|term| std::cmp::Reverse(term.codes.len()));
    let mut left = codes.to_vec();
    whole.retain(|term| {
        let before = left.len();
        left.retain(|code| !term.codes.contains(code));
        left.len() < before
    });
    whole.sort_by_key(|term| term.codes[0]);
    (whole, left)
}

/// Terms to ask for and terms to refuse, so that `code` passes and nothing outside `listed` does;
/// and all the codes that then pass.
fn single_out<'a>(terms: &'a [Term], code: u16, listed: &[u16]) -> (Vec<&'a Term>, Vec<&'a Term>, Vec<u16>) {
    let (mut own, others): (Vec<&Term>, Vec<&Term>) =
        terms.iter().partition(|term| term.codes.contains(&code));
    own.sort_by_key(|term| term.codes.len());
    let mut taken = own.first().map_or(Vec::new(), |term| term.codes.clone());
    let (mut with, mut without) = (own.iter().take(1).copied().collect::<Vec<_>>(), Vec::new());
    for (term, wanted) in own.iter().map(|&term| (term, true)).chain(others.iter().map(|&term| (term, false)))
    {
        let passes = |code: &u16| term.codes.contains(code) == wanted;
        if taken.iter().any(|code| !listed.contains(code) && !passes(code)) {
            taken.retain(passes);
            if wanted { &mut with } else { &mut without }.push(term);
        }
    }
    (with, without, taken)
}

fn one_of(name: &str, values: &[String]) -> String {
    match values {
        [value] => format!("{name} = {value}"),
        _ => format!("{name} in {{ {} }}", values.join(", ")),
    }
}

/// A pattern for one of some words among the nearest `count` on the side that `name` starts with.
fn nearby(name: &str, count: usize, words: &[String]) -> String {
    let word = if let [word] = words { word.clone() } else { format!("({})", words.join(" | ")) };
    let gap = if count == 2 { "[]?".to_owned() } else { format!("[]{{0,{}}}", count - 1) };
    if name.starts_with('L') { format!("{word} {gap} _") } else { format!("_ {gap} {word}") }
}
