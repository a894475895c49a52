//! A report of scores as tables for people.

use std::io::{self, Write};

use crate::eval::{Report, Scale, ScaleScore};

fn interval([low, high]: [f64; 2], decimals: usize) -> String {
    format!("({low:.decimals$} to {high:.decimals$})")
}

pub fn write(out: &mut impl Write, report: &Report) -> io::Result<()> {
    let levels: Vec<_> = report.labelled_levels.iter().map(|level| level.name()).collect();
    let levels = if levels.is_empty() { "no breaks".to_owned() } else { levels.join(", ") };
    writeln!(
        out,
        "{} utterances, {} junctures; the corpus labels {levels}.",
        report.utterances, report.junctures
    )?;
    writeln!(out, "`bare` is at junctures with no punctuation. In brackets, 95% intervals.\n")?;
    writeln!(out, "{:9} {:>6} {:>6} {:>6} {:16} {:>7} {:>9}", "", "P", "R", "F1", "", "breaks", "predicted")?;
    for level in Report::LEVELS {
        for (scope, bare) in [("all", false), ("bare", true)] {
            let row = report.level(level, bare);
            write!(
                out,
                ">={} {scope:5} {:6.1} {:6.1} {:6.1}",
                level as u8, row.precision, row.recall, row.f1
            )?;
            writeln!(out, " {:16} {:7} {:9}", interval(row.f1_interval, 1), row.breaks, row.predicted)?;
        }
    }
    for (i, scale) in Scale::ALL.into_iter().enumerate() {
        let (all, bare) = (report.scale(scale, false), report.scale(scale, true));
        let what = ["every label", "none, minor, major", "none, or a break of minor or more"][i];
        write!(out, "\n{} levels ({what})", scale.levels())?;
        let coarser =
            Scale::ALL.get(i + 1).filter(|&&coarser| report.scale(coarser, false).confusion == all.confusion);
        match coarser {
            Some(coarser) => writeln!(out, ": the same as {} levels", coarser.levels())?,
            None => write_scale(out, all, bare)?,
        }
    }
    Ok(())
}

fn write_scale(out: &mut impl Write, all: &ScaleScore, bare: &ScaleScore) -> io::Result<()> {
    let width = all.labels.iter().map(|row| row.label.chars().count()).max().unwrap_or(0).max(7);
    write!(
        out,
        "\n\n  {:width$} {:>6} {:>6} {:>6} {:>8} {:>8}   as",
        "", "P", "R = TP", "F1", "FP", "bare F1"
    )?;
    all.labels.iter().try_for_each(|row| write!(out, " {:>width$}", row.label))?;
    for (row, counts) in all.labels.iter().zip(&all.confusion) {
        let bare_f1 = bare.labels.iter().find(|other| other.label == row.label).map_or(0.0, |other| other.f1);
        write!(
            out,
            "\n  {:width$} {:6.1} {:6.1} {:6.1} {:8.1} {bare_f1:8.1}     ",
            row.label, row.precision, row.recall, row.f1, row.fp_rate
        )?;
        counts.iter().try_for_each(|count| write!(out, " {count:width$}"))?;
    }
    writeln!(out, "\n\n  {:18} {:>6} {:16} {:>6}", "", "all", "", "bare")?;
    let measures = |score: &ScaleScore| {
        [
            ("breaks correct", score.breaks_correct, score.breaks_correct_interval, 1),
            ("junctures correct", score.junctures_correct, score.junctures_correct_interval, 1),
            ("false insertions", score.false_insertions, score.false_insertions_interval, 1),
            ("adjusted score", score.adjusted_score, score.adjusted_score_interval, 2),
        ]
    };
    for ((name, value, range, decimals), (_, bare, bare_range, _)) in
        measures(all).into_iter().zip(measures(bare))
    {
        let (range, bare_range) = (interval(range, decimals), interval(bare_range, decimals));
        writeln!(out, "  {name:18} {value:6.decimals$} {range:16} {bare:6.decimals$} {bare_range}")?;
    }
    Ok(())
}
