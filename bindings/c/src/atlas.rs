//! Gives a pack's pictures, and lists what each chunk shows.

use std::mem::MaybeUninit;

use tileloom::Rules;

use crate::geometry::{Cell, Point};
use crate::handles::{self, Handle, List, Object};
use crate::pointers::{Arena, Array, Text};
use crate::status::{Status, give};
use crate::tiles::Tiles;
use crate::world;

/// The pictures of a pack in one theme. It serves every world of that pack, whatever its seed, preset and edits.
#[repr(C)]
pub struct Atlas {
    pub handle: Handle,
    pub pages: Array<AtlasPage>,
    pub sprites: Array<AtlasSprite>,
    /// The box of the cell at x,y has its top left at `x * step_x + y * step_y`, in pixels. y grows down.
    pub step_x: Point,
    pub step_y: Point,
    /// The size of a cell's box, in pixels.
    pub cell_width: u32,
    pub cell_height: u32,
    /// Whether its pixels should stay sharp as they grow.
    pub is_pixel_art: bool,
}

/// One image of an atlas.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AtlasPage {
    pub width: u32,
    pub height: u32,
    /// Four bytes for each pixel, row by row from the top, in sRGB with straight alpha.
    pub rgba: Array<u8>,
}

/// One variant of a tile.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AtlasSprite {
    /// Its tile, as `LAYER/TILE`.
    pub name: Text,
    /// They are of one size, and show in turn for ever. There is at least one.
    pub frames: Array<AtlasFrame>,
}

/// One picture of a sprite: a rectangle of a page, in pixels from its top left.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct AtlasFrame {
    pub page: u32,
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
    /// How long it shows. It is 0 in a sprite that never changes.
    pub ms: u32,
}

/// One sprite to draw. To join the lists of several chunks, or to put a player among the trees, sort stably by `pass`,
/// then by `foot`, and then from left to right.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct DrawItem {
    /// A position among the atlas's `sprites`.
    pub sprite: u32,
    /// The top left of its picture, in pixels from the box of its chunk's top left cell.
    pub x: f32,
    pub y: f32,
    /// A factor on its width and height.
    pub scale: f32,
    /// Factors on its colour. They may be above 1.
    pub red: f32,
    pub green: f32,
    pub blue: f32,
    /// 0 for the ground, in which no cell hides another. All that stands upright comes in later ones.
    pub pass: u32,
    /// The bottom of its cell's box, in the pixels of `y`.
    pub foot: f32,
    /// The cell and the layer of its tile.
    pub cell: Cell,
    pub layer: u32,
}

struct Pictures {
    atlas: tileloom::Atlas,
    rules: Rules,
}

impl Object for Pictures {
    const KIND: &str = "an atlas";
}

impl From<tileloom::AtlasFrame> for AtlasFrame {
    fn from(frame: tileloom::AtlasFrame) -> Self {
        let [x, y, width, height] = frame.rect;
        Self { page: frame.page, x, y, width, height, ms: frame.ms }
    }
}

impl From<tileloom::DrawItem> for DrawItem {
    fn from(item: tileloom::DrawItem) -> Self {
        let tileloom::DrawItem { sprite, x, y, scale, tint: [red, green, blue], pass, foot, cell, layer, .. } = item;
        Self {
            sprite,
            x,
            y,
            scale,
            red,
            green,
            blue,
            pass: pass.into(),
            foot,
            cell: cell.into(),
            layer: layer.index() as u32,
        }
    }
}

/// Loads the art of a world's present theme. That can take seconds, so do it once.
#[unsafe(no_mangle)]
pub extern "C" fn tl_atlas_new(world: Handle, out: Option<&mut MaybeUninit<Atlas>>) -> Status {
    give(out, || world::with(world, |world| Ok(describe(tileloom::Atlas::new(world)?, world.rules().clone()))))
}

/// The pixels are not copied: they lie on the heap, and `atlas` keeps them there.
fn describe(atlas: tileloom::Atlas, rules: Rules) -> Atlas {
    let mut memory = Arena::default();
    let [cell_width, cell_height] = atlas.cell_size();
    Atlas {
        pages: memory.array(atlas.pages(), |_, page| AtlasPage {
            width: page.size[0],
            height: page.size[1],
            rgba: Array::of(&page.rgba),
        }),
        sprites: memory.array(atlas.sprites(), |memory, sprite| AtlasSprite {
            name: memory.text(&sprite.name),
            frames: memory.array(&sprite.frames, |_, &frame| frame.into()),
        }),
        step_x: atlas.pixel_of(tileloom::Cell::new(1, 0)).into(),
        step_y: atlas.pixel_of(tileloom::Cell::new(0, 1)).into(),
        cell_width,
        cell_height,
        is_pixel_art: atlas.is_pixel_art(),
        handle: handles::insert(Pictures { atlas, rules }, memory),
    }
}

/// What a map from `tl_world_chunk` shows, in drawing order. Sprites may reach outside the chunk.
#[unsafe(no_mangle)]
pub extern "C" fn tl_atlas_draw(atlas: Handle, chunk: Handle, out: Option<&mut MaybeUninit<List<DrawItem>>>) -> Status {
    give(out, || {
        let pictures = handles::get::<Pictures>(atlas)?;
        let Tiles::Chunk(chunk, rules) = &*handles::get(chunk)? else {
            return Err(Status::BadHandle.because("the handle is of a generated region, and only a chunk can be drawn"));
        };
        let [own, given] = [&pictures.rules, rules].map(|rules| (rules.id(), rules.version()));
        if own != given {
            let [own, given] = [own, given].map(|(id, version)| format!("`{id}` {version}"));
            return Err(Status::BadHandle.because(format!("the atlas is of the pack {own}, and the chunk of {given}")));
        }
        Ok(handles::list(pictures.atlas.draw_chunk(chunk), |_, item| item.into()))
    })
}

/// The frame that a sprite shows at a time.
#[unsafe(no_mangle)]
pub extern "C" fn tl_atlas_frame(
    atlas: Handle,
    sprite: u32,
    seconds: f64,
    out: Option<&mut MaybeUninit<AtlasFrame>>,
) -> Status {
    give(out, || {
        let pictures = handles::get::<Pictures>(atlas)?;
        let sprites = pictures.atlas.sprites();
        let missing = || Status::OutOfRange.because(format!("there is no sprite {sprite} among {}", sprites.len()));
        Ok(sprites.get(sprite as usize).ok_or_else(missing)?.frame_at(seconds).into())
    })
}
