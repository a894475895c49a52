//! The dynamic programs against trying every possibility.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rulec::analysis::{Chart, Lexicon, Matches};
use rulec::nn::crf::{Lattice, MAX_STATES, Scores};
use rulec::nn::math;
use rulec::train::log_likelihood_ratio;

/// Every sequence of `length` numbers below `base`.
fn sequences(base: usize, length: usize) -> impl Iterator<Item = Vec<usize>> {
    (0..base.pow(length as u32))
        .map(move |code| (0..length).map(|n| code / base.pow(n as u32) % base).collect())
}

/// One root, no cycle, and every word under an arc descends from its head.
fn is_projective_tree(heads: &[usize]) -> bool {
    let descends = |word: usize, from: usize| {
        std::iter::successors(Some(word), |&w| Some(heads[w])).take(heads.len()).any(|w| w == from)
    };
    let roots: Vec<usize> = (0..heads.len()).filter(|&word| heads[word] == word).collect();
    let covers =
        |(word, &head): (usize, &usize)| (word.min(head)..word.max(head)).all(|under| descends(under, head));
    roots.len() == 1
        && (0..heads.len()).all(|word| descends(word, roots[0]))
        && heads.iter().enumerate().all(covers)
}

fn scores() -> impl Strategy<Value = Scores> {
    prop::array::uniform5(-4.0f32..4.0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_chart_finds_the_best_projective_tree(size in 1usize..=5, scores in vec(-50i32..50, 25)) {
        let total = |heads: &[usize]| heads.iter().enumerate().map(|(word, head)| scores[word * size + head]).sum::<i32>();
        let mut heads = Vec::new();
        Chart::default().decode(&scores, size, &mut heads);
        prop_assert!(is_projective_tree(&heads));
        let best = sequences(size, size).filter(|heads| is_projective_tree(heads)).map(|heads| total(&heads)).max();
        prop_assert_eq!(Some(total(&heads)), best);
    }

    #[test]
    fn the_lattice_sums_every_allowed_path(transitions in prop::array::uniform5(scores()), gaps in vec((scores(), 1u8..32), 1..5)) {
        let (scores, masks): (Vec<Scores>, Vec<u8>) = gaps.into_iter().unzip();
        let (mut total, mut through) = (0.0, vec![[0.0; MAX_STATES]; scores.len()]);
        for path in sequences(MAX_STATES, scores.len()).filter(|path| path.iter().zip(&masks).all(|(s, mask)| mask >> s & 1 == 1)) {
            let steps = path.windows(2).map(|pair| transitions[pair[0]][pair[1]]);
            let weight = f64::from(path.iter().zip(&scores).map(|(&s, scores)| scores[s]).chain(steps).sum::<f32>()).exp();
            total += weight;
            path.iter().zip(&mut through).for_each(|(&state, sums)| sums[state] += weight);
        }
        let mut lattice = Lattice::default();
        let chances = lattice.solve(&transitions, &scores, |n| masks[n]);
        for (&chance, weight) in chances.as_flattened().iter().zip(through.as_flattened()) {
            prop_assert!((f64::from(chance) - weight / total).abs() < 1e-4);
        }
        prop_assert!((lattice.log_total() - f64::ln(total)).abs() < 1e-3);
    }

    #[test]
    fn the_lexicon_finds_the_longest_words(words in vec("[a-c]{1,4}", 0..30), text in "[a-c]{1,12}") {
        let mut found = Vec::new();
        Lexicon::new(words.iter().map(|word| (word.as_str(), 1))).find(text.len(), |n| (&text[n..=n], true), &mut found);
        let longest = |fits: &dyn Fn(usize, usize) -> bool| {
            let spans = (0..text.len()).flat_map(|start| (start + 1..=text.len()).map(move |end| (start, end)));
            let listed = spans.filter(|&(start, end)| fits(start, end) && words.iter().any(|word| *word == text[start..end]));
            listed.map(|(start, end)| ((end - start) as u8, 1)).max().unwrap_or_default()
        };
        for (gap, &found) in (1..).zip(&found) {
            let (ending, starting) = (longest(&|_, end| end == gap), longest(&|start, _| start == gap));
            prop_assert_eq!(found, Matches { ending, starting, spanning: longest(&|start, end| start < gap && gap < end) });
        }
    }

    #[test]
    fn tanh_and_exp_are_as_close_as_they_say(x in -30.0f32..30.0) {
        prop_assert!((math::tanh(x / 4.0) - (x / 4.0).tanh()).abs() < 9e-4 && math::tanh(x).abs() <= 1.0);
        prop_assert!((math::exp(x) / x.exp() - 1.0).abs() < 1e-5);
    }
}

#[test]
fn the_likelihood_ratio_is_the_g_statistic() {
    // The table [[10, 20], [30, 140]] expects [[6, 24], [34, 136]].
    let cells: [(f64, f64); 4] = [(10.0, 6.0), (20.0, 24.0), (30.0, 34.0), (140.0, 136.0)];
    let g: f64 = cells.iter().map(|(seen, expected)| 2.0 * seen * (seen / expected).ln()).sum();
    assert!((log_likelihood_ratio(10, 30, 40, 200) - g).abs() < 1e-9);
}
