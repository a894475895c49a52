//! Resolves dotted names such as `L1.head.feats.Case` and `since.major.syllables`.

use super::names::Meaning;
use super::{Checker, Kind, Scope};
use crate::automaton::{Count, Flag, Node, NodeId, Path, Stretch, Text, Unit};
use crate::syntax::{Code, Diagnostic, Span};
use crate::text::{Level, MEASURES};

/// The farthest word that `L…` or `R…` can name.
pub const MAX_PLACE: i16 = 100;

/// Each attribute of a word, with a line on it. `feats.` and `sound.` take a further name.
pub const WORD_ATTRIBUTES: &[(&str, &str)] = &[
    ("form", "The word as written, in lower case."),
    ("spelling", "The word as written, with its capitals."),
    ("lemma", "Its dictionary form, in lower case."),
    ("upos", "Its universal part of speech."),
    ("tag", "The language's own tag; the last morpheme's, where there are morphemes."),
    ("feats.", "A morphological feature, such as feats.Case."),
    ("first.form", "The form of its first morpheme."),
    ("first.tag", "The tag of its first morpheme."),
    ("last.form", "The form of its last morpheme."),
    ("last.tag", "The tag of its last morpheme."),
    ("morphemes", "How many morphemes it has."),
    ("kind", "letters, number, address, symbol or unspaced."),
    ("syllables", "How many syllables it has."),
    ("length", "How many characters it has."),
    ("stress", "The stressed syllable, counted from the end; 0 where the spelling marks none."),
    ("punct", "The punctuation after it."),
    ("space", "Whether white space follows it."),
    ("chunk", "The name of the chunk that it lies in."),
    ("opens_chunk", "Whether a chunk starts with it."),
    ("closes_chunk", "Whether a chunk ends with it."),
    ("dep", "Its relation to its head."),
    ("head", "Its head, which has all the attributes of a word."),
    ("head.offset", "How many words to the right its head is; negative to the left."),
    ("depth", "How many heads are above it."),
    ("children", "How many dependents it has."),
    ("child_deps", "The set of its dependents' relations."),
    ("child_reach", "How many words away its farthest dependent is."),
    ("subtree.words", "How many words its subtree has, itself included."),
    ("subtree.syllables", "How many syllables its subtree has."),
    ("sound.", "An acoustic measure, where there is a recording."),
];

/// Each attribute of a juncture, with a line on it. Those that end in a dot take a unit.
pub const JUNCTURE_ATTRIBUTES: &[(&str, &str)] = &[
    ("punct", "The set of punctuation marks here."),
    ("space", "Whether there is white space here."),
    ("collocation", "Whether the morphemes on the two sides are a collocation that goes with a break."),
    ("inside", "Whether this is a gap inside a word."),
    ("inside.before", "The word's syllables before this gap."),
    ("inside.after", "The word's syllables after this gap."),
    ("closing", "The head of the largest subtree that ends here."),
    ("opening", "The head of the largest subtree that starts here."),
    ("since.", "The distance back to the last rules-only label of minor or more."),
    ("since.major.", "The distance back to the last rules-only label of major or more."),
    ("since.word.", "The distance back to the last rules-only label of word or more."),
    ("until.", "The distance to the next punctuation, or the sentence's end."),
    ("after_punct.", "The distance back to the last punctuation, or the sentence's start."),
    ("before.", "The distance back to the sentence's start."),
    ("after.", "The distance to the sentence's end."),
];

const UNITS: [(&str, Unit); 4] = [
    ("words", Unit::Words),
    ("syllables", Unit::Syllables),
    ("stresses", Unit::Stresses),
    ("chunks", Unit::Chunks),
];

/// What a dotted name comes to.
#[derive(Clone, Debug)]
pub(super) enum Operand {
    Word(Path),
    Text(Path, Text),
    /// A declared attribute that is both text and a number.
    Numeral(Path, Text),
    Number(NodeId),
    Punct(Path),
    ChildDeps(Path),
    /// A test of the word at the path, or of the juncture.
    Truth(Path, NodeId),
}

/// The built-in text attribute with this name.
pub(super) fn plain_text(name: &str) -> Option<Text> {
    Some(match name {
        "form" => Text::Form,
        "spelling" => Text::Spelling,
        "lemma" => Text::Lemma,
        "upos" => Text::Upos,
        "tag" | "last.tag" => Text::Tag,
        "first.form" | "first.lemma" => Text::FirstForm,
        "first.tag" => Text::FirstTag,
        "last.form" | "last.lemma" => Text::LastForm,
        "kind" => Text::Kind,
        "chunk" => Text::Chunk,
        "dep" => Text::Dep,
        _ => return None,
    })
}

