//! Guards the snapshots that `rulec check` guards. `rulec review --accept rules` writes them all again.

use std::path::PathBuf;

use rulec::check::{Subject, snapshots};

#[test]
fn every_pack_phrases_its_test_sentences_as_before() {
    let subjects = Subject::gather(&[PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/rules"))]).unwrap();
    for subject in subjects {
        let snapshots = snapshots(&subject.folder.load(&[]).unwrap()).unwrap();
        assert!(!snapshots.is_empty(), "{:?} has no tests/*.txt", subject.folder.path);
        for snapshot in snapshots {
            let path = snapshot.path();
            insta::with_settings!({ snapshot_path => path.parent().unwrap(), prepend_module_to_snapshot => false, omit_expression => true }, {
                insta::assert_snapshot!(path.file_stem().unwrap().to_str().unwrap(), snapshot.current());
            });
        }
    }
}
