//! `rulec listen`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, ensure};
use unicode_width::UnicodeWidthStr;

use super::serve::Serving;
use crate::studio::listening::{Clips, Estimate, ListeningTest, Table};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with a sound file for each sentence
    #[arg(value_name = "FOLDER_A")]
    first: PathBuf,
    /// The other system's folder, with files of the same names
    #[arg(value_name = "FOLDER_B")]
    second: PathBuf,
    /// The file that collects the scores
    #[arg(long, value_name = "FILE", default_value = "listening.csv")]
    scores: PathBuf,
    /// Print the means of the scores so far, and serve no page
    #[arg(long)]
    table: bool,
    /// Print the table as JSON
    #[arg(long, requires = "table")]
    json: bool,
    #[command(flatten)]
    serving: Serving,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let clips = Clips::open([&self.first, &self.second])?;
        for path in &clips.unpaired {
            eprintln!("warning: left out {}: the other folder has no file of that name", path.display());
        }
        let (sentences, scores) = (clips.sentences.len(), self.scores.display());
        let test = ListeningTest::new(clips, &self.scores)?;
        if !self.table {
            let has_folder =
                std::path::absolute(&self.scores)?.parent().is_some_and(|folder| folder.is_dir());
            ensure!(has_folder, "cannot write {scores}: its folder does not exist");
            eprintln!("{sentences} sentences. Scores go to {scores}; add --table to see their means.");
            return self.serving.serve("The listening test", &test);
        }
        let table = test
            .table()?
            .with_context(|| format!("nobody in {scores} has scored both clips of a sentence"))?;
        match self.json {
            true => writeln!(io::stdout(), "{}", serde_json::to_string_pretty(&table)?)?,
            false => write_table(&mut io::stdout(), &table)?,
        }
        Ok(())
    }
}

fn write_table(out: &mut impl Write, table: &Table) -> io::Result<()> {
    let cell = |estimate: &Estimate, figure: fn(f64) -> String| match estimate.interval {
        Some([low, high]) => format!("{} ({} to {})", figure(estimate.mean), figure(low), figure(high)),
        None => figure(estimate.mean),
    };
    let Table { systems: [first, second], listeners, sentences, rows } = table;
    writeln!(out, "Listeners: {listeners}. Sentences: {sentences}. In brackets, 95% intervals.\n")?;
    let width = first.width().max(second.width()).max(19) + 3;
    let padded = |text: &str| format!("{text}{}", " ".repeat(width - text.width()));
    writeln!(out, "{:15}{}{}{second} - {first}", "", padded(first), padded(second))?;
    for row in rows {
        let [first, second] =
            [&row.first, &row.second].map(|mean| padded(&cell(mean, |x| format!("{x:.2}"))));
        writeln!(
            out,
            "{:15}{first}{second}{}",
            row.criterion,
            cell(&row.difference, |x| format!("{x:+.2}"))
        )?;
    }
    Ok(())
}