fn count(name: &str) -> Option<Count> {
    Some(match name {
        "syllables" => Count::Syllables,
        "stress" => Count::Stress,
        "length" => Count::Length,
        "morphemes" => Count::Morphemes,
        "head.offset" => Count::Offset,
        "depth" => Count::Depth,
        "children" => Count::Children,
        "child_reach" => Count::ChildReach,
        "subtree.words" => Count::SubtreeWords,
        "subtree.syllables" => Count::SubtreeSyllables,
        _ => Count::Sound(
            MEASURES.iter().position(|&measure| name.strip_prefix("sound.") == Some(measure))? as u8
        ),
    })
}

fn of_juncture(name: &str) -> Option<Node> {
    Some(match name {
        "collocation" => Node::Flag(Flag::Collocation),
        "inside" => Node::Flag(Flag::Inside),
        "inside.before" => Node::InsideBefore,
        "inside.after" => Node::InsideAfter,
        _ => {
            let (stretch, unit) = name.rsplit_once('.')?;
            let stretch = match stretch {
                "since" => Stretch::Since(Level::Minor),
                "until" => Stretch::Until,
                "after_punct" => Stretch::AfterPunct,
                "before" => Stretch::Before,
                "after" => Stretch::After,
                _ => Stretch::Since(Level::from_name(stretch.strip_prefix("since.")?)?),
            };
            Node::Distance(stretch, UNITS.iter().find(|known| known.0 == unit)?.1)
        }
    })
}

/// The word that the first part of a name stands for: `L1`, `R2`, `closing` or `opening`.
pub(super) fn place(name: &str) -> Option<Path> {
    let first = name.split('.').next()?;
    let distance = |digits: &str| {
        let numeric = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        numeric.then(|| digits.parse::<i16>().unwrap_or(i16::MAX))
    };
    Some(match first {
        "closing" => Path { largest: true, ..Path::to(-1) },
        "opening" => Path { largest: true, ..Path::to(1) },
        _ => Path::to(
            first
                .strip_prefix('R')
                .and_then(distance)
                .or_else(|| Some(-distance(first.strip_prefix('L')?)?))?,
        ),
    })
}

