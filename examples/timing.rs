//! The Rust side of benches/calls.py: `timing PACK CALL FILE` makes one call for each line of the file.

use std::error::Error;
use std::hint::black_box;

use rulec::{Engine, Limits, Pack, Phraser, Stream, StreamOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [pack, call, file] = &arguments[..] else {
        return Err("usage: timing PACK breaks|ssml|chunks|push FILE".into());
    };
    let pack = Pack::open(pack)?;
    let mut phraser = Phraser::new(&pack);
    let mut stream = Stream::new(Phraser::new(&pack), StreamOptions::default());
    for line in std::fs::read_to_string(file)?.lines() {
        match call.as_str() {
            "ssml" => drop(black_box(phraser.phrase(line).ssml(Engine::W3c)?)),
            "chunks" => drop(black_box(phraser.phrase(line).chunks(Limits::default()))),
            "push" => drop(black_box(stream.push(line))),
            _ => drop(black_box(phraser.phrase(line).breaks)),
        }
    }
    Ok(())
}
