//! Runs a whole program: once for its model, and again for what it shows of a solution.

use std::sync::Arc;

use super::state::{Givens, Lowering, Options, Replacement};
use crate::diagnostic::Result;
use crate::engine::Limits;
use crate::lang::program::Program;
use crate::model::{Model, Registry, Replay};

pub(in crate::lang) fn lower(program: &Arc<Program>, registry: &Arc<Registry>, options: Options<'_>) -> Result<Model> {
    let generating = options.generating;
    let mut lowering = Lowering::new(program, registry, options);
    let outcome = lowering.program();
    let mut model = lowering.finish(outcome)?;
    if model.shows.iter().any(|show| show.deferred) {
        model.replay = Some(replay(Arc::clone(program), Arc::clone(registry), &model, generating));
    }
    Ok(model)
}

impl Lowering<'_> {
    pub(super) fn program(&mut self) -> Result<()> {
        (0..self.program.files.len()).rev().try_for_each(|file| self.apply_sets(file))?;
        self.file(self.program.main())?;
        self.minimize_broken_wishes()
    }
}

/// The same parameters declare the same variables, so a solution of the model fits the second run.
fn replay(program: Arc<Program>, registry: Arc<Registry>, model: &Model, generating: bool) -> Replay {
    let parameters = model.parameters.clone();
    Replay(Arc::new(move |solution| {
        let replacements = parameters.iter().map(|own| (own.name.identity(), Replacement::Value(own.value.clone())));
        let limits = &Limits::default();
        let options = Options { replacements: replacements.collect(), givens: Givens::Skip, generating, limits };
        let mut lowering = Lowering::new(&program, &registry, options);
        lowering.solution = Some(solution);
        let outcome = lowering.file(program.main());
        Ok(lowering.finish(outcome)?.shows)
    }))
}
