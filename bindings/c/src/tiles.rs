//! Reads tiles: those of one cell, of a chunk, or of a region that is generated for the purpose.

use std::mem::MaybeUninit;

use tileloom::{ChunkSnapshot, Rules, Stack, TileId};

use crate::geometry::{CHUNK_SIDE, Cell, Region};
use crate::handles::{self, Handle, List, Object};
use crate::pointers::{Arena, Array, Text};
use crate::status::{Status, give};
use crate::world;

/// The most layers that a pack can have.
pub const MAX_LAYERS: usize = 16;

const NOT_READY: &str = "the chunk of that cell is not ready";

/// What stands in one cell. It has nothing to free, and its names last as long as the library is loaded.
#[repr(C)]
pub struct TileStack {
    /// The topmost terrain at the cell's top left corner, or else the bottom tile.
    pub terrain: Text,
    /// Null if the world has no biomes.
    pub biome: Text,
    /// What lies on the cell, such as a river or a village, or null.
    pub stamp: Text,
    /// The time that it takes to cross, where open ground takes 1.
    pub cost: f64,
    /// The share of sight that passes through.
    pub visibility: f64,
    /// The id of the tile in each layer, from the bottom up.
    pub tiles: [u16; MAX_LAYERS],
    pub layer_count: u32,
    /// Whether it blocks movement. A cell of two triangles does if either does.
    pub is_solid: bool,
}

/// The tiles of a chunk or a region at one moment. They never change.
#[repr(C)]
pub struct Map {
    pub handle: Handle,
    pub region: Region,
    /// For each layer from the bottom up, a plane of tile ids, row by row.
    pub layers: Array<Array<u16>>,
}

pub(crate) enum Tiles {
    Chunk(ChunkSnapshot, Rules),
    Region(tileloom::Map),
}

impl Object for Tiles {
    const KIND: &str = "a map";
}

impl From<Stack<'_>> for TileStack {
    fn from(stack: Stack) -> Self {
        let mut tiles = [0; MAX_LAYERS];
        for (layer, tile) in stack.tiles().enumerate() {
            tiles[layer] = tile.index() as u16;
        }
        Self {
            terrain: Text::lasting(stack.terrain()),
            biome: stack.biome().map_or(Text::NULL, Text::lasting),
            stamp: stack.stamp().map_or(Text::NULL, Text::lasting),
            cost: stack.cost(),
            visibility: stack.visibility(),
            tiles,
            layer_count: stack.tiles().count() as u32,
            is_solid: stack.is_solid(),
        }
    }
}

/// The planes are not copied: they lie on the heap, and `tiles` keeps them there.
fn describe(tiles: Tiles, region: Region) -> Map {
    let plane = |ids: &[TileId]| Array::of(bytemuck::cast_slice(ids));
    let planes = match &tiles {
        Tiles::Chunk(chunk, rules) => rules.layers().map(|layer| plane(chunk.layer(layer))).collect(),
        Tiles::Region(map) => map.rules().layers().map(|layer| plane(map.layer(layer))).collect(),
    };
    let mut memory = Arena::default();
    Map { region, layers: memory.keep(planes), handle: handles::insert(tiles, memory) }
}

/// What stands in a cell. It is `TL_STATUS_ABSENT` until a focus has made its chunk ready.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_tile(world: Handle, cell: Cell, out: Option<&mut MaybeUninit<TileStack>>) -> Status {
    give(out, || {
        world::with(world, |world| Ok(world.tile(cell.checked()?).ok_or(Status::Absent.because(NOT_READY))?.into()))
    })
}

/// The chunk that holds a cell, with nothing copied. It is `TL_STATUS_ABSENT` unless that chunk is ready.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_chunk(world: Handle, cell: Cell, out: Option<&mut MaybeUninit<Map>>) -> Status {
    give(out, || {
        world::with(world, |world| {
            let chunk = world.chunk(cell.checked()?.chunk()).ok_or(Status::Absent.because(NOT_READY))?;
            let (tileloom::Cell { x, y }, side) = (chunk.chunk().origin(), CHUNK_SIDE as u32);
            Ok(describe(Tiles::Chunk(chunk.clone(), world.rules().clone()), Region { x, y, width: side, height: side }))
        })
    })
}

/// The tiles of any region, up to 2 GiB of them. It needs no focus, and waits for the solver.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_generate(world: Handle, region: Region, out: Option<&mut MaybeUninit<Map>>) -> Status {
    give(out, || world::with(world, |world| Ok(describe(Tiles::Region(world.generate(region.checked()?)?), region))))
}

/// What stands in a cell, which is counted from the world's 0,0. It is `TL_STATUS_ABSENT` outside the map.
#[unsafe(no_mangle)]
pub extern "C" fn tl_map_tile(map: Handle, cell: Cell, out: Option<&mut MaybeUninit<TileStack>>) -> Status {
    give(out, || {
        let tiles = handles::get(map)?;
        let stack = match &*tiles {
            Tiles::Chunk(chunk, _) => chunk.tile(cell.checked()?),
            Tiles::Region(map) => map.tile(cell.checked()?),
        };
        Ok(stack.ok_or(Status::Absent.because("that cell lies outside the map"))?.into())
    })
}

/// Rectangles that cover exactly a map's solid cells, without overlap.
#[unsafe(no_mangle)]
pub extern "C" fn tl_map_collision(map: Handle, out: Option<&mut MaybeUninit<List<Region>>>) -> Status {
    give(out, || {
        let rects = match &*handles::get(map)? {
            Tiles::Chunk(chunk, _) => chunk.collision_rects(),
            Tiles::Region(map) => map.collision_rects(),
        };
        Ok(handles::list(rects, |_, rect| rect.into()))
    })
}
