//! A FlatZinc file, ready to solve, and its solutions in the form that MiniZinc reads back.

use std::io::BufRead;
use std::sync::Arc;

use super::lower::{self, Lowered};
use super::parser;
use super::program::Output;
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::model::{Evaluator, Expr, Model};
use crate::search::Solution;

/// A FlatZinc file, which is what MiniZinc compiles a model to.
pub struct FlatZinc {
    model: Arc<Model>,
    assumed_bounds: usize,
    outputs: Vec<Output<Expr>>,
}

impl FlatZinc {
    /// How far an integer reaches on a side where nothing bounds it.
    pub const ASSUMED_BOUND: i64 = lower::ASSUMED_BOUND;

    /// Reads FlatZinc. Messages call it `name`.
    pub fn read(name: &str, input: impl BufRead, limits: &Limits) -> Result<FlatZinc> {
        let Lowered { model, assumed_bounds, outputs } = lower::lower(parser::parse(name, input, limits)?, limits)?;
        Ok(FlatZinc { model: Arc::new(model), assumed_bounds, outputs })
    }

    /// The model. Its visible variables are the file's output variables.
    pub fn model(&self) -> &Arc<Model> {
        &self.model
    }

    /// How many integers are confined by [`ASSUMED_BOUND`](Self::ASSUMED_BOUND) for want of bounds of their own.
    pub fn assumed_bounds(&self) -> usize {
        self.assumed_bounds
    }

    /// The output variables, and the line that ends a solution.
    ///
    /// # Panics
    ///
    /// It may, if the solution is one of another model.
    pub fn describe(&self, solution: &Solution) -> String {
        let mut text = String::new();
        for output in &self.outputs {
            let word = |entry: &Expr| match Evaluator::default().total(entry, &solution.values) {
                value if output.boolean => (value != 0).to_string(),
                value => value.to_string(),
            };
            let (name, entries) = (&output.name, output.entries.iter().map(word).collect::<Vec<_>>().join(", "));
            let axes: String = output.axes.iter().map(|(low, high)| format!("{low}..{high}, ")).collect();
            text += &match output.axes.len() {
                0 => format!("{name} = {entries};\n"),
                dimensions => format!("{name} = array{dimensions}d({axes}[{entries}]);\n"),
            };
        }
        text + "----------\n"
    }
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
            FlatZinc::read("test", BufReader::with_capacity(1, ByteByByte(SOURCE.as_bytes())), &Limits::default())
                .unwrap();
        assert_eq!(crate::Solver::new(flat.model()).count().unwrap().to_string(), "3");
    }

    #[test]
    fn a_file_cut_short_anywhere_is_an_error() {
        for end in 0..SOURCE.len() {
            assert!(FlatZinc::read("test", &SOURCE.as_bytes()[..end], &Limits::default()).is_err(), "{end}");
        }
    }

    #[test]
    fn a_limit_stops_endless_input() {
        let limits = Limits::default().time(Duration::from_millis(10));
        assert!(
            FlatZinc::read("test", BufReader::new(io::repeat(b' ')), &limits)
                .is_err_and(|error| error.stopped().is_some())
        );
    }
}
