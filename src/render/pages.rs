//! Decides which pages a frame draws, and which it paints first.
//!
//! A *page* is 32×32 texels of the map texture. Overview pages form a quadtree whose level 0 has a
//! texel for each cell, and every resident chunk has a page too. A page is drawn only where finer
//! ones do not yet hide it, and the coarsest level is always painted at once, so there are no holes.

use lru::LruCache;
use rustc_hash::FxBuildHasher;

use super::view::{Area, View};
use crate::grid::{CHUNK_SIDE, Cell, Chunk};
use crate::world::World;

/// Enough for all levels of the largest view.
pub(super) const OVERVIEW_SLOTS: usize = 6400;
/// Levels from the finest that is drawn up to the one that always covers the screen.
const COVER_LEVELS: u32 = 3;
const FADE_SECONDS: f64 = 0.25;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Page {
    pub level: u32,
    pub first: Cell,
}

impl Page {
    pub fn side_cells(self) -> i32 {
        CHUNK_SIDE << self.level
    }

    pub fn area(self) -> Area {
        Area { first: self.first, last: self.first.offset(self.side_cells() - 1, self.side_cells() - 1) }
    }

    pub fn children(self) -> [Self; 4] {
        let half = self.side_cells() / 2;
        [(0, 0), (half, 0), (0, half), (half, half)]
            .map(|(dx, dy)| Self { level: self.level - 1, first: self.first.offset(dx, dy) })
    }

    /// The pages of one level that touch an area.
    pub fn over(area: Area, level: u32) -> impl Iterator<Item = Self> {
        let side = CHUNK_SIDE << level;
        let steps = move |first: i32, last: i32| ((first & -side)..=last).step_by(side as usize);
        steps(area.first.y, area.last.y)
            .flat_map(move |y| steps(area.first.x, area.last.x).map(move |x| Self { level, first: Cell::new(x, y) }))
    }
}

/// A page in its slot of the map texture. A chunk's slot is the one that it has in the world's pool.
#[derive(Clone, Copy, Debug)]
pub(super) struct Placed {
    pub page: Page,
    pub slot: u32,
    pub alpha: f32,
}

/// What one frame does with pages.
#[derive(Default)]
pub(super) struct Selection {
    /// Coarsest first.
    pub overview: Vec<Placed>,
    pub chunks: Vec<Placed>,
    pub overview_to_paint: Vec<Placed>,
    pub chunks_to_paint: Vec<Placed>,
    /// Whether anything had to wait for a later frame's budget.
    pub unfinished: bool,
}

struct Painted {
    slot: u32,
    at_seconds: f64,
    frame: u64,
    /// Whether the world's painting has changed since. It is drawn until it is painted again.
    is_outdated: bool,
}

#[derive(Clone, Copy)]
struct PaintedChunk {
    chunk: Chunk,
    at_seconds: f64,
    /// The latest among it and its neighbours.
    revision: u64,
}

pub(super) struct Pages {
    overview: LruCache<Page, Painted, FxBuildHasher>,
    /// For each slot of the world's pool, what was painted there.
    chunks: Vec<Option<PaintedChunk>>,
    frame: u64,
}

/// The time, and how much may be painted.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    pub seconds: f64,
    pub fades: bool,
    pub most_paints: usize,
}

impl Pace {
    /// What is painted now starts to fade in now, or long ago.
    pub fn birth(&self) -> f64 {
        if self.fades { self.seconds } else { f64::NEG_INFINITY }
    }

    pub fn alpha(&self, since_seconds: f64) -> f32 {
        // A clock that was set back must not hide what is already there.
        let age = self.seconds - since_seconds;
        if self.fades && age >= 0.0 { (age / FADE_SECONDS).min(1.0) as f32 } else { 1.0 }
    }
}

impl Pages {
    pub fn new(pool_chunks: usize) -> Self {
        Self { overview: LruCache::unbounded_with_hasher(FxBuildHasher), chunks: vec![None; pool_chunks], frame: 0 }
    }

    pub fn outdate_overview(&mut self) {
        self.overview.iter_mut().for_each(|(_, painted)| painted.is_outdated = true);
    }

