//! Any text as a `.rules` file: it is formatted, compiled, checked and run.

#![no_main]

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use rulec::check::{Report, Subject};
use rulec::pack::Folder;
use rulec::syntax::{self, format};
use rulec::{Pack, Phraser};

/// The test language's analyser, with no rules and no break model.
static FOLDER: LazyLock<Folder> = LazyLock::new(|| {
    let pack = Pack::from_bytes(include_bytes!("../../tests/packs/formats/1.pack")).unwrap();
    Folder { entries: Vec::new(), model: None, ..pack.folder().clone() }
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(formatted) = format(text) {
        assert_eq!(format(&formatted).expect("formatted rules parse"), formatted);
    }
    // An import never reaches the disk.
    let read = |path: &Path| match path.to_str() {
        Some("a.rules") => Ok(text.to_owned()),
        Some("b.rules") => Ok("class Thing = [NOUN]\n".to_owned()),
        Some("words.txt") => Ok("kala\nmeri\n".to_owned()),
        _ => Err(io::ErrorKind::NotFound.into()),
    };
    for folder in [Folder::default(), FOLDER.clone()] {
        let project = Subject::new(folder, vec!["a.rules".into()]).compile(&read);
        if let Ok(report) = Report::new(&project, None) {
            syntax::render(&report.diagnostics, &report.sources, false);
        }
        if let Some(pack) = &project.pack {
            pack.program().validate().expect("the compiler makes what the loader accepts");
            Phraser::new(pack).phrase("Kala uuska tulee, meri (nakee) 12 puu isoka kuulee. Talo?");
        }
    }
});
