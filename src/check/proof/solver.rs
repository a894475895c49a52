//! A small satisfiability solver (Davis, Logemann and Loveland 1962) over variables with a few values each.

use crate::automaton::Bits;

/// How many tests one question may look at before it is given up.
const EFFORT: usize = 400_000;
const MAX_GUESSES: usize = 300;

/// A gate, or with the lowest bit set, its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::check) struct Formula(u32);

impl Formula {
    pub const TRUE: Formula = Formula(0);

    fn gate(self) -> usize {
        self.0 as usize >> 1
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn negated_if(self, negate: bool) -> Formula {
        Formula(self.0 ^ u32::from(negate))
    }
}

impl std::ops::Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        self.negated_if(true)
    }
}

enum Gate {
    Is(usize, Bits),
    All(Box<[Formula]>),
}

/// The values left to each variable that a solution had to narrow.
pub(in crate::check) type Model = Vec<(usize, Bits)>;

enum Answer {
    Solved,
    Impossible,
    GivenUp,
}

pub(in crate::check) struct Solver {
    gates: Vec<Gate>,
    /// For each gate, the `version` at which it was last looked at, and its truth then.
    seen: Vec<(u64, Option<bool>)>,
    domains: Vec<Bits>,
    /// For each variable, a value that rarely passes any test, and so is worth guessing first.
    plain: Vec<Option<Bits>>,
    trail: Model,
    /// Changes whenever a domain does.
    version: u64,
    effort: usize,
    /// The constraints that have narrowed a domain or failed.
    used: Vec<usize>,
}

impl Solver {
    pub fn new() -> Solver {
        let (gates, seen) = (vec![Gate::All(Box::new([]))], vec![(0, None)]);
        Solver {
            gates,
            seen,
            domains: vec![],
            plain: vec![],
            trail: vec![],
            version: 1,
            effort: 0,
            used: vec![],
        }
    }

    pub fn variable(&mut self, values: Bits, plain: Option<Bits>) -> usize {
        self.domains.push(values);
        self.plain.push(plain);
        self.domains.len() - 1
    }

    fn gate(&mut self, gate: Gate) -> Formula {
        self.gates.push(gate);
        self.seen.push((0, None));
        Formula((self.gates.len() as u32 - 1) << 1)
    }

    pub fn is(&mut self, variable: usize, values: Bits) -> Formula {
        self.gate(Gate::Is(variable, values))
    }

    pub fn all(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        let parts: Box<[Formula]> = parts.into_iter().filter(|&part| part != Formula::TRUE).collect();
        match *parts {
            [] => Formula::TRUE,
            [only] => only,
            _ => self.gate(Gate::All(parts)),
        }
    }

    pub fn any(&mut self, parts: impl IntoIterator<Item = Formula>) -> Formula {
        !self.all(parts.into_iter().map(|part| !part))
    }

    /// A formula's parts, each negated if the formula is.
    pub fn parts(&self, formula: Formula) -> impl Iterator<Item = Formula> {
        let parts = if let Gate::All(parts) = &self.gates[formula.gate()] { &**parts } else { &[] };
        parts.iter().map(move |part| part.negated_if(formula.is_negated()))
    }

    /// If `claim` and `others` cannot all hold, some of `others` that suffice, of which none can be spared.
    pub fn refute(&mut self, claim: Formula, others: &[Formula]) -> Option<Vec<usize>> {
        let mut core = self.core(claim, others.iter().copied().enumerate().collect())?;
        for index in (0..core.len()).rev() {
            let rest =
                core.iter().filter(|&&other| other != core[index]).map(|&other| (other, others[other]));
            if self.core(claim, rest.collect()).is_some() {
                core.remove(index);
            }
        }
        Some(core)
    }

    fn core(&mut self, claim: Formula, mut others: Vec<(usize, Formula)>) -> Option<Vec<usize>> {
        self.used.clear();
        self.effort = EFFORT + 16 * others.len();
        let mut answer = Answer::Impossible;
        if self.force(claim) {
            // Most have nothing to do with the claim, and often one alone refutes it.
            others.retain(|other| self.truth(other.1) != Some(true));
            if let Some(&alone) = others.iter().find(|other| self.truth(other.1) == Some(false)) {
                others = vec![alone];
            }
            others.insert(0, (usize::MAX, claim));
            answer = self.search(others, 0);
        }
        self.undo(0);
        let mut core: Vec<usize> = self.used.iter().copied().filter(|&other| other != usize::MAX).collect();
        core.sort_unstable();
        core.dedup();
        matches!(answer, Answer::Impossible).then_some(core)
    }

