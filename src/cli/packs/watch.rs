//! Shows training as it goes: a bar on a terminal, and a line for each epoch anywhere.

use std::io::{self, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::train::Event;

pub struct Watch(ProgressBar);

impl Watch {
    pub fn new() -> Watch {
        let style = ProgressStyle::with_template("{msg:12} {wide_bar} {percent:>3}% {eta:>4} left");
        let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Watch(bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())))
    }

    pub fn show(&self, event: Event) {
        let bar = &self.0;
        let line = match event {
            Event::Stage { name, steps } => {
                bar.reset();
                bar.set_length(steps);
                return bar.set_message(name);
            }
            Event::Advance(steps) => return bar.inc(steps),
            Event::Epoch { epoch, loss, score } => {
                format!(
                    "{}, epoch {epoch}: loss {loss:.4}, dev {score:.2} ({} s)",
                    bar.message(),
                    bar.elapsed().as_secs()
                )
            }
            Event::Note(note) => note,
        };
        // A watcher that has gone away must not cost the run.
        let _ = bar.suspend(|| writeln!(io::stderr(), "{line}"));
    }
}
