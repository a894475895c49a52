//! Embeddings under a stack of BiLSTM layers: the trunk of every network.

use serde::{Deserialize, Serialize};

use super::{BiLstm, Cpu, Embedding, Keys, Morphemes, Tile, lstm, morphemes, require};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Encoder {
    pub embedding: Embedding,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub morphemes: Option<Morphemes>,
    pub layers: Vec<BiLstm>,
}

/// The memory that networks work in, kept from sentence to sentence.
#[derive(Debug, Default)]
pub struct Buffers {
    pub cpu: Cpu,
    /// The input, which the caller fills.
    pub keys: Keys,
    /// The encoder's output: a row for each position, and a row of zeros.
    pub(crate) states: Vec<u8>,
    /// The activations and outputs of the layers above the encoder.
    pub(crate) hidden: Vec<u8>,
    pub(crate) outputs: Vec<Tile>,
    found: Vec<(u32, f32)>,
    lstm: lstm::Scratch,
    morphemes: morphemes::Scratch,
}

impl Encoder {
    /// The length of each position's row of states.
    pub fn width(&self) -> usize {
        self.layers.last().map_or(0, |layer| 2 * layer.hidden())
    }

    pub fn validate(&self) -> Result<(), String> {
        require(!self.layers.is_empty(), "it has no LSTM")?;
        require(self.embedding.can_sum(), "the embeddings' width")?;
        self.morphemes.iter().try_for_each(|own| own.validate(4 * self.layers[0].hidden()))?;
        let mut width = self.embedding.width();
        for layer in &self.layers {
            layer.validate(width)?;
            width = 2 * layer.hidden();
        }
        Ok(())
    }

    /// Turns `buffers.keys` into `buffers.states`.
    pub(crate) fn apply(&self, buffers: &mut Buffers) {
        let Buffers { cpu, keys, states, hidden, found, lstm, morphemes, .. } = buffers;
        self.embedding.apply(*cpu, keys, found, states);
        let mut added = self.morphemes.as_ref().map(|own| own.apply(*cpu, &keys.morphemes, morphemes));
        for layer in &self.layers {
            std::mem::swap(states, hidden);
            layer.apply(*cpu, (hidden, added.take().as_ref()), keys.len(), lstm, states);
        }
    }
}
