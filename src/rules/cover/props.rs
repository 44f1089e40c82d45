//! Reads the `cover` of tiles and props into a biome.

use super::{Goal, Subject};
use crate::pack::manifest::{BiomeSpec, Manifest};
use crate::rules::{Biome, Entry, Ground, Layer, Reader, TileCover};

impl Reader<'_, '_> {
    /// A biome's own `cover` takes the place of the tile's. The parts or rotations of a tile share its cover equally.
    pub(super) fn cover_tiles(
        &mut self,
        manifest: &Manifest,
        spec: Option<&BiomeSpec>,
        biome: &mut Biome,
        goals: &mut Vec<Goal>,
    ) {
        let (layers, tiles) = (self.layers, self.tiles);
        let last =
            spec.and_then(|spec| manifest.biomes.iter().rfind(|other| other.name.get_ref() == spec.name.get_ref()));
        let mut asked = Vec::new();
        for (layer, _, table) in
            spec.into_iter().chain(last).flat_map(|spec| self.by_layer(&spec.cover)).collect::<Vec<_>>()
        {
            let specs = &manifest.layers.get_ref()[layer / self.grid.halves().len()].tiles;
            for (name, cover) in table.iter().filter(|(name, _)| !layers[layer].terrains.contains(name.get_ref())) {
                let ids = match specs.iter().position(|spec| spec.name.get_ref() == name.get_ref()) {
                    Some(entry) => self.tiles_of(layer, entry),
                    None => self.matching(&[layer], name.get_ref(), name.span()),
                };
                asked.push((layer, name, ids, self.share(cover)));
            }
        }
        for layer in 0..layers.len() {
            let specs = &manifest.layers.get_ref()[layer / self.grid.halves().len()].tiles;
            for (entry, spec) in specs.iter().enumerate() {
                if let Some(cover) = &spec.cover {
                    asked.push((layer, &spec.name, self.tiles_of(layer, entry), self.share(cover)));
                }
            }
        }
        let stated: Vec<_> = spec.into_iter().chain(last).map(|spec| self.factors(&spec.weights)).collect();
        for (layer, name, ids, share) in asked {
            if ids.is_empty() || biome.covers.iter().any(|cover| ids.contains(&cover.tile)) {
                continue;
            }
            if layers[layer].density.is_some() && ids.contains(&layers[layer].tiles.start) {
                let message = format!("`{name}` fills what the other tiles of its layer leave, so it has no `cover`");
                self.problems.add(name.span(), message, "give them one instead");
            }
            // A cover opts in, but a factor that the biome states still multiplies it.
            let factor = |id: usize| stated.iter().find_map(|factors| factors[id]);
            for &tile in &ids {
                biome.overrides.factors[tile] = factor(tile);
                let fitted_weight = (!self.is_drawn(layer, tile)).then_some(if share > 0.0 {
                    tiles[tile].weight.max(1e-3)
                } else {
                    0.0
                });
                biome.covers.push(TileCover { tile, share: share / ids.len() as f64, fitted_weight });
            }
            let share = share * ids.iter().map(|&id| factor(id).unwrap_or(1.0)).sum::<f64>() / ids.len() as f64;
            goals.push(Goal {
                layer,
                name: name.get_ref().clone(),
                subject: Subject::Tiles(ids),
                share,
                ground: Ground(0),
                obstacle: None,
            });
        }
    }

    /// The tiles that an entry of a layer's `tiles` expands to.
    fn tiles_of(&self, layer: usize, entry: usize) -> Vec<usize> {
        let is_own = |&id: &usize| matches!(self.tiles[id].entry, Entry::Tile { tile, .. } if tile == entry);
        self.layers[layer].tiles.clone().filter(is_own).collect()
    }

    /// Whether composing draws a tile, as a variant of its layer's first tile or of a terrain. The solver places the rest.
    fn is_drawn(&self, layer: usize, tile: usize) -> bool {
        let (layer, own) = (&self.layers[layer], &self.tiles[tile]);
        let usual = layer.tiles.start + own.corners.map_or(0, |corners| corners[0]);
        let other = &self.tiles[usual];
        let is_heeded = |higher: &Layer| !higher.follows && higher.tiles.start > tile;
        let needed =
            self.layers.iter().filter(|higher| is_heeded(higher)).flat_map(|higher| &self.tiles[higher.tiles.clone()]);
        tile != usual
            && own.corners == other.corners
            && own.sockets.sides == other.sockets.sides
            && (layer.follows || layer.down_for_pins || own.sockets.down == other.sockets.down)
            && needed
                .flat_map(|tile| &tile.sockets.down)
                .all(|need| own.sockets.up.contains(need) == other.sockets.up.contains(need))
    }
}
