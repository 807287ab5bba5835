//! The dual simplex method for bounded variables, with Devex pricing (Harris, 1973) and the
//! bound-flipping ratio test (Koberstein, "The dual simplex method", 2005).
//!
//! Each row's activity is a variable too. Its answers are only advice: floating point proves nothing.

use rand::Rng;

use super::accumulator::Accumulator;
use super::inverse::{Inverse, retain_marked};
use super::program::{Constraint, Program};
use crate::search::branching::seeded;

const FEASIBLE: f64 = 1e-6;
const SMALLEST_PIVOT: f64 = 1e-7;
/// Ratios this close count as equal, and the larger pivot wins.
const DUAL_TOLERANCE: f64 = 1e-9;
/// Random costs of this size break ties, which would make the method stall.
const PERTURBATION: f64 = 1e-5;
const PIVOTS_BETWEEN_REFRESHES: u64 = 200;
/// The inverse has lost too much accuracy if it is this far out.
const DRIFT: f64 = 1e-5;
const LARGEST_BASIS: usize = 2000;

pub(super) enum Status {
    Optimal,
    /// The least cost is above the limit.
    TooCostly,
    /// These multiples of rows add up to something impossible (Farkas's lemma).
    Infeasible(Vec<(usize, f64)>),
    Unfinished,
    TooLarge,
}

pub(super) struct Simplex {
    column_count: usize,
    /// For a column its rows, and for a row its columns, with their factors.
    lines: Vec<Vec<(usize, f64)>>,
    /// What each row was divided by.
    scales: Vec<f64>,
    costs: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    values: Vec<f64>,
    reduced_costs: Vec<f64>,
    devex_weights: Vec<f64>,
    inverse: Inverse,
    /// Every basic variable that is out of its bounds, and some that are not.
    suspects: Vec<usize>,
    is_suspect: Vec<bool>,
    scratch: Accumulator,
    pub pivots: u64,
    pub work: u64,
}

impl Simplex {
    pub fn new(program: &Program, bounds: Vec<(f64, f64)>) -> Simplex {
        let (count, mut random) = (bounds.len(), seeded(0));
        let size = if program.costs.is_empty() { 1.0 } else { PERTURBATION };
        let mut costs: Vec<f64> =
            bounds.iter().map(|(low, high)| size * random.random_range(0.5..1.0) / (high - low).max(1.0)).collect();
        program.costs.iter().for_each(|&(column, cost)| costs[column] += cost as f64);
        let mut simplex = Simplex {
            work: 20 * count as u64,
            column_count: count,
            lines: vec![Vec::new(); count],
            scales: vec![1.0; count],
            costs,
            bounds,
            values: vec![0.0; count],
            reduced_costs: vec![0.0; count],
            devex_weights: vec![1.0; count],
            inverse: Inverse::new(count, count),
            suspects: Vec::new(),
            is_suspect: vec![false; count],
            scratch: Accumulator { amounts: vec![0.0; count], touched: Vec::new() },
            pivots: 0,
        };
        program.rows.iter().for_each(|row| simplex.add_row(row));
        simplex.refresh();
        simplex
    }

    /// The new row is not tight, so the reduced costs stay as they are.
    pub fn add_row(&mut self, row: &Constraint) {
        let (variable, scale) = (self.lines.len(), row.length());
        let line: Vec<(usize, f64)> =
            row.terms.iter().map(|&(column, factor)| (column, factor as f64 / scale)).collect();
        line.iter().for_each(|&(column, factor)| self.lines[column].push((variable, factor)));
        let end = |end: Option<i64>, open: f64| end.map_or(open, |end| end as f64 / scale);
        self.bounds.push((end(row.low, f64::NEG_INFINITY), end(row.high, f64::INFINITY)));
        self.values.push(line.iter().map(|&(column, factor)| factor * self.values[column]).sum());
        self.work += 20 + 20 * line.len() as u64;
        self.lines.push(line);
        self.scales.push(scale);
        self.reduced_costs.push(0.0);
        self.devex_weights.push(1.0);
        self.is_suspect.push(false);
        self.scratch.amounts.push(0.0);
        self.inverse.add_row();
        self.suspect(variable);
    }

