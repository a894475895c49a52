//! A network's size and schedule: what `pack.toml` says, else what suits the amount of data.

use super::Error;
use super::net::{Schedule, Shape};
use crate::pack::Sizes;

#[derive(Clone, Copy, Debug)]
pub struct Settled {
    pub shape: Shape,
    pub epochs: usize,
    pub dropout: f32,
}

impl Settled {
    pub fn for_breaks(positions: usize) -> Settled {
        let (hidden, epochs, dropout) = match positions {
            ..30_000 => (32, 10, 0.4),
            30_000..600_000 => (64, 8, 0.3),
            600_000..2_000_000 => (96, 6, 0.15),
            _ => (128, 4, 0.06),
        };
        Settled {
            shape: Shape { embedding: 64, morphemes: 0, rows: 50_000, hidden, layers: 1 },
            epochs,
            dropout,
        }
    }

    pub fn for_parser(words: usize) -> Settled {
        let epochs = (2_500_000 / words.max(1)).clamp(8, 24);
        Settled {
            shape: Shape { embedding: 64, morphemes: 0, rows: 30_000, hidden: 96, layers: 2 },
            epochs,
            dropout: 0.25,
        }
    }

    pub fn for_segmenter() -> Settled {
        Settled {
            shape: Shape { embedding: 32, morphemes: 0, rows: 20_000, hidden: 32, layers: 1 },
            epochs: 10,
            dropout: 0.25,
        }
    }

    /// These sizes, but for those that the pack chose.
    pub fn with(self, chosen: &Sizes) -> Result<Settled, Error> {
        let pick = |name: &str, chosen: Option<usize>, default: usize, step: usize, most: usize| match chosen
        {
            Some(size) if size == 0 || size > most || size % step != 0 => {
                let multiple = if step > 1 { format!("a multiple of {step} ") } else { String::new() };
                Err(format!("pack.toml: `{name} = {size}` must be {multiple}from {step} to {most}"))
            }
            _ => Ok(chosen.unwrap_or(default)),
        };
        let dropout = chosen.dropout.unwrap_or(self.dropout);
        if !(0.0..=0.9).contains(&dropout) {
            return Err(format!("pack.toml: `dropout = {dropout}` must be from 0 to 0.9").into());
        }
        let shape = Shape {
            embedding: pick("embedding", chosen.embedding, self.shape.embedding, 32, 1024)?,
            morphemes: pick("morphemes", chosen.morphemes, self.shape.morphemes, 4, 1024)?,
            rows: pick("rows", chosen.rows, self.shape.rows, 1, 2_000_000)?,
            hidden: pick("hidden", chosen.hidden, self.shape.hidden, 16, 1024)?,
            layers: pick("layers", chosen.layers, self.shape.layers, 1, 8)?,
        };
        Ok(Settled { shape, epochs: pick("epochs", chosen.epochs, self.epochs, 1, 1000)?, dropout })
    }

    pub fn schedule(&self, name: &'static str, seed: u64) -> Schedule {
        Schedule { name, epochs: self.epochs, pace: 0.004, dropout: self.dropout, seed, is_trained: false }
    }
}
