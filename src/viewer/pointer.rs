//! Describes the cell under the cursor.

use crate::{Cell, FocusId, Half, Stack, World};

/// Keeps the chunk under the cursor readable, at any zoom.
#[derive(Default)]
pub(super) struct Pointer {
    /// `None` while the cursor is away.
    target: Option<Target>,
}

#[derive(Clone, Copy)]
struct Target {
    focus: FocusId,
    cell: Cell,
    half: Half,
}

impl Pointer {
    pub fn follow(&mut self, world: &mut World, place: Option<(Cell, Half)>) {
        self.target = match (self.target, place) {
            (None, None) => None,
            (None, Some((cell, half))) => Some(Target { focus: world.add_focus(cell, 0), cell, half }),
            (Some(Target { focus, .. }), Some((cell, half))) => {
                world.move_focus(focus, cell);
                Some(Target { focus, cell, half })
            }
            (Some(Target { focus, .. }), None) => {
                world.remove_focus(focus);
                None
            }
        };
    }

    pub fn place(&self) -> Option<(Cell, Half)> {
        self.target.map(|target| (target.cell, target.half))
    }

    /// Names and values. There are none while the cursor is away.
    pub fn rows(&self, world: &World) -> Vec<(&'static str, String)> {
        let Some((cell, half)) = self.place() else { return Vec::new() };
        let mut rows = vec![("cell", cell.to_string())];
        if let Some(stack) = world.tile(cell) {
            rows.extend(describe(world, stack.half(half)).into_iter().filter(|(_, text)| !text.is_empty()));
        }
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
