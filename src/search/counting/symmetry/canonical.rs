//! Numbers the vertices of a coloured graph so that isomorphic graphs nearly always come out equal.
//!
//! It is individualisation and refinement (McKay and Piperno, "Practical graph isomorphism, II", 2014)
//! down one greedy path instead of a search tree. The result is the whole renumbered graph, so equal
//! results prove an isomorphism. A poor path only misses one.

use std::collections::VecDeque;

/// A vertex, a count of neighbours and a cell share one word.
const VERTEX_BITS: u32 = 21;
pub(super) const MOST_VERTICES: usize = 1 << VERTEX_BITS;

#[derive(Default)]
pub(super) struct Graph {
    pub colours: Vec<u64>,
    pub edges: Vec<(u32, u32)>,
}

impl Graph {
    pub fn add_vertex(&mut self, colour: u64) -> u32 {
        self.colours.push(colour);
        self.colours.len() as u32 - 1
    }

    /// Appends the renumbered graph to `form`. Returns the vertices in their new order, and the work.
    pub fn write_form(&self, form: &mut Vec<u64>) -> (Vec<u32>, usize) {
        let mut refiner = Refiner::new(self);
        let mut cells = Cells::by_colour(&self.colours);
        let starts: Vec<usize> = cells.starts().collect();
        form.push(starts.len() as u64);
        for start in starts {
            form.extend([self.colours[cells.order[start] as usize], cells.size(start) as u64]);
            refiner.enqueue(start);
        }
        refiner.refine(&mut cells);
        while let Some(start) = cells.smallest_open() {
            cells = refiner.best_split(&cells, start);
        }
        for &vertex in &cells.order {
            let (place, start) = (u64::from(cells.places[vertex as usize]), form.len());
            let others = refiner.neighbours(vertex).iter().map(|&other| u64::from(cells.places[other as usize]));
            form.extend(others.filter(|&other| other > place).map(|other| place << 32 | other));
            form[start..].sort_unstable();
        }
        (cells.order, refiner.work + (self.colours.len() + self.edges.len()) * 8)
    }
}

/// An ordered partition of the vertices. A cell is known by its first place in the order.
#[derive(Clone)]
struct Cells {
    order: Vec<u32>,
    /// By vertex.
    places: Vec<u32>,
    cells: Vec<u32>,
    /// By cell.
    sizes: Vec<u32>,
}

impl Cells {
    fn by_colour(colours: &[u64]) -> Cells {
        let mut order: Vec<u32> = (0..colours.len() as u32).collect();
        order.sort_by_key(|&vertex| colours[vertex as usize]);
        let [mut places, mut cells, mut sizes] = [(); 3].map(|()| vec![0; order.len()]);
        let mut start = 0;
        for cell in order.chunk_by(|&one, &other| colours[one as usize] == colours[other as usize]) {
            for (place, &vertex) in (start..).zip(cell) {
                (places[vertex as usize], cells[vertex as usize]) = (place, start);
            }
            sizes[start as usize] = cell.len() as u32;
            start += cell.len() as u32;
        }
        Cells { order, places, cells, sizes }
    }

    fn size(&self, cell: usize) -> usize {
        self.sizes[cell] as usize
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        let next = |&start: &usize| Some(start + *self.sizes.get(start)? as usize);
        std::iter::successors(Some(0), next).take_while(|&start| start < self.order.len())
    }

    fn smallest_open(&self) -> Option<usize> {
        self.starts().filter(|&cell| self.size(cell) > 1).min_by_key(|&cell| self.size(cell))
    }

    /// Moves some vertices of a cell into a new one at its end, which is returned.
    fn split_off(&mut self, cell: usize, vertices: impl ExactSizeIterator<Item = u32>) -> usize {
        let count = vertices.len() as u32;
        self.sizes[cell] -= count;
        let start = cell as u32 + self.sizes[cell];
        for (place, vertex) in (start..).zip(vertices) {
            let (from, displaced) = (self.places[vertex as usize], self.order[place as usize]);
            (self.order[from as usize], self.places[displaced as usize]) = (displaced, from);
            (self.order[place as usize], self.places[vertex as usize]) = (vertex, place);
            self.cells[vertex as usize] = start;
        }
        self.sizes[start as usize] = count;
        start as usize
    }
}

struct Refiner {
    /// Where each vertex's neighbours begin.
    starts: Vec<u32>,
    neighbours: Vec<u32>,
    queue: VecDeque<usize>,
    is_queued: Vec<bool>,
    /// By vertex, its neighbours in the cell that others are being split by.
    counts: Vec<u32>,
    touched: Vec<u64>,
    pieces: Vec<usize>,
    work: usize,
}

