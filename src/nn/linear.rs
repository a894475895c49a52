//! A fully connected layer with int8 weights.

use serde::{Deserialize, Serialize};

use super::cpu::{Cpu, Group, TILE};
use super::{math, require};

const WEIGHT_LIMIT: i8 = 63;
/// Far past any useful layer, and low enough that no sum overflows.
const MAX_WIDTH: usize = 1 << 14;

/// `y = W x + b`, from quantised activations to `f32`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Linear {
    inputs: usize,
    outputs: usize,
    /// Tile after tile; the last is padded with zeros.
    groups: Vec<Group>,
    tiles: Vec<Scaling>,
}

/// Outputs, aligned so that no vector of them straddles two cache lines.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub struct Tile([f32; TILE]);

/// What turns one tile's integer sums into outputs.
#[derive(Clone, Debug)]
#[repr(align(64))]
struct Scaling {
    scale: [f32; TILE],
    /// The bias, less the scaled origin.
    offset: [f32; TILE],
    /// The sums for an input of all zeros.
    origin: [i32; TILE],
    bias: [f32; TILE],
}

/// The layer in a file: a row of weights, a scale and a bias for each output.
#[derive(Serialize, Deserialize)]
struct Stored {
    inputs: usize,
    #[serde(with = "serde_bytes")]
    weights: Vec<u8>,
    scale: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// Quantises a row of weights for each output. A row's length is a multiple of four.
    pub fn new(weights: &[f32], bias: &[f32]) -> Result<Linear, String> {
        let inputs = weights.len() / bias.len().max(1);
        let mut rounded = Vec::new();
        let rows = weights.chunks(inputs.max(1));
        let scale = rows.map(|row| math::round_row(row, WEIGHT_LIMIT.into(), &mut rounded) / math::STEPS);
        Stored { inputs, scale: scale.collect(), weights: rounded, bias: bias.to_vec() }.try_into()
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.outputs
    }

    /// The weights, a row for each output, and the biases.
    pub fn dequantised(&self) -> (Vec<f32>, Vec<f32>) {
        let Stored { inputs, weights, scale, bias } = self.clone().into();
        let restore = |(place, &w): (usize, &u8)| f32::from(w as i8) * scale[place / inputs] * math::STEPS;
        (weights.iter().enumerate().map(restore).collect(), bias)
    }

    /// Applies the layer to `count` inputs that start `stride` bytes apart in `x`, and may overlap.
    pub fn apply<'y>(
        &self,
        cpu: Cpu,
        x: &[u8],
        stride: usize,
        count: usize,
        y: &'y mut Vec<Tile>,
    ) -> Rows<'y> {
        self.apply_beside(None, cpu, (x, stride), count, y)
    }

    /// The same, with the constant part of a `recurrent` layer added, so that its steps need not read it.
    pub(super) fn apply_beside<'y>(
        &self,
        recurrent: Option<&Linear>,
        cpu: Cpu,
        (x, stride): (&[u8], usize),
        count: usize,
        y: &'y mut Vec<Tile>,
    ) -> Rows<'y> {
        let width = self.tiles.len();
        if y.len() < count * width {
            y.resize(count * width, Tile([0.0; TILE]));
        }
        cpu.specialise(
            #[inline(always)]
            |cpu| {
                for (column, own) in self.tiles.iter().enumerate() {
                    let mut offset = own.offset;
                    if let Some(recurrent) = recurrent {
                        (0..TILE).for_each(|n| offset[n] += recurrent.tiles[column].offset[n]);
                    }
                    let (tile, scaling) = (self.tile(column), (&own.scale, &offset));
                    let mut row = 0;
                    while row < count {
                        let (x, y) = ((&x[row * stride..], stride), (&mut y[row * width + column..], width));
                        row += match count - row {
                            1 => write::<1>(cpu, tile, scaling, x, y),
                            2 | 5 => write::<2>(cpu, tile, scaling, x, y),
                            3 => write::<3>(cpu, tile, scaling, x, y),
                            _ => write::<4>(cpu, tile, scaling, x, y),
                        };
                    }
                }
            },
        );
        Rows { values: bytemuck::cast_slice(&y[..count * width]), width: width * TILE, outputs: self.outputs }
    }

    /// Adds the outputs for one input to what [`Linear::apply_beside`] left in `y`, as one `step` of many,
    /// where the first has an input of zeros. Odd steps go through the weights backwards, and so start with
    /// those that the step before left in the CPU's nearest cache.
    #[inline(always)]
    pub(super) fn add_step(&self, cpu: Cpu, x: &[u8], step: usize, y: &mut [Tile]) {
        if step == 0 {
            for (y, scaling) in y.iter_mut().zip(&self.tiles) {
                *y = scaled(scaling.origin, &scaling.scale, &y.0);
            }
            return;
        }
        let (x, backwards) = (x[..self.inputs].as_chunks().0, step % 2 == 1);
        let mut left = self.tiles.len();
        while left > 0 {
            let first = |count: usize| if backwards { left - count } else { self.tiles.len() - left };
            left -= match left {
                1 => self.add::<1>(cpu, first(1), x, backwards, y),
                2 => self.add::<2>(cpu, first(2), x, backwards, y),
                3 | 5 | 6 => self.add::<3>(cpu, first(3), x, backwards, y),
                _ => self.add::<4>(cpu, first(4), x, backwards, y),
            };
        }
    }

    /// Adds `TILES` tiles of outputs for one input, and gives their number.
    #[inline(always)]
    fn add<const TILES: usize>(
        &self,
        cpu: Cpu,
        first: usize,
        x: &[[u8; 4]],
        backwards: bool,
        y: &mut [Tile],
    ) -> usize {
        let (y, scalings) = (&mut y[first..][..TILES], &self.tiles[first..][..TILES]);
        let mut tiles = [&self.groups[..]; TILES];
        for (n, tile) in tiles.iter_mut().enumerate() {
            *tile = self.tile(first + n);
        }
        cpu.multiply(
            tiles,
            [x],
            backwards,
            #[inline(always)]
            |n, _, sums| y[n] = scaled(sums, &scalings[n].scale, &y[n].0),
        );
        TILES
    }

    #[inline(always)]
    fn tile(&self, column: usize) -> &[Group] {
        &self.groups[column * (self.inputs / 4)..][..self.inputs / 4]
    }
}

