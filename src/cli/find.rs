//! `tileloom find`.

use std::path::PathBuf;

use serde_json::json;
use tileloom::Cell;

use super::options::WorldOptions;
use super::{output, progress, values};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("wanted").required(true))]
pub struct Find {
    /// A built-in pack's name, a pack folder, a bundle, or a tileset, map, picture or kit to import [default: the world file's, or else overworld]
    pack: Option<PathBuf>,
    /// Find the nearest sites of this kind, such as village
    #[arg(long, value_name = "NAME", group = "wanted")]
    site: Option<String>,
    /// Find the nearest cell of this biome
    #[arg(long, value_name = "NAME", group = "wanted")]
    biome: Option<String>,
    /// The cell to search from
    #[arg(long, value_name = "X,Y", default_value = "0,0", allow_hyphen_values = true, value_parser = values::point)]
    near: [i64; 2],
    /// How many sites to list
    #[arg(long, value_name = "N", default_value_t = 5, conflicts_with = "biome", value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// Print a list in JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    world: WorldOptions,
}

impl Find {
    pub fn run(self) -> miette::Result<()> {
        let near = Cell::checked(self.near[0], self.near[1])?;
        let world = self.world.builder(self.pack.as_deref())?.pool_chunks(1).threads(1).build()?;
        let kind = self.site.as_deref().or(self.biome.as_deref()).unwrap_or_default();
        // Each with its id, if it is a site.
        let places: Vec<_> = progress::during("searching", |_| match self.site {
            Some(_) => world
                .nearest_sites(kind, near, self.count.into())
                .map(|sites| sites.into_iter().map(|site| (site.cell, Some(site.id))).collect()),
            None => world.nearest_biome(kind, near).map(|cell| cell.into_iter().map(|cell| (cell, None)).collect()),
        })?;
        if places.is_empty() {
            output::note(format_args!("warning: the preset `{}` has no `{kind}` near {near}", world.preset()));
        }
        let objects = places.iter().map(|(cell, id)| {
            let mut object = json!({"kind": kind, "x": cell.x, "y": cell.y});
            if let Some(id) = id {
                object["id"] = id.to_string().into();
            }
            object
        });
        let lines = places.iter().map(|(cell, _)| format!("{kind} at {cell}"));
        output::json_or_text(self.json, objects.collect(), lines.collect())
    }
}
