//! Names for learned rules, made of what their most telling tests ask: `minor_before_and_after_noun`.

use rustc_hash::FxHashSet;

use super::wording::whole_terms;
use super::{Codes, Column, Rule, Scale, Table, Test};
use crate::automaton::Program;
use crate::syntax::is_name;

const LONGEST: usize = 48;

/// Gives out names that no other rule has.
pub(super) struct Namer {
    taken: FxHashSet<String>,
}

impl Namer {
    pub fn new(pack: &Program) -> Namer {
        Namer { taken: pack.rules().iter().map(|rule| rule.name.to_string()).collect() }
    }

    /// The label, then the rule's rarest tests: two, or more if that name is taken.
    pub fn name(&mut self, table: &Table, rule: &Rule, label: &str) -> String {
        let stride = table.gold.len().div_ceil(2000);
        let rows = || (0..table.gold.len() as u32).step_by(stride);
        let cue =
            |test: &Test| Some((rows().filter(|&row| test.passes(table, row)).count(), cue(table, test)?));
        let mut cues: Vec<(usize, String)> = rule.tests.iter().filter_map(cue).collect();
        cues.sort_by_key(|(passing, _)| *passing);
        let mut name = words(if label == "none" { "no_break" } else { label });
        for (index, (_, cue)) in cues.iter().enumerate() {
            if index >= 2 && !self.taken.contains(&name) {
                break;
            }
            if !name.contains(cue) && (index == 0 || name.chars().count() + cue.chars().count() < LONGEST) {
                name = format!("{name}_{cue}");
            }
        }
        self.unique(if cues.is_empty() { format!("{name}_elsewhere") } else { name })
    }

    /// `name`, with a number if it is taken.
    pub fn unique(&mut self, name: String) -> String {
        let numbered = (2..).map(|n| format!("{name}_{n}"));
        let free = [name.clone()].into_iter().chain(numbered).find(|name| !self.taken.contains(name));
        let free = free.unwrap_or(name);
        self.taken.insert(free.clone());
        free
    }
}

/// What a test asks, in a word or three. A test that only refuses says too little to be named.
fn cue(table: &Table, test: &Test) -> Option<String> {
    let column = &table.columns[test.column];
    let names: Vec<&str> = column.feature.names().collect();
    let cue = match (&test.codes, &column.scale) {
        (Codes::In(codes), _) => value_cue(&names, &first_value(column, codes)?),
        (&Codes::Between(low, high), Scale::Number(floors)) if names.ends_with(&["head", "offset"]) => {
            let is_ahead = low > 0 && floors[usize::from(low) - 1] > 0.0;
            let is_behind = floors.get(usize::from(high)).is_some_and(|&above| above <= 1.0);
            let way = if is_ahead { "ahead" } else { is_behind.then_some("behind")? };
            format!("{}_head_{way}", side(names[0]))
        }
        (&Codes::Between(low, high), Scale::Number(floors)) => {
            size_cue(&names, low > 1, usize::from(high) < floors.len())
        }
        (Codes::NotIn(codes), _) if first_value(column, codes)? == "none" => value_cue(&names, "punctuation"),
        (Codes::Between(1, _), _) => match names[..] {
            [edge @ ("closes" | "opens"), "dep", "in", dep, ..]
            | [edge @ ("closes" | "opens"), "dep", dep, ..] => {
                format!("{edge}_{dep}")
            }
            [edge @ ("closes" | "opens"), "subtree", ..] => format!("{edge}_long_phrase"),
            ["inside"] => "inside_word".to_owned(),
            _ => names.iter().take(3).copied().collect::<Vec<_>>().join("_"),
        },
        _ => return None,
    };
    Some(words(&cue))
}

/// The commonest listed value that can stand in a name.
fn first_value(column: &Column, codes: &[u16]) -> Option<String> {
    let mut values: Vec<String> = codes.iter().map(|&code| column.value(code)).collect();
    if let Scale::Category { terms, .. } = &column.scale {
        values.extend(whole_terms(terms, codes).0.iter().map(|term| term.name.to_string()));
    }
    values.iter().map(|value| words(value)).find(|value| (1..=16).contains(&value.chars().count()))
}

fn value_cue(names: &[&str], value: &str) -> String {
    match names {
        ["punct"] if value == "none" => "unpunctuated".to_owned(),
        ["punct"] => format!("at_{value}"),
        [word, "punct"] if value == "none" => format!("{word}_unpunctuated"),
        [word, "punct"] => format!("{value}_after_{word}"),
        [word, "head", ..] => format!("{word}_under_{value}"),
        ["L1", far, "form"] if far.starts_with('L') => format!("soon_after_{value}"),
        ["R1", far, "form"] if far.starts_with('R') => format!("soon_before_{value}"),
        ["L1", ..] => format!("after_{value}"),
        ["R1", ..] => format!("before_{value}"),
        [word, ..] => format!("{word}_{value}"),
        [] => value.to_owned(),
    }
}

/// `from` if the number has a lower bound, `up_to` if it has an upper one.
fn size_cue(names: &[&str], from: bool, up_to: bool) -> String {
    let pick = |large: &'static str, small: &'static str| match (from, up_to) {
        (true, true) => "mid",
        (_, true) => small,
        _ => large,
    };
    match names {
        ["since", ..] => format!("{}_last_break", pick("far_from", "near")),
        ["after_punct", ..] => format!("{}_run_behind", pick("long", "short")),
        ["until", ..] => format!("{}_run_ahead", pick("long", "short")),
        ["before", ..] => format!("{}_start", pick("far_from", "near")),
        ["after", ..] => format!("{}_end", pick("far_from", "near")),
        ["inside", ..] => "inside_word".to_owned(),
        [word, "syllables"] => format!("{}_{}_word", pick("long", "short"), side(word)),
        [word, "subtree", ..] => format!("{}_{}_phrase", pick("heavy", "light"), side(word)),
        [.., last @ ("silence" | "duration")] => format!("{}_{last}", pick("long", "short")),
        [.., last] => format!("{}_{last}", pick("high", "low")),
        [] => String::new(),
    }
}

fn side(word: &str) -> String {
    word.replace("L1", "left").replace("R1", "right")
}

/// Text as part of a name: its letters and digits in lower case, and `_` between their runs.
fn words(text: &str) -> String {
    let runs = text.split(|c| c == '_' || !is_name(&format!("a{c}")));
    runs.filter(|run| !run.is_empty()).collect::<Vec<_>>().join("_").to_lowercase()
}
