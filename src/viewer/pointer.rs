//! The cell under the cursor: a cell in, rows of text about it out.

use crate::{Cell, FocusId, Stack, World};

/// Keeps the chunk under the cursor readable, at any zoom.
#[derive(Default)]
pub(super) struct Pointer(Option<(FocusId, Cell)>);

impl Pointer {
    pub fn follow(&mut self, world: &mut World, cell: Option<Cell>) {
        self.0 = match (self.0, cell) {
            (None, cell) => cell.map(|cell| (world.add_focus(cell, 0), cell)),
            (Some((focus, _)), Some(cell)) => {
                world.move_focus(focus, cell);
                Some((focus, cell))
            }
            (Some((focus, _)), None) => {
                world.remove_focus(focus);
                None
            }
        };
    }

    pub fn cell(&self) -> Option<Cell> {
        self.0.map(|(_, cell)| cell)
    }

    /// Names and values. There are none while the cursor is away.
    pub fn rows(&self, world: &World) -> Vec<(&'static str, String)> {
        let Some((_, cell)) = self.0 else { return Vec::new() };
        let mut rows = vec![("cell", cell.to_string())];
        rows.extend(
            world.tile(cell).into_iter().flat_map(|stack| describe(world, stack)).filter(|(_, text)| !text.is_empty()),
        );
        rows.extend(world.pins_at(cell).map(|pin| ("pin", pin.tile.clone())));
        rows
    }
}

fn describe(world: &World, stack: Stack) -> [(&'static str, String); 9] {
    let list = |items: &mut dyn Iterator<Item = String>| Vec::from_iter(items).join(", ");
    [
        ("biome", stack.biome().unwrap_or_default().to_owned()),
        ("stamp", stack.stamp().unwrap_or_default().to_owned()),
        ("elevation", stack.elevation().map(|height| format!("{height:.3}")).unwrap_or_default()),
        ("terrain", stack.terrain().to_owned()),
        ("objects", list(&mut stack.objects().map(|tile| world.rules().tile_name(tile).to_owned()))),
        ("movement", if stack.is_solid() { "solid".to_owned() } else { format!("cost {}", stack.cost()) }),
        ("visibility", stack.visibility().to_string()),
        ("tags", list(&mut stack.tags().map(str::to_owned))),
        ("resources", list(&mut stack.resources().map(|(name, amount)| format!("{amount} {name}")))),
    ]
}
