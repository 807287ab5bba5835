//! Divides a board into random connected pieces that pass a test.
//!
//! Pieces are grown from the most cornered free cell. One that fits nowhere tears up a neighbour, so the gap
//! wanders until it closes.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

use crate::diagnostic::Result;

/// A piece's cells, by their places in the board: ascending, or along a path.
type Piece = Vec<usize>;
pub(in crate::lang) type Pieces = Vec<Piece>;

/// How many times a piece is grown in search of the size that was drawn.
const GROWTHS: usize = 4;
/// How many cells are tried at each step of growth, in search of one that passes the test.
const STEPS_TRIED: usize = 3;
/// For each cell that is free at the start, how many pieces may be placed or torn up.
const MOVES_PER_CELL: usize = 12;
/// How often a shake moves one cell to another piece, if it can, instead of growing pieces again.
const SHIFT_CHANCE: f64 = 0.7;

pub(in crate::lang) struct Wanted<'a> {
    pub width: usize,
    /// For each place, row by row, whether it is to be covered.
    pub is_open: Vec<bool>,
    /// A size that is named twice is twice as likely.
    pub sizes: Vec<usize>,
    pub are_paths: bool,
    /// The piece that some cells make, perhaps with more, or `None` if they do not pass.
    pub complete: &'a mut dyn FnMut(&[usize]) -> Result<Option<Piece>>,
}

struct Divider<'a> {
    wanted: Wanted<'a>,
    largest: usize,
    /// One that has been torn up is empty.
    pieces: Pieces,
    owners: Vec<Option<usize>>,
    random: &'a mut ChaCha8Rng,
}

/// Keeps the earlier pieces that still pass, but for a change at the shaken cell. Some cells may be left over.
pub(super) fn divide(
    wanted: Wanted<'_>,
    earlier: &Pieces,
    shaken_at: Option<(i64, i64)>,
    random: &mut ChaCha8Rng,
) -> Result<Pieces> {
    let (largest, owners) = (wanted.sizes.iter().copied().max().unwrap_or(0), vec![None; wanted.is_open.len()]);
    let wanted = Wanted { complete: &mut *wanted.complete, ..wanted };
    let mut divider = Divider { wanted, largest, pieces: Pieces::new(), owners, random };
    for piece in earlier {
        if piece.iter().all(|&cell| divider.is_free(cell)) && divider.passes(piece)? {
            divider.place(piece.clone());
        }
    }
    if let Some((row, column)) = shaken_at
        && !earlier.is_empty()
    {
        let (width, height) = (divider.wanted.width, divider.owners.len() / divider.wanted.width);
        let inside = |index: i64, length: usize| index.clamp(1, length as i64) as usize - 1;
        divider.shake(inside(row, height) * width + inside(column, width))?;
    }
    divider.cover()?;
    divider.pieces.retain(|piece| !piece.is_empty());
    divider.pieces.sort();
    Ok(divider.pieces)
}

