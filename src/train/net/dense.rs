//! A fully connected layer, and the small operations between layers.

use ndarray::linalg::general_mat_mul;
use ndarray::{ArrayView2, Axis};

use super::Matrix;
use super::noise::Noise;
use crate::nn::{Cpu, Linear, math};

/// The place of a layer's weights in a network's list. Its biases are next.
#[derive(Clone, Copy, Debug)]
pub struct Dense(usize);

impl Dense {
    /// Adds a layer with random weights (Glorot and Bengio 2010).
    pub fn new(weights: &mut Vec<Matrix>, noise: &mut Noise, inputs: usize, outputs: usize) -> Dense {
        weights.push(noise.uniform(inputs, outputs, (6.0 / (inputs + outputs) as f32).sqrt()));
        weights.push(Matrix::zeros((1, outputs)));
        Dense(weights.len() - 2)
    }

    /// Adds a layer with the weights of a quantised one.
    pub fn restored(weights: &mut Vec<Matrix>, layer: &Linear) -> Dense {
        let ((rows, bias), inputs) = (layer.dequantised(), layer.inputs());
        weights.push(Matrix::from_shape_fn((inputs, bias.len()), |(input, output)| {
            rows[output * inputs + input]
        }));
        weights.push(Matrix::from_shape_fn((1, bias.len()), |(_, output)| bias[output]));
        Dense(weights.len() - 2)
    }

    pub fn quantised(self, weights: &[Matrix]) -> Result<Linear, String> {
        let rows: Vec<f32> = weights[self.0].t().iter().copied().collect();
        Linear::new(&rows, values(&weights[self.0 + 1]))
    }

    /// A row for each input, a column for each output.
    pub fn matrix(self, weights: &[Matrix]) -> &Matrix {
        &weights[self.0]
    }

    pub fn bias_mut(self, weights: &mut [Matrix]) -> &mut [f32] {
        values_mut(&mut weights[self.0 + 1])
    }

    pub fn forward(self, weights: &[Matrix], x: ArrayView2<f32>) -> Matrix {
        let bias = values(&weights[self.0 + 1]);
        let y = Matrix::from_shape_vec((x.nrows(), bias.len()), bias.repeat(x.nrows()));
        let mut y = y.expect("a bias for each cell");
        general_mat_mul(1.0, &x, &weights[self.0], 1.0, &mut y);
        y
    }

    /// Adds to the layer's own gradients.
    pub fn learn(self, gradients: &mut [Matrix], x: ArrayView2<f32>, dy: &Matrix) {
        general_mat_mul(1.0, &x.t(), dy, 1.0, &mut gradients[self.0]);
        gradients[self.0 + 1] += &dy.sum_axis(Axis(0));
    }

    /// Adds to the layer's own gradients, and gives those of its inputs.
    pub fn backward(
        self,
        weights: &[Matrix],
        gradients: &mut [Matrix],
        x: ArrayView2<f32>,
        dy: &Matrix,
    ) -> Matrix {
        self.learn(gradients, x, dy);
        let mut dx = Matrix::zeros(x.raw_dim());
        general_mat_mul(1.0, dy, &weights[self.0].t(), 0.0, &mut dx);
        dx
    }
}

pub fn values(matrix: &Matrix) -> &[f32] {
    matrix.as_slice().expect("every matrix is stored row by row")
}

pub fn values_mut(matrix: &mut Matrix) -> &mut [f32] {
    matrix.as_slice_mut().expect("every matrix is stored row by row")
}

#[inline(always)]
pub fn row(matrix: &Matrix, row: usize) -> &[f32] {
    &values(matrix)[row * matrix.ncols()..][..matrix.ncols()]
}

#[inline(always)]
pub fn row_mut(matrix: &mut Matrix, row: usize) -> &mut [f32] {
    let width = matrix.ncols();
    &mut values_mut(matrix)[row * width..][..width]
}

#[inline(always)]
pub fn add(sum: &mut [f32], term: &[f32]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum += term);
}

pub fn tanh(mut x: Matrix) -> Matrix {
    let all = values_mut(&mut x);
    Cpu::default().vectorise(
        #[inline(always)]
        || {
            for x in all {
                *x = math::tanh(*x);
            }
        },
    );
    x
}

/// Takes gradients back through the `tanh` that gave `y`.
pub fn tanh_backward(y: &Matrix, dy: &mut Matrix) {
    dy.zip_mut_with(y, |dy, y| *dy *= 1.0 - y * y);
}

/// Each row of `x`, with the row that `partner` names (or zeros) on its right.
pub fn paired(x: &Matrix, partners: &[Option<usize>]) -> Matrix {
    let mut pairs = Matrix::zeros((x.nrows(), 2 * x.ncols()));
    for (n, partner) in partners.iter().enumerate() {
        let (own, other) = row_mut(&mut pairs, n).split_at_mut(x.ncols());
        own.copy_from_slice(row(x, n));
        partner.iter().for_each(|&partner| other.copy_from_slice(row(x, partner)));
    }
    pairs
}

/// Takes gradients back through [`paired`].
pub fn unpaired(pairs: &Matrix, partners: &[Option<usize>]) -> Matrix {
    let mut dx = Matrix::zeros((pairs.nrows(), pairs.ncols() / 2));
    for (n, partner) in partners.iter().enumerate() {
        let (own, other) = row(pairs, n).split_at(dx.ncols());
        add(row_mut(&mut dx, n), own);
        partner.iter().for_each(|&partner| add(row_mut(&mut dx, partner), other));
    }
    dx
}

/// Turns scores into the gradient of their cross-entropy with the right choice, and gives that loss.
pub fn cross_entropy(scores: &mut [f32], right: Option<usize>) -> f64 {
    let Some(right) = right else {
        scores.fill(0.0);
        return 0.0;
    };
    let best = scores.iter().copied().fold(f32::MIN, f32::max);
    scores.iter_mut().for_each(|score| *score = math::exp(*score - best));
    let total: f32 = scores.iter().sum();
    scores.iter_mut().for_each(|score| *score /= total);
    let loss = -f64::from(scores[right]).ln();
    scores[right] -= 1.0;
    loss
}
