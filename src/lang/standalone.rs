//! A program and its parameters' values as one text, which names bundled files but no others.

use super::files::Origin;
use super::program::Program;
use super::syntax::{Expression, ExpressionKind, Name, StatementKind};
use crate::diagnostic::{Error, Result, text};
use crate::model::{Model, Parameter, literal};

struct Writer<'a> {
    program: &'a Program,
    model: &'a Model,
    /// The names of the parameters that do not have their defaults.
    replaced: Vec<&'a str>,
    is_copied: Vec<bool>,
    text: String,
}

/// `model` has the values. The parameters that `replaced` names got theirs from outside the program.
pub(super) fn standalone(program: &Program, model: &Model, replaced: &[&str]) -> Result<String> {
    let own_files = program.files.iter().filter(|file| !matches!(file.document.origin, Origin::Bundled(_)));
    let sets = own_files.flat_map(|file| &file.statements).filter_map(|statement| match &statement.kind {
        StatementKind::Set(name, _) => Some(name.text()),
        _ => None,
    });
    let (replaced, is_copied) = (sets.chain(replaced.to_vec()).collect(), vec![false; program.files.len()]);
    let mut writer = Writer { program, model, replaced, is_copied, text: String::new() };
    writer.include(program.main())?;
    writer.finish()
}

/// The same for a file in the folder of the program's main file, which it uses.
pub(super) fn beside_rules(program: &Program, model: &Model, replaced: &[&str]) -> Result<String> {
    let name = match &program.files[program.main()].document.origin {
        Origin::Path(path) => path.file_name().and_then(|name| name.to_str()),
        _ => None,
    };
    let name = name.filter(|name| text::fits_in_quotes(name)).ok_or_else(|| {
        Error::new("a generated file must hold the rules or name their file, and these allow neither")
            .with_help("save them in a file whose name has no quote or control character, or add --format line")
    })?;
    let (replaced, is_copied) = (replaced.to_vec(), vec![false; program.files.len()]);
    Writer { program, model, replaced, is_copied, text: format!("use \"{name}\"") }.finish()
}

impl Writer<'_> {
    fn finish(self) -> Result<String> {
        let mut sets = String::new();
        for parameter in self.model.parameters.iter().filter(|parameter| self.needs_set(parameter)) {
            sets += &format!("set {} = {}\n", parameter.name.text(), literal(&parameter.value)?);
        }
        let parts = [self.text.trim(), sets.trim(), "expect 1 solution\n"];
        Ok(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n\n"))
    }

    /// Writes a `use` line for a bundled file, and any other file itself, without its `set`, `expect` and recipe.
    fn include(&mut self, number: usize) -> Result<()> {
        let file = &self.program.files[number];
        if let Origin::Bundled(path) = &file.document.origin {
            self.text.extend(["use ", &path.file_stem().unwrap_or_default().to_string_lossy()]);
            return Ok(());
        }
        if std::mem::replace(&mut self.is_copied[number], true) {
            return Ok(());
        }
        let (source, mut used) = (&file.document.source.text, file.uses.iter());
        let mut copied = 0;
        for statement in &file.statements {
            let before = &source[copied..statement.span.start as usize];
            match &statement.kind {
                StatementKind::Set(..)
                | StatementKind::Generate(_)
                | StatementKind::ExpectSolutions(_)
                | StatementKind::ExpectOptimum(_) => {
                    self.text += before.trim_end();
                }
                StatementKind::Use(_) => {
                    self.text += before;
                    used.next().map_or(Ok(()), |&(_, used)| self.include(used))?;
                }
                StatementKind::Param(param) if self.is_replaced(&param.name, param.default.as_ref()) => {
                    let value = literal(&self.declared(&param.name)?.value)?;
                    self.text.extend([before, "param ", param.name.text(), " = ", &value]);
                }
                _ => continue,
            }
            copied = statement.span.end as usize;
        }
        self.text += &source[copied..];
        Ok(())
    }

    fn is_replaced(&self, name: &Name, default: Option<&Expression>) -> bool {
        self.replaced.contains(&name.text()) || default.is_none_or(reads_file)
    }

    fn declared(&self, name: &Name) -> Result<&Parameter> {
        let found = self.model.parameters.iter().find(|parameter| parameter.name.identity() == name.span.identity());
        found.ok_or_else(|| Error::new("this parameter has no value to write").at(&name.span))
    }

    fn needs_set(&self, parameter: &Parameter) -> bool {
        let files = self.program.files.iter().zip(&self.is_copied);
        let mut copies = files.filter(|(_, is_copied)| **is_copied).map(|(file, _)| &file.document.source);
        parameter.outermost
            && self.replaced.contains(&parameter.name.text())
            && !copies.any(|source| std::sync::Arc::ptr_eq(source, &parameter.name.source))
    }
}

fn reads_file(expression: &Expression) -> bool {
    matches!(&expression.kind, ExpressionKind::Call(name, _) if name.text() == "read")
        || expression.parts().into_iter().any(reads_file)
}
