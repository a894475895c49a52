//! A fully connected layer, and the small operations between layers.

use std::ops::Range;

use ndarray::{ArrayView2, ArrayViewMut2, s};

use super::Matrix;
use super::noise::Noise;
use super::product::Packed;
use super::weights::Weights;
use crate::nn::{Cpu, Linear, math};

/// The place of a layer's weights in a network's list. Its biases are next.
#[derive(Clone, Copy, Debug)]
pub struct Dense(usize);

impl Dense {
    /// Adds a layer with random weights (Glorot and Bengio 2010).
    pub fn new(weights: &mut Weights, noise: &mut Noise, inputs: usize, outputs: usize) -> Dense {
        let place = weights.push(noise.uniform(inputs, outputs, (6.0 / (inputs + outputs) as f32).sqrt()));
        weights.push(Matrix::zeros((1, outputs)));
        Dense(place)
    }

    /// Adds a layer with the weights of quantised ones, each for the next of its inputs.
    pub fn restored(weights: &mut Weights, parts: &[&Linear]) -> Dense {
        let outputs = parts[0].outputs();
        let (mut matrix, mut biases) = (Matrix::zeros((0, outputs)), Matrix::zeros((1, outputs)));
        for part in parts {
            let (rows, bias) = part.dequantised();
            let rows =
                ArrayView2::from_shape((outputs, part.inputs()), &rows).expect("a row for each output");
            matrix.append(ndarray::Axis(0), rows.t()).expect("the parts have the same outputs");
            add(values_mut(&mut biases), &bias);
        }
        let place = weights.push(matrix.as_standard_layout().into_owned());
        weights.push(biases);
        Dense(place)
    }

    pub fn quantised(self, weights: &[Matrix]) -> Result<Linear, String> {
        self.quantised_part(weights, 0..weights[self.0].nrows())
    }

    /// The weights on some of the inputs. The part that starts at the first has the biases.
    pub fn quantised_part(self, weights: &[Matrix], inputs: Range<usize>) -> Result<Linear, String> {
        let bias = &weights[self.0 + 1] * f32::from(inputs.start == 0);
        let rows: Vec<f32> = weights[self.0].slice(s![inputs, ..]).t().iter().copied().collect();
        Linear::new(&rows, values(&bias))
    }

    /// A row for each input, a column for each output.
    pub fn matrix(self, weights: &[Matrix]) -> &Matrix {
        &weights[self.0]
    }

    pub fn bias_mut(self, weights: &mut [Matrix]) -> &mut [f32] {
        values_mut(&mut weights[self.0 + 1])
    }

    pub fn forward(self, weights: &Weights, x: ArrayView2<f32>) -> Matrix {
        let bias = values(&weights[self.0 + 1]);
        let y = Matrix::from_shape_vec((x.nrows(), bias.len()), bias.repeat(x.nrows()));
        let mut y = y.expect("a bias for each cell");
        weights.arithmetic().multiply(x, weights.packed(self.0), y.view_mut());
        y
    }

    /// Adds to the layer's own gradients. `dy` comes both plain and packed.
    pub fn learn(self, weights: &Weights, gradients: &mut [Matrix], x: &Packed, dy: (&Matrix, &Packed)) {
        weights.arithmetic().multiply_transposed(x, dy.1, gradients[self.0].view_mut());
        let bias = values_mut(&mut gradients[self.0 + 1]);
        Cpu::default().vectorise(
            #[inline(always)]
            || {
                for n in 0..dy.0.nrows() {
                    add(bias, row(dy.0, n));
                }
            },
        );
    }

    /// Adds to the gradients of the layer's inputs.
    pub fn pass_back(self, weights: &Weights, dy: ArrayView2<f32>, dx: ArrayViewMut2<f32>) {
        weights.arithmetic().multiply(dy, weights.transposed(self.0), dx);
    }

    /// Adds to the layer's own gradients, and gives those of its inputs.
    pub fn backward(
        self,
        weights: &Weights,
        gradients: &mut [Matrix],
        x: ArrayView2<f32>,
        dy: &Matrix,
    ) -> Matrix {
        let arithmetic = weights.arithmetic();
        self.learn(weights, gradients, &arithmetic.pack(x), (dy, &arithmetic.pack(dy.view())));
        let mut dx = Matrix::zeros(x.raw_dim());
        self.pass_back(weights, dy.view(), dx.view_mut());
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

/// Replaces the outputs of a `tanh` with the gradients of its inputs. `dy` may be cut into other rows.
pub fn tanh_backward(y: &mut Matrix, dy: ArrayView2<f32>) {
    let width = dy.ncols();
    for (y, dy) in values_mut(y).chunks_exact_mut(width).zip(dy.rows()) {
        let dy = dy.to_slice().expect("every matrix is stored row by row");
        y.iter_mut().zip(dy).for_each(|(y, dy)| *y = dy * (1.0 - *y * *y));
    }
}

/// The numbers of each matrix, cut into `rows` rows, on the right of those before it.
pub fn side_by_side<'a>(parts: impl Iterator<Item = &'a Matrix> + Clone, rows: usize) -> Matrix {
    let mut all = Vec::with_capacity(parts.clone().map(Matrix::len).sum());
    for n in 0..rows {
        for part in parts.clone() {
            let width = part.len() / rows;
            all.extend_from_slice(&values(part)[n * width..][..width]);
        }
    }
    Matrix::from_shape_vec((rows, all.len() / rows.max(1)), all).expect("each part fills its rows")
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
