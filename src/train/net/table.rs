//! A table of embeddings as training moves it.

use std::sync::Arc;

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::Matrix;
use super::dense::{self, add, row, row_mut};
use super::noise::Noise;
use crate::nn::{Cpu, Embedding, Key, Keys};

/// The keys that have a row of embeddings, commonest first.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    keys: Vec<Key>,
    /// Each key's row, and how often training hides it, so that the network learns to do without rare ones.
    rows: FxHashMap<Key, (u32, f32)>,
}

impl Vocabulary {
    /// `known`, then the commonest of `met`, up to `most` in all. A key met once is left out.
    fn new<'a>(known: &[Key], met: impl Iterator<Item = &'a Key>, most: usize) -> Vocabulary {
        let mut counts = FxHashMap::<Key, u32>::default();
        met.for_each(|&key| *counts.entry(key).or_default() += 1);
        known.iter().for_each(|key| _ = counts.remove(key));
        let mut common: Vec<(Key, u32)> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
        common.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));
        common.truncate(most.saturating_sub(known.len()));
        let entries = known.iter().map(|&key| (key, u32::MAX)).chain(common).zip(0..);
        let (keys, rows) =
            entries.map(|((key, count), n)| (key, (key, (n, 1.0 / (1.0 + count as f32))))).unzip();
        Vocabulary { keys, rows }
    }

    pub fn row(&self, key: Key) -> Option<usize> {
        self.rows.get(&key).map(|&(row, _)| row as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub vocabulary: Arc<Vocabulary>,
    pub weights: Matrix,
}

/// Bags of a table's rows, and a row of numbers for each bag: its activations, or their gradients.
pub struct Embedded {
    pub rows: Keys,
    pub values: Matrix,
}

impl Table {
    /// Random rows for the commonest of the keys.
    pub fn new<'a>(
        met: impl Iterator<Item = &'a Key>,
        rows: usize,
        width: usize,
        noise: &mut Noise,
    ) -> Table {
        let vocabulary = Vocabulary::new(&[], met, rows);
        Table { weights: noise.uniform(vocabulary.keys.len(), width, 0.05), vocabulary: vocabulary.into() }
    }

    /// A trained table, with rows of zeros for up to `more` new keys.
    pub fn restored<'a>(trained: &Embedding, met: impl Iterator<Item = &'a Key>, more: usize) -> Table {
        let (keys, rows) = trained.dequantised();
        let vocabulary = Vocabulary::new(&keys, met, keys.len() + more);
        let mut weights = Matrix::zeros((vocabulary.keys.len(), trained.width()));
        dense::values_mut(&mut weights)[..rows.len()].copy_from_slice(&rows);
        Table { vocabulary: vocabulary.into(), weights }
    }

    pub fn quantised(&self) -> Embedding {
        Embedding::new(&self.vocabulary.keys, dense::values(&self.weights), self.weights.ncols())
    }

    /// `tanh` of the sum of each bag's rows.
    pub(super) fn forward<'a>(&self, bags: impl Iterator<Item = &'a [Key]>, noise: &mut Noise) -> Embedded {
        let mut rows = Keys::default();
        for bag in bags {
            // Keeping a row without a branch on the dice lets the lookups overlap.
            let mut kept = rows.keys.len();
            rows.keys.resize(kept + bag.len(), 0);
            for &(row, rarity) in bag.iter().filter_map(|key| self.vocabulary.rows.get(key)) {
                let hidden = if noise.dropout == 0.0 { 0.0 } else { noise.dropout / 2.0 + rarity };
                rows.keys[kept] = row;
                kept += usize::from(noise.rng.random::<f32>() >= hidden);
            }
            rows.keys.truncate(kept);
            rows.end();
        }
        let mut sums = Matrix::zeros((rows.len(), self.weights.ncols()));
        Cpu::default().vectorise(
            #[inline(always)]
            || {
                for (n, rows) in rows.positions().enumerate() {
                    let sum = row_mut(&mut sums, n);
                    for &key in rows {
                        add(sum, row(&self.weights, key as usize));
                    }
                }
            },
        );
        Embedded { rows, values: dense::tanh(sums) }
    }
}
