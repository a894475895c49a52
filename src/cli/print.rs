//! Ways of printing that several commands share.

use std::io::{self, BufWriter, Write};

use unicode_width::UnicodeWidthStr;

/// Standard output for a command whose status reports findings. A reader that stops early must not turn
/// those into success, so the rest is dropped and the command goes on.
pub fn findings() -> impl Write {
    BufWriter::new(Unheeded(io::stdout().lock()))
}

struct Unheeded(io::StdoutLock<'static>);

impl Write for Unheeded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush(), ())
    }
}

fn unless_closed<T>(result: io::Result<T>, done: T) -> io::Result<T> {
    result.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(done) } else { Err(error) })
}

/// Prints rows under their headings. The first `left` columns are text, and the others figures.
pub fn print_table(
    out: &mut dyn Write,
    headings: &[&str],
    left: usize,
    rows: &[Vec<String>],
) -> io::Result<()> {
    let headings: Vec<String> = headings.iter().map(|heading| heading.to_string()).collect();
    let lines = || [&headings].into_iter().chain(rows);
    let widths: Vec<usize> =
        (0..headings.len()).map(|c| lines().map(|row| row[c].width()).max().unwrap_or(0)).collect();
    for row in lines() {
        let cell = |(column, (cell, width)): (usize, (&String, &usize))| {
            let padding = " ".repeat(width - cell.width());
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        };
        writeln!(
            out,
            "{}",
            row.iter().zip(&widths).enumerate().map(cell).collect::<Vec<_>>().join("  ").trim_end()
        )?;
    }
    Ok(())
}

pub fn print_json(out: &mut dyn Write, value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(writeln!(out, "{}", serde_json::to_string(value)?)?)
}