impl Divider<'_> {
    fn is_free(&self, cell: usize) -> bool {
        self.wanted.is_open.get(cell) == Some(&true) && self.owners[cell].is_none()
    }

    fn beside(&self, cell: usize) -> impl Iterator<Item = usize> + use<> {
        let (width, count) = (self.wanted.width, self.owners.len());
        let (left, right) = (!cell.is_multiple_of(width), !(cell + 1).is_multiple_of(width));
        let steps =
            [(cell >= width, -(width as isize)), (left, -1), (right, 1), (cell + width < count, width as isize)];
        steps.into_iter().filter(|&(fits, _)| fits).map(move |(_, step)| cell.wrapping_add_signed(step))
    }

    /// The other pieces beside a cell, in random order.
    fn pieces_beside(&mut self, cell: usize) -> Vec<usize> {
        let owners = self.beside(cell).filter_map(|other| self.owners[other]);
        let mut owners: Vec<usize> = owners.filter(|&owner| Some(owner) != self.owners[cell]).collect();
        owners.shuffle(self.random);
        owners
    }

    fn is_connected(&self, piece: &[usize]) -> bool {
        if self.wanted.are_paths {
            return piece.windows(2).all(|step| self.beside(step[0]).any(|cell| cell == step[1]));
        }
        let (mut reached, mut next) = (piece[..piece.len().min(1)].to_vec(), 0);
        while let Some(&cell) = reached.get(next) {
            for other in self.beside(cell) {
                if piece.contains(&other) && !reached.contains(&other) {
                    reached.push(other);
                }
            }
            next += 1;
        }
        reached.len() == piece.len()
    }

    fn passes(&mut self, piece: &[usize]) -> Result<bool> {
        Ok(self.wanted.sizes.contains(&piece.len())
            && self.is_connected(piece)
            && (self.wanted.complete)(piece)?.is_some_and(|whole| whole == piece))
    }

    /// A path takes the cell at whichever end is beside it.
    fn extended(&self, piece: &[usize], cell: usize) -> Piece {
        let place = match piece.last() {
            _ if !self.wanted.are_paths => piece.partition_point(|&other| other < cell),
            Some(&last) if self.beside(last).any(|other| other == cell) => piece.len(),
            _ => 0,
        };
        [&piece[..place], &[cell], &piece[place..]].concat()
    }

    fn place(&mut self, piece: Piece) {
        piece.iter().for_each(|&cell| self.owners[cell] = Some(self.pieces.len()));
        self.pieces.push(piece);
    }

    fn tear_up(&mut self, piece: usize) {
        std::mem::take(&mut self.pieces[piece]).into_iter().for_each(|cell| self.owners[cell] = None);
    }

    fn shake(&mut self, cell: usize) -> Result<()> {
        let mut near: Vec<usize> = self.beside(cell).collect();
        near.shuffle(self.random);
        if self.random.random_bool(SHIFT_CHANCE) {
            for &moved in [cell].iter().chain(&near) {
                if self.shift(moved)? {
                    return Ok(());
                }
            }
        }
        let own = self.owners[cell].map_or(vec![cell], |owner| self.pieces[owner].clone());
        let others: Vec<usize> = [cell].into_iter().chain(own).flat_map(|cell| self.pieces_beside(cell)).collect();
        let count = self.random.random_range(1..=2);
        self.owners[cell].into_iter().chain(others.into_iter().take(count)).for_each(|piece| self.tear_up(piece));
        Ok(())
    }

    /// Moves a cell to a piece beside it, if both pieces then pass.
    fn shift(&mut self, cell: usize) -> Result<bool> {
        let Some(owner) = self.owners[cell] else { return Ok(false) };
        let rest: Piece = self.pieces[owner].iter().copied().filter(|&other| other != cell).collect();
        if !(rest.is_empty() || self.passes(&rest)?) || !self.join(cell)? {
            return Ok(false);
        }
        self.pieces[owner] = rest;
        Ok(true)
    }

    /// Adds a cell to a piece beside it, if one then passes.
    fn join(&mut self, cell: usize) -> Result<bool> {
        for owner in self.pieces_beside(cell) {
            let larger = self.extended(&self.pieces[owner], cell);
            if self.passes(&larger)? {
                (self.pieces[owner], self.owners[cell]) = (larger, Some(owner));
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn free_cells(&self) -> Vec<usize> {
        (0..self.owners.len()).filter(|&cell| self.is_free(cell)).collect()
    }

    fn cover(&mut self) -> Result<()> {
        for _ in 0..MOVES_PER_CELL * self.free_cells().len() {
            let mut free = self.free_cells();
            free.shuffle(self.random);
            let ways_out = |&cell: &usize| self.beside(cell).filter(|&other| self.is_free(other)).count();
            let Some(cell) = free.into_iter().min_by_key(ways_out) else { break };
            let Some(&size) = self.wanted.sizes.choose(self.random) else { break };
            let grown = self.grow(cell, size)?;
            let is_stunted = grown.as_ref().is_none_or(|piece| piece.len() == 1 && size > 1);
            if is_stunted && self.join(cell)? {
                continue;
            }
            match grown {
                Some(piece) => self.place(piece),
                None => self.open_up(cell),
            }
        }
        Ok(())
    }

    /// Tears up a piece close to a free cell.
    fn open_up(&mut self, cell: usize) {
        let near: Vec<usize> = self.beside(cell).filter(|&other| self.is_free(other)).chain([cell]).collect();
        let pieces: Vec<usize> = near.into_iter().flat_map(|cell| self.pieces_beside(cell)).collect();
        if let Some(&piece) = pieces.choose(self.random) {
            self.tear_up(piece);
        }
    }

    /// A piece of free cells that holds this one and passes, as near to a size as was found.
    fn grow(&mut self, cell: usize, size: usize) -> Result<Option<Piece>> {
        let mut best: Option<Piece> = None;
        for _ in 0..GROWTHS {
            let mut grown = self.step(&[], vec![cell])?;
            while let Some((piece, passes)) = grown {
                let is_nearer = |best: &Piece| piece.len().abs_diff(size) < best.len().abs_diff(size);
                if passes && self.wanted.sizes.contains(&piece.len()) && best.as_ref().is_none_or(is_nearer) {
                    best = Some(piece.clone());
                }
                if piece.len() >= if best.is_some() { size } else { self.largest } {
                    break;
                }
                let ends = if self.wanted.are_paths { &piece[piece.len() - 1..] } else { &piece[..] };
                let frontier = ends.iter().flat_map(|&own| self.beside(own));
                let frontier = frontier.filter(|other| self.is_free(*other) && !piece.contains(other)).collect();
                grown = self.step(&piece, frontier)?;
            }
            if best.as_ref().is_some_and(|best| best.len() == size) {
                break;
            }
        }
        Ok(best)
    }

    /// The piece with one of the cells, and whether it passes the test.
    fn step(&mut self, piece: &[usize], mut frontier: Vec<usize>) -> Result<Option<(Piece, bool)>> {
        let mut failing = None;
        for &cell in frontier.partial_shuffle(self.random, STEPS_TRIED).0.iter() {
            let larger = self.extended(piece, cell);
            match (self.wanted.complete)(&larger)? {
                Some(whole) if self.has_room_for(&whole) && whole.len() > piece.len() => {
                    return Ok(Some((whole, true)));
                }
                Some(_) => {}
                None => failing = Some((larger, false)),
            }
        }
        Ok(failing)
    }

    fn has_room_for(&self, piece: &[usize]) -> bool {
        piece.len() <= self.largest && piece.iter().all(|&cell| self.is_free(cell)) && self.is_connected(piece)
    }
}
