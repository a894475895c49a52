//! A network's weights, and the encoder that all networks share.

use ndarray::s;

use super::Matrix;
use super::dense::{self, Dense};
use super::lstm::{Batch, Lstm, Trace};
use super::noise::{Dropped, Noise};
use super::table::{Embedded, Table};
use super::weights::Weights;
use crate::nn::{BiLstm, Encoder, Keys, Linear, Morphemes};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    pub embedding: usize,
    /// The width of the first and last morphemes' own embeddings, or 0 for none.
    pub morphemes: usize,
    /// The most rows in a table.
    pub rows: usize,
    pub hidden: usize,
    pub layers: usize,
}

#[derive(Clone, Debug)]
pub struct Network {
    /// The embeddings that a position sums, then those of its morphemes if the shape has them.
    pub tables: Vec<Table>,
    /// Every other weight. Layers hold places in this list, and gradients have the same layout.
    pub weights: Weights,
    layers: Vec<[Lstm; 2]>,
}

/// What the encoder's forward pass leaves for the backward one.
pub struct Pass {
    embedded: Vec<Embedded>,
    /// Each layer's input, the dropout on it, and its two directions.
    layers: Vec<(Matrix, Dropped, [Trace; 2])>,
    dropped: Dropped,
}

impl Network {
    /// Random weights, with embeddings for the commonest keys of the examples.
    pub fn new<'a>(examples: impl Iterator<Item = &'a Keys> + Clone, shape: Shape, seed: u64) -> Network {
        let (mut weights, noise) = (Weights::default(), &mut Noise::new(seed, 0.0));
        let layer = |n| {
            let inputs = if n == 0 { shape.embedding + 2 * shape.morphemes } else { 2 * shape.hidden };
            [false, true].map(|backward| Lstm::new(&mut weights, noise, inputs, shape.hidden, backward))
        };
        let layers = (0..shape.layers).map(layer).collect();
        let summed = examples.clone().flat_map(|example| &example.keys);
        let mut tables = vec![Table::new(summed, shape.rows, shape.embedding, noise)];
        if shape.morphemes > 0 {
            let morphemes = examples.flat_map(|example| example.morphemes.as_flattened());
            tables.push(Table::new(morphemes, shape.rows, shape.morphemes, noise));
        }
        Network { tables, weights, layers }
    }

    /// A trained encoder, with room in each table for up to `more` new keys from the examples.
    pub fn restored<'a>(
        encoder: &Encoder,
        examples: impl Iterator<Item = &'a Keys> + Clone,
        more: usize,
    ) -> Network {
        let summed = examples.clone().flat_map(|example| &example.keys);
        let mut tables = vec![Table::restored(&encoder.embedding, summed, more)];
        let morphemes = examples.flat_map(|example| example.morphemes.as_flattened());
        tables.extend(encoder.morphemes.as_ref().map(|own| Table::restored(own.table(), morphemes, more)));
        let mut weights = Weights::default();
        let layer = |(n, layer): (usize, &BiLstm)| {
            [0, 1].map(|side| {
                let own = encoder.morphemes.iter().filter(|_| n == 0).flat_map(|own| own.products(side));
                let input: Vec<&Linear> = [&layer.input[side]].into_iter().chain(own).collect();
                Lstm {
                    input: Dense::restored(&mut weights, &input),
                    recurrent: Dense::restored(&mut weights, &[&layer.recurrent[side]]),
                    backward: side == 1,
                }
            })
        };
        let layers = encoder.layers.iter().enumerate().map(layer).collect();
        Network { tables, weights, layers }
    }

    pub fn quantised(&self) -> Result<Encoder, String> {
        let (weights, summed) = (&self.weights, self.tables[0].weights.ncols());
        let layer = |(n, sides): (usize, &[Lstm; 2])| {
            let inputs = 0..if n == 0 { summed } else { sides[0].input.matrix(weights).nrows() };
            Ok(BiLstm {
                input: both(|side| sides[side].input.quantised_part(weights, inputs.clone()))?,
                recurrent: both(|side| sides[side].recurrent.quantised(weights))?,
            })
        };
        let morphemes = |table: &Table| {
            let width = table.weights.ncols();
            let part = |side: usize, end: usize| {
                let start = summed + end * width;
                self.layers[0][side].input.quantised_part(weights, start..start + width)
            };
            Ok::<_, String>(Morphemes::new(table.quantised(), both(|side| both(|end| part(side, end)))?))
        };
        Ok(Encoder {
            embedding: self.tables[0].quantised(),
            morphemes: self.tables.get(1).map(morphemes).transpose()?,
            layers: self.layers.iter().enumerate().map(layer).collect::<Result<_, String>>()?,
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
        examples: impl Iterator<Item = &'a Keys> + Clone,
        noise: &mut Noise,
    ) -> (Matrix, Pass) {
        let mut embedded = vec![self.tables[0].forward(examples.clone().flat_map(Keys::positions), noise)];
        let morphemes = examples.flat_map(|example| example.morphemes.as_flattened().chunks(1));
        embedded.extend(self.tables.get(1).map(|table| table.forward(morphemes, noise)));
        let mut x = dense::side_by_side(embedded.iter().map(|table| &table.values), batch.rows());
        let mut layers = Vec::new();
        for sides in &self.layers {
            let dropped = noise.drop(&mut x);
            let [(left, first), (right, second)] =
                at_once(*sides, |side| side.forward(&self.weights, batch, &x));
            let (states, traces) =
                (dense::side_by_side([&left, &right].into_iter(), batch.rows()), [first, second]);
            layers.push((std::mem::replace(&mut x, states), dropped, traces));
        }
        let dropped = noise.drop(&mut x);
        (x, Pass { embedded, layers, dropped })
    }

    /// Adds to the layers' gradients, and gives those of each table's sums.
    pub(super) fn backward(
        &self,
        gradients: &mut [Matrix],
        batch: &Batch,
        mut pass: Pass,
        mut dy: Matrix,
    ) -> Vec<Embedded> {
        pass.dropped.apply(&mut dy);
        for (sides, (x, dropped, traces)) in self.layers.iter().zip(pass.layers).rev() {
            let (mut dx, x) = (Matrix::zeros(x.raw_dim()), self.weights.arithmetic().pack(x.view()));
            let [first, second] = traces;
            let blames = at_once([(sides[0], first), (sides[1], second)], |(side, trace)| {
                (side, side.backward(&self.weights, batch, trace, &dy))
            });
            rayon::join(
                || blames.iter().for_each(|(side, blame)| side.learn(&self.weights, gradients, &x, blame)),
                || blames.iter().for_each(|(side, blame)| side.pass_back(&self.weights, blame, &mut dx)),
            );
            dropped.apply(&mut dx);
            dy = dx;
        }
        let mut start = 0;
        for Embedded { values, .. } in &mut pass.embedded {
            let width = values.len() / batch.rows().max(1);
            dense::tanh_backward(values, dy.slice(s![.., start..start + width]));
            start += width;
        }
        pass.embedded
    }
}

/// Works on both directions. A core that has finished its own shards can take one of them.
fn at_once<A: Send, B: Send>([first, second]: [A; 2], work: impl Fn(A) -> B + Sync) -> [B; 2] {
    rayon::join(|| work(first), || work(second)).into()
}

fn both<T>(make: impl Fn(usize) -> Result<T, String>) -> Result<[T; 2], String> {
    Ok([make(0)?, make(1)?])
}
