//! Pairs of morphemes that go with a break between them (Kim et al. 2021, section 4.2).

use serde::{Deserialize, Serialize};

use crate::nn::{Key, Keys};
use crate::text::Sentence;

/// The keys of the pairs that passed the test, in ascending order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Collocations(Vec<Key>);

impl Collocations {
    /// The key of the last morpheme before a juncture and the first after it; none inside a word.
    pub fn key(sentence: &Sentence, juncture: usize) -> Option<Key> {
        let juncture = &sentence.junctures[juncture];
        let right = sentence.words.get(juncture.word + 1).filter(|_| juncture.inside.is_none())?;
        let left = &sentence.words[juncture.word];
        let hash = |morpheme: &str, form: &str| Keys::hash(if morpheme.is_empty() { form } else { morpheme });
        Some(Keys::of_number(
            0,
            Keys::pair(hash(left.last().0, &left.form), hash(right.first().0, &right.form)),
        ))
    }

    /// Sets each juncture's `collocation`.
    pub fn mark(&self, sentence: &mut Sentence) {
        for n in 0..sentence.junctures.len() {
            let key = Collocations::key(sentence, n);
            sentence.junctures[n].collocation = key.is_some_and(|key| self.0.binary_search(&key).is_ok());
        }
    }
}

impl FromIterator<Key> for Collocations {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Collocations {
        let mut keys: Vec<Key> = keys.into_iter().collect();
        keys.sort_unstable();
        Collocations(keys)
    }
}
