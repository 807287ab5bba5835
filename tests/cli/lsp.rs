//! `csp lsp`, spoken to as an editor would. `tests/neovim.sh` does so with a real one.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value as Json, json};

struct Server {
    process: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start() -> Server {
        let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
        let mut process =
            command.args(["lsp", "--stdio"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Server { output: BufReader::new(process.stdout.take().unwrap()), process };
        let answer = server.ask("initialize", json!({ "capabilities": {} }));
        assert_eq!(answer["result"]["capabilities"]["hoverProvider"], true);
        server.tell("initialized", json!({}));
        server
    }

    fn send(&mut self, message: Json) {
        let body = message.to_string();
        write!(self.process.stdin.as_ref().unwrap(), "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn next(&mut self, is_wanted: impl Fn(&Json) -> bool) -> Json {
        loop {
            let header: Vec<String> = (&mut self.output).lines().take(2).map(Result::unwrap).collect();
            let mut body = vec![0; header[0].strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
            self.output.read_exact(&mut body).unwrap();
            let message = serde_json::from_slice(&body).unwrap();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    fn tell(&mut self, method: &str, params: Json) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    fn ask(&mut self, method: &str, params: Json) -> Json {
        self.send(json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }));
        self.next(|message| message["id"] == 1)
    }

    fn ask_at(&mut self, method: &str, uri: &str, line: usize, character: usize) -> Json {
        let params = json!({ "textDocument": { "uri": uri }, "position": { "line": line, "character": character } });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }

    fn open(&mut self, uri: &str, text: &str) {
        let document = json!({ "uri": uri, "languageId": "csp", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn diagnostics(&mut self, uri: &str) -> Json {
        self.next(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
    }

    fn exit(mut self) -> Option<i32> {
        self.tell("exit", Json::Null);
        self.process.wait().unwrap().code()
    }
}

fn range(line: usize, start: usize, end: usize) -> Json {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn a_session_from_start_to_exit() {
    let (mut server, uri) = (Server::start(), "untitled:1");
    server.open(uri, "var größe in 1..9\r\nshow [\"😀\",größ]\r\nlet a = (");
    let found = server.diagnostics(uri);
    assert_eq!((&found[0]["range"], &found[1]["range"]), (&range(1, 11, 15), &range(2, 8, 9)));
    assert_eq!(found[0]["message"], "unknown name `größ`; did you mean `größe`?");
    assert_eq!(
        server.ask_at("completion", uri, 1, 15)[0]["textEdit"],
        json!({ "range": range(1, 11, 15), "newText": "größe" })
    );
    let text = "var größe in 1..9\r\nshow [\"😀\",größe]";
    let change = json!({ "textDocument": { "uri": uri, "version": 2 }, "contentChanges": [{ "text": text }] });
    server.tell("textDocument/didChange", change);
    assert_eq!(server.diagnostics(uri), json!([]));
    assert_eq!(server.ask_at("hover", uri, 1, 12)["contents"]["value"], "var größe in 1..9\n\na variable from 1 to 9");
    assert_eq!(server.ask_at("definition", uri, 1, 12), json!({ "uri": uri, "range": range(0, 4, 9) }));
    let edits = server.ask_at("formatting", uri, 0, 0);
    assert_eq!(edits[0]["newText"], "var größe in 1..9\r\nshow [\"😀\", größe]\r\n");
    assert_eq!(edits[0]["range"]["end"], json!({ "line": 1, "character": 17 }));
    assert_eq!(server.ask("shutdown", Json::Null), json!({ "jsonrpc": "2.0", "id": 1, "result": null }));
    assert_eq!(server.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(server.exit(), Some(0));
}

#[cfg(unix)]
#[test]
fn used_files_come_from_the_editor_the_disk_or_the_bundle() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my é.csp"), "\r\nlet saved = 1").unwrap();
    let [main, used] = ["main.csp", "my%20%C3%A9.csp"].map(|name| format!("file://{}/{name}", folder.path().display()));
    let mut server = Server::start();
    server.open(&main, "use \"my é.csp\"\nuse roster\nsaved == 1");
    assert_eq!(server.diagnostics(&main), json!([]));
    assert_eq!(server.ask_at("definition", &main, 2, 0), json!({ "uri": used, "range": range(1, 4, 9) }));
    let copy = server.ask_at("definition", &main, 1, 5)["uri"].as_str().unwrap().replace("file://", "");
    assert_eq!(std::fs::read_to_string(&copy).unwrap(), csp::Genre::named("roster").unwrap().source());
    server.open(&used, "let unsaved = 1");
    assert_eq!(server.diagnostics(&main)[0]["range"], range(2, 0, 5));
    server.tell("textDocument/didClose", json!({ "textDocument": { "uri": used } }));
    assert_eq!(server.diagnostics(&main), json!([]));
    assert_eq!(server.exit(), Some(1), "there was no shutdown");
    assert!(!std::path::Path::new(&copy).exists());
}

#[test]
fn colours_are_given_line_by_line_in_utf16_units() {
    let mut server = Server::start();
    server.open("untitled:1", "show \"😀\" # a\r\nlet g = grid {\n\n #}\nshow[1] > abs(12 # b");
    let data: Vec<usize> =
        serde_json::from_value(server.ask_at("semanticTokens/full", "untitled:1", 0, 0)["data"].take()).unwrap();
    let [comment, text, number, keyword, function] = [0, 1, 2, 3, 4];
    let expected = [
        [0, 0, 4, keyword],
        [0, 5, 4, text],
        [0, 5, 3, comment],
        [1, 0, 3, keyword],
        [0, 8, 4, keyword],
        [0, 5, 1, number],
        [2, 0, 3, number],
        [1, 5, 1, number],
        [0, 5, 3, function],
        [0, 4, 2, number],
        [0, 3, 3, comment],
    ];
    assert_eq!(data.chunks(5).map(|own| &own[..4]).collect::<Vec<_>>(), expected);
    server.exit();
}

#[test]
fn bad_messages_get_errors() {
    let mut server = Server::start();
    server.tell("textDocument/didChange", json!(7));
    assert_eq!(server.ask("textDocument/rename", json!({}))["error"]["code"], -32601);
    assert_eq!(
        server.ask("textDocument/hover", json!({ "textDocument": { "uri": "file:///shut" } }))["error"]["code"],
        -32602
    );
    assert_eq!(server.exit(), Some(1));
    assert_eq!(crate::csp("lsp", "not the protocol\n").code, 2);
}
