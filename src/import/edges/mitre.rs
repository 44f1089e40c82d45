//! Composes the corners that a patch of 3×3 tiles lacks, so that its outline can go any way.
//!
//! Two side tiles are cut along the diagonal and joined, as the corner of a picture frame is.

use std::collections::{BTreeMap, BTreeSet};

use image::{GenericImageView, RgbaImage};

use super::marks::{Marks, on_corners};
use crate::import::draft::Picture;
use crate::import::tiled::{TileInfo, Tileset};
use crate::import::tree::Document;
use crate::pack::PackError;

/// A tile to compose.
struct Mitre {
    corners: [u8; 4],
    /// The corner that differs, clockwise from the top right.
    notch: usize,
    /// The tiles whose border runs across, and down.
    sides: [u32; 2],
}

pub(in crate::import) fn add_missing_corners(
    document: &Document,
    tileset: &mut Tileset,
    marks: &mut Marks,
) -> Result<(), PackError> {
    let mitres = missing(marks);
    let Some((source, _)) = mitres.first().and_then(|first| tileset.still(first.sides[0])) else { return Ok(()) };
    let [width, height] = tileset.shape.pixels;
    let pixel = |x: u32, y: u32| {
        let (Mitre { notch, sides, .. }, x) = (&mitres[(x / width) as usize], x % width);
        let across = if [0, 1].contains(notch) { width - 1 - x } else { x };
        let down = if [1, 2].contains(notch) { height - 1 - y } else { y };
        let (picture, [left, top, ..]) = tileset.still(sides[usize::from(across * height > down * width)])?;
        picture.pixels.in_bounds(left + x, top + y).then(|| picture.pixels[(left + x, top + y)])
    };
    let pixels = RgbaImage::from_fn(width * mitres.len() as u32, height, |x, y| pixel(x, y).unwrap_or([0; 4].into()));
    let picture = Picture { color_key: source.color_key.clone(), ..Picture::composed(document, pixels)? };
    let first_id = tileset.count();
    for (index, mitre) in (0..).zip(&mitres) {
        let like_side = tileset.tiles.get(&mitre.sides[0]).cloned().unwrap_or_default();
        let picture = Some((picture.clone(), [index * width, 0, width, height]));
        tileset.tiles.insert(first_id + index, TileInfo { picture, animation: Vec::new(), ..like_side });
        marks.tiles.push((first_id + index, on_corners(mitre.corners)));
    }
    Ok(())
}

fn missing(marks: &Marks) -> Vec<Mitre> {
    let is_of_corners = marks.tiles.iter().all(|(_, labels)| labels.iter().step_by(2).all(|&edge| edge == 0));
    let tiles = marks.tiles.iter().filter(|_| is_of_corners);
    let ids = BTreeMap::from_iter(tiles.map(|(id, labels)| ([1, 3, 5, 7].map(|at| labels[at]), *id)));
    let pairs = BTreeSet::from_iter(ids.keys().flat_map(|own| own.map(|a| own.map(|b| [a, b]))).flatten());
    let mitre = |[outer, inner]: [u8; 2], notch: usize| {
        let with = |other: usize| std::array::from_fn(|at| if at == notch || at == other { outer } else { inner });
        let sides = [*ids.get(&with(3 - notch))?, *ids.get(&with(notch ^ 1))?];
        (!ids.contains_key(&with(notch))).then(|| Mitre { corners: with(notch), notch, sides })
    };
    pairs.into_iter().flat_map(|pair| (0..4).filter_map(move |notch| mitre(pair, notch))).collect()
}
