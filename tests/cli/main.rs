//! The `csp` command, used as a person or a script would.

mod booklets;
mod clue_files;
mod commands;
mod compatibility;
mod counting;
mod data;
mod editor;
#[cfg(unix)]
mod endings;
mod errors;
mod fmt;
mod generating;
mod graphs;
mod hints;
mod imports;
mod language;
mod library;
mod limits;
mod links;
mod lsp;
mod manual;
mod pictures;
mod planning;
mod play;
mod results;
mod setter;
mod textbook;
mod variants;

use serde_json::Value as Json;

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

impl Outcome {
    fn objects(&self) -> Vec<Json> {
        self.out.lines().map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {line}"))).collect()
    }

    fn last(&self) -> Json {
        self.objects().pop().unwrap_or_else(|| panic!("no output: {}", self.err))
    }
}

/// Runs the command with arguments apart by spaces, and this on standard input.
fn csp(arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    csp_in(".", arguments, input)
}

fn csp_in(folder: impl AsRef<std::path::Path>, arguments: &str, input: impl AsRef<[u8]>) -> Outcome {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_csp"));
    command.current_dir(folder);
    let output = command.args(arguments.split_whitespace()).write_stdin(input.as_ref()).output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    Outcome { code: output.status.code().expect("no signal"), out: text(output.stdout), err: text(output.stderr) }
}

/// The number of solutions of some source.
fn count(source: &str) -> u64 {
    let outcome = csp("count -", source);
    outcome.out.trim().parse().unwrap_or_else(|_| panic!("{source}\n{}", outcome.err))
}

/// Asserts that the source is refused with a message that has these words.
fn refused(source: &str, words: &str) {
    let outcome = csp("count -", source);
    assert!(
        outcome.code == 2 && outcome.err.contains(words),
        "expected `{words}`, got {}: {}",
        outcome.code,
        outcome.err
    );
}

fn files_in(folder: &str) -> Vec<std::path::PathBuf> {
    let mut files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    assert!(!files.is_empty());
    files
}
