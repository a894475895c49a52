//! The BiLSTM-CRF that labels the gap after each position: the break model and the segmenter.

use serde::{Deserialize, Serialize};

use super::crf::{MAX_STATES, Scores, Transitions};
use super::{Buffers, Encoder, Linear, require};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GapNet {
    pub encoder: Encoder,
    /// Reads the states on both sides of a gap.
    pub gap: Linear,
    pub output: Linear,
    pub transitions: Transitions,
}

impl GapNet {
    /// The number of labels that a gap can take.
    pub fn states(&self) -> usize {
        self.output.outputs()
    }

    pub fn validate(&self) -> Result<(), String> {
        self.encoder.validate()?;
        require(self.gap.inputs() == 2 * self.encoder.width(), "the gap layer's shape")?;
        require(self.output.inputs() == self.gap.outputs(), "the output layer's shape")?;
        require((2..=MAX_STATES).contains(&self.states()), "the number of labels")
    }

    /// Scores each label of the first `gaps` gaps of `buffers.keys`.
    pub fn score(&self, buffers: &mut Buffers, gaps: usize, scores: &mut Vec<Scores>) {
        scores.clear();
        if gaps == 0 {
            return;
        }
        self.encoder.apply(buffers);
        let Buffers { cpu, states, hidden, outputs, .. } = buffers;
        self.gap.apply(*cpu, states, self.encoder.width(), gaps, outputs).activate(*cpu, hidden);
        let rows = self.output.apply(*cpu, hidden, self.output.inputs(), gaps, outputs);
        scores.extend((0..gaps).map(|gap| super::crf::scores(rows.row(gap))));
    }
}
