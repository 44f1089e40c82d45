//! Builds the structs that a frame uploads for the shaders to read.

use bytemuck::{Pod, Zeroable};
use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::map_overlay::MapOverlays;
use super::pages::{Placed, Selection};
use super::view::{MAX_NEAR_CHUNKS, View};
use crate::fields::{LATTICE_SHIFT, Lattice, NODE_STEP, Window};
use crate::grid::{CHUNK_SIDE, Cell, Chunk};
use crate::solve::NO_SLOT;
use crate::world::World;

/// Sampling a little sharper than the pixels keeps art crisp between mip levels.
const MIP_BIAS: f64 = -0.25;
/// Every animation loops a whole number of times in this, so the clock can restart, and so that a 32-bit time stays exact enough.
pub(super) const ANIMATION_PERIOD_SECONDS: f64 = 4096.0;

/// What an instance is.
#[derive(Clone, Copy)]
pub(super) enum Kind {
    /// An overview page, whose texels lie on corners.
    Overview,
    /// A chunk's page, with a texel for each cell.
    Colors,
    /// A chunk's ground tiles, which its fragments look up.
    Ground,
    Sprite,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    /// The pixels for a step along x, then for one along y.
    pub steps: [f32; 4],
    pub screen: [f32; 2],
    pub anchor_pixels: [f32; 2],
    pub anchor: [i32; 2],
    /// The near grid's first cell, from the anchor. Its size is zero when no sprites show.
    pub grid_first: [i32; 2],
    pub grid_size: [u32; 2],
    pub zoom: f32,
    pub seconds: f32,
    pub rect_count: u32,
    pub mip_level: f32,
    /// How far samples stay inside a picture, in cells: half a texel of the coarser mip level.
    pub inset: f32,
    /// Pixels to a texel for pixel art that is enlarged, else 1.
    pub sharpness: f32,
    /// How much of the ground is tiles, and not its page.
    pub near_alpha: f32,
    /// The frame of the art's last variant that stands in the world, or [`NO_SLOT`].
    pub actor_frame: u32,
    /// Where its feet are, in cells from the anchor.
    pub actor_feet: [f32; 2],
}

/// A rectangle that may be on screen.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Rect {
    /// From the anchor, in cells.
    pub x: i32,
    pub y: i32,
    pub side: i32,
    pub kind: u32,
    pub slot: u32,
    pub stack_slot: u32,
    pub alpha: f32,
}

/// A chunk of the near grid.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct NearChunk {
    pub slot: u32,
    pub alpha: f32,
}

/// A chunk whose ground has to be stacked.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct StackJob {
    /// Its first cell.
    pub x: i32,
    pub y: i32,
    pub slot: u32,
    pub stack_slot: u32,
}

/// Which chunk's ground each slot of the stack texture holds, and whether that is still how it looks.
pub(super) struct Stacks(LruCache<Chunk, (u32, bool), FxBuildHasher>);

impl Stacks {
    pub fn new() -> Self {
        Self(LruCache::unbounded_with_hasher(FxBuildHasher))
    }

    /// Has a chunk's ground stacked again when it is next drawn.
    pub fn outdate(&mut self, chunk: Chunk) {
        self.0.peek_mut(&chunk).into_iter().for_each(|(_, is_current)| *is_current = false);
    }