/// Writes one tile of outputs for `ROWS` inputs, and gives their number.
#[inline(always)]
fn write<const ROWS: usize>(
    cpu: Cpu,
    tile: &[Group],
    (scale, offset): (&[f32; TILE], &[f32; TILE]),
    (x, stride): (&[u8], usize),
    (y, width): (&mut [Tile], usize),
) -> usize {
    let mut rows = [&[][..]; ROWS];
    for (n, row) in rows.iter_mut().enumerate() {
        *row = &x[n * stride..].as_chunks().0[..tile.len()];
    }
    cpu.multiply(
        [tile],
        rows,
        false,
        #[inline(always)]
        |_, row, sums| y[row * width] = scaled(sums, scale, offset),
    );
    ROWS
}

#[inline(always)]
fn scaled(sums: [i32; TILE], scale: &[f32; TILE], offset: &[f32; TILE]) -> Tile {
    let mut outputs = [0.0; TILE];
    for (n, output) in outputs.iter_mut().enumerate() {
        *output = sums[n] as f32 * scale[n] + offset[n];
    }
    Tile(outputs)
}

/// A layer's outputs, a row for each input.
#[derive(Clone, Copy)]
pub struct Rows<'a> {
    values: &'a [f32],
    width: usize,
    outputs: usize,
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn row(self, row: usize) -> &'a [f32] {
        &self.values[row * self.width..][..self.outputs]
    }

    /// Passes every output through `tanh`, as the input of another layer.
    pub fn activate(self, cpu: Cpu, activations: &mut Vec<u8>) {
        activations.resize(self.values.len() / self.width * self.outputs, 0);
        cpu.vectorise(
            #[inline(always)]
            || {
                for (row, bytes) in activations.chunks_exact_mut(self.outputs).enumerate() {
                    for (byte, &y) in bytes.iter_mut().zip(self.row(row)) {
                        *byte = math::quantise(math::tanh(y));
                    }
                }
            },
        );
    }
}

impl TryFrom<Stored> for Linear {
    type Error = String;

    fn try_from(Stored { inputs, weights, scale, bias }: Stored) -> Result<Linear, String> {
        let outputs = bias.len();
        let fits = |width| (1..=MAX_WIDTH).contains(&width);
        require(fits(inputs) && fits(outputs) && inputs % 4 == 0, "a layer's width")?;
        require(weights.len() == inputs * outputs && scale.len() == outputs, "a layer's size")?;
        let weights: &[i8] = bytemuck::cast_slice(&weights);
        let largest = weights.iter().fold(0, |most, w| w.unsigned_abs().max(most));
        require(largest <= WEIGHT_LIMIT as u8, "a weight's range")?;

        let blank = Scaling { origin: [0; TILE], scale: [0.0; TILE], bias: [0.0; TILE], offset: [0.0; TILE] };
        let mut tiles = vec![blank; outputs.div_ceil(TILE)];
        let mut groups = vec![Group([[0; 4]; TILE]); tiles.len() * inputs / 4];
        for (output, row) in weights.chunks_exact(inputs).enumerate() {
            let (tile, lane) = (output / TILE, output % TILE);
            for (group, four) in groups[tile * inputs / 4..].iter_mut().zip(row.as_chunks().0) {
                group.0[lane] = *four;
            }
            tiles[tile].origin[lane] = row.iter().map(|&w| i32::from(w)).sum::<i32>() * i32::from(math::ZERO);
            tiles[tile].scale[lane] = scale[output];
            tiles[tile].bias[lane] = bias[output];
            tiles[tile].offset[lane] = bias[output] - tiles[tile].origin[lane] as f32 * scale[output];
        }
        Ok(Linear { inputs, outputs, groups, tiles })
    }
}

impl From<Linear> for Stored {
    fn from(Linear { inputs, outputs, groups, tiles }: Linear) -> Stored {
        let row = |output: usize| {
            let tile = &groups[output / TILE * inputs / 4..][..inputs / 4];
            tile.iter().flat_map(move |group| group.0[output % TILE].map(|w| w as u8))
        };
        Stored {
            inputs,
            weights: (0..outputs).flat_map(row).collect(),
            scale: tiles.iter().flat_map(|tile| tile.scale).take(outputs).collect(),
            bias: tiles.iter().flat_map(|tile| tile.bias).take(outputs).collect(),
        }
    }
}
