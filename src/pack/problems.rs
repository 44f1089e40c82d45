//! Gathers a file's problems, and suggests the name that was meant.

use std::fmt;

use super::{PackError, Problem, Source, Span};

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
        if !self.found.iter().any(|other| other.is_same_as(&problem)) {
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
        self.found.sort_by(|a, b| a.place().cmp(&b.place()));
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
