//! Chooses the tiles that a route or the edge of a level is made of.

use super::path::fits;
use super::{Compiled, Path, Preset, beyond, tiles_named};
use crate::route::{Route, RouteKind};

/// Parts of names that tell what a tile is, the surest first.
const RIVER_WORDS: [&str; 5] = ["river", "stream", "water", "sea", "ocean"];
const ROAD_WORDS: [&str; 6] = ["road", "path", "street", "track", "trail", "dirt"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Surface {
    /// Whatever the pack's own roads or rivers lay.
    Landmark,
    Path(Path),
    Fill(Fill),
}

/// One tile that covers an area.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fill {
    /// Each with its layer: that tile, or that of each triangle, and then the empty tiles of the layers above.
    pub tiles: Vec<(usize, usize)>,
}

impl Fill {
    pub fn named(rules: &Compiled, name: &str) -> Result<Self, String> {
        let mut tiles = tiles_named(&rules.layers, &rules.tiles, name)?;
        let repeats = |&(layer, tile): &(usize, usize)| {
            let other = tiles.iter().find(|(own, _)| *own == beyond(&rules.layers, layer));
            let mut sides = rules.shape.sides(rules.layers[layer].half).enumerate();
            rules.class_of(tile).is_some()
                && other
                    .is_some_and(|&(_, other)| sides.all(|side| fits(&rules.tiles[tile], side, &rules.tiles[other])))
        };
        if !tiles.iter().all(repeats) {
            return Err(format!("`{name}` cannot stand beside itself, so it covers no area; name a terrain"));
        }
        if !tiles.iter().all(|&(layer, tile)| is_joined(rules, layer, tile)) {
            return Err(format!(
                "no tiles lead from the rest of its layer to `{name}`; `tileloom check` lists what is missing"
            ));
        }
        let (top, below) = (tiles[tiles.len() - 1].0, &rules.tiles[tiles[0].1]);
        for (index, layer) in rules.layers.iter().enumerate().skip(top + 1) {
            let first = &rules.tiles[layer.tiles.start];
            let may_stand =
                first.sockets.down.is_empty() || first.sockets.down.iter().any(|need| below.sockets.up.contains(need));
            if first.is_empty && may_stand && rules.class_of(layer.tiles.start).is_some() {
                tiles.push((index, layer.tiles.start));
            }
        }
        Ok(Self { tiles })
    }
}

/// Whether some chain of neighbours leads from the background to a tile.
fn is_joined(rules: &Compiled, layer: usize, tile: usize) -> bool {
    let slices = rules.components.iter().flat_map(|own| own.slices.iter().enumerate().map(move |slice| (own, slice)));
    let Some((component, (index, slice))) = slices.into_iter().find(|(_, (_, slice))| slice.layer == layer) else {
        return true;
    };
    let backgrounds = rules.presets.iter().flat_map(|preset| rules.components.iter().zip(&preset.backgrounds));
    let named =
        backgrounds.filter(|(own, _)| std::ptr::eq(*own, component)).filter_map(|(_, background)| background.as_ref());
    let mut next: Vec<_> = named
        .chain([&component.strategy.background])
        .map(|own| slice.bits.start + usize::from(own.classes[index]))
        .collect();
    let mut reached = vec![false; component.bits()];
    while let Some(bit) = next.pop() {
        if !std::mem::replace(&mut reached[bit], true) {
            for row in
                component.outward.iter().chain(&component.inward).map(|channel| &channel.rows[bit * component.words..])
            {
                next.extend(
                    (0..component.bits()).filter(|&other| !reached[other] && row[other / 32] >> (other % 32) & 1 != 0),
                );
            }
        }
    }
    let is_free = component
        .outward
        .iter()
        .all(|channel| channel.untouched[slice.bits.start / 32] >> (slice.bits.start % 32) & 1 != 0);
    is_free || rules.class_of(tile).is_some_and(|class| reached[slice.bits.start + class])
}

impl Surface {
    /// What a route lays under one preset, or why it lays nothing.
    pub fn of(route: &Route, rules: &Compiled, preset: &Preset) -> Result<Self, String> {
        route.flaw().map_or(Ok(()), Err)?;
        if !rules.fixes_tiles() {
            return Err("generator 1 has no routes; start a new world".to_owned());
        }
        let has_own = match route.kind {
            RouteKind::Road => rules.landmarks.roads.is_some(),
            RouteKind::River => rules.landmarks.rivers.is_some(),
        };
        match &route.tile {
            Some(name) => {
                let prefix = name.trim_end_matches('*');
                let is_named =
                    |layer: &str, tile: &str| tile.starts_with(prefix) || format!("{layer}/{tile}").starts_with(prefix);
                Self::path(rules, is_named).map_or_else(|| Fill::named(rules, name).map(Self::Fill), Ok)
            }
            None if has_own && !preset.is_plain => Ok(Self::Landmark),
            None => Self::by_name(rules, route.kind).ok_or_else(|| {
                format!(
                    "the pack has no {}s, and no tile is called like one; name the terrain or the tiles to lay",
                    route.kind
                )
            }),
        }
    }

    /// `is_named` is asked with the names of a layer and a tile.
    fn path(rules: &Compiled, is_named: impl Fn(&str, &str) -> bool) -> Option<Self> {
        rules.layers.iter().enumerate().find_map(|(index, layer)| {
            let listed: Vec<_> =
                layer.tiles.clone().filter(|&tile| is_named(&layer.name, &rules.tiles[tile].name)).collect();
            Path::new(rules.shape, &rules.layers, index, &rules.tiles, &listed).map(Self::Path)
        })
    }

    fn by_name(rules: &Compiled, kind: RouteKind) -> Option<Self> {
        let (words, others): (&[_], &[_]) = match kind {
            RouteKind::Road => (&ROAD_WORDS, &RIVER_WORDS),
            RouteKind::River => (&RIVER_WORDS, &[]),
        };
        words.iter().find_map(|word| {
            let says = |name: &str| {
                name.to_lowercase().contains(word) && !others.iter().any(|other| name.to_lowercase().contains(other))
            };
            let all = rules
                .layers
                .iter()
                .flat_map(|layer| rules.tiles[layer.tiles.clone()].iter().map(move |tile| (layer, tile)));
            let mut fills =
                all.filter(|(_, tile)| says(&tile.name)).map(|(layer, tile)| format!("{}/{}", layer.family, tile.name));
            Self::path(rules, |_, tile| says(tile))
                .or_else(|| fills.find_map(|name| Fill::named(rules, &name).ok()).map(Self::Fill))
        })
    }
}
