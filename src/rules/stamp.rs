//! Reads a manifest's stamps: what each forces, and how it changes the weights.

use super::reader::{Bounds, Reader, listed};
use super::{Class, MAX_BIOMES, Tile, WeightOverrides};
use crate::generator::Generator;
use crate::grid::Half;
use crate::pack::manifest::{Bands, Manifest, StampSpec};

/// Each has a bit while shapes are laid over each other.
const MAX_STAMPS: usize = 32;

/// All that a stamp leaves of one layer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Force {
    /// At each corner that it covers. The first stands where the biome wants none of them.
    Terrains(Vec<usize>),
    /// In each cell whose top left corner it covers, by id.
    Tiles(Vec<usize>),
}

impl Force {
    pub fn allows_tile(&self, tile: usize) -> bool {
        !matches!(self, Self::Tiles(tiles) if !tiles.contains(&tile))
    }
}

/// Overrules the biome in an area. Where several lie, the first counts.
#[derive(Debug)]
pub(crate) struct Stamp {
    pub name: String,
    /// Where the fields alone lay it.
    pub bounds: Option<Bounds>,
    /// If not zero, it lies wherever all the stamps of these bits do.
    pub over: u32,
    /// For each layer.
    pub forces: Vec<Option<Force>>,
    pub overrides: WeightOverrides,
    /// If `[connect]` lays it: a layer, and the tiles of it that it rules out. Unlike a force, that changes no wish.
    pub bars: Option<(usize, Vec<usize>)>,
}

impl Stamp {
    pub fn restricts(&self, layer: usize) -> bool {
        self.forces[layer].is_some() || self.bars.as_ref().is_some_and(|(own, _)| *own == layer)
    }

    /// Whether a cell whose top left corner it covers may hold a tile.
    pub fn allows_tile(&self, layer: usize, tile: usize) -> bool {
        self.forces[layer].as_ref().is_none_or(|force| force.allows_tile(tile))
            && self.bars.as_ref().is_none_or(|(_, barred)| barred.binary_search(&tile).is_err())
    }

    /// Whether it has nothing against a tile that fills an area.
    pub fn tolerates(&self, layer: usize, id: usize, tile: &Tile) -> bool {
        let corners_fit = match &self.forces[layer] {
            Some(Force::Terrains(kept)) => tile.corners.is_some_and(|corners| kept.contains(&corners[0])),
            _ => true,
        };
        corners_fit && self.allows_tile(layer, id)
    }

    /// Whether a part of a cell may hold `class` with this at one of the cell's corners.
    pub fn allows(&self, layer: usize, half: Half, class: &Class, corner: usize) -> bool {
        let fits = match &self.forces[layer] {
            Some(Force::Terrains(terrains)) if half.corners().contains(&corner) => {
                class.corners.is_some_and(|corners| terrains.contains(&corners[corner]))
            }
            _ => true,
        };
        fits && (corner > 0 || class.members.iter().any(|tile| self.allows_tile(layer, tile.index())))
    }
}

/// Only one stamp counts at a corner, so a road would cut a river or be cut. Unless the pack has a stamp for where they
/// cross, this adds one that does what both do. In a layer that both force, the road has its way.
fn add_crossing(manifest: &Manifest, stamps: &mut Vec<Stamp>) -> Option<()> {
    let narrowest = |bands: &Bands| {
        let (name, _) = bands.get_ref().iter().min_by(|a, b| a.1.get_ref().total_cmp(b.1.get_ref()))?;
        stamps.iter().position(|stamp| stamp.name == *name.get_ref())
    };
    let ends = [narrowest(&manifest.roads.as_ref()?.stamps)?, narrowest(&manifest.rivers.as_ref()?.stamps)?];
    let ([road, river], over) = (ends.map(|index| &stamps[index]), 1 << ends[0] | 1 << ends[1]);
    if ends[0] == ends[1] || stamps.iter().any(|stamp| stamp.over & over == over) {
        return None;
    }
    let crossing = Stamp {
        name: format!("{}+{}", road.name, river.name),
        bounds: None,
        over,
        forces: road.forces.iter().zip(&river.forces).map(|(own, other)| own.clone().or(other.clone())).collect(),
        overrides: road.overrides.over(&river.overrides),
        bars: None,
    };
    let first = ends[0].min(ends[1]);
    stamps.insert(first, crossing);
    for stamp in stamps {
        let earlier = stamp.over & ((1 << first) - 1);
        stamp.over = earlier | (stamp.over - earlier) << 1;
    }
    Some(())
}

