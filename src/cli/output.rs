//! Results go to stdout, and warnings and errors to stderr. A closed pipe is never a panic.
//!
//! Text is written a line at a time, with its control characters escaped: names come from strangers' files.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use miette::{GraphicalReportHandler, miette};
use tileloom::export::{ExportError, Report};
use tileloom::viewer::ViewerError;
use tileloom::{PackError, Problem, RenderError, World, WorldError, printable};

/// More than this many would push the first off the screen.
const MOST_WARNINGS: usize = 20;

pub fn result(line: impl Display) -> miette::Result<()> {
    match writeln!(std::io::stdout(), "{}", printable(line)) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(miette!("cannot write the result: {error}")),
        _ => Ok(()),
    }
}

pub fn results(lines: impl IntoIterator<Item = impl Display>) -> miette::Result<()> {
    lines.into_iter().try_for_each(result)
}

/// A result as one line of JSON, or else as lines of text.
pub fn json_or_text(wants_json: bool, json: serde_json::Value, lines: Vec<String>) -> miette::Result<()> {
    if wants_json { result(json) } else { results(lines) }
}

pub fn note(line: impl Display) {
    // With stderr gone, there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{}", printable(line));
}

/// Lists the images that an export has copied from Tiled's files.
pub fn list_copied(report: &Report) {
    for image in &report.copied {
        note(format_args!("copied from {}", image.display()));
    }
}

/// Lists those, and every file that it has written.
pub fn list_files(report: &Report) {
    list_copied(report);
    for file in report.written.iter().chain(&report.receipt) {
        note(format_args!("wrote {}", file.display()));
    }
}

pub fn warn(warnings: &[Problem]) {
    warn_of(warnings.iter().map(Problem::with_place));
}

pub fn warn_of(warnings: impl ExactSizeIterator<Item = String>) {
    let more = warnings.len().saturating_sub(MOST_WARNINGS);
    warnings.take(MOST_WARNINGS).for_each(|warning| note(format_args!("warning: {warning}")));
    if more > 0 {
        note(format_args!("warning: and {more} more"));
    }
}

pub fn warn_of_misfits(world: &World) {
    warn_of(world.misfits().iter().map(|misfit| format!("{misfit}; it is kept")));
}

/// A terminal gets a pack's problems with their source lines. Anything else gets a line for each.
pub fn report(error: &miette::Report) {
    let Some(PackError::Invalid { problems, .. }) = pack_error(error) else {
        note(format_args!("error: {error}"));
        return error.help().into_iter().for_each(|help| note(format_args!("help: {help}")));
    };
    for problem in problems {
        let mut text = String::new();
        if std::io::stderr().is_terminal() && GraphicalReportHandler::new().render_report(&mut text, problem).is_ok() {
            // The colours are miette's own. A problem holds no control character.
            let _ = writeln!(std::io::stderr(), "{text}");
        } else {
            note(format_args!("error: {}", problem.with_place()));
        }
    }
}

fn pack_error(error: &miette::Report) -> Option<&PackError> {
    match (error.downcast_ref(), error.downcast_ref(), error.downcast_ref(), error.downcast_ref()) {
        (Some(ExportError::Pack(error)), ..)
        | (_, Some(RenderError::Pack(error)), ..)
        | (.., Some(WorldError::Pack(error)), _)
        | (.., Some(ViewerError::Render(RenderError::Pack(error)) | ViewerError::World(WorldError::Pack(error)))) => {
            Some(error)
        }
        _ => error.downcast_ref(),
    }
}
