//! A web server for one user: on loopback alone, for its own pages alone, one request a connection.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::lsp::STACK;

const LARGEST_HEAD: u64 = 64 << 10;
const LARGEST_BODY: u64 = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(30);

/// Nothing loads from elsewhere, and no other page may frame these. The editor writes its own styles.
const HEADERS: &str = "Content-Security-Policy: default-src 'self'; style-src 'self' 'unsafe-inline'; \
    img-src 'self' data:; media-src blob:; frame-ancestors 'none'; base-uri 'none'; form-action 'none'\r\n\
    X-Content-Type-Options: nosniff\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Cache-Control: no-store\r\nConnection: close\r\n";

/// What a server serves.
pub trait Site: Sync {
    /// The file at a path such as `/studio.js`.
    fn file(&self, path: &str) -> Option<&'static str>;
    /// The answer to the JSON that a page sent to `/api/ROUTE`.
    fn answer(&self, route: &str, body: &[u8]) -> Result<Reply, Refusal>;
}

pub struct Reply {
    pub media_type: &'static str,
    pub bytes: Cow<'static, [u8]>,
}

impl Reply {
    pub fn json(answer: impl Serialize) -> Result<Reply, Refusal> {
        Ok(Reply { media_type: "application/json", bytes: serde_json::to_vec(&answer)?.into() })
    }
}

/// An HTTP status, with a message for the user.
#[derive(Debug)]
pub struct Refusal(pub u16, pub String);

impl Refusal {
    pub fn new(message: impl Display) -> Refusal {
        Refusal(422, message.to_string())
    }

    pub fn unknown(route: &str) -> Refusal {
        Refusal(404, format!("there is no {route} here"))
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Refusal {
        Refusal::new(error)
    }
}

/// Reads a request's JSON, and writes what `answer` makes of it as JSON.
pub fn call<Request: DeserializeOwned, Answer: Serialize>(
    body: &[u8],
    answer: impl FnOnce(Request) -> Result<Answer, Refusal>,
) -> Result<Reply, Refusal> {
    Reply::json(answer(serde_json::from_slice(body)?)?)
}

pub struct Server {
    listener: TcpListener,
    port: u16,
}

impl Server {
    /// Takes a port of 127.0.0.1; with 0, any that is free.
    pub fn bind(port: u16) -> io::Result<Server> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Server { port: listener.local_addr()?.port(), listener })
    }

    pub fn url(&self) -> String {
        format!("http://127.0.0.1:{}/", self.port)
    }

    /// Serves until the process ends.
    pub fn run(&self, site: &impl Site) {
        thread::scope(|scope| {
            for stream in self.listener.incoming().flatten() {
                // A connection that fails is dropped, and its page says so.
                let converse = move || self.converse(&stream, site);
                let _ = thread::Builder::new().stack_size(STACK).spawn_scoped(scope, converse);
            }
        });
    }

    fn converse(&self, mut stream: &TcpStream, site: &impl Site) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        stream.set_nodelay(true)?;
        let mut reader = BufReader::new(stream).take(LARGEST_HEAD);
        let mut head = Vec::new();
        while !head.ends_with(b"\r\n\r\n") && reader.read_until(b'\n', &mut head)? > 0 {}
        let outcome = catch_unwind(AssertUnwindSafe(|| self.reply(&head, reader.get_mut(), site)));
        let fault = || Refusal(500, "rulec met a fault of its own; your text is untouched".into());
        let (status, Reply { media_type, bytes }) = match outcome.unwrap_or_else(|_| Err(fault())) {
            Ok(reply) => (200, reply),
            Err(Refusal(status, message)) => (
                status,
                Reply { media_type: "text/plain; charset=utf-8", bytes: message.into_bytes().into() },
            ),
        };
        let (reason, length) = (if status == 200 { "OK" } else { "Refused" }, bytes.len());
        let head = format!(
            "HTTP/1.1 {status} {reason}\r\nContent-Type: {media_type}\r\nContent-Length: {length}\r\n{HEADERS}\r\n"
        );
        stream.write_all(&[head.as_bytes(), &bytes].concat())?;
        // Closing with a body unread would reset the connection, and lose the refusal.
        stream.shutdown(Shutdown::Write)?;
        reader.set_limit(4 * LARGEST_BODY);
        io::copy(&mut reader, &mut io::sink()).map(drop)
    }

    fn reply(&self, head: &[u8], rest: &mut impl Read, site: &impl Site) -> Result<Reply, Refusal> {
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        if !request.parse(head).is_ok_and(|status| status.is_complete()) {
            return Err(Refusal(400, "this is no HTTP request, or its head is too long".into()));
        }
        let header = |name: &str| {
            let found = request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name))?;
            Some(String::from_utf8_lossy(found.value).to_ascii_lowercase())
        };
        // Another site's name can be made to resolve to loopback, so the name must be ours too.
        let host = header("host").filter(|host| self.is_own(host));
        let origin = host.as_ref().map(|host| format!("http://{host}"));
        if host.is_none() || header("origin").is_some_and(|given| Some(given) != origin) {
            return Err(Refusal(403, format!("this server answers only its own page, at {}", self.url())));
        }
        let path = request.path.and_then(|path| path.split('?').next()).unwrap_or_default();
        let Some(route) = path.strip_prefix("/api/") else {
            let text = site.file(path).ok_or_else(|| Refusal::unknown(path))?;
            return Ok(Reply { media_type: media_type(path), bytes: text.as_bytes().into() });
        };
        // No form can send JSON, and a script of another origin must ask first, which is refused above.
        let is_json = header("content-type").is_some_and(|given| given.starts_with("application/json"));
        if request.method != Some("POST") || !is_json {
            return Err(Refusal(403, "this address takes a POST of application/json".into()));
        }
        let length = header("content-length").and_then(|length| length.parse().ok()).unwrap_or(0);
        if length > LARGEST_BODY {
            return Err(Refusal(413, format!("the text is over the limit of {} MB", LARGEST_BODY >> 20)));
        }
        let mut body = vec![0; length as usize];
        rest.read_exact(&mut body)?;
        site.answer(route, &body)
    }

    fn is_own(&self, host: &str) -> bool {
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && port.parse() == Ok(self.port)
    }
}

fn media_type(path: &str) -> &'static str {
    match path.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}
