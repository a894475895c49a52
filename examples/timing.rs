//! Times the Rust API for benches/bindings.py: `timing PACK SENTENCES [stream]`.
//!
//! It phrases the lines of a file one a call, or pushes its words into a stream and prints the seconds of each.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use rulec::{Pack, Phraser, Stream, StreamOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [pack, sentences, mode @ ..] = &arguments[..] else {
        return Err("usage: timing PACK SENTENCES [stream]".into());
    };
    let (mut phraser, text) = (Phraser::new(&Pack::open(pack)?), std::fs::read_to_string(sentences)?);
    if mode.is_empty() {
        for line in text.lines() {
            black_box(phraser.phrase(line).breaks);
        }
        return Ok(());
    }
    let mut stream = Stream::new(phraser, StreamOptions::default());
    for word in text.split_inclusive(char::is_whitespace) {
        let start = Instant::now();
        black_box(stream.push(word));
        println!("{}", start.elapsed().as_secs_f64());
    }
    Ok(())
}
