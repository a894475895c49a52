//! The conversation with the editor: edits in, diagnostics out.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::process::ExitCode;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types as lsp;
use serde_json::{Value, from_value, json};

use super::documents::{Document, Documents};
use super::position::{Lines, path_of};
use crate::pack::Folder;

/// The quiet after which a large pack's lints and examples run.
const PAUSE: Duration = Duration::from_millis(250);
/// How often to look whether they are done.
const GLANCE: Duration = Duration::from_millis(20);

struct Server {
    connection: Connection,
    /// The editor's capabilities.
    client: Value,
    documents: Documents,
    /// The drafts are older than the documents.
    is_stale: bool,
    published: BTreeMap<PathBuf, (Option<i32>, Vec<lsp::Diagnostic>)>,
    requests_sent: i32,
    finisher: Option<JoinHandle<()>>,
}

/// Serves one editor on standard input and output. `folder` and `user` are for files with no pack above them.
pub fn serve(folder: Folder, user: Vec<PathBuf>) -> anyhow::Result<ExitCode> {
    let (connection, threads) = Connection::stdio();
    let (id, mut params) = connection.initialize_start()?;
    let client = params.get_mut("capabilities").map(Value::take).unwrap_or_default();
    let about = json!({ "name": "rulec", "version": env!("CARGO_PKG_VERSION") });
    connection
        .initialize_finish(id, json!({ "capabilities": capabilities(&client), "serverInfo": about }))?;
    let mut documents = Documents::default();
    documents.chosen = (folder, user);
    let server = Server {
        connection,
        client,
        documents,
        is_stale: false,
        published: BTreeMap::new(),
        finisher: None,
        requests_sent: 0,
    };
    let was_shut_down = server.run()?;
    threads.join()?;
    Ok(if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn capabilities(client: &Value) -> Value {
    let mut offered = json!({
        "textDocumentSync": { "openClose": true, "change": 2, "save": true },
        "completionProvider": { "triggerCharacters": [".", "["] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentHighlightProvider": true,
        "renameProvider": { "prepareProvider": true },
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "documentFormattingProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "inlayHintProvider": true,
    });
    // Examples' outcomes are inlay hints; an editor that has none gets code lenses.
    if client.pointer("/textDocument/inlayHint").is_none() {
        offered["codeLensProvider"] = json!({});
    }
    offered
}

impl Server {
    /// Whether the editor asked for a shutdown before it left.
    fn run(mut self) -> anyhow::Result<bool> {
        if self.can("/workspace/didChangeWatchedFiles/dynamicRegistration") {
            let watchers = json!({ "watchers": [{ "globPattern": "**/*.{rules,txt,tsv,toml,bin,conllu}" }] });
            let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": watchers });
            self.ask("client/registerCapability", json!({ "registrations": [watch] }))?;
        }
        let mut is_shut_down = false;
        loop {
            // Edits that have queued up are compiled together.
            if self.connection.receiver.is_empty() {
                self.refresh()?;
            }
            let is_unfinished = self.documents.drafts.iter().any(|draft| draft.outcomes().is_none());
            let patience =
                if self.finisher.is_some() { Some(GLANCE) } else { is_unfinished.then_some(PAUSE) };
            let message = match patience.map(|patience| self.connection.receiver.recv_timeout(patience)) {
                Some(Err(quiet)) if quiet.is_timeout() => {
                    self.finish()?;
                    continue;
                }
                Some(received) => received.ok(),
                None => self.connection.receiver.recv().ok(),
            };
            match message {
                None => return Ok(is_shut_down),
                Some(Message::Notification(Notification { method, .. })) if method == "exit" => {
                    return Ok(is_shut_down);
                }
                // A notification cannot be answered, so a malformed one is dropped.
                Some(Message::Notification(notification)) => drop(self.note(notification)),
                Some(Message::Request(Request { id, method, .. })) if method == "shutdown" => {
                    is_shut_down = true;
                    self.send(Response::new_ok(id, ()))?;
                }
                Some(Message::Request(request)) => self.answer(request)?,
                Some(Message::Response(_)) => {}
            }
        }
    }

    fn note(&mut self, Notification { method, params }: Notification) -> serde_json::Result<()> {
        let open = &mut self.documents.open;
        match method.as_str() {
            "textDocument/didOpen" => {
                let lsp::TextDocumentItem { uri, version, text, .. } =
                    from_value::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                open.insert(path_of(&uri), Document { uri, version, text });
            }
            "textDocument/didChange" => {
                let params: lsp::DidChangeTextDocumentParams = from_value(params)?;
                let Some(Document { version, text, .. }) = open.get_mut(&path_of(&params.text_document.uri))
                else {
                    return Ok(());
                };
                *version = params.text_document.version;
                for change in params.content_changes {
                    let lines = Lines::new(text);
                    let ends =
                        change.range.map(|range| [range.start, range.end].map(|end| lines.byte(text, end)));
                    let [start, end] = ends.unwrap_or([0, text.len()]);
                    text.replace_range(start..end.max(start), &change.text);
                }
            }
            "textDocument/didClose" => {
                open.remove(&path_of(
                    &from_value::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri,
                ));
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => {}
            _ => return Ok(()),
        }
        self.is_stale = true;
        Ok(())
    }

    fn answer(&mut self, Request { id, method, params }: Request) -> anyhow::Result<()> {
        self.refresh()?;
        let answer = catch_unwind(AssertUnwindSafe(|| self.documents.answer(&method, params, &self.client)));
        self.send(
            match answer
                .unwrap_or_else(|_| Err((ErrorCode::InternalError, "rulec met a fault of its own".into())))
            {
                Ok(result) => Response::new_ok(id, result),
                Err((code, message)) => Response::new_err(id, code as i32, message),
            },
        )
    }

    /// Starts the slow checks in a thread, so that typing never waits for them; or publishes them if they are done.
    fn finish(&mut self) -> anyhow::Result<()> {
        match self.finisher.take_if(|finisher| finisher.is_finished()).map(JoinHandle::join) {
            Some(Ok(())) => self.update(|_| ())?,
            Some(Err(_)) => self.documents.drafts.clear(),
            None if self.finisher.is_none() => {
                self.finisher =
                    Some(thread::Builder::new().stack_size(super::STACK).spawn(self.documents.finishing())?);
            }
            None => {}
        }
        Ok(())
    }

    fn refresh(&mut self) -> anyhow::Result<()> {
        if std::mem::take(&mut self.is_stale) { self.update(Documents::compile) } else { Ok(()) }
    }

    /// Does some work on the drafts, and publishes the diagnostics that are new.
    fn update(&mut self, work: impl FnOnce(&mut Documents)) -> anyhow::Result<()> {
        let found = catch_unwind(AssertUnwindSafe(|| {
            work(&mut self.documents);
            self.documents.diagnostics()
        }));
        let Ok(mut found) = found else {
            self.documents.drafts.clear();
            return Ok(());
        };
        for path in self.published.keys().chain(self.documents.open.keys()) {
            found.entry(path.clone()).or_default();
        }
        for (path, diagnostics) in found {
            let state = (self.documents.open.get(&path).map(|document| document.version), diagnostics);
            let Some(uri) = self.documents.uri(&path).filter(|_| self.published.get(&path) != Some(&state))
            else {
                continue;
            };
            let params = lsp::PublishDiagnosticsParams::new(uri, state.1.clone(), state.0);
            self.send(Notification::new("textDocument/publishDiagnostics".into(), params))?;
            self.published.insert(path, state);
        }
        for hints in ["inlayHint", "codeLens"] {
            if self.can(&format!("/workspace/{hints}/refreshSupport")) {
                self.ask(&format!("workspace/{hints}/refresh"), Value::Null)?;
            }
        }
        Ok(())
    }

    fn can(&self, capability: &str) -> bool {
        self.client.pointer(capability) == Some(&Value::Bool(true))
    }

    fn ask(&mut self, method: &str, params: Value) -> anyhow::Result<()> {
        self.requests_sent += 1;
        self.send(Request::new(self.requests_sent.into(), method.into(), params))
    }

    fn send(&self, message: impl Into<Message>) -> anyhow::Result<()> {
        Ok(self.connection.sender.send(message.into())?)
    }
}
