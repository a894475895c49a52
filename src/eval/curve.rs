//! Precision against recall, as the chance that a break needs goes from 1 down to 0.

use super::Counts;
use super::chart::{self, Curve};
use crate::text::Level;

const STEPS: usize = 200;
const LEVELS: [Level; 3] = [Level::Word, Level::Minor, Level::Major];

/// How many junctures with and without a break got each chance.
#[derive(Clone, Debug)]
pub struct Curves {
    /// By level, by all or bare junctures, and by chance: those without a break, and those with one.
    bins: [[Vec<[u64; 2]>; 2]; 3],
}

impl Default for Curves {
    fn default() -> Curves {
        Curves { bins: LEVELS.map(|_| [(); 2].map(|()| vec![[0; 2]; STEPS + 1])) }
    }
}

impl Curves {
    /// Counts a juncture, with its chances of level 1, 2 and 3 or more.
    pub fn add(&mut self, gold: Level, odds: [f32; 3], bare: bool) {
        for ((scopes, level), chance) in self.bins.iter_mut().zip(LEVELS).zip(odds) {
            let step = ((chance * STEPS as f32).round() as usize).min(STEPS);
            scopes[..=usize::from(bare)]
                .iter_mut()
                .for_each(|bins| bins[step][usize::from(gold >= level)] += 1);
        }
    }

    /// The counts at each cut that lets more junctures through, strictest first.
    pub fn points(&self, level: Level, bare: bool) -> Vec<Counts> {
        let Some(scopes) = LEVELS.iter().position(|&known| known == level).map(|i| &self.bins[i]) else {
            return Vec::new();
        };
        let bins = &scopes[usize::from(bare)];
        let mut counts = Counts { gold: bins.iter().map(|bin| bin[1]).sum(), ..Counts::default() };
        let passed = |&[without, with]: &[u64; 2]| {
            counts += Counts { hit: with, gold: 0, predicted: with + without };
            counts
        };
        bins.iter().rev().filter(|bin| **bin != [0, 0]).map(passed).collect()
    }

    /// The curves of these levels as SVG, each with a ring at the counts that `in_use` gives.
    pub fn svg(
        &self,
        title: &str,
        levels: &[Level],
        in_use: impl Fn(Level, bool) -> Counts,
    ) -> Result<String, chart::Error> {
        let point = |counts: &Counts| (counts.recall(), counts.precision());
        let curve = |(level, bare): (Level, bool)| Curve {
            name: format!("{} or more{}", level.name(), if bare { ", no punctuation" } else { "" }),
            points: self.points(level, bare).iter().map(point).collect(),
            marked: Some(point(&in_use(level, bare))),
        };
        let curves: Vec<Curve> =
            levels.iter().flat_map(|&level| [(level, false), (level, true)]).map(curve).collect();
        chart::curves(title, "Recall (%)", "Precision (%)", &curves)
    }
}
