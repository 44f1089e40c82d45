//! `tileloom completions`.

use clap::CommandFactory;

#[derive(clap::Args)]
pub struct Completions {
    /// The shell to write for. `source <(tileloom completions bash)` loads the result into a running bash
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> miette::Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut super::Arguments::command(), env!("CARGO_BIN_NAME"), &mut script);
        super::output::results(String::from_utf8_lossy(&script).trim_end().lines())
    }
}
