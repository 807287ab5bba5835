use crate::{csp, files_in};

#[test]
fn each_faulty_file_gets_its_message_at_its_line() {
    for file in files_in("tests/errors") {
        let text = std::fs::read_to_string(&file).unwrap();
        let line = text.split("line ").nth(1).unwrap().split('.').next().unwrap();
        let outcome = csp(&format!("solve {}", file.display()), "");
        assert_eq!((outcome.code, outcome.out.as_str()), (2, ""), "{file:?}");
        assert!(outcome.err.contains(&format!(".csp:{line}:")), "{}", outcome.err);
        insta::assert_snapshot!(file.file_stem().unwrap().to_str().unwrap(), outcome.err);
    }
}

#[test]
fn escape_codes_in_a_file_never_reach_the_terminal() {
    for source in ["require false, \"\x1b[31m\"", "var x in 1..2 \x1b[2J", "var x in 1..1; show \"\x1b]0;t\x07\""] {
        let outcome = csp("solve -", source);
        assert!(!format!("{}{}", outcome.out, outcome.err).contains(['\x1b', '\x07']));
    }
}

#[test]
fn the_fuzzers_inputs_are_handled() {
    for file in files_in("tests/fuzzed") {
        let command = match file.extension().unwrap().to_str().unwrap() {
            "csp" => "solve",
            "fzn" => "fzn",
            "json" => "solve sudoku --data",
            _ => "batch sudoku",
        };
        let outcome = csp(&format!("{command} {}", file.display()), "");
        assert!(outcome.code <= 2 && !outcome.err.contains("panicked"), "{file:?}: {}", outcome.err);
    }
}
