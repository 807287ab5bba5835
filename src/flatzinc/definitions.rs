//! Finds the variables that are worth making from a constraint that defines them: Booleans, which
//! then need no variable, and unbounded integers, which get bounds.

use super::call::Call;
use super::program::Program;

/// The call that defines each such variable. Definitions may form cycles.
pub(super) fn find(program: &Program) -> Vec<Option<usize>> {
    let mut definitions = vec![None; program.variables.len()];
    // MiniZinc's own choices come first, since they follow the structure of the model.
    for annotated in [true, false] {
        for (place, call) in program.calls.iter().enumerate().filter(|(_, call)| call.defines.is_some() == annotated) {
            let is_wanted = |&variable: &usize| {
                definitions[variable].is_none() && call.defines.is_none_or(|defined| defined == variable)
            };
            if let Some(variable) = candidates(program, call).into_iter().rfind(is_wanted) {
                definitions[variable] = Some(place);
            }
        }
    }
    definitions
}

fn candidates(program: &Program, call: &Call) -> Vec<usize> {
    let is_unbounded = |&variable: &usize| program.variables[variable].is_unbounded();
    match call.result() {
        Some(result) if is_unbounded(&result) || call.is_logical() && !program.variables[result].visible => {
            vec![result]
        }
        None if call.variables().any(|variable| is_unbounded(&variable)) => {
            let terms = call.as_equation().into_iter().flatten().filter(|&(factor, _)| factor != 0);
            terms.filter_map(|(_, term)| term.variable()).filter(is_unbounded).collect()
        }
        _ => Vec::new(),
    }
}
