//! The basis of a simplex method, as the inverse of its square part: the tight rows by the basic columns.
//!
//! The rows that are not tight take no room here, so a program may have very many of them.

/// The place of a variable that is not in the inverse.
const ABSENT: u32 = u32::MAX;
/// Anything smaller is rounding error.
pub(super) const NEGLIGIBLE: f64 = 1e-11;

/// Variables are numbered with the columns first, and then the rows.
pub(super) struct Inverse {
    column_count: usize,
    pub basic_columns: Vec<usize>,
    pub tight_rows: Vec<usize>,
    places: Vec<u32>,
    /// How fast each basic column moves with each tight row.
    entries: Vec<Vec<f64>>,
}

impl Inverse {
    pub fn new(column_count: usize, variable_count: usize) -> Inverse {
        let (basic_columns, tight_rows, entries) = Default::default();
        Inverse { column_count, basic_columns, tight_rows, places: vec![ABSENT; variable_count], entries }
    }

    pub fn add_row(&mut self) {
        self.places.push(ABSENT);
    }

    /// Each variable that is `kept` gets its new number.
    pub fn retain_rows(&mut self, kept: &[bool], numbers: &[usize]) {
        retain_marked(&mut self.places, kept);
        self.tight_rows.iter_mut().for_each(|row| *row = numbers[*row]);
    }

    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// A basic column's or a tight row's place among those.
    #[inline]
    pub fn place(&self, variable: usize) -> Option<usize> {
        (self.places[variable] != ABSENT).then_some(self.places[variable] as usize)
    }

    #[inline]
    pub fn is_basic(&self, variable: usize) -> bool {
        (self.places[variable] != ABSENT) == (variable < self.column_count)
    }

    /// How fast a sum of basic columns, given by their places, moves with each tight row (BTRAN).
    pub fn rates_of(&self, sum: impl Iterator<Item = (usize, f64)>, work: &mut u64) -> Vec<f64> {
        let mut rates = vec![0.0; self.size()];
        for (place, factor) in sum {
            rates.iter_mut().zip(&self.entries[place]).for_each(|(rate, entry)| *rate += factor * entry);
            *work += self.size() as u64 / 8;
        }
        rates.iter_mut().filter(|rate| rate.abs() < NEGLIGIBLE).for_each(|rate| *rate = 0.0);
        rates
    }

    /// How far each basic column moves when the tight rows at these places do (FTRAN).
    pub fn response_to(&self, moves: &[(usize, f64)], work: &mut u64) -> Vec<f64> {
        *work += (self.size() * (1 + moves.len())) as u64 / 4;
        let response = |entries: &Vec<f64>| moves.iter().map(|&(place, step)| entries[place] * step).sum::<f64>();
        self.entries.iter().map(response).map(|step| if step.abs() < NEGLIGIBLE { 0.0 } else { step }).collect()
    }

    /// Exchanges two variables, given the leaving one's `rates`, the `response` to the entering one,
    /// and how fast the one moves with the other.
    pub fn pivot(&mut self, [leaving, entering]: [usize; 2], mut rates: Vec<f64>, response: &[f64], pivot: f64) -> u64 {
        if leaving >= self.column_count {
            self.places[leaving] = self.tight_rows.len() as u32;
            self.tight_rows.push(leaving);
            self.entries.iter_mut().for_each(|entries| entries.push(0.0));
            rates.push(-1.0);
        }
        rates.iter_mut().for_each(|rate| *rate /= -pivot);
        let support: Vec<usize> = (0..rates.len()).filter(|&place| rates[place] != 0.0).collect();
        let (is_sparse, mut work) = (support.len() * 4 < rates.len(), self.size() as u64);
        for (entries, &step) in self.entries.iter_mut().zip(response).filter(|&(_, &step)| step != 0.0) {
            if is_sparse {
                support.iter().for_each(|&place| entries[place] += step * rates[place]);
            } else {
                entries.iter_mut().zip(&rates).for_each(|(entry, rate)| *entry += step * rate);
            }
            work += (support.len() * 4).min(rates.len()) as u64 / 10;
        }
        if entering < self.column_count {
            self.places[entering] = self.basic_columns.len() as u32;
            self.basic_columns.push(entering);
            self.entries.push(rates);
        } else {
            let place = remove(entering, &mut self.tight_rows, &mut self.places);
            self.entries.iter_mut().for_each(|entries| _ = entries.swap_remove(place));
        }
        if leaving < self.column_count {
            self.entries.swap_remove(remove(leaving, &mut self.basic_columns, &mut self.places));
        }
        work
    }
}

/// Gives the place that a variable had in its list, where the last one now is.
fn remove(variable: usize, list: &mut Vec<usize>, places: &mut [u32]) -> usize {
    let place = places[variable];
    places[list[list.len() - 1]] = place;
    places[variable] = ABSENT;
    list.swap_remove(place as usize);
    place as usize
}

pub(super) fn retain_marked<T>(items: &mut Vec<T>, marks: &[bool]) {
    let mut marks = marks.iter();
    items.retain(|_| marks.next() == Some(&true));
}
