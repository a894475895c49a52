//! The few rules that would mend most of what a pack gets wrong.
//!
//! Candidates are grown on the pack's mistakes in three quarters of the texts. Each is then compiled in
//! front of the pack and judged by what the pack really does with it, there and on the texts held back.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::conjunction::{Grower, Sides, split};
use super::example::Examples;
use super::extract::sentences;
use super::naming::Namer;
use super::rule::row_set;
use super::select::hold_out;
use super::simplify::{Editor, state_reach};
use super::wording::clauses;
use super::{Error, Rule, Sample, Table, learned};
use crate::corpus::Labelled;
use crate::eval::Counts;
use crate::pack::Pack;
use crate::runtime::{Decider, Options};
use crate::text::{Level, Sentence};

/// A suggestion is short enough to take in at a glance.
const MOST_TESTS: usize = 4;
/// How many candidates are grown for adding breaks, and as many for removing them, before each is chosen.
const RESTARTS: u64 = 4;
/// A rule that adds less F1 is not worth reading.
const LEAST_GAIN: f64 = 0.05;
/// The search ends after this many candidates in a row have failed.
const PATIENCE: usize = 4;

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Advice {
    /// A mistake is a break of this level or more that is missed, or placed where the corpus has none.
    pub level: Level,
    /// Mend the pack's rules, with no model.
    pub rules_only: bool,
    pub max_rules: usize,
    pub seed: u64,
}

/// One rule, with what it does on the held-back texts after the suggestions before it.
#[derive(Clone, Debug, Serialize)]
pub struct Suggestion {
    pub name: String,
    /// The rule, with its doc comment and example.
    pub text: String,
    pub fixes: usize,
    pub breaks: usize,
    /// The pack's F1 with it, in per cent.
    pub f1: f64,
}

/// Suggestions in the order in which they should stand.
#[derive(Clone, Debug, Serialize)]
pub struct Suggestions {
    pub level: Level,
    /// The held-back junctures, how many of them the pack gets wrong today, and its F1 there.
    pub junctures: usize,
    pub mistakes: usize,
    pub f1: f64,
    pub rules: Vec<Suggestion>,
}

impl Suggestions {
    /// The suggestions as a `.rules` file.
    pub fn file(&self, heading: &str) -> String {
        learned::file(heading, &self.rules.iter().map(|rule| &*rule.text).collect::<String>())
    }
}

impl Advice {
    /// Searches a table that [`Table::extract`] made of this pack and corpus.
    pub fn suggest(&self, mut table: Table, pack: &Pack, corpus: &[Labelled]) -> Result<Suggestions, Error> {
        let first = table.first_class(self.level)?;
        let (Sample { rows: train, .. }, held) = hold_out(&table.all(), self.seed)?;
        let gold: Vec<bool> = table.gold.iter().map(|&class| usize::from(class) >= first).collect();
        let sentences = sentences(corpus);
        let judge = Judge { advice: self, sentences: &sentences, gold: &gold };
        let mut placed = judge.redo(&table, pack, &table.all().rows, &vec![false; gold.len()]);
        let mistakes = held.iter().filter(|&&row| placed[row as usize] != gold[row as usize]).count();
        let f1 = judge.f1(&placed, &held);
        let mut found =
            Suggestions { level: self.level, junctures: held.len(), mistakes, f1, rules: Vec::new() };
        let (mut namer, mut untried, mut failures) = (Namer::new(pack.program()), train.clone(), 0);
        while found.rules.len() < self.max_rules && failures < PATIENCE {
            // A removed break is worth less than a kept one, by the cut that is best for F1.
            let cut = (judge.f1(&placed, &train) / 200.0).clamp(0.1, 0.5);
            let seed = self.seed.wrapping_add(untried.len() as u64);
            let sample = table.all().with_rows(untried);
            let Some(mut rule) = candidate(&sample, &gold, &placed, cut / (1.0 - cut), seed) else { break };
            let matched = rule.matches(&table, &table.all().rows);
            let matched_set = row_set(&table, &matched);
            untried = sample.rows.into_iter().filter(|&row| !matched_set[row as usize]).collect();
            state_reach(&table, &mut rule, &matched);

            let label = table.classes[usize::from(rule.class)].to_string();
            let name = namer.name(&table, &rule, &label);
            let earlier: String = found.rules.iter().map(|rule| &*rule.text).collect();
            let mut best: Option<(f64, String, Pack, Vec<bool>)> = None;
            for (verdict, margin) in self.verdicts(pack, label, usize::from(rule.class) >= first) {
                let text = format!("rule {name}: {verdict}\n{}", clauses(&table, &rule));
                let mended = pack.with_rule_text("suggested", &format!("{earlier}{text}"))?;
                let after = judge.redo(&table, &mended, &matched, &placed);
                let (fixes, breaks) = judge.changes(&placed, &after, &train);
                let gain = judge.f1(&after, &train) - judge.f1(&placed, &train);
                if is_beyond_chance(fixes, breaks)
                    && gain > best.as_ref().map_or(LEAST_GAIN, |best| margin * best.0)
                {
                    best = Some((gain, text, mended, after));
                }
            }
            failures += 1;
            let Some((_, text, mended, after)) = best else { continue };
            let ((fixes, breaks), f1) = (judge.changes(&placed, &after, &held), judge.f1(&after, &held));
            if fixes <= breaks || f1 <= judge.f1(&placed, &held) {
                continue;
            }
            let fixed = matched
                .iter()
                .map(|&row| row as usize)
                .filter(|&r| placed[r] != gold[r] && after[r] == gold[r]);
            table.follow(&mended, corpus)?;
            let example = Examples::new(mended, &sentences).line(&name, fixed.map(|row| table.places[row]));
            let doc =
                format!("## On held-back texts it fixes {fixes} and breaks {breaks}; F1 becomes {f1:.2}.\n");
            let text = format!("{doc}{text}{}\n", example.unwrap_or_default());
            found.rules.push(Suggestion { name, text, fixes, breaks, f1 });
            (placed, failures) = (after, 0);
        }
        Ok(found)
    }

