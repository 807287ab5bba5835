//! `csp lsp`: the Language Server Protocol, on standard input and output.

mod answers;
mod colours;
mod uri;
mod workspace;

use std::time::Duration;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::exit;
use crate::diagnostic::{Error, Result};
use crate::editor::Position;
use crate::model::Registry;
use workspace::Workspace;

/// Files are checked once the editor has been silent for this long.
const PAUSE: Duration = Duration::from_millis(30);
/// The editor sends the whole text with each change.
const FULL_SYNC: u8 = 1;

pub(super) fn run(registry: &Registry) -> Result<u8> {
    let (connection, threads) = Connection::stdio();
    let outcome = serve(&connection, registry);
    let failure = |cause: String| Error::new(format!("the connection to the editor failed: {cause}"));
    // The thread that reads may still be waiting for the editor, which has then broken the protocol.
    let code = outcome.map_err(|cause| failure(cause.to_string()))?;
    drop(connection);
    threads.join().map_err(|cause| failure(cause.to_string())).and(Ok(code))
}

fn serve(connection: &Connection, registry: &Registry) -> std::result::Result<u8, Box<dyn std::error::Error>> {
    let (id, _) = connection.initialize_start()?;
    let capabilities = json!({
        "textDocumentSync": { "openClose": true, "change": FULL_SYNC, "save": true },
        "completionProvider": { "triggerCharacters": ["."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "documentFormattingProvider": true,
        "semanticTokensProvider": { "legend": { "tokenTypes": colours::LEGEND, "tokenModifiers": [] }, "full": true },
    });
    let server = json!({ "name": "csp", "version": env!("CARGO_PKG_VERSION") });
    connection.initialize_finish(id, json!({ "capabilities": capabilities, "serverInfo": server }))?;
    let (mut workspace, mut is_shut_down) = (Workspace::new(registry), false);
    loop {
        let message = match workspace.unreported() {
            None => connection.receiver.recv().ok(),
            Some(uri) => match connection.receiver.recv_timeout(PAUSE) {
                Err(silence) if silence.is_timeout() => {
                    connection.sender.send(workspace.report(&uri).into())?;
                    continue;
                }
                received => received.ok(),
            },
        };
        match message {
            Some(Message::Request(request)) => {
                let is_last = request.method == "shutdown";
                connection.sender.send(respond(request, &mut workspace, is_shut_down).into())?;
                is_shut_down |= is_last;
            }
            Some(Message::Notification(notice)) if notice.method != "exit" => {
                if let Some(reply) = take_note(&notice, &mut workspace) {
                    connection.sender.send(reply.into())?;
                }
            }
            Some(Message::Response(_)) => {}
            _ => return Ok(if is_shut_down { exit::YES } else { exit::NO }),
        }
    }
}

fn take_note(Notification { method, params }: &Notification, workspace: &mut Workspace<'_>) -> Option<Notification> {
    let document = &params["textDocument"];
    let (uri, version) = (document["uri"].as_str()?, document["version"].as_i64());
    match method.as_str() {
        "textDocument/didOpen" => workspace.update(uri, document["text"].as_str()?, version),
        "textDocument/didChange" => {
            workspace.update(uri, params["contentChanges"].as_array()?.last()?["text"].as_str()?, version);
        }
        "textDocument/didSave" => workspace.forget_analyses(),
        "textDocument/didClose" => return Some(workspace.close(uri)),
        _ => {}
    }
    None
}

fn respond(Request { id, method, params }: Request, workspace: &mut Workspace<'_>, is_shut_down: bool) -> Response {
    let answer = match method.as_str() {
        _ if is_shut_down => Err((ErrorCode::InvalidRequest, "the server has shut down".to_owned())),
        "shutdown" => Ok(Json::Null),
        _ => answer(&method, &params, workspace),
    };
    match answer {
        Ok(result) => Response::new_ok(id, result),
        Err((code, message)) => Response::new_err(id, code as i32, message),
    }
}

fn answer(
    method: &str,
    params: &Json,
    workspace: &mut Workspace<'_>,
) -> std::result::Result<Json, (ErrorCode, String)> {
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
    if method == "textDocument/semanticTokens/full" {
        return Ok(colours::semantic_tokens(workspace.text(uri)));
    }
    let analysis = workspace.analysis(uri).ok_or_else(|| (ErrorCode::InvalidParams, format!("`{uri}` is not open")));
    let position =
        Position::deserialize(&params["position"]).map_err(|cause| (ErrorCode::InvalidParams, cause.to_string()));
    Ok(match method {
        "textDocument/completion" => answers::completions(analysis?.completions(position?)),
        "textDocument/hover" => analysis?.hover(position?).map(answers::hover).unwrap_or_default(),
        "textDocument/formatting" => {
            let formatted = analysis?.formatted();
            answers::edits(workspace.text(uri), &formatted)
        }
        "textDocument/definition" => match analysis?.definition(position?) {
            Some(definition) => {
                let file =
                    workspace.uri_of(&definition).map_err(|cause| (ErrorCode::RequestFailed, cause.to_string()))?;
                json!({ "uri": file.as_deref().unwrap_or(uri), "range": definition.range })
            }
            None => Json::Null,
        },
        _ => return Err((ErrorCode::MethodNotFound, format!("there is no method `{method}`"))),
    })
}