    pub fn select(&mut self, view: &View, world: &World, pace: Pace) -> Selection {
        self.begin_frame();
        let remoteness = |page: &Page| {
            let middle = page.first.offset(page.side_cells() / 2, page.side_cells() / 2);
            i64::from(middle.x - view.anchor.x).pow(2) + i64::from(middle.y - view.anchor.y).pow(2)
        };
        let mut selection = Selection::default();
        // Chunks off screen are painted and offered too. Culling is the GPU's job.
        let [dx, dy] = view.stream_reach().map(|cells| cells as i32);
        let streamed = Area { first: view.anchor, last: view.anchor }.grown([dx, dy]);
        let resident = |page: Page| Some(Placed { page, slot: world.chunk(page.first.chunk())?.slot(), alpha: 0.0 });
        let mut chunks: Vec<_> =
            view.streams.then(|| Page::over(streamed, 0).filter_map(resident)).into_iter().flatten().collect();
        let mut unpainted: Vec<_> = chunks.iter().copied().filter(|chunk| self.wants_paint(world, chunk)).collect();
        unpainted.sort_by_key(|chunk| remoteness(&chunk.page));
        selection.unfinished = unpainted.len() > pace.most_paints;
        unpainted.truncate(pace.most_paints);
        // In the first frame there is nothing to fade from.
        let birth = if self.frame == 1 { f64::NEG_INFINITY } else { pace.birth() };
        for chunk in &unpainted {
            self.claim_chunk(world, chunk, birth);
        }
        chunks
            .iter_mut()
            .for_each(|chunk| chunk.alpha = self.chunk_alpha(chunk, pace).unwrap_or(0.0) * view.chunk_alpha);
        chunks.retain(|chunk| chunk.alpha > 0.0);
        (selection.chunks, selection.chunks_to_paint) = (chunks, unpainted);

        let around = view.visible.grown([CHUNK_SIDE << view.level; 2]);
        let mut walk = Walk { pages: self, view, world, pace, around, drawn: Vec::new(), missing: Vec::new() };
        for page in Page::over(around, view.level + COVER_LEVELS) {
            walk.descend(page);
        }
        let Walk { drawn, mut missing, .. } = walk;
        selection.overview = drawn;
        missing.sort_by_key(|page| (std::cmp::Reverse(page.level), remoteness(page)));
        for page in missing {
            let is_cover = page.level == view.level + COVER_LEVELS;
            if !is_cover && selection.overview_to_paint.len() + selection.chunks_to_paint.len() / 2 >= pace.most_paints
            {
                selection.unfinished = true;
                break;
            }
            let (is_new, at_seconds) =
                (!self.overview.contains(&page), if is_cover { f64::NEG_INFINITY } else { birth });
            let Some(slot) = self.claim_overview(page, at_seconds) else { break };
            let placed = Placed { page, slot, alpha: overview_alpha(view, page, pace, at_seconds) };
            selection.overview_to_paint.push(placed);
            selection.overview.extend(is_new.then_some(placed));
        }
        selection.overview.retain(|placed| placed.alpha > 0.0);
        selection.overview.sort_by_key(|placed| std::cmp::Reverse(placed.page.level));
        selection
    }

    pub fn begin_frame(&mut self) {
        self.frame += 1;
    }

    /// The slot of an overview page that has been painted, and whether that should be done again. This frame keeps it.
    pub fn keep_overview(&mut self, page: Page) -> Option<(u32, bool)> {
        let painted = self.overview.get_mut(&page)?;
        painted.frame = self.frame;
        Some((painted.slot, painted.is_outdated))
    }

    /// The slot in which this frame is to paint an overview page, unless it uses them all.
    pub fn claim_overview(&mut self, page: Page, at_seconds: f64) -> Option<u32> {
        if let Some(painted) = self.overview.get_mut(&page) {
            painted.is_outdated = false;
            return Some(painted.slot);
        }
        let slot = self.free_slot()?;
        self.overview.put(page, Painted { slot, at_seconds, frame: self.frame, is_outdated: false });
        Some(slot)
    }

    /// Whether a resident chunk's page is missing or outdated, and can be painted.
    pub fn wants_paint(&self, world: &World, chunk: &Placed) -> bool {
        self.painted(chunk).is_none_or(|own| own.revision != revision(world, chunk.page))
            && is_surrounded(world, chunk.page)
    }

