//! Embeddings: each position of a sequence is a bag of keys, and its vector is the sum of their rows.

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_64;

use super::{Cpu, math, require};

/// The hash of one input, such as "the last two letters are `ly`". Stored models depend on it.
pub type Key = u32;

/// The keys of each position in a sequence.
#[derive(Clone, Debug, Default)]
pub struct Keys {
    pub keys: Vec<Key>,
    /// Where each position's keys end.
    pub ends: Vec<u32>,
    /// Each position's first and last morpheme, for a network that embeds them apart.
    pub morphemes: Vec<[Key; 2]>,
}

impl Keys {
    /// The key of a number under a template, which says what the number is of.
    #[inline]
    pub fn of_number(template: u64, number: u64) -> Key {
        let mixed =
            (number ^ template.wrapping_mul(0x9e37_79b9_7f4a_7c15)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        ((mixed ^ mixed >> 31).wrapping_mul(0x94d0_49bb_1331_11eb) >> 32) as Key
    }

    /// The number that stands for a text.
    #[inline]
    pub fn hash(text: &str) -> u64 {
        XxHash3_64::oneshot(text.as_bytes())
    }

    /// The number that stands for two numbers in this order.
    #[inline]
    pub fn pair(first: u64, second: u64) -> u64 {
        first.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ second
    }

    pub fn clear(&mut self) {
        self.keys.clear();
        self.ends.clear();
        self.morphemes.clear();
    }

    /// The number of positions.
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn number(&mut self, template: u64, number: u64) {
        self.keys.push(Keys::of_number(template, number));
    }

    /// Adds a text, unless it is empty.
    #[inline]
    pub fn text(&mut self, template: u64, text: &str) {
        if !text.is_empty() {
            self.number(template, Keys::hash(text));
        }
    }

    /// Closes the current position.
    pub fn end(&mut self) {
        self.ends.push(self.keys.len() as u32);
    }

    pub fn positions(&self) -> impl Iterator<Item = &[Key]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.keys[std::mem::replace(&mut start, end as usize)..end as usize])
    }
}

/// A row of int8 weights for each key met in training. Other keys add nothing.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Embedding {
    width: usize,
    /// Each key's row and that row's scale.
    index: FxHashMap<Key, (u32, f32)>,
    rows: Vec<u8>,
}

/// The table in a file. Each entry is a key and a scale, four little-endian bytes each.
#[derive(Serialize, Deserialize)]
struct Stored {
    width: usize,
    #[serde(with = "serde_bytes")]
    entries: Vec<u8>,
    #[serde(with = "serde_bytes")]
    rows: Vec<u8>,
}

impl Embedding {
    /// Quantises `weights`, which has a row of `width` for each of `keys`.
    pub fn new(keys: &[Key], weights: &[f32], width: usize) -> Embedding {
        let mut rows = Vec::new();
        let entry = |(place, (&key, row))| (key, (place as u32, math::round_row(row, 127.0, &mut rows)));
        let index = keys.iter().zip(weights.chunks(width)).enumerate().map(entry).collect();
        Embedding { width, index, rows }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub(super) fn len(&self) -> usize {
        self.index.len()
    }

    /// Whether [`Embedding::apply`] can sum rows of this width.
    pub(super) fn can_sum(&self) -> bool {
        self.width.is_multiple_of(LANES) && !self.index.is_empty()
    }

    /// A key's row and that row's scale.
    pub(super) fn find(&self, key: Key) -> Option<(u32, f32)> {
        self.index.get(&key).copied()
    }

    /// Writes `tanh` of one row.
    pub(super) fn activate_row(&self, cpu: Cpu, (row, scale): (u32, f32), activations: &mut Vec<u8>) {
        activations.resize(self.width, 0);
        cpu.vectorise(
            #[inline(always)]
            || {
                for (byte, &weight) in activations.iter_mut().zip(&self.rows[row as usize * self.width..]) {
                    *byte = math::quantise(math::tanh(f32::from(weight as i8) * scale));
                }
            },
        );
    }

    /// The keys and their rows.
    pub fn dequantised(&self) -> (Vec<Key>, Vec<f32>) {
        let entries = self.entries();
        let rows = self.rows.chunks(self.width).zip(&entries);
        let weights =
            rows.flat_map(|(row, &(_, scale))| row.iter().map(move |&w| f32::from(w as i8) * scale));
        (entries.iter().map(|entry| entry.0).collect(), weights.collect())
    }

    /// Writes `tanh` of each position's sum. `found` is scratch space.
    pub(super) fn apply(
        &self,
        cpu: Cpu,
        keys: &Keys,
        found: &mut Vec<(u32, f32)>,
        activations: &mut Vec<u8>,
    ) {
        // Looking everything up first lets the cache misses overlap.
        found.clear();
        found.extend(keys.keys.iter().map(|&key| self.find(key).unwrap_or((0, 0.0))));
        activations.resize(keys.len() * self.width, 0);
        let rows = self.rows.as_chunks::<LANES>().0;
        let parts = self.width / LANES;
        cpu.vectorise(
            #[inline(always)]
            || {
                let mut start = 0;
                for (bytes, &end) in activations.chunks_exact_mut(self.width).zip(&keys.ends) {
                    for (part, bytes) in bytes.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
                        let mut sum = [0.0; LANES];
                        for &(row, scale) in &found[start..end as usize] {
                            let row = &rows[row as usize * parts + part];
                            for lane in 0..LANES {
                                sum[lane] += f32::from(row[lane] as i8) * scale;
                            }
                        }
                        for lane in 0..LANES {
                            bytes[lane] = math::quantise(math::tanh(sum[lane]));
                        }
                    }
                    start = end as usize;
                }
            },
        );
    }

    fn entries(&self) -> Vec<(Key, f32)> {
        let mut entries = vec![(0, 0.0); self.index.len()];
        self.index.iter().for_each(|(&key, &(row, scale))| entries[row as usize] = (key, scale));
        entries
    }
}

/// The width of rows that are summed is a multiple of this.
const LANES: usize = 32;

impl TryFrom<Stored> for Embedding {
    type Error = String;

    fn try_from(Stored { width, entries, rows }: Stored) -> Result<Embedding, String> {
        let entries = entries.as_chunks::<4>().0.as_chunks::<2>().0;
        let entry = |(row, &[key, scale]): (usize, &[[u8; 4]; 2])| {
            (Key::from_le_bytes(key), (row as u32, f32::from_le_bytes(scale)))
        };
        let index: FxHashMap<_, _> = entries.iter().enumerate().map(entry).collect();
        require(width > 0, "the embeddings' width")?;
        require(index.len() == entries.len(), "the embeddings' keys")?;
        require(index.len().checked_mul(width) == Some(rows.len()), "the embeddings' size")?;
        Ok(Embedding { width, index, rows })
    }
}

impl From<Embedding> for Stored {
    fn from(table: Embedding) -> Stored {
        let bytes = |(key, scale): (Key, f32)| [key.to_le_bytes(), scale.to_le_bytes()];
        let entries = table.entries().into_iter().flat_map(bytes).flatten().collect();
        Stored { width: table.width, entries, rows: table.rows }
    }
}
