//! Solutions in the form that MiniZinc reads back.

use super::FlatModel;
use crate::model::Expr;
use crate::search::Solution;

impl FlatModel {
    /// The output variables, and the line that ends a solution.
    pub fn describe(&self, solution: &Solution) -> String {
        let mut text = String::new();
        for output in &self.outputs {
            let word = |entry: &Expr| match entry.as_constant().unwrap_or_else(|| solution[entry]) {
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
