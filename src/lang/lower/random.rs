//! The functions that only a recipe has: `pick`, `twin`, `random_rooms` and `random_paths`.

use super::scope::Meaning;
use super::state::Lowering;
use crate::diagnostic::{Error, Result};
use crate::lang::recipe::{Cell, Dice, Pieces, Site, Wanted, cells_in};
use crate::lang::syntax::keywords::{RECIPE_FUNCTIONS, form_of};
use crate::lang::syntax::{Expression, ExpressionKind, Name};
use crate::model::{Array, Grid, Value, range_length};

fn position((row, column): Cell) -> Value {
    Value::tuple(vec![Value::Integer(row), Value::Integer(column)])
}

fn cell_at(board: &Grid, place: usize) -> Cell {
    let axes = &board.array.axes;
    (axes[0].start + (place / board.width) as i64, axes[1].start + (place % board.width) as i64)
}

fn positions(board: &Grid, piece: &[usize]) -> Value {
    Value::list(piece.iter().map(|&place| position(cell_at(board, place))))
}

impl<'p> Lowering<'p> {
    pub(super) fn is_random(&self, name: &Name) -> bool {
        self.following.as_ref().is_some_and(|following| following.statement.is_some())
            && form_of(name.text(), RECIPE_FUNCTIONS).is_some()
    }

    pub(super) fn call_random(&mut self, name: &'p Name, arguments: &'p [Expression]) -> Result<Value> {
        match (name.text(), arguments) {
            ("pick", [place, options]) => {
                let (place, list) = (self.constant(place)?, self.evaluate(options)?);
                let site = self.site(name, place.label());
                let roll = self.progress().run.dice.roll(site, || cells_in(&place));
                Ok(match list {
                    Value::Range(low, high) if low <= high => {
                        Value::Integer(low + (roll % range_length(low, high)) as i64)
                    }
                    _ => {
                        let items = &list.array().map_err(|error| error.at(&options.span))?.items;
                        items.get(roll % items.len().max(1)).cloned().unwrap_or(Value::Blank)
                    }
                })
            }
            ("twin", [cell]) => {
                let cell = self.evaluate_as(cell, Value::position)?;
                Ok(position((self.progress().run.twin)(cell)))
            }
            ("random_rooms" | "random_paths", [board, sizes, test @ ..]) if test.len() <= 1 => {
                self.random_pieces(name, board, sizes, test.first())
            }
            _ => Err(Error::new(format!(
                "the form of this call is `{}`",
                form_of(name.text(), RECIPE_FUNCTIONS).unwrap_or_default()
            ))),
        }
    }

    fn site(&mut self, call: &Name, purpose: String) -> Site {
        ([self.progress().statement.unwrap_or(&call.span).identity(), call.span.identity()], purpose)
    }

    fn random_pieces(
        &mut self,
        name: &'p Name,
        board: &'p Expression,
        sizes: &'p Expression,
        test: Option<&'p Expression>,
    ) -> Result<Value> {
        let board = self.evaluate_as(board, Value::grid)?;
        let size = |size: &Value| size.integer().map(|size| usize::try_from(size).unwrap_or(0));
        let sizes = self.evaluate_as(sizes, |sizes| sizes.array()?.items.iter().map(size).collect::<Result<_>>())?;
        let are_paths = name.text() == "random_paths";
        let mut labels = self.fixed_labels(&board, are_paths);
        let is_open: Vec<bool> =
            board.array.items.iter().zip(&labels).map(|(cell, label)| !cell.is_blank() && label.is_blank()).collect();
        self.check_fixed_rooms(&board, &labels, test)?;

        let site = self.site(name, self.loop_values());
        // The test needs all of the lowering, the dice too.
        let mut dice = std::mem::replace(&mut self.progress().run.dice, Dice::new(0));
        let complete = &mut |piece: &[usize]| self.completed(&board, piece, test);
        let pieces =
            dice.divide(site, Wanted { width: board.width, is_open: is_open.clone(), sizes, are_paths, complete });
        self.progress().run.dice = dice;
        let pieces = self.with_leftovers(name, &board, is_open, pieces?);
        if are_paths {
            return Ok(Value::list(pieces.iter().map(|path| positions(&board, path))));
        }
        let letters = ('a'..='z').chain('A'..='Z').map(|letter| Value::Text(letter.to_string().into()));
        let taken = labels.clone();
        let fresh =
            letters.chain((1..).map(Value::Integer)).filter(|new| !taken.iter().any(|old| old.same_constant(new)));
        for (room, label) in pieces.iter().zip(fresh) {
            room.iter().for_each(|&place| labels[place] = label.clone());
        }
        Ok(Array::new(board.array.axes.clone(), labels).into())
    }

