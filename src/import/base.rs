//! Judges the tiles of a Wang set by their pixels, to find the ground that lies beneath its empty or transparent places.

use std::cmp::Reverse;

use image::{GenericImageView, Rgba};

use super::tiled::{File, Labels, Placed};
use super::wang_layer::{Layer, side};
use crate::grid::Grid;

/// Where nothing in the tileset says what lies beneath.
pub(super) const NEUTRAL: [u8; 3] = [0x5b, 0x6e, 0x80];
/// A tile continues a set's blank edges if its pixels lie this near to their colour, on average.
const NEAR_ENOUGH: f64 = 36.0;
/// The mean opacity of sides that are drawn on some ground.
pub(super) const OPAQUE_ENOUGH: f64 = 230.0;
const MOST_CANDIDATES: u32 = 8192;

pub(super) enum Base {
    /// Each with its weight, and the likeliest first.
    Tiles(Vec<(Placed, f64)>),
    Color([u8; 3]),
}

impl Base {
    pub fn tile(tile: Placed) -> Self {
        Self::Tiles(vec![(tile, 1.0)])
    }

    /// From a premultiplied one.
    pub fn color(color: [f64; 4]) -> Self {
        Self::Color([0, 1, 2].map(|channel| (color[channel] * 255.0 / color[3]).round() as u8))
    }
}

/// Premultiplied samples of the middle of a tile's cell, or of one of its sides.
pub(super) fn samples(file: &File, shape: Grid, tile: Placed, at_side: Option<usize>) -> Vec<[f64; 4]> {
    let tileset = &file.tilesets[tile.tileset];
    let Some((picture, [x, y, ..])) = tileset.still(tile.id) else { return Vec::new() };
    let [left, top, width, height] = file.extent(tile, shape);
    let steps = || (0..8).map(|step| (f64::from(step) + 0.5) / 8.0);
    let points: Vec<_> = match at_side {
        Some(side) => steps().map(|along| [[along, 0.02], [0.98, along], [along, 0.98], [0.02, along]][side]).collect(),
        None => steps().flat_map(|y| steps().map(move |x| [x, y])).collect(),
    };
    let sample = |point| {
        let [across, down] = shape.to_pixels(point).map(|pixels| pixels.floor() as i32);
        let (across, down) = ((across - left) as u32, (down - top) as u32);
        let is_inside = across < width as u32 && down < height as u32 && picture.pixels.in_bounds(x + across, y + down);
        let Rgba([r, g, b, a]) = if is_inside { picture.pixels[(x + across, y + down)] } else { Rgba([0; 4]) };
        let is_key =
            picture.color_key.as_ref().is_some_and(|key| key.eq_ignore_ascii_case(&format!("#{r:02x}{g:02x}{b:02x}")));
        if is_key { [0.0; 4] } else { [r, g, b, a].map(f64::from) }
    };
    points.into_iter().map(sample).collect()
}

pub(super) fn mean(samples: &[[f64; 4]]) -> [f64; 4] {
    std::array::from_fn(|channel| {
        samples.iter().map(|sample| sample[channel]).sum::<f64>() / samples.len().max(1) as f64
    })
}

/// Whether a colour's own tile is blue.
pub(super) fn is_watery(file: &File, shape: Grid, layer: &Layer, color: u8) -> bool {
    let tile = layer.full_tile(color).and_then(|at| layer.tiles[at].placed);
    tile.map(|tile| mean(&samples(file, shape, tile, None))).is_some_and(|[r, g, b, _]| b > 1.5 * r && b + 10.0 > g)
}

/// Whether a colour's own tile shows nothing.
pub(super) fn is_transparent(file: &File, shape: Grid, layer: &Layer, color: u8) -> bool {
    let tile = layer.full_tile(color).map(|at| layer.tiles[at].placed);
    tile.is_some_and(|tile| tile.is_none_or(|tile| mean(&samples(file, shape, tile, None))[3] == 0.0))
}

pub(super) fn unflipped(layer: &Layer) -> impl Iterator<Item = (Placed, Labels)> {
    layer
        .tiles
        .iter()
        .filter_map(|tile| Some((tile.placed?, tile.labels)))
        .filter(|(tile, _)| !tile.flips.contains(&true))
}

