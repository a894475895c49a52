//! `rulec fmt`: rewrites rule files in the standard layout.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;

use crate::bounded;
use crate::cli::choice::PackChoice;
use crate::cli::print;
use crate::files;
use crate::syntax::{self, Source};

#[derive(clap::Args)]
pub struct Arguments {
    /// .rules files, or folders that hold them; `-` formats standard input [default: the current folder]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Change nothing: show what would change, and exit with 1 if anything would
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    pack: PackChoice,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { mut paths, check, pack } = arguments;
    paths.extend(pack.pack.into_iter().chain(pack.rules));
    anyhow::ensure!(
        pack.lang.is_none() || !paths.is_empty(),
        "a bundled pack cannot be rewritten: name .rules files or a folder"
    );
    if paths.is_empty() {
        paths.push(".".into());
    }
    let mut failed = false;
    for path in &paths {
        if path == Path::new("-") {
            failed |=
                !format(path, bounded::text(io::stdin()).context("cannot read standard input")?, check)?;
            continue;
        }
        for entry in walkdir::WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(files::is_shown)
        {
            let entry = entry?;
            let path = entry.path();
            if !path.is_dir()
                && (entry.depth() == 0 || path.extension().is_some_and(|extension| extension == "rules"))
            {
                let text = std::fs::File::open(path)
                    .and_then(bounded::text)
                    .with_context(|| format!("cannot read {}", path.display()))?;
                failed |= !format(path, text, check)?;
            }
        }
    }
    Ok(ExitCode::from(u8::from(failed)))
}

/// Whether all is well with a file. One with a syntax error is left as it is.
fn format(path: &Path, text: String, check: bool) -> io::Result<bool> {
    match syntax::format(&text) {
        Err(errors) => {
            eprint!("{}", syntax::render(&errors, &[Source { path: path.into(), text }], false));
            Ok(false)
        }
        Ok(formatted) if check => {
            let (diff, name) = (similar::TextDiff::from_lines(&text, &formatted), path.to_string_lossy());
            let mut out = print::findings();
            write!(out, "{}", diff.unified_diff().context_radius(1).header(&name, &name))?;
            out.flush()?;
            Ok(formatted == text)
        }
        Ok(formatted) if path == Path::new("-") => write!(io::stdout(), "{formatted}").map(|()| true),
        Ok(formatted) if formatted == text => Ok(true),
        Ok(formatted) => files::replace(path, formatted).map(|()| true),
    }
}
