//! Search annotations, as the model's advice on branching.

use std::rc::Rc;

use super::term::{Annotation, Term};
use crate::model::{Phase, ValueOrder, VariableOrder};

/// Adds the searches in an annotation to `searches`, in order. Other annotations are only hints.
pub(super) fn collect(annotation: &Rc<Annotation>, searches: &mut Vec<Rc<Annotation>>) {
    match (&annotation.name[..], &annotation.arguments[..]) {
        ("int_search" | "bool_search", _) => searches.push(Rc::clone(annotation)),
        ("seq_search", [Term::Mixed(parts)]) => {
            for part in parts.iter() {
                if let Term::Annotation(part) = part {
                    collect(part, searches);
                }
            }
        }
        _ => {}
    }
}

/// An `int_search` or `bool_search`. A strategy that the search lacks becomes the nearest one.
pub(super) fn phase(search: &Annotation) -> Option<Phase<usize>> {
    let [variables, Term::Annotation(order), Term::Annotation(values), ..] = &search.arguments[..] else { return None };
    let order = match &order.name[..] {
        "input_order" => VariableOrder::Listed,
        "first_fail" | "most_constrained" => VariableOrder::FewestValues,
        "anti_first_fail" => VariableOrder::MostValues,
        "smallest" => VariableOrder::LeastMin,
        "largest" => VariableOrder::GreatestMax,
        _ => VariableOrder::MostFailures,
    };
    let values = match &values.name[..] {
        "indomain_max" | "outdomain_min" => ValueOrder::Greatest,
        "indomain_median" | "indomain_middle" => ValueOrder::Median,
        "indomain_random" => ValueOrder::Random,
        "indomain_split" | "indomain_interval" => ValueOrder::LowerHalf,
        "indomain_reverse_split" => ValueOrder::UpperHalf,
        _ => ValueOrder::Least,
    };
    let variables = variables.scalars().iter().filter_map(|scalar| scalar.variable()).collect();
    Some(Phase { variables, order, values })
}
