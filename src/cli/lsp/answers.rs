//! The editor services' reports, as the protocol spells them. All text is plain, so none of a user's is markup.

use lsp_server::Notification;
use serde_json::{Value as Json, json};

use crate::editor::{Completions, Diagnostic, Hover, Kind, Position, Range, Severity};

pub(super) fn diagnostics(uri: &str, version: Option<i64>, diagnostics: Vec<Diagnostic>) -> Notification {
    let spelled = |Diagnostic { range, severity, message, help }| {
        let severity = match severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        };
        let message = [message].into_iter().chain(help).collect::<Vec<_>>().join("; ");
        json!({ "range": range, "severity": severity, "source": "csp", "message": message })
    };
    let mut params = json!({ "uri": uri, "diagnostics": Json::from_iter(diagnostics.into_iter().map(spelled)) });
    if let Some(version) = version {
        params["version"] = version.into();
    }
    Notification::new("textDocument/publishDiagnostics".into(), params)
}

pub(super) fn completions(Completions { range, items }: Completions) -> Json {
    let spelled = items.into_iter().enumerate().map(|(rank, item)| {
        let kind = match item.kind {
            Kind::Function => 3,
            Kind::Field => 5,
            Kind::Variable => 6,
            Kind::File => 9,
            Kind::Option => 10,
            Kind::Enum => 13,
            Kind::Keyword => 14,
            Kind::Member => 20,
            Kind::Parameter | Kind::Constant => 21,
        };
        json!({
            "label": item.label,
            "kind": kind,
            "detail": item.detail,
            "documentation": item.docs,
            "sortText": format!("{rank:05}"),
            "textEdit": { "range": range, "newText": item.label },
        })
    });
    spelled.collect()
}

pub(super) fn hover(Hover { range, signature, shape, docs }: Hover) -> Json {
    let paragraphs: Vec<String> = [signature].into_iter().chain(shape).chain([docs]).collect();
    json!({ "range": range, "contents": { "kind": "plaintext", "value": paragraphs.join("\n\n").trim_end() } })
}

/// One edit that replaces the whole text, or none if it stays.
pub(super) fn edits(old: &str, new: &str) -> Json {
    let line = old.matches(['\n', '\r']).count() - old.matches("\r\n").count();
    let character = old.rsplit(['\n', '\r']).next().unwrap_or_default().encode_utf16().count();
    let range = Range { start: Position::default(), end: Position { line, character } };
    if old == new { json!([]) } else { json!([{ "range": range, "newText": new }]) }
}
