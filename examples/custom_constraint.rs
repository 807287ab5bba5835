//! The whole `csp` command line, with one more constraint that files can call.
//!
//! Try `cargo run --example custom_constraint -- list`.

use std::process::ExitCode;

use csp::Registry;

fn main() -> ExitCode {
    let mut registry = Registry::standard();
    registry.constraint("zigzag", "the entries go up and down in turn", |values: &[i64]| {
        let steps: Vec<_> = values.windows(2).map(|pair| pair[0].cmp(&pair[1])).collect();
        steps.iter().all(|step| step.is_ne()) && steps.windows(2).all(|pair| pair[0] != pair[1])
    });
    csp::cli::run(&registry)
}
