//! The rules, their recipe and a setter's order, settled into a size and the parameters that are to be made.

use std::sync::Arc;

use super::order::Order;
use super::symmetry::Symmetry;
use crate::diagnostic::{Error, Result, text};
use crate::lang::{Cell, Dice, Followed, Part, Recipe, Run, Specification, Stage};
use crate::model::{Array, Model, Parameter, Value};
use crate::puzzle::hint::Level;

const LONGEST_SIDE: usize = 100;

#[derive(Clone)]
pub(super) struct Workshop {
    pub rules: Specification,
    /// The same, with the library that recipes call.
    recipes: Specification,
    pub recipe: Recipe,
    pub order: Order,
    /// In rows and columns.
    pub size: (usize, usize),
    pub parts: Vec<Part>,
    /// For each part, its value in the source, and its value before the recipe runs.
    pub examples: Vec<Value>,
    pub initial: Vec<Value>,
    /// The fixed entries of visible variables.
    pub pictures: Vec<(String, Arc<Array>)>,
}

impl Workshop {
    pub fn new(rules: &Specification, order: Order) -> Result<Workshop> {
        let (recipes, recipe) = rules.for_generating()?;
        let (rules, (size, parts, examples, initial, pictures)) = (rules.clone(), Default::default());
        let mut workshop = Workshop { rules, recipes, recipe, order, size, parts, examples, initial, pictures };
        let survey = workshop.follow(Stage::Survey, &[], Dice::new(0))?.model;
        workshop.find_parts(&survey)?;
        workshop.settle_size()?;
        workshop.settle_shapes()?;
        workshop.take_fixed_entries(&survey)?;
        Ok(workshop)
    }

    pub fn follow(&self, stage: Stage<'_>, values: &[Value], dice: Dice) -> Result<Followed> {
        self.follow_with(&self.parts, stage, values, dice)
    }

    fn follow_with(&self, parts: &[Part], stage: Stage<'_>, values: &[Value], dice: Dice) -> Result<Followed> {
        let twin = &|cell: Cell| self.order.symmetry.unwrap_or(Symmetry::Rotate180).twin(self.size, cell);
        self.recipes.follow(Run { stage, size: self.size, parts, values: values.to_vec(), dice, twin })
    }

    /// The puzzle whose parts have these values.
    pub fn model(&self, values: &[Value]) -> Result<Model> {
        self.rules.generated(&self.parts.iter().map(|part| &*part.name).zip(values).collect::<Vec<_>>())
    }

    /// The same, good only for searching.
    pub fn bare_model(&self, values: &[Value]) -> Result<Model> {
        Ok(self.follow(Stage::Rules, values, Dice::new(0))?.model)
    }

    /// The level within which a puzzle must be solved, unless any reasoning may be needed.
    pub fn ceiling(&self) -> Option<Level> {
        self.order.level.filter(|&level| level != Level::Hard)
    }

    /// Whether the recipe has anything to do once there is a solution.
    pub fn reads_solution(&self) -> bool {
        self.parts.iter().any(|part| part.is_derived || part.is_revealed)
    }

    fn find_parts(&mut self, survey: &Model) -> Result<()> {
        let Recipe { laid_out, derived, revealed, chosen, .. } = &self.recipe;
        for parameter in survey.parameters.iter().filter(|parameter| parameter.outermost) {
            let name = parameter.name.text().to_owned();
            let [is_laid_out, is_derived, is_revealed] = [laid_out, derived, revealed].map(|list| list.contains(&name));
            let holds_clues = parameter.holds_clues() && !is_derived && !is_revealed;
            if !(holds_clues || is_laid_out || is_derived || is_revealed) {
                continue;
            }
            let is_chosen = chosen.contains(&name);
            let is_emptied = holds_clues || !is_chosen && !is_laid_out;
            self.initial.push(if is_emptied { parameter.blanked()? } else { parameter.value.clone() });
            self.examples.push(parameter.value.clone());
            self.parts.push(Part { name, is_laid_out, is_derived, is_revealed, holds_clues, is_chosen, fixed: None });
        }
        if self.parts.is_empty() {
            return Err(nothing_to_generate(&self.model(&[])?));
        }
        Ok(())
    }

    /// What the setter has chosen may imply a size. A blank grid implies nothing else.
    fn settle_size(&mut self) -> Result<()> {
        let implied = self.implied_size()?;
        let has_chosen_measure =
            self.parts.iter().zip(&self.initial).any(|(part, own)| part.is_chosen && !own.is_collection());
        for (part, value) in self.parts.iter_mut().zip(&self.initial) {
            // Measures go together, as do the height and the width of a box.
            part.is_chosen |= has_chosen_measure && part.is_laid_out && !value.is_collection();
            part.is_chosen &= part.holds_clues || grid_size(value).is_none() || !value.is_all_blank();
        }
        let fixed = self.order.fixed.iter().find_map(|(_, entries)| match entries.lengths()[..] {
            [rows @ (2..), columns @ (2..)] => Some((rows, columns)),
            _ => None,
        });
        self.size = match (self.order.size, implied, self.recipe.usual_size) {
            (Some(asked), Some(implied), _) if asked != implied => {
                let ((rows, columns), help) = (implied, "leave out the size, or the parameters that set one");
                return Err(Error::new(format!("the parameters make this puzzle {rows}×{columns}")).with_help(help));
            }
            (Some(_), _, None) => {
                return Err(Error::new("these rules do not say how to take a size")
                    .with_help("add a line such as `generate 10x10 as (h, w) { set clues = blanks(h, w) }`"));
            }
            (asked, _, Some(usual)) => asked.or(implied).or(fixed).unwrap_or(usual),
            (None, _, None) => self.initial.iter().find_map(grid_size).unwrap_or((1, 1)),
        };
        let (rows, columns) = self.size;
        if self.recipe.is_square && rows != columns {
            return Err(Error::new(format!("this genre needs a square grid, not {rows}×{columns}")));
        }
        if self.recipe.usual_size.is_some() && (rows.min(columns) == 0 || rows.max(columns) > LONGEST_SIDE) {
            return Err(Error::new(format!("a side has from 1 to {LONGEST_SIDE} cells, but this is {rows}×{columns}")));
        }
        Ok(())
    }

