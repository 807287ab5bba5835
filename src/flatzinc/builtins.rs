//! The predicates that a file may call, and what each means.

use super::term::{Scalar, Term};
use crate::constraints::{AllDifferentExcept, Division, Table, Task, circuit, inverse, lex_order};
use crate::diagnostic::text;
use crate::model::{Expr, ValueSet};

/// The arguments of a call, as expressions.
pub(super) struct Operands<'a> {
    pub terms: &'a [Term],
    /// By variable. Those that are read have been made.
    pub exprs: &'a [Option<Expr>],
}

impl Operands<'_> {
    pub fn expr(&self, scalar: Scalar) -> Expr {
        match scalar {
            Scalar::Constant(value) => value.into(),
            Scalar::Variable(variable) => self.exprs[variable].clone().expect("inputs are made before their uses"),
        }
    }

    pub fn at(&self, position: usize) -> Expr {
        self.expr(self.terms[position].scalars()[0])
    }

    fn list(&self, position: usize) -> Vec<Expr> {
        self.terms[position].scalars().iter().map(|&scalar| self.expr(scalar)).collect()
    }

    fn constants(&self, position: usize) -> impl Iterator<Item = i64> + '_ {
        self.terms[position].scalars().iter().filter_map(|scalar| scalar.constant())
    }

    fn weighted_sum(&self) -> Expr {
        Expr::weighted_sum(self.constants(0).zip(self.list(1)))
    }

    /// A list of indices that start at the argument `first`, counted from 0 instead.
    fn positions(&self, position: usize, first: usize) -> Vec<Expr> {
        self.list(position).into_iter().map(|index| index - self.at(first)).collect()
    }
}

pub(super) struct Builtin {
    pub names: &'static [&'static str],
    /// A letter for each argument: `v` a variable or constant, `V` a list of those, `c` a constant,
    /// `C` a list of constants, `s` a constant set. `=` is a `v` that equals what `build` makes;
    /// without one, `build` makes a condition.
    pub signature: &'static str,
    pub build: fn(&Operands<'_>) -> Expr,
}

const fn builtin(names: &'static [&'static str], signature: &'static str, build: fn(&Operands<'_>) -> Expr) -> Builtin {
    Builtin { names, signature, build }
}

const ELEMENTS: &[&str] = &[
    "array_int_element",
    "array_bool_element",
    "array_var_int_element",
    "array_var_bool_element",
    "array_var_int_element_nonshifted",
    "array_var_bool_element_nonshifted",
];

