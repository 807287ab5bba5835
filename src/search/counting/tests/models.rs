//! Small random models, as source text.

use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;

pub(super) struct Writer(pub ChaCha8Rng);

impl Writer {
    fn number(&mut self, low: i64, high: i64) -> i64 {
        self.0.random_range(low..=high)
    }

    fn one_of(&mut self, choices: &[&str]) -> String {
        choices.choose(&mut self.0).unwrap().to_string()
    }

    fn several(&mut self, low: i64, high: i64, separator: &str, mut each: impl FnMut(&mut Self) -> String) -> String {
        (0..self.number(low, high)).map(|_| each(self)).collect::<Vec<_>>().join(separator)
    }

    fn relation(&mut self) -> String {
        self.one_of(&["==", "!=", "<=", ">=", "<"])
    }

    fn term(&mut self, names: &[String], depth: u32) -> String {
        let list = |this: &mut Self| this.several(2, 4, ", ", |this| this.term(names, depth - 1));
        match if depth == 0 { self.number(0, 5) } else { self.number(0, 13) } {
            0 => self.number(0, 3).to_string(),
            1..=6 => names.choose(&mut self.0).unwrap().clone(),
            7 | 8 => format!(
                "({})",
                self.several(2, 5, " + ", |this| format!("{} * {}", this.number(-2, 3), this.term(names, depth - 1)))
            ),
            9 => format!("{}({})", self.one_of(&["min", "max", "distinct_count"]), list(self)),
            10 => format!("count({})", self.several(2, 4, ", ", |this| this.condition(names, depth - 1))),
            11 => format!("[{}][{}]", list(self), names.choose(&mut self.0).unwrap()),
            _ => format!(
                "({} {} {})",
                self.term(names, depth - 1),
                self.one_of(&["*", "mod", "div", "-"]),
                names.choose(&mut self.0).unwrap()
            ),
        }
    }

    fn condition(&mut self, names: &[String], depth: u32) -> String {
        let list = |this: &mut Self, length: i64| this.several(length, length, ", ", |this| this.term(names, 0));
        let length = self.number(2, 5);
        match if depth == 0 { 0 } else { self.number(0, 12) } {
            0..=3 => format!("({} {} {})", self.term(names, depth), self.relation(), self.term(names, 0)),
            4 if self.0.random_bool(0.5) => {
                format!("([{}][{}] {} {})", list(self, length), names[0], self.relation(), self.number(0, 2))
            }
            4 => format!("({} in [-1, 0, 2, 3, 6])", self.term(names, depth)),
            5 => format!("(not {})", self.condition(names, depth)),
            6 | 7 => {
                let connective = self.one_of(&[" and ", " or ", " or "]);
                format!("({})", self.several(2, 3, &connective, |this| this.condition(names, depth - 1)))
            }
            8 => format!("all_different({})", self.several(2, 4, ", ", |this| this.term(names, depth - 1))),
            9 => format!("all_different_except([{}], 0)", list(self, length)),
            10 => format!(
                "regular([{}], \"{}\")",
                list(self, length),
                self.one_of(&["(0|1)* 2? (1|3)*", "(0|1|2)* 1 (0|2)+", "(0|1 2|3)*"])
            ),
            11 => format!("{}([{}], [{}])", self.one_of(&["lex_le", "lex_lt"]), list(self, length), list(self, length)),
            _ => {
                let tuple =
                    |this: &mut Self| format!("({})", this.several(3, 3, ", ", |this| this.number(0, 2).to_string()));
                format!("table([{}], [{}])", list(self, 3), self.several(6, 20, ", ", tuple))
            }
        }
    }

    /// Any kind of condition on a few variables, some of them hidden.
    pub fn mixed(&mut self) -> String {
        let names: Vec<String> = (0..self.number(3, 7)).map(|number| format!("v{number}")).collect();
        let (hides, mut source) = (self.0.random_bool(0.3), String::new());
        for name in &names {
            let hidden = if hides && self.0.random_bool(0.4) { "hidden " } else { "" };
            let domain = self.one_of(&["0..1", "0..1", "0..2", "0..2", "1..3", "[-1, 1, 2]", "0..3"]);
            source += &format!("{hidden}var {name} in {domain}\n");
        }
        source
            + &self.several(1, 4, "\n", |this| {
                let (size, depth) = (this.number(2, 7) as usize, this.number(1, 2) as u32);
                let some: Vec<String> = names.choose_multiple(&mut this.0, size).cloned().collect();
                this.condition(&some, depth)
            })
    }

    /// Sums and comparisons over more values than a word has bits.
    pub fn wide(&mut self) -> String {
        let rule = |this: &mut Self| match this.number(0, 3) {
            0 => this.one_of(&[
                "x != y",
                "all_different(x, y, z)",
                "x < y",
                "(x + y) mod 7 == z",
                "x == y + 3",
                "max(x, y) > 9 * z",
            ]),
            _ => {
                let [a, b, c] = [(); 3].map(|()| this.number(-3, 4));
                format!("{a} * x + {b} * y + {c} * z {} {}", this.relation(), this.number(-20, 90))
            }
        };
        let (high, hidden) = (self.number(32, 70), self.one_of(&["", "", "hidden"]));
        format!(
            "var x in 0..{high}\n{hidden} var y in -3..66\nvar z in 1..3\nx + y <= 75\nx + y >= 66\n{}",
            self.several(1, 2, "\n", rule)
        )
    }

