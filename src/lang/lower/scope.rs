//! Which declaration a name refers to.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::diagnostic::{Error, Result};
use crate::lang::syntax::{Def, Expression, Name, Pattern, Symbol};
use crate::model::{Axis, Enumeration, Value};

#[derive(Clone)]
pub(super) enum Meaning<'p> {
    Value(Value),
    /// By its place in the model.
    Parameter(usize),
    /// With the list of its values.
    Enum(Value, Enumeration),
    Function(&'p Def, View),
    Postponed(Rc<Table<'p>>),
    /// What a recipe has yet to make, or what depends on that. A parameter may have its shape already.
    Pending(Option<Value>),
}

/// A `let` with indices, and its value once something has needed that.
pub(super) struct Table<'p> {
    pub sets: Vec<(&'p Pattern, Vec<Axis>)>,
    pub entry: &'p Expression,
    pub view: View,
    pub value: OnceCell<Value>,
}

/// A symbol, and whether it names a function: they have a namespace of their own.
pub(super) type Key = (Symbol, bool);

/// Tells one run of a declaration from every other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Binding {
    Global(usize),
    Local(usize),
}

/// What can be seen from one place in the source.
#[derive(Clone, Copy, Default)]
pub(super) struct View {
    file: usize,
    /// Top-level names from this number on are declared later. `None` at the top level itself.
    horizon: Option<usize>,
    innermost: Option<usize>,
    /// Where the current block's own names begin; `None` at the top level.
    block_start: Option<usize>,
}

#[derive(Clone)]
struct Global<'p> {
    name: &'p Name,
    meaning: Meaning<'p>,
    number: usize,
    from_used_file: bool,
}

struct Local<'p> {
    key: Key,
    name: &'p Name,
    meaning: Meaning<'p>,
    outer: Option<usize>,
    number: usize,
}

/// A state to return to.
#[must_use]
pub(super) struct Mark(View, usize);

#[derive(Default)]
pub(super) struct Scopes<'p> {
    /// For each file, the declarations of each name in order.
    globals: Vec<FxHashMap<Key, Vec<Global<'p>>>>,
    global_count: usize,
    locals: Vec<Local<'p>>,
    locals_declared: usize,
    view: View,
    /// If present, it is told what each declaration first meant, by the identity of its name.
    pub first_meanings: Option<FxHashMap<(usize, u32), Meaning<'p>>>,
}

impl<'p> Scopes<'p> {
    pub fn file(&self) -> usize {
        self.view.file
    }

    pub fn local_count(&self) -> usize {
        self.locals.len()
    }

    pub fn mark(&self) -> Mark {
        Mark(self.view, self.locals.len())
    }

    pub fn release(&mut self, Mark(view, locals): Mark) {
        self.view = view;
        self.locals.truncate(locals);
    }

    pub fn enter_file(&mut self, file: usize) -> Mark {
        self.globals.resize_with(self.globals.len().max(file + 1), FxHashMap::default);
        Mark(std::mem::replace(&mut self.view, View { file, ..View::default() }), self.locals.len())
    }

    pub fn enter_block(&mut self) -> Mark {
        self.enter(self.view)
    }

    /// Opens a block that sees what `view` does.
    pub fn enter(&mut self, view: View) -> Mark {
        Mark(
            std::mem::replace(&mut self.view, View { block_start: Some(self.locals.len()), ..view }),
            self.locals.len(),
        )
    }

    /// Makes a used file's top-level names visible, except where this file has its own. Those that it has from
    /// other files give way if `prevails`.
    pub fn import(&mut self, file: usize, prevails: bool) {
        let exported: Vec<_> =
            self.globals[file].iter().filter_map(|(key, all)| Some((*key, all.last()?.clone()))).collect();
        for (key, global) in exported {
            let declarations = self.globals[self.view.file].entry(key).or_default();
            if declarations.last().is_none_or(|last| prevails && last.from_used_file) {
                declarations.push(Global { number: self.global_count, from_used_file: true, ..global });
            }
        }
        self.global_count += 1;
    }

    /// At the top level, a view of what has been declared so far.
    pub fn so_far(&self) -> View {
        View { horizon: Some(self.global_count), ..self.view }
    }

    /// Declares a function, which sees itself and what stands before it.
    pub fn define(&mut self, def: &'p Def) -> Result<()> {
        let view = match self.view.block_start {
            None => View { horizon: Some(self.global_count + 1), ..self.view },
            Some(_) => View { innermost: Some(self.locals.len()), ..self.view },
        };
        self.declare(&def.name, Meaning::Function(def, view))
    }

    pub fn declare(&mut self, name: &'p Name, meaning: Meaning<'p>) -> Result<()> {
        if let Some(known) = &mut self.first_meanings {
            known.entry(name.span.identity()).or_insert_with(|| meaning.clone());
        }
        let key = (name.symbol, matches!(meaning, Meaning::Function(..)));
        let earlier = match self.view.block_start {
            Some(start) => {
                let earlier = self.locals[start..].iter().find(|local| local.key == key).map(|local| local.name);
                self.locals.push(Local {
                    key,
                    name,
                    meaning,
                    outer: self.view.innermost,
                    number: self.locals_declared,
                });
                self.locals_declared += 1;
                self.view.innermost = Some(self.locals.len() - 1);
                earlier.filter(|_| name.text() != "_")
            }
            None => {
                let declarations = self.globals[self.view.file].entry(key).or_default();
                let earlier = declarations.last().filter(|last| !last.from_used_file).map(|last| last.name);
                declarations.push(Global { name, meaning, number: self.global_count, from_used_file: false });
                self.global_count += 1;
                earlier
            }
        };
        earlier.map_or(Ok(()), |earlier| {
            Err(Error::new(format!("`{}` is declared twice", name.text()))
                .labelled(&name.span, "declared again here")
                .labelled(&earlier.span, "first declared here")
                .with_help("give one of them another name"))
        })
    }

    fn visible_locals(&self) -> impl Iterator<Item = &Local<'p>> {
        let local = |place: Option<usize>| place.map(|place| &self.locals[place]);
        std::iter::successors(local(self.view.innermost), move |inner| local(inner.outer))
    }

    fn visible<'a>(&self, declarations: &'a [Global<'p>]) -> Option<&'a Global<'p>> {
        declarations.iter().rfind(|global| self.view.horizon.is_none_or(|horizon| global.number < horizon))
    }

    #[inline]
    pub fn find(&self, symbol: Symbol, function: bool) -> Option<&Meaning<'p>> {
        let local = self.visible_locals().find(|local| local.key == (symbol, function)).map(|local| &local.meaning);
        local.or_else(|| Some(&self.visible(self.globals[self.view.file].get(&(symbol, function))?)?.meaning))
    }

    pub fn binding(&self, key: Key) -> Option<Binding> {
        let local = self.visible_locals().find(|local| local.key == key).map(|local| Binding::Local(local.number));
        local.or_else(|| Some(Binding::Global(self.visible(self.globals[self.view.file].get(&key)?)?.number)))
    }

    /// Every visible name of values, or of functions.
    pub fn names(&self, function: bool) -> impl Iterator<Item = &'p str> {
        let globals =
            self.globals[self.view.file].iter().filter_map(|(key, all)| Some((*key, self.visible(all)?.name)));
        let all = self.visible_locals().map(|local| (local.key, local.name)).chain(globals);
        all.filter(move |(key, _)| key.1 == function).map(|(_, name)| name.text())
    }
}
