//! Solutions in the form that MiniZinc reads back.

use std::io::{self, Write};

use super::FlatModel;
use crate::search::Solution;

impl FlatModel {
    /// Writes the output variables, and the line that ends a solution.
    pub fn write_solution(&self, solution: &Solution, out: &mut impl Write) -> io::Result<()> {
        for output in &self.outputs {
            write!(out, "{} = ", output.name)?;
            if !output.axes.is_empty() {
                write!(out, "array{}d(", output.axes.len())?;
                output.axes.iter().try_for_each(|(low, high)| write!(out, "{low}..{high}, "))?;
                write!(out, "[")?;
            }
            for (place, entry) in output.entries.iter().enumerate() {
                let separator = if place == 0 { "" } else { ", " };
                let value = entry.as_constant().unwrap_or_else(|| solution[entry]);
                if output.boolean {
                    write!(out, "{separator}{}", value != 0)
                } else {
                    write!(out, "{separator}{value}")
                }?;
            }
            writeln!(out, "{};", if output.axes.is_empty() { "" } else { "])" })?;
        }
        writeln!(out, "----------")
    }
}
