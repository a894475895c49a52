//! Built `.pack` files: what they hold, and what happens to damaged ones.

use std::fs;

use rulec::Pack;

use crate::toy::{Desk, barred};

const TEXT: &str = "kala uuska tulee meri nakee puu isoka kuulee";
const HEADER: usize = 24;

fn error(bytes: &[u8]) -> String {
    Pack::from_bytes(bytes).unwrap_err().to_string()
}

#[test]
fn every_bundled_pack_is_trained_credited_small_and_the_same_when_built() {
    for code in Pack::bundled_codes() {
        let pack = Pack::bundled(code).unwrap();
        assert!(pack.analyser().is_some() && pack.model().is_some(), "{code}");
        assert_eq!(pack.stale(), None, "{code}");
        assert!(!pack.manifest().licence.is_empty() && !pack.manifest().data.is_empty(), "{code}");
        let bytes = pack.to_bytes().unwrap();
        assert!(bytes.len() <= 8_000_000, "{code} has {} bytes", bytes.len());
        let built = Pack::from_bytes(&bytes).unwrap();
        let text = crate::decisions::sample(code);
        assert_eq!(crate::decisions::decide(&built, &text, 1.0), crate::decisions::decide(&pack, &text, 1.0));
    }
}

#[test]
fn a_built_pack_stands_alone_and_takes_more_rules() {
    let desk = Desk::with_toy(false);
    desk.write("words.txt", "kala\n");
    desk.write("fix.rules", "list Fish = file \"words.txt\"\nrule fish: must major when [form in Fish] _");
    desk.run("build --pack toy --rules fix.rules -o toy.pack");
    desk.write("comma.rules", "rule no_comma: none when punct = comma");
    desk.run("build --pack toy --rules comma.rules -o overridden.pack");
    desk.run("check overridden.pack");
    let bytes = desk.read("toy.pack");
    let here = desk.path("").display().to_string();
    assert!(!bytes.windows(here.len()).any(|window| window == here.as_bytes()));

    // Files of the same names now say something else.
    fs::remove_dir_all(desk.path("toy")).unwrap();
    desk.write("words.txt", "puu\n");
    desk.write("fix.rules", "list Trees = file \"words.txt\"\nrule tree: must major when [form in Trees] _");
    let pack = Pack::open(desk.path("toy.pack")).unwrap();
    assert_eq!(barred(&pack, TEXT, Default::default()), "kala| uuska tulee| meri nakee| puu isoka kuulee");
    let usual = format!("{}.pack", pack.manifest().language);
    desk.write(&usual, &bytes);
    assert!(desk.refusal(&format!("build --pack {usual} --rules fix.rules")).contains("would overwrite"));
    desk.run("build --pack toy.pack --rules fix.rules -o toy.pack");
    let pack = Pack::open(desk.path("toy.pack")).unwrap();
    assert_eq!(barred(&pack, TEXT, Default::default()), "kala| uuska tulee| meri nakee| puu| isoka kuulee");
}

#[test]
fn a_failed_build_leaves_the_previous_file() {
    let desk = Desk::new();
    desk.run("new toy");
    desk.run("build --pack toy -o toy.pack");
    let before = desk.read("toy.pack");
    assert!(desk.refusal("build --pack toy -o toy/main.rules").contains("another kind of file"));
    assert!(desk.refusal("build --pack toy -o toy/pack.toml").contains("another kind of file"));
    desk.write("toy/main.rules", "rule broken: minor when");
    assert!(desk.refusal("build --pack toy -o toy.pack").contains("main.rules:1"));
    desk.write("toy/pack.toml", "language = \"xx\"\nrulez = []\n");
    assert!(desk.refusal("build --pack toy -o toy.pack").contains("pack.toml:2"));
    assert!(before == desk.read("toy.pack"));
}

#[test]
fn damage_is_named() {
    let whole = Pack::bundled("en").unwrap().to_bytes().unwrap();
    let changed = |place: usize| {
        let mut bytes = whole.clone();
        bytes[place] ^= 2;
        bytes
    };
    assert!(error(b"").contains("not a rulec pack"));
    assert!(error(&changed(0)).contains("not a rulec pack"));
    assert!(error(&changed(9)).contains("version 514, newer"));
    assert!(error(&changed(whole.len() / 2)).contains("corrupt"));
    for length in [10, HEADER, whole.len() - 1] {
        assert!(error(&whole[..length]).contains("truncated"));
    }
}

/// The checksum catches accidents. Here it is made to match, so that the checks behind it are tried.
#[test]
fn no_changed_byte_makes_a_loaded_pack_panic() {
    let desk = Desk::with_toy(false);
    let whole = Pack::open(desk.path("toy")).unwrap().to_bytes().unwrap();
    // Most bytes are weights. The structure is in the bytes that follow each field's name.
    let is_structure = |&place: &usize| whole[place - 6..place - 2].iter().all(u8::is_ascii_lowercase);
    let (mut refused, mut loaded) = (0, 0);
    for place in (HEADER + 6..whole.len()).filter(is_structure) {
        for change in [1, 0x44] {
            let mut bytes = whole.clone();
            bytes[place] ^= change;
            let checksum = crc32fast::hash(&bytes[HEADER..]);
            bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
            match Pack::from_bytes(&bytes) {
                Ok(pack) => {
                    loaded +=
                        usize::from(!barred(&pack, "kala, tulee (meri); puu", Default::default()).is_empty())
                }
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 100 && loaded > 100, "{refused} refused, {loaded} loaded");
}

/// Each file in `formats/` was written by a release, and is never rewritten.
#[test]
fn files_of_every_released_format_still_open() {
    for name in ["1.pack", "1", "2.pack"] {
        let pack = Pack::open(format!("{}/tests/packs/formats/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert_eq!(pack.stale(), None);
        assert_eq!(barred(&pack, TEXT, Default::default()), "kala uuska tulee| meri nakee| puu isoka kuulee");
    }
}
