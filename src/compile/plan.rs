//! The steps of compiling, and their result.

use super::flat::{Flat, atom_in};
use super::flattener::Flattener;
use super::houses::Houses;
use super::job::{Job, Subject};
use super::lanes::{Request, Tables};
use super::objective::Objective;
use super::positions::positions;
use super::shop::Shop;
use super::side_conditions::SideConditions;
use super::tour::Tour;
use super::{advice, cliques, differences, division, indices, relaxation, restrict, sums};
use crate::constraints::Precedence;
use crate::engine::{Atom, Domains, Engine, Limits, Row, Stopped, Var};
use crate::model::{Expr, Phase};

/// Among more conditions than this, side conditions are not looked for: each filter takes kilobytes.
const MOST_SCREENED: usize = 100_000;

/// A compiled job, shared by every search of it.
pub(crate) struct Plan {
    /// At its fixpoint before any decision. Each search starts from a clone.
    pub engine: Engine,
    /// The job's variables, and the engine's variable for each.
    pub variables: Vec<usize>,
    pub views: Vec<Var>,
    /// Which of the job's variables are visible.
    shown: Vec<bool>,
    /// The open variables that tell solutions apart, and the open helpers. All others follow.
    pub visible: Vec<Var>,
    pub hidden: Vec<Var>,
    pub switches: Vec<Atom>,
    pub subjects: Vec<Subject>,
    pub objective: Option<Objective>,
    /// The variables that the objective would have large.
    pub prefer_high: Vec<bool>,
    /// By variable, the value to try first. It may be empty.
    preferred: Vec<Option<i64>>,
    pub phases: Vec<Phase<Var>>,
    /// Whether the phases are only advice, which search may leave.
    pub is_free: bool,
    /// Linear constraints that every solution meets.
    pub relaxation: Vec<Row>,
    /// With an objective, the differences among the constraints.
    pub precedences: Vec<Precedence>,
    pub lanes: Option<Tables>,
    pub tour: Option<Tour>,
    pub shop: Option<Shop>,
}

/// A job in terms of the engine's variables.
struct Flattening {
    flat: Flat,
    views: Vec<Var>,
    side_conditions: SideConditions,
    switches: Vec<Atom>,
    subjects: Vec<Subject>,
    objective: Option<Var>,
    phases: Vec<Phase<Var>>,
}

