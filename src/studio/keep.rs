//! Keeping a correction: as an example of a rule, or as a line of the corpus.

use serde::Deserialize;
use serde_json::Value;

use super::sentence::{Request, cut};
use super::shelf::{bytes_of, file_name, replace_unchanged, version};
use super::{Refusal, Studio, editing};
use crate::corpus::{Break, Format, Utterance, Writer};
use crate::syntax::{self, Fix, Span, TokenKind};
use crate::text::Level;

#[derive(Deserialize)]
pub struct NewExample {
    #[serde(flatten)]
    text: Request,
    rule: String,
    applies: bool,
}

impl Studio {
    /// The edit that adds an example at the end of a rule. The page makes it, so it can be undone.
    pub(super) fn keep_example(
        &self,
        NewExample { text, rule, applies }: NewExample,
    ) -> Result<Value, Refusal> {
        let study = self.study(&text)?;
        let (sentence, index) = study.locate(text.juncture)?;
        let (draft, sentence) = (&study.draft, &study.labelled.sentences[sentence]);
        let (left, right) = sentence.text.split_at(cut(sentence, index));
        let space = if right.starts_with(char::is_whitespace) || right.is_empty() { " " } else { "" };
        let [left, right] = [left.trim_start(), right.trim_end()].map(syntax::escape_example);
        let replacement = format!("\n  example \"{left}{space}{}{right}\"", if applies { '|' } else { '~' });

        let outline = &draft.compiled.outline;
        let found = outline.rules.iter().map(|it| &outline[it.definition]).find(|it| it.name == rule);
        let span = found.ok_or_else(|| Refusal::new(format!("There is no rule `{rule}`.")))?.span;
        let source = &draft.source(span.file).text;
        let last =
            syntax::tokens(&source[span.range()]).into_iter().rfind(|token| token.kind != TokenKind::Comment);
        let end = span.range().start + last.map_or(0, |token| token.end());
        let rest = source[end..].lines().next().unwrap_or_default();
        let end = if rest.trim_start().starts_with('#') { end + rest.len() } else { end };
        Ok(editing::edit(draft, &Fix { span: Span::new(span.file, end..end), replacement }))
    }

    /// Writes the text with its corrections. Gives its number in the corpus, if it is there.
    ///
    /// A sentence of the corpus keeps the corpus's other labels; any other takes the pack's.
    pub(super) fn keep_line(&self, request: Request) -> Result<Option<usize>, Refusal> {
        let path = self
            .corpus
            .files
            .keep
            .as_ref()
            .ok_or_else(|| Refusal::new("Start the studio with `--keep FILE.jsonl`."))?;
        let mut study = self.study(&request)?;
        if study.labelled.sentences.is_empty() {
            return Err(Refusal::new("The text has no words."));
        }
        let mut utterance = study.labelled.utterance.clone();
        if !study.has_gold {
            let predicted = study.labelled.predict(&mut study.decider, &request.settings.options()).breaks;
            utterance.breaks = predicted.into_iter().map(|it| Break { ms: None, ..it }).collect();
        }
        let aligned = utterance.align(&study.labelled.sentences);
        for &(juncture, level) in &request.corrections {
            let (sentence, index) = study.locate(juncture)?;
            let at = study.labelled.gold[sentence][index].label.at;
            utterance.unlabelled.retain(|&unlabelled| unlabelled != at);
            match aligned[sentence][index] {
                Some(old) if utterance.breaks[old].level == level => {}
                Some(old) => utterance.breaks[old] = Break::new(at, level),
                None if study.locate(juncture + 1).is_ok() => utterance.breaks.push(Break::new(at, level)),
                None => {}
            }
        }
        utterance.breaks.retain(|it| it.level > Level::None);
        utterance.breaks.sort_by_key(|it| it.at);

        let _turn = self.shelf.turn_to_write();
        let old = bytes_of(path)?;
        let is_corpus = self.corpus.is_kept();
        let expected = if is_corpus { self.corpus.version() } else { version(&old) };
        let unfit = |_| {
            Refusal::new(format!(
                "{} is not JSONL in UTF-8. Name another file with `--keep`.",
                file_name(path)
            ))
        };
        let line = (is_corpus && study.is_from_corpus).then_some(utterance.line);
        let new = with_line(str::from_utf8(&old).map_err(unfit)?, line, &utterance)?;
        let written = replace_unchanged(path, &expected, new.as_bytes());
        if !is_corpus {
            return written.map(|()| study.is_from_corpus.then_some(request.utterance).flatten());
        }
        self.corpus.read().map_err(Refusal::new)?;
        written.map_err(|Refusal(status, cause)| {
            Refusal(status, format!("{cause} The studio has now read it again."))
        })?;
        let is_it = |it: &Utterance| {
            line.map_or(it.text == utterance.text && it.id == utterance.id, |line| it.line == line)
        };
        Ok(self.corpus.get()?.utterances.iter().rposition(|it| is_it(&it.utterance)))
    }
}

/// JSONL with an utterance's breaks written into its line, or into an earlier correction of it, or at the end.
/// Every other line keeps its bytes, and that line its other fields.
fn with_line(old: &str, number: Option<usize>, utterance: &Utterance) -> Result<String, Refusal> {
    let mut bytes = Vec::new();
    Writer::new(Format::Jsonl)
        .write(&mut bytes, &Utterance { odds: None, silver: false, ..utterance.clone() })?;
    let written: Value = serde_json::from_slice(&bytes)?;
    let (mark, old) = old.split_at(if old.starts_with('\u{feff}') { 3 } else { 0 });
    if old.trim_start().starts_with('[')
        || old.lines().any(|line| !line.trim().is_empty() && !line.trim_end().ends_with('}'))
    {
        return Err(Refusal::new("The file does not hold an utterance a line. Name another with `--keep`."));
    }
    let end = if old.contains("\r\n") { "\r\n" } else { "\n" };
    let mut lines: Vec<String> = old.lines().map(str::to_owned).collect();
    let same = lines.iter().enumerate().rev().find_map(|(index, line)| {
        let fields: Value = serde_json::from_str(line).ok()?;
        let is_copy = || ["id", "speaker"].iter().all(|&key| fields[key] == written[key]);
        (fields["text"] == written["text"] && number.map_or_else(is_copy, |number| number == index + 1))
            .then_some((index, fields))
    });
    match same {
        Some((index, mut fields)) => {
            for key in ["breaks", "unlabelled"] {
                if written.get(key).or(fields.get(key)).is_some() {
                    fields[key] = written.get(key).cloned().unwrap_or(Value::Array(Vec::new()));
                }
            }
            lines[index] = fields.to_string();
        }
        None => lines.push(String::from_utf8_lossy(&bytes).trim_end().into()),
    }
    Ok(format!("{mark}{}{end}", lines.join(end)))
}
