//! Follows the `generate` statements of a program, after its files have run as far as the stage needs.

use super::observer::Observer;
use super::scope::Meaning;
use super::state::{Following, Lowering, Options};
use crate::diagnostic::{Error, Result, Span};
use crate::lang::program::Program;
use crate::lang::recipe::{Followed, Reveal, Run, Stage, cells_in, generate_statements, has_statement};
use crate::lang::syntax::{Assignment, Block, Expression, Generate, Name, Pattern, Statement, StatementKind, Template};
use crate::model::{Array, Registry, Value};

pub(in crate::lang) fn follow<'p>(
    program: &'p Program,
    registry: &'p Registry,
    options: Options<'p>,
    mut run: Run<'p>,
) -> Result<Followed> {
    if matches!(run.stage, Stage::Layout | Stage::Clues(_)) {
        run.dice.begin(run.stage != Stage::Layout);
    }
    let mut lowering = Lowering::new(program, registry, options);
    let (statement, target, written, reveals, flaws, complaint, met_pending) = Default::default();
    lowering.following = Some(Following { run, statement, target, written, reveals, flaws, complaint, met_pending });
    let outcome = lowering.program().and_then(|()| lowering.run_recipes());
    let Following { run, reveals, flaws, complaint, .. } = lowering.following.take().expect("it was set above");
    Ok(Followed { model: lowering.finish(outcome)?, values: run.values, dice: run.dice, reveals, flaws, complaint })
}

/// Whether a statement of the rules, or of the first block of a recipe, has anything to do at a stage.
fn is_due(kind: &StatementKind, stage: Stage<'_>, is_in_recipe: bool) -> bool {
    use StatementKind::*;
    match (kind, stage) {
        (Param(_) | Let { .. } | Def(_) | Enum(..) | EnumOf(..) | Var { .. } | Use(_), _) => true,
        (_, Stage::Layout) => is_in_recipe && has_statement(kind, |kind| matches!(kind, Assign(_) | Require(..))),
        (_, Stage::Clues(_)) => has_statement(kind, |kind| matches!(kind, Var { .. })),
        _ if is_in_recipe => has_statement(kind, |kind| matches!(kind, Constraint(_) | Prefer(_) | Var { .. })),
        (Show(..) | Prefer(_) | Objective { .. }, _) => false,
        _ => true,
    }
}

