//! Moves weights down their gradients: Adam (Kingma and Ba 2015) for the layers, and for embeddings an
//! Adagrad (Duchi et al. 2011) with one sum a row, which touches only the rows in a batch.

use super::dense::{add, row, row_mut, values, values_mut};
use super::trunk::Embedded;
use super::{Matrix, Network};
use crate::nn::Cpu;

const DECAYS: (f32, f32) = (0.9, 0.98);
/// The longest gradient of the layers, for each position of the batch, that is taken as it is.
const CLIP: f32 = 2.0;
/// How much faster than the layers the embeddings learn.
const EMBEDDING_PACE: f32 = 25.0;

pub struct Optimiser {
    steps: i32,
    means: Vec<Matrix>,
    squares: Vec<Matrix>,
    /// The embeddings' gradients, all zero between steps.
    pending: Matrix,
    is_pending: Vec<bool>,
    row_squares: Vec<f32>,
}

/// A gradient of zero for each of a network's `weights`.
pub fn zeros(network: &Network) -> Vec<Matrix> {
    network.weights.iter().map(|weights| Matrix::zeros(weights.raw_dim())).collect()
}

impl Optimiser {
    pub fn new(network: &Network) -> Optimiser {
        let rows = network.embedding.nrows();
        Optimiser {
            steps: 0,
            means: zeros(network),
            squares: zeros(network),
            pending: Matrix::zeros(network.embedding.raw_dim()),
            is_pending: vec![false; rows],
            // Starting above zero keeps a rare row from leaping at its first, faint gradient.
            row_squares: vec![1e-3; rows],
        }
    }

    /// Takes one step. The gradients are sums over `embedded`'s positions.
    pub fn step(&mut self, network: &mut Network, gradients: &[Matrix], embedded: &[Embedded], pace: f32) {
        self.steps += 1;
        let positions = embedded.iter().map(|shard| shard.rows.len()).sum::<usize>() as f32;
        let square =
            |gradient: &Matrix| ndarray::aview1(values(gradient)).dot(&ndarray::aview1(values(gradient)));
        let length = gradients.iter().map(square).sum::<f32>().sqrt() / positions;
        let scale = (CLIP / length).min(1.0) / positions;
        Cpu::default().vectorise(
            #[inline(always)]
            || {
                self.move_layers(network, gradients, scale, pace);
                self.move_embeddings(network, embedded, pace * EMBEDDING_PACE);
            },
        );
    }

    #[inline(always)]
    fn move_layers(&mut self, network: &mut Network, gradients: &[Matrix], scale: f32, pace: f32) {
        let pace = pace * (1.0 - DECAYS.1.powi(self.steps)).sqrt() / (1.0 - DECAYS.0.powi(self.steps));
        for (n, weights) in network.weights.iter_mut().enumerate() {
            let moments = values_mut(&mut self.means[n]).iter_mut().zip(values_mut(&mut self.squares[n]));
            for ((weight, gradient), (mean, square)) in
                values_mut(weights).iter_mut().zip(values(&gradients[n])).zip(moments)
            {
                // The small terms keep idle moments from sinking into slow subnormal numbers.
                let gradient = gradient * scale + 1e-18;
                *mean = DECAYS.0 * *mean + (1.0 - DECAYS.0) * gradient;
                *square = DECAYS.1 * *square + (1.0 - DECAYS.1) * (gradient * gradient + 1e-16);
                *weight -= pace * *mean / square.sqrt();
            }
        }
    }

    #[inline(always)]
    fn move_embeddings(&mut self, network: &mut Network, embedded: &[Embedded], pace: f32) {
        let mut touched = Vec::new();
        for shard in embedded {
            for (n, rows) in shard.rows.positions().enumerate() {
                for &key in rows {
                    add(row_mut(&mut self.pending, key as usize), row(&shard.gradients, n));
                    if !std::mem::replace(&mut self.is_pending[key as usize], true) {
                        touched.push(key as usize);
                    }
                }
            }
        }
        for key in touched {
            self.is_pending[key] = false;
            let gradient = row_mut(&mut self.pending, key);
            self.row_squares[key] +=
                ndarray::aview1(gradient).dot(&ndarray::aview1(gradient)) / gradient.len() as f32;
            let step = pace / self.row_squares[key].sqrt();
            for (weight, gradient) in row_mut(&mut network.embedding, key).iter_mut().zip(gradient) {
                *weight -= step * std::mem::take(gradient);
            }
        }
    }
}
