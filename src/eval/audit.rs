//! Labels that are probably mistakes: those that a `must` rule forbids, or that a confident model contradicts.

use std::ops::Range;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::junctures::context;
use crate::corpus::{Break, Labelled, Offsets, Utterance};
use crate::runtime::{Decider, Decision, Options};
use crate::text::Level;

/// Why a label is in doubt, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// A `must` rule forbids it.
    Must,
    /// It is a break where there is no juncture, or none at which a break can fall.
    InsideWord,
    /// The model gives it little chance.
    Model,
    /// It runs on past what the pack takes for the end of a sentence.
    SentenceEnd,
}

/// A label in doubt.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub id: String,
    pub line: usize,
    pub at: usize,
    /// The words around it, with `_` at the juncture.
    pub context: String,
    pub label: String,
    /// What the pack would give.
    pub expected: String,
    pub reason: Reason,
    /// The `must` rule.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// The pack's chance that the label is right.
    pub p: f32,
}

/// Judges the labels of one corpus.
pub struct Auditor {
    /// Which levels the corpus uses.
    used: [bool; 5],
    confidence: f32,
}

impl Auditor {
    /// The model objects to a label that it is at least `confidence` sure is wrong.
    pub fn new<'a>(corpus: impl IntoIterator<Item = &'a Utterance>, confidence: f32) -> Auditor {
        let mut used = [false; 5];
        corpus
            .into_iter()
            .flat_map(|utterance| &utterance.breaks)
            .for_each(|found| used[found.level as usize] = true);
        Auditor { used, confidence }
    }

    /// The levels that a label may stand for. In a corpus of pauses, no break means only "less than major".
    fn meaning(&self, level: Level) -> Range<usize> {
        // The end of a sentence is a major break too, and a corpus with no breaks at all still denies those.
        let is_step = |next: &usize| (self.used[*next] && *next < 4) || (*next == 3 && !self.used[2]);
        (level as usize).min(3)..(level as usize + 1..5).find(is_step).unwrap_or(5)
    }

    /// The doubtful labels of one utterance, in text order.
    pub fn audit(&self, utterance: Utterance, decider: &mut Decider) -> Vec<Finding> {
        let mut labelled = Labelled::analyse(utterance, decider);
        let decisions = labelled.decide(decider, &Options::default());
        let (utterance, pack) = (&labelled.utterance, decider.pack());
        let finding = |label: &Break, reason, expected: String, rule, p| Finding {
            id: utterance.name(),
            line: utterance.line,
            at: label.at,
            context: String::new(),
            label: label.label(),
            expected,
            reason,
            rule,
            p,
        };
        let mut findings = Vec::new();
        let junctures = labelled.sentences.iter().flat_map(|sentence| &sentence.junctures);
        for ((gold, decision), juncture) in
            labelled.gold.iter().flatten().zip(decisions.iter().flatten()).zip(junctures)
        {
            let (Decision { verdict, odds, .. }, meaning) = (decision, self.meaning(gold.label.level));
            let fits = |id| {
                let label: &crate::text::Label = &pack.labels()[id];
                let clash = verdict.must.is_some()
                    && label.tone.is_some()
                    && gold.label.tone.is_some()
                    && label.tone != gold.label.tone;
                meaning.contains(&(label.level as usize)) && !clash
            };
            let p = (odds[meaning.start] - odds.get(meaning.end).unwrap_or(&0.0)).clamp(0.0, 1.0);
            let reason = match (verdict.allowed.iter().any(fits), verdict.must) {
                _ if !gold.known => continue,
                (true, _)
                    if pack.model().is_some()
                        && 1.0 - p >= self.confidence
                        && !meaning.contains(&(decision.level as usize)) =>
                {
                    Reason::Model
                }
                (true, _) => continue,
                (false, _) if juncture.bound => Reason::InsideWord,
                (false, Some(_)) => Reason::Must,
                (false, None) if decision.level == Level::Sentence && gold.label.level < Level::Minor => {
                    Reason::SentenceEnd
                }
                (false, None) => continue,
            };
            let rule = verdict
                .must
                .filter(|_| reason == Reason::Must)
                .map(|rule| pack.program().rule(rule).name.to_string());
            let p = if reason == Reason::Model { p } else { 0.0 };
            findings.push(finding(&gold.label, reason, pack.labels()[decision.label].to_string(), rule, p));
        }
        let placed: Vec<usize> =
            utterance.align(&labelled.sentences).into_iter().flatten().flatten().collect();
        let junctures = super::Junctures::new(&utterance.text);
        let taken: FxHashSet<usize> = placed.iter().map(|&i| junctures.gap(utterance.breaks[i].at)).collect();
        for (_, found) in
            utterance.breaks.iter().enumerate().filter(|(i, _)| placed.binary_search(i).is_err())
        {
            if found.level >= Level::Minor
                && junctures.inner().contains(&junctures.gap(found.at))
                && !taken.contains(&junctures.gap(found.at))
            {
                findings.push(finding(found, Reason::InsideWord, Level::None.name().to_owned(), None, 0.0));
            }
        }
        findings.sort_by_key(|finding| finding.at);
        let mut offsets = Offsets::new(&utterance.text);
        for finding in &mut findings {
            finding.context = context(&utterance.text, offsets.to_point(finding.at).bytes);
        }
        findings
    }
}

impl Finding {
    /// Puts the likeliest mistakes first.
    pub fn rank(findings: &mut [Finding]) {
        findings.sort_by(|a, b| a.reason.cmp(&b.reason).then(a.p.total_cmp(&b.p)));
    }
}
