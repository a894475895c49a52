//! The weights of a network's layers, and their packed forms for the products.

use std::ops::{Deref, DerefMut};
use std::sync::OnceLock;

use rayon::prelude::*;

use super::Matrix;
use super::product::{Arithmetic, Packed};

/// A list of matrices. Each is packed when a product first needs it, and again after any change.
#[derive(Clone, Debug, Default)]
pub struct Weights {
    arithmetic: Arithmetic,
    matrices: Vec<Matrix>,
    /// For each matrix, itself and its transpose.
    packed: Vec<[OnceLock<Packed>; 2]>,
}

impl Weights {
    /// Adds a matrix, and gives its place.
    pub fn push(&mut self, matrix: Matrix) -> usize {
        self.matrices.push(matrix);
        self.packed.push(Default::default());
        self.matrices.len() - 1
    }

    pub fn arithmetic(&self) -> Arithmetic {
        self.arithmetic
    }

    /// Multiplies in this way from now on, and not the fastest.
    pub fn use_arithmetic(&mut self, arithmetic: Arithmetic) {
        self.arithmetic = arithmetic;
        self.packed.fill_with(Default::default);
    }

    /// Packs every matrix now, on all cores, so that none waits for another to do so.
    pub(super) fn pack(&self) {
        let places = (0..self.len()).into_par_iter().filter(|&place| self[place].nrows() > 1);
        places.for_each(|place| _ = rayon::join(|| self.packed(place), || self.transposed(place)));
    }

    pub(super) fn packed(&self, place: usize) -> &Packed {
        self.packed[place][0].get_or_init(|| self.arithmetic.pack(self[place].view()))
    }

    pub(super) fn transposed(&self, place: usize) -> &Packed {
        self.packed[place][1].get_or_init(|| self.arithmetic.pack_transposed(self[place].view()))
    }
}

impl Deref for Weights {
    type Target = [Matrix];

    fn deref(&self) -> &[Matrix] {
        &self.matrices
    }
}

impl DerefMut for Weights {
    fn deref_mut(&mut self) -> &mut [Matrix] {
        self.packed.fill_with(Default::default);
        &mut self.matrices
    }
}
