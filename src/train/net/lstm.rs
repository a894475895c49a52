//! One direction of an LSTM over a batch of sequences, and its gradients.

use ndarray::s;

use super::Matrix;
use super::dense::{Dense, add, row, row_mut};
use super::noise::Noise;
use super::product::Packed;
use super::weights::Weights;
use crate::nn::Cpu;
use crate::nn::math::{sigmoid, tanh};

/// Where each sequence of a batch lies among its rows. The longest sequence is first, so the sequences
/// still running at any step are the first few.
pub struct Batch {
    pub spans: Vec<std::ops::Range<usize>>,
}

impl Batch {
    pub fn new(lengths: impl Iterator<Item = usize>) -> Batch {
        let mut end = 0;
        let spans = lengths.map(|length| {
            end += length;
            end - length..end
        });
        Batch { spans: spans.collect() }
    }

    pub fn rows(&self) -> usize {
        self.spans.last().map_or(0, |span| span.end)
    }

    fn steps(&self) -> std::ops::Range<usize> {
        0..self.spans.first().map_or(0, ExactSizeIterator::len)
    }

    /// The row that each running sequence reads at a step.
    fn at(&self, step: usize, backward: bool) -> Vec<usize> {
        let running = self.spans.iter().take_while(|span| span.len() > step);
        running.map(|span| if backward { span.end - 1 - step } else { span.start + step }).collect()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Lstm {
    pub input: Dense,
    pub recurrent: Dense,
    pub backward: bool,
}

/// What the forward pass leaves for the backward one, a row for each position.
pub struct Trace {
    gates: Matrix,
    /// The state and the cell that each position started from.
    before: Matrix,
    cells: Matrix,
}

/// The gradients of the gates, a row for each position, and the states that they came from.
pub struct Blame {
    gates: Matrix,
    packed: Packed,
    before: Packed,
}

impl Lstm {
    pub fn new(
        weights: &mut Weights,
        noise: &mut Noise,
        inputs: usize,
        hidden: usize,
        backward: bool,
    ) -> Lstm {
        let input = Dense::new(weights, noise, inputs, 4 * hidden);
        // A cell starts out inclined to remember (Jozefowicz et al. 2015).
        input.bias_mut(weights)[hidden..2 * hidden].fill(1.0);
        Lstm { input, recurrent: Dense::new(weights, noise, hidden, 4 * hidden), backward }
    }

    pub fn hidden(&self, weights: &[Matrix]) -> usize {
        self.recurrent.matrix(weights).nrows()
    }

    /// This direction's state at each position.
    pub fn forward(&self, weights: &Weights, batch: &Batch, x: &Matrix) -> (Matrix, Trace) {
        let hidden = self.hidden(weights);
        let mut gates = self.input.forward(weights, x.view());
        let [mut states, mut before, mut cells] = [x.nrows(); 3].map(|rows| Matrix::zeros((rows, hidden)));
        let [mut state, mut cell] = [batch.spans.len(); 2].map(|rows| Matrix::zeros((rows, hidden)));
        for step in batch.steps() {
            let rows = batch.at(step, self.backward);
            let memory = self.recurrent.forward(weights, state.slice(s![..rows.len(), ..]));
            Cpu::default().vectorise(
                #[inline(always)]
                || {
                    for (sequence, &n) in rows.iter().enumerate() {
                        let (state, cell) = (row_mut(&mut state, sequence), row_mut(&mut cell, sequence));
                        row_mut(&mut before, n).copy_from_slice(state);
                        row_mut(&mut cells, n).copy_from_slice(cell);
                        add(row_mut(&mut gates, n), row(&memory, sequence));
                        advance(quarters(row_mut(&mut gates, n)), cell, state);
                        row_mut(&mut states, n).copy_from_slice(state);
                    }
                },
            );
        }
        (states, Trace { gates, before, cells })
    }

    /// Takes the gradients of both directions' states back to this one's gates.
    pub fn backward(
        &self,
        weights: &Weights,
        batch: &Batch,
        Trace { mut gates, before, cells }: Trace,
        d_states: &Matrix,
    ) -> Blame {
        let hidden = self.hidden(weights);
        let [mut d_state, mut d_cell] = [batch.spans.len(); 2].map(|rows| Matrix::zeros((rows, hidden)));
        let mut d_gates = Matrix::zeros((batch.spans.len(), 4 * hidden));
        for step in batch.steps().rev() {
            let rows = batch.at(step, self.backward);
            Cpu::default().vectorise(
                #[inline(always)]
                || {
                    for (sequence, &n) in rows.iter().enumerate() {
                        let d_state = row_mut(&mut d_state, sequence);
                        add(d_state, &row(d_states, n)[usize::from(self.backward) * hidden..]);
                        let gates = row_mut(&mut gates, n);
                        retreat(quarters(gates), row(&cells, n), d_state, row_mut(&mut d_cell, sequence));
                        row_mut(&mut d_gates, sequence).copy_from_slice(gates);
                        d_state.fill(0.0);
                    }
                },
            );
            let running = s![..rows.len(), ..];
            self.recurrent.pass_back(weights, d_gates.slice(running), d_state.slice_mut(running));
        }
        let [before, packed] = [&before, &gates].map(|matrix| weights.arithmetic().pack(matrix.view()));
        Blame { gates, packed, before }
    }

    /// Adds to the gradients of this direction's weights.
    pub fn learn(&self, weights: &Weights, gradients: &mut [Matrix], x: &Packed, blame: &Blame) {
        self.recurrent.learn(weights, gradients, &blame.before, (&blame.gates, &blame.packed));
        self.input.learn(weights, gradients, x, (&blame.gates, &blame.packed));
    }

    /// Adds to the gradients of the inputs.
    pub fn pass_back(&self, weights: &Weights, blame: &Blame, dx: &mut Matrix) {
        self.input.pass_back(weights, blame.gates.view(), dx.view_mut());
    }
}

#[inline(always)]
fn quarters(gates: &mut [f32]) -> [&mut [f32]; 4] {
    let hidden = gates.len() / 4;
    let (first, second) = gates.split_at_mut(2 * hidden);
    let ((i, f), (g, o)) = (first.split_at_mut(hidden), second.split_at_mut(hidden));
    [i, f, g, o]
}

/// Activates the gates in place, and moves the cell and the state on.
#[inline(always)]
fn advance([i, f, g, o]: [&mut [f32]; 4], cell: &mut [f32], state: &mut [f32]) {
    for (((((i, f), g), o), cell), state) in i.iter_mut().zip(f).zip(g).zip(o).zip(cell).zip(state) {
        (*i, *f, *g, *o) = (sigmoid(*i), sigmoid(*f), tanh(*g), sigmoid(*o));
        *cell = *f * *cell + *i * *g;
        *state = *o * tanh(*cell);
    }
}

/// Replaces the activated gates with the gradients of their inputs, and takes `d_cell` a step back.
#[inline(always)]
fn retreat([i, f, g, o]: [&mut [f32]; 4], previous: &[f32], d_state: &[f32], d_cell: &mut [f32]) {
    let units = i.iter_mut().zip(f).zip(g).zip(o).zip(previous).zip(d_state).zip(d_cell);
    for ((((((i, f), g), o), previous), d_state), d_cell) in units {
        let squashed = tanh(*f * previous + *i * *g);
        let d = *d_cell + d_state * *o * (1.0 - squashed * squashed);
        *d_cell = d * *f;
        (*i, *g) = (d * *g * *i * (1.0 - *i), d * *i * (1.0 - *g * *g));
        *f = d * previous * *f * (1.0 - *f);
        *o = d_state * squashed * *o * (1.0 - *o);
    }
}
