//! RIPPER (Cohen 1995): rules grown and pruned one at a time until their description length stops
//! falling, then each revised in the light of the others. Tests may ask for a word in a set (Cohen 1996).

use fixedbitset::FixedBitSet;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

use super::conjunction::{Grower, Sides, split};
use super::rule::{row_list, row_set};
use super::{Costs, Rule, RuleList, Sample};

const OPTIMISATIONS: usize = 2;
/// Rules stop being added once the description is this many bits longer than the shortest so far.
const SURPLUS: f64 = 64.0;

pub(super) fn fit(sample: &Sample, costs: &Costs, most: usize, seed: u64) -> RuleList {
    let table = sample.table;
    let counts = table.counts(&sample.rows);
    // Ordered classes are learned from the strongest down, each as "this or stronger"; others rarest first.
    let mut order: Vec<usize> = (0..counts.len()).rev().collect();
    if !costs.is_ordered() {
        order.sort_by(|&a, &b| counts[a].total_cmp(&counts[b]));
    }
    let mut list = RuleList { rules: Vec::new(), default: order.pop().unwrap_or(0) as u8 };
    let mut open = row_set(table, &sample.rows);
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let tests = sample.columns.iter().map(|&c| &table.columns[c]);
    let possible_tests =
        tests.map(|c| c.cardinality() * (1 + usize::from(c.is_ordered()))).sum::<usize>() as f64;
    for class in order {
        let is_wanted = |gold: usize| gold == class || costs.is_ordered() && gold > class;
        let (wanted, unwanted): (Vec<u32>, Vec<u32>) =
            row_list(&open).iter().partition(|&&row| is_wanted(table.class(row)));
        let search = Search {
            grower: Grower { sample, weight: costs.weight(class), most_tests: 12, least_rows: 2.0 },
            sides: [row_set(table, &unwanted), row_set(table, &wanted)],
            rows: row_list(&open),
            class: class as u8,
            possible_tests,
        };
        for Found { rule, cover } in search.run(&mut rng) {
            open.difference_with(&cover);
            list.rules.push(rule);
        }
    }
    list.drop_idle(table, &sample.rows);
    trim(&mut list, sample, costs, most);
    list
}

/// Removes the rule whose loss costs least, until at most `most` are left.
fn trim(list: &mut RuleList, sample: &Sample, costs: &Costs, most: usize) {
    let table = sample.table;
    if list.rules.len() <= most {
        return;
    }
    let mut covers: Vec<Vec<u32>> = list.rules.iter().map(|rule| rule.matches(table, &sample.rows)).collect();
    while list.rules.len() > most {
        // For each row, the rule that decides it and the class that it would get without that rule.
        let mut deciders: Vec<(Option<usize>, u8)> = vec![(None, list.default); table.gold.len()];
        for (index, cover) in covers.iter().enumerate().rev() {
            for &row in cover {
                let (later, _) = deciders[row as usize];
                deciders[row as usize] = (Some(index), later.map_or(list.default, |l| list.rules[l].class));
            }
        }
        let mut worth = vec![0.0; covers.len()];
        for (&gold, (decider, fallback)) in table.gold.iter().zip(deciders) {
            let cost = |class: u8| costs.of(gold.into(), class.into());
            decider.inspect(|&index| worth[index] += cost(fallback) - cost(list.rules[index].class));
        }
        let least = (0..worth.len()).min_by(|&a, &b| worth[a].total_cmp(&worth[b])).unwrap_or(0);
        list.rules.remove(least);
        covers.remove(least);
    }
}

/// A rule with the rows that it matches.
#[derive(Clone)]
struct Found {
    rule: Rule,
    cover: FixedBitSet,
}

/// The search for one class's rules.
struct Search<'a> {
    grower: Grower<'a>,
    /// The unwanted rows and the wanted ones.
    sides: [FixedBitSet; 2],
    rows: Vec<u32>,
    class: u8,
    possible_tests: f64,
}

