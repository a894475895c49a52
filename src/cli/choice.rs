//! The flags with which every command chooses its pack.

use std::path::PathBuf;

use anyhow::bail;

use crate::corpus::Utterance;
use crate::pack::{Folder, Pack};

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Pack")]
pub struct PackChoice {
    /// A bundled pack, such as en or ko
    #[arg(long, value_name = "CODE", conflicts_with = "pack")]
    pub lang: Option<String>,
    /// A pack's folder, or a built .pack file
    #[arg(long, value_name = "PATH")]
    pub pack: Option<PathBuf>,
    /// Your own rules, in front of the pack's; without a pack they run on CoNLL-U
    #[arg(long, value_name = "FILE")]
    pub rules: Vec<PathBuf>,
}

impl PackChoice {
    /// Whether any of the flags was given.
    pub fn is_given(&self) -> bool {
        self.lang.is_some() || self.pack.is_some() || !self.rules.is_empty()
    }

    /// The chosen pack before its rules are compiled. With no flag, the pack in the current folder.
    pub fn folder(&self) -> anyhow::Result<Folder> {
        Ok(match (&self.lang, &self.pack) {
            (Some(code), _) => Folder::bundled(code)?,
            (_, Some(path)) => Folder::open(path)?,
            _ if !self.rules.is_empty() => Folder::default(),
            _ if std::path::Path::new(crate::pack::MANIFEST_FILE).exists() => Folder::open(".")?,
            _ => {
                let codes = Pack::bundled_codes().collect::<Vec<_>>().join(", ");
                bail!("choose a pack with --lang ({codes}) or --pack PATH, or give --rules FILE")
            }
        })
    }

    pub fn load(&self) -> anyhow::Result<Pack> {
        Ok(match &self.pack {
            Some(path) if !path.is_dir() => Pack::open(path)?.with_rules(&self.rules)?,
            _ => self.folder()?.load(&self.rules)?,
        })
    }
}

/// Refuses rules that test tags or trees, where they have no pack to analyse plain text for them.
pub fn accept_plain_text(pack: &Pack) -> anyhow::Result<()> {
    if pack.folder().is_lone() && (pack.program().needs_tags() || pack.program().needs_tree()) {
        bail!(
            "these rules test tags, which plain text lacks: add --lang or --pack, or give CoNLL-U (--from conllu)"
        );
    }
    Ok(())
}

/// As [`accept_plain_text`], unless the utterance brings its own analysis.
pub fn accept(pack: &Pack, utterance: &Utterance) -> anyhow::Result<()> {
    if utterance.sentence.is_some() || utterance.source.is_some() { Ok(()) } else { accept_plain_text(pack) }
}