impl Refiner {
    fn new(graph: &Graph) -> Refiner {
        let count = graph.colours.len();
        let arcs = || graph.edges.iter().flat_map(|&(one, other)| [(one, other), (other, one)]);
        let (mut starts, mut neighbours) = (vec![0; count + 1], vec![0; graph.edges.len() * 2]);
        arcs().for_each(|(from, _)| starts[from as usize] += 1);
        (0..count).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        for (from, to) in arcs() {
            starts[from as usize] -= 1;
            neighbours[starts[from as usize] as usize] = to;
        }
        let (queue, touched, pieces, work) = Default::default();
        Refiner {
            starts,
            neighbours,
            queue,
            is_queued: vec![false; count],
            counts: vec![0; count],
            touched,
            pieces,
            work,
        }
    }

    fn neighbours(&self, vertex: u32) -> &[u32] {
        &self.neighbours[self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize]
    }

    fn enqueue(&mut self, cell: usize) {
        if !std::mem::replace(&mut self.is_queued[cell], true) {
            self.queue.push_back(cell);
        }
    }

    /// Singles out the vertex of a cell whose refinement has the least trace. If the first two have the same
    /// and split the cell no further, its vertices are taken to be all alike, and are singled out in turn.
    fn best_split(&mut self, cells: &Cells, cell: usize) -> Cells {
        let mut best: Option<(u64, Cells)> = None;
        for tried in 0..cells.size(cell) {
            let mut trial = cells.clone();
            self.work += cells.order.len() / 2;
            let (trace, mut is_whole) = self.single_out(&mut trial, cell, tried);
            match &best {
                Some((least, _)) if trace == *least && tried == 1 && is_whole => {
                    while is_whole && trial.size(cell) > 1 {
                        is_whole = self.single_out(&mut trial, cell, 0).1;
                    }
                    return trial;
                }
                Some((least, _)) if trace >= *least => {}
                _ => best = Some((trace, trial)),
            }
        }
        best.expect("a cell has a vertex").1
    }

    /// Returns the trace, and whether the rest of the cell has stayed in one piece.
    fn single_out(&mut self, cells: &mut Cells, cell: usize, member: usize) -> (u64, bool) {
        let single = cells.split_off(cell, [cells.order[cell + member]].into_iter());
        self.enqueue(single);
        (self.refine(cells), cell + cells.size(cell) == single)
    }

    /// Splits cells until all the vertices of each have equally many neighbours in any other. Returns a
    /// hash of the splits, which does not depend on how the vertices were numbered.
    fn refine(&mut self, cells: &mut Cells) -> u64 {
        let (mut touched, mut trace) = (std::mem::take(&mut self.touched), 0u64);
        while let Some(splitter) = self.queue.pop_front() {
            self.is_queued[splitter] = false;
            self.count_neighbours(cells, splitter, &mut touched);
            for members in touched.chunk_by(|one, other| one >> (2 * VERTEX_BITS) == other >> (2 * VERTEX_BITS)) {
                let cell = (members[0] >> (2 * VERTEX_BITS)) as usize;
                self.pieces.clear();
                for alike in members.chunk_by(|one, other| one >> VERTEX_BITS == other >> VERTEX_BITS) {
                    let event = alike[0] >> VERTEX_BITS << VERTEX_BITS | alike.len() as u64;
                    trace = (trace.rotate_left(23) ^ event).wrapping_mul(0x9e37_79b9_7f4a_7c15);
                    if alike.len() < cells.size(cell) {
                        let vertices = alike.iter().map(|&entry| entry as u32 % MOST_VERTICES as u32);
                        self.pieces.push(cells.split_off(cell, vertices));
                    }
                }
                self.enqueue_pieces(cells, cell);
            }
        }
        self.touched = touched;
        trace
    }

    /// Lists the neighbours of a cell that could be split from others, by cell and then by count.
    fn count_neighbours(&mut self, cells: &Cells, splitter: usize, touched: &mut Vec<u64>) {
        touched.clear();
        for &vertex in &cells.order[splitter..][..cells.size(splitter)] {
            let arcs = self.starts[vertex as usize] as usize..self.starts[vertex as usize + 1] as usize;
            self.work += 2 + arcs.len();
            for &other in
                self.neighbours[arcs].iter().filter(|&&other| cells.sizes[cells.cells[other as usize] as usize] > 1)
            {
                if self.counts[other as usize] == 0 {
                    touched.push(other.into());
                }
                self.counts[other as usize] += 1;
            }
        }
        for entry in touched.iter_mut() {
            let (cell, count) = (cells.cells[*entry as usize], std::mem::take(&mut self.counts[*entry as usize]));
            *entry |= ((u64::from(cell) << VERTEX_BITS) | (u64::from(count) % MOST_VERTICES as u64)) << VERTEX_BITS;
        }
        touched.sort_unstable();
        self.work += touched.len() * 6;
    }

    /// Hopcroft's trick: once a cell has been split by, its largest piece tells nothing that the others do not.
    fn enqueue_pieces(&mut self, cells: &Cells, cell: usize) {
        self.pieces.push(cell);
        let largest = self.pieces.iter().copied().max_by_key(|&piece| cells.size(piece));
        let skipped = if self.is_queued[cell] { None } else { largest };
        while let Some(piece) = self.pieces.pop() {
            if Some(piece) != skipped {
                self.enqueue(piece);
            }
        }
    }
}
