//! Any bytes as a corpus, its format named or found. What is read is written in every format.

#![no_main]

use rulec::corpus::{Format, Options, Writer};

const FORMATS: [Format; 9] = [
    Format::Jsonl,
    Format::Databaker,
    Format::Marks,
    Format::Helsinki,
    Format::Conllu,
    Format::Csv,
    Format::Tsv,
    Format::Textgrid,
    Format::Text,
];

thread_local! {
    /// A folder of its own, since a TextGrid's reader looks beside it for a transcript.
    static FOLDER: tempfile::TempDir = tempfile::tempdir().unwrap();
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = FOLDER.with(|folder| folder.path().join("corpus"));
    std::fs::write(&path, bytes).unwrap();
    for format in [None, Some(FORMATS[bytes.len() % FORMATS.len()])] {
        let Ok(reader) = Options { format, ..Options::default() }.open(&path) else { continue };
        let mut writers = FORMATS.map(Writer::new);
        for utterance in reader {
            match utterance {
                Ok(utterance) => {
                    writers.iter_mut().for_each(|writer| _ = writer.write(&mut Vec::new(), &utterance))
                }
                Err(error) => _ = error.to_string(),
            }
        }
    }
});
