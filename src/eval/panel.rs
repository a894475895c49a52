//! Several labellers' versions of the same texts, matched juncture by juncture.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Junctures;
use super::junctures::letters;
use crate::corpus::{Break, Offsets, Utterance};
use crate::text::{Level, Splitter};

/// One labeller's version of one text.
struct Version {
    corpus: usize,
    labeller: usize,
    letters: String,
    utterance: Utterance,
}

/// A text that two or more people labelled.
pub(super) struct Text {
    /// The first labeller's utterance, under the id that they share.
    pub utterance: Utterance,
    pub junctures: Vec<Votes>,
    last: Vec<Break>,
}

/// The labels at one juncture, each with its labeller.
pub(super) struct Votes {
    pub at: usize,
    pub labels: Vec<(usize, Break)>,
}

/// The texts that labellers have in common.
pub struct Panel {
    pub labellers: Vec<String>,
    pub(super) texts: Vec<Text>,
    /// The utterances that nobody else labelled, each with its labeller.
    pub alone: Vec<(usize, Utterance)>,
}

impl Panel {
    /// Matches the utterances of named corpora.
    ///
    /// A corpus is one labeller, unless it is the only one or gives some text under several `speaker`s: then each
    /// speaker is. Versions of a text have the same words and, where they can, the same id.
    pub fn new(corpora: Vec<(String, Vec<Utterance>)>, splitter: &Splitter) -> Panel {
        let (mut labellers, mut versions) = (Vec::<String>::new(), Vec::new());
        let only = corpora.len() == 1;
        for (corpus, (name, utterances)) in corpora.into_iter().enumerate() {
            let spelled: Vec<String> = utterances.iter().map(letters).collect();
            let by_speaker = only || has_several_labellers(&utterances, &spelled);
            let mut known: FxHashMap<Option<String>, usize> = FxHashMap::default();
            for (mut utterance, letters) in utterances.into_iter().zip(spelled) {
                let speaker = utterance.speaker.clone().filter(|_| by_speaker);
                utterance.id = shared_id(&utterance, &name);
                utterance.speaker.take_if(|_| by_speaker);
                let labeller = *known.entry(speaker).or_insert_with_key(|speaker| {
                    let own = speaker.as_ref().unwrap_or(&name);
                    labellers.push(if labellers.contains(own) {
                        format!("{own} ({})", labellers.len() + 1)
                    } else {
                        own.clone()
                    });
                    labellers.len() - 1
                });
                versions.push(Version { corpus, labeller, letters, utterance });
            }
        }
        let groups = joined(&versions, by_id(&versions));
        let (shared, alone): (Vec<_>, Vec<_>) = groups.into_iter().partition(|group| group.len() > 1);
        let text = |group: &Vec<usize>| {
            Text::new(&group.iter().map(|&i| &versions[i]).collect::<Vec<_>>(), splitter)
        };
        let texts = shared.iter().map(text).collect();
        let alone =
            alone.iter().flatten().map(|&i| (versions[i].labeller, versions[i].utterance.clone())).collect();
        Panel { labellers, texts, alone }
    }

    /// How many texts have two labellers or more.
    pub fn shared(&self) -> usize {
        self.texts.len()
    }

    /// One version of each text, the shared ones first. A juncture gets the strongest level that `quorum` labellers
    /// reach (by default, more than half of its own), with their commonest tone and their median pause.
    pub fn merged(&self, quorum: Option<usize>) -> impl Iterator<Item = Utterance> {
        let merge = move |text: &Text| {
            let (mut breaks, mut unlabelled) = (Vec::new(), Vec::new());
            for Votes { at, labels } in &text.junctures {
                match consensus(labels.iter().map(|(_, label)| label).collect(), quorum) {
                    Some(found) if found.level > Level::None => breaks.push(Break { at: *at, ..found }),
                    Some(_) => {}
                    None => unlabelled.push(*at),
                }
            }
            let last =
                consensus(text.last.iter().collect(), quorum).filter(|found| found.level > Level::None);
            Utterance { breaks, unlabelled, last, ..text.utterance.clone() }
        };
        self.texts.iter().map(merge).chain(self.alone.iter().map(|(_, utterance)| utterance.clone()))
    }
}

/// Whether most of a corpus's texts come under more than one speaker. A few do where several people read.
fn has_several_labellers(utterances: &[Utterance], letters: &[String]) -> bool {
    let texts: FxHashSet<_> = letters.iter().collect();
    let versions: FxHashSet<_> =
        letters.iter().zip(utterances).map(|(letters, u)| (letters, &u.speaker)).collect();
    2 * versions.len() >= 3 * texts.len()
}

