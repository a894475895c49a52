//! The layers and the CRF loss of a network that labels gaps.

use super::dense::{self, Dense, add, row, row_mut, values};
use super::fit::{Task, Work};
use super::lstm::Batch;
use super::noise::Noise;
use super::{Matrix, Network};
use crate::model::VOTE_BONUS;
use crate::nn::crf::{self, Lattice, MAX_STATES, Mask, Scores, Transitions};
use crate::nn::{GapNet, Keys};

const GAP_WIDTH: usize = 64;
/// A rule's trust and a corpus's bias are single numbers with far to go, so they are stored shrunk.
const GAIN: f32 = 4.0;

/// What a corpus says of a gap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// Its state is one of these.
    Among(Mask),
    /// A teacher's chance of each state. An example has these at all its gaps or at none.
    Chances(Scores),
}

#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub allowed: Mask,
    pub target: Target,
    /// The voting rule's place among those that earn a trust, and the state that it votes for.
    pub vote: Option<(u32, u8)>,
}

impl Gap {
    /// Adds the vote's bonus, given what training has added to each rule's.
    pub fn add_vote(&self, scores: &mut Scores, trust: impl Fn(usize) -> f32) {
        if let Some((rule, state)) = self.vote {
            scores[usize::from(state)] += VOTE_BONUS + trust(rule as usize);
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct GapExample {
    pub keys: Keys,
    /// The gaps after its first positions.
    pub gaps: Vec<Gap>,
    /// Each corpus has a bias of its own. The finished network has that of the first.
    pub corpus: usize,
}

pub struct GapTask {
    gap: Dense,
    output: Dense,
    /// Places in the network's weights.
    transitions: usize,
    biases: usize,
    trust: usize,
}

impl GapTask {
    /// Adds the layers to a network: random, or those of `trained`. `trust` has each rule's to start with.
    pub fn new(
        network: &mut Network,
        states: usize,
        corpora: usize,
        trust: &[f32],
        trained: Option<&GapNet>,
    ) -> GapTask {
        let (width, weights, noise) = (network.width(), &mut network.weights, &mut Noise::new(1, 0.0));
        let (gap, output) = match trained {
            Some(net) => (Dense::restored(weights, &[&net.gap]), Dense::restored(weights, &[&net.output])),
            None => (
                Dense::new(weights, noise, 2 * width, GAP_WIDTH),
                Dense::new(weights, noise, GAP_WIDTH, states),
            ),
        };
        let transitions =
            weights.push(ndarray::arr2(&trained.map(|net| net.transitions).unwrap_or_default()));
        weights.push(Matrix::zeros((corpora, MAX_STATES)));
        weights.push(Matrix::from_shape_fn((trust.len(), 1), |(rule, _)| trust[rule] / GAIN));
        GapTask { gap, output, transitions, biases: transitions + 1, trust: transitions + 2 }
    }

    pub fn quantised(&self, network: &Network) -> Result<GapNet, String> {
        let weights = &network.weights;
        Ok(GapNet {
            encoder: network.quantised()?,
            gap: self.gap.quantised(weights)?,
            output: self.output.quantised(weights)?,
            transitions: self.transitions(weights),
        })
    }

    /// What each rule's vote adds beyond [`VOTE_BONUS`].
    pub fn trust(&self, network: &Network) -> Vec<f32> {
        network.weights[self.trust].iter().map(|trust| trust * GAIN).collect()
    }

    /// What [`GapNet::score`] gives, without quantising.
    pub fn reference_scores(&self, network: &Network, keys: &Keys, gaps: usize) -> Vec<Scores> {
        let batch = Batch::new([keys.len()].into_iter());
        let (states, _) = network.forward(&batch, [keys].into_iter(), &mut Noise::new(0, 0.0));
        let pairs = dense::paired(&states, &neighbours(&batch));
        let hidden = dense::tanh(self.gap.forward(&network.weights, pairs.view()));
        let outputs = self.output.forward(&network.weights, hidden.view());
        (0..gaps).map(|gap| crf::scores(row(&outputs, gap))).collect()
    }

    fn transitions(&self, weights: &[Matrix]) -> Transitions {
        std::array::from_fn(|from| crf::scores(row(&weights[self.transitions], from)))
    }
}

impl Task for GapTask {
    type Example = GapExample;

    fn keys(example: &GapExample) -> &Keys {
        &example.keys
    }

    fn loss(&self, work: Work<GapExample>, states: &Matrix) -> (f64, Matrix) {
        let Work { weights, gradients, batch, examples, .. } = work;
        let partners = neighbours(batch);
        let pairs = dense::paired(states, &partners);
        let mut hidden = dense::tanh(self.gap.forward(weights, pairs.view()));
        let outputs = self.output.forward(weights, hidden.view());
        let mut d_outputs = Matrix::zeros(outputs.raw_dim());
        let (transitions, mut lattice, mut loss) = (self.transitions(weights), Lattice::default(), 0.0);
        for (example, span) in examples.iter().zip(&batch.spans) {
            let own_bias = if example.corpus == 0 { 0.0 } else { GAIN };
            let score = |(gap, n): (&Gap, usize)| {
                let mut scores =
                    crf::scores(row(&weights[self.biases], example.corpus)).map(|bias| bias * own_bias);
                add(&mut scores, row(&outputs, n));
                gap.add_vote(&mut scores, |rule| GAIN * values(&weights[self.trust])[rule]);
                scores
            };
            let scores: Vec<Scores> = example.gaps.iter().zip(span.clone()).map(score).collect();
            let slope = crf_loss(&mut lattice, &transitions, &scores, &example.gaps);
            loss += slope.loss;
            add(dense::values_mut(&mut gradients[self.transitions]), slope.transitions.as_flattened());
            for ((gap, n), d_scores) in example.gaps.iter().zip(span.clone()).zip(slope.scores) {
                add(row_mut(&mut d_outputs, n), &d_scores);
                add(row_mut(&mut gradients[self.biases], example.corpus), &d_scores.map(|d| d * own_bias));
                if let Some((rule, state)) = gap.vote {
                    gradients[self.trust][[rule as usize, 0]] += GAIN * d_scores[usize::from(state)];
                }
            }
        }
        let d_hidden = self.output.backward(weights, gradients, hidden.view(), &d_outputs);
        dense::tanh_backward(&mut hidden, d_hidden.view());
        let d_pairs = self.gap.backward(weights, gradients, pairs.view(), &hidden);
        (loss, dense::unpaired(&d_pairs, &partners))
    }
}

/// The row after each row, within its sequence.
fn neighbours(batch: &Batch) -> Vec<Option<usize>> {
    batch.spans.iter().flat_map(|span| span.clone().map(|n| (n + 1 < span.end).then_some(n + 1))).collect()
}

struct Slope {
    loss: f64,
    scores: Vec<Scores>,
    transitions: Transitions,
}

/// The log of the weight of all allowed paths, less what the target makes of them: the log of the weight
/// of the paths that it admits, or the mean score of a path drawn from the teacher's chances.
fn crf_loss(lattice: &mut Lattice, transitions: &Transitions, scores: &[Scores], gaps: &[Gap]) -> Slope {
    let mut d_scores = lattice.solve(transitions, scores, |n| gaps[n].allowed).to_vec();
    let (total, mut d_transitions) = (lattice.log_total(), lattice.expected_transitions());
    let taught = gaps
        .iter()
        .map_while(|gap| if let Target::Chances(chances) = gap.target { Some(chances) } else { None });
    let mut wanted: Vec<Scores> = taught.collect();
    let mut taken = Transitions::default();
    let reached = if wanted.is_empty() {
        let mask = |n: usize| if let Target::Among(mask) = gaps[n].target { mask } else { gaps[n].allowed };
        wanted = lattice.solve(transitions, scores, mask).to_vec();
        taken = lattice.expected_transitions();
        lattice.log_total()
    } else {
        for pair in wanted.windows(2) {
            (0..MAX_STATES).for_each(|from| add(&mut taken[from], &pair[1].map(|to| to * pair[0][from])));
        }
        let dot = |a: &[Scores], b: &[Scores]| {
            a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| f64::from(a * b)).sum::<f64>()
        };
        dot(&wanted, scores) + dot(&taken, transitions)
    };
    for (slope, target) in [(&mut d_scores[..], &wanted[..]), (&mut d_transitions, &taken)] {
        slope
            .as_flattened_mut()
            .iter_mut()
            .zip(target.as_flattened())
            .for_each(|(slope, target)| *slope -= target);
    }
    Slope { loss: total - reached, scores: d_scores, transitions: d_transitions }
}
