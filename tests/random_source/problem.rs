//! A problem's source, its solutions by brute force, and the comparison of every search with those.

use std::collections::BTreeSet;

use csp::{Loader, Model, Registry, Search, Solution, Solver};

use crate::term::Term;

#[derive(Default)]
pub struct Problem {
    pub domains: Vec<Vec<i64>>,
    /// How many of the last variables are hidden.
    pub hidden: usize,
    /// Each with the last variable that it mentions.
    constraints: Vec<(Term, usize)>,
    /// Pairs of variables that an all-different covers, which let brute force fail early.
    apart: Vec<[usize; 2]>,
    /// `true` maximizes.
    pub objective: Option<(bool, Term)>,
}

type Assignments = BTreeSet<Vec<i64>>;

impl Problem {
    pub fn variable(&mut self, domain: impl IntoIterator<Item = i64>) -> Term {
        self.domains.push(domain.into_iter().collect());
        Term::variable(self.domains.len() - 1)
    }

    pub fn require(&mut self, condition: Term) {
        let numbers = condition.text.split('x').skip(1);
        let last =
            numbers.filter_map(|rest| rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()).max();
        self.constraints.push((condition, last.unwrap_or(0)));
    }

    /// An all-different on the variables with these numbers.
    pub fn require_different(&mut self, numbers: &[usize]) {
        self.require(Term::all_different(&numbers.iter().copied().map(Term::variable).collect::<Vec<_>>()));
        for &one in numbers {
            self.apart.extend(numbers.iter().filter(|&&other| other < one).map(|&other| [other, one]));
        }
    }

    pub fn source(&self) -> String {
        let mut lines = Vec::new();
        for (number, domain) in self.domains.iter().enumerate() {
            let hidden = if number < self.domains.len() - self.hidden { "" } else { "hidden " };
            lines.push(match (domain[0], domain[domain.len() - 1]) {
                (low, high) if high - low + 1 == domain.len() as i64 => {
                    format!("{hidden}var x{number} in {low}..{high}")
                }
                _ => format!("{hidden}var x{number} in {domain:?}"),
            });
        }
        lines.extend(self.constraints.iter().map(|(condition, _)| condition.text.clone()));
        if let Some((maximize, term)) = &self.objective {
            lines.push(format!("{} {}", if *maximize { "maximize" } else { "minimize" }, term.text));
        }
        lines.join("\n")
    }

    fn extend(&self, values: &mut Vec<i64>, found: &mut Assignments) {
        let depth = values.len();
        let Some(domain) = self.domains.get(depth) else {
            found.insert(values.clone());
            return;
        };
        for &value in domain {
            values.push(value);
            if self.apart.iter().all(|&[earlier, last]| last != depth || values[earlier] != value)
                && self.constraints.iter().all(|(condition, last)| *last != depth || condition.holds(values))
            {
                self.extend(values, found);
            }
            values.pop();
        }
    }

    /// Panics unless every search agrees with brute force. Returns the number of solutions, or
    /// `None` if the source was refused because it could overflow.
    pub fn check(&self, seed: u64, searches: &[Search]) -> Option<usize> {
        let model = match Loader::new(&Registry::standard()).text(&self.source()) {
            Ok(model) => model,
            Err(error) if error.to_string().contains("range of 64-bit") => return None,
            Err(error) => panic!("refused: {error}"),
        };
        let mut complete = Assignments::new();
        self.extend(&mut Vec::new(), &mut complete);
        let shown = self.domains.len() - self.hidden;
        let visible: Assignments = complete.iter().map(|values| values[..shown].to_vec()).collect();
        let optimum = self.objective.as_ref().and_then(|(maximize, term)| {
            let values = complete.iter().filter_map(|values| term.value(values));
            if *maximize { values.max() } else { values.min() }
        });
        let read = |solution: Solution| values_of(&model, &solution, self.domains.len());
        for (&search, (threads, random)) in
            searches.iter().flat_map(|search| [(search, (1, false)), (search, (3, seed.is_multiple_of(2)))])
        {
            let context = format!("{search:?}, {threads} threads, random: {random}");
            let solver = Solver::new(&model).search(search).threads(threads);
            let solver = if random { solver.random(seed) } else { solver };
            assert_eq!(solver.count().expect(&context).exact(), Some(visible.len() as u128), "count, {context}");
            let best = solver.solve().expect(&context);
            assert_eq!(best.as_ref().and_then(Solution::objective), optimum, "optimum, {context}");
            assert_eq!(best.is_some(), !complete.is_empty(), "solvability, {context}");
            assert!(best.is_none_or(|solution| complete.contains(&read(solution))), "solution, {context}");
            if self.objective.is_none() {
                let found = solver.solutions().map(|solution| read(solution.expect(&context))[..shown].to_vec());
                let mut found: Vec<_> = found.collect();
                found.sort();
                assert!(found.iter().eq(&visible), "solutions, {context}: {} for {}", found.len(), visible.len());
            }
        }
        Some(visible.len())
    }
}

fn values_of(model: &Model, solution: &Solution, count: usize) -> Vec<i64> {
    (0..count).map(|number| solution[&model.variables(&format!("x{number}")).unwrap()[0]]).collect()
}
