//! A network's weights, and the encoder that all networks share.

use rand::RngExt;
use rustc_hash::FxHashMap;

use super::Matrix;
use super::dense::{self, Dense, add, row, row_mut};
use super::lstm::{Batch, Lstm, Trace};
use super::noise::{Dropped, Noise};
use crate::nn::{BiLstm, Cpu, Embedding, Encoder, Key, Keys};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub embedding: usize,
    pub hidden: usize,
    pub layers: usize,
}

/// The keys that have a row of embeddings.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    keys: Vec<Key>,
    rows: FxHashMap<Key, u32>,
    /// How often training hides each row, so that the network learns to do without rare ones.
    rarity: Vec<f32>,
}

impl Vocabulary {
    /// `known`, then the commonest keys of the examples, up to `most` in all. A key met once is left out.
    pub fn new<'a>(known: &[Key], examples: impl Iterator<Item = &'a Keys>, most: usize) -> Vocabulary {
        let mut counts = FxHashMap::<Key, u32>::default();
        examples.flat_map(|example| &example.keys).for_each(|&key| *counts.entry(key).or_default() += 1);
        known.iter().for_each(|key| _ = counts.remove(key));
        let mut common: Vec<(Key, u32)> = counts.into_iter().filter(|&(_, count)| count > 1).collect();
        common.sort_unstable_by_key(|&(key, count)| (std::cmp::Reverse(count), key));
        common.truncate(most.saturating_sub(known.len()));
        let entries = known.iter().map(|&key| (key, u32::MAX)).chain(common);
        let (keys, rarity): (Vec<Key>, _) =
            entries.map(|(key, count)| (key, 1.0 / (1.0 + count as f32))).unzip();
        Vocabulary { rows: keys.iter().copied().zip(0..).collect(), keys, rarity }
    }

    pub fn row(&self, key: Key) -> Option<usize> {
        self.rows.get(&key).map(|&row| row as usize)
    }
}

#[derive(Clone, Debug)]
pub struct Network {
    pub vocabulary: std::sync::Arc<Vocabulary>,
    pub embedding: Matrix,
    /// Every other weight. Layers hold places in this list, and gradients have the same layout.
    pub weights: Vec<Matrix>,
    layers: Vec<[Lstm; 2]>,
}

/// What the encoder's forward pass leaves for the backward one.
pub struct Pass {
    /// The embedding rows that each position summed.
    rows: Keys,
    embedded: Matrix,
    /// Each layer's input, the dropout on it, and its two directions.
    layers: Vec<(Matrix, Dropped, [Trace; 2])>,
    dropped: Dropped,
}

/// The gradient of each position's sum of embeddings, and the rows in that sum.
pub struct Embedded {
    pub rows: Keys,
    pub gradients: Matrix,
}

impl Network {
    pub fn new(vocabulary: Vocabulary, shape: Shape, seed: u64) -> Network {
        let (mut weights, noise) = (Vec::new(), &mut Noise::new(seed, 0.0));
        let layer = |n| {
            let inputs = if n == 0 { shape.embedding } else { 2 * shape.hidden };
            [false, true].map(|backward| Lstm::new(&mut weights, noise, inputs, shape.hidden, backward))
        };
        let layers = (0..shape.layers).map(layer).collect();
        let embedding = noise.uniform(vocabulary.keys.len(), shape.embedding, 0.05);
        Network { vocabulary: vocabulary.into(), embedding, weights, layers }
    }

