//! What a change to a pack does to a corpus.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::corpus::{Labelled, Utterance};
use crate::eval::Tally;
use crate::pack::Pack;
use crate::runtime::{Decider, Options};
use crate::text::Level;

/// How many characters are shown on each side of a juncture.
const CONTEXT: usize = 40;

/// Running comparison of two packs.
pub struct Diff {
    deciders: [Decider; 2],
    options: Options,
    changes: Vec<Change>,
    tallies: [Tally; 2],
    /// The levels that the corpus labels.
    levels: BTreeSet<Level>,
    pub junctures: usize,
}

/// What one pack does at a juncture.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Side {
    pub label: String,
    pub level: Level,
    /// The rule that decided or, failing that, the one that voted.
    pub rule: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Fixed,
    Broken,
    /// Right or wrong both times, as far as the corpus's levels tell; or unlabelled.
    Changed,
}

impl Outcome {
    /// What a move from one level to another does. Levels that the corpus does not tell apart, of those
    /// that it has `labelled`, are equally right.
    pub fn of<'a>(
        moved: [Level; 2],
        gold: Level,
        labelled: impl Iterator<Item = &'a Level> + Clone,
    ) -> Outcome {
        let rank =
            |level: Level| labelled.clone().filter(|&&told| Level::None < told && told <= level).count();
        match moved.map(|level| rank(level) == rank(gold)) {
            [false, true] => Outcome::Fixed,
            [true, false] => Outcome::Broken,
            _ => Outcome::Changed,
        }
    }
}

/// A juncture whose label has changed.
#[derive(Clone, Debug, Serialize)]
pub struct Change {
    /// The utterance's id or line.
    pub id: String,
    /// In code points of the utterance's text.
    pub at: usize,
    pub left: String,
    pub right: String,
    pub old: Side,
    pub new: Side,
    pub gold: Option<Level>,
    pub outcome: Outcome,
}

/// The changes that passed from one rule to another, either of which may be none.
#[derive(Clone, Debug, Serialize)]
pub struct Group {
    pub old_rule: Option<String>,
    pub new_rule: Option<String>,
    pub fixed: usize,
    pub broken: usize,
    pub changes: Vec<Change>,
}

/// F1, in per cent, of the breaks of one level or more.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Score {
    pub level: Level,
    pub old: f64,
    pub new: f64,
}

impl Diff {
    pub fn new(old: &Pack, new: &Pack, options: Options) -> Diff {
        let (changes, tallies, levels) = Default::default();
        Diff { deciders: [old, new].map(Decider::new), options, changes, tallies, levels, junctures: 0 }
    }

    pub fn add(&mut self, utterance: Utterance) {
        self.levels.extend(utterance.breaks.iter().map(|gold| gold.level.min(Level::Major)));
        // By code point, since two packs need not cut a text into the same words.
        let mut junctures: BTreeMap<usize, ([Option<Side>; 2], Option<Level>)> = BTreeMap::new();
        for (side, decider) in self.deciders.iter_mut().enumerate() {
            let mut labelled = Labelled::analyse(utterance.clone(), decider);
            let (decisions, program) = (labelled.decide(decider, &self.options), decider.pack().program());
            if !utterance.silver {
                let predicted =
                    labelled.breaks_from(|sentence, juncture| decisions[sentence][juncture].level);
                self.tallies[side].add(&utterance.text, &utterance.breaks, &predicted);
            }
            for (decision, gold) in decisions.iter().flatten().zip(labelled.gold.iter().flatten()) {
                let rule =
                    decision.rule.or(decision.verdict.vote).map(|rule| program.rule(rule).name.to_string());
                let juncture = junctures.entry(gold.label.at).or_default();
                juncture.0[side] = Some(Side {
                    label: program.labels()[decision.label].to_string(),
                    level: decision.level,
                    rule,
                });
                juncture.1 = juncture.1.or((gold.known && !utterance.silver).then_some(gold.label.level));
            }
        }
        self.junctures += junctures.len();
        let text: Vec<char> = utterance.text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect();
        for (at, (sides, gold)) in junctures {
            let [old, new] = sides.map(|side| {
                side.unwrap_or_else(|| Side { label: Level::None.name().into(), ..Side::default() })
            });
            if old.label != new.label {
                let cut =
                    at + text[at..].iter().take_while(|c| !c.is_whitespace() && !c.is_alphanumeric()).count();
                let left = text[cut.saturating_sub(CONTEXT)..cut].iter().collect();
                let right = text[cut..].iter().take(CONTEXT).collect::<String>().trim_start().to_owned();
                self.changes.push(Change {
                    id: utterance.name(),
                    at,
                    left,
                    right,
                    old,
                    new,
                    gold,
                    outcome: Outcome::Changed,
                });
            }
        }
    }

    /// The changes by rule, the largest group first.
    pub fn groups(&self) -> Vec<Group> {
        let mut groups: BTreeMap<_, Vec<Change>> = BTreeMap::new();
        for change in &self.changes {
            let gold = change.gold.filter(|_| !self.levels.is_empty());
            let moved = [change.old.level, change.new.level];
            let outcome = gold.map_or(Outcome::Changed, |gold| Outcome::of(moved, gold, self.levels.iter()));
            groups.entry((&change.old.rule, &change.new.rule)).or_default().push(Change {
                outcome,
                gold,
                ..change.clone()
            });
        }
        let mut groups = Vec::from_iter(groups.into_iter().map(|((old, new), changes)| {
            let count = |outcome| changes.iter().filter(|change| change.outcome == outcome).count();
            Group {
                old_rule: old.clone(),
                new_rule: new.clone(),
                fixed: count(Outcome::Fixed),
                broken: count(Outcome::Broken),
                changes,
            }
        }));
        groups.sort_by_key(|group| std::cmp::Reverse(group.changes.len()));
        groups
    }

    /// One for each level that the corpus labels; none if it has no labels.
    pub fn scores(&self) -> Vec<Score> {
        let f1 = |side: usize, level| self.tallies[side].f1(level, false);
        self.levels.iter().map(|&level| Score { level, old: f1(0, level), new: f1(1, level) }).collect()
    }
}
