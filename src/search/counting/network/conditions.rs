//! Gives each condition the form whose state says least: exclusions, a plain sum, a table, or gates.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::gates::Wiring;
use super::{Gate, Input, Literal, Network, Operation, Variable, View};
use crate::compile::Plan;
use crate::constraints::AllDifferent;
use crate::engine::Var;
use crate::model::{Evaluator, Expr, Kind, Model};
use crate::search::counting::meter::{Meter, Metered};

/// The most combinations of values in a condition on two variables that becomes exclusions.
const MOST_PAIRS: usize = 1 << 14;
/// The most operations evaluated for one table.
const MOST_TABLE_STEPS: usize = 1 << 17;
const WORK_PER_EXCLUSION: usize = 40;
const WORK_PER_VALUE: usize = 16;
const WORK_PER_VARIABLE: usize = 50;

struct Reader<'a, 'm> {
    wiring: Wiring<'a, 'm>,
    most_table_steps: usize,
    evaluator: Evaluator,
    /// By variable of the model.
    values: Vec<i64>,
}

impl Network {
    /// The `conditions` from which `plan` was compiled, within the domains that it has left.
    pub fn new(model: &Model, conditions: &[Expr], plan: &Plan, meter: &mut Meter<'_>) -> Metered<Network> {
        Network::with_tables(MOST_TABLE_STEPS, model, conditions, plan, meter)
    }

    pub fn with_tables(
        most_table_steps: usize,
        model: &Model,
        conditions: &[Expr],
        plan: &Plan,
        meter: &mut Meter<'_>,
    ) -> Metered<Network> {
        if plan.engine.is_refuted() {
            return Ok(Network { is_refuted: true, ..Network::default() });
        }
        let network = Network::with_variables(model, plan, meter)?;
        meter.afford(model.variable_count() / 8)?;
        let wiring = Wiring::new(network, &plan.variables, meter);
        let mut reader = Reader {
            wiring,
            most_table_steps,
            evaluator: Evaluator::default(),
            values: vec![0; model.variable_count()],
        };
        for condition in conditions.iter().flat_map(Expr::conjuncts).filter(|condition| !condition.is_implied()) {
            reader.require(&condition)?;
        }
        Ok(reader.wiring.finish())
    }

    fn with_variables(model: &Model, plan: &Plan, meter: &mut Meter<'_>) -> Metered<Network> {
        let (domains, mut network, mut numbers) = (&plan.engine.domains, Network::default(), FxHashMap::default());
        for (&original, &view) in plan.variables.iter().zip(&plan.views) {
            if let Some(value) = domains.value(view) {
                network.views.push(View::Fixed(value));
                continue;
            }
            let variable = *numbers.entry(view.index).or_insert(network.variables.len());
            if variable == network.variables.len() {
                let span = usize::try_from(domains.max(view).abs_diff(domains.min(view))).unwrap_or(usize::MAX);
                meter.afford(span.saturating_mul(WORK_PER_VALUE).saturating_add(WORK_PER_VARIABLE))?;
                let indices = model.declaration_of(original).indices(original);
                network.variables.push(Variable {
                    values: domains.values(Var::plain(view.index)).collect(),
                    is_hidden: true,
                    coordinates: indices.iter().filter_map(|index| index.constant_code().ok()).collect(),
                });
            }
            network.variables[variable].is_hidden &= !model.is_visible(original);
            network.views.push(View::Shifted { variable, offset: view.offset.into() });
        }
        Ok(network)
    }
}

impl Reader<'_, '_> {
    fn require(&mut self, condition: &Expr) -> Metered<()> {
        let scope = self.open_variables(condition)?;
        let network = &self.wiring.network;
        let combinations = scope.iter().map(|&variable| network.size(variable)).fold(1, usize::saturating_mul);
        let is_small = combinations.saturating_mul(condition.size() as usize) <= self.most_table_steps;
        let binds = if scope.len() == 2 && (combinations <= MOST_PAIRS && condition.size() < 64 || is_small) {
            self.exclude_pairs(condition, [scope[0], scope[1]])?
        } else if self.exclude_by_cases(condition)? {
            return Ok(());
        } else {
            self.exclude_repeats(condition)? || self.require_gate(condition, &scope, is_small)?
        };
        if binds {
            let groups = self.neighbourhoods(condition)?;
            let network = &mut self.wiring.network;
            network.neighbourhoods.extend(if groups.is_empty() { vec![scope.clone()] } else { groups });
            network.scopes.push(scope);
        }
        Ok(())
    }

