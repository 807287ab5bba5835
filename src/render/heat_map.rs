//! The share of solutions with each value, as grids whose cells are tinted by it.

use std::collections::BTreeMap;

use super::board::{Board, Site};
use super::colour::Colour;
use super::figure::Figure;
use super::options;
use super::scene::{Entry, Mark, Scene, Shape};
use super::view::View;
use crate::diagnostic::{Result, text};
use crate::model::{Array, Declaration, Grid, ShowOption, Value};
use crate::search::Marginals;

/// The options of a variable's `show` line that leave its cells legible.
const KEPT_OPTIONS: [&str; 5] = ["holes", "boxes", "regions", "cages", "labels"];
/// With more values than this, each variable gets a line with its commonest instead of a row of cells.
const MOST_COLUMNS: usize = 24;
const MOST_LISTED: usize = 8;

struct Mapper<'a> {
    marginals: &'a Marginals,
    view: View<'a>,
    figures: Vec<Figure>,
}

pub(super) fn figures(marginals: &Marginals) -> Result<Vec<Figure>> {
    let mut mapper = Mapper { marginals, view: View::unsolved(&marginals.model), figures: Vec::new() };
    marginals.model.visible_declarations().try_for_each(|declaration| mapper.add(declaration))?;
    Ok(mapper.figures)
}

/// Only what is certain is 0% or 100%.
fn percentage(share: f64, is_certain: bool) -> String {
    match (share * 100.0).round() {
        0.0 if !is_certain => "<1%".to_owned(),
        100.0 if !is_certain => ">99%".to_owned(),
        percent => format!("{percent}%"),
    }
}

impl Mapper<'_> {
    fn add(&mut self, declaration: &Declaration) -> Result<()> {
        let Some(is_boolean) = declaration.terms().first().map(Value::is_condition) else { return Ok(()) };
        let mut variables: Vec<usize> = (declaration.first..).take(declaration.terms().len()).collect();
        if let [outer @ .., rows, columns] = &declaration.axes[..] {
            let size = rows.length * columns.length;
            for (first, terms) in variables.iter().step_by(size).zip(declaration.terms().chunks(size)) {
                let indices = declaration.indices(*first).into_iter().take(outer.len());
                let name = indices.fold(declaration.name.clone(), |name, index| format!("{name}[{index}]"));
                let legend = if is_boolean { "share in which it is true" } else { "likeliest value, with its share" };
                self.figures.push(Figure::line(&format!("{name}, {legend}:")));
                let grid = Value::from(Array::new(vec![rows.clone(), columns.clone()], terms.to_vec())).grid()?;
                self.add_grid(&grid, *first, &self.dressing(declaration), is_boolean)?;
            }
            variables.retain(|&variable| !is_boolean && self.marginals.shares_of(variable).len() > 1);
        }
        self.add_rows(&variables, &declaration.name);
        Ok(())
    }

    fn dressing(&self, declaration: &Declaration) -> Vec<ShowOption> {
        let is_grid = declaration.axes.len() == 2;
        let show = self.view.model.shows.iter().find(|show| is_grid && show.span.text() == declaration.name);
        let options = show.into_iter().flat_map(|show| &show.options);
        options.filter(|option| KEPT_OPTIONS.contains(&option.name.text())).cloned().collect()
    }

    /// A Boolean is the hotter the more often it is true, and any other variable the looser it is.
    fn add_grid(&mut self, grid: &Grid, first: usize, dressing: &[ShowOption], is_boolean: bool) -> Result<()> {
        let mut scene = options::scene(&self.view, grid, dressing)?;
        for (cell, variable) in scene.entries.iter_mut().zip(first..) {
            let shares = self.marginals.shares_of(variable);
            if shares.len() == 1 && !cell.text.is_empty() {
                continue;
            }
            (cell.is_given, cell.is_glyph) = (false, false);
            if is_boolean {
                let share = shares.iter().find(|entry| entry.0 == 1).map_or(0.0, |entry| entry.1);
                (cell.text, cell.heat) = (percentage(share, shares.len() == 1).into(), Colour::of_heat(share));
            } else if let Some(&(value, share)) = shares.iter().rev().max_by(|one, other| one.1.total_cmp(&other.1)) {
                let words = self.words(variable, value);
                let text = if shares.len() == 1 { words } else { format!("{words} ({})", percentage(share, false)) };
                (cell.text, cell.heat) = (text.into(), Colour::of_heat(1.0 - share));
            }
        }
        self.figures.push(Figure::Scene(scene));
        Ok(())
    }

    /// A row for each variable, and a column for each value.
    fn add_rows(&mut self, variables: &[usize], name: &str) {
        let Some(&first) = variables.first() else { return };
        let shares: Vec<_> = variables.iter().map(|&variable| self.marginals.shares_of(variable)).collect();
        let mut columns: BTreeMap<i64, usize> = shares.iter().flatten().map(|entry| (entry.0, 0)).collect();
        columns.values_mut().zip(0..).for_each(|(column, place)| *column = place);
        self.figures.push(Figure::line(&format!("{name}, share with each value:")));
        if columns.len() > MOST_COLUMNS {
            return variables.iter().zip(shares).for_each(|(&variable, shares)| self.add_line(variable, shares));
        }
        let tops =
            columns.iter().map(|(&value, &column)| (Site::cell(0, column) - Site(2, 0), self.words(first, value)));
        let lefts = (0..).zip(variables).map(|(row, &variable)| (Site::cell(row, 0) - Site(0, 2), self.name(variable)));
        let mut scene = Scene::new(
            Board::new(variables.len(), columns.len()),
            vec![Entry::default(); variables.len() * columns.len()],
            tops.chain(lefts).map(|(site, text)| Mark::new(site, Shape::Label(text.into()), true)).collect(),
        );
        for (cells, shares) in scene.entries.chunks_mut(columns.len()).zip(&shares) {
            for (value, share) in shares {
                let cell = &mut cells[columns[value]];
                (cell.text, cell.heat) = (percentage(*share, shares.len() == 1).into(), Colour::of_heat(*share));
            }
        }
        self.figures.push(Figure::Scene(scene));
    }

    fn add_line(&mut self, variable: usize, mut shares: Vec<(i64, f64)>) {
        shares.sort_by(|one, other| other.1.total_cmp(&one.1));
        let describe = |&(value, share): &(i64, f64)| {
            format!("{} ({})", self.words(variable, value), percentage(share, shares.len() == 1))
        };
        let mut parts: Vec<String> = shares.iter().take(MOST_LISTED).map(describe).collect();
        parts.extend((shares.len() > MOST_LISTED).then(|| format!("and {} more", shares.len() - MOST_LISTED)));
        self.figures.push(Figure::line(&format!("{}: {}", self.name(variable), parts.join(", "))));
    }

    fn name(&self, variable: usize) -> String {
        text::printable(&self.view.model.name_of(variable))
    }

    fn words(&self, variable: usize, value: i64) -> String {
        self.view.words(&self.view.model.term(variable).with_number(value))
    }
}
