//! The `csp` command, with the standard library.

/// Unrolling and compiling rules make many small allocations, which this serves faster than the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    csp::cli::run(&csp::Registry::standard())
}
