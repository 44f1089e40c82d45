//! Keeps the heights of pages on the device. A page's *relief* has a corner for each of its texels.
//!
//! The world's executor works them out. For a chunk, the device then adds the terraces of its tiles.

use std::sync::Arc;

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::super::pages::Page;
use crate::executor::{Pending, Workers};
use crate::gpu::Gpu;
use crate::grid::CHUNK_SIDE;
use crate::land::{LEVELS_SIDE, Land, STEPS};

pub(super) const RELIEFS_ACROSS: u32 = 64;
pub(super) const RELIEF_SLOTS: usize = (RELIEFS_ACROSS * RELIEFS_ACROSS) as usize;
const CORNERS_ACROSS: u32 = CHUNK_SIDE as u32 + 1;
/// The texture of slopes holds depths of water within this many cells either way.
pub(super) const DEEPEST_SLOPE: f32 = 16.0;
/// The pages in one piece of work: on a thread of its own, and where it holds up the frame.
const THREAD_PAGES: usize = 24;
const INLINE_PAGES: usize = 3;

struct Relief {
    page: Page,
    /// As `Corner` in `shaders/render3d/common.wgsl`.
    corners: Vec<[u32; 2]>,
    slopes: Vec<u32>,
    heights: [f32; 2],
}

impl Relief {
    fn new(land: &Land, page: Page) -> Self {
        let step = 1 << page.level;
        let (levels, terraces) = match page.level {
            0 => (land.chunk(page.first.chunk()), vec![0; LEVELS_SIDE * LEVELS_SIDE]),
            _ => {
                let levels = land.levels(page.first, step);
                let terraces = land.likely_terraces(page.first, step, &levels);
                (Arc::new(levels), terraces)
            }
        };
        let cells = |steps: i32| steps as f32 / STEPS as f32;
        let terrace = |[x, y]: [i32; 2]| terraces[(y + 1) as usize * LEVELS_SIDE + (x + 1) as usize];
        let top = |corner: [i32; 2]| cells(levels.level(corner) + terrace(corner).max(0));
        let (mut corners, mut slopes, mut heights) = (Vec::new(), Vec::new(), [f32::MAX, f32::MIN]);
        for [x, y] in (0..=CHUNK_SIDE).flat_map(|y| (0..=CHUNK_SIDE).map(move |x| [x, y])) {
            let (level, sunk, own) = (cells(levels.level([x, y])), levels.sunk([x, y]), terrace([x, y]));
            corners.push([level.to_bits(), u32::from(own as u16) | (sunk as u32) << 16]);
            heights = [heights[0].min(level - cells(sunk)), heights[1].max(level)];

            let rises = [top([x + 1, y]) - top([x - 1, y]), top([x, y + 1]) - top([x, y - 1])];
            let normal = land.settings.rules.shape.ground_normal(rises.map(|rise| rise / (2 * step) as f32));
            let water = land.terraces.water;
            // High ground counts as barely dry, or a shore would shift with the steepness of its land.
            let depth = cells(water - own.min(0) + if own < water { sunk } else { 0 }) / DEEPEST_SLOPE;
            let bits = [normal.x, normal.z, depth.abs().min(1.0).sqrt().copysign(depth)]
                .map(|own| (own * 511.5 + 512.0) as u32);
            slopes.push(bits[0] | bits[1] << 10 | bits[2] << 20);
        }
        // As it turns into its parent, it strays from its own heights.
        let [below, above] = land.terraces.range.map(cells);
        let slack = 1.0 + (heights[1] - heights[0]) / 4.0;
        Self { page, corners, slopes, heights: [heights[0] + below - slack, heights[1] + above + slack] }
    }
}

/// A relief in its slot.
#[derive(Clone, Copy)]
pub(super) struct Stored {
    pub slot: u32,
    /// The lowest and the highest that its land lies.
    pub heights: [f32; 2],
    /// That of the land that it is of.
    pub edition: u64,
    /// When it began to be drawn.
    pub since_seconds: Option<f64>,
    frame: u64,
}

struct Work {
    pages: Vec<Page>,
    edition: u64,
    result: Pending<Vec<Relief>>,
}

pub(super) struct Reliefs {
    pub corners: wgpu::Buffer,
    pub slopes: wgpu::TextureView,
    stored: LruCache<Page, Stored, FxBuildHasher>,
    works: Vec<Work>,
    land: Option<Arc<Land>>,
    /// It rises when the land is painted.
    pub edition: u64,
    frame: u64,
}

