//! Eight queens through the Rust API, without any `.csp` text.

use csp::{Error, Expr, Model, Solver};

fn main() -> Result<(), Error> {
    let mut model = Model::new();
    let queens = model.array("queen", 8, 1..=8);
    for slope in [-1, 0, 1] {
        model.require(Expr::all_different((0..).zip(&queens).map(|(row, queen)| queen + slope * row)));
    }
    for solution in Solver::new(&model).solutions() {
        let solution = solution?;
        println!("{:?}", queens.iter().map(|queen| solution[queen]).collect::<Vec<_>>());
    }
    Ok(())
}
