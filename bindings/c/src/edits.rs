//! Changes a world during play. Each edit raises events, can be undone, and is saved.

use std::mem::MaybeUninit;

use tileloom::{Brush, Dab};

use crate::geometry::Cell;
use crate::handles::{self, Handle, List};
use crate::pointers::Text;
use crate::status::{Error, Status, call, give};
use crate::world;

/// A queued pin that did not fit.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Refusal {
    pub cell: Cell,
    /// Which pin it was, and why.
    pub message: Text,
}

fn or_absent(was_done: bool, why_not: &'static str) -> Result<(), Error> {
    was_done.then_some(()).ok_or(Status::Absent.because(why_not))
}

/// Replaces one tile at once and mends nothing, as for a felled tree or an opened door. `tile` is a tile's or a
/// terrain's name, or `LAYER/NAME` if several layers have it.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_set(world: Handle, cell: Cell, tile: Text) -> Status {
    call(|| world::with(world, |world| Ok(world.set(cell.checked()?, tile.read("tile")?)?)))
}

/// Takes back the tiles that are set in a cell. It is `TL_STATUS_ABSENT` if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_unset(world: Handle, cell: Cell) -> Status {
    call(|| world::with(world, |world| or_absent(world.unset(cell.checked()?), "no tile is set in that cell")))
}

/// Fixes a tile in a cell, and changes what must change within 15 cells, so water grows a shore. It shows at once, but
/// may take milliseconds. It is `TL_STATUS_MISFIT` if the tile cannot be joined to its surroundings.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_pin(world: Handle, cell: Cell, tile: Text) -> Status {
    call(|| world::with(world, |world| Ok(world.pin(cell.checked()?, tile.read("tile")?)?)))
}

/// Like `tl_world_pin`, but it holds up no frame. A later update shows it, or `tl_world_take_refused_pins` lists it.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_queue_pin(world: Handle, cell: Cell, tile: Text) -> Status {
    call(|| world::with(world, |world| Ok(world.queue_pin(cell.checked()?, tile.read("tile")?)?)))
}

/// The queued pins that have been refused since the last call, up to the latest 1,024.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_take_refused_pins(world: Handle, out: Option<&mut MaybeUninit<List<Refusal>>>) -> Status {
    give(out, || {
        let refused = world::with(world, |world| Ok(world.take_refused_pins()))?;
        Ok(handles::list(refused, |memory, misfit| Refusal {
            cell: misfit.cell().unwrap_or_default().into(),
            message: memory.text(misfit.to_string()),
        }))
    })
}

/// Removes the pins of a cell. It is `TL_STATUS_ABSENT` if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_unpin(world: Handle, cell: Cell) -> Status {
    call(|| world::with(world, |world| or_absent(world.unpin(cell.checked()?)?, "that cell has no pin")))
}

/// Paints one of the pack's `biomes` within a `radius` of 1 to 2,048 cells. Chunks follow over the next updates.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_paint_biome(world: Handle, centre: Cell, radius: u32, biome: Text) -> Status {
    call(|| paint(world, centre, radius, Brush::Biome(biome.read("biome")?.to_owned())))
}

/// Like `tl_world_paint_biome`, but adds from -2 to 2 to one of the pack's `fields`, and less towards the rim.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_paint_field(world: Handle, centre: Cell, radius: u32, field: Text, by: f64) -> Status {
    call(|| paint(world, centre, radius, Brush::Raise { field: field.read("field")?.to_owned(), by }))
}

fn paint(world: Handle, centre: Cell, radius: u32, brush: Brush) -> Result<(), Error> {
    world::with(world, |world| Ok(world.paint(Dab::new(centre.checked()?, radius, brush))?))
}

/// With `true`, starts a group of edits that are undone as one, such as a drag. `false` ends it.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_group_edits(world: Handle, grouped: bool) -> Status {
    call(|| {
        world::with(world, |world| {
            world.group_edits(grouped);
            Ok(())
        })
    })
}

/// Takes back the latest edit or group. It is `TL_STATUS_ABSENT` if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_undo(world: Handle) -> Status {
    call(|| world::with(world, |world| or_absent(world.undo()?, "there is nothing to undo")))
}

/// Makes the latest edit that was undone again. It is `TL_STATUS_ABSENT` if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_redo(world: Handle) -> Status {
    call(|| world::with(world, |world| or_absent(world.redo()?, "there is nothing to redo")))
}
