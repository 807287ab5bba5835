//! The `csp` command, callable with a registry of your own.
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     let mut registry = csp::Registry::standard();
//!     registry.constraint("even_sum", "the entries add up to an even number", |values: &[i64]| {
//!         values.iter().sum::<i64>() % 2 == 0
//!     });
//!     csp::cli::run(&registry)
//! }
//! ```

mod batch;
mod check;
mod count;
mod exit;
mod fmt;
mod fzn;
mod generate;
mod hint;
mod import;
mod invocation;
mod list;
mod lsp;
mod new;
mod options;
mod output;
mod page;
mod paths;
mod print;
mod progress;
mod signals;
mod solve;
mod test;
mod tree;
mod watchdog;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::model::Registry;
use invocation::Invocation;
use signals::Signals;

/// Solves, counts, checks, explains and generates puzzles, from their rules alone.
#[derive(Parser)]
#[command(
    name = "csp",
    version,
    after_help = "Examples:\n  csp solve eight_queens\n  csp batch sudoku puzzles.txt\n  csp new sudoku > mine.csp"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print a solution, or the best one
    #[command(
        after_help = "Examples:\n  csp solve eight_queens --all\n  csp solve sudoku my.txt\n  csp solve sudoku --no-clues --random\n  csp solve eight_queens --set n=4 --search forward --trace"
    )]
    Solve(solve::Arguments),
    /// Print the exact number of solutions
    #[command(
        after_help = "Examples:\n  csp count eight_queens --set n=12\n  csp count eight_queens --set n=18 --part 3/100\n  csp count minesweeper board.txt --marginals"
    )]
    Count(count::Arguments),
    /// Solve every puzzle in a file, and say whether each is unique
    #[command(
        after_help = "Examples:\n  csp batch sudoku puzzles.txt\n  csp batch sudoku big.txt --set box=4 --time-limit 1"
    )]
    Batch(batch::Arguments),
    /// Verify the `expect` lines of files and folders
    #[command(after_help = "Examples:\n  csp test puzzles\n  csp test mine.csp --search learn")]
    Test(test::Arguments),
    /// Say whether a puzzle has exactly one solution, and if not, why
    #[command(after_help = "Examples:\n  csp check mine.csp\n  csp check sudoku my.txt --redundant")]
    Check(check::Arguments),
    /// Give the easiest next deduction and its reason
    #[command(after_help = "Examples:\n  csp hint sudoku my.txt\n  csp hint mine.csp --all")]
    Hint(hint::Arguments),
    /// Make new puzzles that have one solution
    #[command(
        after_help = "Examples:\n  csp generate sudoku --symmetry rotate180\n  csp generate sudoku -n 100 --format line\n  csp generate akari --size 12x8 --difficulty easy --format svg\n  csp generate nonogram --fix shaded=picture.txt"
    )]
    Generate(generate::Arguments),
    /// Print a link, a game id or a .non file as a .csp file
    #[command(
        after_help = "Examples:\n  csp import 'https://puzz.link/p?slither/2/2/3g3g' > mine.csp\n  csp import cat.non"
    )]
    Import {
        /// A puzz.link, f-puzzles or SudokuPad link, GAME:ID from Tatham's collection, a file, or - for standard input
        link: String,
    },
    /// Run FlatZinc, as a solver for MiniZinc
    #[command(after_help = "Examples:\n  csp fzn --install && minizinc --solver csp model.mzn\n  csp fzn -a model.fzn")]
    Fzn(fzn::Arguments),
    /// List the bundled genres and the library's functions
    #[command(after_help = "Examples:\n  csp list\n  csp list loop rooms")]
    List {
        /// List only what mentions all these words, in its name, family or rules
        words: Vec<String>,
    },
    /// Print a starter file for a bundled genre; for one that reads data, write it here with its data files
    #[command(after_help = "Examples:\n  csp new killer > mine.csp\n  csp new roster")]
    New {
        /// One of the genres that `csp list` names
        genre: String,
    },
    /// Lay out .csp files in the usual style
    #[command(after_help = "Examples:\n  csp fmt mine.csp\n  csp fmt --check puzzles\n  csp fmt - < mine.csp")]
    Fmt(fmt::Arguments),
    /// Serve an editor by the Language Server Protocol, on standard input and output
    #[command(after_help = "Example:\n  csp lsp    (as the command that an editor starts)")]
    Lsp {
        /// Changes nothing. Some editors always pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  csp completions bash > ~/.local/share/bash-completion/completions/csp")]
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

/// Runs the command in the process's arguments, with the functions of `registry`.
///
/// It takes over Ctrl-C and the like, and may end the process itself if it is stuck past a limit.
pub fn run(registry: &Registry) -> ExitCode {
    let command = Cli::parse().command;
    let signals = Signals::catch();
    let code = dispatch(command, registry, &signals.limits()).unwrap_or_else(|error| {
        output::report(&error);
        if error.stopped().is_some() { exit::STOPPED } else { exit::BAD_INPUT }
    });
    ExitCode::from(signals.exit_code().unwrap_or(code))
}

fn dispatch(command: Command, registry: &Registry, interruption: &Limits) -> Result<u8> {
    let invocation = |options| Invocation::new(options, registry, interruption);
    match &command {
        Command::Solve(arguments) => solve::run(arguments, &invocation(&arguments.options)),
        Command::Count(arguments) => count::run(arguments, &invocation(&arguments.options)),
        Command::Batch(arguments) => batch::run(arguments, &invocation(&arguments.options)),
        Command::Test(arguments) => test::run(arguments, &invocation(&arguments.options)),
        Command::Check(arguments) => check::run(arguments, &invocation(&arguments.options)),
        Command::Hint(arguments) => hint::run(arguments, &invocation(&arguments.options)),
        Command::Generate(arguments) => generate::run(arguments, &invocation(&arguments.options)),
        Command::Import { link } => import::run(link, registry, interruption),
        Command::Fzn(arguments) => fzn::run(arguments, interruption),
        Command::List { words } => list::run(registry, words),
        Command::New { genre } => new::run(genre),
        Command::Fmt(arguments) => fmt::run(arguments, interruption),
        Command::Lsp { .. } => lsp::run(registry),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Cli::command(), "csp", &mut script);
            output::print(&String::from_utf8_lossy(&script)).map(|()| exit::YES)
        }
    }
}
