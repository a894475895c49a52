//! Rewrites a rule as a few alternatives, each a list of "this probe gives one of these values".

use crate::automaton::{Bits, Class, Node, NodeId, Probe, Program, TextId};

/// The most alternatives that one rule is split into. A part that would make more stays one test.
const MAX_CLAUSES: usize = 8;
/// The most probes in one alternative.
pub(super) const MAX_LITERALS: usize = 24;

pub(super) type Clause = Vec<(Probe, Bits)>;

/// Alternatives, one of which holds exactly where the node is surely true (or, with `truth` off, false).
pub(super) fn clauses(program: &Program, id: NodeId, truth: bool) -> Vec<Clause> {
    let split = match &program.logic[id] {
        Node::Const(constant) => Some(if *constant == truth { vec![Vec::new()] } else { Vec::new() }),
        Node::Not(part) => Some(clauses(program, *part, !truth)),
        Node::At(path, test) => classes(program, *test).map(|(text, classes)| {
            let classes = if truth { classes } else { from(program, text, Class::NO_WORD).without(&classes) };
            vec![vec![(Probe::Class(*path, text), classes)]]
        }),
        node @ (Node::All(parts) | Node::Any(parts)) if parts.len() <= 4 * MAX_LITERALS => {
            if matches!(node, Node::All(_)) == truth {
                product(program, parts, truth)
            } else {
                sum(program, parts, truth)
            }
        }
        _ => None,
    };
    split.unwrap_or_else(|| whole(id, truth))
}

fn whole(id: NodeId, truth: bool) -> Vec<Clause> {
    vec![vec![(
        Probe::Test(id),
        Bits::new(Probe::TRUE + 1, [if truth { Probe::TRUE } else { Probe::FALSE }]),
    )]]
}

fn product(program: &Program, parts: &[NodeId], truth: bool) -> Option<Vec<Clause>> {
    let mut product = vec![Clause::new()];
    for &part in parts {
        let mut choices = clauses(program, part, truth);
        // Copies of a clause would each work out its other tests again, which only a switch makes up for.
        let switches = |clause: &Clause| clause.iter().any(|(probe, _)| matches!(probe, Probe::Class(..)));
        if choices.len() > 1
            && (choices.len() * product.len() > MAX_CLAUSES || !truth || !choices.iter().all(switches))
        {
            choices = whole(part, truth);
        }
        product = product
            .iter()
            .flat_map(|clause| choices.iter().filter_map(|choice| both(clause, choice)))
            .collect();
        if product.iter().any(|clause| clause.len() > MAX_LITERALS) {
            return None;
        }
    }
    Some(product)
}

/// `None` where the two contradict each other.
fn both(one: &Clause, other: &Clause) -> Option<Clause> {
    let mut both = one.clone();
    for (probe, values) in other {
        match both.iter_mut().find(|known| known.0 == *probe) {
            Some(known) => known.1 = known.1.and(values),
            None => both.push((*probe, values.clone())),
        }
    }
    both.iter().all(|(_, values)| !values.is_empty()).then_some(both)
}

fn sum(program: &Program, parts: &[NodeId], truth: bool) -> Option<Vec<Clause>> {
    let mut sum: Vec<Clause> = Vec::new();
    for clause in parts.iter().flat_map(|&part| clauses(program, part, truth)) {
        match sum.iter_mut().find(|known| known.len() == 1 && clause.len() == 1 && known[0].0 == clause[0].0)
        {
            Some(known) => known[0].1 = known[0].1.or(&clause[0].1),
            None => sum.push(clause),
        }
    }
    (sum.len() <= MAX_CLAUSES).then_some(sum)
}

/// The classes of an attribute from `first` on.
fn from(program: &Program, text: TextId, first: u32) -> Bits {
    let size = program.alphabets[text.0 as usize].size;
    Bits::new(size, first..size)
}

/// A word test that reads one attribute only, as the classes that pass it.
fn classes(program: &Program, test: NodeId) -> Option<(TextId, Bits)> {
    match &program.logic[test] {
        Node::In(text, set) => Some((*text, program.sets[set.0 as usize].clone())),
        Node::Known(text) => Some((*text, from(program, *text, Class::OTHER))),
        Node::Not(part) => classes(program, *part)
            .map(|(text, bits)| (text, from(program, text, Class::LACKING).without(&bits))),
        node @ (Node::All(parts) | Node::Any(parts)) => {
            let join = if matches!(node, Node::All(_)) { Bits::and } else { Bits::or };
            parts[1..].iter().try_fold(classes(program, parts[0])?, |(text, bits), &part| {
                classes(program, part).filter(|part| part.0 == text).map(|part| (text, join(&bits, &part.1)))
            })
        }
        _ => None,
    }
}
