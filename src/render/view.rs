//! Works out what a camera has on screen, and how much of each level of detail shows.

use glam::{DMat2, DVec2};

use super::Camera;
use crate::grid::{CHUNK_SIDE, Cell, ChunkRect};

/// The most chunks that are drawn with sprites, margins included, is the square of this.
pub(super) const STACKS_ACROSS: u32 = 24;
pub(super) const MAX_NEAR_CHUNKS: usize = (STACKS_ACROSS * STACKS_ACROSS) as usize;
/// Screens with more pixels than this get coarser levels sooner, so that the pools keep their size.
const USUAL_PIXELS: f64 = 1920.0 * 1080.0;
/// Sprites fade in between these zooms.
const NEAR_ZOOMS: [f64; 2] = [4.8, 5.8];
/// Chunks fade in over the overview between these. Further out a cell is smaller than a pixel, and would shimmer.
const CHUNK_ZOOMS: [f64; 2] = [1.0, 1.5];
/// Chunks load from this share of the zoom at which they appear.
const PRELOAD_ZOOM: f64 = 0.9;
/// The share of the chunk pool that the screen may fill. The rest is for loading ahead.
const POOL_SHARE: f64 = 0.6;
/// The overview's texels are from this to twice this many pixels.
const SMALLEST_TEXEL_PIXELS: f64 = 0.8;
/// The part of a doubling of zoom over which the overview's finest level fades in.
const LEVEL_FADE: f64 = 0.3;

/// A rectangle of cells that may reach past the world's edge.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Area {
    pub first: Cell,
    pub last: Cell,
}

impl Area {
    pub fn grown(self, [dx, dy]: [i32; 2]) -> Self {
        Self { first: self.first.offset(-dx, -dy), last: self.last.offset(dx, dy) }
    }

    pub fn size(self) -> [u32; 2] {
        [self.last.x - self.first.x + 1, self.last.y - self.first.y + 1].map(|cells| cells as u32)
    }

    pub fn chunks(self) -> ChunkRect {
        ChunkRect { first: self.first.chunk(), last: self.last.chunk() }
    }

    pub fn touches(self, other: Self) -> bool {
        self.first.x <= other.last.x
            && other.first.x <= self.last.x
            && self.first.y <= other.last.y
            && other.first.y <= self.last.y
    }
}

/// How much of the picture each level of detail makes, in percent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detail {
    /// Ground art and sprites.
    pub tiles: u8,
    /// A colour for each cell.
    pub colors: u8,
    /// The map that needs nothing solved.
    pub overview: u8,
    /// The overview's finest texels are 2 to this many cells wide.
    pub overview_level: u32,
}

pub(super) struct View {
    pub size: [u32; 2],
    pub zoom: f64,
    /// Shaders get positions relative to this cell, so 32-bit floats are exact anywhere.
    pub anchor: Cell,
    /// Where the anchor's corner is on screen.
    pub anchor_pixels: [f32; 2],
    pub screen_from_cells: DMat2,
    pub visible: Area,
    /// The cells whose tiles can show on screen, widened to whole chunks along x.
    pub near_grid: Area,
    /// The opacity of sprites over cell colours, and of chunks over the overview.
    pub near_alpha: f32,
    pub chunk_alpha: f32,
    /// The zoom at which sprites start to fade out.
    pub near_zoom: f64,
    pub streams: bool,
    /// The overview's finest level, whose texels are 2 to this many cells, and its opacity.
    pub level: u32,
    pub level_alpha: f32,
}

fn fade(value: f64, [from, to]: [f64; 2]) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    (t * t * (3.0 - 2.0 * t)) as f32
}

impl View {
    pub fn new(camera: &Camera, size: [u32; 2], sprite_reach: [u32; 2], pool_chunks: usize) -> Self {
        let (zoom, pixels) = (camera.zoom(), DVec2::new(size[0].into(), size[1].into()));
        // The view moves by whole pixels, so art is sampled the same way in every frame of a flight.
        let corner_pixels = (camera.screen_from_cells * DVec2::from(camera.centre()) * zoom - pixels / 2.0).round();
        let cell = |point: DVec2| Cell::new(point.x.floor() as i32, point.y.floor() as i32);
        let anchor = camera.centre_cell();
        // The screen's middle, and half of the box around it, as if cells were square.
        let cells_from_screen = camera.screen_from_cells.inverse();
        let middle = cells_from_screen * (corner_pixels + pixels / 2.0);
        let half = cells_from_screen.abs() * (pixels / 2.0 - 0.25);
        let visible = Area { first: cell((middle - half) / zoom), last: cell((middle + half) / zoom) };
        let mut near_grid = visible.grown(sprite_reach.map(|cells| cells as i32 + 1));
        (near_grid.first.x, near_grid.last.x) = (near_grid.first.x & -CHUNK_SIDE, near_grid.last.x | (CHUNK_SIDE - 1));

        // Thin screens count as a little fatter, since their margins do not shrink.
        let area = (2.0 * half + 128.5).element_product();
        let coarseness = (area / (USUAL_PIXELS * 1.2)).sqrt().max(1.0);
        let pool_zoom = (area / (pool_chunks as f64 * POOL_SHARE)).sqrt() / f64::from(CHUNK_SIDE);
        let chunk_zoom = zoom / coarseness.max(pool_zoom);
        let fits = near_grid.chunks().size().map(u64::from).iter().product::<u64>() <= MAX_NEAR_CHUNKS as u64;
        let exact_level = (SMALLEST_TEXEL_PIXELS * coarseness / zoom).log2();
        let level = exact_level.ceil().max(0.0);
        Self {
            size,
            zoom,
            anchor,
            screen_from_cells: camera.screen_from_cells,
            anchor_pixels: (camera.screen_from_cells * DVec2::new(anchor.x.into(), anchor.y.into()) * zoom
                - corner_pixels)
                .as_vec2()
                .into(),
            visible,
            near_grid,
            near_alpha: if fits { fade(zoom / coarseness, NEAR_ZOOMS) } else { 0.0 },
            near_zoom: NEAR_ZOOMS[1] * coarseness,
            chunk_alpha: fade(chunk_zoom, CHUNK_ZOOMS),
            streams: chunk_zoom >= CHUNK_ZOOMS[0] * PRELOAD_ZOOM,
            level: level as u32,
            level_alpha: fade(level - exact_level, [0.0, LEVEL_FADE]),
        }
    }

    pub fn detail(&self) -> Detail {
        let [tiles, chunks] =
            [self.near_alpha * self.chunk_alpha, self.chunk_alpha].map(|share| (share * 100.0).round() as u8);
        Detail { tiles, colors: chunks - tiles, overview: 100 - chunks, overview_level: self.level }
    }

    /// The cells to keep resident on each side of the anchor: the screen, its neighbours, and a margin to load ahead in.
    pub fn stream_reach(&self) -> [u32; 2] {
        self.visible.size().map(|cells| cells / 2 + 2 * CHUNK_SIDE as u32)
    }
}
