//! A feature table for other tools: Weka's ARFF, and CSV.

use std::io::{self, Write};

use super::{Column, Sample};
use crate::corpus::{Labelled, as_text_cell};

/// Writes a sample as ARFF, with the label last. Set-valued features are left out.
pub fn write_arff(sample: &Sample, out: &mut dyn Write) -> io::Result<()> {
    let quoted = |text: &str| {
        let escaped =
            text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n").replace('\r', "\\r");
        format!("'{escaped}'")
    };
    writeln!(out, "% A row is a juncture. Where there is no word, or it lacks the attribute, a category is")?;
    writeln!(
        out,
        "% '(no value)' and a number is one less than the least in its column.\n@relation junctures\n"
    )?;
    let mut columns: Vec<(&Column, Vec<String>)> = Vec::new();
    for (_, column) in sample.plain_columns() {
        let category =
            |code| quoted(Some(&*column.value(code)).filter(|v| !v.is_empty()).unwrap_or("(no value)"));
        let (kind, values) = match column.numbers() {
            Some(numbers) => ("numeric".to_owned(), numbers.iter().map(f64::to_string).collect()),
            None => {
                let values: Vec<String> = (0..=u16::MAX).take(column.cardinality()).map(category).collect();
                (format!("{{{}}}", values.join(",")), values)
            }
        };
        writeln!(out, "@attribute {} {kind}", quoted(&column.feature.expression))?;
        columns.push((column, values));
    }
    let labels: Vec<String> = sample.table.classes.iter().map(|label| quoted(&label.to_string())).collect();
    writeln!(out, "@attribute label {{{}}}\n\n@data", labels.join(","))?;
    for &row in &sample.rows {
        for (column, values) in &columns {
            write!(out, "{},", values[usize::from(column.codes[row as usize])])?;
        }
        writeln!(out, "{}", labels[sample.table.class(row)])?;
    }
    Ok(())
}

/// Writes a sample as CSV: each juncture's utterance and code point, its features, and its label.
pub fn write_csv(sample: &Sample, corpus: &[Labelled], out: &mut dyn Write) -> io::Result<()> {
    let mut csv = csv::Writer::from_writer(out);
    let names =
        sample.plain_columns().map(|(_, column)| as_text_cell(&column.feature.expression).into_owned());
    csv.write_record(
        ["utterance".to_owned(), "at".to_owned()].into_iter().chain(names).chain(["label".to_owned()]),
    )?;
    let sentences: Vec<_> =
        corpus.iter().flat_map(|own| own.gold.iter().map(move |gold| (own, gold))).collect();
    for &row in &sample.rows {
        let place = sample.table.places[row as usize];
        let (labelled, gold) = sentences[place.sentence as usize];
        csv.write_field(as_text_cell(&labelled.utterance.name()).as_bytes())?;
        csv.write_field(gold[place.juncture as usize].label.at.to_string())?;
        for (_, column) in sample.plain_columns() {
            let value = column.value(column.codes[row as usize]);
            csv.write_field(
                if column.is_ordered() { value.as_str().into() } else { as_text_cell(&value) }.as_bytes(),
            )?;
        }
        csv.write_record([sample.table.classes[sample.table.class(row)].to_string()])?;
    }
    csv.flush()
}
