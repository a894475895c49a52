//! Writing a corpus to standard output, a file or a folder of TextGrids, and never over what is being read.

use std::fs;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::acoustic::Sound;
use crate::corpus::{Format, Utterance, Writer};
use crate::files;

/// Refuses an output that is one of the inputs, under any name, or that an input folder already holds.
pub fn protect_inputs<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let Ok(target) = fs::canonicalize(output) else { return Ok(()) };
    for input in inputs {
        let Ok(source) = fs::canonicalize(input) else { continue };
        let is_source = |name: &std::ffi::OsStr| {
            let name = name.to_string_lossy().to_lowercase();
            name == "metadata.csv"
                || [".textgrid", ".txt", ".lab", ".wav", ".flac"]
                    .iter()
                    .any(|end| name.trim_end_matches(".gz").ends_with(end))
        };
        // A TextGrid's transcript and recording lie beside it, under its name.
        let beside = (Format::of_name(&source) == Some(Format::Textgrid) || Sound::is_named(&source))
            && source.with_extension("") == target.with_extension("");
        let read = source == target
            || ((beside || target.starts_with(&source)) && target.file_name().is_some_and(is_source));
        ensure!(
            !read,
            "{} would overwrite the input {}; write to another place",
            output.display(),
            input.display()
        );
    }
    Ok(())
}

/// Refuses to replace a file that neither its extension nor `is_alike` shows to be of the output's kind.
pub fn protect_other_kinds(
    output: &Path,
    extension: &str,
    is_alike: impl FnOnce() -> bool,
) -> anyhow::Result<()> {
    let holds_data = fs::metadata(output).is_ok_and(|file| file.is_file() && file.len() > 0);
    let is_named = output.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension));
    ensure!(
        !holds_data || is_named || is_alike(),
        "{} is another kind of file, and would be lost; name a .{extension}",
        output.display()
    );
    Ok(())
}

/// Where a command writes its corpus, and how.
pub struct Output<'a> {
    /// Standard output, if there is none.
    pub path: Option<&'a Path>,
    /// Where there is none, the one that the path's name promises, else JSONL.
    pub format: Option<Format>,
    pub inputs: Vec<&'a PathBuf>,
    /// Whether a file that is already there may be replaced.
    pub replace: bool,
}

impl Output<'_> {
    fn format(&self) -> Format {
        self.format.or(self.path.and_then(Format::of_name)).unwrap_or(Format::Jsonl)
    }

    /// Refuses at once what would be refused after the work.
    pub fn check(&self) -> anyhow::Result<()> {
        let is_workbook = |path: &Path| {
            let extension = path.extension().unwrap_or_default();
            ["xlsx", "xls", "ods"].iter().any(|own| extension.eq_ignore_ascii_case(own))
        };
        match self.path {
            Some(path) if is_workbook(path) => {
                bail!("workbooks are not written; write a .csv for the spreadsheet")
            }
            Some(path) if !path.is_dir() => self.check_file(path),
            Some(path) if self.format() == Format::Textgrid => {
                protect_inputs(path, self.inputs.iter().copied())
            }
            Some(path) => bail!("{} is a folder; name a file to write", path.display()),
            None => Ok(()),
        }
    }

    fn check_file(&self, path: &Path) -> anyhow::Result<()> {
        protect_inputs(path, self.inputs.iter().copied())?;
        ensure!(!Sound::is_named(path), "{} is named as a recording; write to another place", path.display());
        ensure!(self.replace || !path.is_file(), "{} exists; give `--force` to replace it", path.display());
        Ok(())
    }

    /// Writes the utterances and counts them. What the format cannot hold is reported on standard error.
    pub fn write(
        &self,
        utterances: impl Iterator<Item = anyhow::Result<Utterance>>,
    ) -> anyhow::Result<usize> {
        self.check()?;
        let (format, mut utterances, mut count) = (self.format(), utterances, 0);
        let mut writer = Writer::new(format);
        let mut write_all = |out: &mut dyn Write| {
            utterances.try_for_each(|utterance| {
                ensure!(
                    format != Format::Textgrid || count == 0,
                    "a TextGrid holds one utterance; give `-o FOLDER` for a file each"
                );
                count += 1;
                Ok(writer.write(out, &utterance?)?)
            })
        };
        match self.path.filter(|path| *path != Path::new("-")) {
            Some(folder) if format == Format::Textgrid && Format::of_name(folder) != Some(format) => {
                count = self.write_folder(folder, utterances, &mut writer)?;
            }
            Some(path) if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz")) => {
                files::replace_with(path, |file| {
                    let mut zipped = BufWriter::new(GzEncoder::new(file, Compression::default()));
                    write_all(&mut zipped)?;
                    zipped.into_inner().map_err(io::IntoInnerError::into_error)?.finish()?;
                    anyhow::Ok(())
                })?;
            }
            Some(path) => files::replace_with(path, write_all)?,
            None => {
                let mut out = BufWriter::new(io::stdout().lock());
                write_all(&mut out)?;
                out.flush()?;
            }
        }
        for (loss, utterances) in &writer.losses {
            eprintln!("warning: in {utterances} of {count} utterances, {loss}");
        }
        Ok(count)
    }

    /// Writes into a draft folder first, so that a failure leaves nothing and two utterances cannot share a file.
    fn write_folder(
        &self,
        folder: &Path,
        utterances: impl Iterator<Item = anyhow::Result<Utterance>>,
        writer: &mut Writer,
    ) -> anyhow::Result<usize> {
        let unwritable = || format!("cannot write into {}", folder.display());
        fs::create_dir_all(folder).with_context(unwritable)?;
        let draft =
            tempfile::Builder::new().prefix(files::PREFIX).tempdir_in(folder).with_context(unwritable)?;
        let mut count = 0;
        for utterance in utterances {
            let utterance = utterance?;
            count += 1;
            let id = utterance.id.clone().unwrap_or_else(|| format!("{count:06}"));
            let stem: String = id
                .chars()
                .take(60)
                .map(|c| if c.is_alphanumeric() || "-_.".contains(c) { c } else { '_' })
                .collect();
            let stem = if stem.starts_with('.') || stem.is_empty() { format!("_{stem}") } else { stem };
            let mut name = format!("{stem}.TextGrid");
            while draft.path().join(&name).exists() {
                name = format!("{}~{count}.TextGrid", name.trim_end_matches(".TextGrid"));
            }
            if name.strip_suffix(".TextGrid") != Some(&id) {
                *writer
                    .losses
                    .entry("the id is taken or unfit for a file, so the file has another name")
                    .or_default() += 1;
            }
            self.check_file(&folder.join(&name))?;
            let mut text = Vec::new();
            writer.write(&mut text, &utterance)?;
            fs::write(draft.path().join(name), text).with_context(unwritable)?;
        }
        for entry in fs::read_dir(draft.path())? {
            let entry = entry?;
            fs::rename(entry.path(), folder.join(entry.file_name())).with_context(unwritable)?;
        }
        Ok(count)
    }
}
