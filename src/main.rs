//! The `tileloom` command: it parses its arguments and hands them to a subcommand.

mod cli;

use std::process::ExitCode;

fn main() -> ExitCode {
    let result = cli::Arguments::parse_or_exit().run();
    if let Err(error) = &result {
        cli::output::report(error);
    }
    cli::solver::exit_code(result.is_err().into())
}
