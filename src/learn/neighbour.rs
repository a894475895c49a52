//! One nearest neighbour (IB1, Aha et al. 1991): a category differs by 0 or 1, a number by its share of
//! its range, and equally near rows vote.
//!
//! The search is exact. Categories that differ are counted for 64 stored rows at a time, in bit planes,
//! and numbers are compared only where that count leaves a row a chance.

use super::{Column, Sample};

/// Enough bit planes to count the categories of the widest window.
const PLANES: usize = 8;

pub(super) struct Memory<'a> {
    /// For each category and each of its codes, the stored rows that have another code.
    categories: Vec<(&'a Column, Vec<Vec<u64>>)>,
    /// For each number, its codes' values on a scale of 0 to 1.
    numbers: Vec<(&'a Column, Vec<f32>)>,
    /// The stored rows' numbers, row after row.
    points: Vec<f32>,
    gold: Vec<u8>,
    classes: usize,
}

impl<'a> Memory<'a> {
    pub fn new(sample: &Sample<'a>) -> Memory<'a> {
        let rows = &sample.rows;
        let (mut categories, mut numbers) = (Vec::new(), Vec::new());
        for (_, column) in sample.plain_columns() {
            let codes = || rows.iter().map(|&row| usize::from(column.codes[row as usize]));
            if let Some(values) = column.numbers() {
                let (least, most) = (values[codes().min().unwrap_or(0)], values[codes().max().unwrap_or(0)]);
                let share = |x: &f64| if most > least { ((x - least) / (most - least)) as f32 } else { 0.0 };
                numbers.push((column, values.iter().map(share).collect()));
            } else if categories.len() + 1 < 1 << PLANES {
                let mut others = vec![vec![u64::MAX; rows.len().div_ceil(64)]; column.cardinality()];
                codes()
                    .enumerate()
                    .for_each(|(index, code)| others[code][index / 64] &= !(1 << (index % 64)));
                categories.push((column, others));
            }
        }
        let gold = rows.iter().map(|&row| sample.table.gold[row as usize]).collect();
        let mut memory =
            Memory { categories, numbers, points: Vec::new(), gold, classes: sample.table.classes.len() };
        memory.points = rows.iter().flat_map(|&row| memory.point(row)).collect();
        memory
    }

    fn point(&self, row: u32) -> impl Iterator<Item = f32> {
        self.numbers.iter().map(move |(column, values)| values[usize::from(column.codes[row as usize])])
    }

    /// The class of the stored rows nearest to `row`.
    pub fn class(&self, row: u32) -> u8 {
        let point: Vec<f32> = self.point(row).collect();
        let others: Vec<&[u64]> = self
            .categories
            .iter()
            .map(|(column, others)| &others[usize::from(column.codes[row as usize])][..])
            .collect();
        let (mut nearest, mut votes) = (others.len() as f32 + 1e6, vec![0u32; self.classes]);
        for block in 0..self.gold.len().div_ceil(64) {
            let planes = count_differences(&others, block);
            let mut hopeful = at_most(&planes, ((nearest + 1e-6) as usize).min(others.len()));
            while hopeful != 0 {
                let bit = hopeful.trailing_zeros();
                hopeful &= hopeful - 1;
                let index = block * 64 + bit as usize;
                let Some(&class) = self.gold.get(index) else { break };
                let differing: u64 =
                    planes.iter().zip(0..).map(|(plane, place)| (plane >> bit & 1) << place).sum();
                let stored = &self.points[index * point.len()..];
                let distance =
                    differing as f32 + point.iter().zip(stored).map(|(a, b)| (a - b) * (a - b)).sum::<f32>();
                if distance < nearest - 1e-6 {
                    nearest = distance;
                    votes.fill(0);
                }
                votes[usize::from(class)] += u32::from(distance <= nearest + 1e-6);
            }
        }
        (0..self.classes).rev().max_by_key(|&class| votes[class]).unwrap_or(0) as u8
    }
}

/// For the 64 rows of a block, the binary digits of how many categories differ.
fn count_differences(others: &[&[u64]], block: usize) -> [u64; PLANES] {
    let mut planes = [0u64; PLANES];
    // Three categories go through one full adder, whose two outputs then ripple up together.
    for three in others.chunks(3) {
        let at = |index: usize| three.get(index).map_or(0, |others| others[block]);
        let (a, b, c) = (at(0), at(1), at(2));
        let (ones, twos) = (a ^ b ^ c, a & b | c & (a ^ b));
        let carry = planes[0] & ones;
        planes[0] ^= ones;
        let mut up = planes[1] & twos | carry & (planes[1] ^ twos);
        planes[1] ^= twos ^ carry;
        for plane in &mut planes[2..] {
            (*plane, up) = (*plane ^ up, *plane & up);
        }
    }
    planes
}

/// The rows of a block whose count is `most` or less.
fn at_most(planes: &[u64; PLANES], most: usize) -> u64 {
    let digit = |within: u64, (plane, place): (&u64, usize)| {
        if most >> place & 1 == 1 { within | !plane } else { within & !plane }
    };
    planes.iter().zip(0..).fold(u64::MAX, digit)
}