    /// A matrix whose rows, columns or values are interchangeable, unless a flaw spoils that.
    pub fn symmetric(&mut self) -> String {
        let (height, width) = (self.number(2, 4), self.number(2, 4));
        let top = if height * width > 9 { 1 } else { self.number(1, 3) };
        let mut source = format!("var m[1..{height}, 1..{width}] in 0..{top}\n");
        for (lines, length) in [("rows", width), ("columns", height)] {
            let total = self.number(1, length * top - 1);
            let rule = match self.number(if top + 1 >= length { 0 } else { 3 }, 8) {
                0 | 1 => "all_different(line)".to_owned(),
                2 => format!("all(line[i] != line[j] for i in 1..{length}, j in 1..{length} where i < j)"),
                3 | 4 => format!("sum(line) == {total}"),
                5 => format!("count(x == {top} for x in line) {} 1", self.one_of(&["==", "<=", "!="])),
                6 => format!("all(line[i] != line[i mod {length} + 1] for i in 1..{length})"),
                7 => format!("sum(line) in [{total}, {}]", total + 2),
                _ => format!("sum((1 + i mod 2) * line[i] for i in 1..{length}) <= {total}"),
            };
            source += &format!("for line in {lines}(m) {{ {rule} }}\n");
        }
        let cell = |this: &mut Self| format!("m[{}, {}]", this.number(1, height), this.number(1, width));
        let flaw = |this: &mut Self| match this.number(0, 6) {
            0 | 1 => format!("{} != {}", cell(this), this.number(0, top)),
            2 => format!("{} {} {}", cell(this), this.one_of(&["!=", "<=", "=="]), cell(this)),
            3 => format!("{} + 2 * {} + {} != 2", cell(this), cell(this), cell(this)),
            4 => format!("{} * {} != {}", cell(this), cell(this), cell(this)),
            5 => format!("{} != 0 or {} != 1", cell(this), cell(this)),
            _ => {
                let name = format!("h{}", this.number(0, 1 << 30));
                format!("hidden var {name} in 0..{top}\n{name} != {}\n{name} != {}", cell(this), cell(this))
            }
        };
        source + &self.several(0, 2, "\n", flaw)
    }

    /// Colourings of a sparse graph, which falls into components.
    pub fn colouring(&mut self) -> String {
        let (count, colours) = (self.number(4, 7), self.number(2, 4));
        let mut source = format!("var c[1..{count}] in 1..{colours}\n");
        for node in 2..=count {
            let edge = |this: &mut Self| {
                format!(
                    "c[{node}] {} c[{}]\n",
                    this.one_of(&["!=", "!=", "!=", "!=", "!=", "<="]),
                    this.number(1, node - 1)
                )
            };
            source += &self.several(1, 2, "", edge);
        }
        source + &self.several(0, 1, "", |this| format!("c[{}] != {}", this.number(1, count), this.number(1, colours)))
    }

    /// Loops, trees, pieces and tours, required or only counted, in a graph with loops and twin edges.
    pub fn graph(&mut self) -> String {
        let (nodes, edges) = (self.number(3, 5), self.number(4, 8));
        let mut list: Vec<String> = (1..=edges)
            .map(|edge| format!("({}, {}, e[{edge}])", self.number(1, nodes), self.number(1, nodes)))
            .collect();
        list.extend(
            (0..self.number(0, 1)).map(|_| format!("(1, {nodes}, {})", self.one_of(&["true", "false", "not e[1]"]))),
        );
        list.shuffle(&mut self.0);
        let on_edges = format!("var e[1..{edges}] in bool\nlet g = [{}]\n", list.join(", "));
        let (declarations, rule) = match self.number(0, 9) {
            0..=4 => (
                on_edges,
                self.one_of(&[
                    "single_loop(g)",
                    "single_loop(g)",
                    "acyclic(g)",
                    "connected_edges(g)",
                    "reachable(g, [1, 2, 3])",
                    "paths(g, [(1, 2)])",
                ]),
            ),
            5 => (format!("{on_edges}var n[1..{nodes}] in bool\ne[1] and not e[2]\n"), "connected(n, g)".to_owned()),
            6 | 7 => (
                format!("var n[1..3, 1..3] in bool\n{}\n", self.one_of(&["", "n[2, 2]", "not n[1, 2]"])),
                self.one_of(&["connected(n)", "connected(n, 4)"]),
            ),
            8 => (
                "var a[1..3, 1..2], d[1..2, 1..3] in bool\nnot d[1, 2] and a[1, 1]\n".to_owned(),
                self.one_of(&["single_loop(a, d)", "connected_edges(a, d)"]),
            ),
            _ => (
                format!("var s[1..{nodes}] in 1..{nodes}\ns[2] {} {}\n", self.relation(), self.number(2, nodes)),
                "circuit(s)".to_owned(),
            ),
        };
        format!("{declarations}{}{rule}", self.one_of(&["", "", "not ", "var b in bool\nb == "]))
    }
}
