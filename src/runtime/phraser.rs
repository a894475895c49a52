//! From text to a [`Phrasing`].

use std::borrow::BorrowMut;
use std::sync::Arc;

use super::markup::Markup;
use super::phrasing::{Conventions, Spot};
use super::{Decider, Error, Markdown, Options, Passage, Phrasing};
use crate::pack::Pack;
use crate::text::{Level, Punct, Sentence, Token, part};

/// Phrases one text after another, in buffers that it keeps. Give each thread its own.
///
/// ```
/// use rulec::{Level, Pack, Phraser};
///
/// let mut phraser = Phraser::new(&Pack::bundled("en")?);
/// let phrasing = phraser.phrase("If it rains, we stay home.");
/// let found = &phrasing.breaks[0];
/// assert_eq!(&phrasing.text[..found.at], "If it rains");
/// assert!(found.level >= Level::Minor && found.ms > 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Phraser {
    pub(super) pack: Pack,
    pub(super) conventions: Arc<Conventions>,
    pub(super) decider: Decider,
    options: Options,
    keeps_sentences: bool,
}

impl Phraser {
    pub fn new(pack: &Pack) -> Phraser {
        Phraser {
            pack: pack.clone(),
            conventions: Arc::new(Conventions::of(pack)),
            decider: Decider::new(pack),
            options: Options::default(),
            keeps_sentences: false,
        }
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    pub fn options(&self) -> Options {
        self.options
    }

    /// Sets the speaking rate, and whether to leave the model out, for the texts that follow.
    ///
    /// A rate outside [`Options::RATES`] is an error.
    pub fn set_options(&mut self, options: Options) -> Result<(), Error> {
        self.options = options.checked()?;
        Ok(())
    }

    /// Whether results carry their analysed [`sentences`](Phrasing::sentences).
    pub fn keep_sentences(&mut self, keep: bool) {
        self.keeps_sentences = keep;
    }

    /// Phrases plain text. The end of a line is a space, and a blank line ends a sentence.
    pub fn phrase(&mut self, text: &str) -> Phrasing {
        let pack = self.pack.clone();
        self.run(text.to_owned(), pack.splitter().sentences(text), None, true)
    }

    /// Phrases Markdown. The result's text is what is spoken, without the markup.
    pub fn phrase_markdown(&mut self, markdown: &str) -> Phrasing {
        self.phrase(&Markdown::spoken(markdown))
    }

    /// Phrases an SSML document. Its own breaks bind, and [`Phrasing::ssml`] passes its other tags through.
    pub fn phrase_ssml(&mut self, ssml: &str) -> Result<Phrasing, Error> {
        let (text, markup) = Markup::read(ssml)?;
        let pack = self.pack.clone();
        Ok(self.run(text.clone(), pack.splitter().sentences(&text), Some(Box::new(markup)), true))
    }

    /// Phrases one sentence of the caller's own tokens. Their tags and tree, where given, replace the pack's.
    ///
    /// ```
    /// use rulec::{Pack, Phraser, Token};
    ///
    /// let token = |form, upos| Token { form, upos, ..Token::default() };
    /// let tokens = [token("Well", "INTJ"), token(",", "PUNCT"), token("go", "VERB")];
    /// let phrasing = Phraser::new(&Pack::bundled("en")?).phrase_tokens(&tokens)?;
    /// assert_eq!(phrasing.text, "Well , go");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn phrase_tokens(&mut self, tokens: &[Token]) -> Result<Phrasing, Error> {
        let mut sentence = self.pack.splitter().sentence(tokens)?;
        Ok(self.phrase_sentence(&mut sentence))
    }

    /// Phrases a sentence on its own, and leaves it analysed.
    pub fn phrase_sentence(&mut self, sentence: &mut Sentence) -> Phrasing {
        let start = std::mem::take(&mut sentence.start);
        let phrasing = self.run(sentence.text.clone(), std::iter::once(&mut *sentence), None, true);
        sentence.start = start;
        phrasing
    }

