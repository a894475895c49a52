//! A command that is killed as it writes, a disk that fills, and input with no end.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::toy::{Desk, SPACED};

/// Each command, and the blocks of 512 bytes that it may write: fewer than it needs.
const WRITERS: [(&str, u32); 5] = [
    ("train --pack toy --seed 1", 8),
    ("train --pack toy --fresh --seed 1", 8),
    ("build --pack toy -o toy.pack", 8),
    ("fmt toy", 1),
    ("review --accept toy", 1),
];

/// A pack that trains in a moment, and whose break model is larger than its analyser.
fn small_pack() -> Desk {
    let desk = Desk::new();
    desk.write("bank.conllu", SPACED.treebank(40));
    desk.write("pauses.jsonl", SPACED.corpus(100..130, 2, 2));
    desk.run("new toy --corpus pauses.jsonl --treebank bank.conllu");
    desk.amend("[analyser]", "size = { embedding = 32, hidden = 16, layers = 1, epochs = 3 }");
    desk.amend("[breaks]", "size = { hidden = 96, epochs = 1 }");
    desk.run("train --pack toy");
    desk
}

/// A pack with a file for each command to replace.
fn due_for_rewriting() -> Desk {
    let desk = small_pack();
    fs::create_dir_all(desk.path("toy/tests")).unwrap();
    let sentences =
        ["talo", "kivi", "puu", "meri"].map(|noun| format!("{noun} tulee kala nakee.\n")).concat();
    desk.write(
        "toy/tests/more.txt",
        ["", "uuska ", "isoka ", "pienka "]
            .map(|word| sentences.replace("kala", &format!("{word}kala")))
            .concat(),
    );
    desk.run("review --accept toy");
    desk.run("build --pack toy -o toy.pack");
    let untidy: String =
        (0..40).map(|n| format!("rule  r{n} :must major when \"tulee\" _ \"w{n}\"\n")).collect();
    desk.write("toy/main.rules", untidy + "rule every: must major when [form in { \"talo\", \"kivi\" }] _\n");
    desk
}

/// Every file under a folder. Drafts are hidden, as their names make them.
fn files(folder: &Path, with_hidden: bool) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut found = BTreeMap::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            found.extend(files(&entry.path(), with_hidden));
        } else if with_hidden || !entry.file_name().to_string_lossy().starts_with('.') {
            found.insert(entry.path(), fs::read(entry.path()).unwrap());
        }
    }
    found
}

/// Past `ulimit -f` the system kills a process in the middle of a write or, if it ignores the signal,
/// refuses the write as a full disk would.
#[test]
fn a_kill_or_a_full_disk_leaves_the_old_files_whole() {
    let desk = due_for_rewriting();
    let before = files(&desk.path(""), true);
    for (command, blocks) in WRITERS {
        let refused = desk.shell(&format!("trap '' XFSZ; ulimit -f {blocks}; rulec {command}"));
        let said = String::from_utf8_lossy(&refused.stderr);
        assert!(refused.status.code() == Some(2) && said.contains("cannot write"), "{command}: {said}");
        assert!(files(&desk.path(""), true) == before, "{command} changed or left a file");
    }
    for (command, blocks) in WRITERS {
        let killed = desk.shell(&format!("ulimit -c 0; ulimit -f {blocks}; rulec {command}"));
        assert!(killed.status.code().is_none_or(|code| code > 128), "{command}: {killed:?}");
        assert!(files(&desk.path(""), false) == before, "{command} changed a file");
    }
    for (command, _) in WRITERS {
        desk.run(command);
    }
}

#[test]
fn a_new_analyser_never_lands_without_its_break_model() {
    let desk = small_pack();
    let before = files(&desk.path("toy"), true);
    let room = desk.read("toy/model/analyser.bin").len() / 512 + 50;
    let refused =
        desk.shell(&format!("trap '' XFSZ; ulimit -f {room}; rulec train --pack toy --fresh --seed 1"));
    assert!(String::from_utf8_lossy(&refused.stderr).contains("breaks.bin: "), "{refused:?}");
    assert!(files(&desk.path("toy"), true) == before);
}

#[test]
fn a_killed_copy_can_be_made_again() {
    let desk = Desk::with_toy(false);
    desk.write("more.jsonl", SPACED.corpus(300..360, 2, 2));
    let command = "train --pack toy --corpus more.jsonl -o mine";
    assert!(!desk.shell(&format!("ulimit -c 0; ulimit -f 8; rulec {command}")).status.success());
    assert!(!desk.path("mine/pack.toml").exists());
    desk.run(command);
}

#[test]
fn a_copy_may_have_more_files_than_a_process_may_hold_open() {
    let desk = Desk::new();
    desk.run("new toy");
    (0..100).for_each(|n| desk.write(&format!("toy/note{n}.txt"), "a note"));
    assert!(desk.shell("ulimit -n 40; rulec new copy --pack toy").status.success());
    assert_eq!(desk.read("copy/note99.txt"), b"a note");
}

#[cfg(target_os = "linux")]
#[test]
fn endless_input_is_refused_within_caps_on_memory_and_time() {
    let desk = Desk::with_toy(false);
    desk.write("list.rules", "list Words = file \"/dev/zero\"\n");
    let (line, lines) = ("tr '\\0' a </dev/zero |", "yes 'kala kala kala kala kala kala' |");
    for command in [
        "rulec check /dev/zero".to_owned(),
        "rulec check list.rules".to_owned(),
        "rulec info --pack /dev/zero".to_owned(),
        format!("{lines} rulec fmt -"),
        format!("{line} rulec convert - --to jsonl"),
        format!("{lines} rulec convert - --from textgrid --to jsonl"),
        format!("{line} rulec phrase --pack toy --from jsonl"),
        format!("{lines} rulec phrase --pack toy --from ssml"),
        format!("{lines} rulec phrase --pack toy --from conllu"),
        format!("{line} rulec train --pack toy --threads 1 --vectors /dev/stdin"),
    ] {
        let output = desk.shell(&format!("ulimit -v 1500000; ulimit -t 20; {command}"));
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(matches!(output.status.code(), Some(1 | 2)) && said.contains(" MB"), "{command}: {said}");
    }
}
