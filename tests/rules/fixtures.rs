//! Rules from strings, and sentences from a short notation.

use std::io;
use std::path::Path;

use rulec::automaton::Program;
use rulec::check::{Project, Subject};
use rulec::text::{Given, Head, Morpheme, Punct, Sentence, Word, fold};

/// Compiles the first of some files, with no pack.
pub fn project_of(files: &[(&str, &str)]) -> Project {
    let read = |path: &Path| {
        let file = files.iter().find(|file| Path::new(file.0) == path);
        file.map(|file| file.1.to_owned())
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "no such file"))
    };
    Subject { user: vec![files[0].0.into()], ..Subject::default() }.compile(&read)
}

pub fn project(rules: &str) -> Project {
    project_of(&[("test.rules", rules)])
}

pub fn program(rules: &str) -> Program {
    let compiled = project(rules).compiled;
    compiled.program.clone().unwrap_or_else(|| panic!("{rules}\n{}", compiled.render_errors()))
}

pub fn sentence_of(mut words: Vec<Word>, given: Given) -> Sentence {
    let mut text = String::new();
    for word in &mut words {
        word.span = text.len()..text.len() + word.form.len();
        text.push_str(&word.form);
        text.push(' ');
        word.form = fold(&word.form);
    }
    Sentence::from_words(text, words, given)
}

/// Words as `form/UPOS/head/dep/tag/feats`, all but the form optional. A comma after the form is
/// punctuation, heads count from 1, a form `a+b` with tags `A+B` has morphemes, and each vowel is a syllable.
pub fn sentence(notation: &str) -> Sentence {
    let words = notation.split(' ').map(|word| {
        let field = |index: usize| word.split('/').nth(index).unwrap_or_default();
        let form = field(0).trim_end_matches(',');
        let parts = form.split('+').zip(field(4).split('+')).filter(|_| form.contains('+'));
        Word {
            form: form.replace('+', "").into(),
            lemma: fold(form),
            upos: field(1).into(),
            head: field(2)
                .parse::<u32>()
                .map_or(Head::Unattached, |head| head.checked_sub(1).map_or(Head::Root, Head::Word)),
            dep: field(3).into(),
            tag: field(4).rsplit('+').next().unwrap().into(),
            feats: field(5).into(),
            morphemes: parts.map(|(form, tag)| Morpheme { form: form.into(), tag: tag.into() }).collect(),
            syllables: form.matches(['a', 'e', 'i', 'o', 'u']).count().max(1) as u16,
            punct: if field(0).ends_with(',') { Punct::COMMA } else { Punct::empty() },
            space: true,
            ..Word::default()
        }
    });
    sentence_of(words.collect(), Given::Tags)
}