    /// Phrases one part of a long text.
    pub fn phrase_passage(&mut self, passage: Passage) -> Phrasing {
        self.run(passage.text, passage.sentences.into_iter(), None, passage.ends)
    }

    fn run(
        &mut self,
        text: String,
        sentences: impl Iterator<Item = impl BorrowMut<Sentence>>,
        markup: Option<Box<Markup>>,
        ends: bool,
    ) -> Phrasing {
        let (mut spots, mut kept) = (Vec::<Spot>::new(), Vec::new());
        for mut sentence in sentences {
            let sentence = sentence.borrow_mut();
            if let Some(previous) = spots.last_mut() {
                previous.next = previous.cut + part(&text[previous.cut..sentence.start]).1;
            }
            if let Some(markup) = &markup {
                // A segmenter must see what the user wrote, and it makes junctures that must obey it too.
                sentence.continued |= spots.last().is_some_and(|spot| spot.protected);
                markup.bind(sentence, &text);
                self.decider.analyse(sentence);
                markup.bind(sentence, &text);
            }
            let known = spots.len();
            self.decide(sentence, text.len(), &mut spots);
            if let Some(markup) = &markup {
                markup.overrule(&text, &mut spots[known..]);
            }
            if self.keeps_sentences {
                kept.push(sentence.clone());
            }
        }
        if let Some(markup) = &markup {
            markup.move_cuts(&mut spots);
        }
        Phrasing { sentences: kept, markup, ..Phrasing::new(self, text, spots, ends) }
    }

    /// Adds a spot for each juncture of a sentence. The text after the sentence starts at byte `end`.
    pub(super) fn decide(&mut self, sentence: &mut Sentence, end: usize, spots: &mut Vec<Spot>) {
        if sentence.words.is_empty() {
            return;
        }
        let decisions = self.decider.decide(sentence, &self.options);
        let Sentence { text, start, words, junctures, .. } = &*sentence;
        spots.reserve(junctures.len());
        let breaking = self.pack.labels().at(Level::Minor..);
        for (juncture, decision) in junctures.iter().zip(decisions) {
            let at = juncture.at;
            let (cut, next) = match words.get(juncture.word + 1).map(|next| next.span.start) {
                _ if juncture.inside.is_some() => (at, at),
                // The words of a contraction may share their text.
                Some(right) if right < at => continue,
                Some(right) => {
                    let (closing, opening) = part(&text[at..right]);
                    (at + closing, at + opening)
                }
                None => (text.len(), end - start),
            };
            let punct = if juncture.inside.is_some() { Punct::empty() } else { words[juncture.word].punct };
            let [_, word, minor, major, _] = decision.odds;
            let strength = match (juncture.bound, juncture.inside) {
                (true, _) => -0.5,
                (_, inside) => {
                    let spaced = inside.is_none() && words[juncture.word].space;
                    let nearness = f32::from(inside.is_none()) + f32::from(spaced);
                    let is_forbidden = (decision.verdict.allowed & breaking).is_empty();
                    if is_forbidden { 0.0 } else { minor + major + word / 16.0 + (1.0 + nearness) / 1024.0 }
                }
            };
            spots.push(Spot {
                at: start + at,
                cut: start + cut,
                next: start + next,
                label: decision.label,
                level: decision.level,
                p: decision.p,
                ms: decision.ms,
                rule: decision.rule,
                strength,
                punctuated: punct.intersects(!(Punct::OPEN | Punct::CLOSE | Punct::QUOTE))
                    || (punct.is_empty() && cut > at),
                ..Spot::default()
            });
        }
    }

    /// Whether a `must` rule awaits more text at a juncture of the last sentence.
    pub(super) fn is_waiting(&self, juncture: usize) -> bool {
        self.decider.matcher().verdicts()[juncture].waiting
    }
}
