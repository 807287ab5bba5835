//! A sparse vector that is added to in any order.

use super::inverse::NEGLIGIBLE;

#[derive(Default)]
pub(super) struct Accumulator {
    pub amounts: Vec<f64>,
    pub touched: Vec<usize>,
}

impl Accumulator {
    #[inline]
    pub fn add(&mut self, variable: usize, amount: f64) {
        if self.amounts[variable] == 0.0 {
            self.touched.push(variable);
        }
        self.amounts[variable] += amount;
    }

    pub fn take(&mut self) -> Vec<(usize, f64)> {
        let entries = self.touched.drain(..).map(|variable| (variable, std::mem::take(&mut self.amounts[variable])));
        entries.filter(|entry| entry.1.abs() > NEGLIGIBLE).collect()
    }
}
