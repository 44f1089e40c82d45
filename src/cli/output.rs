//! Results go to stdout; progress, warnings and errors to stderr. A closed pipe is never a panic.

use std::fmt::Display;
use std::io::{ErrorKind, IsTerminal, Write};

use miette::{GraphicalReportHandler, miette};
use tileloom::export::ExportError;
use tileloom::viewer::ViewerError;
use tileloom::{PackError, Problem, RenderError, World, WorldError};

/// More than this many would push the first off the screen.
const MOST_WARNINGS: usize = 20;
const PROGRESS_STEPS: f64 = 1000.0;

pub fn result(line: impl Display) -> miette::Result<()> {
    match writeln!(std::io::stdout(), "{line}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(miette!("cannot write the result: {error}")),
        _ => Ok(()),
    }
}

pub fn note(line: impl Display) {
    // With stderr gone, there is nowhere left to complain.
    let _ = writeln!(std::io::stderr(), "{line}");
}

pub fn warn(warnings: &[Problem]) {
    warn_of(warnings.iter().map(Problem::with_place));
}

fn warn_of(warnings: impl ExactSizeIterator<Item = String>) {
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
        let drawn =
            std::io::stderr().is_terminal() && GraphicalReportHandler::new().render_report(&mut text, problem).is_ok();
        note(if drawn { text } else { format!("error: {}", problem.with_place()) });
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

/// A bar that takes the share done, shows only on a terminal, and clears itself when dropped.
pub fn progress() -> impl FnMut(f64) {
    let style = indicatif::ProgressStyle::with_template("{wide_bar} {percent}% {eta}")
        .unwrap_or_else(|_| indicatif::ProgressStyle::default_bar());
    let bar = indicatif::ProgressBar::new(PROGRESS_STEPS as u64)
        .with_style(style)
        .with_finish(indicatif::ProgressFinish::AndClear);
    move |share| bar.set_position((share * PROGRESS_STEPS) as u64)
}
