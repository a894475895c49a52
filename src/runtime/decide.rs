//! From a sentence to a label for each juncture: analysis, rules, model, rate.

use super::Error;
use crate::analysis::Workspace;
use crate::automaton::{Matcher, RuleId, Verdict};
use crate::model::BreakModel;
use crate::model::inputs::Extractor;
use crate::nn::Cpu;
use crate::nn::crf::{Lattice, Mask, Scores};
use crate::pack::Pack;
use crate::text::{Given, Head, Juncture, LabelId, Level, Sentence};

/// Before unseen text the model's chances are flatter, and the best cut is lower (Lipton et al. 2014). So
/// the last few junctures of an open sentence are judged as at a slightly slower rate.
const UNSURE_WORDS: usize = 5;
const UNSURE_RATE: f32 = 0.95;

/// How to phrase.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The speaking rate. 1 is normal; higher gives fewer breaks and shorter pauses.
    pub rate: f32,
    /// Leave the model out: each juncture gets the rules' vote.
    pub rules_only: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options { rate: 1.0, rules_only: false }
    }
}

impl Options {
    /// The rates that make sense. Others are clamped to these.
    pub const RATES: std::ops::RangeInclusive<f32> = 0.1..=10.0;

    /// These options, if the rate is among [`Options::RATES`].
    pub fn checked(self) -> Result<Options, Error> {
        let (rate, (slowest, fastest)) = (self.rate, Options::RATES.into_inner());
        let why = || format!("the rate is {rate}; give one from {slowest} to {fastest}, where 1 is normal");
        if Options::RATES.contains(&rate) { Ok(self) } else { Err(Error::Setting(why())) }
    }

    fn sane_rate(&self) -> f32 {
        if self.rate.is_nan() { 1.0 } else { self.rate.clamp(*Options::RATES.start(), *Options::RATES.end()) }
    }
}

/// The outcome at one juncture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub label: LabelId,
    pub level: Level,
    /// The chance of a break of this level or more; at level `none`, of no break.
    pub p: f32,
    /// The chance of each level or more. Where the rules decide a level, it is 0 or 1.
    pub odds: [f32; 5],
    /// The pause.
    pub ms: u32,
    /// The rule that decided, if one did.
    pub rule: Option<RuleId>,
    pub verdict: Verdict,
}

/// Labels the junctures of one sentence after another, in memory that it keeps.
#[derive(Debug)]
pub struct Decider {
    pack: Pack,
    space: Workspace,
    matcher: Matcher,
    extractor: Extractor,
    /// Each rule's state and what its vote adds to it.
    bonuses: Vec<(usize, f32)>,
    has_minor_rules: bool,
    scores: Vec<Scores>,
    masks: Vec<Mask>,
    lattice: Lattice,
    decisions: Vec<Decision>,
}

impl Decider {
    pub fn new(pack: &Pack) -> Decider {
        let mut extractor = Extractor::new(pack.program(), pack.manifest().text.inside);
        extractor.gives_morphemes = pack.model().is_some_and(|model| model.net.encoder.morphemes.is_some());
        let bonuses = pack.model().map(|model| {
            let state = |label: LabelId| model.states.of(pack.labels()[label].level);
            let rules = pack.program().rules().iter().zip(extractor.votes());
            rules.map(|(rule, &key)| (rule.label.map_or(0, state), model.bonus(key))).collect()
        });
        let is_minor = |label: LabelId| pack.labels()[label].level == Level::Minor;
        let has_minor_rules = pack.program().rules().iter().any(|r| !r.user && r.label.is_some_and(is_minor));
        Decider {
            pack: pack.clone(),
            has_minor_rules,
            space: Workspace::default(),
            matcher: Matcher::default(),
            extractor,
            bonuses: bonuses.unwrap_or_default(),
            scores: Vec::new(),
            masks: Vec::new(),
            lattice: Lattice::default(),
            decisions: Vec::new(),
        }
    }

