//! What rules mean, written as plainly as possible and with no regard for speed.

use std::collections::BTreeSet;

use rulec::text::{Given, Head, Level, Punct, Sentence};

use crate::rules::{Element, Number, Place, Rule, Rules, Test};

/// `None` is "that depends on unseen text".
type Truth = Option<bool>;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub vote: Option<usize>,
    pub must: Option<usize>,
    pub allowed: Vec<Level>,
    pub level: Level,
    pub since: usize,
    pub waiting: bool,
}

enum Amount {
    Missing,
    Exactly(i32),
    AtLeast(i32),
    Unseen,
}

#[derive(Clone, Copy)]
enum Spot {
    Juncture(usize),
    Word(usize),
}

struct Reading<'a> {
    sentence: &'a Sentence,
    /// The levels of the junctures so far.
    levels: Vec<Level>,
}

fn all(truths: impl IntoIterator<Item = Truth>) -> Truth {
    let truths: Vec<Truth> = truths.into_iter().collect();
    if truths.contains(&Some(false)) {
        Some(false)
    } else {
        truths.into_iter().try_fold(true, |_, truth| truth)
    }
}

fn not(truth: Truth) -> Truth {
    truth.map(|truth| !truth)
}

fn mentions_inside(test: &Test) -> bool {
    match test {
        Test::Not(test) => mentions_inside(test),
        Test::And(tests) | Test::Or(tests) => tests.iter().any(mentions_inside),
        test => matches!(test, Test::Inside),
    }
}

pub fn interpret(rules: &Rules, sentence: &mut Sentence) -> Vec<Outcome> {
    build_chunks(rules, sentence);
    if sentence.given != Given::Tree {
        build_arcs(rules, sentence);
    }
    let mut reading = Reading { sentence, levels: Vec::new() };
    (0..sentence.junctures.len()).map(|juncture| reading.decide(rules, juncture)).collect()
}

fn build_chunks(rules: &Rules, sentence: &mut Sentence) {
    for (index, pattern) in rules.chunks.iter().enumerate() {
        let (before, mut start) = (sentence.clone(), 0);
        while start < before.words.len() {
            let free: Vec<usize> =
                (start..before.words.len()).take_while(|&word| before.words[word].chunk.is_empty()).collect();
            let ends = Reading { sentence: &before, levels: Vec::new() }.ends(
                pattern,
                &free,
                false,
                [0].into(),
                &mut false,
            );
            let length = ends.last().copied().unwrap_or(0);
            for word in start..start + length {
                (sentence.words[word].chunk, sentence.words[word].opens_chunk) =
                    (format!("C{index}").into(), word == start);
            }
            start += length.max(1);
        }
    }
}

fn build_arcs(rules: &Rules, sentence: &mut Sentence) {
    for relation in &rules.relations {
        let before = sentence.clone();
        let passes = |test, word| Reading { sentence: &before, levels: Vec::new() }.passes(test, word);
        for word in (0..before.words.len())
            .filter(|&word| before.words[word].head == Head::Unattached && passes(&relation.dependent, word))
        {
            let way: Vec<usize> = if relation.rightwards {
                (word + 1..before.words.len()).collect()
            } else {
                (0..word).rev().collect()
            };
            let stop = way
                .into_iter()
                .take(relation.within)
                .find(|&other| passes(&relation.head, other) || passes(&relation.barrier, other));
            let is_above =
                |head: usize| Reading { sentence, levels: Vec::new() }.subtree(word).contains(&head);
            if let Some(head) = stop.filter(|&head| passes(&relation.head, head) && !is_above(head)) {
                (sentence.words[word].head, sentence.words[word].dep) =
                    (Head::Word(head as u32), "obj".into());
            }
        }
    }
}

