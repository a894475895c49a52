//! Rejoins the words that a treebank splits and the pack's front end does not, such as Spanish `del`.
//!
//! The analyser must learn the words that it will be given.

use crate::text::{Head, Kind, Sentence, Splitter, Word};

/// Makes one word of those that lie in one token of the raw text. It is tagged as the one that heads them.
pub fn rejoin(sentence: &mut Sentence, splitter: &Splitter) {
    if !sentence.junctures.iter().any(|juncture| juncture.bound) {
        return;
    }
    let tokens = splitter.sentences(&sentence.text).flat_map(|raw| {
        let spaced = raw.words.into_iter().filter(|token| token.kind != Kind::Unspaced);
        spaced.map(move |token| raw.start + token.span.start..raw.start + token.span.end)
    });
    let tokens: Vec<_> = tokens.collect();
    let token_of = |word: &Word| {
        let token = tokens.get(tokens.partition_point(|token| token.end < word.span.end))?;
        (token.start <= word.span.start).then_some(token)
    };
    let groups: Vec<&[Word]> =
        sentence.words.chunk_by(|a, b| token_of(a).is_some() && token_of(a) == token_of(b)).collect();
    let places: Vec<u32> =
        groups.iter().zip(0..).flat_map(|(group, place)| group.iter().map(move |_| place)).collect();
    let joined = |(group, place): (&&[Word], u32)| {
        let moved = |word: &Word| match word.head {
            Head::Word(head) => Head::Word(places[head as usize]),
            other => other,
        };
        let chief = group.iter().find(|word| moved(word) != Head::Word(place)).unwrap_or(&group[0]);
        let (last, mut word) = (&group[group.len() - 1], Word { head: moved(chief), ..chief.clone() });
        if group.len() > 1 {
            let span = group[0].span.start..last.span.end;
            let Word { span, kind, form, syllables, .. } =
                Word::new(&sentence.text, span, splitter.orthography());
            word = Word { span, kind, form, syllables, punct: last.punct, space: last.space, ..word };
        }
        word
    };
    sentence.words = groups.iter().zip(0..).map(joined).collect();
    splitter.punctuate(sentence);
}
