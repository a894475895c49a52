//! Chooses on dev the chance from which each level of break is placed.

use rayon::prelude::*;

use super::examples::Trial;
use super::net::GapExample;
use crate::eval::Counts;
use crate::model::States;
use crate::nn::Buffers;
use crate::nn::crf::{Lattice, MAX_STATES, Scores, Transitions};
use crate::pack::Judging;
use crate::text::Level;

/// The cuts tried: each whole per cent.
const CUTS: usize = 100;
/// A cut is judged with this many on each side of it, so that a lucky spike on a small dev set loses.
const NEIGHBOURS: usize = 4;

/// How one level fares at every cut, on one dev corpus: at punctuation, and where there is none.
type Curve = [[Counts; CUTS]; 2];

/// A dev juncture's chances, its state in the corpus, and whether it is without punctuation.
type Outcome = (Scores, usize, bool);

/// The curves of each dev corpus, for each state above the first.
pub struct Curves {
    levels: Vec<(Level, Vec<Curve>)>,
}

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
        Curves { levels: states.levels().iter().copied().zip((1..).map(level)).collect() }
    }

    /// The best cuts for each learned level, at punctuation and without; none where dev says nothing of it.
    pub fn cuts(&self, judging: &Judging) -> Vec<Option<[f32; 2]>> {
        let cuts = |(level, curves): &(Level, Vec<Curve>)| {
            let weight = if judging.counts(*level) { judging.unpunctuated } else { 0.0 };
            Some(best(curves, weight)?.0.map(|cut| cut as f32 / CUTS as f32))
        };
        self.levels.iter().map(cuts).collect()
    }

    /// One number for choosing between models: the mean F1 near the best cuts. A level counts once
    /// for each corpus that speaks for it.
    pub fn merit(&self, judging: &Judging) -> f64 {
        let (mut total, mut count) = (0.0, 0);
        for (_, curves) in self.levels.iter().filter(|(level, _)| judging.counts(*level)) {
            total += best(curves, judging.unpunctuated).map_or(0.0, |(_, f1)| f1 * curves.len() as f64);
            count += curves.len();
        }
        total / count.max(1) as f64
    }

    /// For each learned level, the mean F1 over the dev corpora at its cuts: at all junctures, and at those
    /// with no punctuation.
    pub fn f1(&self, cuts: &[[f32; 2]]) -> Vec<Option<[f64; 2]>> {
        let place = |cut: f32| ((cut * CUTS as f32).round() as usize).min(CUTS - 1);
        let levels = self.levels.iter().map(|(_, curves)| curves).zip(cuts);
        levels.map(|(curves, cuts)| (!curves.is_empty()).then(|| mean(curves, cuts.map(place)))).collect()
    }
}

fn curve(outcomes: &[Outcome], state: usize) -> Curve {
    let mut bins = [[Counts::default(); CUTS]; 2];
    for &(chances, gold, is_bare) in outcomes {
        let chance: f32 = chances[state..].iter().sum();
        bins[usize::from(is_bare)][((chance * CUTS as f32) as usize).min(CUTS - 1)].add(gold >= state, true);
    }
    bins.map(|bins| {
        let gold = bins.iter().map(|bin| bin.gold).sum();
        std::array::from_fn(|cut| {
            let mut placed = Counts::default();
            bins[cut..].iter().for_each(|&bin| placed += bin);
            Counts { gold, ..placed }
        })
    })
}

/// The mean F1 at all junctures, and at those with no punctuation.
fn mean(curves: &[Curve], cuts: [usize; 2]) -> [f64; 2] {
    let mut sums = [0.0; 2];
    for [punctuated, bare] in curves {
        let mut all = punctuated[cuts[0]];
        all += bare[cuts[1]];
        sums = [sums[0] + all.f1(), sums[1] + bare[cuts[1]].f1()];
    }
    sums.map(|sum| sum / curves.len() as f64)
}

/// The one cut that is best for all junctures. If those without punctuation have a `weight`, their cut is
/// then chosen beside it, and the other beside theirs.
fn best(curves: &[Curve], weight: f32) -> Option<([usize; 2], f64)> {
    if curves.is_empty() {
        return None;
    }
    let (common, f1) = peak(|cut| mean(curves, [cut, cut])[0]);
    if weight == 0.0 {
        return Some(([common; 2], f1));
    }
    let weighed = |[all, bare]: [f64; 2]| (all + f64::from(weight) * bare) / f64::from(1.0 + weight);
    let (bare, _) = peak(|cut| weighed(mean(curves, [common, cut])));
    let (punctuated, f1) = peak(|cut| weighed(mean(curves, [cut, bare])));
    Some(([punctuated, bare], f1))
}

/// The cut around which a score is highest, and its mean there.
fn peak(score: impl Fn(usize) -> f64) -> (usize, f64) {
    let around = |cut: usize| (cut - NEIGHBOURS..=cut + NEIGHBOURS).map(&score).sum::<f64>();
    // The best cut for F1 is near half the best F1 (Lipton et al. 2014), so cuts over 0.7 are flukes.
    let candidates =
        (2 * NEIGHBOURS..=7 * CUTS / 10).map(|cut| (cut, around(cut) / (2 * NEIGHBOURS + 1) as f64));
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default()
}
