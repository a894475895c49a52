//! Seeded random rules and sentences, over so few values that most tests are sometimes true.

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use rulec::text::{Given, Head, Inside, Juncture, Level, Morpheme, Punct, Sentence, Word};

use crate::fixtures::sentence_of;
use crate::rules::{Element, Number, Place, Relation, Rule, Rules, Test};

const FORMS: &[&str] = &["a", "ab", "b", "ba", "abb"];
const UPOS: &[&str] = &["NOUN", "VERB", "DET"];
const DEPS: &[&str] = &["nsubj", "nsubj:pass", "obj", "obj:lvc"];

pub struct Dice {
    random: ChaCha8Rng,
    /// The sentences will have unseen text at an end.
    pub cut: bool,
}

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice { random: ChaCha8Rng::seed_from_u64(seed), cut: false }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.random.random_range(0..bound)
    }

    fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    fn several<T>(&mut self, least: usize, most: usize, mut make: impl FnMut(&mut Dice) -> T) -> Vec<T> {
        (0..least + self.below(most - least + 1)).map(|_| make(self)).collect()
    }

    fn place(&mut self, of_word: bool) -> Place {
        Place(
            if of_word { 0 } else { self.pick(&[-1, -1, -1, 1, 1, -2, 2, 3]) },
            self.pick(&[0, 0, 0, 0, 0, 1, 1, 2]),
        )
    }

    fn text(&mut self, place: Place) -> Test {
        let (attribute, values) = self.pick(&[
            ("upos", UPOS),
            ("upos", UPOS),
            ("form", FORMS),
            ("dep", DEPS),
            ("last.form", FORMS),
        ]);
        let verb = if values == FORMS {
            self.pick(&["in", "not in", "starts", "ends"])
        } else {
            self.pick(&["in", "in", "not in"])
        };
        let less = self.pick(&[0, 0, 0, 1]);
        Test::Text(
            place,
            attribute,
            verb,
            self.several(1, 2, |dice| dice.pick(values)),
            self.several(less, less, |dice| dice.pick(values)),
        )
    }

    fn number(&mut self, of_word: bool) -> Number {
        let counts = [
            "syllables",
            "head.offset",
            "children",
            "child_reach",
            "subtree.words",
            "subtree.syllables",
            "depth",
        ];
        let stretches = ["since", "since.major", "until", "after_punct", "before", "after"];
        match self.below(6) {
            0 if !self.cut => Number::Sum(
                self.number(of_word).into(),
                self.pick(&['+', '-', '*']),
                Number::Constant(2).into(),
            ),
            1..=3 if !of_word => Number::Distance(
                self.pick(&stretches),
                self.pick(&["words", "syllables", "stresses", "chunks"]),
            ),
            _ => Number::Of(self.place(of_word), self.pick(&counts)),
        }
    }

    fn test(&mut self, of_word: bool, depth: usize) -> Test {
        let inner = |dice: &mut Dice| Box::new(dice.test(true, depth - 1));
        match self.below(if depth == 0 { 9 } else { 20 }) {
            0 => Test::Punct(self.pick(&["comma", "dash", "none"])),
            1 | 2 => {
                let right = if self.one_in(4) && !self.cut {
                    self.number(of_word)
                } else {
                    Number::Constant(self.below(5) as i32 - 1)
                };
                Test::Compare(self.number(of_word), self.pick(&["<", "<=", "=", "!=", ">=", ">"]), right)
            }
            3 if !of_word && self.one_in(2) => Test::Inside,
            3 if !of_word => Test::Agree(self.place(false), self.place(false), self.pick(&["upos", "dep"])),
            9 | 10 => Test::Not(self.test(of_word, depth - 1).into()),
            11..=13 => Test::And(self.several(2, 3, |dice| dice.test(of_word, depth - 1))),
            14 => Test::Or(self.several(2, 3, |dice| dice.test(of_word, depth - 1))),
            15 if of_word && self.one_in(4) => Test::Some(
                "has morpheme",
                Test::Text(Place(0, 0), "form", "in", vec![self.pick(FORMS)], vec![]).into(),
            ),
            15 if of_word => Test::Some(
                self.pick(&["has child", "has sibling", "has descendant", "has ancestor"]),
                inner(self),
            ),
            15 if self.one_in(3) => Test::Largest(self.pick(&["closing", "opening"]), inner(self)),
            15 => Test::Some(self.pick(&["closes", "opens", "crosses"]), inner(self)),
            16.. if !of_word => Test::Pattern(self.side(Some('^'), 0, 2), self.side(Some('$'), 0, 2)),
            _ => {
                let place = self.place(of_word);
                self.text(place)
            }
        }
    }

    fn side(&mut self, edge: Option<char>, least: usize, depth: usize) -> Vec<Element> {
        self.several(least, 1 + depth, |dice| {
            let element = match (dice.below(12), edge) {
                (0, Some(edge)) => return Element::Edge(edge),
                (1, _) if depth > 0 => {
                    Element::Choice(dice.several(1, 2, |dice| dice.side(edge, 1, depth - 1)))
                }
                (2 | 3, _) => Element::Word(None),
                (roll, _) => Element::Word(Some(dice.test(true, usize::from(roll < 7)))),
            };
            let (least, most) =
                dice.pick(&[(0, None), (1, None), (2, None), (0, Some(1)), (1, Some(2)), (2, Some(2))]);
            if dice.one_in(3) { Element::Repeat(element.into(), least, most) } else { element }
        })
    }

    pub fn rules(&mut self, most: usize) -> Rules {
        let rules = self.several(1, most, |dice| Rule {
            force: dice.pick(&["", "", "", "", "", "must", "must at least", "must at most"]),
            level: dice.pick(&Level::ALL[..4]),
            when: Test::And(dice.several(1, 3, |dice| dice.test(false, 2))),
            unless: dice.one_in(4).then(|| dice.test(false, 1)),
        });
        let relations = self.several(0, 2, |dice| {
            let [dependent, head, barrier] = [(); 3].map(|()| dice.test(true, 0));
            Relation { dependent, head, rightwards: dice.one_in(2), within: 1 + dice.below(5), barrier }
        });
        Rules { chunks: self.several(0, 2, |dice| dice.side(None, 1, 1)), relations, rules }
    }

    pub fn sentence(&mut self) -> Sentence {
        let mut words = self.several(1, 8, |dice| {
            let morphemes = dice.pick(&[0, 0, 2, 3]);
            Word {
                form: dice.pick(FORMS).into(),
                lemma: dice.pick(FORMS).into(),
                upos: if dice.one_in(10) { dice.pick(&["", "ADJ"]) } else { dice.pick(UPOS) }.into(),
                morphemes: dice.several(morphemes, morphemes, |dice| Morpheme {
                    form: dice.pick(FORMS).into(),
                    tag: "X".into(),
                }),
                syllables: 1 + dice.below(3) as u16,
                stress: dice.below(2) as u8,
                punct: dice.pick(&[
                    Punct::empty(),
                    Punct::empty(),
                    Punct::empty(),
                    Punct::COMMA,
                    Punct::DASH | Punct::COMMA,
                ]),
                ..Word::default()
            }
        });
        let given = self.pick(&[Given::Tree, Given::Tree, Given::Tags]);
        let mut order: Vec<usize> = (0..words.len()).collect();
        order.sort_by_cached_key(|_| self.below(100));
        for (rank, &word) in order.iter().enumerate().filter(|_| given == Given::Tree) {
            words[word].head =
                if rank == 0 { Head::Root } else { Head::Word(order[self.below(rank)] as u32) };
            words[word].dep = self.pick(DEPS).into();
        }
        let mut sentence = sentence_of(words, given);
        for (word, syllables) in
            Vec::from_iter(sentence.words.iter().map(|word| word.syllables).enumerate().rev())
        {
            sentence.junctures[word].bound = self.one_in(12);
            sentence.junctures[word].written = self.one_in(12).then(|| self.pick(&Level::ALL));
            if syllables > 1 && self.one_in(4) {
                let inside = Some(Inside { before: 1, after: syllables - 1 });
                sentence.junctures.insert(word, Juncture { word, inside, ..Juncture::default() });
            }
        }
        (sentence.open, sentence.continued) =
            if self.cut { self.pick(&[(true, false), (false, true), (true, true)]) } else { (false, false) };
        sentence
    }
}
