//! Chooses the base: what shows where the lowest Wang set is empty or transparent.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::meaning::{self, Meaning};
use super::surround;
use crate::grid::Grid;
use crate::import::base::{self, Base, NEUTRAL};
use crate::import::edges::swatch::{Swatch, WHOLE};
use crate::import::edges::{self, ground, marks};
use crate::import::tiled::{File, Placed};
use crate::import::wang_layer::Layer;

/// A tile is the ground that a set is drawn on only if its middle and its whole lie this near to that.
const SAME_GROUND: f64 = 24.0;
/// The looks of the plain tiles that a set may lie on, the likeliest first.
const GROUNDS: [&str; 4] = ["grass", "water", "sand", "dirt"];

/// `None` if the layer hides whatever is beneath it. `others` are the Wang sets that are not in use.
pub(super) fn choose(file: &File, shape: Grid, layer: &Layer, meanings: &[Meaning], others: &[Layer]) -> Option<Base> {
    if base::needs_none(file, shape, layer) {
        return None;
    }
    let is_opaque = |tile: &Placed| base::is_opaque(file, shape, *tile);
    let mut grounds = base::grounds(file, shape, layer, others).filter(is_opaque);
    let tile = match surround::color(file, shape, layer) {
        None => {
            // Where every set is drawn on nothing, the others are as likely to be further seasons as to be ground.
            let are_all_alike = others.iter().all(|other| other.full_tile(0).is_some());
            let is_grass = own_looks(file, layer, meanings).contains(&"grass");
            let sea = (are_all_alike && is_grass).then(|| sea(file, shape, layer, meanings)).flatten();
            let tile = sea.or_else(|| grounds.next()).or_else(|| unmarked_ground(file, shape, layer, meanings));
            tile.ok_or(Base::Color(NEUTRAL))
        }
        Some(color) => {
            let is_plain = |tile: &Placed| is_all(&base::samples(file, shape, *tile, None), color);
            let any = base::candidates(file, layer).filter(is_opaque).filter(is_plain);
            let tile = base::nearest(file, shape, color, grounds.filter(is_plain));
            tile.or_else(|| base::nearest(file, shape, color, any)).ok_or(Base::color(color))
        }
    };
    Some(tile.map_or_else(|color| color, |tile| with_variants(file, tile, others.iter().chain([layer]))))
}

/// Whether the 8×8 samples of a tile show just this colour, and no islet on it.
fn is_all(samples: &[[f64; 4]], color: [f64; 4]) -> bool {
    let middle = Vec::from_iter(samples.chunks(8).skip(2).take(4).flat_map(|row| &row[2..6]).copied());
    [samples, &middle].into_iter().all(|own| {
        let mean = base::mean(own);
        (0..3).all(|channel| (mean[channel] - color[channel]).abs() < SAME_GROUND)
    })
}

/// With the other plain tiles of its colour. None of those is solid, since it would block where it is hidden too.
fn with_variants<'a>(file: &File, tile: Placed, mut sets: impl Iterator<Item = &'a Layer<'a>>) -> Base {
    let own = sets.find_map(|set| Some((set, set.tiles.iter().find(|own| own.placed == Some(tile))?)));
    let Some((set, own)) = own.filter(|(set, own)| set.colors_of(own.labels).len() == 1 && own.weight > 0.0) else {
        return Base::tile(tile);
    };
    let alike = set.tiles.iter().filter(|other| other.labels == own.labels && other.weight > 0.0);
    let variants = alike.filter_map(|other| Some((other.placed?, other.weight)));
    let variants = variants.filter(|&(other, _)| other != tile && !file.is_solid(other, toml::Table::new()));
    Base::Tiles([(tile, own.weight)].into_iter().chain(variants).collect())
}

/// What a plain tile shows, by the name of its image or else by its pixels.
fn look(file: &File, tileset: usize, swatch: &Swatch) -> &'static str {
    let tileset = &file.tilesets[tileset];
    let own_image = tileset.tiles.get(&swatch.id).and_then(|tile| tile.picture.as_ref());
    let name = own_image.and_then(|(picture, _)| picture.path.file_stem()).unwrap_or_default();
    if meaning::is_water(&name.to_string_lossy()) { "water" } else { marks::name_of(swatch.mean(WHOLE)) }
}

/// The best opaque plain tile outside a set that has one of these looks.
fn unmarked(file: &File, shape: Grid, layer: &Layer, looks: &[&str]) -> Option<Placed> {
    let tileset = &file.tilesets[layer.tileset];
    let is_unmarked = |tile: &Placed| layer.set.tiles.iter().all(|own| own.id != tile.id);
    let tiles = base::candidates(file, layer).filter(|tile| !shape.is_isometric() && is_unmarked(tile));
    let plain = tiles.filter_map(|tile| {
        let swatch =
            edges::swatch_of(tileset, tile.id).filter(|own| own.mean(WHOLE)[3] == 255 && ground::is_plain(own))?;
        let rank = looks.iter().position(|&wanted| wanted == look(file, layer.tileset, &swatch))?;
        Some(((rank, Reverse(tileset.frames(tile.id).len() > 1), swatch.unevenness() / 8), tile))
    });
    plain.min_by_key(|&(rank, _)| rank).map(|(_, tile)| tile)
}

/// Those of a set's colours that are ground.
fn own_looks(file: &File, layer: &Layer, meanings: &[Meaning]) -> Vec<&'static str> {
    let look = |color: u8| {
        let tile = layer.tiles[layer.full_tile(color)?].placed?;
        let mean = edges::swatch_of(&file.tilesets[tile.tileset], tile.id)?.mean(WHOLE);
        Some(marks::name_of(mean))
    };
    let grounds = (1..layer.colors.len() as u8).filter(|&color| !meanings[usize::from(color)].stands_on_land);
    grounds.filter_map(look).collect()
}

/// A plain tile that is unlike all the colours of a set for outdoors.
fn unmarked_ground(file: &File, shape: Grid, layer: &Layer, meanings: &[Meaning]) -> Option<Placed> {
    if meanings.iter().any(|own| own.is_indoors || own.is_floor || own.is_platform) {
        return None;
    }
    let own = own_looks(file, layer, meanings);
    let looks = Vec::from_iter(GROUNDS.into_iter().filter(|look| !own.contains(look)));
    unmarked(file, shape, layer, &looks)
}

/// The water tile that goes with a set of land on nothing, if the set has no water of its own.
pub(super) fn sea(file: &File, shape: Grid, layer: &Layer, meanings: &[Meaning]) -> Option<Placed> {
    let in_use = BTreeSet::from_iter(layer.tiles.iter().flat_map(|tile| layer.colors_of(tile.labels)));
    let mut waters = in_use.into_iter().filter(|&color| color != 0 && meanings[usize::from(color)].is_water);
    let Some(color) = waters.next() else { return unmarked(file, shape, layer, &["water"]) };
    let mut own = layer.tiles.iter().filter(|tile| layer.colors_of(tile.labels).contains(&color));
    let is_alone = waters.next().is_none() && own.all(|tile| tile.labels == layer.only(color));
    layer.tiles[layer.full_tile(color)?].placed.filter(|_| is_alone)
}
