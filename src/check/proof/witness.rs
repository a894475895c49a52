//! Finds a sentence on which two rules match. A model gives the words beside the juncture; a seeded random
//! walk adds the tree and the distances; and the automaton has the last word.

use regex_syntax::hir::{Class as CharClass, Hir, HirKind};
use smol_str::{SmolStr, format_smolstr};

use super::solver::Model;
use super::translate::{Aspect, Site, SiteId, Translator};
use crate::automaton::{
    Affix, Bits, Bracket, Count, Flag, Kin, Matcher, Node, NodeId, RuleId, Text, TextId, Value,
};
use crate::check::explain::analysis;
use crate::text::{Given, Head, Inside, Juncture, MEASURES, Morpheme, Punct, Sentence, Word};

const STEPS: usize = 1500;
/// The form of a word about whose form the rules say nothing.
const ANY_FORM: &str = "…";

#[derive(Clone)]
struct Draft {
    words: Vec<Word>,
    /// The index of L1.
    left: usize,
    inside: Option<Inside>,
    collocation: bool,
}

struct Search<'a> {
    translator: &'a Translator<'a>,
    model: &'a Model,
    rules: [RuleId; 2],
    may_end: bool,
    matcher: Matcher,
    random: u32,
}

/// Words that both rules match, with `_` at the juncture; `None` if none was found.
pub(in crate::check) fn find_witness(
    translator: &Translator,
    model: &Model,
    rules: [RuleId; 2],
    may_end: bool,
) -> Option<String> {
    let mut search = Search { translator, model, rules, may_end, matcher: Matcher::default(), random: 0 };
    let mut draft = search.start();
    let mut misses = search.misses(&draft);
    for _ in 0..STEPS {
        if misses == 0 {
            return Some(search.simplified(draft).describe());
        }
        let mut changed = draft.clone();
        (0..=search.below(3)).for_each(|_| search.mutate(&mut changed));
        let now = search.misses(&changed);
        if now <= misses {
            (draft, misses) = (changed, now);
        }
    }
    None
}

fn plain_word() -> Word {
    Word { form: ANY_FORM.into(), syllables: 1, space: true, ..Word::default() }
}

impl Draft {
    fn insert(&mut self, at: usize) {
        self.renumber(|head| Some(head + usize::from(head >= at)));
        self.words.insert(at, plain_word());
        self.left += usize::from(at <= self.left);
    }

    fn remove(&mut self, at: usize) {
        if at != self.left {
            self.renumber(|head| (head != at).then(|| head - usize::from(head > at)));
            self.words.remove(at);
            self.left -= usize::from(at < self.left);
        }
    }

    fn renumber(&mut self, new: impl Fn(usize) -> Option<usize>) {
        for index in 0..self.words.len() {
            self.words[index].head =
                self.head(index).and_then(&new).map_or(Head::Unattached, |head| Head::Word(head as u32));
        }
    }

    fn head(&self, word: usize) -> Option<usize> {
        if let Head::Word(head) = self.words[word].head { Some(head as usize) } else { None }
    }

    fn attach(&mut self, word: usize, head: usize) {
        if std::iter::successors(Some(head), |&above| self.head(above)).all(|above| above != word) {
            self.words[word].head = Head::Word(head as u32);
        }
    }

    fn at(&self, place: i16) -> Option<usize> {
        let shift = isize::from(place < 0) - isize::from(place > 0 && self.inside.is_some());
        self.left.checked_add_signed(isize::from(place) + shift).filter(|&word| word < self.words.len())
    }

    /// The sentence, in which the juncture in question has the index of L1.
    fn sentence(&self) -> Sentence {
        let (mut text, mut words) = (String::new(), self.words.clone());
        for word in &mut words {
            word.span = text.len()..text.len() + word.form.len();
            text.push_str(&word.form);
            word.form = crate::text::fold(&word.form);
        }
        let mut sentence = Sentence::from_words(text, words, Given::Tree);
        if self.inside.is_some() {
            sentence
                .junctures
                .insert(self.left, Juncture { word: self.left, inside: self.inside, ..Juncture::default() });
        }
        sentence.junctures[self.left].collocation = self.collocation;
        sentence
    }