    /// That of a chosen grid, or else of the first grid of variables, if what is chosen is enough to declare it.
    fn implied_size(&self) -> Result<Option<(usize, usize)>> {
        let parts = || self.parts.iter().zip(&self.initial);
        if self.recipe.usual_size.is_none() || !parts().any(|(part, _)| part.is_chosen) {
            return Ok(None);
        }
        if let Some(size) = parts().filter(|(part, _)| part.is_chosen).find_map(|(_, value)| grid_size(value)) {
            return Ok(Some(size));
        }
        let open = parts().filter(|(part, value)| !part.is_chosen && value.is_collection());
        let (parts, values): (Vec<Part>, Vec<Value>) = open.map(|(part, value)| (part.clone(), value.clone())).unzip();
        let model = self.follow_with(&parts, Stage::Measure, &values, Dice::new(0))?.model;
        let may_size = |(part, value): (&Part, &Value)| part.is_chosen && (part.holds_clues || !value.is_collection());
        let size = model.visible_declarations().find_map(|declaration| grid_size(&declaration.value));
        Ok(size.filter(|_| self.parts.iter().zip(&self.initial).any(may_size)))
    }

    /// Clues that are given whole to an array take its shape at this size.
    fn settle_shapes(&mut self) -> Result<()> {
        if self.recipe.usual_size.is_none() {
            return Ok(());
        }
        // A size that the recipe refuses may yet be replaced. If not, generating meets the same error.
        let Ok(Followed { values, .. }) = self.follow(Stage::Layout, &self.initial, Dice::new(0)) else {
            return Ok(());
        };
        let survey = self.follow(Stage::Survey, &values, Dice::new(0))?.model;
        for (part, value) in self.parts.iter().zip(&mut self.initial).filter(|(part, _)| part.holds_clues) {
            let is_own = |parameter: &&Parameter| parameter.outermost && parameter.name.text() == part.name;
            if let Some(parameter) = survey.parameters.iter().find(is_own) {
                *value = parameter.blanked()?;
            }
        }
        Ok(())
    }

    fn take_fixed_entries(&mut self, survey: &Model) -> Result<()> {
        let variables: Vec<&str> = survey.visible_declarations().map(|declaration| &*declaration.name).collect();
        for (name, entries) in self.order.fixed.clone() {
            if variables.contains(&&*name) {
                self.pictures.push((name, entries));
                continue;
            }
            let values = self.follow(Stage::Layout, &self.initial, Dice::new(0))?.values;
            let arrays: Vec<_> =
                self.parts.iter().zip(&values).map(|(part, value)| (&*part.name, value.array().ok())).collect();
            let Some((number, (_, Some(own)))) = arrays.iter().enumerate().find(|(_, (own, _))| *own == name) else {
                let known =
                    arrays.iter().filter(|(_, own)| own.is_some()).map(|(name, _)| *name).chain(variables.clone());
                let known: Vec<String> = known.map(|name| format!("`{name}`")).collect();
                return Err(Error::new(format!("there is nothing named `{}` to fix", text::printable(&name)))
                    .with_help(format!("you can fix entries of {}", text::listed(&known))));
            };
            check_shape(&name, &entries, own)?;
            self.parts[number].fixed = Some(entries);
        }
        Ok(())
    }
}

/// A list may be written as a row or as a column.
pub(super) fn check_shape(name: &str, fixed: &Array, own: &Array) -> Result<()> {
    let long = |array: &Array| array.lengths().into_iter().filter(|&length| length != 1).collect::<Vec<_>>();
    if long(fixed) == long(own) {
        return Ok(());
    }
    Err(Error::new(format!("the fixed entries of `{name}` are {}, but it is {}", fixed.shape(), own.shape()))
        .with_help("--size says how large the puzzle is"))
}

fn grid_size(value: &Value) -> Option<(usize, usize)> {
    let Value::Array(array) = value else { return None };
    if let [rows, columns] = array.lengths()[..] { Some((rows, columns)) } else { None }
}

fn nothing_to_generate(model: &Model) -> Error {
    let help = "a generator fills parameters that only `given` reads, as in `given cell = clues`, \
                and those that a `generate` statement sets";
    match (model.parameters.iter().find(|parameter| parameter.given), model.clues.first()) {
        (Some(parameter), _) => Error::new(format!(
            "`{}` cannot be generated, because its values also shape the rules",
            parameter.name.text()
        ))
        .at(&parameter.name),
        (None, Some(clue)) => Error::new(
            "this `given` cannot be written back, because its right side is not a parameter or an entry of one",
        )
        .at(&clue.span),
        (None, None) => Error::new("there is nothing to generate, because no `given` reads a parameter"),
    }
    .with_help(help)
}
