//! Streams chunks around foci.

use std::mem::MaybeUninit;

use tileloom::{Event, ViewFocus};

use crate::geometry::Cell;
use crate::handles::{self, Handle, List, Object};
use crate::pointers::Arena;
use crate::status::{Status, call, give};
use crate::world;

/// A chunk is ready once, changes any number of times, is dropped, and may then start again.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum EventKind {
    Ready = 0,
    Changed = 1,
    Dropped = 2,
}

/// What has become of a chunk.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct ChunkEvent {
    pub kind: EventKind,
    /// The chunk's top left cell.
    pub origin: Cell,
}

/// On the CPU a view's chunks can be read like any others. It moves and ends without its world's lock.
impl Object for ViewFocus {
    const KIND: &str = "a focus";
}

/// Keeps the chunks within `radius` cells of `centre`, on both axes, resident until the focus is freed. A world may
/// have several. If they want more than `pool_chunks`, the nearest are kept.
#[unsafe(no_mangle)]
pub extern "C" fn tl_focus_new(
    world: Handle,
    centre: Cell,
    radius: u32,
    out: Option<&mut MaybeUninit<Handle>>,
) -> Status {
    give(out, || {
        let focus = world::with(world, |world| Ok(world.add_view()))?;
        focus.place(centre.checked()?, [radius; 2]);
        Ok(handles::insert(focus, Arena::default()))
    })
}

/// Moves and resizes a focus. Chunks ahead of its motion load first. Once its world is freed, this does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tl_focus_move(focus: Handle, centre: Cell, radius: u32) -> Status {
    call(|| {
        handles::get::<ViewFocus>(focus)?.place(centre.checked()?, [radius; 2]);
        Ok(())
    })
}

/// Takes in what the solver has finished, and gives it more. Call it in every frame: it never waits for other threads.
/// The events are those since the last call, in order, so a chunk may have been dropped again by the end of them.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_update(world: Handle, out: Option<&mut MaybeUninit<List<ChunkEvent>>>) -> Status {
    give(out, || world::with(world, |world| Ok(describe(world.update()?))))
}

/// Like `tl_world_update`, but waits until all that the foci want is ready, and no pin is queued.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_settle(world: Handle, out: Option<&mut MaybeUninit<List<ChunkEvent>>>) -> Status {
    give(out, || world::with(world, |world| Ok(describe(world.settle()?))))
}

fn describe(events: Vec<Event>) -> List<ChunkEvent> {
    let known = events.into_iter().filter_map(|event| match event {
        Event::Ready(chunk) => Some((EventKind::Ready, chunk)),
        Event::Changed(chunk) => Some((EventKind::Changed, chunk)),
        Event::Dropped(chunk) => Some((EventKind::Dropped, chunk)),
        _ => None,
    });
    handles::list(known, |_, (kind, chunk)| ChunkEvent { kind, origin: chunk.origin().into() })
}
