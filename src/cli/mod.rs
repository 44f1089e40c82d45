//! The command line: a file for each subcommand, and what they share.

mod bench;
mod check;
mod diagnosis;
mod fly;
mod frames;
mod generate;
mod new;
mod options;
pub mod output;
mod packs;
mod pin;
mod values;

/// Endless, seamless tile worlds from Wave Function Collapse, solved and drawn on the GPU.
///
/// With no command it opens the viewer, as `fly` does. If there can be no window, it writes a
/// picture of the world instead.
#[derive(clap::Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: options::WorldOptions,
    #[command(flatten)]
    view: options::ViewOptions,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Fly over a world in a window, or take a screenshot of it
    Fly(fly::Fly),
    /// Write a region of a world as JSON, PNG, TMX, TMJ or CSV
    Generate(generate::Generate),
    /// Measure chunks per second, or frame times
    Bench(bench::Bench),
    /// Find the faults of a pack, and validate its worlds
    Check(check::Check),
    /// Write a pack to edit
    New(new::New),
    /// Fix a tile in a world file
    Pin(pin::Pin),
    /// List the built-in packs
    Packs(packs::Packs),
}

impl Arguments {
    pub fn run(self) -> miette::Result<()> {
        match self.command {
            None => fly::window_or_picture(&self.world, &self.view),
            Some(Command::Fly(command)) => command.run(),
            Some(Command::Generate(command)) => command.run(),
            Some(Command::Bench(command)) => command.run(),
            Some(Command::Check(command)) => command.run(),
            Some(Command::New(command)) => command.run(),
            Some(Command::Pin(command)) => command.run(),
            Some(Command::Packs(command)) => command.run(),
        }
    }
}
