//! Fills in what the author of a Wang set left unpainted.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::grid::{Form, Grid};
use crate::import::base;
use crate::import::edges::{swatch, swatch_of};
use crate::import::tiled::{File, Labels, WangTile};
use crate::import::wang::Found;
use crate::import::wang_layer::{Layer, painted_tiles, side};
use crate::pack::{PackError, Problem};

/// The set as a layer, with its midpoints, corners and plain tiles filled in.
pub(super) fn layer<'a>(
    file: &File,
    shape: Grid,
    Found { tileset, set }: Found<'a>,
    name: String,
    notes: &mut Vec<Problem>,
) -> Result<Layer<'a>, PackError> {
    let mut tiles = painted_tiles(&file.tilesets[tileset], set, notes)?;
    let as_painted = Layer::of_tiles(file, tileset, set, name, &tiles);
    if !as_painted.has_corners {
        add_corners(&mut tiles);
    } else if as_painted.has_edges {
        add_midpoints(&mut tiles);
    } else if shape.form == Form::Square {
        clear_bare_corners(file, shape, &as_painted, &mut tiles);
    }
    let mut layer = Layer::of_tiles(file, tileset, set, as_painted.name, &tiles);
    if layer.has_corners {
        let lacking = (1..layer.colors.len() as u8).filter(|&color| layer.full_tile(color).is_none());
        tiles.extend(lacking.filter_map(|color| {
            let id = base::unmarked_tile(file, shape, &layer, color)?;
            Some(WangTile { id, flips: [false; 3], labels: layer.only(color), place: set.place.clone() })
        }));
        layer = Layer::of_tiles(file, tileset, set, layer.name, &tiles);
    }
    // A colour whose own tiles all have a probability of 0 could not fill a region.
    for color in 0..layer.colors.len() as u8 {
        if let Some(full) = layer.full_tile(color).filter(|&at| layer.has_corners && layer.tiles[at].weight == 0.0) {
            layer.tiles[full].weight = 1.0;
        }
    }
    Ok(layer)
}

/// Where a tile shows nothing, its corner is sometimes painted with the colour that the author lays beneath it.
/// Such a corner is unpainted, if that colour is opaque elsewhere and the set has unpainted corners.
fn clear_bare_corners(file: &File, shape: Grid, layer: &Layer, tiles: &mut [WangTile]) {
    const CORNERS: [usize; 4] = [1, 3, 5, 7];
    if layer.full_tile(0).is_none() {
        return;
    }
    let is_opaque = |color: u8| {
        layer
            .full_tile(color)
            .and_then(|at| layer.tiles[at].placed)
            .is_some_and(|own| base::is_opaque(file, shape, own))
    };
    for tile in tiles.iter_mut().filter(|tile| tile.flips == [false; 3]) {
        let colors = CORNERS.map(|at| tile.labels[at]);
        if colors.contains(&0) || colors == [colors[0]; 4] {
            continue;
        }
        let Some(look) = swatch_of(&file.tilesets[layer.tileset], tile.id) else { continue };
        for (corner, at) in CORNERS.into_iter().enumerate() {
            if look.mean(swatch::corner(corner, 3))[3] == 0 && is_opaque(colors[corner]) {
                tile.labels[at] = 0;
            }
        }
    }
}

/// A side's axis and the colours of its ends, the same for both tiles that share it.
pub(super) fn seam(labels: Labels, at: usize) -> (usize, [u8; 2]) {
    let [start, _, end] = side(labels, at);
    (at % 2, if at < 2 { [start, end] } else { [end, start] })
}

/// The commonest colour in the middle of each [`seam`], among those that count.
pub(super) fn usual_midpoints(
    tiles: impl Iterator<Item = Labels>,
    counts: impl Fn(u8) -> bool,
) -> BTreeMap<(usize, [u8; 2]), u8> {
    let mut tally = BTreeMap::<_, usize>::new();
    for labels in tiles {
        for at in (0..4).filter(|at| counts(labels[2 * at])) {
            *tally.entry((seam(labels, at), labels[2 * at])).or_default() += 1;
        }
    }
    let mut tally = Vec::from_iter(tally);
    tally.sort_by_key(|&((_, color), count)| (count, Reverse(color)));
    // Of several for one seam, the last stays.
    let mut usual = BTreeMap::new();
    usual.extend(tally.into_iter().map(|(key, _)| key));
    usual
}

/// An unpainted edge between two painted corners takes the colour that other tiles have there. Between corners of one
/// colour it stays, if the set has empty corners: it is then a gap.
fn add_midpoints(tiles: &mut [WangTile]) {
    let usual = usual_midpoints(tiles.iter().map(|tile| tile.labels), |color| color != 0);
    let has_gaps = tiles.iter().any(|tile| tile.labels[1..].iter().step_by(2).any(|&color| color == 0));
    for tile in tiles {
        for at in 0..4 {
            let own @ (_, [start, end]) = seam(tile.labels, at);
            if tile.labels[2 * at] != 0 || start == 0 || end == 0 {
                continue;
            }
            if start != end {
                tile.labels[2 * at] = usual.get(&own).copied().unwrap_or(start.min(end));
            } else if !has_gaps {
                tile.labels[2 * at] = start;
            }
        }
    }
}

/// An edge set with bends and forks on nothing, but with no straight line and no end, is a patch of 3×3 tiles. Each
/// corner between two edges of its colour has that colour too.
fn add_corners(tiles: &mut [WangTile]) {
    let open = |tile: &WangTile| [0, 2, 4, 6].map(|at| tile.labels[at] != 0);
    let with_sides =
        |count: usize| tiles.iter().map(open).filter(move |own| own.iter().filter(|&&is| is).count() == count);
    let is_patch = with_sides(1).count() == 0
        && with_sides(2).all(|own| own[0] != own[2])
        && (2..=4).all(|count| with_sides(count).count() > 0);
    for labels in tiles.iter_mut().filter(|_| is_patch).map(|tile| &mut tile.labels) {
        for corner in [1, 3, 5, 7] {
            if labels[corner - 1] == labels[(corner + 1) % 8] {
                labels[corner] = labels[corner - 1];
            }
        }
    }
}
