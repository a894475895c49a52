//! A running `rulec` in a folder of its own, and requests to it.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

pub const RULES: &str =
    "rule before_but: minor\n  when _ \"but\"  # a contrast\n\nrule comma: major\n  when punct = comma\n";

const CORPUS: &str = concat!(
    r#"{"id": "a", "text": "We ran but they walked.", "breaks": [{"at": 6, "level": 2}], "take": 3}"#,
    "\n",
    r#"{"id": "b", "text": "We left because it rained, and they stayed.", "breaks": [{"at": 7, "level": 2}, {"at": 25, "level": 3, "ms": 310}]}"#,
    "\n",
    r#"{"id": "c", "text": "Nothing but sand.", "breaks": []}"#,
    "\n",
);

pub struct Running {
    child: Child,
    pub port: u16,
    pub home: TempDir,
}

pub fn home(files: &[(&str, &str)]) -> TempDir {
    let home = TempDir::new().unwrap();
    for (name, text) in files {
        let path = home.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    home
}

pub fn rulec(home: &TempDir, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulec"));
    command.current_dir(home.path()).args(arguments.split(' '));
    command
}

pub fn studio(rules: &str) -> Running {
    let home = home(&[
        ("pack/pack.toml", "language = \"en\"\nrules = [\"main.rules\"]\n"),
        ("pack/main.rules", rules),
        ("pack/tests/walks.txt", "We ran but they walked.\nIt rained.\n"),
        ("dev.jsonl", CORPUS),
        ("private.txt", "walrus\n"),
    ]);
    Running::start(home, "studio --pack pack --corpus dev.jsonl")
}

impl Running {
    pub fn start(home: TempDir, arguments: &str) -> Running {
        let mut child = rulec(&home, arguments).args(["--port", "0"]).stdout(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
        let port =
            line.split("http://127.0.0.1:").nth(1).and_then(|rest| rest.split('/').next()?.parse().ok());
        Running { child, port: port.expect("an address on loopback"), home }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.home.path().canonicalize().unwrap().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn edited(&self, rules: &str) -> Value {
        json!({ self.path("pack/main.rules").to_str().unwrap(): rules })
    }

    /// The status and the body of the answer. `PORT` in the head stands for the server's.
    pub fn send(&self, head: &str, body: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        write!(stream, "{}\r\n\r\n{body}", head.replace("PORT", &self.port.to_string())).unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let end = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap();
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer[end + 4..].to_vec())
    }

    pub fn post(&self, route: &str, body: Value) -> (u16, Vec<u8>) {
        let body = body.to_string();
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        self.send(&format!("POST /api/{route} HTTP/1.1\r\nHost: 127.0.0.1:PORT\r\n{headers}"), &body)
    }

    pub fn ask(&self, route: &str, body: Value) -> Value {
        let (status, answer) = self.post(route, body);
        assert_eq!(status, 200, "{route}: {}", String::from_utf8_lossy(&answer));
        serde_json::from_slice(&answer).unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}