impl Checker<'_> {
    pub(super) fn operand(&mut self, name: &str, span: Span, scope: Scope) -> Option<Operand> {
        let operand = match (scope, place(name)) {
            (Scope::Morpheme, _) => match name {
                "form" | "lemma" => Operand::Text(Path::HERE, Text::MorphemeForm),
                "tag" => Operand::Text(Path::HERE, Text::MorphemeTag),
                _ => {
                    return self.mistyped(
                        span,
                        format!("a morpheme has no `{name}`"),
                        "test its `form` or its `tag`",
                    );
                }
            },
            (Scope::Juncture, Some(path)) if path.place == 0 || path.place.abs() > MAX_PLACE => {
                let message = format!("words are counted from 1 to {MAX_PLACE} on each side");
                return self.report(Diagnostic::new(
                    Code::Limit,
                    span,
                    message,
                    "L1 and R1 are the words beside the juncture",
                ));
            }
            (Scope::Juncture, Some(path)) => {
                self.of_word(path, name.split_once('.').map_or("", |parts| parts.1), span)?
            }
            (Scope::Juncture, None) => self.of_juncture(name, span)?,
            (Scope::Word, place) if place.is_some() || of_juncture(name).is_some() => {
                let message = format!("`{name}` belongs to a juncture, and this is a test of one word");
                return self.mistyped(
                    span,
                    message,
                    "move it out of the brackets, and join it to the pattern with `and`",
                );
            }
            (Scope::Word, _) => self.of_word(Path::HERE, name, span)?,
        };
        let reads_tree = match &operand {
            Operand::ChildDeps(_) | Operand::Text(_, Text::Dep) => true,
            Operand::Number(node) => self.arena.traits(*node).needs.tree,
            Operand::Word(path) | Operand::Text(path, _) | Operand::Numeral(path, _) => {
                path.heads > 0 || path.largest
            }
            Operand::Punct(path) | Operand::Truth(path, _) => path.heads > 0 || path.largest,
        };
        self.outline.tree_tests.extend(reads_tree.then_some(span));
        Some(operand)
    }

    fn of_juncture(&mut self, name: &str, span: Span) -> Option<Operand> {
        let node = match (name, of_juncture(name)) {
            ("punct" | "space", _) => return self.of_word(Path::HERE, name, span),
            (_, Some(node)) => self.arena.add(node),
            (_, None) => match self.refer(Kind::Feature, name, span) {
                Some(id) => self.node_of(id, span)?,
                None => return self.misplaced(name, span),
            },
        };
        let logic = &self.arena.logic;
        Some(match logic[node] {
            Node::TextOf(path, text) => Operand::Text(path, logic.texts[text.0 as usize].clone()),
            Node::PunctOf(path) => Operand::Punct(path),
            Node::ChildDeps(path) => Operand::ChildDeps(path),
            ref number if number.is_number() => Operand::Number(node),
            _ => Operand::Truth(Path::HERE, node),
        })
    }

    /// The error for a name that means nothing at a juncture.
    fn misplaced<T>(&mut self, name: &str, span: Span) -> Option<T> {
        let first = name.split('.').next();
        if self.names_word_test(name) {
            let hint = format!(
                "put `_` where the juncture is: `{name} _` or `_ {name}`; alternatives go in `( | )`"
            );
            return self.mistyped(span, format!("`{name}` tests a word, but nothing says which word"), hint);
        }
        if self.word_attributes().iter().any(|known| known.split('.').next() == first) {
            let message = format!("`{name}` belongs to a word, but nothing says which word");
            let hint = format!(
                "write `L1.{name}` for the word before the juncture, or `R1.{name}` for the one after"
            );
            return self
                .report(Diagnostic::new(Code::TypeError, span, message, hint).fix(format!("L1.{name}")));
        }
        let mut known: Vec<String> = self.visible(Kind::Feature).map(str::to_owned).collect();
        for (attribute, _) in JUNCTURE_ATTRIBUTES {
            match attribute.ends_with('.') {
                true => known.extend(UNITS.map(|(unit, _)| format!("{attribute}{unit}"))),
                false => known.push((*attribute).to_owned()),
            }
        }
        known.extend(
            self.word_attributes().iter().flat_map(|known| [format!("L1.{known}"), format!("R1.{known}")]),
        );
        let hint = "a juncture has punct, space, collocation, inside, distances such as since.words, and the words L1, R1…";
        let error = Diagnostic::new(Code::UnknownName, span, format!("a juncture has no `{name}`"), hint);
        self.unknown(error.suggest(name, known))
    }

    /// `name` is the end of what is written at `span`.
    fn of_word(&mut self, mut path: Path, mut name: &str, span: Span) -> Option<Operand> {
        while let Some(rest) =
            name.strip_prefix("head.").or((name == "head").then_some("")).filter(|&rest| rest != "offset")
        {
            let Some(heads) = path.heads.checked_add(1) else { return self.too_large(span) };
            (path.heads, name) = (heads, rest);
        }
        let mut flag = |flag| Operand::Truth(path, self.arena.add(Node::Flag(flag)));
        match name {
            "" => return Some(Operand::Word(path)),
            "punct" => return Some(Operand::Punct(path)),
            "child_deps" => return Some(Operand::ChildDeps(path)),
            "space" => return Some(flag(Flag::Space)),
            "opens_chunk" => return Some(flag(Flag::OpensChunk)),
            "closes_chunk" => return Some(flag(Flag::ClosesChunk)),
            _ => {}
        }
        if let Some(text) = plain_text(name) {
            return Some(Operand::Text(path, text));
        }
        if let Some(count) = count(name) {
            return Some(Operand::Number(self.arena.add(Node::Count(path, count))));
        }
        // A quoted feature is taken on trust: `feats."Number[psor]"`.
        if let Some(feat) = name.strip_prefix("feats.")
            && (feat.starts_with('"') || self.outline.vocabulary.feats.contains_key(feat))
        {
            return Some(Operand::Text(path, Text::Feat(feat.trim_matches('"').into())));
        }
        let written = span.text(&self.files.sources);
        let start = written.rmatch_indices('.').nth(name.matches('.').count()).map_or(0, |(dot, _)| dot + 1);
        let span = Span { start: span.start + start as u32, ..span };
        if let Some(id) = self.refer(Kind::Attribute, name, span) {
            let Meaning::Table(table, numeric) = self.meaning(id, span)? else { return None };
            return Some(if numeric { Operand::Numeral } else { Operand::Text }(path, Text::Declared(table)));
        }
        let hint = match name.strip_prefix("feats.") {
            Some(feat) => format!("for a feature outside Universal Dependencies, write feats.\"{feat}\""),
            None => "a word has form, lemma, upos, tag, feats.…, syllables, punct, dep, head.… and more"
                .to_owned(),
        };
        let error =
            Diagnostic::new(Code::UnknownName, span, format!("a word has no attribute `{name}`"), hint);
        self.unknown(error.suggest(name, self.word_attributes()))
    }

    /// Every attribute that a word has here, in full.
    pub(super) fn word_attributes(&self) -> Vec<String> {
        let built_in = WORD_ATTRIBUTES.iter().map(|known| known.0).filter(|name| !name.ends_with('.'));
        let feats = self.outline.vocabulary.feats.keys().map(|feat| format!("feats.{feat}"));
        let sounds = MEASURES.iter().map(|measure| format!("sound.{measure}"));
        built_in.chain(self.visible(Kind::Attribute)).map(str::to_owned).chain(feats).chain(sounds).collect()
    }
}