static BUILTINS: &[Builtin] = &[
    builtin(&["int_eq", "bool_eq"], "vv", |given| given.at(0).equals(given.at(1))),
    builtin(&["int_ne", "bool_ne", "bool_xor"], "vv", |given| given.at(0).differs(given.at(1))),
    builtin(&["int_le"], "vv", |given| given.at(0).at_most(given.at(1))),
    builtin(&["int_lt"], "vv", |given| given.at(0).less_than(given.at(1))),
    builtin(&["int_lin_eq", "bool_lin_eq"], "CVv", |given| given.weighted_sum().equals(given.at(2))),
    builtin(&["int_lin_ne"], "CVv", |given| given.weighted_sum().differs(given.at(2))),
    builtin(&["int_lin_le", "bool_lin_le"], "CVv", |given| given.weighted_sum().at_most(given.at(2))),
    builtin(&["int_abs"], "v=", |given| given.at(0).abs()),
    builtin(&["int_plus"], "vv=", |given| given.at(0) + given.at(1)),
    builtin(&["int_times"], "vv=", |given| given.at(0) * given.at(1)),
    builtin(&["int_div"], "vv=", |given| given.at(0).quotient(given.at(1), Division::TowardsZero)),
    builtin(&["int_mod"], "vv=", |given| given.at(0).remainder(given.at(1), Division::TowardsZero)),
    builtin(&["int_pow", "int_pow_fixed"], "vv=", |given| power(&given.at(0), &given.at(1))),
    builtin(&["int_min"], "vv=", |given| Expr::min([given.at(0), given.at(1)])),
    builtin(&["int_max"], "vv=", |given| Expr::max([given.at(0), given.at(1)])),
    builtin(&["array_int_minimum"], "=V", |given| Expr::min(given.list(1))),
    builtin(&["array_int_maximum"], "=V", |given| Expr::max(given.list(1))),
    builtin(ELEMENTS, "vV=", element),
    builtin(&["set_in"], "vs", membership),
    builtin(&["bool2int"], "v=", |given| given.at(0)),
    builtin(&["bool_not"], "v=", |given| !given.at(0)),
    builtin(&["bool_and"], "vv=", |given| given.at(0) & given.at(1)),
    builtin(&["bool_or"], "vv=", |given| given.at(0) | given.at(1)),
    builtin(&["bool_xor"], "vv=", |given| given.at(0).differs(given.at(1))),
    builtin(&["bool_le"], "vv", |given| given.at(0).implies(given.at(1))),
    builtin(&["bool_lt"], "vv", |given| !given.at(0) & given.at(1)),
    builtin(&["bool_clause"], "VV", |given| Expr::any(given.list(0)) | !Expr::all(given.list(1))),
    builtin(&["array_bool_and"], "V=", |given| Expr::all(given.list(0))),
    builtin(&["array_bool_or"], "V=", |given| Expr::any(given.list(0))),
    builtin(&["array_bool_xor"], "V", |given| parity(&given.list(0))),
    // The globals that `mznlib` passes through.
    builtin(&["fzn_all_different_int"], "V", |given| Expr::all_different(given.list(0))),
    builtin(&["fzn_alldifferent_except_0"], "V", |given| Expr::holds(AllDifferentExcept(0), given.list(0))),
    builtin(&["fzn_lex_less_int", "fzn_lex_less_bool"], "VV", |given| lex_order(&given.list(0), &given.list(1), true)),
    builtin(&["fzn_lex_lesseq_int", "fzn_lex_lesseq_bool"], "VV", |given| {
        lex_order(&given.list(0), &given.list(1), false)
    }),
    builtin(&["csp_table"], "VC", table),
    // To MiniZinc, no node is its own successor, even if it is the only one.
    builtin(&["csp_circuit"], "Vc", |given| circuit(&given.positions(0, 1)) & (given.terms[0].scalars().len() != 1)),
    builtin(&["csp_cumulative"], "VVVv", |given| {
        let tasks = given.list(0).into_iter().zip(given.list(1)).map(|(start, duration)| Task::new(start, duration));
        Expr::cumulative(tasks.zip(given.list(2)), given.at(3))
    }),
    builtin(&["csp_no_overlap_2d"], "VVVV", |given| {
        let lists = [0, 1, 2, 3].map(|position| given.list(position));
        Expr::no_overlap_2d((0..lists[0].len()).map(|place| lists.each_ref().map(|list| &list[place])))
    }),
    builtin(&["csp_bin_packing"], "VCVc", |given| {
        Expr::bin_packing(given.positions(0, 3).into_iter().zip(given.constants(1)), given.list(2))
    }),
    builtin(&["csp_cardinality"], "CVV", |given| {
        Expr::cardinality(given.list(2), given.constants(0).zip(given.list(1)))
    }),
    builtin(&["csp_inverse"], "VcVc", |given| inverse(&given.positions(0, 3), &given.positions(2, 1))),
];

fn element(given: &Operands<'_>) -> Expr {
    let mut items = given.list(1);
    // An entry of a list of Booleans would be false outside the list, not undefined.
    if let Some(first) = items.first_mut().filter(|first| first.is_boolean()) {
        *first = &*first + 0;
    }
    (given.at(0) - 1).element(items)
}

fn membership(given: &Operands<'_>) -> Expr {
    let Term::Set(set) = &given.terms[1] else { unreachable!("the signature asks for a set") };
    given.at(0).is_in(ValueSet::clone(set))
}

/// Whether an odd number are true, as a balanced tree.
fn parity(conditions: &[Expr]) -> Expr {
    match conditions {
        [] => false.into(),
        [only] => only.differs(0),
        _ => parity(&conditions[..conditions.len() / 2]).differs(parity(&conditions[conditions.len() / 2..])),
    }
}

/// Powers are undefined from 2 to this power on, so that they can be compared without overflow.
const POWER_BITS: u32 = 62;

/// A negative exponent gives `1 div pow(base, -exponent)`.
fn power(base: &Expr, exponent: &Expr) -> Expr {
    let plain = base.pow(exponent).checked();
    let is_small =
        |power: &Expr| power.bounds().0.unsigned_abs().max(power.bounds().1.unsigned_abs()) >> POWER_BITS == 0;
    if let Some(plain) = plain.ok().filter(|plain| exponent.bounds().0 >= 0 && is_small(plain)) {
        return plain;
    }
    let clamped = |value: &Expr, low: i64, high: i64| Expr::min([Expr::max([value.clone(), low.into()]), high.into()]);
    // For 0, 1 and -1, only the exponent's parity matters.
    let of_unit = clamped(base, -1, 1).pow(exponent.modulo(2).choose(1, 2));
    let most = i64::from(POWER_BITS);
    let case = |case: i64| match case {
        -1 => base.is_in(-1..=1).choose(&of_unit, 0).only_if([base.differs(0)]),
        _ if case == most => of_unit.clone().only_if([base.is_in(-1..=1)]),
        _ => {
            let largest = largest_base(case as u32);
            clamped(base, -largest, largest).pow(case).only_if([base.is_in(-largest..=largest)])
        }
    };
    let (low, high) = (exponent.bounds().0.clamp(-1, most), exponent.bounds().1.clamp(-1, most));
    (clamped(exponent, low, high) - low).element((low..=high).map(case))
}

