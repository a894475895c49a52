//! `rulec info`.

use std::io::{self, Write};

use serde_json::json;

use crate::cli::choice::PackChoice;
use crate::nn::Encoder;
use crate::pack::{FORMAT_VERSION, MANIFEST_FILE, Pack};

#[derive(clap::Args)]
pub struct Args {
    /// Write JSON, a line a pack
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pack: PackChoice,
}

impl Args {
    /// With no pack chosen or at hand, describes each bundled one.
    pub fn run(self) -> anyhow::Result<()> {
        let packs = match self.pack.is_given() || std::path::Path::new(MANIFEST_FILE).exists() {
            true => vec![self.pack.load()?],
            false => Pack::bundled_codes().map(Pack::bundled).collect::<Result<_, _>>()?,
        };
        let mut out = io::stdout().lock();
        for (n, pack) in packs.iter().enumerate() {
            if self.json {
                writeln!(out, "{}", as_json(pack)?)?;
                continue;
            }
            write!(out, "{}", if n > 0 { "\n" } else { "" })?;
            for (heading, text) in as_lines(pack)?.into_iter().filter(|(_, text)| !text.is_empty()) {
                writeln!(out, "{heading:12} {text}")?;
            }
        }
        Ok(())
    }
}

fn as_json(pack: &Pack) -> anyhow::Result<serde_json::Value> {
    let (manifest, program) = (pack.manifest(), pack.program());
    Ok(json!({
        "language": manifest.language,
        "name": manifest.name,
        "licence": manifest.licence,
        "note": manifest.note,
        "data": manifest.data,
        "labels": pack.labels().list.iter().map(ToString::to_string).collect::<Vec<_>>(),
        "rules": program.rules().len(),
        "features": program.features().iter().map(|feature| &feature.name).collect::<Vec<_>>(),
        "lookahead": program.lookahead(),
        "analyser": pack.analyser().is_some(),
        "learned_levels": pack.model().map(|model| model.states.levels()),
        "stale": pack.stale(),
        "bytes": pack.to_bytes()?.len(),
        "format_version": FORMAT_VERSION,
    }))
}

fn as_lines(pack: &Pack) -> anyhow::Result<Vec<(&'static str, String)>> {
    let (manifest, program) = (pack.manifest(), pack.program());
    let labels = pack.labels().list.iter().map(|label| match &label.mark {
        Some(mark) => format!("{label} \"{mark}\""),
        None => label.to_string(),
    });
    let (rules, features) = (program.rules(), program.features().len());
    let musts = rules.iter().filter(|rule| rule.is_must()).count();
    let analyser = pack.analyser().map_or("none: the rules see no tags in raw text".into(), |analyser| {
        let parser = &analyser.parser;
        let segmenter = if analyser.segmenter.is_some() { "segmenter, " } else { "" };
        let (classes, relations) = (parser.classes.len(), parser.relations.len());
        format!("{segmenter}{classes} word classes, {relations} relations; {}", shape(&parser.encoder))
    });
    let model = pack.model().map_or("none: the rules alone decide".into(), |model| {
        let levels: Vec<_> = model.states.levels().iter().map(|level| level.name()).collect();
        format!("learned {}; {}", levels.join(", "), shape(&model.net.encoder))
    });
    let mut lines = vec![
        ("language", format!("{} {}", manifest.language, manifest.name).trim().into()),
        ("labels", labels.collect::<Vec<_>>().join(", ")),
        ("rules", format!("{} plain, {musts} must, {features} features", rules.len() - musts)),
        ("analyser", analyser),
        ("break model", model),
        ("retrain", pack.stale().unwrap_or_default()),
        (
            "size",
            format!("{:.1} MB when built, in format {FORMAT_VERSION}", pack.to_bytes()?.len() as f64 / 1e6),
        ),
        ("licence", manifest.licence.clone()),
        ("note", manifest.note.clone()),
    ];
    lines
        .extend(manifest.data.iter().map(|credit| ("data", format!("{} [{}]", credit.name, credit.licence))));
    Ok(lines)
}

fn shape(encoder: &Encoder) -> String {
    let morphemes = encoder.morphemes.as_ref().map(|own| format!(", morphemes {} wide", own.table().width()));
    format!(
        "BiLSTM {} x {}{}, int8",
        encoder.layers.len(),
        encoder.width() / 2,
        morphemes.unwrap_or_default()
    )
}
