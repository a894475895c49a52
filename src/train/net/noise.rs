//! Seeded randomness for initial weights and dropout.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, RngExt, SeedableRng};

use super::Matrix;

pub struct Noise {
    pub rng: Xoshiro256PlusPlus,
    /// The share of activations to drop. At 0 nothing is random.
    pub dropout: f32,
}

impl Noise {
    pub fn new(seed: u64, dropout: f32) -> Noise {
        Noise { rng: Xoshiro256PlusPlus::seed_from_u64(seed), dropout }
    }

    pub fn uniform(&mut self, rows: usize, columns: usize, limit: f32) -> Matrix {
        Matrix::from_shape_simple_fn((rows, columns), || (2.0 * self.rng.random::<f32>() - 1.0) * limit)
    }

    /// Drops activations. The mask then does the same to their gradients.
    pub fn drop(&mut self, x: &mut Matrix) -> Dropped {
        let threshold = (self.dropout * 256.0) as u8;
        let mut draws = vec![0; if threshold == 0 { 0 } else { x.len() }];
        self.rng.fill_bytes(&mut draws);
        let dropped = Dropped { draws, threshold };
        dropped.apply(x);
        dropped
    }
}

pub struct Dropped {
    draws: Vec<u8>,
    threshold: u8,
}

impl Dropped {
    pub fn apply(&self, x: &mut Matrix) {
        let kept = 256.0 / (256.0 - f32::from(self.threshold));
        for (x, &draw) in super::dense::values_mut(x).iter_mut().zip(&self.draws) {
            *x *= if draw < self.threshold { 0.0 } else { kept };
        }
    }
}
