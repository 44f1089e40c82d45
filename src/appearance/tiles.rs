//! Gives each tile the sprites of the manifest's entry that it was expanded from.

use super::sprite::{self, Paint, Sprite};
use crate::grid::Half;
use crate::pack::Problems;
use crate::pack::manifest::{LayerSpec, TileSpec};
use crate::rules::{Compiled, Entry, Layer, TileId};

#[derive(Debug, Default)]
pub(crate) struct TileAppearance {
    /// Of a prop of many cells, only the bottom left tile has any.
    pub sprites: Vec<Sprite>,
    /// The terrain that shows through a border tile.
    pub underlay: Option<TileId>,
    /// A border tile's column in a sheet.
    pub corner_mask: Option<u32>,
}

/// One for each tile of a layer.
pub(super) fn read(spec: &LayerSpec, layer: &Layer, rules: &Compiled, problems: &mut Problems) -> Vec<TileAppearance> {
    let mut all: Vec<TileAppearance> = Vec::new();
    for tile in &rules.tiles[layer.tiles.clone()] {
        let mut own = TileAppearance::default();
        match tile.entry {
            _ if tile.is_part => {}
            Entry::Terrain(terrain) => own.sprites = sprite::read(spec.terrains[terrain].sprite.as_ref(), problems),
            // Terrains come first, so their positions are also those of their tiles.
            Entry::Border { terrain, border, outer, mask } => {
                own.sprites = sprite::read(spec.terrains[terrain].borders[border].sheet.as_ref(), problems);
                if own.sprites.is_empty() {
                    // Without a sheet, a terrain's colour is cut to the corners.
                    let is_color = |sprite: &&Sprite| matches!(sprite.cuts[0].paint, Paint::Color(_));
                    own.sprites.extend(all[terrain].sprites.iter().filter(is_color).cloned());
                }
                own.underlay = (!all[outer].sprites.is_empty()).then_some(TileId((layer.tiles.start + outer) as u16));
                own.corner_mask = Some(mask + 8 * u32::from(layer.half == Half::Down));
            }
            Entry::Tile { tile, rotation } => own.sprites = turned(&spec.tiles[tile], rotation, layer.half, problems),
        }
        all.push(own);
    }
    all
}

/// A rotation's own sprites, or else the tile's, turned with it.
fn turned(spec: &TileSpec, rotation: Option<usize>, half: Half, problems: &mut Problems) -> Vec<Sprite> {
    // A triangle is authored as one that points up.
    let mut turns = if half == Half::Down && spec.points.is_none() { 3 } else { 0 };
    let mut sprites = sprite::read(spec.sprite.as_ref(), problems);
    if let (Some(rotations), Some(index)) = (&spec.rotations, rotation) {
        match &rotations.get_ref()[index].sprite {
            Some(own) => sprites = sprite::read(Some(own), problems),
            None => turns += index as u32 * if half == Half::Whole { 1 } else { 2 },
        }
    }
    for sprite in &mut sprites {
        sprite.turns = turns;
    }
    sprites
}
