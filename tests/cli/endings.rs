//! Runs that end early: by a signal or a closed pipe.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT};

/// Starts `csp` from a shell that first runs `setup`.
fn start(setup: &str, arguments: &str) -> Child {
    // Under `nohup` or in the background these are ignored, which a child inherits. It does not inherit a handler.
    for signal in [SIGHUP, SIGINT] {
        signal_hook::flag::register_conditional_default(signal, Arc::new(true.into())).unwrap();
    }
    let script = format!("{setup} exec '{}' {arguments}", env!("CARGO_BIN_EXE_csp"));
    Command::new("sh").args(["-c", &script]).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn send(signal: &str, child: &Child) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap().success());
}

#[test]
fn a_signal_still_gets_a_report() {
    for (signal, code) in [("INT", 130), ("TERM", 143), ("HUP", 129)] {
        let mut child = start("", "solve eight_queens --set n=20 --all --format json");
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
        lines.next();
        send(signal, &child);
        assert!(lines.last().unwrap().unwrap().contains("\"complete\":false"));
        assert_eq!(child.wait().unwrap().code(), Some(code));
    }
}

#[test]
fn termination_prints_the_best_solution_so_far() {
    let mut child = start("", "solve golomb --set n=13 --trace --format json");
    let mut trace = BufReader::new(child.stderr.take().unwrap()).lines().map(Result::unwrap);
    trace.find(|line| line.contains("\"event\":\"solution\"")).expect("a first solution");
    trace.next();
    send("TERM", &child);
    trace.for_each(drop);
    let output = child.wait_with_output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(printed.contains("\"objective\":") && printed.contains("\"bound\":"), "{printed}");
    assert_eq!(output.status.code(), Some(143));
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let mut child = start("trap '' TERM;", "solve eight_queens --set n=20 --all --format json");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    lines.next();
    send("TERM", &child);
    // More than the pipe can have held when the signal came.
    assert_eq!(lines.by_ref().take(1500).count(), 1500);
    drop(lines);
    assert_eq!(child.wait().unwrap().code(), Some(0));
}

#[test]
fn a_closed_pipe_leaves_the_verdict_in_the_exit_code() {
    let runs = [("test impossible.csp", 1), ("test names.csp", 0), ("solve impossible.csp", 1), ("check best.csp", 1)];
    for (arguments, code) in runs {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_csp"));
        let output = command.args(arguments.split(' ')).current_dir("tests/released").stdout(writer).output().unwrap();
        assert_eq!(output.status.code(), Some(code), "{arguments}");
    }
}