    /// What the rule may say, each with how many times the gain of the one before it must bring.
    /// A model can outvote a plain rule, but a `must` is a heavy thing to ask a linguist to accept.
    fn verdicts(&self, pack: &Pack, label: String, adds: bool) -> Vec<(String, f64)> {
        let mut verdicts = vec![(label, 1.0)];
        if !self.rules_only {
            let levels = pack.labels().list.iter().map(|label| label.level);
            let bound = if adds {
                levels.filter(|&level| level >= self.level).min().map(|level| ("least", level))
            } else {
                levels.filter(|&level| level < self.level).max().map(|level| ("most", level))
            };
            verdicts.extend(bound.map(|(end, level)| (format!("must at {end} {}", level.name()), 1.5)));
        }
        verdicts
    }
}

/// A sign test, at about one chance in forty.
fn is_beyond_chance(fixes: usize, breaks: usize) -> bool {
    fixes as f64 - breaks as f64 > 2.0 * ((fixes + breaks) as f64).sqrt()
}

/// The best of several rules that add breaks where none is `placed`, or remove those that are.
fn candidate(sample: &Sample, gold: &[bool], placed: &[bool], removal: f64, seed: u64) -> Option<Rule> {
    let table = sample.table;
    let attempt = |attempt: u64| {
        let removes = attempt >= RESTARTS;
        let mut sides = Sides::default();
        for &row in sample.rows.iter().filter(|&&row| placed[row as usize] == removes) {
            sides[usize::from(gold[row as usize] != removes)].push(row);
        }
        let weight = if removes { removal } else { 1.0 };
        let least_rows = (sides[1].len() as f64 / 200.0).max(3.0);
        let grower = Grower { sample, weight, most_tests: MOST_TESTS, least_rows };
        let (grow, prune) = split(&sides, &mut ChaCha8Rng::seed_from_u64(seed.wrapping_add(attempt)));
        let mut rule = grower.grow(Rule::default(), &grow);
        grower.prune(&mut rule, &prune, |bad, good| good - bad);
        let gain = |row: usize| if gold[row] != removes { weight } else { -1.0 };
        Editor::new(sample, least_rows / 4.0).edit(&mut rule, &row_set(table, &sides.concat()), &gain);
        let rule = grower.widen(rule, &sides);
        let [bad, good] = sides.map(|rows| rule.matches(table, &rows));
        let counts = table.counts(&good);
        let class = (0..counts.len()).max_by(|&a, &b| counts[a].total_cmp(&counts[b]))? as u8;
        let worth = weight * good.len() as f64 - bad.len() as f64;
        (worth > 0.0 && !rule.tests.is_empty()).then_some((worth, Rule { class, ..rule }))
    };
    let attempts: Vec<(f64, Rule)> = (0..2 * RESTARTS).into_par_iter().filter_map(attempt).collect();
    attempts.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, rule)| rule)
}

/// Runs packs on the corpus. A prediction is whether each row of the table gets a break.
struct Judge<'a> {
    advice: &'a Advice,
    sentences: &'a [&'a Sentence],
    gold: &'a [bool],
}

impl Judge<'_> {
    /// `before`, with the sentences that hold any of `rows` decided again by `pack`.
    fn redo(&self, table: &Table, pack: &Pack, rows: &[u32], before: &[bool]) -> Vec<bool> {
        let options = Options { rules_only: self.advice.rules_only, ..Options::default() };
        let mut numbers: Vec<u32> = rows.iter().map(|&row| table.places[row as usize].sentence).collect();
        numbers.dedup();
        let decide = |decider: &mut Decider, &number: &u32| {
            let start = table.places.partition_point(|place| place.sentence < number);
            let places = table.places[start..].iter().take_while(|place| place.sentence == number);
            let decisions = decider.decide(&mut self.sentences[number as usize].clone(), &options);
            (
                start,
                places.map(|place| decisions[place.juncture as usize].level >= self.advice.level).collect(),
            )
        };
        let decided: Vec<(usize, Vec<bool>)> =
            numbers.par_iter().map_init(|| Decider::new(pack), decide).collect();
        let mut after = before.to_vec();
        decided.iter().for_each(|(start, placed)| after[*start..][..placed.len()].copy_from_slice(placed));
        after
    }

    fn f1(&self, placed: &[bool], rows: &[u32]) -> f64 {
        let mut counts = Counts::default();
        rows.iter().for_each(|&row| counts.add(self.gold[row as usize], placed[row as usize]));
        counts.f1()
    }

    /// How many of `rows` go from wrong to right, and from right to wrong.
    fn changes(&self, before: &[bool], after: &[bool], rows: &[u32]) -> (usize, usize) {
        let changed = || rows.iter().map(|&row| row as usize).filter(|&row| before[row] != after[row]);
        let fixes = changed().filter(|&row| after[row] == self.gold[row]).count();
        (fixes, changed().count() - fixes)
    }
}
