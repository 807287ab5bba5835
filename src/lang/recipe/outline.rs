//! What can be told of a recipe without running it.

use crate::diagnostic::{Result, Span};
use crate::lang::program::{File, Program, parameters_named};
use crate::lang::syntax::{Block, Generate, StatementKind};

/// All the `generate` statements of a program. Parameters are known by name.
#[derive(Clone, Default)]
pub(crate) struct Recipe {
    /// In rows and columns. `None` if there is no such statement.
    pub usual_size: Option<(usize, usize)>,
    pub is_square: bool,
    /// A clue stays unless a little search shows that it can go.
    pub spares_clues: bool,
    /// Those whose clues are all kept.
    pub kept: Vec<String>,
    /// Those that are set before a solution is drawn, set from it, and revealed.
    pub laid_out: Vec<String>,
    pub derived: Vec<String>,
    pub revealed: Vec<String>,
    /// Those that a setter chose. A file with a recipe, and the files that it uses, only give examples.
    pub chosen: Vec<String>,
}

impl Recipe {
    /// Where statements disagree, the outermost wins.
    pub(in crate::lang) fn of(program: &Program) -> Result<Recipe> {
        let mut recipe = Recipe::default();
        for file in &program.files {
            let sets = file.statements.iter().filter_map(|statement| match &statement.kind {
                StatementKind::Set(name, _) => Some(name.text().to_owned()),
                _ => None,
            });
            recipe.chosen.extend(sets);
            generate_statements(file).try_for_each(|generate| recipe.add(generate, program))?;
        }
        Ok(recipe)
    }

    fn add(&mut self, generate: &Generate, program: &Program) -> Result<()> {
        self.usual_size = Some(generate.usual_size);
        self.is_square |= generate.is_square;
        self.spares_clues = generate.is_minimal.map_or(self.spares_clues, |is_minimal| !is_minimal);
        self.chosen.clear();
        let offered = program.parameters([program.main()]);
        let parameter = |name: &Span| match parameters_named(&offered, name.text()) {
            Ok(_) => Ok(name.text().to_owned()),
            Err(error) => Err(error.at(name)),
        };
        for name in &generate.kept {
            self.kept.push(parameter(name)?);
        }
        for (block, has_solution) in [(&generate.layout, false), (&generate.clues, true)] {
            for kind in statements_in(block) {
                let StatementKind::Assign(assignment) = kind else { continue };
                let names = match (has_solution, assignment.reveals) {
                    (false, _) => &mut self.laid_out,
                    (true, false) => &mut self.derived,
                    (true, true) => &mut self.revealed,
                };
                names.push(parameter(&assignment.name.span)?);
            }
        }
        Ok(())
    }
}

pub(in crate::lang) fn generate_statements(file: &File) -> impl Iterator<Item = &Generate> {
    file.statements.iter().filter_map(|statement| match &statement.kind {
        StatementKind::Generate(generate) => Some(&**generate),
        _ => None,
    })
}

/// Whether a statement, or one inside it, is of a kind.
pub(in crate::lang) fn has_statement(kind: &StatementKind, is_wanted: fn(&StatementKind) -> bool) -> bool {
    is_wanted(kind) || blocks_of(kind).flatten().any(|inner| has_statement(&inner.kind, is_wanted))
}

fn statements_in(block: &Block) -> Vec<&StatementKind> {
    let with_inner = |kind| blocks_of(kind).flat_map(statements_in).chain([kind]);
    block.iter().flat_map(|statement| with_inner(&statement.kind)).collect()
}

fn blocks_of(kind: &StatementKind) -> impl Iterator<Item = &Block> {
    let (branches, last) = match kind {
        StatementKind::For(_, block) | StatementKind::Rule(_, block) => (&[][..], Some(block)),
        StatementKind::If(branches, otherwise) => (&branches[..], Some(otherwise)),
        _ => (&[][..], None),
    };
    branches.iter().map(|(_, block)| block).chain(last)
}
