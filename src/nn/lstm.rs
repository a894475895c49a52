//! One bidirectional LSTM layer.

use serde::{Deserialize, Serialize};

use super::math::{self, gated, sigmoid};
use super::morphemes::Added;
use super::{Cpu, Linear, Tile, require};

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
    gates: Vec<Tile>,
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
    /// `added` is what the positions' morphemes add to the gates.
    pub(super) fn apply(
        &self,
        cpu: Cpu,
        (x, added): (&[u8], Option<&Added>),
        count: usize,
        scratch: &mut Scratch,
        states: &mut Vec<u8>,
    ) {
        let hidden = self.hidden();
        states.clear();
        states.resize((count + 1) * 2 * hidden, math::ZERO);
        for side in 0..2 {
            let layer = &self.input[side];
            layer.apply_beside(
                Some(&self.recurrent[side]),
                cpu,
                (x, layer.inputs()),
                count,
                &mut scratch.gates,
            );
            let cells = &mut scratch.cells;
            cells.clear();
            cells.resize(hidden, 0.0);
            let place = |position| (2 * position + side) * hidden;
            let tiles = hidden / LANES;
            cpu.specialise(
                #[inline(always)]
                |cpu| {
                    if let Some(added) = added {
                        added.add_to(&mut scratch.gates, tiles, side);
                    }
                    let mut previous = count;
                    for step in 0..count {
                        let position = if side == 0 { step } else { count - 1 - step };
                        let gates = &mut scratch.gates[position * tiles..][..tiles];
                        self.recurrent[side].add_step(cpu, &states[place(previous)..], step, gates);
                        advance(
                            bytemuck::cast_slice_mut(gates),
                            cells,
                            &mut states[place(position)..][..hidden],
                        );
                        previous = position;
                    }
                },
            );
        }
    }
}

/// Each loop is short, so that the CPU can work on many of its turns at once.
#[inline(always)]
fn advance(gates: &mut [f32], cells: &mut [f32], state: &mut [u8]) {
    let (first, second) = gates.as_chunks_mut::<LANES>().0.split_at_mut(2 * cells.len() / LANES);
    let ((i, f), (g, o)) = (first.split_at_mut(first.len() / 2), second.split_at_mut(second.len() / 2));
    let cells = cells.as_chunks_mut::<LANES>().0;
    for (i, g) in i.iter().zip(&mut *g) {
        *g = each(|n| gated(i[n], g[n]));
    }
    for ((f, g), cell) in f.iter().zip(g).zip(&mut *cells) {
        *cell = each(|n| sigmoid(f[n]) * cell[n] + g[n]);
    }
    for ((o, cell), state) in o.iter().zip(cells).zip(state.as_chunks_mut().0) {
        *state = each(|n| math::quantise(gated(o[n], cell[n])));
    }
}

#[inline(always)]
fn each<T: Copy + Default>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [T::default(); LANES];
    for (n, place) in values.iter_mut().enumerate() {
        *place = value(n);
    }
    values
}