    /// Notes that this frame is to paint it.
    pub fn claim_chunk(&mut self, world: &World, chunk: &Placed, birth: f64) {
        let at_seconds = self.painted(chunk).map_or(birth, |own| own.at_seconds);
        self.chunks[chunk.slot as usize] =
            Some(PaintedChunk { chunk: chunk.page.first.chunk(), at_seconds, revision: revision(world, chunk.page) });
    }

    pub fn is_painted(&self, chunk: &Placed) -> bool {
        self.painted(chunk).is_some()
    }

    /// `None` if the slot's page shows something else.
    fn painted(&self, chunk: &Placed) -> Option<PaintedChunk> {
        self.chunks[chunk.slot as usize].filter(|own| own.chunk == chunk.page.first.chunk())
    }

    fn chunk_alpha(&self, chunk: &Placed, pace: Pace) -> Option<f32> {
        self.painted(chunk).map(|own| pace.alpha(own.at_seconds))
    }

    fn free_slot(&mut self) -> Option<u32> {
        if self.overview.len() < OVERVIEW_SLOTS {
            return Some((self.chunks.len() + self.overview.len()) as u32);
        }
        self.overview.peek_lru().filter(|(_, oldest)| oldest.frame != self.frame)?;
        self.overview.pop_lru().map(|(_, oldest)| oldest.slot)
    }
}

/// A chunk's page shows its neighbours' edges and overhanging sprites, so it waits for them.
fn is_surrounded(world: &World, page: Page) -> bool {
    let is_outside = |Cell { x, y }| Cell::checked(x.into(), y.into()).is_err();
    page.first
        .chunk()
        .neighbourhood()
        .into_iter()
        .all(|chunk| world.chunk(chunk).is_some() || is_outside(chunk.origin()))
}

fn revision(world: &World, page: Page) -> u64 {
    let around = page.first.chunk().neighbourhood().into_iter().take_while(|_| world.edition() > 0);
    around.filter_map(|chunk| Some(world.chunk(chunk)?.revision())).max().unwrap_or(0)
}

fn overview_alpha(view: &View, page: Page, pace: Pace, since_seconds: f64) -> f32 {
    match page.level - view.level {
        0 => pace.alpha(since_seconds) * view.level_alpha,
        COVER_LEVELS => 1.0,
        _ => pace.alpha(since_seconds),
    }
}

struct Walk<'a> {
    pages: &'a mut Pages,
    view: &'a View,
    world: &'a World,
    pace: Pace,
    around: Area,
    drawn: Vec<Placed>,
    missing: Vec<Page>,
}

impl Walk<'_> {
    /// Returns whether the page's area is now opaque, both on screen and in the margin around it.
    fn descend(&mut self, page: Page) -> [bool; 2] {
        if !page.area().touches(self.around) {
            return [true; 2];
        }
        let hidden = if page.level > self.view.level {
            page.children()
                .map(|child| self.descend(child))
                .into_iter()
                .fold([true; 2], |all, one| [all[0] & one[0], all[1] & one[1]])
        } else {
            let covered = self.chunk_covers(page);
            [covered || !page.area().touches(self.view.visible), covered]
        };
        if hidden[1] || (page.level == self.view.level && self.view.level_alpha == 0.0) {
            return hidden;
        }
        let Some(painted) = self.pages.overview.get_mut(&page) else {
            self.missing.push(page);
            return hidden;
        };
        painted.frame = self.pages.frame;
        self.missing.extend(painted.is_outdated.then_some(page));
        let alpha = overview_alpha(self.view, page, self.pace, painted.at_seconds);
        if !hidden[0] {
            self.drawn.push(Placed { page, slot: painted.slot, alpha });
        }
        hidden.map(|hidden| hidden || alpha >= 1.0)
    }

    fn chunk_covers(&self, page: Page) -> bool {
        let resident = self.world.chunk(page.first.chunk()).filter(|_| page.level == 0 && self.view.chunk_alpha >= 1.0);
        resident
            .and_then(|resident| self.pages.chunk_alpha(&Placed { page, slot: resident.slot(), alpha: 0.0 }, self.pace))
            == Some(1.0)
    }
}
