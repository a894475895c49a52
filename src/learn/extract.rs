//! Filling a table: features are declared as rule text, compiled with the pack, and read from the matcher.

use rustc_hash::FxHashMap;

use super::encode::Encoder;
use super::{Error, Feature, Place, Scale, Table, terms};
use crate::automaton::{Matcher, Program, Value};
use crate::corpus::{Break, Gold, Labelled, is_spoken};
use crate::pack::Pack;
use crate::text::{Label, Labels, Level, Sentence, fold};

impl Table {
    /// A row for each labelled juncture of a corpus that a rule could decide, so neither the end of a
    /// sentence nor a bound juncture. Features that never vary get no column.
    ///
    /// No feature sees a gold label: `since` measures back to the breaks of the pack's rules.
    pub fn extract(pack: &Pack, corpus: &[Labelled], features: &[Feature]) -> Result<Table, Error> {
        let (places, labels) = rows(corpus, pack.labels());
        let mut classes: Vec<Label> = Vec::new();
        for label in &labels {
            if !classes.contains(label) {
                classes.push(label.clone());
            }
        }
        classes.sort_by(|a, b| (a.level, &a.tone).cmp(&(b.level, &b.tone)));
        match &classes[..] {
            [] => return Err(Error::Empty),
            [only] => return Err(Error::OneClass(only.to_string())),
            _ => {}
        }
        let class = |label: &Label| classes.iter().position(|class| class == label).unwrap_or(0) as u8;
        let mut table =
            Table { gold: labels.iter().map(class).collect(), columns: Vec::new(), classes, places };

        // Rules must say whether they reach inside words, so the learner has to know.
        let inside = table.places.iter().any(|place| place.inside).then(|| Feature::new("inside"));
        let mut distinct: Vec<&Feature> = Vec::new();
        for feature in inside.iter().chain(features) {
            if !distinct.contains(&feature) {
                distinct.push(feature);
            }
        }
        let expressions = distinct.iter().enumerate().flat_map(|(index, feature)| {
            let own = feature.members.is_empty().then_some(&feature.expression);
            own.into_iter().chain(&feature.members).map(move |expression| (index, expression))
        });
        let (owners, expressions): (Vec<usize>, Vec<&String>) = expressions.unzip();
        let mut encoders: Vec<Encoder> = distinct.iter().map(|_| Encoder::default()).collect();
        let sentences = sentences(corpus);
        Reader::new(pack, &expressions)?.read(&sentences, &table.places, |index, value| {
            encoders[owners[index]].push(value);
        });
        for (encoder, feature) in encoders.into_iter().zip(distinct) {
            let Some(mut column) = encoder.finish(feature) else { continue };
            terms::find(&mut column, pack, &sentences, &table.places)?;
            table.columns.push(column);
        }
        if table.columns.is_empty() { Err(Error::NoFeatures) } else { Ok(table) }
    }

    /// Measures the distances from earlier breaks again, by the rules of another pack.
    /// Codes keep their meaning.
    pub(super) fn follow(&mut self, pack: &Pack, corpus: &[Labelled]) -> Result<(), Error> {
        let mut columns: Vec<_> =
            self.columns.iter_mut().filter(|c| c.feature.follows_rules() && c.is_ordered()).collect();
        let expressions: Vec<&String> = columns.iter().map(|column| &column.feature.expression).collect();
        let reader = Reader::new(pack, &expressions)?;
        columns.iter_mut().for_each(|column| column.codes.clear());
        reader.read(&sentences(corpus), &self.places, |index, value| {
            let code = match (&columns[index].scale, value) {
                (Scale::Number(floors), Value::Number(x)) => {
                    floors.partition_point(|&f| f as f32 <= *x).max(1)
                }
                (_, value) => usize::from(*value == Value::Bool(true)),
            };
            columns[index].codes.push(code as u16);
        });
        Ok(())
    }

    /// Makes the task a yes-or-no one: a break of `level` or more, which takes that level, or none.
    pub fn merge_classes(&mut self, level: Level) -> Result<(), Error> {
        let first = self.first_class(level)?;
        self.gold.iter_mut().for_each(|class| *class = u8::from(usize::from(*class) >= first));
        self.classes = vec![self.classes[0].clone(), Label { tone: None, ..self.classes[first].clone() }];
        Ok(())
    }

    /// The weakest class of `level` or more. Some class must be weaker still.
    pub fn first_class(&self, level: Level) -> Result<usize, Error> {
        match self.classes.iter().position(|class| class.level >= level) {
            None => Err(Error::NoBreaks(level)),
            Some(0) => Err(Error::OneClass(format!("{} or more", level.name()))),
            Some(first) => Ok(first),
        }
    }