    /// A trained encoder, with room for up to `more` new keys from the examples.
    pub fn restored<'a>(encoder: &Encoder, examples: impl Iterator<Item = &'a Keys>, more: usize) -> Network {
        let (keys, rows) = encoder.embedding.dequantised();
        let vocabulary = Vocabulary::new(&keys, examples, keys.len() + more);
        let mut embedding = Matrix::zeros((vocabulary.keys.len(), encoder.embedding.width()));
        dense::values_mut(&mut embedding)[..rows.len()].copy_from_slice(&rows);
        let mut weights = Vec::new();
        let layer = |layer: &BiLstm| {
            [0, 1].map(|side| Lstm {
                input: Dense::restored(&mut weights, &layer.input[side]),
                recurrent: Dense::restored(&mut weights, &layer.recurrent[side]),
                backward: side == 1,
            })
        };
        let layers = encoder.layers.iter().map(layer).collect();
        Network { vocabulary: vocabulary.into(), embedding, weights, layers }
    }

    pub fn quantised(&self) -> Result<Encoder, String> {
        let both = |sides: [Dense; 2]| {
            Ok::<_, String>([sides[0].quantised(&self.weights)?, sides[1].quantised(&self.weights)?])
        };
        let layer = |sides: &[Lstm; 2]| {
            Ok(BiLstm {
                input: both(sides.map(|side| side.input))?,
                recurrent: both(sides.map(|side| side.recurrent))?,
            })
        };
        Ok(Encoder {
            embedding: Embedding::new(
                &self.vocabulary.keys,
                dense::values(&self.embedding),
                self.embedding.ncols(),
            ),
            layers: self.layers.iter().map(layer).collect::<Result<_, String>>()?,
        })
    }

    /// The length of each position's row of states.
    pub fn width(&self) -> usize {
        self.layers.last().map_or(0, |sides| 2 * sides[0].hidden(&self.weights))
    }

    /// The states of each position of the batch.
    pub(super) fn forward<'a>(
        &self,
        batch: &Batch,
        examples: impl Iterator<Item = &'a Keys>,
        noise: &mut Noise,
    ) -> (Matrix, Pass) {
        let rows = self.look_up(examples, noise);
        let mut sums = Matrix::zeros((batch.rows(), self.embedding.ncols()));
        Cpu::default().vectorise(
            #[inline(always)]
            || {
                for (n, rows) in rows.positions().enumerate() {
                    let sum = row_mut(&mut sums, n);
                    for &key in rows {
                        add(sum, row(&self.embedding, key as usize));
                    }
                }
            },
        );
        let embedded = dense::tanh(sums);
        let mut x = embedded.clone();
        let mut layers = Vec::new();
        for sides in &self.layers {
            let dropped = noise.drop(&mut x);
            let mut states = Matrix::zeros((batch.rows(), 2 * sides[0].hidden(&self.weights)));
            let traces = sides.map(|side| side.forward(&self.weights, batch, &x, &mut states));
            layers.push((std::mem::replace(&mut x, states), dropped, traces));
        }
        let dropped = noise.drop(&mut x);
        (x, Pass { rows, embedded, layers, dropped })
    }

    pub(super) fn backward(
        &self,
        gradients: &mut [Matrix],
        batch: &Batch,
        pass: Pass,
        mut dy: Matrix,
    ) -> Embedded {
        pass.dropped.apply(&mut dy);
        for (sides, (x, dropped, [forward, backward])) in self.layers.iter().zip(pass.layers).rev() {
            dy = sides[0].backward((&self.weights, gradients), batch, &x, forward, &dy)
                + sides[1].backward((&self.weights, gradients), batch, &x, backward, &dy);
            dropped.apply(&mut dy);
        }
        dense::tanh_backward(&pass.embedded, &mut dy);
        Embedded { rows: pass.rows, gradients: dy }
    }

    fn look_up<'a>(&self, examples: impl Iterator<Item = &'a Keys>, noise: &mut Noise) -> Keys {
        let mut rows = Keys::default();
        for keys in examples.flat_map(Keys::positions) {
            for row in keys.iter().filter_map(|&key| self.vocabulary.row(key)) {
                let hidden = noise.dropout / 2.0 + self.vocabulary.rarity[row];
                if noise.dropout == 0.0 || noise.rng.random::<f32>() >= hidden {
                    rows.keys.push(row as u32);
                }
            }
            rows.end();
        }
        rows
    }
}
