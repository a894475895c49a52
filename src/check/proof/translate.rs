//! Rules as formulas. Every real juncture gives values to the variables under which each formula is true
//! exactly where its rule applies; so what no values satisfy, no juncture does. The converse need not hold.

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::solver::{Formula, Model, Solver};
use crate::automaton::{
    Affix, Alphabet, Bits, Bracket, Class, Count, Flag, Kin, Node, NodeId, Path, Program, RuleId, TextId,
};
use crate::compile::classify;
use crate::sema::Outline;
use crate::text::Punct;

/// A word that a formula speaks of, as an index into `Translator::sites`.
pub(super) type SiteId = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Site {
    /// No word: the juncture itself.
    Juncture,
    Place(i16),
    Largest(i16),
    Head(SiteId),
    /// Some word whose subtree meets the juncture in this way, and some kin of a word. A proof may pick which.
    Bracket(Bracket),
    Kin(SiteId, Kin),
}

/// What a variable says of a site.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Exists,
    Class(TextId),
    Mark(Punct),
    Flag(Flag),
    Holds(TextId, Affix, SmolStr),
    Count(Count),
    /// Any other number, and how two numbers compare.
    Number(NodeId),
    Order(NodeId, NodeId),
    /// A pattern matches outwards from this position, which lies past the horizon.
    Rest(u32, usize),
    /// Any other test.
    Test(NodeId),
}

pub(in crate::check) struct Translator<'a> {
    pub(super) program: &'a Program,
    pub(super) outline: &'a Outline,
    pub solver: Solver,
    pub(super) alphabets: Vec<Alphabet>,
    sets: Vec<Bits>,
    /// For a test of spelling, the set of the named values that pass it.
    passing: FxHashMap<NodeId, usize>,
    /// Every number in the rules, in order.
    pub(super) constants: Vec<f32>,
    pub(super) sites: Vec<Site>,
    pub(super) meanings: Vec<(SiteId, Aspect)>,
    variables: FxHashMap<(SiteId, Aspect), usize>,
    formulas: FxHashMap<(SiteId, Aspect), Formula>,
    translated: FxHashMap<(SiteId, NodeId), Formula>,
    /// For "some word passes a test": that word's site, and the claim that it is the one.
    witnesses: FxHashMap<Formula, (SiteId, Formula)>,
    /// For each pattern so far, and the site past its horizon: that it matches on from each position.
    pub(super) tails: Vec<(SiteId, u32, Vec<Formula>)>,
    pub(super) rests: FxHashSet<Formula>,
    /// How many words of a pattern are written out.
    pub(super) horizon: i16,
}

pub(super) const JUNCTURE: SiteId = 0;