/// An id without the labeller's name in front or behind: `A1/story-3` is `story-3`.
fn shared_id(utterance: &Utterance, corpus: &str) -> Option<String> {
    const JOINTS: [char; 4] = ['/', '_', '-', ':'];
    let id = utterance.id.as_deref()?;
    let without = |name: &str| {
        let after = id.strip_prefix(name).and_then(|rest| rest.strip_prefix(JOINTS));
        after.or_else(|| id.strip_suffix(name)?.strip_suffix(JOINTS))
    };
    Some(utterance.speaker.as_deref().and_then(without).or_else(|| without(corpus)).unwrap_or(id).to_owned())
}

/// The versions with the same words and id. A labeller's second version of a text goes with the others' second.
fn by_id(versions: &[Version]) -> Vec<Vec<usize>> {
    let (mut seen, mut places) = (FxHashMap::default(), FxHashMap::default());
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for (index, version) in versions.iter().enumerate() {
        let key = (&version.letters, &version.utterance.id);
        let turn = *seen.entry((key, version.labeller)).and_modify(|turn| *turn += 1).or_insert(0);
        let place = *places.entry((key, turn)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(index);
    }
    groups
}

/// Joins groups with the same words and other labellers, unless one corpus's ids plainly keep them apart.
fn joined(versions: &[Version], groups: Vec<Vec<usize>>) -> Vec<Vec<usize>> {
    let mut by_words: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    let mut joined: Vec<Vec<usize>> = Vec::new();
    for group in groups {
        let first = &versions[group[0]];
        let fits = |&earlier: &usize| {
            let earlier = &joined[earlier];
            let apart = group.len() > 1 && earlier.len() > 1 && versions[earlier[0]].corpus == first.corpus;
            !apart
                && earlier
                    .iter()
                    .all(|&a| group.iter().all(|&b| versions[a].labeller != versions[b].labeller))
        };
        let same_words = by_words.entry(&first.letters).or_default();
        match same_words.iter().copied().find(fits) {
            Some(earlier) => joined[earlier].extend(group),
            None => {
                same_words.push(joined.len());
                joined.push(group);
            }
        }
    }
    joined.iter_mut().for_each(|group| group.sort_unstable());
    joined
}

impl Text {
    fn new(versions: &[&Version], splitter: &Splitter) -> Text {
        let first = &versions[0].utterance;
        let junctures = Junctures::new(&first.text);
        let between_words = junctures.between_words(&first.text, &splitter.split(&first.text));
        let labels = |version: &&Version| {
            let own = Junctures::new(&version.utterance.text);
            let spread = own.spread(&version.utterance.breaks).into_iter();
            let mut labels: Vec<_> = spread.map(|found| Some(found.cloned().unwrap_or_default())).collect();
            version.utterance.unlabelled.iter().for_each(|&at| labels[own.gap(at)] = None);
            labels
        };
        let labels: Vec<Vec<Option<Break>>> = versions.iter().map(labels).collect();
        let mut offsets = Offsets::new(&first.text);
        let votes = |gap: usize| {
            let given = versions
                .iter()
                .zip(&labels)
                .filter_map(|(version, all)| Some((version.labeller, all[gap].clone()?)));
            let labels: Vec<_> = given.collect();
            // A labeller's own place for the break is past any symbol that ends the word.
            let own = labels.iter().find(|(_, label)| label.level > Level::None).map(|(_, label)| label.at);
            let at = own.filter(|&at| junctures.gap(at) == gap).unwrap_or(offsets.to_spoken(gap).points);
            (between_words[gap] || own.is_some()).then_some(Votes { at, labels })
        };
        let last =
            versions.iter().map(|version| version.utterance.last.clone().unwrap_or_default()).collect();
        Text { utterance: first.clone(), junctures: junctures.inner().filter_map(votes).collect(), last }
    }
}

/// Nothing where fewer than the quorum labelled the juncture.
fn consensus(mut labels: Vec<&Break>, quorum: Option<usize>) -> Option<Break> {
    labels.sort_by_key(|label| std::cmp::Reverse(label.level));
    let deciding = *labels.get(quorum.unwrap_or(labels.len() / 2 + 1).saturating_sub(1))?;
    labels.retain(|label| label.level >= deciding.level);
    let peers = || labels.iter().filter(|label| label.level == deciding.level);
    let tones = peers().filter(|label| label.tone.is_some()).map(|label| &label.tone);
    let tone = tones
        .rev()
        .max_by_key(|&tone| peers().filter(|label| label.tone == *tone).count())
        .cloned()
        .flatten();
    let mut pauses: Vec<u32> = labels.iter().filter_map(|label| label.ms).collect();
    pauses.sort_unstable();
    Some(Break { at: deciding.at, level: deciding.level, tone, ms: pauses.get(pauses.len() / 2).copied() })
}
