//! A line on each keyword, for completion and hover.

/// The words that start an item.
pub(super) const ITEMS: &[(&str, &str)] = &[
    ("rule", "Gives a label to the junctures that meet a condition: `rule name: minor when _ SCONJ`."),
    ("class", "Names a test of a word: `class Subject = [dep = nsubj]`."),
    ("list", "Names some words: `list Titles = { \"dr\", \"prof\" }`, or `= file \"titles.txt\"`."),
    ("feature", "Names a value at each juncture, and gives it to the model as an input."),
    ("attribute", "Gives words a new attribute from a table: `attribute tone = file \"tones.tsv\"`."),
    ("relation", "Attaches dependents to heads: `relation det: DET -> NOUN within 3`."),
    ("chunk", "Names the runs of words that match a pattern: `chunk Noun = DET? ADJ* NOUN+`."),
    ("import", "Reads another rule file at this point."),
    ("labels", "Declares the labels, their marks and the default."),
    ("tags", "Groups tags. A group matches every tag in it."),
];

/// The words that start a clause of a rule.
pub(super) const CLAUSES: &[(&str, &str)] = &[
    ("when", "The condition under which the rule applies."),
    ("unless", "A condition under which the rule does not apply."),
    ("example", "A sentence with `|` where this rule applies, and `~` where it does not."),
    ("overrides", "Makes this rule an exception to the named ones."),
    ("allow", "Silences a lint for this item."),
];

/// The words of conditions.
pub(super) const TESTS: &[(&str, &str)] = &[
    ("and", "Both tests hold."),
    ("or", "Either test holds."),
    ("not", "The test does not hold."),
    ("in", "The value is in a list."),
    ("is", "The word passes a test: `L1 is Subject`."),
    ("has", "The word has a morpheme, child, sibling, descendant or ancestor that passes a test."),
    ("starts", "The text starts with a string, or with one of a list."),
    ("ends", "The text ends with a string, or with one of a list."),
    ("matches", "The text matches a /regular expression/."),
    ("closes", "A subtree whose head passes the test ends here."),
    ("opens", "A subtree whose head passes the test starts here."),
    ("crosses", "A word that passes the test has its arc over this juncture."),
];

/// The words before a rule's label.
pub(super) const FORCES: &[(&str, &str)] = &[
    ("must", "Binds the label, whatever the model says. Without `must`, a rule votes."),
    ("must at least", "Allows only this level and higher ones."),
    ("must at most", "Allows only this level and lower ones."),
];

pub(super) const NEIGHBOURS: &[(&str, &str)] = &[
    ("L1", "The word before the juncture."),
    ("L2", "The second word before the juncture."),
    ("R1", "The word after the juncture."),
    ("R2", "The second word after the juncture."),
];

/// Splits a dotted name after the part that says which word is meant: `L1.head.` and `feats.Case`.
pub(super) fn split_owner(name: &str) -> (&str, &str) {
    let is_word = |part: &&str| {
        let is_numbered =
            |rest: &str| rest.strip_suffix('.').is_some_and(|number| number.parse::<u8>().is_ok());
        matches!(*part, "head." | "closing." | "opening.")
            || part.strip_prefix(['L', 'R']).is_some_and(is_numbered)
    };
    name.split_at(name.split_inclusive('.').take_while(is_word).map(str::len).sum())
}