impl Reading<'_> {
    fn decide(&mut self, rules: &Rules, index: usize) -> Outcome {
        let juncture = &self.sentence.junctures[index];
        let nearest = |levels: &[Level], to: Level| {
            *levels.iter().min_by_key(|&&level| (level as u8).abs_diff(to as u8)).unwrap()
        };
        let mut given = match () {
            _ if index + 1 == self.sentence.junctures.len() && !self.sentence.open => vec![Level::Sentence],
            _ if juncture.bound => vec![Level::None, Level::Word],
            _ => Level::ALL.to_vec(),
        };
        given = juncture.written.map_or(given.clone(), |level| vec![nearest(&given, level)]);
        let narrowed = |levels: &[Level], rule: &Rule| {
            let kept = levels.iter().copied().filter(|&level| match rule.force {
                "must at least" => level >= rule.level,
                "must at most" => level <= rule.level,
                _ => level == rule.level,
            });
            Some(kept.collect::<Vec<_>>()).filter(|kept| !kept.is_empty() && kept != levels)
        };
        let (mut vote, mut must, mut allowed, mut waiting) = (None, None, given.clone(), false);
        for (id, rule) in rules.rules.iter().enumerate() {
            let tried = juncture.inside.is_none()
                || mentions_inside(&rule.when)
                || rule.unless.iter().any(mentions_inside);
            let unless = rule.unless.iter().map(|unless| not(self.truth(unless, Spot::Juncture(index))));
            match (
                all([Some(tried), self.truth(&rule.when, Spot::Juncture(index))].into_iter().chain(unless)),
                rule.force,
            ) {
                (Some(true), "") => vote = vote.or(Some(id)),
                (Some(true), _) => narrowed(&allowed, rule)
                    .into_iter()
                    .for_each(|kept| (allowed, must) = (kept, must.or(Some(id)))),
                (None, force) => {
                    waiting |= !force.is_empty() && self.sentence.open && narrowed(&given, rule).is_some()
                }
                _ => {}
            }
        }
        let level = nearest(&allowed, vote.map_or(Level::None, |id| rules.rules[id].level));
        let (Amount::Exactly(since) | Amount::AtLeast(since)) = self.distance("since", "words", index) else {
            unreachable!()
        };
        self.levels.push(level);
        Outcome { vote, must, allowed, level, since: since as usize, waiting }
    }

    fn head(&self, word: usize) -> Option<usize> {
        if let Head::Word(head) = self.sentence.words[word].head { Some(head as usize) } else { None }
    }

    fn ancestors(&self, word: usize) -> Vec<usize> {
        std::iter::successors(self.head(word), |&above| self.head(above)).collect()
    }

    fn words(&self, wanted: impl Fn(usize) -> bool) -> Vec<usize> {
        (0..self.sentence.words.len()).filter(|&word| wanted(word)).collect()
    }

    fn subtree(&self, top: usize) -> Vec<usize> {
        self.words(|word| word == top || self.ancestors(word).contains(&top))
    }

    /// The words on one side of a juncture, nearest first, and whether unseen text lies beyond them.
    fn side(&self, juncture: usize, left: bool) -> (Vec<usize>, bool) {
        let juncture = &self.sentence.junctures[juncture];
        match left {
            true => ((0..=juncture.word).rev().collect(), self.sentence.continued),
            false => (
                self.words(|word| word > juncture.word || word == juncture.word && juncture.inside.is_some()),
                self.sentence.open,
            ),
        }
    }

    fn find(&self, Place(place, heads): Place, spot: Spot) -> Result<usize, Truth> {
        let word = match spot {
            Spot::Word(word) => word,
            Spot::Juncture(juncture) => {
                let (words, cut) = self.side(juncture, place < 0);
                *words.get(place.unsigned_abs() as usize - 1).ok_or((!cut).then_some(false))?
            }
        };
        (0..heads).try_fold(word, |word, _| self.head(word).ok_or(Some(false)))
    }

    fn text(&self, word: usize, attribute: &str) -> &str {
        let word = &self.sentence.words[word];
        match attribute {
            "form" => &word.form,
            "upos" => &word.upos,
            "dep" => &word.dep,
            _ => word.morphemes.last().map_or(&word.lemma, |morpheme| &morpheme.form),
        }
    }

    fn passes(&self, test: &Test, word: usize) -> bool {
        self.truth(test, Spot::Word(word)).unwrap()
    }

    fn truth(&self, test: &Test, spot: Spot) -> Truth {
        let (word, juncture, inside) = match spot {
            Spot::Word(word) => (word, usize::MAX, false),
            Spot::Juncture(index) => {
                (self.sentence.junctures[index].word, index, self.sentence.junctures[index].inside.is_some())
            }
        };
        let is_unseen_next = self.sentence.open && juncture == self.sentence.junctures.len() - 1;
        let bracketed = |ends: bool| {
            self.words(|top| {
                !inside
                    && if ends {
                        self.subtree(top).last() == Some(&word)
                    } else {
                        self.subtree(top)[0] == word + 1
                    }
            })
        };
        match test {
            Test::Not(test) => not(self.truth(test, spot)),
            Test::And(tests) => all(tests.iter().map(|test| self.truth(test, spot))),
            Test::Or(tests) => not(all(tests.iter().map(|test| not(self.truth(test, spot))))),
            Test::Inside => Some(inside),
            Test::Punct(kind) => {
                let marks = if inside { Punct::empty() } else { self.sentence.words[word].punct };
                Some(
                    Punct::NAMES
                        .iter()
                        .find(|name| name.0 == *kind)
                        .map_or(marks.is_empty(), |name| marks.contains(name.1)),
                )
            }
            Test::Text(place, attribute, verb, values, less) => self.find(*place, spot).map_or_else(
                |truth| truth,
                |word| {
                    let text = self.text(word, attribute);
                    let is = |value: &&str| text == *value || text.starts_with(&format!("{value}:"));
                    let mut kept = values.iter().filter(|value| !less.contains(value));
                    Some(
                        !text.is_empty()
                            && match *verb {
                                "starts" => kept.any(|value| text.starts_with(value)),
                                "ends" => kept.any(|value| text.ends_with(value)),
                                verb => (values.iter().any(is) && !less.iter().any(is)) == (verb == "in"),
                            },
                    )
                },
            ),
            Test::Agree(one, other, attribute) => match [one, other]
                .map(|place| self.find(*place, spot).map(|word| self.text(word, attribute)))
            {
                [Ok(one), Ok(other)] => Some(one == other && !one.is_empty()),
                found => all(found.map(|found| found.err().unwrap_or(Some(true)))),
            },
            Test::Compare(left, sign, right) => {
                let holds = |left: i32, right: i32| match *sign {
                    "<" => left < right,
                    "<=" => left <= right,
                    "=" => left == right,
                    "!=" => left != right,
                    ">=" => left >= right,
                    _ => left > right,
                };
                match (self.number(left, spot), self.number(right, spot)) {
                    (Amount::Missing, _) | (_, Amount::Missing) => Some(false),
                    (Amount::Exactly(left), Amount::Exactly(right)) => Some(holds(left, right)),
                    (Amount::AtLeast(left), Amount::Exactly(right)) => Some(holds(left, right))
                        .filter(|&first| (left..left + 9).all(|left| holds(left, right) == first)),
                    _ => None,
                }
            }
            Test::Some("has morpheme", test) => {
                let (Test::Text(_, _, _, values, _), word) = (&**test, &self.sentence.words[word]) else {
                    unreachable!()
                };
                Some(if word.morphemes.is_empty() {
                    word.lemma == values[0]
                } else {
                    word.morphemes.iter().any(|it| it.form == values[0])
                })
            }
            Test::Some("closes" | "opens" | "crosses", _) | Test::Largest(..) if is_unseen_next => None,
            Test::Largest(which, test) => {
                let largest =
                    bracketed(*which == "closing").into_iter().max_by_key(|&top| self.subtree(top).len());
                Some(largest.is_some_and(|top| self.passes(test, top)))
            }
            Test::Some(how, test) => {
                let words = match *how {
                    "has child" => self.words(|other| self.head(other) == Some(word)),
                    "has sibling" => self.words(|other| {
                        other != word && self.head(word).is_some() && self.head(other) == self.head(word)
                    }),
                    "has descendant" => self.words(|other| self.ancestors(other).contains(&word)),
                    "has ancestor" => self.ancestors(word),
                    "crosses" => self.words(|other| {
                        !inside && self.head(other).is_some_and(|head| (head <= word) != (other <= word))
                    }),
                    how => bracketed(how == "closes"),
                };
                Some(words.into_iter().any(|other| self.passes(test, other)))
            }
            Test::Pattern(left, right) => all([(left, true), (right, false)].map(|(elements, is_left)| {
                let ((words, cut), mut ran_off) = (self.side(juncture, is_left), false);
                let matches = !self.ends(elements, &words, is_left, [0].into(), &mut ran_off).is_empty();
                (matches || !(cut && ran_off)).then_some(matches)
            })),
        }
    }

    /// How many of `words` can have been read after `elements`, given how many were before. An edge is
    /// read like one more word.
    fn ends(
        &self,
        elements: &[Element],
        words: &[usize],
        backwards: bool,
        mut read: BTreeSet<usize>,
        ran_off: &mut bool,
    ) -> BTreeSet<usize> {
        for index in 0..elements.len() {
            let element = &elements[if backwards { elements.len() - 1 - index } else { index }];
            let cut = if backwards { self.sentence.continued } else { self.sentence.open };
            *ran_off |= matches!(element, Element::Word(_) | Element::Edge(_)) && read.contains(&words.len());
            read = match element {
                Element::Word(test) => {
                    let passes = |&&at: &&usize| {
                        at < words.len() && test.iter().all(|test| self.passes(test, words[at]))
                    };
                    read.iter().filter(passes).map(|at| at + 1).collect()
                }
                Element::Edge(_) => {
                    read.iter().filter(|&&at| at == words.len() && !cut).map(|at| at + 1).collect()
                }
                Element::Choice(choices) => choices
                    .iter()
                    .flat_map(|it| self.ends(it, words, backwards, read.clone(), ran_off))
                    .collect(),
                Element::Repeat(part, least, most) => {
                    let mut ends = if *least == 0 { read.clone() } else { BTreeSet::new() };
                    for count in 1..=most.unwrap_or(words.len() + 2) {
                        read = self.ends(std::slice::from_ref(part), words, backwards, read, ran_off);
                        ends.extend(read.iter().filter(|_| count >= *least));
                    }
                    ends
                }
            };
        }
        read
    }

    fn number(&self, number: &Number, spot: Spot) -> Amount {
        match (number, spot) {
            (Number::Constant(number), _) => Amount::Exactly(*number),
            (Number::Distance(stretch, unit), Spot::Juncture(juncture)) => {
                self.distance(stretch, unit, juncture)
            }
            (Number::Of(place, count), _) => match self.find(*place, spot) {
                Ok(word) => self.count(word, count).map_or(Amount::Missing, Amount::Exactly),
                Err(truth) => truth.map_or(Amount::Unseen, |_| Amount::Missing),
            },
            (Number::Sum(left, sign, right), _) => {
                match (self.number(left, spot), sign, self.number(right, spot)) {
                    (Amount::Exactly(left), '+', Amount::Exactly(right)) => Amount::Exactly(left + right),
                    (Amount::Exactly(left), '-', Amount::Exactly(right)) => Amount::Exactly(left - right),
                    (Amount::Exactly(left), _, Amount::Exactly(right)) => Amount::Exactly(left * right),
                    _ => Amount::Missing,
                }
            }
            _ => unreachable!(),
        }
    }

    fn count(&self, word: usize, count: &str) -> Option<i32> {
        let (words, children) = (&self.sentence.words, self.words(|other| self.head(other) == Some(word)));
        Some(match count {
            "syllables" => words[word].syllables.into(),
            "head.offset" => self.head(word)? as i32 - word as i32,
            "depth" => (words[word].head != Head::Unattached).then(|| self.ancestors(word).len())? as i32,
            "children" => children.len() as i32,
            "child_reach" => children.iter().map(|child| child.abs_diff(word)).max().unwrap_or(0) as i32,
            "subtree.words" => self.subtree(word).len() as i32,
            _ => self.subtree(word).iter().map(|&word| i32::from(words[word].syllables)).sum(),
        })
    }

    fn distance(&self, stretch: &str, unit: &str, here: usize) -> Amount {
        let Sentence { words, junctures, .. } = self.sentence;
        let stops = |&at: &usize| match stretch {
            "since" => self.levels[at] >= Level::Minor,
            "since.major" => self.levels[at] >= Level::Major,
            "until" | "after_punct" => {
                junctures[at].inside.is_none() && !words[junctures[at].word].punct.is_empty()
            }
            _ => false,
        };
        // Each juncture stands for the piece of a word that ends at it.
        let (pieces, cut) = if ["until", "after"].contains(&stretch) {
            let stop = (here + 1..junctures.len()).find(stops);
            (here + 1..stop.map_or(junctures.len(), |stop| stop + 1), stop.is_none() && self.sentence.open)
        } else {
            let stop = (0..here).rev().find(stops);
            (stop.map_or(0, |stop| stop + 1)..here + 1, stop.is_none() && self.sentence.continued)
        };
        let touched: BTreeSet<usize> = pieces.clone().map(|piece| junctures[piece].word).collect();
        let syllables = |piece: usize| match (
            junctures[piece].inside,
            piece.checked_sub(1).and_then(|before| junctures[before].inside),
        ) {
            (Some(inside), _) => inside.before,
            (None, before) => before.map_or(words[junctures[piece].word].syllables, |inside| inside.after),
        };
        let chunk_start = |&word: &usize| {
            (0..=word).rfind(|&start| words[start].opens_chunk && !words[word].chunk.is_empty())
        };
        let amount = match unit {
            "words" => touched.len(),
            "syllables" => pieces.map(syllables).sum::<u16>().into(),
            "stresses" => touched.iter().filter(|&&word| words[word].stress > 0).count(),
            _ => touched.iter().filter_map(chunk_start).collect::<BTreeSet<_>>().len(),
        };
        if cut { Amount::AtLeast(amount as i32) } else { Amount::Exactly(amount as i32) }
    }
}
