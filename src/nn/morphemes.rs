//! Wide embeddings of each position's first and last morpheme, read beside its other inputs
//! (Kim et al. 2021, section 4.3).
//!
//! What a morpheme adds to the first layer's gates depends on that morpheme alone, so the products of
//! the commonest are worked out once and kept. Kept or not, they are rounded alike.

use std::borrow::Cow;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::cpu::TILE;
use super::{Cpu, Embedding, Key, Linear, Tile, math, require};

/// The most memory that a network's kept products take, among all threads.
const CACHE_BYTES: usize = 16 << 20;

/// What one morpheme adds to the gates of both directions, as whole numbers and their scale.
#[derive(Clone, Debug)]
struct Product {
    values: Box<[i8]>,
    scale: f32,
}

/// A row's product as a first and as a last morpheme.
type Kept = [OnceLock<Product>; 2];

/// The products of each position's morphemes.
pub(super) struct Added<'a>(Vec<Option<Cow<'a, Product>>>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Morphemes {
    /// Its rows are in order of frequency. A key names a morpheme as first or as last, so only one of a
    /// row's products is ever asked for.
    table: Embedding,
    /// For each direction of the LSTM, the weights on the first morpheme and on the last.
    products: [[Linear; 2]; 2],
    #[serde(skip)]
    kept: OnceLock<Box<[Kept]>>,
}

#[derive(Debug, Default)]
pub(super) struct Scratch {
    activations: Vec<u8>,
    outputs: Vec<Tile>,
    both: Vec<f32>,
}

impl Morphemes {
    pub fn new(table: Embedding, products: [[Linear; 2]; 2]) -> Morphemes {
        Morphemes { table, products, kept: OnceLock::new() }
    }

    pub fn table(&self) -> &Embedding {
        &self.table
    }

    /// One direction's weights on the first morpheme and on the last.
    pub fn products(&self, side: usize) -> &[Linear; 2] {
        &self.products[side]
    }

    pub(super) fn validate(&self, gates: usize) -> Result<(), String> {
        let fits = |layer: &Linear| layer.inputs() == self.table.width() && layer.outputs() == gates;
        require(self.products.as_flattened().iter().all(fits), "the morphemes' shape")
    }

    pub(super) fn apply(&self, cpu: Cpu, keys: &[[Key; 2]], scratch: &mut Scratch) -> Added<'_> {
        let rows = || self.table.len().min(CACHE_BYTES / (2 * self.products[0][0].outputs()));
        let kept = self.kept.get_or_init(|| vec![Kept::default(); rows()].into());
        let product = |(n, &key): (usize, &Key)| {
            let (found, end) = (self.table.find(key)?, n % 2);
            let mut work_out = || self.product(cpu, found, end, scratch);
            Some(match kept.get(found.0 as usize) {
                Some(kept) => Cow::Borrowed(kept[end].get_or_init(work_out)),
                None => Cow::Owned(work_out()),
            })
        };
        Added(keys.as_flattened().iter().enumerate().map(product).collect())
    }

    fn product(&self, cpu: Cpu, row: (u32, f32), end: usize, scratch: &mut Scratch) -> Product {
        let Scratch { activations, outputs, both } = scratch;
        self.table.activate_row(cpu, row, activations);
        both.clear();
        for layers in &self.products {
            both.extend_from_slice(layers[end].apply(cpu, activations, 0, 1, outputs).row(0));
        }
        let mut values: Box<[i8]> = vec![0; both.len()].into();
        cpu.vectorise(
            #[inline(always)]
            || {
                // The bits of numbers without a sign are in the order of the numbers.
                let largest =
                    both.iter().fold(f32::MIN_POSITIVE.to_bits(), |most, y| most.max(y.abs().to_bits()));
                let scale = f32::from_bits(largest) / math::STEPS;
                for (value, y) in values.iter_mut().zip(&*both) {
                    *value = (y / scale + math::ROUNDER).to_bits() as i8;
                }
                Product { values, scale }
            },
        )
    }
}

impl Added<'_> {
    /// Adds to one direction's gates, of which each position has a row of `tiles`.
    #[inline(always)]
    pub(super) fn add_to(&self, gates: &mut [Tile], tiles: usize, side: usize) {
        for (gates, products) in gates.chunks_exact_mut(tiles).zip(self.0.chunks(2)) {
            for product in products.iter().flatten() {
                let (values, scale) = (&product.values.as_chunks::<TILE>().0[side * tiles..], product.scale);
                for (gates, &values) in gates.iter_mut().zip(values) {
                    let gates: &mut [f32; TILE] = bytemuck::cast_mut(gates);
                    for n in 0..TILE {
                        gates[n] += f32::from(values[n]) * scale;
                    }
                }
            }
        }
    }
}