    /// The level that a single score is taken at: the corpus's weakest phrase break, else its strongest label.
    pub fn main_level(&self) -> Level {
        let mut levels = self.classes.iter().map(|class| class.level).filter(|&l| l > self.classes[0].level);
        let strongest = self.classes[self.classes.len() - 1].level;
        levels.find(|&level| level >= Level::Minor).unwrap_or(strongest)
    }
}

/// Every sentence of a corpus, as [`Place::sentence`] counts them.
pub(super) fn sentences(corpus: &[Labelled]) -> Vec<&Sentence> {
    corpus.iter().flat_map(|utterance| &utterance.sentences).collect()
}

/// For each utterance, a number that it shares with those of the same words, whoever read them.
pub(super) fn texts(corpus: &[Labelled]) -> Vec<u32> {
    let mut known = FxHashMap::default();
    let number = |labelled: &Labelled| {
        let words: String = fold(&labelled.utterance.text).chars().filter(|&c| is_spoken(c)).collect();
        let next = known.len() as u32;
        *known.entry(words).or_insert(next)
    };
    corpus.iter().map(number).collect()
}

fn rows(corpus: &[Labelled], labels: &Labels) -> (Vec<Place>, Vec<Label>) {
    let sentences = corpus.iter().zip(texts(corpus)).flat_map(|(labelled, text)| {
        labelled.sentences.iter().zip(&labelled.gold).map(move |(sentence, gold)| (text, sentence, gold))
    });
    let rows = sentences.zip(0..).flat_map(|((text, sentence, gold), number)| {
        rows_of(sentence, gold).map(move |index| {
            let inside = sentence.junctures[index].inside.is_some();
            let place = Place { text, sentence: number, juncture: index as u32, inside };
            (place, pack_label(&gold[index].label, labels))
        })
    });
    rows.unzip()
}

/// The junctures of a sentence that get a row.
pub(super) fn rows_of(sentence: &Sentence, gold: &[Gold]) -> impl Iterator<Item = usize> {
    (0..sentence.junctures.len().saturating_sub(1)).filter(|&index| {
        let juncture = &sentence.junctures[index];
        gold[index].known && !juncture.bound && juncture.written.is_none()
    })
}

/// A corpus's label as the pack's rules can give it: at the nearest level that they have, counting down,
/// and with its tone only if they have that.
fn pack_label(gold: &Break, labels: &Labels) -> Label {
    let levels = || labels.list.iter().map(|label| label.level);
    let level = levels().filter(|&level| level <= gold.level).max().or(levels().min()).unwrap_or_default();
    let has_tone = labels.list.iter().any(|label| label.level == level && label.tone == gold.tone);
    Label { level, tone: gold.tone.clone().filter(|_| has_tone), mark: None }
}

/// Expressions compiled together with a pack's rules.
pub(super) struct Reader {
    pack: Pack,
    /// Where each expression stands among the program's features.
    slots: Vec<usize>,
}

impl Reader {
    pub fn new(pack: &Pack, expressions: &[impl AsRef<str>]) -> Result<Reader, Error> {
        let name = |index: usize| format!("feature_{}", index + 1);
        let mut text = String::new();
        for (index, expression) in expressions.iter().map(AsRef::as_ref).enumerate() {
            if expression.contains(['\n', '\r']) || expression.trim().is_empty() {
                return Err(Error::NotAFeature(expression.escape_debug().to_string()));
            }
            text += &format!("feature {} = {expression}\n", name(index));
        }
        let pack = pack.with_rule_text("features", &text)?;
        let declared: FxHashMap<&str, usize> =
            pack.program().features().iter().map(|f| &*f.name).zip(0..).collect();
        let slots = (0..expressions.len()).map(|index| declared[&*name(index)]).collect();
        Ok(Reader { pack, slots })
    }

    /// Gives `take` the index and the value of each expression, at one place after another.
    pub fn read(&self, sentences: &[&Sentence], places: &[Place], mut take: impl FnMut(usize, &Value)) {
        let program: &Program = self.pack.program();
        let (mut matcher, mut sentence) = (Matcher::default(), Sentence::default());
        for places in places.chunk_by(|a, b| a.sentence == b.sentence) {
            sentence.clone_from(sentences[places[0].sentence as usize]);
            program.run(&mut sentence, &mut matcher);
            for place in places {
                let values = matcher.features(place.juncture as usize);
                self.slots.iter().enumerate().for_each(|(index, &slot)| take(index, &values[slot]));
            }
        }
    }
}