    /// Drops the rows that are not `kept`, none of which may be tight. The program must be solved.
    pub fn retain_rows(&mut self, kept: &[bool]) {
        let kept: Vec<bool> = std::iter::repeat_n(true, self.column_count).chain(kept.iter().copied()).collect();
        let numbers: Vec<usize> =
            kept.iter().scan(0, |next, &kept| Some(std::mem::replace(next, *next + usize::from(kept)))).collect();
        for line in &mut self.lines[..self.column_count] {
            line.retain(|&(row, _)| kept[row]);
            line.iter_mut().for_each(|(row, _)| *row = numbers[*row]);
            self.work += 1 + line.len() as u64;
        }
        for numbers in [&mut self.scales, &mut self.values, &mut self.reduced_costs, &mut self.devex_weights] {
            retain_marked(numbers, &kept);
        }
        retain_marked(&mut self.lines, &kept);
        retain_marked(&mut self.bounds, &kept);
        self.is_suspect.truncate(self.lines.len());
        self.scratch.amounts.truncate(self.lines.len());
        self.inverse.retain_rows(&kept, &numbers);
    }

    pub fn is_tight(&self, row: usize) -> bool {
        !self.inverse.is_basic(self.column_count + row)
    }

    pub fn tight_rows(&self) -> impl Iterator<Item = usize> + '_ {
        self.inverse.tight_rows.iter().map(|&row| row - self.column_count)
    }

    /// Whether a row's activity is nearer to its upper end than to its lower.
    pub fn is_high(&self, row: usize) -> bool {
        let ((low, high), value) = (self.bounds[self.column_count + row], self.values[self.column_count + row]);
        high - value < value - low
    }

    /// The multiples of tight rows whose sum has this basic column once, and no other.
    pub fn isolating(&mut self, column: usize) -> Vec<(usize, f64)> {
        let rates =
            self.inverse.rates_of(self.inverse.place(column).map(|place| (place, 1.0)).into_iter(), &mut self.work);
        let rows = self.inverse.tight_rows.iter().zip(rates).filter(|entry| entry.1 != 0.0);
        rows.map(|(&row, rate)| self.multiple(row, rate)).collect()
    }

    pub fn bounds(&self, column: usize) -> (f64, f64) {
        self.bounds[column]
    }

    pub fn value(&self, column: usize) -> f64 {
        self.values[column]
    }

    pub fn basic_columns(&self) -> &[usize] {
        &self.inverse.basic_columns
    }

    /// The cost of the values, which is a lower bound.
    pub fn cost(&self) -> f64 {
        self.costs.iter().zip(&self.values).map(|(cost, value)| cost * value).sum()
    }

    /// The most that moving one column to its other bound would cost.
    pub fn dearest_flip(&self) -> f64 {
        let columns = self.reduced_costs.iter().zip(&self.bounds).take(self.column_count);
        columns.map(|(cost, (low, high))| cost.abs() * (high - low)).fold(0.0, f64::max)
    }

    /// The multiples of rows that bound the cost.
    pub fn duals(&self) -> Vec<(usize, f64)> {
        self.inverse.tight_rows.iter().map(|&row| self.multiple(row, self.reduced_costs[row])).collect()
    }

    fn multiple(&self, row: usize, scaled: f64) -> (usize, f64) {
        (row - self.column_count, scaled / self.scales[row])
    }

    /// Gives each column its bounds.
    pub fn set_bounds(&mut self, bounds: impl Iterator<Item = (f64, f64)>) {
        let mut moves = Vec::new();
        for (column, bounds) in bounds.enumerate() {
            if std::mem::replace(&mut self.bounds[column], bounds) == bounds {
                continue;
            } else if self.inverse.is_basic(column) {
                self.suspect(column);
            } else {
                moves.extend(self.move_to_cheaper_bound(column));
            }
        }
        self.work += self.column_count as u64;
        self.shift(&moves);
    }

    fn move_to_cheaper_bound(&self, variable: usize) -> Option<(usize, f64)> {
        let ((low, high), cost) = (self.bounds[variable], self.reduced_costs[variable]);
        let target = if cost >= 0.0 && low.is_finite() || high.is_infinite() { low } else { high };
        (target != self.values[variable]).then_some((variable, target - self.values[variable]))
    }

    #[inline]
    fn suspect(&mut self, variable: usize) {
        if !std::mem::replace(&mut self.is_suspect[variable], true) {
            self.suspects.push(variable);
        }
    }

    /// Pivots until there is an answer, or its work reaches `until`.
    pub fn solve(&mut self, cost_limit: f64, until: u64) -> Status {
        let mut cost = self.cost();
        while cost <= cost_limit {
            let Some((leaving, shortfall)) = self.choose_leaving() else { return Status::Optimal };
            if self.work >= until {
                return Status::Unfinished;
            } else if self.inverse.size() > LARGEST_BASIS {
                return Status::TooLarge;
            }
            let (rates, row) = self.tableau_row(leaving);
            let Some((entering, flips)) = self.ratio_test(&row, shortfall) else {
                let tight = self.inverse.tight_rows.iter().zip(&rates).map(|(&row, &rate)| (row, -rate));
                let rows = tight.chain((leaving >= self.column_count).then_some((leaving, 1.0)));
                return Status::Infeasible(
                    rows.map(|(row, rate)| self.multiple(row, rate * shortfall.signum())).collect(),
                );
            };
            cost += flips.iter().map(|&(variable, step)| self.reduced_costs[variable] * step).sum::<f64>();
            let target = self.values[leaving] + shortfall;
            self.shift(&flips);
            cost += self.reduced_costs[entering.0] * (target - self.values[leaving]) / entering.1;
            self.pivot((leaving, target), entering, rates, &row);
        }
        Status::TooCostly
    }

    /// The basic variable that is furthest out, and how far it must rise.
    fn choose_leaving(&mut self) -> Option<(usize, f64)> {
        let (mut best, mut best_score) = (None, 0.0);
        self.work += self.suspects.len() as u64;
        self.suspects.retain(|&variable| {
            let ((low, high), value) = (self.bounds[variable], self.values[variable]);
            let shortfall = value.max(low).min(high) - value;
            self.is_suspect[variable] = shortfall.abs() > FEASIBLE && self.inverse.is_basic(variable);
            let score = shortfall * shortfall / self.devex_weights[variable];
            if self.is_suspect[variable] && score > best_score {
                (best, best_score) = (Some((variable, shortfall)), score);
            }
            self.is_suspect[variable]
        });
        best
    }

    /// How fast a basic variable moves with each tight row, and with every variable that is not basic.
    fn tableau_row(&mut self, variable: usize) -> (Vec<f64>, Vec<(usize, f64)>) {
        let sum = if variable < self.column_count { vec![(variable, 1.0)] } else { self.lines[variable].clone() };
        self.in_nonbasic_terms(&sum)
    }

    fn in_nonbasic_terms(&mut self, sum: &[(usize, f64)]) -> (Vec<f64>, Vec<(usize, f64)>) {
        let basic = sum.iter().filter_map(|&(column, factor)| Some((self.inverse.place(column)?, factor)));
        let rates = self.inverse.rates_of(basic, &mut self.work);
        sum.iter().for_each(|&(column, factor)| self.scratch.add(column, factor));
        for (&row, &rate) in self.inverse.tight_rows.iter().zip(&rates).filter(|&(_, &rate)| rate != 0.0) {
            self.scratch.add(row, rate);
            self.lines[row].iter().for_each(|&(column, factor)| self.scratch.add(column, -rate * factor));
            self.work += self.lines[row].len() as u64 / 2;
        }
        let mut terms = self.scratch.take();
        self.work += 20 + 2 * terms.len() as u64;
        terms.retain(|term| !self.inverse.is_basic(term.0));
        (rates, terms)
    }

    /// The entering variable with its rate, and the cheaper ones that go to their other bounds first.
    #[expect(clippy::type_complexity, reason = "pairs of a variable and a number are all that there is")]
    fn ratio_test(&self, row: &[(usize, f64)], shortfall: f64) -> Option<((usize, f64), Vec<(usize, f64)>)> {
        let mut candidates = Vec::new();
        for &(variable, rate) in row.iter().filter(|term| term.1.abs() > SMALLEST_PIVOT) {
            let ((low, high), rises) = (self.bounds[variable], rate * shortfall > 0.0);
            let room = if rises { high } else { low } - self.values[variable];
            if low < high && room.abs() > FEASIBLE {
                let ratio = (self.reduced_costs[variable] * room.signum()).max(0.0) / rate.abs();
                candidates.push((ratio, variable, rate, room));
            }
        }
        let (mut flips, mut left) = (Vec::new(), shortfall.abs());
        loop {
            let reach =
                candidates.iter().map(|&(ratio, _, rate, _)| ratio + DUAL_TOLERANCE / rate.abs()).reduce(f64::min)?;
            let nearest = || candidates.iter().filter(|candidate| candidate.0 <= reach);
            left -= nearest().map(|&(_, _, rate, room)| (rate * room).abs()).sum::<f64>();
            if left <= FEASIBLE {
                let &(_, entering, rate, _) = nearest().max_by(|one, other| one.2.abs().total_cmp(&other.2.abs()))?;
                return Some(((entering, rate), flips));
            }
            flips.extend(nearest().map(|&(_, variable, _, room)| (variable, room)));
            candidates.retain(|candidate| candidate.0 > reach);
        }
    }

    /// What moves when these variables, which are not basic, do: the basic columns by place, and all.
    fn consequences(&mut self, moves: &[(usize, f64)]) -> (Vec<f64>, Vec<(usize, f64)>) {
        for &(variable, step) in moves {
            if variable >= self.column_count {
                self.scratch.add(variable, step);
                continue;
            }
            let tight = self.lines[variable].iter().filter(|entry| !self.inverse.is_basic(entry.0));
            tight.for_each(|&(row, factor)| self.scratch.add(row, -factor * step));
        }
        let gaps: Vec<_> =
            self.scratch.take().iter().filter_map(|&(row, gap)| Some((self.inverse.place(row)?, gap))).collect();
        let response = self.inverse.response_to(&gaps, &mut self.work);
        let basic = self.inverse.basic_columns.iter().copied().zip(response.iter().copied());
        let moved = moves.iter().copied().filter(|entry| entry.0 < self.column_count);
        for (column, step) in basic.filter(|entry| entry.1 != 0.0).chain(moved) {
            self.scratch.add(column, step);
            self.lines[column].iter().for_each(|&(row, factor)| self.scratch.add(row, factor * step));
            self.work += 1 + self.lines[column].len() as u64 / 2;
        }
        self.work += 20 + self.scratch.touched.len() as u64;
        (response, self.scratch.take())
    }

    fn shift(&mut self, moves: &[(usize, f64)]) {
        if !moves.is_empty() {
            for (variable, step) in self.consequences(moves).1 {
                self.values[variable] += step;
                self.suspect(variable);
            }
        }
    }

    fn pivot(
        &mut self,
        (leaving, target): (usize, f64),
        (entering, rate): (usize, f64),
        rates: Vec<f64>,
        row: &[(usize, f64)],
    ) {
        let (response, column) = self.consequences(&[(entering, 1.0)]);
        let (step, weight) = ((target - self.values[leaving]) / rate, self.devex_weights[leaving] / (rate * rate));
        for &(variable, speed) in &column {
            self.values[variable] += speed * step;
            self.devex_weights[variable] = self.devex_weights[variable].max(speed * speed * weight);
            self.suspect(variable);
        }
        self.devex_weights[entering] = weight.max(1.0);
        let dual_step = self.reduced_costs[entering] / rate;
        row.iter().for_each(|&(variable, rate)| self.reduced_costs[variable] -= dual_step * rate);
        (self.reduced_costs[entering], self.reduced_costs[leaving]) = (0.0, dual_step);
        self.work += self.inverse.pivot([leaving, entering], rates, &response, rate);
        self.pivots += 1;
        let is_accurate =
            (std::mem::replace(&mut self.values[leaving], target) - target).abs() <= DRIFT * (1.0 + step.abs());
        if !is_accurate {
            self.inverse = Inverse::new(self.column_count, self.values.len());
        }
        if !is_accurate || self.pivots.is_multiple_of(PIVOTS_BETWEEN_REFRESHES) {
            self.refresh();
        }
    }

    /// Computes the reduced costs and the values afresh, since updating them gathers rounding errors.
    fn refresh(&mut self) {
        let costs: Vec<(usize, f64)> = self.costs.iter().copied().enumerate().collect();
        self.reduced_costs.fill(0.0);
        self.devex_weights.fill(1.0);
        for (variable, cost) in self.in_nonbasic_terms(&costs).1 {
            self.reduced_costs[variable] = cost;
        }
        for row in self.column_count..self.values.len() {
            self.values[row] = self.lines[row].iter().map(|&(column, factor)| factor * self.values[column]).sum();
            self.work += 2 + self.lines[row].len() as u64 / 2;
            self.suspect(row);
        }
        let nonbasic = (0..self.values.len()).filter(|&variable| !self.inverse.is_basic(variable));
        let moves: Vec<_> = nonbasic.filter_map(|variable| self.move_to_cheaper_bound(variable)).collect();
        self.shift(&moves);
    }
}
