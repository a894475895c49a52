//! Trains a break model, or adapts a trained one.

use rayon::prelude::*;

use super::calibration::Curves;
use super::collocations::Folded;
use super::examples::{Maker, Trial};
use super::net::{self, Arithmetic, GapExample, GapTask, Network};
use super::sizes::Settled;
use super::{Corpus, Error, Event, Plan, Progress, vectors};
use crate::automaton::Program;
use crate::corpus::{Labelled, Utterance};
use crate::model::{BreakModel, Collocations, States, VOTE_BONUS, vote_key};
use crate::nn::{Buffers, Cpu, GapNet, Key};
use crate::pack::Pack;
use crate::text::Level;

/// The votes that a rule must cast in training for the model to learn how far to trust it.
const FEWEST_VOTES: usize = 10;
/// What a vote adds when training starts.
const FIRST_BONUS: f32 = 1.5;
/// Near the best cut on most corpora.
const USUAL_CUT: f32 = 0.33;
/// A held-back tenth with this many breaks moves a cut halfway from where it stood.
const HALFWAY_BREAKS: f32 = 200.0;

/// How [`fit_breaks`] trains.
#[derive(Clone, Copy, Debug)]
pub struct Fit {
    /// Without them, the model is on its own: no votes, features or `must`s.
    pub use_rules: bool,
    pub seed: u64,
}

impl Default for Fit {
    fn default() -> Fit {
        Fit { use_rules: true, seed: 0 }
    }
}

/// The pack with a new break model, trained from nothing on these utterances, for experiments.
pub fn fit_breaks(pack: &Pack, utterances: &[Utterance], fit: &Fit) -> Result<Pack, Error> {
    let pack = if fit.use_rules { pack.clone() } else { pack.with_program(Program::default()) };
    let corpus = Corpus { name: "the corpus".into(), utterances: utterances.to_vec(), ..Corpus::default() };
    let plan = Plan { corpora: vec![corpus], seed: fit.seed, ..Plan::default() };
    Ok(pack.with_model(Some(train_breaks(&pack, plan, &|_| {})?)))
}

/// Trains a break model on the pack's rules and analyser.
pub fn train_breaks(pack: &Pack, mut plan: Plan, progress: Progress) -> Result<BreakModel, Error> {
    let states = plan.check(pack)?;
    let start = pack.model().filter(|_| plan.adapt);
    let mut evidence = 1.0;
    if plan.dev.is_empty() {
        let first = plan.corpora.iter().position(|corpus| !corpus.is_silver()).unwrap_or(0);
        let utterances = super::hold_back(&mut plan.corpora[first].utterances, |utterance| &utterance.text);
        let breaks = utterances.iter().map(|utterance| utterance.breaks.len()).sum::<usize>() as f32;
        evidence = breaks / (breaks + HALFWAY_BREAKS);
        plan.dev.push(Corpus { utterances, ..Corpus::default() });
    }
    let Prepared { examples, dev, collocations } =
        prepare(&pack.with_model(None), &states, &mut plan, start, progress);
    let keys = || examples.iter().map(|example| &example.keys);
    let sizes = Settled::for_breaks(keys().map(crate::nn::Keys::len).sum()).with(&plan.size)?;

    let rules: Vec<Key> = pack.program().rules().iter().map(|rule| vote_key(rule, pack.labels())).collect();
    let trust = |&rule: &Key| start.map_or(FIRST_BONUS, |model| model.bonus(rule)) - VOTE_BONUS;
    let mut network = match start {
        Some(model) => Network::restored(&model.net.encoder, keys(), 2000),
        None => Network::new(keys(), sizes.shape, plan.seed),
    };
    if let Some(path) = &plan.vectors {
        let used = vectors::start_from(&mut network, path)?;
        progress(Event::Note(format!("{used} morphemes start from their vectors")));
    }
    let trust: Vec<f32> = rules.iter().map(trust).collect();
    let task =
        GapTask::new(&mut network, states.count(), plan.corpora.len(), &trust, start.map(|model| &model.net));

    let curves = |net: &GapNet, network: &Network| {
        Curves::new(
            &dev,
            &states,
            (&net.transitions, &task.trust(network)),
            |buffers: &mut Buffers, example| {
                let mut scores = Vec::new();
                buffers.keys.clone_from(&example.keys);
                net.score(buffers, example.gaps.len(), &mut scores);
                scores
            },
        )
    };
    let judge = |network: &Network| Ok(curves(&task.quantised(network)?, network).merit(&plan.judge));
    for (schedule, chosen) in plan.stages(&sizes, start.is_some()) {
        let times = |example: &GapExample| chosen(&plan.corpora[example.corpus]);
        let chosen = examples.iter().flat_map(|example| std::iter::repeat_n(example, times(example)));
        net::fit(&mut network, &task, chosen.collect(), schedule, judge, progress)?;
    }

    let (net, trust) = (task.quantised(&network)?, task.trust(&network));
    let quantised = curves(&net, &network);
    let settled = |(state, best): (usize, Option<[f32; 2]>)| {
        [false, true].map(|is_bare| {
            let usual = start.map_or(USUAL_CUT, |model| model.cuts(is_bare)[state]);
            best.map_or(usual, |best| evidence * best[usize::from(is_bare)] + (1.0 - evidence) * usual)
        })
    };
    let cuts: Vec<[f32; 2]> = quantised.cuts(&plan.judge).into_iter().enumerate().map(settled).collect();
    network.weights.use_arithmetic(Arithmetic::Single(Cpu::default()));
    let reference = Curves::new(&dev, &states, (&net.transitions, &trust), |_, example| {
        task.reference_scores(&network, &example.keys, example.gaps.len())
    });
    for (n, scores) in quantised.f1(&cuts).into_iter().zip(reference.f1(&cuts)).enumerate() {
        if let (Some([f1, bare]), Some([exact, _])) = scores {
            let (level, [cut, bare_cut]) = (states.levels()[n].name(), cuts[n]);
            let unpunctuated = format!("without punctuation, {bare:.2} at {bare_cut:.2}");
            progress(Event::Note(format!(
                "{level} or more on dev: F1 {f1:.2} at a cut of {cut:.2} ({exact:.2} in f32); {unpunctuated}"
            )));
        }
    }
    let trust = earned(rules.into_iter().zip(trust).collect(), &examples, start);
    let (labels, features) = (pack.labels().clone(), pack.program().features().to_vec());
    let (cuts, bare_cuts) = cuts.into_iter().map(Into::into).unzip();
    Ok(BreakModel { net, states, cuts, bare_cuts, trust, collocations, labels, features })
}