    /// Which of `others` do not plainly contradict `claim`.
    pub fn compatible(&mut self, claim: Formula, others: impl Iterator<Item = Formula>) -> Vec<usize> {
        let holds = self.force(claim);
        let kept = others
            .enumerate()
            .filter(|other| holds && self.truth(other.1) != Some(false))
            .map(|other| other.0)
            .collect();
        self.undo(0);
        kept
    }

    /// One way in which a formula holds.
    pub fn solve(&mut self, formula: Formula) -> Option<Model> {
        self.used.clear();
        self.effort = EFFORT;
        let solved = matches!(self.search(vec![(0, formula)], 0), Answer::Solved);
        let model = solved.then(|| {
            self.trail.iter().map(|&(variable, _)| (variable, self.domains[variable].clone())).collect()
        });
        self.undo(0);
        model
    }

    fn search(&mut self, mut open: Vec<(usize, Formula)>, guesses: usize) -> Answer {
        let mut version = 0;
        while version != self.version {
            version = self.version;
            for &(index, formula) in &open {
                let before = self.version;
                let holds = self.force(formula);
                self.used.extend((!holds || before != self.version).then_some(index));
                if !holds {
                    return Answer::Impossible;
                }
            }
            open.retain(|constraint| self.truth(constraint.1) != Some(true));
            if self.effort == 0 || guesses > MAX_GUESSES {
                return Answer::GivenUp;
            }
        }
        let Some(&(_, formula)) = open.first() else { return Answer::Solved };
        let (variable, guess) = self.guess(formula);
        let mark = self.trail.len();
        for values in [self.domains[variable].without(&guess), guess].into_iter().rev() {
            self.narrow(variable, values);
            match self.search(open.clone(), guesses + 1) {
                Answer::Impossible => self.undo(mark),
                answer => return answer,
            }
        }
        Answer::Impossible
    }

    /// Some of a variable's values, never all or none, that bring an undecided formula closer to holding.
    fn guess(&mut self, mut formula: Formula) -> (usize, Bits) {
        loop {
            if let Gate::Is(variable, values) = &self.gates[formula.gate()] {
                let domain = &self.domains[*variable];
                let values = if formula.is_negated() { domain.without(values) } else { domain.and(values) };
                return (
                    *variable,
                    self.plain[*variable].clone().filter(|plain| plain.is_subset(&values)).unwrap_or(values),
                );
            }
            let parts: Vec<Formula> = self.parts(formula).collect();
            formula = parts
                .into_iter()
                .find(|&part| self.truth(part).is_none())
                .expect("an undecided gate has an undecided part");
        }
    }

    fn part(&self, formula: Formula, index: usize) -> Option<Formula> {
        if let Gate::All(parts) = &self.gates[formula.gate()] { parts.get(index).copied() } else { None }
    }

    fn truth(&mut self, formula: Formula) -> Option<bool> {
        let gate = formula.gate();
        if self.seen[gate].0 != self.version {
            self.effort = self.effort.saturating_sub(1);
            let mut truth = Some(true);
            if let Gate::Is(variable, values) = &self.gates[gate] {
                let domain = &self.domains[*variable];
                truth =
                    if domain.meets(values) { domain.is_subset(values).then_some(true) } else { Some(false) };
            }
            let mut index = 0;
            while let Some(part) = self.part(formula, index).filter(|_| truth != Some(false)) {
                truth = self.truth(part).and_then(|holds| if holds { truth } else { Some(false) });
                index += 1;
            }
            self.seen[gate] = (self.version, truth);
        }
        self.seen[gate].1.map(|truth| truth != formula.is_negated())
    }

    /// Narrows the domains as far as a formula plainly demands. False if it cannot hold.
    fn force(&mut self, formula: Formula) -> bool {
        if let Some(truth) = self.truth(formula) {
            return truth;
        }
        if let Gate::Is(variable, values) = &self.gates[formula.gate()] {
            let domain = &self.domains[*variable];
            self.narrow(
                *variable,
                if formula.is_negated() { domain.without(values) } else { domain.and(values) },
            );
            return true;
        }
        let (mut index, mut only) = (0, None);
        while let Some(part) = self.part(formula, index) {
            index += 1;
            if !formula.is_negated() {
                if !self.force(part) {
                    return false;
                }
            } else if self.truth(part).is_none() && only.replace(!part).is_some() {
                return true;
            }
        }
        only.is_none_or(|only| self.force(only))
    }

    fn narrow(&mut self, variable: usize, values: Bits) {
        self.trail.push((variable, std::mem::replace(&mut self.domains[variable], values)));
        self.version += 1;
    }

    fn undo(&mut self, mark: usize) {
        for (variable, values) in self.trail.drain(mark..).rev() {
            self.domains[variable] = values;
        }
        self.version += 1;
    }
}
