//! The automaton as a Graphviz drawing.

use std::collections::BTreeMap;

use petgraph::dot::Dot;
use petgraph::graph::{DiGraph, NodeIndex};

use crate::automaton::{
    Action, Affix, Class, Comparison, Count, Node, NodeId, Operator, Path, Probe, Program, StateId, Stretch,
    Text, TextId,
};
use crate::sema::Outline;
use crate::text::{Level, MEASURES, Punct};

/// The decision diagram, and the DFA of each pattern of no fixed length, in the DOT language.
pub fn graphviz(program: &Program, outline: &Outline) -> String {
    let diagram = program.diagram();
    let mut graph: DiGraph<String, String> = DiGraph::new();
    let node = |state: StateId| NodeIndex::new(state.0 as usize - 1);
    for state in &diagram.states[1..] {
        let mut branches: BTreeMap<StateId, Vec<u32>> = BTreeMap::new();
        let mut branch = |value: u32, next: StateId| branches.entry(next).or_default().push(value);
        let probe = match state.action {
            Action::Accept(rule) => Err(rule),
            Action::Switch { probe, start } => {
                let width = if let Probe::Class(_, text) = probe {
                    program.alphabets[text.0 as usize].size
                } else {
                    Probe::TRUE + 1
                };
                (0..width).for_each(|value| branch(value, diagram.targets[(start + value) as usize]));
                Ok(probe)
            }
            Action::Search { probe, start, end } => {
                diagram.edges[start as usize..end as usize].iter().for_each(|edge| branch(edge.0, edge.1));
                Ok(probe)
            }
            Action::Member { probe, set, next } => {
                diagram.sets[set as usize].iter().for_each(|value| branch(value, next));
                Ok(probe)
            }
        };
        let from = graph.add_node(match probe {
            Err(rule) => format!("rule {}", program.rule(rule).name),
            Ok(Probe::Class(path, text)) => format!("{path}.{}", text_name(program, text)),
            Ok(Probe::Test(test)) => describe(program, outline, test, 4),
        });
        let branches = branches
            .into_iter()
            .filter_map(|(next, values)| Some((next, value_names(program, probe.ok()?, &values))));
        for (next, label) in
            branches.chain([(state.rest, "also".to_owned())]).filter(|edge| edge.0 != StateId::NONE)
        {
            graph.add_edge(from, node(next), label);
        }
    }
    for (roots, place) in [(diagram.between_words, "between"), (diagram.inside_words, "inside")] {
        for (root, rules) in
            [(roots.votes, "plain"), (roots.musts, "must")].into_iter().filter(|root| root.0 != StateId::NONE)
        {
            let start = graph.add_node(format!("start: {rules} rules {place} words"));
            graph.add_edge(start, node(root), String::new());
        }
    }
    for (index, pattern) in program.logic().patterns.iter().enumerate() {
        let base = graph.node_count();
        for (number, state) in pattern.dfa.iter().enumerate() {
            let tests =
                state.tests.iter().map(|&test| format!("\n[{}]", describe(program, outline, test, 3)));
            graph.add_node(format!(
                "pattern {index}, state {number}{}{}",
                if state.accepts { ": match" } else { "" },
                tests.collect::<String>()
            ));
        }
        for (number, state) in pattern.dfa.iter().enumerate() {
            for (symbol, &next) in state.next.iter().enumerate() {
                let answers: Vec<&str> =
                    (0..state.tests.len()).map(|bit| ["no", "yes"][symbol >> bit & 1]).collect();
                graph.add_edge(
                    NodeIndex::new(base + number),
                    NodeIndex::new(base + usize::from(next)),
                    answers.join(", "),
                );
            }
        }
    }
    Dot::new(&graph).to_string()
}

/// The first few of some values.
fn some<S: AsRef<str>>(values: &[S]) -> String {
    let shown: Vec<&str> = values.iter().take(6).map(S::as_ref).collect();
    shown.join(", ") + if values.len() > shown.len() { ", …" } else { "" }
}

fn value_names(program: &Program, probe: Probe, values: &[u32]) -> String {
    let Probe::Class(_, text) = probe else {
        return if values == [Probe::TRUE] { "yes" } else { "no" }.to_owned();
    };
    let classes = program.alphabets[text.0 as usize].classes.iter();
    let mut names: Vec<&str> =
        classes.filter(|it| values.binary_search(it.1).is_ok()).map(|it| it.0.as_str()).collect();
    names.sort_unstable();
    let special = [(Class::NO_WORD, "(no word)"), (Class::LACKING, "(none)"), (Class::OTHER, "(other)")];
    names.splice(..0, special.iter().filter(|it| values.contains(&it.0)).map(|it| it.1));
    some(&names)
}