    /// Runs the networks on these instructions and not the fastest. The results are the same.
    pub fn use_cpu(&mut self, cpu: Cpu) {
        self.space.nn.cpu = cpu;
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    /// What the rules found in the last sentence.
    pub fn matcher(&self) -> &Matcher {
        &self.matcher
    }

    /// Splits a text into analysed sentences.
    pub fn sentences(&mut self, text: &str) -> Vec<Sentence> {
        let mut sentences = self.pack.splitter().split(text);
        sentences.iter_mut().for_each(|sentence| self.analyse(sentence));
        sentences
    }

    /// Joins the clusters of raw text into words, and does no more.
    pub(super) fn segment(&mut self, sentence: &mut Sentence) {
        if let Some(analyser) = self.pack.analyser().filter(|_| sentence.given == Given::Tokens) {
            analyser.segment(sentence, &self.pack.manifest().text, &mut self.space);
            sentence.given = Given::Words;
        }
    }

    /// Segments, tags and parses, as far as the sentence's source left that open. Twice is as once.
    pub fn analyse(&mut self, sentence: &mut Sentence) {
        let Some(first) = sentence.words.first() else { return };
        let is_done = match sentence.given {
            Given::Tokens | Given::Words => !first.upos.is_empty() || first.head != Head::Unattached,
            Given::Tags => sentence.words.iter().all(|word| word.head != Head::Unattached),
            Given::Tree => false,
        };
        if is_done {
            return;
        }
        self.pack.manifest().rename_tags(sentence);
        if let Some(analyser) = self.pack.analyser() {
            analyser.analyse(sentence, &self.pack.manifest().text, &mut self.space);
        }
        if let Some(model) = self.pack.model() {
            model.collocations.mark(sentence);
        }
    }

    /// A decision for each of the sentence's junctures.
    pub fn decide(&mut self, sentence: &mut Sentence, options: &Options) -> &[Decision] {
        self.analyse(sentence);
        let Decider { pack, space, matcher, scores, masks, decisions, .. } = self;
        pack.program().run(sentence, matcher);
        let verdicts = matcher.verdicts();
        let judge = Judge { pack, rate: options.sane_rate(), has_minor_rules: self.has_minor_rules };
        decisions.clear();
        if let Some(model) = pack.model().filter(|_| !options.rules_only) {
            let lexicon = pack.analyser().map(|analyser| &analyser.lexicon);
            self.extractor.extract(sentence, pack.program(), matcher, lexicon, &mut space.nn.keys);
            model.net.score(
                &mut space.nn,
                verdicts.len().saturating_sub(usize::from(!sentence.open)),
                scores,
            );
            masks.clear();
            for (scores, verdict) in scores.iter_mut().zip(verdicts) {
                if let Some((state, bonus)) = verdict.vote.map(|rule| self.bonuses[rule.0 as usize]) {
                    scores[state] += bonus;
                }
                masks.push(model.states.mask(pack.labels(), verdict.allowed));
            }
            let chances = self.lattice.solve(&model.net.transitions, scores, |juncture| masks[juncture]);
            let junctures = sentence.junctures.iter().zip(verdicts).zip(chances.iter().zip(masks.iter()));
            decisions.extend(junctures.map(|((juncture, verdict), (chances, &mask))| {
                let is_unsure = sentence.open && juncture.word + UNSURE_WORDS >= sentence.words.len();
                let rate = judge.rate * if is_unsure { UNSURE_RATE } else { 1.0 };
                let cuts = model.cuts(sentence.is_bare(juncture));
                let (label, odds) = Judge { rate, ..judge }.by_model((model, cuts), verdict, chances, mask);
                judge.decision(juncture, verdict, label, odds)
            }));
        }
        for (juncture, verdict) in sentence.junctures.iter().zip(verdicts).skip(decisions.len()) {
            let level = pack.labels()[verdict.label].level;
            let odds = Level::ALL.map(|at_least| f32::from(level >= at_least));
            decisions.push(judge.decision(juncture, verdict, verdict.label, odds));
        }
        decisions
    }
}

/// Turns chances and verdicts into labels at one speaking rate.
struct Judge<'a> {
    pack: &'a Pack,
    rate: f32,
    /// Where the pack's rules build minor phrases, a pause that the model overrules still ends one.
    has_minor_rules: bool,
}

