//! Rules learned from a corpus, and the `.rules` file that says them.

use super::example::Examples;
use super::extract::sentences;
use super::naming::Namer;
use super::wording::clauses;
use super::{Error, Learner, Rule, RuleList, Table};
use crate::corpus::Labelled;
use crate::pack::Pack;
use crate::text::{Label, Level};

/// A list of rules with the table that it was learned from.
///
/// Written out and compiled in front of the pack's rules, it votes at each row of the table for the class
/// that [`RuleList::predict`] gives.
pub struct Learned {
    pub table: Table,
    pub list: RuleList,
}

/// What a file says besides its rules.
#[derive(Clone, Copy, Default)]
pub struct Notes<'a> {
    /// The opening comment, without `#`.
    pub heading: &'a str,
    /// The corpus that the table came from, if rules are to quote it as their examples.
    pub examples: Option<&'a [Labelled]>,
}

impl Learner {
    /// Learns rules from a table that [`Table::extract`] made of this pack and corpus.
    ///
    /// Once compiled, `since` measures back to the learned rules' own breaks. So rules that test it are
    /// learned twice: with the pack's breaks, then with those of the first attempt.
    pub fn learn(&self, mut table: Table, pack: &Pack, corpus: &[Labelled]) -> Result<Learned, Error> {
        let costs = self.costs(&table.all());
        let mut best: Option<(f64, RuleList, Vec<Vec<u16>>)> = None;
        let follows = |table: &Table, column: usize| table.columns[column].feature.follows_rules();
        let distances: Vec<usize> = (0..table.columns.len()).filter(|&c| follows(&table, c)).collect();
        for _ in 0..2 {
            let mut list = self.fit_with(&table.all(), &costs);
            if !list.rules.iter().flat_map(|rule| &rule.tests).any(|test| follows(&table, test.column)) {
                return Ok(Learned { table, list });
            }
            let attempt = Learned { table, list };
            let with_rules =
                pack.with_rule_text("learned", &attempt.draft(pack, |_, _| Default::default()))?;
            Learned { table, list } = attempt;
            table.follow(&with_rules, corpus)?;
            let rows = table.all().rows;
            list.drop_idle(&table, &rows);
            let guesses = table.gold.iter().zip(list.predict(&table, &rows));
            let cost: f64 = guesses.map(|(&gold, guess)| costs.of(gold.into(), guess.into())).sum();
            if best.as_ref().is_none_or(|best| cost < best.0) {
                best =
                    Some((cost, list, distances.iter().map(|&c| table.columns[c].codes.clone()).collect()));
            }
        }
        let (_, list, codes) = best.unwrap_or_default();
        distances.iter().zip(codes).for_each(|(&column, codes)| table.columns[column].codes = codes);
        Ok(Learned { table, list })
    }
}

impl Learned {
    /// The formatted text of a `.rules` file, for `pack`.
    pub fn write(&self, pack: &Pack, notes: &Notes) -> Result<String, Error> {
        let table = &self.table;
        let decided = self.list.decided(table, &table.all().rows);
        let sentences = sentences(notes.examples.unwrap_or_default());
        let compiled = pack.with_rule_text("learned", &self.draft(pack, |_, _| Default::default()))?;
        let mut examples = notes.examples.map(|_| Examples::new(compiled, &sentences));
        let rules = self.draft(pack, |index, name| {
            let class = self.list.rules.get(index).map_or(self.list.default, |rule| rule.class);
            let right = decided[index].iter().filter(|&&row| table.gold[row as usize] == class);
            let places = right.map(|&row| table.places[row as usize]);
            let example = examples.as_mut().and_then(|examples| examples.line(name, places));
            (record(table, &decided[index], class.into()), example.unwrap_or_default())
        });
        Ok(file(notes.heading, &rules))
    }

    /// The rules, each with the doc comment and the example that `annotate` gives for its index and name.
    fn draft(&self, pack: &Pack, mut annotate: impl FnMut(usize, &str) -> (String, String)) -> String {
        let table = &self.table;
        let mut namer = Namer::new(pack.program());
        let label = |class: u8| table.classes[usize::from(class)].to_string();
        let mut rule = |index: usize, name: String, class: u8, clauses: String| {
            let (doc, example) = annotate(index, &name);
            format!("{doc}rule {name}: {}\n{clauses}{example}\n", label(class))
        };
        let mut text = String::new();
        for (index, learned @ Rule { class, .. }) in self.list.rules.iter().enumerate() {
            text += &rule(index, namer.name(table, learned, &label(*class)), *class, clauses(table, learned));
        }
        // The last rule keeps the pack's plain rules from voting, except at the sentence's end.
        let inside = if table.places.iter().any(|place| place.inside) { "inside or " } else { "" };
        let name = namer.unique("otherwise".to_owned());
        text + &rule(self.list.rules.len(), name, self.list.default, format!("  when {inside}_ []\n"))
    }
}

/// A doc comment with a rule's coverage and precision.
fn record(table: &Table, decided: &[u32], class: usize) -> String {
    let counts = table.counts(decided);
    let share = |rows: f64| 100.0 * rows / decided.len().max(1) as f64;
    let (rows, noun) = (decided.len(), if decided.len() == 1 { "juncture" } else { "junctures" });
    let mut doc = format!("## Coverage: {rows} {noun}. Precision: {:.0}%", share(counts[class]));
    let is_break = |label: &Label| label.level >= Level::Minor;
    let breaks: f64 =
        counts.iter().zip(&table.classes).filter(|(_, label)| is_break(label)).map(|(n, _)| n).sum();
    if is_break(&table.classes[class]) && breaks > counts[class] {
        doc += &format!(", or {:.0}% counting any phrase break", share(breaks));
    }
    doc + ".\n"
}

/// Rules under an opening comment, as `rulec fmt` lays them out.
pub(super) fn file(heading: &str, rules: &str) -> String {
    let comment: String = heading.split(['\n', '\r']).map(|line| format!("# {line}\n")).collect();
    let text = if heading.is_empty() { rules.to_owned() } else { format!("{comment}\n{rules}") };
    crate::syntax::format(&text).unwrap_or(text)
}
