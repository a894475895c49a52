//! Whom the studio answers, which files it touches, and how it saves.

use std::fs;

use serde_json::json;

use crate::client::{RULES, Running, home, studio};

#[test]
fn only_its_own_host_and_origin_are_answered() {
    let studio = studio(RULES);
    let page = |headers: &str| studio.send(&format!("GET / HTTP/1.1{headers}"), "").0;
    assert_eq!(page("\r\nHost: 127.0.0.1:PORT"), 200);
    assert_eq!(page("\r\nHost: localhost:PORT"), 200);
    for host in
        ["", "\r\nHost: other.test:PORT", "\r\nHost: localhost.other.test:PORT", "\r\nHost: localhost:1"]
    {
        assert_eq!(page(host), 403, "{host}");
    }
    let api = |headers: &str| {
        studio.send(&format!("POST /api/start HTTP/1.1\r\nHost: localhost:PORT\r\n{headers}"), "").0
    };
    assert_eq!(api("Content-Type: application/json\r\nOrigin: http://localhost:PORT"), 200);
    for origin in ["http://other.test", "null", "http://localhost:1"] {
        assert_eq!(api(&format!("Content-Type: application/json\r\nOrigin: {origin}")), 403, "{origin}");
    }
    assert_eq!(api("Content-Type: text/plain"), 403);
    assert_eq!(api("Content-Type: application/json\r\nContent-Length: 99999999999999"), 413);
    assert_eq!(studio.send("GET /../private.txt HTTP/1.1\r\nHost: localhost:PORT", "").0, 404);
    assert_eq!(studio.send("nonsense", "").0, 400);
}

#[test]
fn files_outside_the_pack_are_neither_read_nor_written() {
    let studio = studio(RULES);
    let mut names = vec!["private.txt", "pack/../private.txt", "pack/pack.toml", "new.rules"];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(studio.path("private.txt"), studio.path("pack/link.txt")).unwrap();
        names.push("pack/link.txt");
    }
    for name in names {
        let file = studio.path(name);
        assert_eq!(studio.post("open", json!({ "file": file })).0, 422, "{name}");
        assert_eq!(studio.post("save", json!({ "file": file, "text": "x", "version": "" })).0, 403, "{name}");
    }
    let checked =
        studio.ask("check", json!({ "buffers": studio.edited("list Private = file \"../private.txt\"") }));
    assert_eq!((&checked["compiles"], &checked["findings"][0]["code"]), (&json!(false), &json!("bad-file")));
    assert_eq!(studio.read("private.txt"), "walrus\n");
    assert!(!studio.path("new.rules").exists());
}

#[test]
fn a_save_never_overwrites_a_change_on_disk() {
    let studio = studio(RULES);
    let file = studio.path("pack/main.rules");
    let opened = studio.ask("open", json!({ "file": file }));
    fs::write(&file, "# from another editor\n").unwrap();
    let save =
        |version| studio.post("save", json!({ "file": file, "text": "# mine\n", "version": version })).0;
    assert_eq!(save(opened["version"].clone()), 409);
    assert_eq!(studio.read("pack/main.rules"), "# from another editor\n");
    assert_eq!(fs::read_dir(studio.path("pack")).unwrap().count(), 3, "no draft is left behind");
    assert_eq!(save(studio.ask("open", json!({ "file": file }))["version"].clone()), 200);
    assert_eq!(studio.read("pack/main.rules"), "# mine\n");
}

#[test]
fn a_windows_file_stays_one() {
    let studio = studio(&format!("\u{feff}{}", RULES.replace('\n', "\r\n")));
    let file = studio.path("pack/main.rules");
    let opened = studio.ask("open", json!({ "file": file }));
    assert_eq!(opened["text"], RULES);
    studio.ask("save", json!({ "file": file, "text": "# a\n# b\n", "version": opened["version"] }));
    assert_eq!(studio.read("pack/main.rules"), "\u{feff}# a\r\n# b\r\n");
}

#[test]
fn a_bundled_pack_is_fixed_and_the_users_new_file_is_made() {
    let studio = Running::start(home(&[]), "studio --lang en --rules fix.rules");
    let files = studio.ask("check", json!({}))["files"].clone();
    assert_eq!((&files[0]["name"], &files[1]["writable"]), (&json!("fix.rules"), &json!(false)));
    for (entry, status) in [(&files[0], 200), (&files[1], 403)] {
        let version = studio.ask("open", json!({ "file": entry["file"] }))["version"].clone();
        assert_eq!(
            studio.post("save", json!({ "file": entry["file"], "text": "# new\n", "version": version })).0,
            status
        );
    }
    assert_eq!(studio.read("fix.rules"), "# new\n");
}
