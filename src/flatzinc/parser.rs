//! Reads the items of a FlatZinc file.

use std::io::Read;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::builtins::Predicate;
use super::call::Call;
use super::phases;
use super::program::{Output, Program, Variable, error_at};
use super::term::{Annotation, Scalar, Term};
use super::tokens::{Token, Tokens};
use crate::diagnostic::{Error, Result, limit, text};
use crate::engine::Limits;
use crate::model::{ValueSet, range_length};

pub(super) fn parse(name: &str, input: impl Read, limits: &Limits) -> Result<Program> {
    let mut parser = Parser {
        tokens: Tokens::new(name, input, limits)?,
        program: Program { name: name.to_owned(), ..Program::default() },
        names: FxHashMap::default(),
        predicates: FxHashMap::default(),
        limits,
        work: 0,
    };
    if parser.tokens.current == Token::Symbol(b'{') && parser.tokens.is_before_text()? {
        let help = "have MiniZinc write the classic form, as `minizinc --compile --solver csp` does";
        return Err(parser.tokens.error("this is JSON FlatZinc, which csp does not read").with_help(help));
    }
    while !parser.tokens.take_word("solve")? {
        parser.item()?;
    }
    parser.goal()?;
    Ok(parser.program)
}

struct Parser<'a, Input> {
    tokens: Tokens<'a, Input>,
    program: Program,
    names: FxHashMap<Rc<str>, Term>,
    /// Those met so far, by name and number of arguments.
    predicates: FxHashMap<(Rc<str>, usize), Predicate>,
    limits: &'a Limits,
    work: u64,
}

/// The type of a declaration, or of its entries.
enum Type {
    Boolean,
    Integer(Option<Rc<ValueSet>>),
    Float,
    Set,
}

/// Where a term stands, which decides whether an unknown name is an annotation or a mistake.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    Value,
    Annotation,
}