impl Job<'_> {
    /// Flattens the job, strengthens that, builds the engine, orders the variables, and tries the dense kernel.
    pub fn compile(self, limits: &Limits) -> Result<Plan, Stopped> {
        let Flattening { mut flat, views, side_conditions, switches, subjects, objective, phases } =
            self.flatten(limits)?;
        let view_of = |variable: usize| views[self.place_of(variable)];
        cliques::find_all_differents(&mut flat, limits)?;
        differences::settle(&mut flat, limits)?;
        sums::strengthen(&mut flat, limits)?;
        flat.parts.filters = side_conditions.into_filters(&flat.parts.groups, &flat.domains);
        division::combine_remainders(&mut flat);

        let objective = objective.map(|variable| Objective::new(variable, &flat));
        let tour = objective.as_ref().and_then(|objective| Tour::find(&flat, objective));
        let mut relaxation = relaxation::rows(&mut flat, objective.is_some());
        relaxation.extend(indices::channel(&mut flat));
        let precedences = if objective.is_some() { flat.parts.precedences() } else { Vec::new() };
        let mut prefer_high = vec![false; flat.domains.variable_count()];
        for &(factor, variable) in objective.iter().flat_map(|objective| &objective.terms) {
            prefer_high[variable.slot()] = factor < 0;
        }
        let engine = flat.parts.engine(flat.domains, flat.implied, flat.redundant, limits)?;
        let shop = objective.as_ref().map_or(Ok(None), |objective| Shop::find(&precedences, objective, &engine))?;

        let [mut visible, mut hidden] = self.open_variables(&views, &engine.domains);
        let declared_visible = visible.len();
        if !hidden.is_empty() && !flat.parts.filters.is_empty() {
            let houses = Houses::new(&flat.parts.groups, &engine.domains);
            let mut positions = positions(&self, &view_of, &houses, &engine.domains);
            positions.sort_unstable();
            visible.extend(hidden.extract_if(.., |helper| positions.binary_search(helper).is_ok()));
        }
        advice::heaviest_first(&mut visible, &flat.parts.linears, engine.domains.variable_count());
        let mut preferred = Vec::new();
        for &(variable, value) in &self.start {
            let view = views[self.place_of(variable)];
            preferred.resize(engine.domains.variable_count(), None);
            preferred[view.slot()] = Some(view.inward(value));
        }

        let is_advised = !phases.is_empty() && !self.is_free || !preferred.is_empty();
        let fits_kernel = self.dense && switches.is_empty() && objective.is_none() && !is_advised;
        let assumed: Vec<Var> =
            subjects.iter().flat_map(|subject| [subject.value, subject.defined.variable()]).collect();
        let request = Request {
            visible: &visible,
            hidden: &hidden,
            positions: visible.len() - declared_visible,
            assumed: &assumed,
            engine: &engine,
        };
        let lanes = if fits_kernel { request.tables(flat.parts, &self, &view_of)? } else { None };
        let shown = self.variables.iter().map(|&variable| self.model.is_visible(variable)).collect();
        Ok(Plan {
            engine,
            shown,
            variables: self.variables,
            views,
            visible,
            hidden,
            switches,
            subjects,
            objective,
            prefer_high,
            preferred,
            phases,
            is_free: self.is_free,
            relaxation,
            precedences,
            tour,
            shop,
            lanes,
        })
    }

    fn flatten(&self, limits: &Limits) -> Result<Flattening, Stopped> {
        let (flat, views, mut remaining) = restrict::declare_variables(self, limits)?;
        let view_of = |variable: usize| views[self.place_of(variable)];
        // An optimiser gains more from the flattened conditions, which it can relax and learn from.
        let side_conditions = match self.cost {
            Some(_) => SideConditions::default(),
            None if remaining.len() > MOST_SCREENED => SideConditions::default(),
            None => SideConditions::take_from(&mut remaining, &view_of, &flat.domains, limits)?,
        };
        let mut flattener = Flattener::new(self, flat, &views, limits);
        let switches: Vec<Atom> = self.switched.iter().map(|_| flattener.flat.new_boolean()).collect();
        let switched = self
            .switched
            .iter()
            .zip(&switches)
            .flat_map(|(group, &switch)| group.iter().map(move |part| (part, switch)));
        for (condition, guard) in remaining.into_iter().map(|condition| (condition, Atom::TRUE)).chain(switched) {
            flattener.enforce(condition, true, guard)?;
        }
        let subjects = self.subjects.iter().map(|subject| flattener.subject(subject)).collect::<Result<_, _>>()?;
        let objective = self.cost.as_ref().map(|goal| flattener.variable(goal)).transpose()?;
        let mut phases = Vec::new();
        let is_whole = self.variables.len() == self.model.variable_count();
        for phase in if is_whole { &self.model.phases[..] } else { &[] } {
            let variables =
                phase.variables.iter().map(|variable| flattener.variable(variable)).collect::<Result<_, _>>()?;
            phases.push(Phase { variables, order: phase.order, values: phase.values });
        }
        Ok(Flattening { flat: flattener.finish(), views, side_conditions, switches, subjects, objective, phases })
    }

    /// Each open variable once: the visible ones, and the hidden ones that are no alias of those.
    fn open_variables(&self, views: &[Var], domains: &Domains) -> [Vec<Var>; 2] {
        let mut listed = vec![false; domains.variable_count()];
        [true, false].map(|visible| {
            let wanted =
                self.variables.iter().zip(views).filter(|&(&variable, _)| self.model.is_visible(variable) == visible);
            let open = wanted.map(|(_, view)| Var::plain(view.index)).filter(|&variable| !domains.is_fixed(variable));
            open.filter(|variable| !std::mem::replace(&mut listed[variable.slot()], true)).collect()
        })
    }
}

impl Plan {
    /// The solution that some domains hold: a value for each of the job's variables.
    pub fn read(&self, domains: &Domains, values: &mut Vec<i64>) {
        values.clear();
        values.extend(self.views.iter().map(|&view| domains.min(view)));
    }

    /// The objective's value in the solution that some domains hold.
    pub fn cost(&self, domains: &Domains) -> i64 {
        self.objective.as_ref().map_or(0, |objective| domains.min(objective.variable))
    }

    /// The value to try first for a variable, if the job names one.
    #[inline]
    pub fn preferred(&self, variable: Var) -> Option<i64> {
        self.preferred.get(variable.slot()).copied()?.map(|value| value.saturating_add(variable.offset.into()))
    }

    pub fn has_start(&self) -> bool {
        !self.preferred.is_empty()
    }

    /// The atom for a condition on one variable of a whole model, if one atom can say it.
    pub fn atom_of(&self, condition: &Expr) -> Option<Atom> {
        let (operand, set) = condition.as_membership();
        atom_in(&self.engine.domains, self.views[operand.as_variable()?], &set)
    }

    /// A solution with 0 for every hidden variable.
    pub fn visible_part(&self, values: &[i64]) -> Vec<i64> {
        values.iter().zip(&self.shown).map(|(&value, &shown)| if shown { value } else { 0 }).collect()
    }

    pub fn same_solution(&self, one: &[i64], other: &[i64]) -> bool {
        one.iter().zip(other).zip(&self.shown).all(|((one, other), &shown)| one == other || !shown)
    }

    /// The clause that every solution but this one satisfies.
    pub fn differs_from(&self, values: &[i64]) -> Vec<Atom> {
        let visible = self.views.iter().zip(values).zip(&self.shown).filter(|(_, shown)| **shown);
        visible.map(|((&view, &value), _)| !self.engine.domains.equal(view, value)).collect()
    }

    /// Appends the assumptions under which a subject has this value.
    #[inline]
    pub fn assume(&self, subject: Subject, value: i64, assumptions: &mut Vec<Atom>) {
        assumptions.extend((subject.defined != Atom::TRUE).then_some(subject.defined));
        assumptions.push(self.engine.domains.equal(subject.value, value));
    }
}
