//! Judging features without a learner (Zervas 2013, section 5): information gain, and the
//! correlation-based subset (Hall 1999).

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Sample;
use super::discrete::Discrete;
use super::histogram::bits;

/// What one feature tells about the label.
#[derive(Clone, Debug, Serialize)]
pub struct Ranked {
    pub feature: String,
    /// In bits a juncture. It flatters a feature with many values.
    pub gain: f64,
    /// The gain as a share of the feature's and the label's own entropy, from 0 to 1.
    pub symmetric_uncertainty: f64,
    pub values: usize,
}

/// Features that tell much about the label and little about each other.
#[derive(Clone, Debug, Serialize)]
pub struct Subset {
    /// In the order in which they were added.
    pub features: Vec<String>,
    pub merit: f64,
}

/// A sample's columns as discrete variables.
pub struct Variables {
    names: Vec<String>,
    features: Vec<Variable>,
    label: Variable,
}

struct Variable {
    values: Vec<u16>,
    bins: usize,
    entropy: f64,
}

impl Variable {
    fn new(values: Vec<u16>, bins: usize) -> Variable {
        let mut counts = vec![0.0; bins];
        values.iter().for_each(|&value| counts[usize::from(value)] += 1.0);
        Variable { entropy: bits(counts) / values.len().max(1) as f64, values, bins }
    }

    /// The mutual information of two variables.
    fn shared(&self, other: &Variable) -> f64 {
        let pairs = self.values.iter().zip(&other.values);
        let cells = pairs.map(|(&a, &b)| usize::from(a) * other.bins + usize::from(b));
        let joint = if self.bins * other.bins <= 1 << 20 {
            let mut counts = vec![0.0; self.bins * other.bins];
            cells.for_each(|cell| counts[cell] += 1.0);
            bits(counts)
        } else {
            let mut counts = FxHashMap::default();
            cells.for_each(|cell| *counts.entry(cell).or_insert(0.0) += 1.0);
            bits(counts.into_values())
        };
        (self.entropy + other.entropy - joint / self.values.len().max(1) as f64).max(0.0)
    }

    fn correlation(&self, other: &Variable) -> f64 {
        2.0 * self.shared(other) / (self.entropy + other.entropy).max(1e-12)
    }
}

impl Variables {
    pub fn new(sample: &Sample) -> Variables {
        let variable = |column| {
            let values = Discrete::new(sample, column);
            Variable::new(values.of(&sample.rows), values.bins)
        };
        let (names, features) =
            sample.plain_columns().map(|(_, c)| (c.feature.expression.clone(), variable(c))).unzip();
        let gold = sample.rows.iter().map(|&row| sample.table.class(row) as u16).collect();
        Variables { names, features, label: Variable::new(gold, sample.table.classes.len()) }
    }

    /// Every feature, the most informative first.
    pub fn ranking(&self) -> Vec<Ranked> {
        let ranked = |(name, feature): (&String, &Variable)| Ranked {
            feature: name.clone(),
            gain: feature.shared(&self.label),
            symmetric_uncertainty: feature.correlation(&self.label),
            values: feature.bins,
        };
        let mut ranking: Vec<Ranked> = self.names.iter().zip(&self.features).map(ranked).collect();
        ranking.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        ranking
    }

    /// The subset of the highest merit, by a forward search that gives up after five steps without gain.
    pub fn subset(&self) -> Subset {
        let relevance: Vec<f64> = self.features.iter().map(|f| f.correlation(&self.label)).collect();
        // Each candidate with its summed correlation to the features chosen so far.
        let mut candidates: Vec<(usize, f64)> = (0..relevance.len()).map(|index| (index, 0.0)).collect();
        candidates.retain(|&(index, _)| relevance[index] > 0.0);
        let (mut chosen, mut best) = (Vec::new(), (0, 0.0));
        let (mut relevant, mut redundant) = (0.0, 0.0);
        while chosen.len() < best.0 + 5 {
            let size = (chosen.len() + 1) as f64;
            let merit = |&(index, overlap): &(usize, f64)| {
                (relevant + relevance[index]) / f64::sqrt(size + 2.0 * (redundant + overlap))
            };
            let merits = candidates.iter().map(merit).enumerate().rev();
            let Some((position, merit)) = merits.max_by(|a, b| a.1.total_cmp(&b.1)) else { break };
            let (index, overlap) = candidates.remove(position);
            (relevant, redundant) = (relevant + relevance[index], redundant + overlap);
            chosen.push(self.names[index].clone());
            if merit > best.1 {
                best = (chosen.len(), merit);
            }
            for (other, overlap) in &mut candidates {
                *overlap += self.features[*other].correlation(&self.features[index]);
            }
        }
        chosen.truncate(best.0);
        Subset { features: chosen, merit: best.1 }
    }
}