    /// The chunk's slot. A frame uses no more slots than there are, so the oldest is always free.
    pub fn slot(&mut self, placed: &Placed, jobs: &mut Vec<StackJob>) -> u32 {
        let Cell { x, y } = placed.page.first;
        let (stack_slot, is_current) = self.0.get(&placed.page.first.chunk()).copied().unwrap_or_else(|| {
            let oldest = (self.0.len() == MAX_NEAR_CHUNKS).then(|| self.0.pop_lru()).flatten();
            (oldest.map_or(self.0.len() as u32, |(_, (slot, _))| slot), false)
        });
        if !is_current {
            self.0.put(placed.page.first.chunk(), (stack_slot, true));
            jobs.push(StackJob { x, y, slot: placed.slot, stack_slot });
        }
        stack_slot
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct PaintJob {
    pub x: i32,
    pub y: i32,
    pub level: u32,
    pub slot: u32,
    pub window: Window,
    /// For a chunk, the slots of the chunks around it.
    pub neighbours: [u32; 9],
    /// Where its landmarks are among the lattice's values, or [`NO_SLOT`] if it shows none.
    pub map_overlay: u32,
    /// The same for the touches of a painting on its nodes.
    pub touches: u32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    /// Left, top, right and bottom, in cells from the anchor.
    pub corners: [f32; 4],
    /// The same corners in the source: the map texture, the stacks or the atlas.
    pub source: [f32; 4],
    /// Samples stay within this part of the source.
    pub bounds: [f32; 4],
    pub kind: u32,
    /// For a sprite, its layer of the atlas. For ground, the slot of its page.
    pub layer: u32,
    pub tint: u32,
    pub alpha: f32,
}

/// How the atlas is sampled.
#[derive(Clone, Copy)]
pub(super) struct Sampling {
    pub cell_texels: u32,
    pub pixel_art: bool,
    /// The part of a doubling of zoom over which one mip level fades into the next.
    pub mip_blend: f64,
}

pub(super) struct Uploads {
    pub frame: Frame,
    /// In drawing order.
    pub rects: Vec<Rect>,
    pub near_chunks: Vec<NearChunk>,
    pub stack_jobs: Vec<StackJob>,
    /// Whether any page is on screen.
    pub shows_pages: bool,
}

impl Uploads {
    pub fn new(view: &View, selection: &Selection, stacks: &mut Stacks, seconds: f64, sampling: Sampling) -> Self {
        let from_anchor = |cell: Cell| [cell.x - view.anchor.x, cell.y - view.anchor.y];
        let (mut rects, mut shows_pages) = (Vec::new(), false);
        let mut add = |kind: Kind, placed: &Placed, stack_slot: u32| {
            let [x, y] = from_anchor(placed.page.first);
            rects.push(Rect {
                x,
                y,
                side: placed.page.side_cells(),
                kind: kind as u32,
                slot: placed.slot,
                stack_slot,
                alpha: placed.alpha,
            });
            shows_pages |=
                (!matches!(kind, Kind::Ground) || view.near_alpha < 1.0) && placed.page.area().touches(view.visible);
        };
        selection.overview.iter().for_each(|page| add(Kind::Overview, page, 0));
        if view.near_alpha == 0.0 {
            selection.chunks.iter().for_each(|chunk| add(Kind::Colors, chunk, 0));
        }
        let (mut near_chunks, mut stack_jobs, mut grid_size) = (Vec::new(), Vec::new(), [0; 2]);
        if view.near_alpha > 0.0 {
            let (first, last) = (view.near_grid.first.chunk(), view.near_grid.last.chunk());
            let across = last.x - first.x + 1;
            grid_size = view.near_grid.size();
            near_chunks = vec![NearChunk { slot: NO_SLOT, alpha: 0.0 }; (across * (last.y - first.y + 1)) as usize];
            for placed in &selection.chunks {
                let (chunk, alpha) = (placed.page.first.chunk(), placed.alpha * view.near_alpha);
                let is_near = placed.page.area().touches(view.near_grid);
                let slot = if is_near { stacks.slot(placed, &mut stack_jobs) } else { 0 };
                add(Kind::Ground, placed, slot);
                if is_near {
                    near_chunks[((chunk.y - first.y) * across + chunk.x - first.x) as usize] =
                        NearChunk { slot: placed.slot, alpha };
                }
            }
        }

        let Sampling { cell_texels, pixel_art, mip_blend } = sampling;
        let texels = f64::from(cell_texels);
        // The level holds still while sprites fade out, which is when a frame has the most to draw.
        let exact = ((texels / view.zoom.max(view.near_zoom)).log2() + MIP_BIAS).clamp(0.0, texels.log2());
        let mip_level = exact.floor() + ((exact.fract() - 0.5) / mip_blend + 0.5).clamp(0.0, 1.0);
        let frame = Frame {
            steps: (view.screen_from_cells * view.zoom).to_cols_array().map(|pixels| pixels as f32),
            screen: view.size.map(|pixels| pixels as f32),
            anchor_pixels: view.anchor_pixels,
            anchor: [view.anchor.x, view.anchor.y],
            grid_first: from_anchor(view.near_grid.first),
            grid_size,
            zoom: view.zoom as f32,
            seconds: seconds.rem_euclid(ANIMATION_PERIOD_SECONDS) as f32,
            rect_count: rects.len() as u32,
            mip_level: mip_level as f32,
            near_alpha: view.near_alpha,
            actor_frame: NO_SLOT,
            actor_feet: [0.0; 2],
            inset: (0.5 * mip_level.ceil().exp2() / texels) as f32,
            sharpness: if pixel_art { (view.zoom / texels).max(1.0) as f32 } else { 1.0 },
        };
        Self { frame, rects, near_chunks, stack_jobs, shows_pages }
    }
}

/// Cells between a page's nodes: two texels, but no closer than the fields' own.
fn node_step(level: u32) -> i32 {
    (2 << level).max(NODE_STEP as i32)
}

/// The longest side of a page's lattice window.
pub(super) const MOST_WINDOW_SIDE: usize = Lattice::side(CHUNK_SIDE as u32 + 4, 1) as usize;

/// The most nodes along a page's side: one for every two texels, and one beyond each edge.
pub(super) const MOST_NODES: usize = CHUNK_SIDE as usize / 2 + 3;

impl PaintJob {
    pub fn new(placed: &Placed, world: &World, map_overlays: Option<&MapOverlays>, lattice: &mut Lattice) -> Self {
        let (page, step) = (placed.page, node_step(placed.page.level));
        // One node beyond each edge, for slopes. Far out, the lattice thins to one point for each node.
        let span_cells = (page.side_cells() + 2 * step) as u32;
        let window = lattice.cover(
            &world.settings().fields,
            page.first.offset(-step, -step),
            span_cells,
            LATTICE_SHIFT.max(page.level + 1),
        );
        // Past the world's edge, a chunk stands in for its neighbour.
        let neighbours = page
            .first
            .chunk()
            .neighbourhood()
            .map(|chunk| world.chunk(chunk).map_or(placed.slot, |resident| resident.slot()));
        let map_overlay = map_overlays
            .and_then(|map_overlays| map_overlays.draw(world.settings(), page))
            .map_or(NO_SLOT, |map_overlay| lattice.attach(&map_overlay));
        let (fields, first) = (&world.settings().fields, page.first.offset(-step, -step));
        let touches = fields
            .coat
            .reaches(first, span_cells as i32)
            .then(|| fields.coat.touches(fields.count(), first, step, span_cells as i32 / step + 1));
        let touches = touches.map_or(NO_SLOT, |touches| lattice.attach(&touches));
        Self {
            x: page.first.x,
            y: page.first.y,
            level: page.level,
            slot: placed.slot,
            window,
            neighbours,
            map_overlay,
            touches,
        }
    }
}
