//! Sorts each attribute's values into the fewest classes that keep every set apart.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use crate::automaton::{Alphabet, Bits, Class, Text, TextId};

/// An alphabet for each attribute, and each set as classes.
pub(crate) fn classify(texts: &[Text], sets: &[(TextId, Vec<SmolStr>)]) -> (Vec<Alphabet>, Vec<Bits>) {
    // Each named value, with the sets that hold it.
    let mut holders: Vec<FxHashMap<&SmolStr, Vec<u32>>> = vec![FxHashMap::default(); texts.len()];
    for ((text, values), set) in sets.iter().zip(0..) {
        values.iter().for_each(|value| holders[text.0 as usize].entry(value).or_default().push(set));
    }
    let mut members: Vec<Vec<u32>> = vec![Vec::new(); sets.len()];
    let alphabets = texts.iter().zip(&holders).map(|(text, holders)| {
        let mut alphabet =
            Alphabet { size: Class::OTHER + 1, subtypes: text.has_subtypes(), ..Alphabet::default() };
        let mut classes: FxHashMap<Vec<u32>, u32> = FxHashMap::default();
        for (&value, own) in holders {
            let mut held = own.clone();
            for (colon, _) in value.match_indices(':').filter(|_| alphabet.subtypes) {
                held.extend(holders.get(&SmolStr::new(&value[..colon])).into_iter().flatten());
                held.sort_unstable();
                held.dedup();
            }
            let class = *classes.entry(held).or_insert_with_key(|held| {
                held.iter().for_each(|&set| members[set as usize].push(alphabet.size));
                alphabet.size += 1;
                alphabet.size - 1
            });
            alphabet.classes.insert(value.clone(), class);
        }
        alphabet
    });
    let alphabets: Vec<Alphabet> = alphabets.collect();
    let bits = sets
        .iter()
        .zip(members)
        .map(|((text, _), classes)| Bits::new(alphabets[text.0 as usize].size, classes));
    let bits = bits.collect();
    (alphabets, bits)
}
