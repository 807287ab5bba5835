//! Expressions with their source text and their meaning, written without the crate's help.

use std::rc::Rc;

type Meaning = dyn Fn(&[i64]) -> Option<i64>;

/// An integer or a condition. `None` is undefined, which a condition never is.
#[derive(Clone)]
pub struct Term {
    pub text: String,
    meaning: Rc<Meaning>,
}

pub fn listed(terms: &[Term]) -> String {
    format!("[{}]", terms.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(", "))
}

pub fn are_distinct(values: &[i64]) -> bool {
    (0..values.len()).all(|place| !values[..place].contains(&values[place]))
}

fn quotient(left: i64, right: i64) -> Option<i64> {
    if right < 0 { (-left).checked_div_euclid(-right) } else { left.checked_div_euclid(right) }
}

impl Term {
    fn new(text: String, meaning: impl Fn(&[i64]) -> Option<i64> + 'static) -> Term {
        Term { text, meaning: Rc::new(meaning) }
    }

    pub fn value(&self, values: &[i64]) -> Option<i64> {
        (self.meaning)(values)
    }

    pub fn holds(&self, values: &[i64]) -> bool {
        self.value(values) == Some(1)
    }

    pub fn constant(value: i64) -> Term {
        Term::new(if value < 0 { format!("({value})") } else { value.to_string() }, move |_| Some(value))
    }

    pub fn variable(number: usize) -> Term {
        Term::new(format!("x{number}"), move |values| Some(values[number]))
    }

    /// Undefined where an operand is.
    pub fn function(text: String, operands: &[Term], apply: impl Fn(&[i64]) -> Option<i64> + 'static) -> Term {
        let operands = operands.to_vec();
        Term::new(text, move |values| {
            apply(&operands.iter().map(|operand| operand.value(values)).collect::<Option<Vec<_>>>()?)
        })
    }

    /// False where an operand is undefined.
    pub fn predicate(text: String, operands: &[Term], test: impl Fn(&[i64]) -> bool + 'static) -> Term {
        let partial = Term::function(String::new(), operands, move |values| Some(test(values).into()));
        Term::new(text, move |values| partial.value(values).or(Some(0)))
    }

    pub fn arithmetic(&self, operator: &str, other: &Term) -> Term {
        let apply: fn(i64, i64) -> Option<i64> = match operator {
            "+" => |left, right| Some(left + right),
            "-" => |left, right| Some(left - right),
            "*" => |left, right| Some(left * right),
            "/" => |left, right| quotient(left, right).filter(|result| result * right == left),
            "div" => quotient,
            "mod" => |left, right| Some(left - right * quotient(left, right)?),
            "^" => |left, right| Some(left.pow(right.try_into().ok()?)),
            _ => unreachable!("{operator}"),
        };
        let text = format!("({} {operator} {})", self.text, other.text);
        Term::function(text, &[self.clone(), other.clone()], move |values| apply(values[0], values[1]))
    }

    pub fn relation(&self, operator: &str, other: &Term) -> Term {
        let test: fn(i64, i64) -> bool = match operator {
            "==" | "<->" => |left, right| left == right,
            "!=" | "xor" => |left, right| left != right,
            "<" => |left, right| left < right,
            "<=" | "->" => |left, right| left <= right,
            ">" => |left, right| left > right,
            ">=" => |left, right| left >= right,
            "and" => |left, right| left + right == 2,
            "or" => |left, right| left + right > 0,
            _ => unreachable!("{operator}"),
        };
        let text = format!("({} {operator} {})", self.text, other.text);
        Term::predicate(text, &[self.clone(), other.clone()], move |values| test(values[0], values[1]))
    }

    pub fn plus(&self, offset: i64) -> Term {
        if offset == 0 { self.clone() } else { self.arithmetic("+", &Term::constant(offset)) }
    }

    pub fn negated(&self) -> Term {
        Term::predicate(format!("(not {})", self.text), std::slice::from_ref(self), |values| values[0] == 0)
    }

    pub fn absolute(&self) -> Term {
        Term::function(format!("abs({})", self.text), std::slice::from_ref(self), |values| Some(values[0].abs()))
    }

    pub fn sum(terms: &[Term]) -> Term {
        Term::function(format!("sum({})", listed(terms)), terms, |values| Some(values.iter().sum()))
    }

    pub fn all_different(terms: &[Term]) -> Term {
        Term::predicate(format!("all_different({})", listed(terms)), terms, are_distinct)
    }

    pub fn choose(self, then: Term, otherwise: Term) -> Term {
        let text = format!("(if {} then {} else {})", self.text, then.text, otherwise.text);
        Term::new(text, move |values| if self.holds(values) { &then } else { &otherwise }.value(values))
    }

    pub fn index(self, items: Vec<Term>) -> Term {
        Term::new(format!("{}[{}]", listed(&items), self.text), move |values| {
            items.get(usize::try_from(self.value(values)? - 1).ok()?)?.value(values)
        })
    }
}
