//! The syntax tree.

use std::iter::once;
use std::sync::{Arc, LazyLock};

use num_bigint::BigUint;

use crate::data::Shape;
use crate::diagnostic::Span;
use crate::model::Value;

/// Equal for equal names.
pub(in crate::lang) type Symbol = u32;

#[derive(Clone)]
pub(in crate::lang) struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

impl Name {
    pub fn text(&self) -> &str {
        self.span.text()
    }
}

pub(in crate::lang) struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

pub(in crate::lang) type Block = Vec<Statement>;

pub(in crate::lang) enum StatementKind {
    Param(Param),
    Let {
        pattern: Pattern,
        indices: Vec<(Pattern, Expression)>,
        value: Expression,
    },
    Def(Def),
    Enum(Name, Vec<Name>),
    /// An enum whose names are the items of a list.
    EnumOf(Name, Expression),
    Var {
        hidden: bool,
        declarators: Vec<(Name, Vec<Expression>)>,
        domain: Expression,
    },
    For(Vec<Loop>, Block),
    If(Vec<(Expression, Block)>, Block),
    Rule(Template, Block),
    Given {
        subject: Expression,
        value: Expression,
    },
    Require(Expression, Option<Template>),
    Advise(Template),
    Prefer(Box<Prefer>),
    /// The most important first.
    Objective {
        maximize: bool,
        values: Vec<Expression>,
    },
    Show(Expression, Vec<(Name, Expression)>),
    Say(Vec<Expression>),
    ExpectSolutions(BigUint),
    ExpectOptimum(Expression),
    /// A bundled genre's name, or a path in quotes.
    Use(Span),
    Set(Name, Expression),
    Generate(Box<Generate>),
    Assign(Assignment),
    Constraint(Expression),
}

/// A recipe for new puzzles.
pub(in crate::lang) struct Generate {
    /// In rows and columns.
    pub usual_size: (usize, usize),
    pub is_square: bool,
    pub size_names: Option<Pattern>,
    /// The names in the option `keep`.
    pub kept: Vec<Span>,
    /// The option `minimal`.
    pub is_minimal: Option<bool>,
    /// What comes before a solution is drawn, and after.
    pub layout: Block,
    pub clues: Block,
}

/// A `set` or a `reveal` in a recipe.
pub(in crate::lang) struct Assignment {
    pub name: Name,
    pub subscripts: Vec<Option<Expression>>,
    pub value: Expression,
    pub reveals: bool,
}

pub(in crate::lang) struct Param {
    pub name: Name,
    pub shape: Option<Shape>,
    pub default: Option<Expression>,
}

pub(in crate::lang) struct Prefer {
    pub keyword: Name,
    pub condition: Expression,
    pub cost: Option<Expression>,
    /// What a line such as `prefer[1] == 2` means to a file that has the name `prefer`.
    pub as_constraint: Option<Expression>,
}

pub(in crate::lang) struct Def {
    pub name: Name,
    /// In a bundled library, it is parsed when it is first called.
    pub function: LazyLock<Function, Box<dyn FnOnce() -> Function + Send>>,
}

pub(in crate::lang) struct Function {
    pub parameters: Vec<Pattern>,
    pub body: Expression,
}

pub(in crate::lang) enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn span(&self) -> &Span {
        match self {
            Pattern::Name(name) => &name.span,
            Pattern::Tuple(_, span) => span,
        }
    }
}

/// `pattern in source where filter`
pub(in crate::lang) struct Loop {
    pub pattern: Pattern,
    pub source: Expression,
    pub filter: Option<Expression>,
}

/// Text with `{x}` to fill in: each piece of text, and the expression after it.
pub(in crate::lang) type Template = Vec<(String, Option<Expression>)>;

pub(in crate::lang) struct Expression {
    pub kind: ExpressionKind,
    pub span: Span,
}

impl Expression {
    /// The expressions that stand directly inside this one.
    pub fn parts(&self) -> Vec<&Expression> {
        use ExpressionKind::*;
        match &self.kind {
            Literal(_) | Generating | Name(_) => Vec::new(),
            Tuple(items) | Record(_, items) | List(items) | Call(_, items) => items.iter().collect(),
            Template(pieces) => pieces.iter().filter_map(|(_, hole)| hole.as_ref()).collect(),
            Comprehension(item, loops) => {
                loops.iter().flat_map(|own| once(&own.source).chain(&own.filter)).chain([&**item]).collect()
            }
            Index(base, subscripts) => once(&**base).chain(subscripts.iter().flatten()).collect(),
            Field(operand, _) | Not(operand) | Negate(operand) => vec![operand],
            Chain(first, rest) => once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect(),
            Choice(branches, otherwise) => {
                branches.iter().flat_map(|(condition, branch)| [condition, branch]).chain([&**otherwise]).collect()
            }
        }
    }
}

pub(in crate::lang) enum ExpressionKind {
    Literal(Value),
    Generating,
    Name(Symbol),
    Tuple(Vec<Expression>),
    Record(Arc<[String]>, Vec<Expression>),
    /// Text with holes, in a `show` or a `say`.
    Template(Template),
    List(Vec<Expression>),
    Comprehension(Box<Expression>, Vec<Loop>),
    Call(Box<Name>, Vec<Expression>),
    /// A subscript of `None` is `..`.
    Index(Box<Expression>, Vec<Option<Expression>>),
    /// `record.name`, with the span of the name.
    Field(Box<Expression>, Span),
    Not(Box<Expression>),
    Negate(Box<Expression>),
    /// Operators of one precedence, kept flat so that a long sum is no deep tree.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    Choice(Vec<(Expression, Expression)>, Box<Expression>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::lang) enum Operator {
    Equivalent,
    Implies,
    Or,
    Xor,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    Join,
    Range,
    Add,
    Subtract,
    Multiply,
    DivideExactly,
    Div,
    Mod,
    Power,
}

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::lang) enum Precedence {
    Equivalence,
    Implication,
    Disjunction,
    Conjunction,
    Not,
    Comparison,
    Join,
    Range,
    Sum,
    Product,
    Negation,
    Power,
}

impl Operator {
    pub fn from_text(text: &str) -> Operator {
        match text {
            "<->" => Operator::Equivalent,
            "->" => Operator::Implies,
            "or" => Operator::Or,
            "xor" => Operator::Xor,
            "and" => Operator::And,
            "==" | "=" => Operator::Equal,
            "!=" => Operator::Unequal,
            "<" => Operator::Less,
            "<=" => Operator::AtMost,
            ">" => Operator::Greater,
            ">=" => Operator::AtLeast,
            "in" => Operator::In,
            "++" => Operator::Join,
            ".." => Operator::Range,
            "+" => Operator::Add,
            "-" => Operator::Subtract,
            "*" => Operator::Multiply,
            "/" => Operator::DivideExactly,
            "div" => Operator::Div,
            "mod" => Operator::Mod,
            "^" => Operator::Power,
            _ => unreachable!("the grammar has no operator {text}"),
        }
    }

    pub fn precedence(self) -> Precedence {
        use Operator::*;
        match self {
            Equivalent => Precedence::Equivalence,
            Implies => Precedence::Implication,
            Or | Xor => Precedence::Disjunction,
            And => Precedence::Conjunction,
            Equal | Unequal | Less | AtMost | Greater | AtLeast | In => Precedence::Comparison,
            Join => Precedence::Join,
            Range => Precedence::Range,
            Add | Subtract => Precedence::Sum,
            Multiply | DivideExactly | Div | Mod => Precedence::Product,
            Power => Precedence::Power,
        }
    }
}
