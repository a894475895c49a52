//! Chooses on dev the chance from which each level of break is placed.

use rayon::prelude::*;

use super::examples::Trial;
use super::net::GapExample;
use crate::eval::Counts;
use crate::model::States;
use crate::nn::Buffers;
use crate::nn::crf::{Lattice, MAX_STATES, Scores, Transitions};
use crate::pack::Judging;

/// The cuts tried: each whole per cent.
const CUTS: usize = 100;
/// A cut is judged with this many on each side of it, so that a lucky spike on a small dev set loses.
const NEIGHBOURS: usize = 4;

/// One level's F1 at every cut, on one dev corpus: at all junctures, and at those with no punctuation.
type Curve = [[f64; 2]; CUTS];

/// A dev juncture's chances, its state in the corpus, and whether it is without punctuation.
type Outcome = (Scores, usize, bool);

/// The curves of each dev corpus, for each state above the first.
pub struct Curves(Vec<Vec<Curve>>);

impl Curves {
    /// `score` gives an example's scores before its votes. `trust` has one for each rule.
    pub fn new(
        dev: &[Vec<Trial>],
        states: &States,
        (transitions, trust): (&Transitions, &[f32]),
        score: impl Fn(&mut Buffers, &GapExample) -> Vec<Scores> + Sync,
    ) -> Curves {
        let outcomes = |(buffers, lattice): &mut (Buffers, Lattice),
                        Trial { example, levels, bare }: &Trial| {
            let mut scores = score(buffers, example);
            for (scores, gap) in scores.iter_mut().zip(&example.gaps) {
                gap.add_vote(scores, |rule| trust[rule]);
            }
            let end: Scores = std::array::from_fn(|state| f32::from(state + 1 == states.count()));
            let chances =
                lattice.solve(transitions, &scores, |n| example.gaps[n].allowed).iter().copied().chain([end]);
            chances
                .zip(levels.iter().zip(bare))
                .filter_map(|(chances, (level, &bare))| Some((chances, states.of((*level)?), bare)))
                .collect::<Vec<_>>()
        };
        let corpus =
            |trials: &Vec<Trial>| trials.par_iter().map_init(Default::default, outcomes).flatten().collect();
        let corpora: Vec<Vec<Outcome>> = dev.iter().map(corpus).collect();
        let level = |state: usize| {
            // A corpus speaks for a level only if it has more than stray labels on both sides of it.
            let tells = |corpus: &&Vec<Outcome>| {
                let count =
                    |states: std::ops::Range<usize>| corpus.iter().filter(|o| states.contains(&o.1)).count();
                let fewer = count(state..MAX_STATES).min(count(state - 1..state));
                fewer > 0 && (state == 1 || 20 * fewer >= count(1..MAX_STATES))
            };
            corpora.iter().filter(tells).map(|corpus| curve(corpus, state)).collect()
        };
        Curves((1..states.count()).map(level).collect())
    }

    /// The best cut for each learned level; none where dev says nothing of it.
    pub fn cuts(&self, judging: &Judging) -> Vec<Option<f32>> {
        self.0.iter().map(|curves| best(curves, judging).map(|(cut, _)| cut as f32 / CUTS as f32)).collect()
    }

    /// One number for choosing between models: the mean F1 near the best cuts. A level counts once
    /// for each corpus that speaks for it.
    pub fn merit(&self, states: &States, judging: &Judging) -> f64 {
        let counts = |level| judging.levels.as_ref().is_none_or(|chosen| chosen.levels().contains(level));
        let judged = self.0.iter().zip(states.levels()).filter(|(_, level)| counts(*level));
        let merits = judged.filter_map(|(curves, _)| Some((best(curves, judging)?.1, curves.len() as f64)));
        let (total, count) = merits.fold((0.0, 0.0), |sum, (f1, times)| (sum.0 + f1 * times, sum.1 + times));
        total / f64::max(count, 1.0)
    }

    /// For each learned level, the mean F1 over the dev corpora at its cut: at all junctures, and at those
    /// with no punctuation.
    pub fn f1(&self, cuts: &[f32]) -> Vec<Option<[f64; 2]>> {
        let place = |cut: f32| ((cut * CUTS as f32).round() as usize).min(CUTS - 1);
        let at = |(curves, &cut): (&Vec<_>, &f32)| (!curves.is_empty()).then(|| mean(curves, place(cut)));
        self.0.iter().zip(cuts).map(at).collect()
    }
}

fn curve(outcomes: &[Outcome], state: usize) -> Curve {
    let [all, bare] = [false, true].map(|only_bare| {
        let mut bins = [Counts::default(); CUTS];
        for (chances, gold, _) in outcomes.iter().filter(|outcome| outcome.2 || !only_bare) {
            let chance: f32 = chances[state..].iter().sum();
            bins[((chance * CUTS as f32) as usize).min(CUTS - 1)].add(*gold >= state, true);
        }
        bins
    });
    let f1 = |bins: &[Counts], cut: usize| {
        let mut placed = Counts::default();
        bins[cut..].iter().for_each(|&bin| placed += bin);
        Counts { gold: bins.iter().map(|bin| bin.gold).sum(), ..placed }.f1()
    };
    std::array::from_fn(|cut| [f1(&all, cut), f1(&bare, cut)])
}

fn mean(curves: &[Curve], cut: usize) -> [f64; 2] {
    [0, 1].map(|scope| curves.iter().map(|curve| curve[cut][scope]).sum::<f64>() / curves.len() as f64)
}

fn best(curves: &[Curve], judging: &Judging) -> Option<(usize, f64)> {
    let weight = f64::from(judging.unpunctuated);
    let weighed = |[all, bare]: [f64; 2]| (all + weight * bare) / (1.0 + weight);
    let around = |cut: usize| {
        (cut - NEIGHBOURS..=cut + NEIGHBOURS).map(|near| weighed(mean(curves, near))).sum::<f64>()
    };
    // The best cut for F1 is near half the best F1 (Lipton et al. 2014), so cuts over 0.7 are flukes.
    let candidates = (2 * NEIGHBOURS..=7 * CUTS / 10).filter(|_| !curves.is_empty());
    candidates.map(|cut| (cut, around(cut) / (2 * NEIGHBOURS + 1) as f64)).max_by(|a, b| a.1.total_cmp(&b.1))
}
