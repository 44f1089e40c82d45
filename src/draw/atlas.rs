//! Makes a sprite of each variant of a pack's tiles.

use std::fmt;

use image::RgbaImage;
use indexmap::IndexSet;

use super::packing::{AtlasFrame, AtlasPage, pack};
use crate::art::Art;
use crate::compile::Rules;
use crate::pack::PackError;
use crate::world::World;

/// One variant of a tile, with all its frames. They are of one size.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Sprite {
    /// Its tile, as `LAYER/TILE`. Variants share it.
    pub name: String,
    /// They show in turn, for ever. There is at least one.
    pub frames: Vec<AtlasFrame>,
}

impl Sprite {
    /// The frame that shows at a time.
    pub fn frame_at(&self, seconds: f64) -> AtlasFrame {
        let passed = ((seconds * 1000.0) as u64).checked_div(self.frames[0].ms.into()).unwrap_or(0);
        self.frames[(passed % self.frames.len() as u64) as usize]
    }
}

/// The pictures of a pack in one theme, for an engine that draws the world itself.
///
/// One atlas serves every world of that pack, whatever its seed, preset and edits. Each picture is cut to what shows,
/// is stored once, and has a border of one pixel that repeats its edge.
///
/// ```
/// use tileloom::{Atlas, Cell, Pack, World};
///
/// # #[cfg(not(feature = "svg"))] fn main() {}
/// # #[cfg(feature = "svg")]
/// # fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let mut world = World::builder(Pack::builtin("dungeon")?.compile()?).build()?;
/// let atlas = Atlas::new(&world)?; // Upload `atlas.pages()` once.
/// world.add_focus(Cell::new(0, 0), 8);
/// world.settle()?;
/// for chunk in world.chunks() {
///     let [left, top] = atlas.pixel_of(chunk.chunk().origin());
///     for item in atlas.draw_chunk(chunk) {
///         let frame = atlas.sprites()[item.sprite as usize].frame_at(0.0);
///         let place = [left + f64::from(item.x), top + f64::from(item.y)];
///         // Draw `frame.rect` of `frame.page` at `place`.
///     }
/// }
/// # Ok(())
/// # }
/// ```
pub struct Atlas {
    pub(super) rules: Rules,
    /// Without its pictures.
    pub(super) art: Art,
    /// For each variant that shows anything: its sprite, and its place from the top left of its cell's box.
    pub(super) variants: Vec<Option<(u32, [i32; 2])>>,
    pages: Vec<AtlasPage>,
    sprites: Vec<Sprite>,
}

impl Atlas {
    /// Loads the art of a world's present theme.
    pub fn new(world: &World) -> Result<Self, PackError> {
        Self::loader(world)()
    }

    /// Like [`new`](Self::new), but leaves the work to a function that needs no world, so another thread can do it.
    pub fn loader(world: &World) -> impl FnOnce() -> Result<Self, PackError> + Send + use<> {
        let (rules, theme) = (world.rules().clone(), world.themes.chosen.clone());
        move || Art::load(&rules, &theme).map(|art| Self::from_art(&rules, art))
    }

    fn from_art(shared: &Rules, art: Art) -> Self {
        let rules = shared.compiled();
        let mut variants = vec![None; art.variants.len()];
        let (mut pictures, mut sprites) = (IndexSet::new(), Vec::new());
        for (index, tile) in art.tiles.iter().enumerate() {
            let id = index % rules.tiles.len();
            let layer = &rules.layers[rules.layer_of(id)];
            for variant in tile.variants.clone() {
                if variants[variant].is_some() {
                    continue;
                }
                let (frames, place) = art.trimmed(&art.variants[variant], art.theme.ambient);
                if frames[0].is_empty() {
                    continue;
                }
                variants[variant] = Some((sprites.len() as u32, place));
                let frames = Vec::from_iter(frames.into_iter().map(|frame: RgbaImage| pictures.insert_full(frame).0));
                sprites.push((
                    format!("{}/{}", layer.name, rules.tiles[id].name),
                    frames,
                    art.variants[variant].frame_ms(),
                ));
            }
        }
        let art = art.without_pictures();
        let (pages, places) = pack(&Vec::from_iter(pictures));
        let sprite = |(name, frames, ms): (String, Vec<usize>, u32)| Sprite {
            name,
            frames: frames.into_iter().map(|picture| AtlasFrame { ms, ..places[picture] }).collect(),
        };
        Self { rules: shared.clone(), art, variants, pages, sprites: sprites.into_iter().map(sprite).collect() }
    }

    /// Its images. None is larger than 2,048 pixels a side, unless one picture is.
    pub fn pages(&self) -> &[AtlasPage] {
        &self.pages
    }

    /// What [`DrawItem::sprite`](crate::DrawItem::sprite) counts in.
    pub fn sprites(&self) -> &[Sprite] {
        &self.sprites
    }

    /// The width and height of a cell's box, in pixels.
    pub fn cell_size(&self) -> [u32; 2] {
        self.art.shape.pixels
    }

    /// Whether its pixels should stay sharp as they grow.
    pub fn is_pixel_art(&self) -> bool {
        self.art.appearance.pixel_art
    }
}

impl fmt::Debug for Atlas {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter
            .debug_struct("Atlas")
            .field("pack", &self.rules.id())
            .field("pages", &self.pages)
            .finish_non_exhaustive()
    }
}
