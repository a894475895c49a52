//! Running a labeller's rules on measured sentences.

use std::path::{Path, PathBuf};

use crate::automaton::{Matcher, Program};
use crate::compile::{Inventory, Request, compile};
use crate::corpus::{Break, Labelled, Utterance};
use crate::pack::{Folder, Pack};
use crate::text::{Level, MEASURES};

/// Where a pack keeps its labeller.
const FILE: &str = "labeller/labeller.rules";
/// The labeller of a pack that has none.
const GENERAL: &str = include_str!("general.rules");

/// Compiled rules that label the junctures between aligned syllables or words.
pub struct Labeller {
    program: Program,
    /// The pack has no labeller of its own.
    pub is_general: bool,
}

impl Labeller {
    /// The user's rules in front of the pack folder's labeller, else the language's bundled one, else the general one.
    ///
    /// The error is rendered diagnostics.
    pub fn new(pack: &Pack, user: &[PathBuf]) -> Result<Labeller, String> {
        let (folder, language) = (pack.folder(), &pack.manifest().language);
        let on_disk = folder.path.as_ref().map(|root| root.join(FILE)).filter(|path| path.is_file());
        let bundled = Folder::bundled_files(language)
            .ok()
            .and_then(|(_, files)| files.into_iter().find(|file| file.0 == FILE));
        let is_general = on_disk.is_none() && bundled.is_none();
        let built_in = Path::new(&format!("<{language}>")).join(FILE);
        let read = |path: &Path| match path == built_in {
            true => {
                Ok(bundled.map_or(GENERAL.into(), |(_, bytes)| String::from_utf8_lossy(bytes).into_owned()))
            }
            false => folder.read(path),
        };
        let own = on_disk.unwrap_or_else(|| built_in.clone());
        let inventory = Inventory { lone: true, ..Inventory::default() };
        let mut compiled =
            compile(&Request { pack: std::slice::from_ref(&own), user, read: &read, inventory: &inventory });
        Ok(Labeller { program: compiled.program.take().ok_or_else(|| compiled.render_errors())?, is_general })
    }

    /// The utterance of a sentence from [`describe`](super::describe), with the rules' breaks and the silences at them.
    pub fn label(&self, labelled: Labelled, matcher: &mut Matcher) -> Utterance {
        let Labelled { utterance, sentences, gold } = labelled;
        let silence = MEASURES.iter().position(|&name| name == "silence").unwrap_or(0);
        let ends: Vec<usize> =
            utterance.timing.iter().flat_map(|timing| &timing.units).map(|unit| unit.at).collect();
        let mut breaks = Vec::new();
        for (mut sentence, gold) in sentences.into_iter().zip(gold) {
            self.program.run(&mut sentence, matcher);
            let junctures = sentence.junctures.iter().zip(matcher.verdicts()).zip(gold);
            for ((juncture, verdict), gold) in junctures.take(sentence.junctures.len() - 1) {
                let (label, at) = (&self.program.labels()[verdict.label], gold.label.at);
                if label.level > Level::None && ends.binary_search(&at).is_ok() {
                    let ms = Some(sentence.words[juncture.word].sound[silence] as u32);
                    breaks.push(Break { at, level: label.level, tone: label.tone.clone(), ms });
                }
            }
        }
        Utterance { breaks, last: None, unlabelled: Vec::new(), ..utterance }
    }
}