/// The largest number whose power has at most [`POWER_BITS`] bits.
fn largest_base(exponent: u32) -> i64 {
    let fits = |base: &i64| base.checked_pow(exponent).is_some_and(|power| power >> POWER_BITS == 0);
    (0..POWER_BITS).rev().fold(0, |base, bit| Some(base | 1 << bit).filter(fits).unwrap_or(base))
}

fn table(given: &Operands<'_>) -> Expr {
    let (entries, values): (_, Vec<i64>) = (given.list(0), given.constants(1).collect());
    Expr::holds(Table::new(values.chunks(entries.len()).map(<[i64]>::to_vec).collect()), entries)
}

/// How a call's last argument relates to the rest.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Control {
    Plain,
    /// `_reif`: it is true exactly if the constraint holds.
    Equivalent,
    /// `_imp`: if it is true, the constraint holds.
    Implies,
}

/// A built-in, plain or reified.
#[derive(Clone, Copy)]
pub(super) struct Predicate {
    pub builtin: &'static Builtin,
    pub control: Control,
}

impl Predicate {
    pub fn find(name: &str, arity: usize) -> Result<Predicate, String> {
        let forms = [("", Control::Plain), ("_reif", Control::Equivalent), ("_imp", Control::Implies)];
        let mut named = Vec::new();
        for (suffix, control) in forms {
            let Some(stem) = name.strip_suffix(suffix) else { continue };
            let builtins = BUILTINS.iter().filter(|builtin| builtin.names.contains(&stem));
            named.extend(builtins.map(|builtin| Predicate { builtin, control }));
        }
        let shown = text::abridged(name, 60);
        named.iter().copied().find(|predicate| predicate.signature().count() == arity).ok_or_else(|| {
            match named.first() {
                Some(other) => format!("`{shown}` takes {}", text::counted(other.signature().count(), "argument")),
                None if name.contains("float") => format!("`{shown}` is not supported: csp has no floats"),
                None if name.contains("set_") => format!("`{shown}` is not supported: csp has no set variables"),
                None => format!("`{shown}` is not a known constraint; compile the model with `minizinc --solver csp`"),
            }
        })
    }

    fn signature(self) -> impl Iterator<Item = u8> {
        self.builtin.signature.bytes().chain((self.control != Control::Plain).then_some(b'v'))
    }

    pub fn is(self, name: &str) -> bool {
        self.builtin.names[0] == name
    }

    /// Checks the kinds of the arguments, and gives the number of entries that the call makes.
    pub fn admit(self, arguments: &[Term]) -> Result<usize, String> {
        for (position, (letter, term)) in self.signature().zip(arguments).enumerate() {
            let constant = || term.scalars().iter().all(|scalar| scalar.constant().is_some());
            let (fits, wanted) = match letter {
                b'V' => (matches!(term, Term::List(_)), "a list of integers or Booleans"),
                b'C' => (matches!(term, Term::List(_)) && constant(), "a list of constant integers"),
                b'c' => (matches!(term, Term::Scalar(_)) && constant(), "a constant integer"),
                b's' => (matches!(term, Term::Set(_)), "a constant set"),
                _ => (matches!(term, Term::Scalar(_)), "an integer or a Boolean"),
            };
            if !fits {
                return Err(format!("argument {} must be {wanted}", position + 1));
            }
        }
        let length = |position: usize| arguments[position].scalars().len();
        let parallel = match self.builtin.signature {
            "CVv" | "VCVc" | "CVV" => 2,
            "VVVv" => 3,
            "VVVV" => 4,
            _ => 0,
        };
        if (1..parallel).any(|position| length(position) != length(0)) {
            return Err(format!("the first {parallel} lists must have one length"));
        }
        if self.is("csp_table") && length(1).checked_rem(length(0)) != Some(0) {
            return Err("the values must make whole rows".into());
        }
        let size = |term: &Term| if let Term::Set(set) = term { set.ranges().len() } else { term.scalars().len() };
        let pairs = match self.builtin.names[0] {
            "csp_inverse" => length(0).saturating_mul(length(2)).saturating_mul(32),
            "csp_no_overlap_2d" => length(0).saturating_pow(2).saturating_mul(8),
            "csp_bin_packing" | "csp_cardinality" => length(0).saturating_mul(length(2)).saturating_mul(4),
            _ => 0,
        };
        Ok(arguments.iter().map(size).fold(pairs, usize::saturating_add))
    }
}