    fn open_variables(&mut self, expr: &Expr) -> Metered<Vec<usize>> {
        let originals = expr.variables();
        self.wiring.meter.spend(originals.len() * WORK_PER_VARIABLE)?;
        let open = originals.into_iter().filter_map(|original| match self.wiring.view_of(original) {
            View::Fixed(_) => None,
            View::Shifted { variable, .. } => Some(variable),
        });
        let mut open: Vec<usize> = open.collect();
        open.sort_unstable();
        open.dedup();
        Ok(open)
    }

    /// What a constraint says of its own structure.
    fn neighbourhoods(&mut self, condition: &Expr) -> Metered<Vec<Vec<usize>>> {
        let Kind::Holds(constraint, arguments) = condition.kind() else { return Ok(Vec::new()) };
        let variables = |group: Vec<usize>| {
            let members = group.iter().filter_map(|&place| arguments.get(place));
            let members = members.map(|member| self.open_variables(member)).collect::<Metered<Vec<_>>>()?;
            Ok(members.concat())
        };
        constraint.neighbourhoods(arguments.len()).into_iter().map(variables).collect()
    }

    /// Whether the condition holds for each combination of values, the last variable varying fastest.
    fn truth_table(&mut self, condition: &Expr, scope: &[usize]) -> Metered<Vec<bool>> {
        let network = &self.wiring.network;
        let mut strides = vec![1; scope.len() + 1];
        (0..scope.len()).rev().for_each(|place| strides[place] = strides[place + 1] * network.size(scope[place]));
        self.wiring.meter.afford(strides[0] * condition.size() as usize * 2)?;
        let views: Vec<_> =
            condition.variables().into_iter().map(|original| (original, self.wiring.view_of(original))).collect();
        let holds = |combination: usize| {
            for &(original, view) in &views {
                self.values[original] = match view {
                    View::Fixed(value) => value,
                    View::Shifted { variable, offset } => {
                        let values = &network.variables[variable].values;
                        let stride = strides[scope.partition_point(|&other| other <= variable)];
                        values[combination / stride % values.len()] + offset
                    }
                };
            }
            self.evaluator.holds(condition, &self.values)
        };
        Ok((0..strides[0]).map(holds).collect())
    }

    /// False if the condition rules nothing out.
    fn exclude_pairs(&mut self, condition: &Expr, [one, other]: [usize; 2]) -> Metered<bool> {
        let (truths, size) = (self.truth_table(condition, &[one, other])?, self.wiring.network.size(other));
        for pair in (0..truths.len()).filter(|&pair| !truths[pair]) {
            self.wiring.meter.spend(WORK_PER_EXCLUSION)?;
            let literals =
                [Literal { variable: one, value: pair / size }, Literal { variable: other, value: pair % size }];
            self.wiring.network.exclusions.push(literals.into());
        }
        Ok(truths.contains(&false))
    }

