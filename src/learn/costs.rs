//! What each mistake costs. Breaks are rare, so a learner that counts errors alike places too few.
//!
//! Classes are ordered, and each step between two has a cut: the chance of "this class or a stronger one"
//! above which the step is worth taking. For calibrated chances, the cut that maximises F1 is half of
//! that F1 (Lipton et al. 2014).

use crate::text::Label;

/// The cost of each pair of true and predicted class.
#[derive(Clone, Debug, PartialEq)]
pub struct Costs {
    /// For each class, the cut on the step up to it; empty where every error costs 1.
    cuts: Vec<f64>,
    classes: usize,
    matrix: Vec<f64>,
}

/// A wrong tone costs this share of a wrong level.
const TONE: f64 = 0.25;

impl Costs {
    /// Every error costs 1, as in the learners' original forms.
    pub fn equal(classes: usize) -> Costs {
        let matrix = (0..classes * classes).map(|cell| f64::from(cell / classes != cell % classes));
        Costs { cuts: Vec::new(), classes, matrix: matrix.collect() }
    }

    /// Costs for the best F1 at each level, from held-out chances that are roughly calibrated.
    pub(super) fn from_f1(classes: &[Label], chances: &[Vec<f64>], gold: &[u8]) -> Costs {
        Costs::from_cuts(classes, |class| (best_cut(chances, gold, class).1 / 2.0).clamp(0.05, 0.5))
    }

    /// Costs for the best F1 at each level, from chances that need only be in the right order.
    pub(super) fn from_ranking(classes: &[Label], chances: &[Vec<f64>], gold: &[u8]) -> Costs {
        Costs::from_cuts(classes, |class| best_cut(chances, gold, class).0)
    }

    fn from_cuts(classes: &[Label], cut: impl Fn(usize) -> f64) -> Costs {
        let k = classes.len();
        let is_level = |class: usize| class > 0 && classes[class].level != classes[class - 1].level;
        let cuts: Vec<f64> = (0..k).map(|class| if is_level(class) { cut(class) } else { 0.5 }).collect();
        let cost = |gold: usize, guess: usize| -> f64 {
            let steps = gold.min(guess) + 1..=gold.max(guess);
            let price = |step: usize| if guess > gold { cuts[step] } else { 1.0 - cuts[step] };
            steps.map(|step| 2.0 * price(step) * if is_level(step) { 1.0 } else { TONE }).sum()
        };
        let matrix = (0..k * k).map(|cell| cost(cell / k, cell % k)).collect();
        Costs { cuts, classes: k, matrix }
    }

    /// Whether a near miss costs less than a far one.
    pub(super) fn is_ordered(&self) -> bool {
        !self.cuts.is_empty()
    }

    /// How many false breaks one missed break of this class is worth.
    pub fn weight(&self, class: usize) -> f64 {
        self.cuts.get(class).map_or(1.0, |cut| (1.0 - cut) / cut)
    }

    pub(super) fn of(&self, gold: usize, guess: usize) -> f64 {
        self.matrix[gold * self.classes + guess]
    }

    /// What it costs to call rows with these class counts `guess`.
    pub(super) fn total(&self, counts: &[f64], guess: usize) -> f64 {
        counts.iter().enumerate().map(|(gold, n)| n * self.of(gold, guess)).sum()
    }

    /// The cheapest class for rows with these counts or chances; the weakest among equals.
    pub(super) fn decide(&self, counts: &[f64]) -> u8 {
        let by_cost = |&a: &usize, &b: &usize| self.total(counts, a).total_cmp(&self.total(counts, b));
        (0..self.classes).min_by(by_cost).unwrap_or(0) as u8
    }
}

/// The cut on the chance of `class` or more that gives the best F1, and that F1 as a fraction.
fn best_cut(chances: &[Vec<f64>], gold: &[u8], class: usize) -> (f64, f64) {
    let pair =
        |(chances, &gold): (&Vec<f64>, &u8)| (chances[class..].iter().sum(), usize::from(gold) >= class);
    let mut ranking: Vec<(f64, bool)> = chances.iter().zip(gold).map(pair).collect();
    ranking.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let wanted = ranking.iter().filter(|(_, is_break)| *is_break).count() as f64;
    if wanted == 0.0 {
        return (0.5, 1.0);
    }
    let (mut hits, mut best) = (0.0, (0.5, 0.0));
    for (index, &(chance, is_break)) in ranking.iter().enumerate() {
        hits += f64::from(is_break);
        let next = ranking.get(index + 1).map_or(0.0, |next| next.0);
        let f1 = 2.0 * hits / (wanted + (index + 1) as f64);
        if next < chance && f1 > best.1 {
            best = (f64::midpoint(chance, next), f1);
        }
    }
    best
}
