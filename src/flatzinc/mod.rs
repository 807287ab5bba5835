//! The FlatZinc front end: makes a [`Model`] from what MiniZinc compiles, and prints its solutions.

mod builtins;
mod definitions;
mod install;
mod lower;
mod output;
mod parser;
mod phases;
mod program;
mod tokens;

use std::io::BufRead;

pub(crate) use install::install;
pub(crate) use lower::ASSUMED_BOUND;

use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::model::{Expr, Model};

/// A FlatZinc file, ready to solve. The model's visible variables are the file's output variables.
pub(crate) struct FlatModel {
    pub model: Model,
    /// How many integers were confined by [`ASSUMED_BOUND`] for want of bounds of their own.
    pub assumed_bounds: usize,
    outputs: Vec<program::Output<Expr>>,
}

/// Reads FlatZinc. `name` is for errors, which also give the line.
pub(crate) fn read(name: &str, input: impl BufRead, limits: &Limits) -> Result<FlatModel> {
    lower::lower(&parser::parse(name, input, limits)?, limits)
}

#[cfg(test)]
mod tests {
    use std::io::{self, BufReader, Read};
    use std::time::Duration;

    use super::*;

    const SOURCE: &str = r#"array [1..2] of int: factors = [0x1f, -2]; float: f = 1.5e+3; % comment
        var -1..30: x :: output_var :: note("a\"b"); var {1, 5}: y;
        constraint int_lin_le(factors, [x, y], 40); solve :: int_search([x], smallest, indomain) minimize y;"#;

    struct ByteByByte<'a>(&'a [u8]);

    impl Read for ByteByByte<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(&mut buffer[..1])
        }
    }

    #[test]
    fn tokens_may_straddle_reads() {
        let flat =
            read("test", BufReader::with_capacity(1, ByteByByte(SOURCE.as_bytes())), &Limits::default()).unwrap();
        assert_eq!(crate::Solver::new(&flat.model).count().unwrap().to_string(), "3");
    }

    #[test]
    fn a_file_cut_short_anywhere_is_an_error() {
        for end in 0..SOURCE.len() {
            assert!(read("test", &SOURCE.as_bytes()[..end], &Limits::default()).is_err(), "{end}");
        }
    }

    #[test]
    fn a_limit_stops_endless_input() {
        let limits = Limits::default().time(Duration::from_millis(10));
        assert!(read("test", BufReader::new(io::repeat(b' ')), &limits).is_err_and(|error| error.stopped().is_some()));
    }
}