    /// Where one variable picks among others, as in `p[p[i]] == i`, each of its values may leave a condition
    /// on just one more. False if that is not so.
    fn exclude_by_cases(&mut self, condition: &Expr) -> Metered<bool> {
        let Some(variable) = self.wiring.selector_in(condition)? else { return Ok(false) };
        let (mut exclusions, mut possible) = (Vec::new(), Vec::new());
        for value in 0..self.wiring.network.size(variable) {
            let case = Literal { variable, value };
            let rest = self.wiring.assuming(case, condition)?;
            possible.push(!matches!(rest, Input::Constant(0)));
            match rest {
                Input::Constant(_) => {}
                Input::Gate(_) => return Ok(false),
                Input::Unary(variable, truths) => {
                    self.wiring.meter.afford(truths.len() * WORK_PER_EXCLUSION)?;
                    let refused = (0..truths.len()).filter(|&value| truths[value] == 0);
                    exclusions.extend(refused.map(|value| vec![case, Literal { variable, value }]));
                }
            }
        }
        self.require_table(possible, &[variable])?;
        let mut pairs: Vec<Vec<usize>> = exclusions.iter().map(|pair| vec![variable, pair[1].variable]).collect();
        pairs.dedup();
        let network = &mut self.wiring.network;
        network.exclusions.extend(exclusions);
        network.neighbourhoods.extend_from_slice(&pairs);
        network.scopes.extend(pairs);
        Ok(true)
    }

    /// An all-different excludes the literals that give one result. False for any other condition.
    fn exclude_repeats(&mut self, condition: &Expr) -> Metered<bool> {
        let Kind::Holds(constraint, arguments) = condition.kind() else { return Ok(false) };
        let Some(except) = AllDifferent::exception(&**constraint) else { return Ok(false) };
        let (mut by_result, mut taken) = (BTreeMap::<i64, Vec<Literal>>::new(), Vec::new());
        for input in self.wiring.inputs(arguments)? {
            match input {
                Input::Gate(_) => return Ok(false),
                Input::Constant(result) => taken.push(result),
                Input::Unary(variable, results) => {
                    self.wiring.meter.afford(results.len() * WORK_PER_EXCLUSION)?;
                    for (value, &result) in results.iter().enumerate() {
                        by_result.entry(result).or_default().push(Literal { variable, value });
                    }
                }
            }
        }
        taken.retain(|&result| Some(result) != except);
        by_result.retain(|&result, _| Some(result) != except);
        let mut impossible = Vec::new();
        taken.iter().for_each(|result| impossible.extend(by_result.remove(result).unwrap_or_default()));
        let network = &mut self.wiring.network;
        for mut literals in by_result.into_values() {
            literals.sort_unstable();
            impossible.extend(literals.windows(2).filter(|pair| pair[0] == pair[1]).map(|pair| pair[0]));
            literals.dedup();
            network.exclusions.extend((literals.len() > 1).then_some(literals));
        }
        taken.sort_unstable();
        network.is_refuted |= taken.windows(2).any(|pair| pair[0] == pair[1]);
        for Literal { variable, value } in impossible {
            let truths = (0..self.wiring.network.size(variable)).map(|other| other != value).collect();
            self.require_table(truths, &[variable])?;
        }
        Ok(true)
    }

    /// False if the condition rules nothing out.
    fn require_gate(&mut self, condition: &Expr, scope: &[usize], is_small: bool) -> Metered<bool> {
        match self.wiring.define(condition)? {
            Input::Constant(truth) => {
                self.wiring.network.is_refuted |= truth == 0;
                Ok(false)
            }
            Input::Unary(variable, truths) => {
                self.require_table(truths.iter().map(|&truth| truth != 0).collect(), &[variable])
            }
            Input::Gate(number) => {
                let gate = &mut self.wiring.network.gates[number];
                gate.is_required = true;
                if gate.as_plain_sum().is_some() || !is_small {
                    return Ok(true);
                }
                gate.is_required = false;
                let truths = self.truth_table(condition, scope)?;
                self.require_table(truths, scope)
            }
        }
    }

    fn require_table(&mut self, truths: Vec<bool>, scope: &[usize]) -> Metered<bool> {
        let network = &mut self.wiring.network;
        self.wiring.meter.spend(truths.len() * 4)?;
        network.is_refuted |= !truths.contains(&true);
        let binds = truths.contains(&false);
        let places = |&variable: &usize| Input::Unary(variable, (0..network.size(variable) as i64).collect());
        let inputs = scope.iter().map(places).collect();
        let gate = Gate { operation: Operation::Table(truths), inputs, bounds: (0, 1), is_required: binds };
        network.gates.push(gate);
        Ok(binds)
    }
}
