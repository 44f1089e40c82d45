//! Tells where things are, anywhere and with nothing solved.

use std::mem::MaybeUninit;

use crate::geometry::{Cell, Point, Region};
use crate::handles::{self, Handle, List};
use crate::pointers::{Arena, Array, Text};
use crate::status::{Status, give};
use crate::world;

/// A village, a ruin or the like.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Site {
    /// Such as `site:3,-2`. It is the same in every run and from every region.
    pub id: Text,
    pub kind: Text,
    /// Its middle.
    pub cell: Cell,
    /// How far it reaches from there, in cells.
    pub radius: f64,
}

/// A road or a river.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Way {
    /// It is the same in every run and from every region.
    pub id: Text,
    /// Its middle line, in cells. A river's runs downstream.
    pub points: Array<Point>,
    /// The ids of the sites that it joins.
    pub sites: Array<Text>,
}

fn sites(sites: Vec<tileloom::Site>) -> List<Site> {
    handles::list(sites, |memory, site| Site {
        id: memory.text(site.id.to_string()),
        kind: memory.text(site.kind),
        cell: site.cell.into(),
        radius: site.radius,
    })
}

fn ways(ways: Vec<tileloom::Way>) -> List<Way> {
    handles::list(ways, |memory, way| Way {
        id: memory.text(way.id.to_string()),
        points: memory.array(way.points, |_, point| point.into()),
        sites: memory.array(way.sites.iter().map(ToString::to_string), Arena::text),
    })
}

/// The biome of any cell, or `TL_STATUS_ABSENT` in a world with none. The name lasts as long as the library is loaded.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_biome(world: Handle, cell: Cell, out: Option<&mut MaybeUninit<Text>>) -> Status {
    give(out, || {
        world::with(world, |world| {
            world.biome(cell.checked()?).map(Text::lasting).ok_or(Status::Absent.because("this world has no biomes"))
        })
    })
}

/// One of the pack's `fields` at any cell, from about -1 to 1. It is `TL_STATUS_ABSENT` with the preset `plain`.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_field(world: Handle, field: Text, cell: Cell, out: Option<&mut MaybeUninit<f64>>) -> Status {
    give(out, || {
        let field = field.read("field")?;
        world::with(world, |world| match world.field(field, cell.checked()?) {
            Some(value) => Ok(value),
            None if world.rules().fields().any(|own| own == field) => {
                Err(Status::Absent.because("this preset has no fields"))
            }
            None => Err(Status::UnknownName.because(format!("the pack has no field `{field}`"))),
        })
    })
}

/// The sites whose middles lie in a region of up to 8,192 cells a side.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_sites(world: Handle, region: Region, out: Option<&mut MaybeUninit<List<Site>>>) -> Status {
    give(out, || world::with(world, |world| Ok(sites(world.sites(region.checked()?)?))))
}

/// The roads that pass through a region of up to 8,192 cells a side, or right beside it. Each is whole.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_roads(world: Handle, region: Region, out: Option<&mut MaybeUninit<List<Way>>>) -> Status {
    give(out, || world::with(world, |world| Ok(ways(world.roads(region.checked()?)?))))
}

/// Like `tl_world_roads`, for rivers.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_rivers(world: Handle, region: Region, out: Option<&mut MaybeUninit<List<Way>>>) -> Status {
    give(out, || world::with(world, |world| Ok(ways(world.rivers(region.checked()?)?))))
}

/// Up to `count` sites of a kind, the nearest first. It looks as far as 64 times the sites' spacing.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_nearest_sites(
    world: Handle,
    kind: Text,
    from: Cell,
    count: u32,
    out: Option<&mut MaybeUninit<List<Site>>>,
) -> Status {
    give(out, || {
        world::with(world, |world| {
            Ok(sites(world.nearest_sites(kind.read("kind")?, from.checked()?, count as usize)?))
        })
    })
}

/// The nearest cell of a biome, or `TL_STATUS_ABSENT` if it finds none within 131,072 cells. Far away, it may pass over
/// a small patch.
#[unsafe(no_mangle)]
pub extern "C" fn tl_world_nearest_biome(
    world: Handle,
    biome: Text,
    from: Cell,
    out: Option<&mut MaybeUninit<Cell>>,
) -> Status {
    give(out, || {
        let found = world::with(world, |world| Ok(world.nearest_biome(biome.read("biome")?, from.checked()?)?))?;
        Ok(found.ok_or(Status::Absent.because("that biome is nowhere near"))?.into())
    })
}
