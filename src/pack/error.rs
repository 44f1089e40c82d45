//! What is wrong with a pack: every problem at once, each with its place and a fix.

use std::path::PathBuf;
use std::sync::Arc;

use miette::{Diagnostic, NamedSource, SourceSpan};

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

    /// Its file's name, and its offset there.
    pub(super) fn place(&self) -> (&str, usize) {
        (self.file.name(), self.span.offset())
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.span == other.span && self.message == other.message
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