impl<'p> Lowering<'p> {
    pub(super) fn progress(&mut self) -> &mut Following<'p> {
        self.following.as_mut().expect("a recipe is being followed")
    }

    fn run_recipes(&mut self) -> Result<()> {
        let Some(library) = self.program.generating else { return Ok(()) };
        if matches!(self.progress().run.stage, Stage::Survey | Stage::Measure | Stage::Rules) {
            return Ok(());
        }
        self.file(library)?;
        let program = self.program;
        for (file, contents) in program.files.iter().enumerate() {
            for generate in generate_statements(contents) {
                let outer = self.scopes.enter_file(file);
                self.scopes.import(library, false);
                self.blocks += 1;
                self.recipe(generate)?;
                self.blocks -= 1;
                self.scopes.release(outer);
                self.observer = None;
            }
        }
        Ok(())
    }

    fn recipe(&mut self, generate: &'p Generate) -> Result<()> {
        let Run { stage, size: (rows, columns), .. } = self.progress().run;
        let [rows, columns] = [rows, columns].map(|length| Value::Integer(length as i64));
        self.declare_parts(stage == Stage::Layout)?;
        if let Some(pattern) = &generate.size_names {
            _ = self.scopes.enter_block();
            self.bind(pattern, if generate.is_square { rows } else { Value::tuple(vec![rows, columns]) })?;
        }
        self.steps(&generate.layout)?;
        if let Stage::Clues(solution) = stage {
            self.observer = Some(Observer::new(solution.into()));
            self.declare_parts(true)?;
            self.steps(&generate.clues)?;
        }
        Ok(())
    }

    /// Opens a block in which the parts have their names, even where the rules must wait for them.
    fn declare_parts(&mut self, are_known: bool) -> Result<()> {
        _ = self.scopes.enter_block();
        let (program, parts) = (self.program, self.progress().run.parts);
        for name in program.parameters([program.main()]) {
            if parts.iter().any(|part| part.name == name.text()) {
                let place = self.parameters[&name.span.identity()];
                let meaning = if are_known { Meaning::Parameter(place) } else { self.parameter_meaning(place) };
                self.scopes.declare(name, meaning)?;
            }
        }
        Ok(())
    }

    /// What a statement sets can be read from the next one on.
    fn steps(&mut self, block: &'p Block) -> Result<()> {
        _ = self.scopes.enter_block();
        for statement in block {
            self.progress().statement = Some(&statement.span);
            self.statement(statement)?;
            if has_statement(&statement.kind, |kind| matches!(kind, StatementKind::Assign(_))) {
                self.commit();
            }
        }
        self.progress().statement = None;
        Ok(())
    }

    pub(super) fn parameter_meaning(&self, place: usize) -> Meaning<'p> {
        let parameter = &self.model.parameters[place];
        let (Some(Following { run, .. }), false) = (&self.following, self.is_drafting()) else {
            return Meaning::Parameter(place);
        };
        let part = run.parts.iter().find(|part| part.name == parameter.name.text());
        match (part, run.stage) {
            (Some(_), Stage::Layout | Stage::Measure) => Meaning::Pending(None),
            (Some(part), Stage::Draw | Stage::Clues(_)) if part.is_derived && parameter.value.is_all_blank() => {
                Meaning::Pending(Some(parameter.value.clone()))
            }
            _ => Meaning::Parameter(place),
        }
    }

    pub(super) fn pending(&mut self, name: &Span) -> Error {
        self.progress().met_pending = true;
        Error::new(format!("`{}` is not known at this stage of generating", name.text()))
            .at(name)
            .with_help("a layout cannot read variables, and the rules cannot read what is set after `then`")
    }

    /// Runs a statement if the stage needs it. One of the rules that reads what is pending is passed over.
    pub(super) fn run_if_due(&mut self, statement: &'p Statement) -> Result<()> {
        let (kind, has_solution) = (&statement.kind, self.observer.is_some());
        let Following { run: Run { stage, .. }, statement: outer, .. } = *self.progress();
        match kind {
            _ if !has_solution && !is_due(kind, stage, outer.is_some()) => return Ok(()),
            StatementKind::Var { .. } if stage == Stage::Layout => return self.declare_pending(kind),
            StatementKind::Require(condition, message) if outer.is_some() => {
                return self.note_flaw_unless(condition, message.as_ref());
            }
            _ => {}
        }
        let progress = self.progress();
        (progress.met_pending, progress.statement) = (false, outer.and(Some(&statement.span)));
        let may_wait = outer.is_none() || matches!(kind, StatementKind::Let { .. }) && !has_solution;
        let outcome = if may_wait { self.attempt_rule(statement, stage) } else { self.run(statement) };
        self.progress().statement = outer;
        outcome
    }

    fn attempt_rule(&mut self, statement: &'p Statement, stage: Stage<'_>) -> Result<()> {
        let (mark, rounds, calls) = (self.scopes.mark(), self.rounds.len(), self.calls);
        let Err(error) = self.run(statement) else { return Ok(()) };
        let is_excused = self.progress().met_pending || matches!(stage, Stage::Survey | Stage::Measure);
        if !is_excused || error.stopped().is_some() || matches!(statement.kind, StatementKind::Use(_)) {
            return Err(error);
        }
        if matches!(statement.kind, StatementKind::Param(_)) && !self.progress().met_pending {
            return Err(error);
        }
        self.scopes.release(mark);
        self.rounds.truncate(rounds);
        self.calls = calls;
        self.declare_pending(&statement.kind)
    }

    fn declare_pending(&mut self, kind: &'p StatementKind) -> Result<()> {
        let names = match kind {
            StatementKind::Param(param) => vec![&param.name],
            StatementKind::Let { pattern, .. } => names_in(pattern),
            StatementKind::EnumOf(name, _) => vec![name],
            StatementKind::Var { declarators, .. } => declarators.iter().map(|(name, _)| name).collect(),
            _ => Vec::new(),
        };
        names.into_iter().try_for_each(|name| self.scopes.declare(name, Meaning::Pending(None)))
    }

    /// A `require` that fails marks the cells of the innermost loop that has any. Before any random choice, it is an error.
    fn note_flaw_unless(&mut self, condition: &'p Expression, message: Option<&'p Template>) -> Result<()> {
        if self.constant_truth(condition)? {
            return Ok(());
        }
        let Run { stage, dice, .. } = &self.progress().run;
        if *stage == Stage::Layout && !dice.has_choices(false) {
            return self.require(condition, message);
        }
        let cells = self.rounds.iter().rev().map(|round| cells_in(&round.value)).find(|cells| !cells.is_empty());
        self.progress().flaws.push(cells.unwrap_or_default());
        if self.progress().complaint.is_none() {
            let rounds = std::mem::take(&mut self.rounds);
            self.progress().complaint = self.require(condition, message).err();
            self.rounds = rounds;
        }
        Ok(())
    }

    pub(super) fn assign(&mut self, Assignment { name, subscripts, value, reveals }: &'p Assignment) -> Result<()> {
        let Some(Following { run, statement: Some(_), .. }) = &self.following else {
            return Err(Error::new("`reveal`, and a `set` of one entry, can stand only inside `generate`"));
        };
        let number = run.parts.iter().position(|part| part.name == name.text()).expect("each name is a part");
        let (is_chosen, before) = (run.parts[number].is_chosen, run.values[number].array().ok());
        let is_list = before.as_ref().is_some_and(|list| list.axes.len() == 1) && subscripts.is_empty();
        // What a setter chose can only gain detail, as a wall gains its number.
        let adds_detail = if *reveals { !is_list } else { self.observer.is_some() && !subscripts.is_empty() };
        if is_chosen && !adds_detail {
            return Ok(());
        }
        self.progress().target = subscripts.is_empty().then_some(number);
        let written = self.constant(value)?.map_entries(&mut token)?;
        self.progress().target = None;
        let entries = match (&subscripts[..], &before) {
            ([], _) if !reveals => return self.replace(number, written),
            ([], Some(list)) if list.items.is_empty() => {
                written.array()?.items.iter().map(|item| (None, item.clone())).collect()
            }
            ([], Some(before)) => {
                let entries = written.rectangular().ok().filter(|entries| entries.lengths() == before.lengths());
                let entries = entries.ok_or_else(|| written.mismatch(&before.shape()).at(&value.span))?;
                (0..).map(Some).zip(entries.items.iter().cloned()).collect()
            }
            (_, Some(before)) => vec![(Some(self.place_in(before, name, subscripts)?), written)],
            (_, None) => return Err(Error::new(format!("`{}` has no entries", name.text())).at(&name.span)),
        };
        let progress = self.progress();
        for (place, value) in entries {
            match place {
                Some(place) if is_chosen && !reveals && before.iter().any(|own| own.items[place].is_blank()) => {}
                Some(place) if !reveals => progress.written.push((number, place, value)),
                _ if value.is_blank() => {}
                _ => progress.reveals.push(Reveal { part: number, place, value }),
            }
        }
        Ok(())
    }

    fn place_in(&mut self, array: &Array, name: &Name, subscripts: &'p [Option<Expression>]) -> Result<usize> {
        let mut indices = Vec::new();
        for subscript in subscripts.iter().flatten() {
            match self.constant(subscript)? {
                Value::Tuple(position) => indices.extend(position.items.iter().cloned()),
                index => indices.push(index),
            }
        }
        array.place(indices.iter()).ok_or_else(|| {
            let (place, name) = (Value::list(indices.clone()), name.text());
            Error::new(format!("there is no entry {place} in `{name}`, which is {}", array.shape()))
        })
    }

    /// A list of rows becomes a grid, if the part is one.
    fn replace(&mut self, part: usize, value: Value) -> Result<()> {
        let values = &mut self.progress().run.values;
        let is_grid = matches!(&values[part], Value::Array(array) if array.axes.len() == 2);
        values[part] = if is_grid { Value::Array(value.grid()?.array) } else { value };
        Ok(())
    }

    /// Makes what has been set readable. The setter's fixed entries win over a layout's.
    fn commit(&mut self) {
        let Some(Following { run, written, .. }) = &mut self.following else { return };
        let offered = self.program.parameters([self.program.main()]);
        for (number, (part, value)) in run.parts.iter().zip(&mut run.values).enumerate() {
            let mut entries = written.extract_if(.., |(part, ..)| *part == number).peekable();
            if let (Value::Array(array), Some(_)) = (&value, entries.peek()) {
                let mut items = array.items.clone();
                entries.for_each(|(_, place, entry)| {
                    items.get_mut(place).into_iter().for_each(|own| *own = entry.clone())
                });
                *value = Array::new(array.axes.clone(), items).into();
            }
            if run.stage == Stage::Layout {
                *value = part.with_fixed_entries(value);
            }
            for name in offered.iter().filter(|name| name.text() == part.name) {
                self.model.parameters[self.parameters[&name.span.identity()]].value = value.clone();
            }
        }
        self.memos.clear();
    }
}

/// A text is read as a grid would read it, without its spaces: `"12"` is a number, and `""` is blank.
fn token(value: &Value) -> Result<Value> {
    if let Value::Text(text) = value { Value::from_cell(&text.replace(' ', "")) } else { Ok(value.clone()) }
}

fn names_in(pattern: &Pattern) -> Vec<&Name> {
    match pattern {
        Pattern::Name(name) => vec![name],
        Pattern::Tuple(parts, _) => parts.iter().flat_map(names_in).collect(),
    }
}
