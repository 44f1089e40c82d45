//! What is wrong with a pack: every problem at once, each with its place and a fix.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};

use super::Source;
use crate::text::printable;

/// A range of bytes in `pack.toml`.
pub(crate) type Span = std::ops::Range<usize>;

/// Why a pack cannot be used. Its text holds no control character from a name or a path.
#[derive(Debug, thiserror::Error, Diagnostic)]
#[non_exhaustive]
pub enum PackError {
    /// Neither a built-in pack nor a file has this name.
    #[error("there is no pack at `{}`", printable(path.display()))]
    #[diagnostic(help("give a folder that holds a pack.toml, a Tiled or mxgmn file, or a built-in pack: {}", builtin.join(", ")))]
    #[non_exhaustive]
    NotFound {
        /// Where the pack was looked for.
        path: PathBuf,
        /// The packs that are built in.
        builtin: Vec<&'static str>,
    },
    /// A manifest, or a file to import, cannot be read.
    #[error("cannot read `{}`: {}", printable(path.display()), printable(cause))]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: std::io::Error,
    },
    /// The pack's content is wrong. The text lists the problems, a line each.
    #[error("{}", problems.iter().map(Problem::with_place).collect::<Vec<_>>().join("\n"))]
    #[non_exhaustive]
    Invalid {
        /// Every problem found, in the order of the file.
        problems: Vec<Problem>,
    },
}

/// One fault in a pack, with the place in its files that causes it.
#[derive(Clone, Debug, thiserror::Error, Diagnostic)]
#[error("{message}")]
pub struct Problem {
    message: String,
    #[help]
    fix: Option<String>,
    #[source_code]
    file: NamedSource<Arc<str>>,
    #[label]
    span: SourceSpan,
}

impl Problem {
    pub(super) fn new(file: NamedSource<Arc<str>>, span: Span, message: String, fix: Option<String>) -> Self {
        Self { message: printable(message), fix: fix.map(printable), file, span: span.into() }
    }

    /// The line of its file, counted from 1.
    pub fn line(&self) -> usize {
        self.file.inner().bytes().take(self.span.offset()).filter(|&byte| byte == b'\n').count() + 1
    }

    /// What to do about it, where there is advice.
    pub fn fix(&self) -> Option<&str> {
        self.fix.as_deref()
    }

    /// One line: file, line number, fault and fix.
    pub fn with_place(&self) -> String {
        let fix = self.fix.as_ref().map(|fix| format!(" ({fix})")).unwrap_or_default();
        format!("{}:{}: {}{fix}", self.file.name(), self.line(), self.message)
    }
}

/// Gathers problems, so that an author sees them all in one run.
pub(crate) struct Problems<'a> {
    source: &'a Source,
    found: Vec<Problem>,
}

impl<'a> Problems<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, found: Vec::new() }
    }

    pub fn add(&mut self, span: Span, message: impl fmt::Display, fix: impl fmt::Display) {
        let problem = self.source.problem(span, message.to_string(), Some(fix.to_string()));
        // Tiles that expand from one entry share its faults.
        if !self.found.iter().any(|other| other.span == problem.span && other.message == problem.message) {
            self.found.push(problem);
        }
    }

    /// The position of `name` among `known`. If it has none, that is a problem.
    pub fn find<'n>(
        &mut self,
        kind: &str,
        name: &str,
        span: Span,
        known: impl Iterator<Item = &'n str> + Clone,
    ) -> Option<usize> {
        let position = known.clone().position(|other| other == name);
        if position.is_none() {
            self.add(span, format!("there is no {kind} `{name}`"), suggest(name, known));
        }
        position
    }

    /// Reports each name that repeats an earlier one.
    pub fn require_unique<'n>(&mut self, kind: &str, names: impl Iterator<Item = (&'n str, Span)>) {
        let mut seen = rustc_hash::FxHashSet::default();
        for (name, span) in names {
            if !seen.insert(name) {
                self.add(span, format!("the {kind} `{name}` is defined twice"), "rename or remove one of them");
            }
        }
    }

    /// The number, if it lies in `range`. Otherwise that is a problem, and the range's start stands in.
    pub fn within(&mut self, what: &str, value: &toml::Spanned<f64>, range: std::ops::RangeInclusive<f64>) -> f64 {
        let number = *value.get_ref();
        if range.contains(&number) {
            return number;
        }
        let fix = format!("use a number from {} to {}", range.start(), range.end());
        self.add(value.span(), format!("{what} cannot be {number}"), fix);
        *range.start()
    }

    /// Like [`within`](Self::within), with `default` for a number that is left out or wrong.
    pub fn number(
        &mut self,
        what: &str,
        value: Option<&toml::Spanned<f64>>,
        range: std::ops::RangeInclusive<f64>,
        default: f64,
    ) -> f64 {
        let is_given = |number: &f64| value.is_some_and(|value| value.get_ref() == number);
        value.map(|value| self.within(what, value, range)).filter(is_given).unwrap_or(default)
    }

    /// Takes in the failure of another file, which is named at `span`.
    pub fn absorb(&mut self, span: Span, error: PackError) {
        match error {
            PackError::Invalid { problems } => self.found.extend(problems),
            other => self.add(span, other, "paths start from the folder of pack.toml"),
        }
    }

    /// Fails if anything was found so far.
    pub fn check(&mut self) -> Result<(), PackError> {
        match self.take() {
            problems if problems.is_empty() => Ok(()),
            problems => Err(PackError::Invalid { problems }),
        }
    }

    pub fn take(&mut self) -> Vec<Problem> {
        self.found.sort_by(|a, b| (a.file.name(), a.span.offset()).cmp(&(b.file.name(), b.span.offset())));
        std::mem::take(&mut self.found)
    }
}

/// Advice for an unknown `name`: the likely typo, or else the choices.
pub(crate) fn suggest<'n>(name: &str, known: impl Iterator<Item = &'n str> + Clone) -> String {
    const LISTED: usize = 20;
    let closest = known.clone().min_by_key(|other| strsim::damerau_levenshtein(name, other));
    match closest {
        None => "none is defined".to_owned(),
        Some(other) if strsim::damerau_levenshtein(name, other) <= 1 + name.len() / 6 => {
            format!("did you mean `{other}`?")
        }
        Some(_) => {
            let more = if known.clone().count() > LISTED { ", …" } else { "" };
            format!("choose from {}{more}", known.take(LISTED).collect::<Vec<_>>().join(", "))
        }
    }
}
