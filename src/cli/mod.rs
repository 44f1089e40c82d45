//! The command line: a file for each subcommand, and what they share.

mod atlas;
mod bench;
mod bundle;
mod cache;
mod check;
mod completions;
mod diagnosis;
mod editing;
mod find;
mod fly;
mod frames;
mod frames_3d;
mod generate;
mod new;
mod options;
pub mod output;
mod packs;
mod pin;
mod progress;
mod route;
mod signals;
pub mod solver;
mod values;

use clap::Parser;

/// Endless, seamless tile worlds from Wave Function Collapse, solved and drawn on the GPU.
///
/// With no command it opens the viewer, as `fly` does. If there can be no window, it writes a
/// picture of the world instead.
#[derive(clap::Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Examples:\
        \n  tileloom fly hexworld\
        \n  tileloom generate --region 0,0,64,64 -o map.png\
        \n  tileloom help generate")]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    world: options::WorldOptions,
    #[command(flatten)]
    view: options::ViewOptions,
    #[command(flatten)]
    reading: options::ReadOptions,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Fly over a world in a window, or take a screenshot of it
    #[command(after_help = "Examples:\
        \n  tileloom fly --preset archipelago --seed 7\
        \n  tileloom fly --world my.world\
        \n  tileloom fly island --zoom 32 --screenshot island.png\
        \n  tileloom fly island --view 3d --heading 30 --tilt 70 --screenshot island-3d.png")]
    Fly(fly::Fly),
    /// Write a region of a world as JSON, PNG, TMX, TMJ or CSV, or in 3D as GLB
    #[command(after_help = "Examples:\
        \n  tileloom generate --region -32,-32,64,64 -o map.tmx\
        \n  tileloom generate dungeon --region 0,0,48,48 --scale 16 -o dungeon.png\
        \n  tileloom generate island --region 0,0,64,64 -o island.glb")]
    Generate(generate::Generate),
    /// Write a pack's pictures as an atlas, for the draw lists of `generate --draw`
    #[command(after_help = "Examples:\
        \n  tileloom atlas dungeon -o dungeon-art")]
    Atlas(atlas::Atlas),
    /// Write a pack as one file, which opens at once and needs no other
    #[command(after_help = "Examples:\
        \n  tileloom bundle dungeon -o dungeon.tileloom")]
    Bundle(bundle::Bundle),
    /// Find the nearest sites or biome of a kind, with nothing solved
    #[command(after_help = "Examples:\
        \n  tileloom find --site village --near 1000,-200\
        \n  tileloom find meadow --biome desert --json")]
    Find(find::Find),
    /// Measure chunks per second, or frame times
    #[command(after_help = "Examples:\
        \n  tileloom bench meadow --solver cpu --chunks 1000 --json")]
    Bench(bench::Bench),
    /// Find the faults of a pack, and validate its worlds
    #[command(after_help = "Examples:\
        \n  tileloom check city --seeds 2\
        \n  tileloom check meadow --tile water --sheet water.png")]
    Check(check::Check),
    /// Write a pack to edit
    #[command(after_help = "Examples:\
        \n  tileloom new my-pack\
        \n  tileloom new my-island --from island")]
    New(new::New),
    /// Fix a tile in a world file
    #[command(after_help = "Examples:\
        \n  tileloom pin lake.world --seed 7 --at 10,-4 --tile water\
        \n  tileloom pin lake.world --at 10,-4 --remove")]
    Pin(pin::Pin),
    /// Lay a road or a river between two cells, in a world file
    #[command(after_help = "Examples:\
        \n  tileloom route trip.world --from 0,0 --to -90,40 --as road\
        \n  tileloom route trip.world --from 0,0 --to -90,40 --remove")]
    Route(route::Route),
    /// List the built-in packs
    #[command(after_help = "Examples:\
        \n  tileloom packs --json")]
    Packs(packs::Packs),
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "Examples:\
        \n  tileloom completions bash > tileloom.bash")]
    Completions(completions::Completions),
}

impl Arguments {
    /// clap quotes a wrong argument as it is, and a shell's pattern may have matched any file's name.
    /// So the complaint is about a copy of the arguments with their control characters escaped.
    pub fn parse_or_exit() -> Self {
        Self::try_parse().unwrap_or_else(|error| {
            let escaped = std::env::args_os().map(|argument| tileloom::printable(argument.display()));
            Self::try_parse_from(escaped).err().unwrap_or_else(|| clap::Error::new(error.kind())).exit()
        })
    }

    pub fn run(self) -> miette::Result<()> {
        match self.command {
            None => fly::window_or_picture(&self.world, &self.view, &self.reading),
            Some(Command::Fly(command)) => command.run(),
            Some(Command::Generate(command)) => command.run(),
            Some(Command::Atlas(command)) => command.run(),
            Some(Command::Bundle(command)) => command.run(),
            Some(Command::Find(command)) => command.run(),
            Some(Command::Bench(command)) => command.run(),
            Some(Command::Check(command)) => command.run(),
            Some(Command::New(command)) => command.run(),
            Some(Command::Pin(command)) => command.run(),
            Some(Command::Route(command)) => command.run(),
            Some(Command::Completions(command)) => command.run(),
            Some(Command::Packs(command)) => command.run(),
        }
    }
}
