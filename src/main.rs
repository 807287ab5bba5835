//! The `csp` command, with the standard library.

fn main() -> std::process::ExitCode {
    csp::cli::run(&csp::Registry::standard())
}