    /// The rooms that the setter fixed in the part that is being set, or blanks.
    fn fixed_labels(&mut self, board: &Grid, are_paths: bool) -> Vec<Value> {
        let progress = self.progress();
        match progress.target.and_then(|part| progress.run.parts[part].fixed.as_ref()) {
            Some(fixed) if !are_paths && fixed.lengths() == board.array.lengths() => fixed.items.clone(),
            _ => vec![Value::Blank; board.array.items.len()],
        }
    }

    /// A fixed room cannot change, so where a solution makes it fail the test, the solution must.
    fn check_fixed_rooms(&mut self, board: &Grid, labels: &[Value], test: Option<&'p Expression>) -> Result<()> {
        for (first, label) in labels.iter().enumerate().filter(|(_, label)| !label.is_blank()) {
            let room: Vec<usize> = (0..labels.len()).filter(|&place| labels[place].same_constant(label)).collect();
            if room[0] == first && self.observer.is_some() && self.completed(board, &room, test)?.is_none() {
                self.progress().flaws.push(room.iter().map(|&place| cell_at(board, place)).collect());
            }
        }
        Ok(())
    }

    /// A cell that no piece covers is a piece of its own, and a flaw.
    fn with_leftovers(&mut self, call: &Name, board: &Grid, mut is_open: Vec<bool>, mut pieces: Pieces) -> Pieces {
        pieces.iter().flatten().for_each(|&place| is_open[place] = false);
        let progress = self.progress();
        for place in (0..is_open.len()).filter(|&place| is_open[place]) {
            pieces.push(vec![place]);
            progress.flaws.push(vec![cell_at(board, place)]);
            progress.complaint.get_or_insert_with(|| Error::new("no such pieces cover the board").at(&call.span));
        }
        pieces
    }

    /// What the test makes of some cells: it accepts them, refuses them, or names all the cells of their piece.
    fn completed(&mut self, board: &Grid, piece: &[usize], test: Option<&'p Expression>) -> Result<Option<Vec<usize>>> {
        let Some(Expression { kind, span }) = test else {
            return self.spend(piece.len()).and(Ok(Some(piece.to_vec())));
        };
        let meaning = if let ExpressionKind::Name(symbol) = kind { self.scopes.find(*symbol, true) } else { None };
        let (def, view) = match meaning {
            Some(&Meaning::Function(def, view)) if def.function.parameters.len() == 1 => (def, view),
            _ => return Err(Error::new("expected the name of a `def` that takes one list of cells").at(span)),
        };
        match self.apply(def, view, [positions(board, piece)].into_iter().collect(), span)? {
            Value::Boolean(passes) => Ok(passes.then(|| piece.to_vec())),
            cells @ Value::Array(_) => {
                let place = |cell: Cell| {
                    let (row, column) = board.locate(cell);
                    board.get(row, column).map(|_| row as usize * board.width + column as usize)
                };
                let mut whole: Option<Vec<usize>> = cells_in(&cells).into_iter().map(place).collect();
                if let Some(whole) = &mut whole {
                    whole.sort_unstable();
                    whole.dedup();
                }
                Ok(whole)
            }
            other => Err(other.mismatch("a constant condition, or a list of cells").at(span)),
        }
    }
}
