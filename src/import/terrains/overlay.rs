//! Sorts the colours of Wang sets into ground and overlays.

use std::collections::BTreeSet;

use crate::grid::Grid;
use crate::import::base;
use crate::import::draft::Names;
use crate::import::tiled::File;
use crate::import::wang_layer::Layer;

/// The colour that shows nothing, if the layer has one with others that border on it.
pub(super) fn blank(file: &File, shape: Grid, layer: &Layer) -> Option<u8> {
    (0..layer.colors.len() as u8)
        .find(|&color| base::is_transparent(file, shape, layer, color) && family(layer, color).len() > 1)
}

/// A colour, and all that tiles lead to from it.
fn family(layer: &Layer, color: u8) -> BTreeSet<u8> {
    let mixes: BTreeSet<_> = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)).collect();
    let mut family = BTreeSet::from([color]);
    while let Some(mix) = mixes.iter().find(|mix| !mix.is_disjoint(&family) && !mix.is_subset(&family)) {
        family.extend(mix);
    }
    family
}

/// Takes the colours that lie on a blank one out of a layer that also has ground, and gives them a layer of their own.
pub(super) fn split<'a>(file: &File, shape: Grid, layer: &mut Layer<'a>, names: &mut Names) -> Option<Layer<'a>> {
    let family = family(layer, blank(file, shape, layer).filter(|_| layer.has_corners)?);
    let (above, ground): (Vec<_>, Vec<_>) =
        layer.tiles.iter().cloned().partition(|tile| layer.colors_of(tile.labels).is_subset(&family));
    if ground.iter().all(|tile| layer.colors_of(tile.labels).len() == 1) {
        return None;
    }
    layer.tiles = ground;
    Some(Layer { name: names.unique(&format!("{}_overlay", layer.name)), tiles: above, ..layer.clone() })
}

/// Leaves a layer just its `land`, as islands in a sea. Returns the other colours as a layer to lie on those, if there are any.
pub(super) fn split_from_land<'a>(layer: &mut Layer<'a>, land: u8, names: &mut Names) -> Option<Layer<'a>> {
    let colors = Vec::from_iter(layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)));
    let with = |test: &dyn Fn(&BTreeSet<u8>) -> bool| {
        Vec::from_iter(layer.tiles.iter().zip(&colors).filter(|(_, own)| test(own)).map(|(tile, _)| tile.clone()))
    };
    let coast = BTreeSet::from([0, land]);
    let (ground, above) = (with(&|own| own.is_subset(&coast)), with(&|own| !own.contains(&land)));
    let has_shapes = above.iter().any(|tile| layer.colors_of(tile.labels).len() > 1);
    let above = has_shapes.then(|| Layer {
        name: names.unique(&format!("{}_overlay", layer.name)),
        tiles: above,
        ..layer.clone()
    });
    (layer.tiles, layer.lies_in_sea) = (ground, true);
    above
}
