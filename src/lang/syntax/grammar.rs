//! The parser that pest makes of `grammar/csp.pest`.

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/csp.pest"]
pub(crate) struct Grammar;
