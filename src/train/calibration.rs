//! Chooses on dev the chance from which each level of break is placed.

use rayon::prelude::*;

use super::examples::Trial;
use super::net::GapExample;
use crate::eval::Counts;
use crate::model::{States, VOTE_BONUS};
use crate::nn::Buffers;
use crate::nn::crf::{Lattice, MAX_STATES, Scores, Transitions};

/// The cuts tried: each whole per cent.
const CUTS: usize = 100;
/// A cut is judged with this many on each side of it, so that a lucky spike on a small dev set loses.
const NEIGHBOURS: usize = 4;

/// The F1 of every cut, on each dev corpus, for each state above the first.
pub struct Curves(Vec<Vec<[f64; CUTS]>>);

impl Curves {
    /// `score` gives an example's scores before its votes. `trust` has one for each rule.
    pub fn new(
        dev: &[Vec<Trial>],
        states: &States,
        (transitions, trust): (&Transitions, &[f32]),
        score: impl Fn(&mut Buffers, &GapExample) -> Vec<Scores> + Sync,
    ) -> Curves {
        let outcomes = |(buffers, lattice): &mut (Buffers, Lattice), Trial { example, levels }: &Trial| {
            let mut scores = score(buffers, example);
            for (scores, gap) in scores.iter_mut().zip(&example.gaps) {
                gap.vote.iter().for_each(|&(rule, state)| {
                    scores[usize::from(state)] += VOTE_BONUS + trust[rule as usize]
                });
            }
            let end: Scores = std::array::from_fn(|state| f32::from(state + 1 == states.count()));
            let chances =
                lattice.solve(transitions, &scores, |n| example.gaps[n].allowed).iter().copied().chain([end]);
            chances
                .zip(levels)
                .filter_map(|(chances, level)| Some((chances, states.of((*level)?))))
                .collect::<Vec<_>>()
        };
        let corpus =
            |trials: &Vec<Trial>| trials.par_iter().map_init(Default::default, outcomes).flatten().collect();
        let corpora: Vec<Vec<(Scores, usize)>> = dev.iter().map(corpus).collect();
        let level = |state: usize| {
            // A corpus speaks for a level only if it has more than stray labels on both sides of it.
            let tells = |corpus: &&Vec<(Scores, usize)>| {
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
    pub fn cuts(&self) -> Vec<Option<f32>> {
        self.0.iter().map(|curves| best(curves).map(|(cut, _)| cut as f32 / CUTS as f32)).collect()
    }

    /// One number for choosing between models: the mean F1 near the best cuts. A level counts once
    /// for each corpus that speaks for it.
    pub fn merit(&self) -> f64 {
        let total: f64 = self.0.iter().filter_map(|curves| Some(best(curves)?.1 * curves.len() as f64)).sum();
        total / self.0.iter().map(Vec::len).sum::<usize>().max(1) as f64
    }

    /// For each learned level, the mean F1 over the dev corpora at its cut.
    pub fn f1(&self, cuts: &[f32]) -> Vec<Option<f64>> {
        let place = |cut: f32| ((cut * CUTS as f32).round() as usize).min(CUTS - 1);
        let at = |(curves, &cut): (&Vec<_>, &f32)| (!curves.is_empty()).then(|| mean(curves, place(cut)));
        self.0.iter().zip(cuts).map(at).collect()
    }
}

fn curve(outcomes: &[(Scores, usize)], state: usize) -> [f64; CUTS] {
    let mut bins = [Counts::default(); CUTS];
    for (chances, gold) in outcomes {
        let chance: f32 = chances[state..].iter().sum();
        bins[((chance * CUTS as f32) as usize).min(CUTS - 1)].add(*gold >= state, true);
    }
    let gold = bins.iter().map(|bin| bin.gold).sum();
    std::array::from_fn(|cut| {
        let mut placed = Counts::default();
        bins[cut..].iter().for_each(|&bin| placed += bin);
        Counts { gold, ..placed }.f1()
    })
}

fn mean(curves: &[[f64; CUTS]], cut: usize) -> f64 {
    curves.iter().map(|curve| curve[cut]).sum::<f64>() / curves.len() as f64
}

fn best(curves: &[[f64; CUTS]]) -> Option<(usize, f64)> {
    let around =
        |cut: usize| (cut - NEIGHBOURS..=cut + NEIGHBOURS).map(|near| mean(curves, near)).sum::<f64>();
    // The best cut for F1 is near half the best F1 (Lipton et al. 2014), so cuts over 0.7 are flukes.
    let candidates = (2 * NEIGHBOURS..=7 * CUTS / 10).filter(|_| !curves.is_empty());
    candidates.map(|cut| (cut, around(cut) / (2 * NEIGHBOURS + 1) as f64)).max_by(|a, b| a.1.total_cmp(&b.1))
}