impl Search<'_> {
    fn run(&self, rng: &mut ChaCha8Rng) -> Vec<Found> {
        let mut rules = Vec::new();
        self.extend(&mut rules, rng);
        for _ in 0..OPTIMISATIONS {
            (0..rules.len()).for_each(|position| self.revise(&mut rules, position, rng));
            self.extend(&mut rules, rng);
            for position in (0..rules.len()).rev() {
                if self.is_better_without(&rules, position) {
                    rules.remove(position);
                }
            }
        }
        rules
    }

    /// Adds rules for the wanted rows that none takes yet.
    fn extend(&self, rules: &mut Vec<Found>, rng: &mut ChaCha8Rng) {
        let mut shortest = self.length(rules.iter());
        loop {
            let taken = self.union(rules.iter());
            let (grow, prune) = split(&self.outside(&taken), rng);
            let mut rule = self.grower.grow(Rule { tests: Vec::new(), class: self.class }, &grow);
            // With hardly any rows to prune on, every cut would look as good as the whole.
            if prune[1].len() > 1 {
                self.grower.prune(&mut rule, &prune, |bad, good| (good + 1.0) / (good + bad + 2.0));
            }
            let found = self.found(rule);
            let length = self.length(rules.iter().chain([&found]));
            if found.rule.tests.is_empty() || length > shortest + SURPLUS || !self.is_sound(&found, &taken) {
                return;
            }
            shortest = shortest.min(length);
            rules.push(found);
        }
    }

    /// Keeps the best of a rule, a replacement grown afresh, and a revision grown from it.
    fn revise(&self, rules: &mut [Found], position: usize, rng: &mut ChaCha8Rng) {
        let (grow, mut prune) = split(&self.outside(&self.union(rules[..position].iter())), rng);
        // What later rules take anyway cannot judge this one.
        let later = self.union(rules[position + 1..].iter());
        prune.iter_mut().for_each(|rows| rows.retain(|&row| !later[row as usize]));
        let starts = [Rule { tests: Vec::new(), class: self.class }, rules[position].rule.clone()];
        let mut shortest = self.length(rules.iter());
        for start in starts {
            let mut rule = self.grower.grow(start, &grow);
            self.grower.prune(&mut rule, &prune, |bad, good| good - bad);
            let found = self.found(rule);
            let length = self.length(rules[..position].iter().chain([&found]).chain(&rules[position + 1..]));
            if length < shortest && !found.rule.tests.is_empty() {
                (shortest, rules[position]) = (length, found);
            }
        }
    }

    fn is_better_without(&self, rules: &[Found], position: usize) -> bool {
        let others = || rules[..position].iter().chain(&rules[position + 1..]);
        self.length(others()) <= self.length(rules.iter())
            || !self.is_sound(&rules[position], &self.union(rules[..position].iter()))
    }

    /// Whether a rule is right more often than wrong, by weight, on the rows outside `taken`.
    fn is_sound(&self, found: &Found, taken: &FixedBitSet) -> bool {
        let mut own = found.cover.clone();
        own.difference_with(taken);
        let [bad, good] = self.weigh(&own);
        good > bad
    }

    fn found(&self, rule: Rule) -> Found {
        let table = self.grower.sample.table;
        Found { cover: row_set(table, &rule.matches(table, &self.rows)), rule }
    }

    fn union<'f>(&self, rules: impl Iterator<Item = &'f Found>) -> FixedBitSet {
        let mut taken = FixedBitSet::with_capacity(self.sides[0].len());
        rules.for_each(|found| taken.union_with(&found.cover));
        taken
    }

    fn outside(&self, taken: &FixedBitSet) -> Sides {
        self.sides.each_ref().map(|side| side.difference(taken).map(|row| row as u32).collect())
    }

    /// The weights of the unwanted and of the wanted rows in a set.
    fn weigh(&self, rows: &FixedBitSet) -> [f64; 2] {
        let [bad, good] = self.sides.each_ref().map(|side| side.intersection_count(rows) as f64);
        [bad, good * self.grower.weight]
    }

    /// The bits that it takes to send the rules and their exceptions (Quinlan 1995).
    fn length<'f>(&self, rules: impl Iterator<Item = &'f Found> + Clone) -> f64 {
        let theory = |found: &Found| {
            let tests = found.rule.tests.len().max(1) as f64;
            let count = tests.log2() + 2.0 * tests.log2().max(1.0).log2();
            // Halved, since many tests say nearly the same.
            0.5 * (count + subset(self.possible_tests, tests, tests / self.possible_tests))
        };
        let [false_alarms, hits] = self.weigh(&self.union(rules.clone()));
        let unwanted = self.sides[0].count_ones(..) as f64;
        let wanted = self.sides[1].count_ones(..) as f64 * self.grower.weight;
        let (misses, all) = (wanted - hits, wanted + unwanted);
        let (taken, errors, share) = (false_alarms + hits, false_alarms + misses, wanted / all);
        let left = all - taken;
        let exceptions = if taken > left {
            subset(taken, false_alarms, share * errors / taken) + subset(left, misses, misses / left)
        } else {
            subset(taken, false_alarms, false_alarms / taken)
                + subset(left, misses, (1.0 - share) * errors / left)
        };
        rules.map(theory).sum::<f64>() + exceptions
    }
}

/// The bits that pick `chosen` things of `all`, when each is expected with chance `p`.
fn subset(all: f64, chosen: f64, p: f64) -> f64 {
    if all <= 0.0 {
        return 0.0;
    }
    let p = p.clamp(1e-12, 1.0 - 1e-12);
    -chosen * p.log2() - (all - chosen) * (1.0 - p).log2()
}