/// The tiles of a layer's tileset.
pub(super) fn candidates(file: &File, layer: &Layer) -> impl Iterator<Item = Placed> {
    let ids = 0..file.tilesets[layer.tileset].count().min(MOST_CANDIDATES);
    ids.map(|id| Placed { tileset: layer.tileset, id, flips: [false; 3], is_turned: false })
}

/// The mean of the pixels along the sides that have these labels, if any have.
pub(super) fn side_color(file: &File, shape: Grid, layer: &Layer, wanted: [u8; 3]) -> Option<[f64; 4]> {
    let sides = unflipped(layer)
        .flat_map(|(tile, labels)| (0..4).filter(move |&at| side(labels, at) == wanted).map(move |at| (tile, at)));
    let all: Vec<_> = sides.flat_map(|(tile, at)| samples(file, shape, tile, Some(at))).collect();
    (!all.is_empty()).then(|| mean(&all))
}

/// Whether a layer's unpainted sides are transparent, or look like `ground`.
pub(super) fn can_lie_on(file: &File, shape: Grid, layer: &Layer, ground: Placed) -> bool {
    side_color(file, shape, layer, [0; 3])
        .is_none_or(|edge| edge[3] < OPAQUE_ENOUGH || nearest(file, shape, edge, [ground].into_iter()).is_some())
}

/// The tile outside a layer's set that looks most like the sides that have only this colour.
pub(super) fn unmarked_tile(file: &File, shape: Grid, layer: &Layer, color: u8) -> Option<u32> {
    let edge = side_color(file, shape, layer, side(layer.only(color), 0))?;
    let is_unmarked = |tile: &Placed| {
        layer.set.tiles.iter().all(|own| own.id != tile.id) && file.tilesets[tile.tileset].cut(tile.id).is_some()
    };
    nearest(file, shape, edge, candidates(file, layer).filter(is_unmarked)).map(|tile| tile.id)
}

/// Whether a layer hides whatever is beneath it.
pub(super) fn needs_none(file: &File, shape: Grid, layer: &Layer) -> bool {
    layer.full_tile(0).is_none()
        && (shape.is_isometric() || unflipped(layer).all(|(tile, _)| is_opaque(file, shape, tile)))
}

pub(super) fn is_opaque(file: &File, shape: Grid, tile: Placed) -> bool {
    mean(&samples(file, shape, tile, None))[3] == 255.0
}

/// Each set's full tiles: land first, from the colour that most tiles have down. A colour that is drawn over the
/// empty tile of `layer` is no ground for it.
pub(super) fn grounds<'a>(
    file: &File,
    shape: Grid,
    layer: &'a Layer<'a>,
    others: &'a [Layer<'a>],
) -> impl Iterator<Item = Placed> {
    others.iter().chain([layer]).filter(|set| set.has_corners).flat_map(move |set| {
        let with = |color: u8| {
            set.tiles.iter().map(|tile| set.colors_of(tile.labels)).filter(move |colors| colors.contains(&color))
        };
        let is_overlay = |color| std::ptr::eq(set, layer) && with(color).any(|colors| colors.contains(&0));
        let mut colors: Vec<_> = (1..set.colors.len() as u8).filter(|&color| !is_overlay(color)).collect();
        colors.sort_by_cached_key(|&color| (is_watery(file, shape, set, color), Reverse(with(color).count())));
        colors.into_iter().filter_map(|color| set.tiles[set.full_tile(color)?].placed)
    })
}

/// The tile whose pixels lie nearest to `color`, if any is near enough.
pub(super) fn nearest(
    file: &File,
    shape: Grid,
    color: [f64; 4],
    tiles: impl Iterator<Item = Placed>,
) -> Option<Placed> {
    let apart = |sample: &[f64; 4]| {
        sample.iter().zip(color).map(|(own, wanted)| (own - wanted) * (own - wanted)).sum::<f64>().sqrt()
    };
    let distance = |tile: Placed| {
        let own = samples(file, shape, tile, None);
        own.iter().map(apart).sum::<f64>() / own.len().max(1) as f64
    };
    let near = tiles.map(|tile| (tile, distance(tile))).filter(|&(_, distance)| distance < NEAR_ENOUGH);
    near.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(tile, _)| tile)
}
