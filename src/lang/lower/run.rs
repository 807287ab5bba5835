//! Runs a whole program: once for its model, and again for what it shows of a solution, or for hints.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::state::{Givens, Lowering, Options, Replacement};
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::lang::program::Program;
use crate::model::{Model, Parameter, Registry, Remake, Replay};

pub(in crate::lang) fn lower(program: &Arc<Program>, registry: &Arc<Registry>, options: Options<'_>) -> Result<Model> {
    let (givens, generating) = (options.givens, options.generating);
    let mut lowering = Lowering::new(program, registry, options);
    let outcome = lowering.program();
    let mut model = lowering.finish(outcome)?;
    if model.shows.iter().any(|show| show.deferred) {
        model.replay = Some(replay(Arc::clone(program), Arc::clone(registry), &model, generating));
    }
    model.for_hints = Some(for_hints(Arc::clone(program), Arc::clone(registry), &model, givens, generating));
    Ok(model)
}

impl Lowering<'_> {
    pub(super) fn program(&mut self) -> Result<()> {
        (0..self.program.files.len()).rev().try_for_each(|file| self.apply_sets(file))?;
        self.file(self.program.main())?;
        self.minimize_broken_wishes()
    }
}

/// Runs the program again with its `say` lines, and with `hinting` true.
fn for_hints(
    program: Arc<Program>,
    registry: Arc<Registry>,
    model: &Model,
    givens: Givens,
    generating: bool,
) -> Remake {
    let size = |model: &Model| (model.variable_count(), model.requirements.len());
    let own_size = size(model);
    Remake(Arc::new(move |model, limits| {
        // What was added in Rust is not in the program.
        if size(model) != own_size {
            return Ok(model.clone());
        }
        let options = Options { replacements: same_values(&model.parameters), givens, generating, limits };
        let program = program.for_hints()?;
        let mut lowering = Lowering::new(&program, &registry, options);
        let library = program.wording.into_iter().try_for_each(|library| lowering.file(library));
        let outcome = library.and_then(|()| lowering.file(program.main()));
        lowering.finish(outcome)
    }))
}

fn same_values(parameters: &[Parameter]) -> FxHashMap<(usize, u32), Replacement<'static>> {
    parameters.iter().map(|own| (own.name.identity(), Replacement::Value(own.value.clone()))).collect()
}

/// The same parameters declare the same variables, so a solution of the model fits the second run.
fn replay(program: Arc<Program>, registry: Arc<Registry>, model: &Model, generating: bool) -> Replay {
    let parameters = model.parameters.clone();
    Replay(Arc::new(move |solution| {
        let limits = &Limits::default();
        let options = Options { replacements: same_values(&parameters), givens: Givens::Skip, generating, limits };
        let mut lowering = Lowering::new(&program, &registry, options);
        lowering.solution = Some(solution);
        let outcome = lowering.file(program.main());
        Ok(lowering.finish(outcome)?.shows)
    }))
}