    fn describe(&self) -> String {
        let described = self.words.iter().enumerate().map(|(index, word)| {
            let mut facts = analysis(word);
            facts.extend(self.head(index).map(|head| format!("head {:+}", head as isize - index as isize)));
            facts.extend((word.syllables != 1).then(|| format!("{} syllables", word.syllables)));
            facts.extend((!word.space).then(|| "no space".to_owned()));
            let facts = if facts.is_empty() { String::new() } else { format!("[{}]", facts.join(", ")) };
            let gap = match self.inside {
                _ if index != self.left => String::new(),
                Some(Inside { before, .. }) => format!(" (_ after its syllable {before})"),
                None => " _".to_owned(),
            };
            format!("{}{facts}{gap}", word.form)
        });
        let described: Vec<String> = described.collect();
        let runs = described.chunk_by(|one, next| one == ANY_FORM && next == ANY_FORM);
        let runs =
            runs.map(|run| if run.len() > 2 { format!("({} words)", run.len()) } else { run.join(" ") });
        runs.collect::<Vec<_>>().join(" ")
    }
}

impl Search<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.random += 1;
        (Value::Number(self.random as f32).hash64() % bound as u64) as usize
    }

    /// What the model says of a site.
    fn aspects(&self, site: SiteId) -> impl Iterator<Item = (&Aspect, &Bits)> {
        let meanings =
            self.model.iter().map(|(variable, values)| (&self.translator.meanings[*variable], values));
        meanings.filter(move |(meaning, _)| meaning.0 == site).map(|(meaning, values)| (&meaning.1, values))
    }

    fn exists(&self, site: SiteId) -> bool {
        self.translator.sites[site] == Site::Place(-1)
            || self.aspects(site).any(|it| *it.0 == Aspect::Exists && !it.1.contains(0))
    }

    /// The least of a number's possible values, and no less than 1 if that may be.
    fn amount(&self, values: &Bits) -> f64 {
        let amounts = values.iter().map(|region| match self.translator.ends(region) {
            (low, high) if low == high => low,
            (low, high) => (low.floor() + 1.0).max(1.0).min(high.ceil() - 1.0),
        });
        amounts
            .min_by(|a, b| {
                (*a < 1.0, a.abs()).partial_cmp(&(*b < 1.0, b.abs())).unwrap_or(std::cmp::Ordering::Equal)
            })
            .unwrap_or(1.0)
    }

    fn start(&self) -> Draft {
        let (sites, logic) = (&self.translator.sites, self.translator.program.logic());
        let places = (0..sites.len()).filter(|&site| self.exists(site));
        let places: Vec<_> = places
            .filter_map(|site| if let Site::Place(place) = sites[site] { Some((site, place)) } else { None })
            .collect();
        let reach = |side: i16| places.iter().map(|place| place.1 * side).max().unwrap_or(0).max(0) as usize;
        let left = reach(-1).max(1);
        let mut draft = Draft {
            words: vec![plain_word(); left + reach(1)],
            left: left - 1,
            inside: None,
            collocation: false,
        };
        let mut inside = Inside { before: 1, after: 1 };
        for (aspect, values) in self.aspects(0) {
            match aspect {
                Aspect::Flag(Flag::Inside) if values.contains(1) => draft.inside = Some(inside),
                Aspect::Flag(Flag::Collocation) => draft.collocation = values.contains(1),
                Aspect::Number(id) if logic[*id] == Node::InsideBefore => {
                    inside.before = self.amount(values) as u16
                }
                Aspect::Number(id) if logic[*id] == Node::InsideAfter => {
                    inside.after = self.amount(values) as u16
                }
                _ => {}
            }
        }
        draft.inside = draft.inside.and(Some(inside));
        for (site, place) in places {
            if let Some(word) = draft.at(place) {
                self.dress(&mut draft.words[word], site);
            }
        }
        draft
    }

    /// Gives a word what the model says of a site.
    fn dress(&self, word: &mut Word, site: SiteId) {
        let (translator, logic) = (self.translator, self.translator.program.logic());
        let text = |id: &TextId| &logic.texts[id.0 as usize];
        let (mut start, mut end) = ((None, ""), (None, ""));
        for (aspect, values) in self.aspects(site) {
            let holds = !values.contains(0);
            match aspect {
                Aspect::Class(id) if !matches!(text(id), Text::Feat(_)) => {
                    let alphabet = &translator.alphabets[id.0 as usize];
                    let known = translator.outline.vocabulary.values(text(id));
                    let mut named: Vec<&SmolStr> =
                        alphabet.classes.keys().chain(known.into_iter().flatten()).collect();
                    named.sort_by_key(|value| {
                        (
                            *value != "X",
                            translator
                                .outline
                                .vocabulary
                                .tag_children
                                .get(*value)
                                .is_some_and(|it| !it.is_empty()),
                            *value,
                        )
                    });
                    let unnamed = known.is_none().then_some(ANY_FORM);
                    let mut choices = unnamed.into_iter().chain(named.iter().map(|value| value.as_str()));
                    self.set(
                        word,
                        text(id),
                        choices.find(|value| values.contains(alphabet.class(value))).unwrap_or_default(),
                    );
                }
                Aspect::Mark(mark) => word.punct.set(*mark, holds),
                Aspect::Flag(Flag::Space) => word.space = holds,
                Aspect::Holds(id, Affix::Member, value) if holds => self.set(word, text(id), value),
                Aspect::Holds(id, affix, string) if holds => {
                    let longest = if *affix == Affix::Start { &mut start } else { &mut end };
                    *longest =
                        if string.len() > longest.1.len() { (Some(id), string.as_str()) } else { *longest };
                }
                Aspect::Test(id) if holds => match &logic[*id] {
                    Node::Matches(id, expression) => {
                        let hir = regex_syntax::parse(logic.expressions[*expression as usize].source());
                        self.set(word, text(id), &hir.map(|hir| sample(&hir)).unwrap_or_default());
                    }
                    Node::Affix(id, _, strings) => self.set(word, text(id), &strings[0]),
                    _ => {}
                },
                Aspect::Count(Count::Syllables | Count::SubtreeSyllables) => {
                    word.syllables = self.amount(values) as u16
                }
                Aspect::Count(Count::Stress) => word.stress = self.amount(values) as u8,
                Aspect::Count(Count::Length) if word.form == ANY_FORM => {
                    word.form = ANY_FORM.repeat((self.amount(values) as usize).min(200)).into()
                }
                Aspect::Count(Count::Sound(measure)) => {
                    let (low, high) = translator.ends(values.iter().next().unwrap_or(0));
                    word.sound.resize(MEASURES.len(), f32::NAN);
                    let within =
                        [(low + high) / 2.0, low + 1.0, high - 1.0].into_iter().find(|it| it.is_finite());
                    word.sound[usize::from(*measure)] = within.unwrap_or(0.0) as f32;
                }
                _ => {}
            }
        }
        if let Some(id) = start.0.or(end.0) {
            self.set(word, text(id), &format!("{}{ANY_FORM}{}", start.1, end.1));
        }
    }

    fn set(&self, word: &mut Word, text: &Text, value: &str) {
        let value = SmolStr::new(value);
        if matches!(text, Text::FirstForm | Text::FirstTag | Text::LastForm) && word.morphemes.is_empty() {
            word.morphemes = vec![Morpheme { form: ANY_FORM.into(), tag: word.tag.clone() }; 2];
        }
        let last = word.morphemes.len().saturating_sub(1);
        match text {
            Text::Spelling if value == ANY_FORM => {}
            Text::Form | Text::Spelling => word.form = value,
            Text::Lemma => word.lemma = value,
            Text::Upos => word.upos = value,
            Text::Dep => word.dep = value,
            Text::Tag => {
                word.morphemes.iter_mut().skip(last).for_each(|morpheme| morpheme.tag = value.clone());
                word.tag = value;
            }
            Text::FirstForm => word.morphemes[0].form = value,
            Text::FirstTag => word.morphemes[0].tag = value,
            Text::LastForm => word.morphemes[last].form = value,
            Text::MorphemeForm | Text::MorphemeTag => {
                let morpheme = &mut word.morphemes[last - 1];
                *if *text == Text::MorphemeTag { &mut morpheme.tag } else { &mut morpheme.form } = value;
            }
            Text::Kind => {
                word.kind = Text::KINDS.iter().find(|kind| kind.0 == value).map_or(word.kind, |kind| kind.1)
            }
            Text::Feat(name) => {
                word.feats = format_smolstr!(
                    "{name}={value}{}{}",
                    if word.feats.is_empty() { "" } else { "|" },
                    word.feats
                )
            }
            Text::Declared(table) => {
                let table = &self.translator.program.logic().tables[*table as usize];
                let key = table.values.iter().filter(|row| *row.1 == value).map(|row| row.0).min();
                key.into_iter().for_each(|key| self.set(word, &table.key, key));
            }
            Text::Chunk => word.chunk = value,
        }
    }

    /// Makes some word be a site of the model, and with it the sites that it hangs from.
    fn realise(&mut self, draft: &mut Draft, site: SiteId) -> Option<usize> {
        let other = self.below(draft.words.len());
        let word = match self.translator.sites[site] {
            Site::Juncture => return None,
            Site::Place(place) => return draft.at(place),
            Site::Largest(..=0) | Site::Bracket(Bracket::Closes) if self.below(2) == 0 => draft.left,
            Site::Largest(1..) | Site::Bracket(Bracket::Opens) if self.below(2) == 0 => draft.at(1)?,
            Site::Largest(_) | Site::Bracket(_) => other,
            Site::Kin(owner, Kin::Morpheme) => {
                let owner = self.realise(draft, owner)?;
                let word = &mut draft.words[owner];
                self.set(word, &Text::LastForm, &word.last().0.clone());
                word.morphemes.insert(
                    word.morphemes.len() - 1,
                    Morpheme { form: ANY_FORM.into(), tag: ANY_FORM.into() },
                );
                owner
            }
            Site::Head(below) | Site::Kin(below, Kin::Ancestor) => {
                self.realise(draft, below).map(|below| draft.attach(below, other)).and(Some(other))?
            }
            Site::Kin(owner, kin) => {
                let owner = self.realise(draft, owner)?;
                draft.attach(other, if kin == Kin::Sibling { draft.head(owner)? } else { owner });
                other
            }
        };
        self.dress(&mut draft.words[word], site);
        Some(word)
    }

    fn mutate(&mut self, draft: &mut Draft) {
        let count = draft.words.len();
        let (word, other) = (self.below(count), self.below(count));
        match self.below(10) {
            0 | 1 if count < 40 => draft.insert([0, count][self.below(2)]),
            2 => draft.remove(word),
            3 => draft.words[word].syllables = 1 + self.below(9) as u16,
            4 => draft.words[word].stress = 1,
            5 | 6 => draft.attach(word, other),
            7 => draft.words[word].punct = if word == other { Punct::COMMA } else { Punct::empty() },
            _ => {
                let sites: Vec<SiteId> =
                    (0..self.translator.sites.len()).filter(|&site| self.exists(site)).collect();
                let pick = self.below(sites.len().max(1));
                sites.get(pick).and_then(|&site| self.realise(draft, site));
            }
        }
    }

    /// How far the two rules are from matching; 0 only if both do.
    fn misses(&mut self, draft: &Draft) -> u32 {
        let (program, mut sentence) = (self.translator.program, draft.sentence());
        program.run(&mut sentence, &mut self.matcher);
        let ends = draft.left + 1 == sentence.junctures.len() && !self.may_end;
        let mut misses = u32::from(ends) * 100;
        for rule in self.rules {
            misses += u32::from(!program.applies(rule, &sentence, draft.left, &mut self.matcher));
            let tests = self.translator.outline[rule].conjuncts.iter();
            misses += tests.map(|test| self.distance(test.node, &sentence, draft.left)).sum::<u32>();
        }
        misses
    }

    /// How far one test is from holding, so that the walk can climb towards a long distance.
    fn distance(&mut self, test: NodeId, sentence: &Sentence, juncture: usize) -> u32 {
        let program = self.translator.program;
        let mut value = |node| program.evaluate(node, sentence, juncture, &mut self.matcher);
        match (value(test), &program.logic()[test]) {
            (Value::Bool(true), _) => 0,
            (_, Node::Compare(left, _, right)) => match (value(*left), value(*right)) {
                (Value::Number(left), Value::Number(right)) => 1 + (left - right).abs().min(99.0) as u32,
                _ => 100,
            },
            _ => 100,
        }
    }

    /// Takes back whatever the walk added without need.
    fn simplified(&mut self, mut draft: Draft) -> Draft {
        let simplifications: [fn(&mut Draft, usize); 9] = [
            Draft::remove,
            |draft, word| draft.words[word].head = Head::Unattached,
            |draft, word| draft.words[word].syllables = 1,
            |draft, word| draft.words[word].punct = Punct::empty(),
            |draft, word| draft.words[word].morphemes.clear(),
            |draft, word| draft.words[word].upos = SmolStr::default(),
            |draft, word| draft.words[word].dep = SmolStr::default(),
            |draft, word| draft.words[word].lemma = SmolStr::default(),
            |draft, word| draft.words[word].tag = SmolStr::default(),
        ];
        for simplify in simplifications {
            for word in (0..draft.words.len()).rev() {
                let mut simpler = draft.clone();
                simplify(&mut simpler, word);
                if self.misses(&simpler) == 0 {
                    draft = simpler;
                }
            }
        }
        draft
    }
}

/// A short text that a regular expression matches.
fn sample(hir: &Hir) -> String {
    match hir.kind() {
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).into_owned(),
        HirKind::Class(CharClass::Unicode(class)) => {
            let holds =
                |c: &char| class.ranges().iter().any(|range| (range.start()..=range.end()).contains(c));
            ('a'..='z')
                .chain('0'..='9')
                .find(holds)
                .or(class.ranges().first().map(|range| range.start()))
                .into_iter()
                .collect()
        }
        HirKind::Repetition(repetition) => sample(&repetition.sub).repeat(repetition.min as usize),
        HirKind::Capture(capture) => sample(&capture.sub),
        HirKind::Concat(parts) => parts.iter().map(sample).collect(),
        HirKind::Alternation(parts) => sample(&parts[0]),
        _ => String::new(),
    }
}