impl Reliefs {
    pub fn new(gpu: &Gpu) -> Self {
        let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
        let side = RELIEFS_ACROSS * CORNERS_ACROSS;
        let slopes = gpu.texture("slopes", [side, side, 1], wgpu::TextureFormat::Rgb10a2Unorm, usage);
        Self {
            corners: gpu.storage("reliefs", side.pow(2) as usize * size_of::<[u32; 2]>()),
            slopes: slopes.create_view(&Default::default()),
            stored: LruCache::unbounded_with_hasher(FxBuildHasher),
            works: Vec::new(),
            land: None,
            edition: 0,
            frame: 0,
        }
    }

    /// Other settings drop every relief. After mere painting, each is drawn until it has been worked out again.
    pub fn begin_frame(&mut self, land: &Arc<Land>) {
        self.frame += 1;
        let Some(before) = self.land.replace(land.clone()).filter(|before| !Arc::ptr_eq(before, land)) else { return };
        self.edition += 1;
        if !before.settings.is_akin_to(&land.settings) {
            self.stored.clear();
            self.works.clear();
        }
    }

    /// This frame keeps it.
    pub fn keep(&mut self, page: Page) -> Option<&mut Stored> {
        let stored = self.stored.get_mut(&page)?;
        stored.frame = self.frame;
        Some(stored)
    }

    pub fn has(&self, page: Page) -> bool {
        self.stored.contains(&page)
    }

    /// Starts on the first of some pages, or with `all` on every one. Those that are current or under way are left out.
    pub fn request(&mut self, workers: &Workers, pages: impl Iterator<Item = Page>, all: bool) {
        let Some(land) = &self.land else { return };
        let is_wanted = |page: &Page| {
            self.stored.peek(page).is_none_or(|own| own.edition != self.edition)
                && !self.works.iter().any(|work| work.pages.contains(page))
        };
        let each = if matches!(workers, Workers::Pool(_)) { THREAD_PAGES } else { INLINE_PAGES };
        // The solver has these threads too.
        let idle = if all { workers.threads() } else { workers.threads().div_ceil(2).saturating_sub(self.works.len()) };
        let wanted = Vec::from_iter(pages.filter(is_wanted).take(if all { usize::MAX } else { idle * each }));
        for first in 0..idle.min(wanted.len()) {
            let pages = Vec::from_iter(wanted[first..].iter().copied().step_by(idle));
            let (land, own) = (land.clone(), pages.clone());
            let result = workers.spawn(move || own.into_iter().map(|page| Relief::new(&land, page)).collect());
            self.works.push(Work { pages, edition: self.edition, result });
        }
    }

    /// Works one out on the caller's thread.
    pub fn add_now(&mut self, gpu: &Gpu, page: Page) {
        if let Some(land) = self.land.clone() {
            self.store(gpu, &Relief::new(&land, page), self.edition);
        }
    }

    /// Uploads those that have been worked out, and returns their pages.
    pub fn collect(&mut self, gpu: &Gpu, wait: bool) -> Result<Vec<Page>, crate::solve::SolveError> {
        let mut pages = Vec::new();
        for mut work in std::mem::take(&mut self.works) {
            let Some(reliefs) = work.result.take(wait)? else {
                self.works.push(work);
                continue;
            };
            for relief in &reliefs {
                self.store(gpu, relief, work.edition);
            }
            pages.extend(work.pages);
        }
        Ok(pages)
    }

    /// It is dropped if the last frame used every slot.
    fn store(&mut self, gpu: &Gpu, relief: &Relief, edition: u64) {
        let known = self.stored.peek(&relief.page).copied();
        let Some(slot) = known.map(|own| own.slot).or_else(|| self.free_slot()) else { return };
        let since_seconds = known.and_then(|own| own.since_seconds);
        self.stored
            .put(relief.page, Stored { slot, heights: relief.heights, edition, since_seconds, frame: self.frame });
        gpu.write(&self.corners, slot as usize * size_of_val(&relief.corners[..]), &relief.corners);
        let [x, y] = [slot % RELIEFS_ACROSS, slot / RELIEFS_ACROSS].map(|count| count * CORNERS_ACROSS);
        gpu.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..self.slopes.texture().as_image_copy()
            },
            bytemuck::cast_slice(&relief.slopes),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * CORNERS_ACROSS), rows_per_image: None },
            wgpu::Extent3d { width: CORNERS_ACROSS, height: CORNERS_ACROSS, depth_or_array_layers: 1 },
        );
    }

    fn free_slot(&mut self) -> Option<u32> {
        if self.stored.len() < RELIEF_SLOTS {
            return Some(self.stored.len() as u32);
        }
        self.stored.peek_lru().filter(|(_, oldest)| oldest.frame + 1 < self.frame)?;
        self.stored.pop_lru().map(|(_, oldest)| oldest.slot)
    }
}