impl Reader<'_, '_> {
    pub fn stamps(&mut self, manifest: &Manifest, biomes: usize) -> Vec<Stamp> {
        let names = manifest.stamps.iter().map(|stamp| &stamp.name);
        let all: Vec<_> = manifest.biomes.iter().map(|biome| &biome.name).chain(names.clone()).collect();
        let kind = if manifest.stamps.is_empty() { "biomes" } else { "biomes and stamps" };
        self.at_most(kind, MAX_BIOMES, all.into_iter());
        self.at_most("stamps", MAX_STAMPS, names.clone());
        self.unique("stamp", names);
        let mut stamps: Vec<_> =
            manifest.stamps.iter().take(MAX_STAMPS).map(|spec| self.stamp(spec, &manifest.stamps)).collect();
        if self.generator >= Generator::V2 && stamps.len() < MAX_STAMPS && biomes + stamps.len() < MAX_BIOMES {
            add_crossing(manifest, &mut stamps);
        }
        stamps
    }

    fn stamp(&mut self, spec: &StampSpec, all: &[StampSpec]) -> Stamp {
        let mut forces = vec![None; self.layers.len()];
        for (name, span) in listed(spec.clear.as_ref()) {
            for layer in self.find_layers(name, span) {
                forces[layer] = Some(Force::Tiles(vec![self.layers[layer].tiles.start]));
            }
        }
        for (layer, name, kept) in self.by_layer(&spec.force) {
            if forces[layer].is_some() || kept.get_ref().0.is_empty() {
                let message = format!("the stamp `{}` leaves nothing for the layer `{name}`", spec.name);
                self.problems.add(name.span(), message, "either clear a layer, or force some of its terrains or tiles");
            }
            let terrain = |(name, _)| self.layers[layer].terrains.iter().position(|terrain| terrain == name);
            forces[layer] = listed(Some(kept)).map(terrain).collect::<Option<_>>().map(Force::Terrains).or_else(|| {
                let family = self.find_layers(name.get_ref(), name.span());
                let mut tiles: Vec<_> =
                    listed(Some(kept)).flat_map(|(name, span)| self.matching(&family, name, span)).collect();
                // If all of them point the other way, these triangles stay free.
                tiles.retain(|tile| self.layers[layer].tiles.contains(tile));
                (!tiles.is_empty()).then_some(Force::Tiles(tiles))
            });
        }
        for (layer, force) in self.layers.iter().zip(&forces).filter(|(layer, _)| !layer.crowding.is_empty()) {
            if force.as_ref().is_some_and(|force| !force.allows_tile(layer.tiles.start)) {
                let message = format!("the stamp `{}` cannot fill the scattered layer `{}`", spec.name, layer.name);
                self.problems.add(
                    spec.name.span(),
                    message,
                    "allow the layer's first tile too, which keeps the spacing",
                );
            }
        }
        if let Some(over) = spec.over.as_ref().filter(|over| over.get_ref().0.is_empty()) {
            self.problems.add(
                over.span(),
                format!("the stamp `{}` lies over no stamp", spec.name),
                "name some, or remove `over`",
            );
        }
        let mut over = 0;
        for (name, span) in listed(spec.over.as_ref()) {
            let names = all.iter().take(MAX_STAMPS).map(|other| other.name.get_ref().as_str());
            let Some(index) = self.problems.find("stamp", name, span.clone(), names) else { continue };
            if all[index].over.is_some() || !all[index].when.is_empty() {
                let message = format!("`over` cannot name the stamp `{name}`, which has a `when` or an `over`");
                self.problems.add(span, message, "name stamps that rivers, roads or sites lay");
            }
            over |= 1 << index;
        }
        Stamp {
            name: spec.name.get_ref().clone(),
            bounds: (!spec.when.is_empty()).then(|| self.bounds(&spec.when)),
            over,
            forces,
            overrides: self.overrides(&spec.terrains, None, &spec.weights),
            bars: None,
        }
    }
}
