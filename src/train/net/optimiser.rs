//! Moves weights down their gradients: Adam (Kingma and Ba 2015) for the layers, and for embeddings an
//! Adagrad (Duchi et al. 2011) with one sum a row, which touches only the rows in a batch.

use rayon::prelude::*;

use super::dense::{add, row, row_mut, values, values_mut};
use super::table::Embedded;
use super::{Matrix, Network};
use crate::nn::Cpu;

const DECAYS: (f32, f32) = (0.9, 0.98);
/// The longest gradient of the layers, for each position of the batch, that is taken as it is.
const CLIP: f32 = 2.0;
/// How much faster than the layers the embeddings learn.
const EMBEDDING_PACE: f32 = 25.0;

pub struct Optimiser {
    steps: i32,
    /// For each matrix, the running means of its gradients and of their squares.
    moments: Vec<(Matrix, Matrix)>,
    tables: Vec<Adagrad>,
}

struct Adagrad {
    squares: Vec<f32>,
    /// Where each row's gradient is in `pending`, while a step gathers them.
    places: Vec<Option<u32>>,
    touched: Vec<usize>,
    pending: Vec<f32>,
}

/// A gradient of zero for each of a network's `weights`.
pub fn zeros(network: &Network) -> Vec<Matrix> {
    network.weights.iter().map(|weights| Matrix::zeros(weights.raw_dim())).collect()
}

impl Optimiser {
    pub fn new(network: &Network) -> Optimiser {
        let table = |rows: usize| Adagrad {
            // Starting above zero keeps a rare row from leaping at its first, faint gradient.
            squares: vec![1e-3; rows],
            places: vec![None; rows],
            touched: Vec::new(),
            pending: Vec::new(),
        };
        Optimiser {
            steps: 0,
            moments: zeros(network).into_iter().zip(zeros(network)).collect(),
            tables: network.tables.iter().map(|known| table(known.weights.nrows())).collect(),
        }
    }

    /// Takes one step. Each shard has gradients of the layers and of each table, summed over its positions.
    pub fn step(
        &mut self,
        network: &mut Network,
        (layers, embedded): (Vec<Vec<Matrix>>, &[Vec<Embedded>]),
        positions: usize,
        pace: f32,
    ) {
        self.steps += 1;
        let unbiased = pace * (1.0 - DECAYS.1.powi(self.steps)).sqrt() / (1.0 - DECAYS.0.powi(self.steps));
        let tables = self.tables.par_iter_mut().zip(&mut network.tables).enumerate();
        rayon::join(
            || move_layers(&mut network.weights, &mut self.moments, layers, positions as f32, unbiased),
            || {
                tables.for_each(|(n, (state, table))| {
                    let shards = embedded.iter().map(|shard| &shard[n]);
                    Cpu::default().vectorise(
                        #[inline(always)]
                        || state.step(&mut table.weights, shards, pace * EMBEDDING_PACE),
                    );
                })
            },
        );
    }
}

fn move_layers(
    weights: &mut [Matrix],
    moments: &mut [(Matrix, Matrix)],
    mut shards: Vec<Vec<Matrix>>,
    positions: f32,
    pace: f32,
) {
    let Some((sums, others)) = shards.split_first_mut() else { return };
    let gather = |(n, sum): (usize, &mut Matrix)| {
        Cpu::default().vectorise(
            #[inline(always)]
            || {
                for other in &*others {
                    add(values_mut(sum), values(&other[n]));
                }
                square(values(sum))
            },
        )
    };
    let squares: Vec<f32> = sums.par_iter_mut().enumerate().map(gather).collect();
    let scale = (CLIP * positions / squares.iter().sum::<f32>().sqrt()).min(1.0) / positions;
    (weights, moments, &*sums).into_par_iter().for_each(|(weights, (means, squares), gradients)| {
        let moments = values_mut(means).iter_mut().zip(values_mut(squares));
        let all = values_mut(weights).iter_mut().zip(values(gradients)).zip(moments);
        Cpu::default().vectorise(
            #[inline(always)]
            move || {
                for ((weight, gradient), (mean, square)) in all {
                    // The small terms keep idle moments from sinking into slow subnormal numbers.
                    let gradient = gradient * scale + 1e-18;
                    *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * gradient;
                    *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * (gradient * gradient + 1e-16);
                    *weight -= pace * *mean / square.sqrt();
                }
            },
        );
    });
}

impl Adagrad {
    #[inline(always)]
    fn step<'a>(&mut self, table: &mut Matrix, shards: impl Iterator<Item = &'a Embedded>, pace: f32) {
        let width = table.ncols();
        self.pending.clear();
        for shard in shards {
            for (n, rows) in shard.rows.positions().enumerate() {
                let gradient = row(&shard.values, n);
                for &key in rows {
                    if let Some(place) = self.places[key as usize] {
                        add(&mut self.pending[place as usize * width..], gradient);
                    } else {
                        self.places[key as usize] = Some(self.touched.len() as u32);
                        self.touched.push(key as usize);
                        self.pending.extend_from_slice(gradient);
                    }
                }
            }
        }
        for (key, gradient) in self.touched.drain(..).zip(self.pending.chunks_exact(width)) {
            self.places[key] = None;
            self.squares[key] += square(gradient) / width as f32;
            let step = pace / self.squares[key].sqrt();
            for (weight, gradient) in row_mut(table, key).iter_mut().zip(gradient) {
                *weight -= step * gradient;
            }
        }
    }
}

fn square(numbers: &[f32]) -> f32 {
    ndarray::aview1(numbers).dot(&ndarray::aview1(numbers))
}
