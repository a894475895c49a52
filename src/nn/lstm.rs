//! One bidirectional LSTM layer.

use serde::{Deserialize, Serialize};

use super::math::{self, sigmoid, tanh};
use super::{Cpu, Linear, require};

/// Hidden sizes are multiples of this.
const LANES: usize = 16;

/// The forward direction, then the backward one. Gates are in the order input, forget, cell, output.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct BiLstm {
    pub input: [Linear; 2],
    pub recurrent: [Linear; 2],
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    inputs: Vec<f32>,
    recurrent: Vec<f32>,
    cells: Vec<f32>,
}

impl BiLstm {
    /// The size of one direction's state.
    pub fn hidden(&self) -> usize {
        self.recurrent[0].inputs()
    }

    pub(super) fn validate(&self, inputs: usize) -> Result<(), String> {
        let hidden = self.hidden();
        let fits = |layer: &Linear, inputs| layer.inputs() == inputs && layer.outputs() == 4 * hidden;
        let sides =
            self.input.iter().all(|l| fits(l, inputs)) && self.recurrent.iter().all(|l| fits(l, hidden));
        require(sides && hidden.is_multiple_of(LANES), "an LSTM's shape")
    }

    /// Writes both directions' states for each of `count` positions, and a row of zeros after them.
    pub(super) fn apply(
        &self,
        cpu: Cpu,
        x: &[u8],
        count: usize,
        scratch: &mut Scratch,
        states: &mut Vec<u8>,
    ) {
        let hidden = self.hidden();
        states.clear();
        states.resize((count + 1) * 2 * hidden, math::ZERO);
        for side in 0..2 {
            let layer = &self.input[side];
            let inputs = layer.apply(cpu, x, layer.inputs(), count, &mut scratch.inputs);
            let cells = &mut scratch.cells;
            cells.clear();
            cells.resize(hidden, 0.0);
            let mut previous = count;
            for step in 0..count {
                let position = if side == 0 { step } else { count - 1 - step };
                let state = &states[(2 * previous + side) * hidden..];
                let memory = self.recurrent[side].apply(cpu, state, 0, 1, &mut scratch.recurrent);
                let state = &mut states[(2 * position + side) * hidden..][..hidden];
                cpu.vectorise(
                    #[inline(always)]
                    || advance(inputs.row(position), memory.row(0), cells, state),
                );
                previous = position;
            }
        }
    }
}

#[inline(always)]
fn advance(input: &[f32], memory: &[f32], cells: &mut [f32], state: &mut [u8]) {
    let (input, memory) = (input.as_chunks::<LANES>().0, memory.as_chunks::<LANES>().0);
    let parts = cells.len() / LANES;
    let units = cells.as_chunks_mut::<LANES>().0.iter_mut().zip(state.as_chunks_mut::<LANES>().0);
    for (part, (cells, state)) in units.enumerate() {
        let mut gates = [[0.0; LANES]; 4];
        for (n, gate) in gates.iter_mut().enumerate() {
            let (input, memory) = (input[n * parts + part], memory[n * parts + part]);
            for lane in 0..LANES {
                gate[lane] = input[lane] + memory[lane];
            }
        }
        let [i, f, g, o] = gates;
        let (mut cell, mut bytes) = (*cells, [0; LANES]);
        for lane in 0..LANES {
            cell[lane] = sigmoid(f[lane]) * cell[lane] + sigmoid(i[lane]) * tanh(g[lane]);
            bytes[lane] = math::quantise(sigmoid(o[lane]) * tanh(cell[lane]));
        }
        (*cells, *state) = (cell, bytes);
    }
}
