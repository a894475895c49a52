//! How well labellers agree (Kim et al. 2021, section 3.3).

use std::collections::BTreeMap;

use serde::Serialize;

use super::junctures::context;
use super::panel::Votes;
use super::{Class, Panel, Scale};
use crate::corpus::Offsets;

/// Agreement on one scale. Shares run from 0 to 1.
#[derive(Clone, Debug, Serialize)]
pub struct Agreement {
    /// The junctures with two labels or more.
    pub junctures: usize,
    /// The share of pairs of labellers, juncture by juncture, who gave the same label.
    pub pairwise: f64,
    /// Fleiss's kappa. There is none where only one label was ever given.
    pub kappa: Option<f64>,
    pub cumulative: Vec<Cumulative>,
    pub labellers: Vec<LabellerScore>,
}

/// The share of junctures at which all but `dissenting` labellers, or more, agree.
#[derive(Clone, Debug, Serialize)]
pub struct Cumulative {
    pub dissenting: usize,
    /// How many that leaves, where every juncture has as many labellers.
    pub at_least: Option<usize>,
    pub rate: f64,
}

/// One labeller against the label that more than half gave.
#[derive(Clone, Debug, Serialize)]
pub struct LabellerScore {
    pub name: String,
    /// Those of the labeller's junctures that have such a label.
    pub junctures: usize,
    pub accuracy: Option<f64>,
}

/// A juncture on which labellers differ.
#[derive(Clone, Debug, Serialize)]
pub struct Dispute {
    pub id: String,
    pub at: usize,
    /// The words around it, with `_` at the juncture.
    pub context: String,
    pub pairwise: f64,
    /// Who gave each label.
    pub votes: BTreeMap<String, Vec<String>>,
}

fn pairs(labellers: usize) -> usize {
    labellers * labellers.saturating_sub(1) / 2
}

impl Votes {
    /// Who gave each class.
    fn camps(&self, scale: Scale) -> BTreeMap<Class, Vec<usize>> {
        let mut camps: BTreeMap<Class, Vec<usize>> = BTreeMap::new();
        for (labeller, label) in &self.labels {
            camps.entry(scale.class(&Some(label).into())).or_default().push(*labeller);
        }
        camps
    }
}

impl Panel {
    pub fn agreement(&self, scale: Scale) -> Agreement {
        let votes =
            || self.texts.iter().flat_map(|text| &text.junctures).filter(|votes| votes.labels.len() > 1);
        let sizes = || votes().map(|votes| votes.labels.len());
        let (fewest, most) = (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0));
        let (mut agreeing, mut given) = (0, BTreeMap::<Class, usize>::new());
        let mut by_dissent = vec![0; most];
        // For each labeller: the junctures with a majority, and those at which they are in it.
        let mut record = vec![(0, 0); self.labellers.len()];
        for votes in votes() {
            let camps = votes.camps(scale);
            let largest = camps.values().map(Vec::len).max().unwrap_or(0);
            by_dissent[votes.labels.len() - largest] += 1;
            for (class, camp) in camps {
                agreeing += pairs(camp.len());
                *given.entry(class).or_default() += camp.len();
                for &labeller in camp.iter().filter(|_| 2 * largest > votes.labels.len()) {
                    record[labeller].0 += 1;
                    record[labeller].1 += usize::from(camp.len() == largest);
                }
            }
        }
        let share = |part: usize, whole: usize| part as f64 / whole.max(1) as f64;
        let (junctures, labels) = (votes().count(), sizes().sum());
        let pairwise = share(agreeing, sizes().map(pairs).sum());
        let by_chance: f64 = given.values().map(|&count| share(count, labels).powi(2)).sum();
        let cumulative = |dissenting: usize| Cumulative {
            dissenting,
            at_least: (fewest == most).then(|| most - dissenting),
            rate: share(by_dissent[..=dissenting].iter().sum(), junctures),
        };
        let score = |(name, (junctures, right)): (&String, (usize, usize))| LabellerScore {
            name: name.clone(),
            junctures,
            accuracy: (junctures > 0).then(|| share(right, junctures)),
        };
        Agreement {
            junctures,
            pairwise,
            kappa: (given.len() > 1).then(|| (pairwise - by_chance) / (1.0 - by_chance)),
            cumulative: (0..most.div_ceil(2)).map(cumulative).collect(),
            labellers: self.labellers.iter().zip(record).map(score).collect(),
        }
    }

    /// The `count` junctures with the least agreement; of equals, those whose levels lie furthest apart.
    pub fn disputes(&self, count: usize) -> Vec<Dispute> {
        let mut disputed = Vec::new();
        for text in &self.texts {
            for votes in &text.junctures {
                let camps = votes.camps(Scale::Six);
                let agreeing: usize = camps.values().map(|camp| pairs(camp.len())).sum();
                let levels = || camps.keys().map(|class| class.level as u8);
                let distance = levels().max().unwrap_or(0) - levels().min().unwrap_or(0);
                if camps.len() > 1 {
                    disputed.push((
                        agreeing as f64 / pairs(votes.labels.len()) as f64,
                        distance,
                        text,
                        votes,
                    ));
                }
            }
        }
        disputed.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let names = |(class, camp): (Class, Vec<usize>)| {
            (class.to_string(), camp.iter().map(|&i| self.labellers[i].clone()).collect())
        };
        let disputes = disputed.into_iter().take(count).map(|(pairwise, _, text, votes)| Dispute {
            id: text.utterance.name(),
            at: votes.at,
            context: context(
                &text.utterance.text,
                Offsets::new(&text.utterance.text).to_point(votes.at).bytes,
            ),
            pairwise,
            votes: votes.camps(Scale::Six).into_iter().map(names).collect(),
        });
        disputes.collect()
    }
}