/// `SubtreeWords` as `subtree_words`.
fn lowered(variant: impl std::fmt::Debug, joint: char) -> String {
    let name = format!("{variant:?}");
    let letters = name.char_indices().flat_map(|(at, c)| {
        (at > 0 && c.is_uppercase()).then_some(joint).into_iter().chain(c.to_lowercase())
    });
    letters.collect()
}

fn text_name(program: &Program, text: TextId) -> String {
    match &program.logic().texts[text.0 as usize] {
        Text::Feat(name) => format!("feats.{name}"),
        Text::Declared(table) => program.logic().tables[*table as usize].name.to_string(),
        text => lowered(text, '.'),
    }
}

/// A node much as a rule would write it, down to some depth.
pub(super) fn describe(program: &Program, outline: &Outline, id: NodeId, depth: u32) -> String {
    let part =
        |id: &NodeId| if depth == 0 { "…".to_owned() } else { describe(program, outline, *id, depth - 1) };
    let joined = |parts: &[NodeId], word| {
        format!("({})", parts.iter().take(8).map(part).collect::<Vec<_>>().join(word))
    };
    let text = |text: &TextId| text_name(program, *text);
    let of = |path: &Path, name: String| if *path == Path::HERE { name } else { format!("{path}.{name}") };
    match &program.logic()[id] {
        Node::Not(test) => format!("not {}", part(test)),
        Node::All(parts) => joined(parts, " and "),
        Node::Any(parts) => joined(parts, " or "),
        Node::At(path, test) => format!("{path} is [{}]", part(test)),
        Node::In(id, set) => format!("{} in {{ {} }}", text(id), some(&outline.sets[set.0 as usize].1)),
        Node::Known(id) => text(id),
        Node::Affix(id, Affix::Member, values) => format!("{} in {{ {} }}", text(id), some(values)),
        Node::Affix(id, affix, strings) => {
            format!("{} {}s {{ {} }}", text(id), lowered(affix, '_'), some(strings))
        }
        Node::Matches(id, index) => {
            format!("{} matches /{}/", text(id), program.logic().expressions[*index as usize].source())
        }
        Node::Punct(marks) if *marks == Punct::all() => "punct != none".to_owned(),
        Node::Punct(marks) => format!(
            "punct in {{ {} }}",
            some(&Vec::from_iter(Punct::NAMES.iter().filter(|it| marks.contains(it.1)).map(|it| it.0)))
        ),
        Node::Flag(flag) => lowered(flag, '_'),
        Node::Has(kin, test) => format!("has {} [{}]", lowered(kin, '_'), part(test)),
        Node::Subtree(bracket, test) => format!("{} [{}]", lowered(bracket, '_'), part(test)),
        Node::Scan(place, pattern) => format!("pattern {pattern} from {}", Path::to(*place)),
        Node::SameWord(left, right) => format!("{left} = {right}"),
        Node::SameText([left, right]) => {
            format!("{} = {}", of(&left.0, text(&left.1)), of(&right.0, text(&right.1)))
        }
        Node::Compare(left, comparison, right) => {
            let signs = [(Comparison::Less, "<"), (Comparison::AtMost, "<="), (Comparison::Equal, "=")];
            format!(
                "{} {} {}",
                part(left),
                signs.iter().find(|sign| sign.0 == *comparison).map_or("!=", |sign| sign.1),
                part(right)
            )
        }
        Node::Arithmetic(left, Operator::Add, right) => joined(&[*left, *right], " + "),
        Node::Arithmetic(left, Operator::Subtract, right) => joined(&[*left, *right], " - "),
        Node::Arithmetic(left, Operator::Multiply, right) => joined(&[*left, *right], " * "),
        Node::Number(bits) => f32::from_bits(*bits).to_string(),
        Node::Count(path, Count::Declared(id)) | Node::TextOf(path, id) => of(path, text(id)),
        Node::Count(path, Count::Sound(measure)) => {
            of(path, format!("sound.{}", MEASURES[usize::from(*measure)]))
        }
        Node::Count(path, Count::Offset) => of(path, "head.offset".to_owned()),
        Node::Count(path, count) => {
            of(path, lowered(count, if *count == Count::ChildReach { '_' } else { '.' }))
        }
        Node::Distance(Stretch::Since(Level::Minor), unit) => format!("since.{}", lowered(unit, '_')),
        Node::Distance(Stretch::Since(level), unit) => {
            format!("since.{}.{}", level.name(), lowered(unit, '_'))
        }
        Node::Distance(stretch, unit) => format!("{}.{}", lowered(stretch, '_'), lowered(unit, '_')),
        Node::PunctOf(path) => of(path, "punct".to_owned()),
        Node::ChildDeps(path) => of(path, "child_deps".to_owned()),
        Node::Const(truth) => truth.to_string(),
        node @ (Node::InsideBefore | Node::InsideAfter) => lowered(node, '.'),
    }
}
