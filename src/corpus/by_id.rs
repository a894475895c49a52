//! Finding the listed utterance that belongs to a file. Speakers may well share file names.

use std::path::Path;

use rustc_hash::FxHashMap;

use super::{Error, Utterance};

/// Utterances by their ids, each with the name of the folder that should hold its file.
#[derive(Default)]
pub struct ById(FxHashMap<String, Vec<(Utterance, Option<String>)>>);

impl ById {
    pub fn add(&mut self, utterance: Utterance, folder: Option<String>) {
        self.0.entry(utterance.id.clone().unwrap_or_default()).or_default().push((utterance, folder));
    }

    /// The utterance for the file `id` in `folder`. Of several, the one whose folder is the nearest above it.
    pub fn find(&self, id: &str, folder: &Path) -> Result<Option<&Utterance>, Error> {
        let all = match self.0.get(id).map(Vec::as_slice) {
            None => return Ok(None),
            Some([(only, _)]) => return Ok(Some(only)),
            Some(all) => all,
        };
        for name in folder.iter().rev() {
            let mut own = all.iter().filter(|(_, own)| own.as_deref().is_some_and(|own| own == name));
            if let (Some((found, _)), None) = (own.next(), own.next()) {
                return Ok(Some(found));
            }
        }
        let cause = format!(
            "{} listed utterances have this id, and no one speaker is named as its folder is",
            all.len()
        );
        Err(Error::new(folder.join(id).display(), cause))
    }

    /// The text of an id, where all its utterances have the same.
    pub(super) fn common_text(&self, id: &str) -> Option<&str> {
        let ((first, _), rest) = self.0.get(id)?.split_first()?;
        rest.iter().all(|(other, _)| other.text == first.text).then_some(&first.text)
    }
}
