//! Gives each tile the sprites and meshes of the manifest's entry that it was expanded from.

use super::piece::{self, Piece};
use super::sprite::{self, Paint, Sprite};
use crate::grid::{Grid, Half};
use crate::pack::Problems;
use crate::pack::manifest::{LayerSpec, TileSpec};
use crate::rules::{Compiled, Entry, Layer, Tile, TileId};

#[derive(Debug, Default)]
pub(crate) struct TileAppearance {
    /// Of a prop of many cells, only the bottom left tile has any.
    pub sprites: Vec<Sprite>,
    /// The terrain that shows through a border tile.
    pub underlay: Option<TileId>,
    /// A border tile's column in a sheet.
    pub corner_mask: Option<u32>,
    /// `None` if it has no key `mesh`, so that its sprite shows in 3D.
    pub pieces: Option<Vec<Piece>>,
    /// How far its meshes turn clockwise with it, in degrees.
    pub degrees: u32,
    /// What a border tile's mesh has in place of the `*` in its name.
    pub shape: Option<&'static str>,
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
        stand_up(&mut own, spec, tile, layer.half, rules.shape, problems);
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

/// Gives a tile its meshes, and their turn.
fn stand_up(own: &mut TileAppearance, spec: &LayerSpec, tile: &Tile, half: Half, grid: Grid, problems: &mut Problems) {
    let step = 360 / grid.sides(half).len() as u32;
    // A triangle is authored as one that points up.
    let upside_down = if half == Half::Down { 180 } else { 0 };
    let (mesh, lod, degrees) = match tile.entry {
        Entry::Terrain(terrain) => (&spec.terrains[terrain].mesh, &spec.terrains[terrain].lod, upside_down),
        Entry::Border { terrain, border, mask, .. } => {
            let (shape, turns) = border_shape(mask, half);
            let border = &spec.terrains[terrain].borders[border];
            own.shape = Some(shape);
            (&border.mesh, &border.lod, upside_down + turns * step)
        }
        Entry::Tile { tile, rotation } => {
            let tile = &spec.tiles[tile];
            let degrees = if tile.points.is_none() { upside_down } else { 0 };
            (&tile.mesh, &tile.lod, degrees + rotation.unwrap_or(0) as u32 * step)
        }
    };
    own.pieces = piece::read(mesh.as_ref(), lod.as_ref(), problems);
    own.pieces.iter_mut().filter(|_| tile.is_part).for_each(Vec::clear);
    own.degrees = degrees;
}

/// The shape that has these corners, and how often it is turned clockwise for that.
fn border_shape(mask: u32, half: Half) -> (&'static str, u32) {
    // Each shape's masks, unturned and then after each turn.
    let shapes: &[(_, &[u32])] = match half {
        Half::Whole => &[
            ("corner_out", &[1, 2, 8, 4]),
            ("side", &[3, 10, 12, 5]),
            ("corner_in", &[7, 11, 14, 13]),
            ("diagonal", &[9, 6]),
        ],
        _ => &[("corner_out", &[1, 2, 4]), ("side", &[6, 5, 3])],
    };
    let found = |&(shape, masks): &(_, &[u32])| Some((shape, masks.iter().position(|&own| own == mask)? as u32));
    shapes.iter().find_map(found).unwrap_or((shapes[0].0, 0))
}