impl Judge<'_> {
    fn by_model(
        &self,
        (model, cuts): (&BreakModel, &[f32]),
        verdict: &Verdict,
        chances: &Scores,
        mask: Mask,
    ) -> (LabelId, [f32; 5]) {
        let (labels, learned) = (self.pack.labels(), model.states.levels());
        let ruled = &labels[verdict.label];
        let mut at_least = [0.0; 6];
        for state in (1..=learned.len()).rev() {
            at_least[state] = (at_least[state + 1] + chances[state]).min(1.0);
        }
        let lowest = (mask.trailing_zeros() as usize).min(learned.len());
        let passes = |state: usize| {
            let (level, chance) = (learned[state - 1], at_least[state]);
            mask >> state & 1 == 1 && clears(chance, cuts[state - 1], self.strictness(level, ruled.level))
        };
        let state = (lowest + 1..=learned.len()).rev().find(|&state| passes(state)).unwrap_or(lowest);

        // Within the state that the model chose, the rules choose the level.
        let floor = state.checked_sub(1).map_or(Level::None, |below| learned[below]);
        let within =
            verdict.allowed & learned.get(state).map_or(labels.at(floor..), |&next| labels.at(floor..next));
        let resting = floor.max(labels[labels.default].level);
        let mut level = match model.states.of(ruled.level).cmp(&state) {
            std::cmp::Ordering::Equal => ruled.level,
            std::cmp::Ordering::Greater if ruled.level > Level::Minor && self.has_minor_rules => {
                resting.max(Level::Minor)
            }
            _ => resting,
        };
        // Fast speech drops the minor breaks of the rules too, first where the model least wants a pause.
        if level == Level::Minor && floor < level && self.rate > 1.0 && state < learned.len() {
            let strictness = self.strictness(Level::Minor, Level::None) * (1.0 - 1.0 / self.rate) / 8.0;
            if !clears(at_least[state + 1], cuts[state], strictness) {
                level = resting;
            }
        }
        let tone =
            if level == ruled.level || ruled.level > Level::Word { ruled.tone.as_deref() } else { None };
        let label = match within.contains(verdict.label) && level == ruled.level {
            true => verdict.label,
            false => labels.nearest(level, tone, within).unwrap_or(verdict.label),
        };
        let odds = Level::ALL.map(|asked| match learned.iter().position(|&level| level >= asked) {
            Some(place) if learned[place] == asked || labels[label].level < asked => at_least[place + 1],
            _ => f32::from(labels[label].level >= asked),
        });
        (label, odds)
    }

    /// What the rate multiplies the odds by that a break of this level needs. It never falls as the rate rises.
    fn strictness(&self, level: Level, ruled: Level) -> f32 {
        let squared = self.rate * self.rate;
        match level {
            Level::None | Level::Word => self.rate,
            // Slow speech makes the boundaries that the rules name audible first.
            _ if ruled >= level && self.rate < 1.0 => squared * squared * squared * squared,
            _ => squared * squared,
        }
    }

    fn decision(&self, juncture: &Juncture, verdict: &Verdict, label: LabelId, odds: [f32; 5]) -> Decision {
        let (program, labels) = (self.pack.program(), self.pack.labels());
        let level = labels[label].level;
        let p = if level == Level::None { 1.0 - odds[1] } else { odds[level as usize] };
        let forcing =
            verdict.must.filter(|&must| (program.rule(must).allowed & labels.at(..Level::Minor)).is_empty());
        let vote =
            verdict.vote.filter(|&vote| program.rule(vote).label.is_some_and(|l| labels[l].level == level));
        let is_capped = || verdict.allowed.iter().all(|other| labels[other].level <= level);
        let rule = forcing.or(vote).or_else(|| verdict.must.filter(|_| is_capped()));

        let is_fixed = juncture.written.is_some() || (forcing.is_some() && level < Level::Sentence);
        let scale = if is_fixed { 1.0 } else { (0.6 + 0.4 * p) / self.rate };
        let ms = (f32::from(self.pack.manifest().pauses.at(level)) * scale + 0.5) as u32;
        Decision { label, level, p, odds, ms, rule, verdict: *verdict }
    }
}

/// Whether a chance, as odds, is at least `strictness` times those of the cut.
fn clears(chance: f32, cut: f32, strictness: f32) -> bool {
    chance * (1.0 - cut) >= cut * strictness * (1.0 - chance)
}