impl<Input: Read> Parser<'_, Input> {
    fn item(&mut self) -> Result<()> {
        if self.tokens.take_word("constraint")? {
            self.constraint()?;
        } else if self.tokens.take_word("predicate")? {
            while ![Token::Symbol(b';'), Token::End].contains(&self.tokens.current) {
                self.tokens.advance()?;
            }
        } else if self.tokens.current == Token::End {
            return Err(self.tokens.expected("`solve`"));
        } else {
            self.declaration()?;
        }
        self.tokens.expect(b';')
    }

    /// Counts entries made. A short file can ask for many, by naming a long array again and again.
    fn spend(&mut self, entries: usize) -> Result<()> {
        let before = self.work;
        self.work = before.saturating_add(entries as u64);
        if self.work > limit::WORK {
            return Err(self.tokens.error(format!("this model is larger than the limit of {} entries", limit::WORK)));
        }
        if before >> 16 != self.work >> 16 {
            self.limits.check()?;
        }
        Ok(())
    }

    fn constraint(&mut self) -> Result<()> {
        let line = self.tokens.line;
        let name = self.name()?;
        self.tokens.expect(b'(')?;
        let arguments = self.terms(b')', Place::Value, 0)?;
        let key = (name, arguments.len());
        let refuse = |message| error_at(&self.program.name, line, message);
        let predicate = match self.predicates.get(&key) {
            Some(&predicate) => predicate,
            None => Predicate::find(&key.0, key.1).map_err(refuse)?,
        };
        let size = predicate.admit(&arguments).map_err(|message| refuse(format!("in `{}`, {message}", key.0)))?;
        self.predicates.insert(key, predicate);
        self.spend(size)?;
        let annotations = self.annotations()?;
        let defined = annotations.iter().find(|annotation| annotation.name == "defines_var");
        let defines = defined.and_then(|annotation| annotation.arguments.first()?.scalars().first()?.variable());
        let call = Call { predicate, arguments: arguments.into(), defines, line };
        match call.as_bound() {
            Some((scalar, allowed)) => self.narrow(scalar, &allowed)?,
            None => self.program.calls.push(call),
        }
        Ok(())
    }

    fn narrow(&mut self, scalar: Scalar, allowed: &ValueSet) -> Result<()> {
        let own = scalar.variable().map_or(0, |variable| self.program.variables[variable].domain.ranges().len());
        self.spend(own + allowed.ranges().len())?;
        self.program.narrow(scalar, allowed);
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let length = if self.tokens.take_word("array")? { Some(self.array_length()?) } else { None };
        let is_variable = self.tokens.take_word("var")?;
        let kind = self.kind()?;
        match kind {
            Type::Float if is_variable => {
                return Err(self.refusal("float variables", "scale the model's numbers to integers"));
            }
            Type::Set if is_variable => {
                let help = "compile with `minizinc --solver csp`, which turns sets into Booleans";
                return Err(self.refusal("set variables", help));
            }
            _ => {}
        }
        self.tokens.expect(b':')?;
        if self.tokens.current == Token::Word && self.names.contains_key(&self.tokens.word[..]) {
            return Err(self.tokens.error(format!("`{}` is declared twice", text::abridged(&self.tokens.word, 60))));
        }
        // Most of the variables will not reach the model, which has its own, lower limit.
        if self.names.len().max(self.program.variables.len().saturating_add(length.unwrap_or(0))) > limit::LIST_LENGTH {
            return Err(self.tokens.error(format!("this is over the limit of {} declarations", limit::LIST_LENGTH)));
        }
        let name = self.name()?;
        let annotations = self.annotations()?;
        let value = if is_variable && self.tokens.current != Token::Symbol(b'=') {
            let count = length.unwrap_or(1);
            let fresh: Rc<[Scalar]> = (0..count).map(|_| self.add_variable(&name, &kind)).collect();
            if length.is_some() { Term::List(fresh) } else { Term::Scalar(fresh[0]) }
        } else {
            self.tokens.expect(b'=')?;
            self.term(Place::Value, 0)?
        };
        let value = match (&kind, length, value) {
            (Type::Set, None, value @ Term::Set(_)) => value,
            (Type::Set, Some(_), _) | (Type::Float, ..) => Term::Other,
            (Type::Boolean | Type::Integer(_), None, value @ Term::Scalar(_)) => value,
            (_, Some(length), Term::List(list)) if list.len() == length => Term::List(list),
            _ => return Err(self.tokens.error(format!("the value of `{name}` does not fit its type"))),
        };
        if let Type::Integer(Some(domain)) = &kind {
            value.scalars().iter().try_for_each(|&scalar| self.narrow(scalar, domain))?;
        }
        if let Some(annotation) = annotations.iter().find(|found| matches!(&*found.name, "output_var" | "output_array"))
        {
            self.add_output(&name, &value, annotation, matches!(kind, Type::Boolean))?;
        }
        self.names.insert(name, value);
        Ok(())
    }

    fn refusal(&self, feature: &str, help: &str) -> Error {
        self.tokens.error(format!("{feature} are not supported: csp solves integers and Booleans")).with_help(help)
    }

    fn add_variable(&mut self, name: &Rc<str>, kind: &Type) -> Scalar {
        let boolean = matches!(kind, Type::Boolean);
        let domain = if boolean { ValueSet::between(0, 1) } else { ValueSet::between(i64::MIN, i64::MAX) };
        let variables = &mut self.program.variables;
        variables.push(Variable { name: Rc::clone(name), domain, boolean, visible: false, line: self.tokens.line });
        Scalar::Variable(variables.len() - 1)
    }

    fn add_output(&mut self, name: &Rc<str>, value: &Term, annotation: &Annotation, boolean: bool) -> Result<()> {
        let entries = value.scalars();
        self.spend(entries.len())?;
        let axis = |term: &Term| if let Term::Set(set) = term { Some(set.bounds().unwrap_or((1, 0))) } else { None };
        let axes = match (value, &annotation.arguments[..]) {
            (Term::Scalar(_), []) => Some(Vec::new()),
            (Term::List(_), [Term::Mixed(axes)]) => axes.iter().map(axis).collect(),
            _ => None,
        };
        let size =
            |axes: &[(i64, i64)]| axes.iter().map(|axis| range_length(axis.0, axis.1)).fold(1, usize::saturating_mul);
        let Some(axes) = axes.filter(|axes| size(axes) == entries.len()) else {
            return Err(self.tokens.error(format!("`{}` does not fit `{name}`", annotation.name)));
        };
        for variable in entries.iter().filter_map(|entry| entry.variable()) {
            self.program.variables[variable].visible = true;
        }
        self.program.outputs.push(Output { name: name.to_string(), axes, entries: entries.to_vec(), boolean });
        Ok(())
    }

    /// `[1..n] of`
    fn array_length(&mut self) -> Result<usize> {
        self.tokens.expect(b'[')?;
        let length = match self.term(Place::Value, 0)? {
            Term::Set(set) if set.is_empty() || matches!(set.ranges(), [(1, _)]) => set.size(),
            _ => return Err(self.tokens.error("the indices of an array must be `1..n`")),
        };
        if length > limit::LIST_LENGTH as u64 {
            return Err(self.too_long());
        }
        self.tokens.expect(b']')?;
        if self.tokens.take_word("of")? { Ok(length as usize) } else { Err(self.tokens.expected("`of`")) }
    }

    fn too_long(&self) -> Error {
        self.tokens.error(format!("this list is longer than the limit of {} entries", limit::LIST_LENGTH))
    }

    fn kind(&mut self) -> Result<Type> {
        let is_set = self.tokens.take_word("set")?;
        if is_set && !self.tokens.take_word("of")? {
            return Err(self.tokens.expected("`of`"));
        }
        let kind = if self.tokens.take_word("bool")? {
            Type::Boolean
        } else if self.tokens.take_word("int")? {
            Type::Integer(None)
        } else if self.tokens.take_word("float")? {
            Type::Float
        } else if matches!(self.tokens.current, Token::Integer(_) | Token::Float | Token::Symbol(b'{')) {
            match self.term(Place::Value, 0)? {
                Term::Set(domain) => Type::Integer(Some(domain)),
                Term::Other => Type::Float,
                _ => return Err(self.tokens.expected("`..`")),
            }
        } else {
            return Err(self.tokens.expected("a type, `constraint` or `solve`"));
        };
        Ok(if is_set { Type::Set } else { kind })
    }

    fn goal(&mut self) -> Result<()> {
        let mut searches = Vec::new();
        for annotation in self.annotations()? {
            phases::collect(&annotation, &mut searches);
        }
        for search in searches {
            self.spend(search.arguments.first().map_or(0, |variables| variables.scalars().len()))?;
            self.program.phases.extend(phases::phase(&search));
        }
        if !self.tokens.take_word("satisfy")? {
            let maximize = self.tokens.take_word("maximize")?;
            if !maximize && !self.tokens.take_word("minimize")? {
                return Err(self.tokens.expected("`satisfy`, `minimize` or `maximize`"));
            }
            let Term::Scalar(objective) = self.term(Place::Value, 0)? else {
                return Err(self.tokens.error("the objective must be an integer"));
            };
            self.program.objective = Some((objective, maximize));
        }
        self.tokens.expect(b';')?;
        if self.tokens.current == Token::End { Ok(()) } else { Err(self.tokens.expected("nothing after `solve`")) }
    }

    fn name(&mut self) -> Result<Rc<str>> {
        if self.tokens.current != Token::Word {
            return Err(self.tokens.expected("a name"));
        }
        let name = self.tokens.word[..].into();
        self.tokens.advance()?;
        Ok(name)
    }

    fn annotations(&mut self) -> Result<Vec<Rc<Annotation>>> {
        let mut annotations = Vec::new();
        while self.tokens.take(Token::Colons)? {
            if let Term::Annotation(annotation) = self.term(Place::Annotation, 0)? {
                annotations.push(annotation);
            }
        }
        Ok(annotations)
    }

    /// Terms between commas, up to and including the closing bracket.
    fn terms(&mut self, closing: u8, place: Place, depth: usize) -> Result<Vec<Term>> {
        if depth >= limit::NESTING {
            return Err(self.tokens.error(format!("this is nested deeper than the limit of {}", limit::NESTING)));
        }
        let mut terms = Vec::new();
        while self.tokens.current != Token::Symbol(closing) {
            if terms.len() == limit::LIST_LENGTH {
                return Err(self.too_long());
            }
            terms.push(self.term(place, depth + 1)?);
            if !self.tokens.take(Token::Symbol(b','))? {
                break;
            }
        }
        self.tokens.expect(closing)?;
        Ok(terms)
    }

    fn term(&mut self, place: Place, depth: usize) -> Result<Term> {
        self.spend(1)?;
        let token = self.tokens.current;
        match token {
            Token::Word => return self.named(place, depth),
            Token::Integer(_) | Token::Float | Token::Text | Token::Symbol(b'[' | b'{') => self.tokens.advance()?,
            _ => return Err(self.tokens.expected("a value")),
        }
        let scalar = |term: &Term| if let Term::Scalar(scalar) = term { Some(*scalar) } else { None };
        Ok(match token {
            Token::Symbol(b'[') => {
                let terms = self.terms(b']', place, depth)?;
                terms.iter().map(scalar).collect::<Option<_>>().map_or_else(|| Term::Mixed(terms.into()), Term::List)
            }
            Token::Symbol(_) => {
                let terms = self.terms(b'}', place, depth)?;
                let set: Option<ValueSet> = terms.iter().map(|term| scalar(term)?.constant()).collect();
                set.map_or(Term::Other, |set| Term::Set(set.into()))
            }
            _ if self.tokens.take(Token::Dots)? => {
                let range = match (token, self.tokens.current) {
                    (Token::Integer(low), Token::Integer(high)) => Term::Set(ValueSet::between(low, high).into()),
                    (_, Token::Integer(_) | Token::Float) => Term::Other,
                    _ => return Err(self.tokens.expected("a number")),
                };
                self.tokens.advance()?;
                range
            }
            Token::Integer(value) => Term::Scalar(Scalar::Constant(value)),
            _ => Term::Other,
        })
    }

    fn named(&mut self, place: Place, depth: usize) -> Result<Term> {
        let known = match &self.tokens.word[..] {
            "true" => Some(Term::Scalar(Scalar::Constant(1))),
            "false" => Some(Term::Scalar(Scalar::Constant(0))),
            // What follows `::` is an annotation even if a variable has its name.
            _ if place == Place::Annotation && depth == 0 => None,
            word => self.names.get(word).cloned(),
        };
        let Some(term) = known else {
            if place == Place::Value {
                return Err(self.tokens.error(format!("`{}` is not declared", text::abridged(&self.tokens.word, 60))));
            }
            let name = self.tokens.word.clone();
            self.tokens.advance()?;
            let has_arguments = self.tokens.take(Token::Symbol(b'('))?;
            let arguments = if has_arguments { self.terms(b')', place, depth)? } else { Vec::new() };
            return Ok(Term::Annotation(Rc::new(Annotation { name, arguments })));
        };
        self.tokens.advance()?;
        if !self.tokens.take(Token::Symbol(b'['))? {
            return Ok(term);
        }
        let entry = match (&term, &self.terms(b']', place, depth)?[..]) {
            (Term::List(list), &[Term::Scalar(Scalar::Constant(index @ 1..))]) => {
                usize::try_from(index - 1).ok().and_then(|position| list.get(position))
            }
            _ => None,
        };
        entry.map(|&entry| Term::Scalar(entry)).ok_or_else(|| self.tokens.error("this is not an entry of an array"))
    }
}
