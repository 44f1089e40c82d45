//! `tileloom route`.

use miette::miette;
use tileloom::{Cell, RouteKind};

use super::editing::Target;
use super::values;

#[derive(clap::Args)]
pub struct Route {
    /// The cell where it starts
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    from: [i64; 2],
    /// The cell where it ends
    #[arg(long, value_name = "X,Y", allow_hyphen_values = true, value_parser = values::point)]
    to: [i64; 2],
    /// What to lay
    #[arg(long = "as", value_name = "road|river", required_unless_present = "remove")]
    kind: Option<RouteKind>,
    /// A terrain, a tile, or the start of the names of edge tiles [default: the pack's own roads or rivers, or else tiles that are called like them]
    #[arg(long, value_name = "[LAYER/]NAME")]
    tile: Option<String>,
    /// Remove the routes between the two cells instead
    #[arg(long, conflicts_with_all = ["kind", "tile"])]
    remove: bool,
    #[command(flatten)]
    target: Target,
}

impl Route {
    pub fn run(self) -> miette::Result<()> {
        let (from, to) = (Cell::checked(self.from[0], self.from[1])?, Cell::checked(self.to[0], self.to[1])?);
        self.target.edit(self.remove, |world| match self.kind {
            Some(kind) => {
                let mut route = tileloom::Route::new(from, to, kind);
                route.tile.clone_from(&self.tile);
                world.add_route(route)?;
                Ok(format!("laid a {kind} from {from} to {to}"))
            }
            None if world.remove_routes([from, to]) => Ok(format!("removed the route from {from} to {to}")),
            None => Err(miette!("there is no route between {from} and {to}")),
        })
    }
}
