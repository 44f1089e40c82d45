//! Chooses the Wang sets that go together, when the user names none.

use super::plan::Level;
use super::{meaning, overlay, repair};
use crate::grid::Grid;
use crate::import::base;
use crate::import::draft::Names;
use crate::import::tiled::File;
use crate::import::wang::Found;

const MOST_SETS: usize = 4;

/// A ground and the sets that can lie over it, from the bottom up. `None` if `richest` is none of them,
/// unless it is for the insides of houses.
pub(super) fn around<'a>(file: &File, shape: Grid, all: &[Found<'a>], richest: Found<'a>) -> Option<Vec<Found<'a>>> {
    let size = |found: &Found| file.tilesets[found.tileset].shape.pixels;
    let mut sets = Vec::from_iter(all.iter().copied().filter(|found| size(found) == size(&richest)));
    sets.sort_by_cached_key(|found| std::cmp::Reverse(found.set.richness()));
    let layers = Vec::from_iter(sets.into_iter().filter_map(|found| {
        let mut layer = repair::layer(file, shape, found, String::new(), &mut Vec::new()).ok()?;
        overlay::split(file, shape, &mut layer, &mut Names::default());
        Some((found, overlay::blank(file, shape, &layer).is_some(), layer))
    }));
    let (ground, _, layer) = layers.iter().find(|(_, is_overlay, layer)| !is_overlay && layer.has_corners)?;
    let level = Level::new(file, shape, layer.clone(), false, true);
    let tile = layer.tiles[layer.full_tile(level.root?)?].placed?;
    let is_outdoors = level.meanings.iter().any(|own| own.is_outdoors);

    let (mut stack, mut is_richest_indoors) = (vec![*ground], false);
    for (found, _, layer) in layers.iter().filter(|(_, is_overlay, _)| *is_overlay) {
        // Two sets that mark mostly the same tiles are two ways to paint one thing.
        let repeats = |other: &Found| {
            let shared = found.set.tiles.iter().filter(|tile| other.set.tiles.iter().any(|own| own.id == tile.id));
            other.tileset == found.tileset && 2 * shared.count() > found.set.tiles.len()
        };
        if is_outdoors && meaning::of_colors(file, shape, layer, false).iter().any(|own| own.is_indoors) {
            is_richest_indoors |= *found == richest;
        } else if stack.len() < MOST_SETS && !stack.iter().any(repeats) && base::can_lie_on(file, shape, layer, tile) {
            stack.push(*found);
        }
    }
    (is_richest_indoors || stack.contains(&richest)).then_some(stack)
}