impl<'a> Translator<'a> {
    pub fn new(program: &'a Program, outline: &'a Outline, horizon: i16) -> Translator<'a> {
        let logic = program.logic();
        let (mut sets, mut passing) = (outline.sets.clone(), FxHashMap::default());
        let mut effort = 1_000_000usize;
        for (node, id) in logic.nodes.iter().zip(0..) {
            let (Node::Affix(text, Affix::Start | Affix::End, _) | Node::Matches(text, _)) = node else {
                continue;
            };
            let alphabet = &program.alphabets[text.0 as usize];
            let Some(left) = effort.checked_sub(alphabet.classes.len()).filter(|_| !alphabet.subtypes) else {
                continue;
            };
            effort = left;
            let passes = |value: &&SmolStr| match node {
                Node::Affix(_, affix, strings) => affix.found(value, strings),
                Node::Matches(_, expression) => logic.expressions[*expression as usize].is_match(value),
                _ => false,
            };
            passing.insert(NodeId(id), sets.len());
            sets.push((*text, alphabet.classes.keys().filter(passes).cloned().collect()));
        }
        let (alphabets, sets) = if passing.is_empty() {
            (program.alphabets.clone(), program.sets.clone())
        } else {
            classify(&logic.texts, &sets)
        };
        let numbers = logic.nodes.iter().filter_map(|node| {
            if let Node::Number(bits) = node { Some(f32::from_bits(*bits)) } else { None }
        });
        let mut constants: Vec<f32> = numbers.collect();
        constants.sort_by(f32::total_cmp);
        let (meanings, variables, formulas, translated, witnesses, rests) = Default::default();
        let (solver, sites) = (Solver::new(), vec![Site::Juncture]);
        Translator {
            program,
            outline,
            solver,
            alphabets,
            sets,
            passing,
            constants,
            sites,
            meanings,
            variables,
            formulas,
            translated,
            witnesses,
            tails: Vec::new(),
            rests,
            horizon,
        }
    }

    /// That a rule applies.
    pub fn rule(&mut self, id: RuleId) -> Formula {
        self.conjunct(id, self.program.rule(id).test)
    }

    /// That one of a rule's tests holds at a juncture where the rule is tried.
    pub fn conjunct(&mut self, id: RuleId, test: NodeId) -> Formula {
        let tried = if self.program.rule(id).inside {
            Formula::TRUE
        } else {
            !self.flag(JUNCTURE, Aspect::Flag(Flag::Inside))
        };
        let test = self.test(test, JUNCTURE);
        self.solver.all([test, tried])
    }

    /// A claim, with each site that a proof may pick taken to be the word that one of its tests needs.
    pub fn with_witnesses(&mut self, claim: Formula) -> Formula {
        let (mut parts, mut picked) = (vec![claim], FxHashSet::default());
        for formula in self.within(claim) {
            if let Some(&(_, it_is)) = self.witnesses.get(&formula).filter(|witness| picked.insert(witness.0))
            {
                parts.push(self.solver.any([!formula, it_is]));
            }
        }
        self.solver.all(parts)
    }

    /// A formula and all its parts, each with the sign that it has in the whole.
    fn within(&self, formula: Formula) -> Vec<Formula> {
        let (mut found, mut seen) = (vec![formula], FxHashSet::default());
        for index in (0..).take_while(|_| !self.witnesses.is_empty() || !self.rests.is_empty()) {
            let Some(&formula) = found.get(index) else { break };
            found.extend(self.solver.parts(formula).filter(|&part| seen.insert(part)));
        }
        found
    }

    /// Values under which two rules both apply, with every pattern matched within the horizon.
    pub fn model(&mut self, rules: [RuleId; 2], may_end: bool) -> Option<Model> {
        let next = self.site(Site::Place(1));
        let parts = [
            self.rule(rules[0]),
            self.rule(rules[1]),
            if may_end { Formula::TRUE } else { self.exists(next) },
        ];
        let both = self.solver.all(parts);
        let rests = self.within(both).into_iter().filter(|part| self.rests.contains(part));
        let parts: Vec<Formula> = rests.map(|rest| !rest).collect();
        let parts = parts.into_iter().chain([self.with_witnesses(both)]);
        let claim = self.solver.all(parts);
        self.solver.solve(claim)
    }

    pub(super) fn site(&mut self, site: Site) -> SiteId {
        self.sites.iter().position(|&known| known == site).unwrap_or_else(|| {
            self.sites.push(site);
            self.sites.len() - 1
        })
    }

    pub(super) fn follow(&mut self, from: SiteId, path: Path) -> SiteId {
        let start = match path.place {
            0 if from != JUNCTURE => from,
            0 => self.site(Site::Place(-1)),
            place => self.site(if path.largest { Site::Largest(place) } else { Site::Place(place) }),
        };
        (0..path.heads).fold(start, |site, _| self.site(Site::Head(site)))
    }

    /// The variable for an aspect of a site; `values` gives its domain and its plainest value.
    pub(super) fn variable(
        &mut self,
        site: SiteId,
        aspect: Aspect,
        values: impl FnOnce(&Self) -> (Bits, Option<Bits>),
    ) -> usize {
        let key = (site, aspect);
        if let Some(&variable) = self.variables.get(&key) {
            return variable;
        }
        let (values, plain) = values(self);
        let variable = self.solver.variable(values, plain);
        self.meanings.push(key.clone());
        self.variables.insert(key, variable);
        variable
    }

    pub(super) fn flag(&mut self, site: SiteId, aspect: Aspect) -> Formula {
        let variable = self.variable(site, aspect.clone(), |_| (Bits::new(2, 0..2), None));
        *self.formulas.entry((site, aspect)).or_insert_with(|| self.solver.is(variable, Bits::new(2, [1])))
    }

    pub(super) fn exists(&mut self, site: SiteId) -> Formula {
        let nearer = match self.sites[site] {
            Site::Juncture | Site::Place(-1) => return Formula::TRUE,
            Site::Place(1) | Site::Largest(_) | Site::Bracket(_) => JUNCTURE,
            Site::Place(place) => self.site(Site::Place(place - place.signum())),
            Site::Head(nearer) | Site::Kin(nearer, _) => nearer,
        };
        if let Some(&known) = self.translated.get(&(site, NodeId(u32::MAX))) {
            return known;
        }
        let parts = [self.exists(nearer), self.flag(site, Aspect::Exists)];
        *self.translated.entry((site, NodeId(u32::MAX))).or_insert(self.solver.all(parts))
    }

    fn class(&mut self, site: SiteId, text: TextId, classes: impl FnOnce(&Self, u32) -> Bits) -> Formula {
        let size = self.alphabets[text.0 as usize].size;
        let values =
            |_: &Self| (Bits::new(size, Class::LACKING..size), Some(Bits::new(size, [Class::OTHER])));
        let (variable, classes) = (self.variable(site, Aspect::Class(text), values), classes(self, size));
        self.solver.is(variable, classes)
    }

    fn known(&mut self, site: SiteId, text: TextId) -> Formula {
        !self.class(site, text, |_, size| Bits::new(size, [Class::LACKING]))
    }

    pub(super) fn test(&mut self, id: NodeId, site: SiteId) -> Formula {
        if let Some(&known) = self.translated.get(&(site, id)) {
            return known;
        }
        let node = &self.program.logic()[id];
        let formula = match node {
            Node::Const(true) => Formula::TRUE,
            Node::Const(false) => !Formula::TRUE,
            Node::Not(part) => !self.test(*part, site),
            Node::All(parts) | Node::Any(parts) => {
                let parts: Vec<Formula> = parts.iter().map(|&part| self.test(part, site)).collect();
                if matches!(node, Node::All(_)) { self.solver.all(parts) } else { self.solver.any(parts) }
            }
            Node::At(path, test) => {
                let site = self.follow(site, *path);
                self.passes(site, *test)
            }
            Node::In(text, set) => self.class(site, *text, |this, _| this.sets[set.0 as usize].clone()),
            Node::Known(text) => self.known(site, *text),
            Node::Affix(text, ..) | Node::Matches(text, _) => self.spelling(id, *text, site),
            Node::Punct(_) | Node::Flag(Flag::Space) if site == JUNCTURE => {
                let left = self.follow(site, Path::HERE);
                let parts = [self.test(id, left), !self.flag(JUNCTURE, Aspect::Flag(Flag::Inside))];
                self.solver.all(parts)
            }
            Node::Punct(marks) => {
                let marks: Vec<Formula> =
                    marks.iter().map(|mark| self.flag(site, Aspect::Mark(mark))).collect();
                self.solver.any(marks)
            }
            Node::Flag(flag) => self.flag(site, Aspect::Flag(*flag)),
            Node::Has(kin, test) => self.some(id, site, Site::Kin(site, *kin), *test),
            Node::Subtree(bracket, test) => self.some(id, site, Site::Bracket(*bracket), *test),
            Node::Scan(place, pattern) => self.scan(*place, *pattern),
            Node::Compare(left, comparison, right) => self.compare(*left, *comparison, *right, site),
            _ => self.flag(site, Aspect::Test(id)),
        };
        self.translated.insert((site, id), formula);
        formula
    }

    pub(super) fn passes(&mut self, site: SiteId, test: NodeId) -> Formula {
        let parts = [self.test(test, site), self.exists(site)];
        self.solver.all(parts)
    }

    /// Some word passes a test: the one that the proof picks, or another.
    fn some(&mut self, id: NodeId, site: SiteId, picked: Site, test: NodeId) -> Formula {
        let picked = self.site(picked);
        let parts = [self.passes(picked, test), self.flag(site, Aspect::Test(id))];
        let formula = self.solver.any(parts);
        self.witnesses.insert(formula, (picked, parts[0]));
        formula
    }

    /// A test of spelling is worked out for the values that the rules name, and left open for the rest.
    fn spelling(&mut self, id: NodeId, text: TextId, site: SiteId) -> Formula {
        let open = match &self.program.logic()[id] {
            Node::Affix(_, affix, strings) if strings.len() <= 64 => {
                let each = strings.iter().map(|string| {
                    // What ends in "ing" ends in "ng" too.
                    let parts = string.char_indices().take(32).map(|(at, c)| match affix {
                        Affix::Start => &string[..at + c.len_utf8()],
                        Affix::End => &string[at..],
                        Affix::Member => string,
                    });
                    let parts = parts
                        .chain([string.as_str()])
                        .map(|part| self.flag(site, Aspect::Holds(text, *affix, part.into())));
                    let parts: Vec<Formula> = parts.collect();
                    self.solver.all(parts)
                });
                let each: Vec<Formula> = each.collect();
                self.solver.any(each)
            }
            _ => self.flag(site, Aspect::Test(id)),
        };
        let Some(&set) = self.passing.get(&id) else {
            let known = self.known(site, text);
            return self.solver.all([known, open]);
        };
        let unnamed = self.class(site, text, |_, size| Bits::new(size, [Class::OTHER]));
        let parts =
            [self.class(site, text, |this, _| this.sets[set].clone()), self.solver.all([unnamed, open])];
        self.solver.any(parts)
    }
}
