//! Turns expressions into variables, atoms and primitive constraints.
//!
//! Every variable made here is a total function of the model's variables, and propagation fixes it
//! once they are fixed. So it neither adds solutions nor takes any away.

use std::any::Any;
use std::sync::Arc;

use super::decomposition::Decomposition;
use super::flat::Flat;
use super::flattener::{Flattened, Flattener, Meaning};
use super::job::{Job, Subject};
use crate::constraints::{Circuit, Element, Enforced, Islands, Redundant, Table};
use crate::engine::{Atom, Limits, Piece, Var, simplify_clause};
use crate::model::{Constraint, Expr, Function, Interval, Kind, with_stack};

impl<'a> Flattener<'a> {
    pub fn new(job: &'a Job<'a>, flat: Flat, views: &'a [Var], limits: &'a Limits) -> Flattener<'a> {
        let (shared, tabulator, implicates, variables, atoms, enforced) = Default::default();
        Flattener { flat, job, views, shared, tabulator, implicates, variables, atoms, enforced, limits, steps: 0 }
    }

    /// Frees the tables of shared parts, before the engine takes its own memory.
    pub fn finish(self) -> Flat {
        self.flat
    }

    fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Flattened<T>) -> Flattened<T> {
        self.steps = self.steps.wrapping_add(1);
        if self.steps.is_multiple_of(32) {
            self.limits.check()?;
        }
        with_stack(|| work(self))
    }

    pub fn view_of(&self, variable: usize) -> Var {
        self.views[self.job.place_of(variable)]
    }

    /// The variable with this meaning; `define` makes it if there is none yet.
    pub fn share(&mut self, meaning: Meaning, define: impl FnOnce(&mut Self, &Meaning) -> Var) -> Var {
        self.shared.get(&meaning).copied().unwrap_or_else(|| {
            let variable = define(self, &meaning);
            self.shared.insert(meaning, variable);
            variable
        })
    }

    /// Like `share`, for a Boolean that `define` ties to its meaning.
    pub fn share_boolean(&mut self, meaning: Meaning, define: impl FnOnce(&mut Self, Atom)) -> Atom {
        let variable = self.share(meaning, |this, _| {
            let truth = this.flat.new_boolean();
            define(this, truth);
            truth.variable()
        });
        self.flat.domains.equal(variable, 1)
    }

    pub fn subject(&mut self, expr: &Expr) -> Flattened<Subject> {
        let defined = expr.condition().map_or(Ok(Atom::TRUE), |condition| self.atom(condition))?;
        Ok(Subject { value: self.variable(expr)?, defined })
    }

    /// `guard -> expr == wanted`
    pub fn enforce(&mut self, expr: &Expr, wanted: bool, guard: Atom) -> Flattened<()> {
        let guard = if self.flat.domains.is_true(guard) { Atom::TRUE } else { guard };
        if self.flat.domains.is_false(guard) {
            return Ok(());
        }
        self.step(|this| match (expr.kind(), wanted) {
            (Kind::Not(inner), _) => this.enforce(inner, !wanted, guard),
            (Kind::All(parts), true) | (Kind::Any(parts), false) => {
                if !this.enforced.insert((expr.address(), wanted, guard)) {
                    return Ok(());
                }
                parts.iter().try_for_each(|part| this.enforce(part, wanted, guard))
            }
            (Kind::Holds(_, arguments), true) if guard == Atom::TRUE && expr.as_all_different().is_some() => {
                let members = this.variables(arguments)?;
                this.flat.add_group(members);
                Ok(())
            }
            (Kind::Member(operand, set), _) => match expr.without_absolute() {
                Some((inner, set)) => {
                    this.enforce_comparison(inner, &if wanted { set } else { set.complement() }, guard)
                }
                None if this.tabulate(expr, wanted, guard) => Ok(()),
                None => this.enforce_comparison(operand, &if wanted { set.clone() } else { set.complement() }, guard),
            },
            _ if this.tabulate(expr, wanted, guard) => Ok(()),
            (Kind::All(parts) | Kind::Any(parts), _) => this.enforce_one_of(parts, wanted, guard),
            (Kind::Holds(constraint, arguments), _) => {
                let arguments = this.variables(arguments)?;
                this.enforce_constraint(constraint, arguments, wanted, guard);
                Ok(())
            }
            _ => this.atom(expr).map(|atom| this.flat.add_clause([!guard, atom.signed(wanted)])),
        })
    }

    /// With only one other way out, the largest part needs no Boolean of its own.
    fn enforce_one_of(&mut self, parts: &[Expr], wanted: bool, guard: Atom) -> Flattened<()> {
        let largest = (0..parts.len()).max_by_key(|&place| parts[place].size()).unwrap_or(0);
        let mut clause = vec![!guard];
        for (_, part) in parts.iter().enumerate().filter(|&(place, _)| place != largest) {
            clause.push(self.atom(part)?.signed(wanted));
        }
        let Some(mut clause) = simplify_clause(clause, &self.flat.domains) else { return Ok(()) };
        if clause.len() <= 1 && !self.atoms.contains_key(&parts[largest].address()) {
            return self.enforce(&parts[largest], wanted, !clause.pop().unwrap_or(Atom::FALSE));
        }
        clause.push(self.atom(&parts[largest])?.signed(wanted));
        self.flat.add_clause(clause);
        Ok(())
    }

    fn enforce_constraint(&mut self, constraint: &Arc<dyn Constraint>, arguments: Vec<Var>, wanted: bool, guard: Atom) {
        let enforced = Enforced::new(Arc::clone(constraint), arguments.clone(), wanted, guard, &self.flat.domains);
        let kind = &**constraint as &dyn Any;
        if kind.is::<Redundant>() {
            let check = enforced.check_alone();
            self.flat.redundant.extend(enforced.prunes().then(|| Piece::optional(Box::new(enforced))));
            return self.flat.add_propagator(Box::new(check));
        }
        if wanted && let Some(islands) = kind.downcast_ref::<Islands>() {
            islands.decompose(&arguments, &mut Decomposition { flat: &mut self.flat, guard });
            // An open guard still needs `enforced`, whose check refutes it.
            if guard == Atom::TRUE {
                return;
            }
        }
        if kind.is::<Circuit>() && wanted && guard == Atom::TRUE {
            self.flat.circuits.push(arguments.clone());
        }
        // Clauses are quicker than a table of pairs, and they can be relaxed.
        let is_relation =
            kind.is::<Table>() && arguments.len() == 2 && arguments.iter().all(|&own| self.flat.is_narrow(own));
        let keeps_propagator = enforced.prunes() && !is_relation;
        if keeps_propagator || !self.tabulate_check(&arguments, guard, |values| constraint.check(values) == wanted) {
            self.flat.add_propagator(Box::new(enforced));
        }
    }

    /// An atom that is true exactly where a condition is.
    pub fn atom(&mut self, expr: &Expr) -> Flattened<Atom> {
        if let Kind::Not(inner) = expr.kind() {
            return self.atom(inner).map(|atom| !atom);
        }
        if !expr.is_boolean() || expr.kind().operands().is_empty() {
            return self.variable(expr).map(|variable| self.flat.domains.equal(variable, 1));
        }
        if let Some((atom, _)) = self.atoms.get(&expr.address()) {
            return Ok(*atom);
        }
        let atom = self.step(|this| this.tabulate_atom(expr).map_or_else(|| this.define_atom(expr), Ok))?;
        self.atoms.insert(expr.address(), (atom, expr.clone()));
        Ok(atom)
    }

    fn define_atom(&mut self, expr: &Expr) -> Flattened<Atom> {
        match expr.kind() {
            Kind::Member(operand, set) => match expr.without_absolute() {
                Some((inner, set)) => self.comparison_atom(inner, &set),
                None => self.comparison_atom(operand, set),
            },
            Kind::Holds(constraint, arguments) => {
                let (arguments, truth) = (self.variables(arguments)?, self.flat.new_boolean());
                self.enforce_constraint(constraint, arguments.clone(), true, truth);
                self.enforce_constraint(constraint, arguments, false, !truth);
                Ok(truth)
            }
            kind => {
                let any = matches!(kind, Kind::Any(_));
                let parts =
                    kind.operands().iter().map(|part| Ok(self.atom(part)?.signed(any))).collect::<Flattened<_>>()?;
                Ok(self.disjunction(parts).signed(any))
            }
        }
    }

    fn disjunction(&mut self, parts: Vec<Atom>) -> Atom {
        let Some(parts) = simplify_clause(parts, &self.flat.domains) else { return Atom::TRUE };
        if parts.len() <= 1 {
            return parts.first().copied().unwrap_or(Atom::FALSE);
        }
        self.share_boolean(Meaning::Disjunction(parts.clone()), |this, truth| {
            parts.iter().for_each(|&part| this.flat.add_clause([!part, truth]));
            this.flat.add_clause([&parts[..], &[!truth]].concat());
        })
    }

    fn variables(&mut self, exprs: &[Expr]) -> Flattened<Vec<Var>> {
        exprs.iter().map(|expr| self.variable(expr)).collect()
    }

    /// A variable that equals an expression.
    pub fn variable(&mut self, expr: &Expr) -> Flattened<Var> {
        let variable = match expr.kind() {
            Kind::Constant(value) => return Ok(self.flat.constant(*value)),
            Kind::Variable(variable) => return Ok(self.view_of(*variable as usize)),
            _ if self.has_variable(expr) => return Ok(self.variables[&expr.address()].0),
            Kind::Apply(function, arguments) => return self.apply(expr, function, arguments, None),
            _ => self.step(|this| this.form(expr).map(|form| this.variable_of_form(form)))?,
        };
        self.variables.insert(expr.address(), (variable, expr.clone()));
        Ok(variable)
    }

    pub fn has_variable(&self, expr: &Expr) -> bool {
        self.variables.contains_key(&expr.address())
    }

    /// The variable for a function's value. If none exists yet, `offered` becomes it.
    pub fn apply(
        &mut self,
        expr: &Expr,
        function: &Arc<dyn Function>,
        arguments: &[Expr],
        offered: Option<Var>,
    ) -> Flattened<Var> {
        let arguments = self.step(|this| this.variables(arguments))?;
        let define = |this: &mut Self| {
            let intervals: Vec<Interval> = arguments.iter().map(|&argument| this.flat.bounds(argument)).collect();
            let ((low, high), (least, most)) = (function.bounds(&intervals), expr.bounds());
            let result = offered.unwrap_or_else(|| {
                this.flat.new_variable((low.max(least.into()) as i64, high.min(most.into()) as i64))
            });
            if this.job.cost.is_some() && !this.flat.is_too_large_to_relax() {
                this.flat.rows.extend(function.relax(&arguments, result, &this.flat.domains));
                if (&**function as &dyn Any).is::<Element>() {
                    this.flat.lookups.push((result, arguments.clone()));
                }
            }
            if !this.tabulate_function(&**function, &arguments, result) {
                this.flat.add_propagator(Arc::clone(function).propagator(&arguments, result));
            }
            result
        };
        let result = match (self.divide(&**function, &arguments), function.variant()) {
            (Some(result), _) => result,
            (None, Some(variant)) => self
                .share(Meaning::Call((&**function as &dyn Any).type_id(), variant, arguments.clone()), |this, _| {
                    define(this)
                }),
            (None, None) => define(self),
        };
        self.variables.insert(expr.address(), (result, expr.clone()));
        Ok(result)
    }
}