/// The trust of the rules that have been seen at work. The others keep the whole bonus.
fn earned(rules: Vec<(Key, f32)>, examples: &[GapExample], start: Option<&BreakModel>) -> Vec<(Key, f32)> {
    let mut votes = vec![0; rules.len()];
    let cast = examples.iter().flat_map(|example| &example.gaps).filter_map(|gap| gap.vote);
    cast.for_each(|(rule, _)| votes[rule as usize] += 1);
    let was_known = |key: Key| start.is_some_and(|model| model.trust.iter().any(|known| known.0 == key));
    let known =
        rules.into_iter().zip(votes).filter(|&((key, _), votes)| votes >= FEWEST_VOTES || was_known(key));
    let mut known: Vec<_> = known.map(|(rule, _)| rule).collect();
    known.sort_by_key(|rule| rule.0);
    known
}

struct Prepared {
    examples: Vec<GapExample>,
    dev: Vec<Vec<Trial>>,
    collocations: Collocations,
}

/// Analyses every utterance and runs the rules on it. It takes the utterances out of the plan.
fn prepare(
    pack: &Pack,
    states: &States,
    plan: &mut Plan,
    start: Option<&BreakModel>,
    progress: Progress,
) -> Prepared {
    let steps = plan.corpora.iter().map(|corpus| corpus.utterances.len() as u64).sum();
    progress(Event::Stage { name: "analysing", steps });
    let maker = || Maker::new(pack, states);
    let levels: Vec<States> = plan.corpora.iter().map(|corpus| corpus.labelled_levels(states)).collect();
    // Collocations come from observed breaks alone, so only those corpora wait in memory, analysed.
    let (mut observed, mut silver) = (Vec::new(), Vec::new());
    for (n, corpus) in plan.corpora.iter_mut().enumerate() {
        for utterance in std::mem::take(&mut corpus.utterances) {
            if utterance.odds.is_some() { &mut silver } else { &mut observed }.push((n, utterance));
        }
    }
    let analysed = |maker: &mut Maker, (corpus, utterance)| {
        progress(Event::Advance(1));
        (corpus, maker.label(utterance))
    };
    let observed: Vec<(usize, Labelled)> = observed.into_par_iter().map_init(maker, analysed).collect();
    let folded = Folded::count(observed.iter().map(|entry| &entry.1), Level::Minor);
    let examples = |maker: &mut Maker, &(corpus, ref text): &(usize, Labelled)| {
        let collocations = start.map_or(folded.for_text(&text.utterance.text), |model| &model.collocations);
        maker.examples(text, (corpus, &levels[corpus]), collocations, plan.seed)
    };
    let taught = silver.into_par_iter().map_init(maker, |maker, entry| {
        let entry = analysed(maker, entry);
        examples(maker, &entry)
    });
    let examples = observed.par_iter().map_init(maker, examples).chain(taught).flatten_iter().collect();
    let collocations = start.map_or(folded.whole, |model| model.collocations.clone());
    let trials = |corpus: Corpus| {
        let trials = |maker: &mut Maker, utterance| maker.trials(utterance, &collocations);
        corpus.utterances.into_par_iter().map_init(maker, trials).flatten_iter().collect()
    };
    Prepared { examples, dev: plan.dev.drain(..).map(trials).collect(), collocations }
}
