//! The layers and the loss of the tagger and parser.

use ndarray::s;
use smol_str::SmolStr;

use super::dense::{self, Dense, cross_entropy, row_mut};
use super::fit::{Task, Work};
use super::noise::Noise;
use super::{Matrix, Network};
use crate::analysis::parser::{ARC, ARC_SCALE, DISTANCES, ROW, distance_output};
use crate::analysis::{Parser, WordClass};
use crate::nn::Keys;

/// What a treebank says of a word, where it says it. The root is its own head.
#[derive(Clone, Copy, Debug, Default)]
pub struct Truth {
    pub class: Option<usize>,
    pub head: Option<usize>,
    pub relation: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct ParserExample {
    pub keys: Keys,
    pub words: Vec<Truth>,
}

pub struct ParserTask {
    row: Dense,
    class: Dense,
    distance: Dense,
    relation: Dense,
    pub classes: Vec<WordClass>,
    pub relations: Vec<SmolStr>,
}

impl ParserTask {
    /// Adds the layers to a network.
    pub fn new(network: &mut Network, classes: Vec<WordClass>, relations: Vec<SmolStr>) -> ParserTask {
        let (width, noise) = (network.width(), &mut Noise::new(1, 0.0));
        let mut layer = |inputs, outputs| Dense::new(&mut network.weights, noise, inputs, outputs);
        ParserTask {
            row: layer(width, ROW),
            class: layer(ROW - 2 * ARC, classes.len()),
            distance: layer(ROW, DISTANCES),
            relation: layer(2 * ROW, relations.len().max(1)),
            classes,
            relations,
        }
    }

    pub fn quantised(&self, network: &Network) -> Result<Parser, String> {
        let weights = &network.weights;
        Ok(Parser {
            encoder: network.quantised()?,
            row: self.row.quantised(weights)?,
            class: self.class.quantised(weights)?,
            distance: self.distance.quantised(weights)?,
            relation: self.relation.quantised(weights)?,
            classes: self.classes.clone(),
            relations: self.relations.clone(),
        })
    }
}

impl Task for ParserTask {
    type Example = ParserExample;

    fn keys(example: &ParserExample) -> &Keys {
        &example.keys
    }

    fn loss(&self, work: Work<ParserExample>, states: &Matrix) -> (f64, Matrix) {
        let Work { weights, gradients, batch, examples, noise } = work;
        let mut activated = dense::tanh(self.row.forward(weights, states.view()));
        let mut rows = activated.clone();
        noise.dropout /= 2.0;
        let dropped = noise.drop(&mut rows);
        let sentences = || examples.iter().zip(&batch.spans);
        let truths = || examples.iter().flat_map(|example| &example.words).enumerate();

        let heads =
            sentences().flat_map(|(e, span)| e.words.iter().map(|word| Some(span.start + word.head?)));
        let heads: Vec<Option<usize>> = heads.collect();
        let pairs = dense::paired(&rows, &heads);
        let mut relations = self.relation.forward(weights, pairs.view());
        let mut loss: f64 =
            truths().map(|(n, word)| cross_entropy(row_mut(&mut relations, n), word.relation)).sum();
        let mut d_rows =
            dense::unpaired(&self.relation.backward(weights, gradients, pairs.view(), &relations), &heads);

        let class_part = s![.., 2 * ARC..];
        let mut classes = self.class.forward(weights, rows.slice(class_part));
        loss += truths().map(|(n, word)| cross_entropy(row_mut(&mut classes, n), word.class)).sum::<f64>();
        let d_class = self.class.backward(weights, gradients, rows.slice(class_part), &classes);
        d_rows.slice_mut(class_part).scaled_add(1.0, &d_class);

        let distances = self.distance.forward(weights, rows.view());
        let mut d_distances = Matrix::zeros(distances.raw_dim());
        for (example, span) in sentences() {
            let (as_dependent, as_head) = (s![span.clone(), ..ARC], s![span.clone(), ARC..2 * ARC]);
            let product = rows.slice(as_dependent).dot(&rows.slice(as_head).t());
            let liking = |dependent: usize, head| [span.start + dependent, distance_output(dependent, head)];
            let mut arcs = Matrix::from_shape_fn(product.raw_dim(), |(dependent, head)| {
                ARC_SCALE * product[[dependent, head]] + distances[liking(dependent, head)]
            });
            for (n, word) in example.words.iter().enumerate() {
                loss += cross_entropy(row_mut(&mut arcs, n), word.head);
            }
            arcs.indexed_iter().for_each(|((dependent, head), d)| d_distances[liking(dependent, head)] += d);
            d_rows.slice_mut(as_dependent).scaled_add(ARC_SCALE, &arcs.dot(&rows.slice(as_head)));
            d_rows.slice_mut(as_head).scaled_add(ARC_SCALE, &arcs.t().dot(&rows.slice(as_dependent)));
        }
        d_rows += &self.distance.backward(weights, gradients, rows.view(), &d_distances);

        dropped.apply(&mut d_rows);
        dense::tanh_backward(&mut activated, d_rows.view());
        (loss, self.row.backward(weights, gradients, states.view(), &activated))
    }
}
