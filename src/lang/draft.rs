//! All that can be learned from running a file that is being written.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::bundled::Genre;
use super::files::Origin;
use super::lower::{Finding, Trouble, inspect};
use super::program::{Document, File, Program};
use super::specification::series;
use super::syntax::{Outline, parse_draft};
use crate::diagnostic::{Error, Source, limit};
use crate::engine::Limits;
use crate::model::{Model, Registry, Value};

pub(crate) struct Draft {
    /// Each file stands after all that it uses, so the draft itself is last.
    pub files: Vec<DraftFile>,
    pub outline: Outline,
    /// Why each `use` that has no file failed.
    pub failed_uses: Vec<Error>,
    pub findings: Vec<Finding>,
    /// What could be made of the first puzzle.
    pub model: Model,
    /// The first value of each name, by the identity of its declaration.
    pub values: FxHashMap<(usize, u32), Value>,
}

pub(crate) struct DraftFile {
    pub source: Arc<Source>,
    /// Its text, if it is built into the program.
    pub bundled: Option<&'static str>,
    /// The file that each `use` names, by where that name begins.
    pub uses: Vec<(u32, usize)>,
}

impl Draft {
    pub(super) fn new(document: Document, registry: &Registry, limits: &Limits) -> Draft {
        let mut program = Program::default();
        let (statements, outline) = parse_draft(&document.source.whole(), &program.symbols);
        let failed_uses = program.add_parsed(document, statements, true).expect("a draft's errors are kept");
        let main = program.main();
        // Each puzzle of a series is a model of its own.
        let lengths: Vec<usize> = series(&program.files[main]).iter().map(|own| own.source.text.len()).collect();
        let mut rest = std::mem::take(program.main_statements());
        let (mut members, mut start) = (Vec::new(), program.files[main].document.source.text.len());
        for length in lengths.iter().skip(1).rev() {
            start -= length;
            members.push(rest.split_off(rest.partition_point(|statement| (statement.span.start as usize) < start)));
        }
        members.push(rest);
        let budget = limit::DRAFT_WORK / members.len() as u64;
        let (mut findings, mut values, mut first_model) = (Vec::<Finding>::new(), FxHashMap::default(), None);
        while let Some(member) = members.pop()
            && findings.iter().all(|finding| finding.trouble != Trouble::Unchecked)
        {
            *program.main_statements() = member;
            let (model, own) = inspect(&program, registry, (limits, budget), &mut values);
            first_model.get_or_insert(model);
            findings.extend(own);
        }
        let files = program.files.iter().map(|file| DraftFile::new(file)).collect();
        Draft { files, outline, failed_uses, findings, model: first_model.unwrap_or_default(), values }
    }
}

impl DraftFile {
    fn new(File { document, uses, .. }: &File) -> DraftFile {
        let genre = match document.origin {
            Origin::Bundled(_) => Genre::usable(document.source.name.trim_end_matches(".csp")),
            _ => None,
        };
        DraftFile { source: Arc::clone(&document.source), bundled: genre.map(Genre::source), uses: uses.clone() }
    }
}
