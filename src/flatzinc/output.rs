//! Solutions in the form that MiniZinc reads back.

use super::FlatModel;
use crate::model::{Evaluator, Expr};

impl FlatModel {
    /// The output variables, and the line that ends a solution.
    pub fn describe(&self, values: &[i64]) -> String {
        let mut text = String::new();
        for output in &self.outputs {
            let word = |entry: &Expr| match Evaluator::default().total(entry, values) {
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
