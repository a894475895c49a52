//! Which values of a category pass `= name`. Subtypes, child tags and sets all make that more than
//! equality, so the compiler is asked, on one juncture that has each value.

use smol_str::SmolStr;

use super::extract::Reader;
use super::{Column, Error, Place, Scale, Term};
use crate::automaton::Value;
use crate::pack::Pack;
use crate::syntax::quote;
use crate::text::Sentence;

/// Fills in the terms of a column of categories, and gives one code to values that no test tells apart.
pub(super) fn find(
    column: &mut Column,
    pack: &Pack,
    sentences: &[&Sentence],
    places: &[Place],
) -> Result<(), Error> {
    let Scale::Category { values, terms } = &mut column.scale else { return Ok(()) };
    let is_set = column.feature.is_set();
    let mut names: Vec<SmolStr> = Vec::new();
    for name in values.iter().flat_map(|value| value.split(|c| is_set && c == '+')) {
        if !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }
    let mut witnesses = vec![Place::default(); values.len() + 1];
    column.codes.iter().zip(places).for_each(|(&code, &place)| witnesses[usize::from(code)] = place);
    let ask = |names: Vec<SmolStr>| {
        let tests: Vec<String> =
            names.iter().map(|name| format!("{} = {name}", column.feature.expression)).collect();
        Reader::new(pack, &tests).map(|reader| (reader, names))
    };
    // A treebank may have tags that the pack does not know, and only quotes let those through.
    let quoted = || names.iter().map(|name| quote(name).into()).collect();
    let (reader, names) = ask(names.iter().map(literal).collect()).or_else(|_| ask(quoted()))?;
    let mut passed = Vec::new();
    reader.read(sentences, &witnesses[1..], |_, value| passed.push(*value == Value::Bool(true)));

    let mut first_alike = rustc_hash::FxHashMap::default();
    let mut code_of = vec![0];
    let mut kept = Vec::new();
    *terms = names.into_iter().map(|name| Term { name, codes: Vec::new() }).collect();
    for (value, passed) in values.iter().zip(passed.chunks(passed.len() / values.len())) {
        let code = *first_alike.entry(passed).or_insert_with(|| {
            if !passed.contains(&true) {
                return 0;
            }
            kept.push(value.clone());
            let code = kept.len() as u16;
            terms
                .iter_mut()
                .zip(passed)
                .filter(|(_, passed)| **passed)
                .for_each(|(term, _)| term.codes.push(code));
            code
        });
        code_of.push(code);
    }
    *values = kept;
    terms.retain(|term| !term.codes.is_empty());
    column.codes.iter_mut().for_each(|code| *code = code_of[usize::from(*code)]);
    Ok(())
}

/// A value as it stands after `=`: bare, unless it is no name or could be taken for a list's.
fn literal(value: &SmolStr) -> SmolStr {
    let is_plain = value.split(':').all(|part| {
        !part.is_empty()
            && (part.bytes().all(|c| c.is_ascii_uppercase()) || part.bytes().all(|c| c.is_ascii_lowercase()))
    });
    if is_plain { value.clone() } else { quote(value).into() }
}
