//! Prints the chunks of standard input while it arrives, as a speech engine would take them.
//!
//!     echo "If it rains, we stay home." | cargo run --example chunks en

use std::error::Error;
use std::io;

use rulec::{Chunk, Pack, Phraser, Stream, StreamOptions};

fn main() -> Result<(), Box<dyn Error>> {
    let pack = Pack::bundled(&std::env::args().nth(1).unwrap_or_else(|| "en".to_owned()))?;
    let mut stream = Stream::new(Phraser::new(&pack), StreamOptions::default());
    for line in io::stdin().lines() {
        stream.push(&(line? + "\n")).iter().for_each(speak);
    }
    stream.finish().iter().for_each(speak);
    Ok(())
}

fn speak(chunk: &Chunk) {
    if !chunk.punctuated.is_empty() {
        println!("{}  [{} ms]", chunk.punctuated, chunk.ms);
    }
}
