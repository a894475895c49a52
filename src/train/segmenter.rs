//! Trains the segmenter on the words of a treebank whose script has no spaces.

use super::net::{self, Gap, GapExample, GapTask, Network, Target};
use super::sizes::Settled;
use super::{Error, Progress};
use crate::analysis::Lexicon;
use crate::analysis::segmenter::{self, BOUNDARY};
use crate::eval::Counts;
use crate::nn::crf::Lattice;
use crate::nn::{Buffers, GapNet};
use crate::text::{Kind, Sentence, Splitter};

/// A segmenter, or none if the treebank's words are told apart by their spelling.
pub fn train(
    [treebank, dev]: [&[Sentence]; 2],
    splitter: &Splitter,
    lexicon: &Lexicon,
    seed: u64,
    progress: Progress,
) -> Result<Option<GapNet>, Error> {
    let words = || treebank.iter().flat_map(|sentence| &sentence.words);
    if 10 * words().filter(|word| word.kind == Kind::Unspaced).count() < words().count() {
        return Ok(None);
    }
    let [examples, dev] = [treebank, dev].map(|sentences| examples(sentences, splitter, lexicon));
    let sizes = Settled::for_segmenter();
    let mut network = Network::new(examples.iter().map(|example| &example.keys), sizes.shape, seed);
    let task = GapTask::new(&mut network, 2, 1, &[], None);
    let judge = |network: &Network| Ok(boundaries(&task.quantised(network)?, &dev).f1());
    net::fit(
        &mut network,
        &task,
        examples.iter().collect(),
        sizes.schedule("segmenter", seed),
        judge,
        progress,
    )?;
    Ok(Some(task.quantised(&network)?))
}

fn examples(treebank: &[Sentence], splitter: &Splitter, lexicon: &Lexicon) -> Vec<GapExample> {
    let (mut examples, mut matches) = (Vec::new(), Vec::new());
    for gold in treebank {
        for tokens in splitter.sentences(&gold.text) {
            let gap = |n: usize| {
                let (allowed, end) =
                    (segmenter::allowed(&tokens, n), tokens.start + tokens.words[n].span.end);
                let ends_word = gold.words.binary_search_by_key(&end, |word| word.span.end).is_ok();
                let is_boundary = ends_word || allowed == 1 << BOUNDARY;
                Gap {
                    allowed,
                    target: Target::Among(if is_boundary { 1 << BOUNDARY } else { 1 }),
                    vote: None,
                }
            };
            let mut example =
                GapExample { gaps: (0..tokens.words.len() - 1).map(gap).collect(), ..Default::default() };
            segmenter::inputs(&tokens, lexicon, &mut matches, &mut example.keys);
            examples.push(example);
        }
    }
    examples
}

fn boundaries(net: &GapNet, examples: &[GapExample]) -> Counts {
    let (mut counts, mut buffers, mut lattice) = (Counts::default(), Buffers::default(), Lattice::default());
    let mut scores = Vec::new();
    for GapExample { keys, gaps, .. } in examples {
        buffers.keys.clone_from(keys);
        net.score(&mut buffers, gaps.len(), &mut scores);
        for (gap, chances) in gaps.iter().zip(lattice.solve(&net.transitions, &scores, |n| gaps[n].allowed)) {
            counts.add(gap.target == Target::Among(1 << BOUNDARY), chances[BOUNDARY] >= 0.5);
        }
    }
    counts
}
