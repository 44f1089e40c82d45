//! Reads a manifest's biomes: where each lies, and how it changes the weights.

use super::reader::{Bounds, Reader};
use crate::pack::manifest::{Affinities, BiomeSpec, Factors, Short};

/// Biomes and stamps together, since each has a bit in one mask.
pub(crate) const MAX_BIOMES: usize = 64;
const MAX_FACTOR: f64 = 1e6;

/// The biome names that packs share, so that a game or a theme can rely on them.
///
/// They run through water and shore, open and wooded land, high and cold land, the underground and the town.
pub const BIOMES: &[&str] = &[
    "deep_ocean",
    "ocean",
    "shallows",
    "lake",
    "beach",
    "grassland",
    "plains",
    "forest",
    "taiga",
    "jungle",
    "swamp",
    "desert",
    "oasis",
    "hills",
    "mountains",
    "snow",
    "tundra",
    "ice",
    "volcano",
    "cave",
    "halls",
    "temple",
    "commons",
    "market",
    "noble_quarter",
    "harbour",
    "canal",
    "embankment",
    "rampart",
];

/// What a biome or a stamp says about tiles. It leaves the rest to whatever lies beneath it.
#[derive(Clone, Debug)]
pub(crate) struct WeightOverrides {
    /// For each layer, for each terrain, from 0 to 1.
    pub affinities: Vec<Vec<Option<f64>>>,
    /// For each tile.
    pub factors: Vec<Option<f64>>,
}

impl WeightOverrides {
    pub fn over(&self, beneath: &Self) -> Self {
        let first =
            |own: &Vec<Option<f64>>, other: &Vec<_>| own.iter().zip(other).map(|(own, other)| own.or(*other)).collect();
        Self {
            affinities: self.affinities.iter().zip(&beneath.affinities).map(|(own, other)| first(own, other)).collect(),
            factors: first(&self.factors, &beneath.factors),
        }
    }
}

/// The share that a tile is to have of the cells where it may stand.
#[derive(Clone, Debug)]
pub(crate) struct TileCover {
    pub tile: usize,
    pub share: f64,
    /// What trials have found for its weight. `None` if composing draws it, which needs no trials.
    pub fitted_weight: Option<f64>,
}

/// An entry of the manifest, or the part of one that `cover` gives to some terrains.
#[derive(Clone, Debug)]
pub(crate) struct Biome {
    pub name: String,
    pub bounds: Bounds,
    pub overrides: WeightOverrides,
    pub covers: Vec<TileCover>,
    /// Whether it is the strip that keeps the ground's terrains apart. Nothing that needs firm ground stands there.
    pub is_margin: bool,
}

impl Reader<'_, '_> {
    pub fn biomes(&mut self, specs: &[BiomeSpec]) -> Vec<Biome> {
        if let Some(last) = specs.last().filter(|biome| !biome.when.is_empty()) {
            let message = format!("the last biome, `{}`, has a `when`, so some places might have no biome", last.name);
            self.problems.add(last.name.span(), message, "end the list with a biome that has no `when`");
        }
        if let Some(early) = specs.iter().rev().skip(1).rfind(|biome| biome.when.is_empty()) {
            let message = format!("the biome `{}` has no `when`, so it hides all that follow it", early.name);
            self.problems.add(early.name.span(), message, "give it a `when`, or move it to the end");
        }
        let own: Vec<_> = specs.iter().map(|spec| self.overrides(&spec.terrains, Some(0.0), &spec.weights)).collect();
        let opted_out = self.opted_out();
        let biome = |(spec, overrides): (&BiomeSpec, &WeightOverrides)| {
            let last = specs.iter().rposition(|other| other.name.get_ref() == spec.name.get_ref()).unwrap_or(0);
            Biome {
                name: spec.name.get_ref().clone(),
                bounds: self.bounds(&spec.when),
                overrides: overrides.over(&own[last]).over(&opted_out),
                covers: Vec::new(),
                is_margin: false,
            }
        };
        specs.iter().zip(&own).map(biome).collect()
    }

    /// In an `opt_in` layer, nothing but the first terrain or tile is wanted until it is named.
    pub(super) fn opted_out(&mut self) -> WeightOverrides {
        let mut overrides = self.overrides(&Affinities::default(), None, &Factors::default());
        for (index, layer) in self.layers.iter().enumerate().filter(|(_, layer)| layer.opt_in) {
            let only_first = (0..layer.terrains.len()).map(|terrain| Some(f64::from(u8::from(terrain == 0))));
            overrides.affinities[index] = only_first.collect();
            for id in layer.tiles.clone().skip(1).filter(|&id| self.tiles[id].corners.is_none()) {
                overrides.factors[id] = Some(0.0);
            }
        }
        overrides
    }

    /// `left_out` is the affinity of the terrains that a layer's table does not name.
    pub fn overrides(&mut self, terrains: &Affinities, left_out: Option<f64>, weights: &Factors) -> WeightOverrides {
        let mut affinities: Vec<_> = self.layers.iter().map(|layer| vec![None; layer.terrains.len()]).collect();
        for (layer, layer_name, wanted) in self.by_layer(terrains) {
            affinities[layer].fill(if matches!(wanted.get_ref(), Short::Name(_)) { Some(0.0) } else { left_out });
            let wanted: Vec<_> = match wanted.get_ref() {
                Short::Name(name) => vec![(name, wanted.span(), 1.0)],
                Short::Table(table) => table
                    .iter()
                    .map(|(name, affinity)| {
                        (name.get_ref(), name.span(), self.problems.within("an affinity", affinity, 0.0..=1.0))
                    })
                    .collect(),
            };
            let known = &self.layers[layer].terrains;
            for (name, span, affinity) in wanted {
                let kind = format!("terrain in the layer `{layer_name}` called");
                if let Some(terrain) = self.problems.find(&kind, name, span, known.iter().map(String::as_str)) {
                    affinities[layer][terrain] = Some(affinity);
                }
            }
        }
        WeightOverrides { affinities, factors: self.factors(weights) }
    }

    /// A factor for each tile that a pattern matches. Of several, the longest counts.
    pub fn factors(&mut self, spec: &Factors) -> Vec<Option<f64>> {
        let mut factors = vec![None; self.tiles.len()];
        for (name, patterns) in spec {
            let layers = self.find_layers(name.get_ref(), name.span());
            let mut patterns: Vec<_> = patterns.iter().collect();
            patterns.sort_by_key(|(pattern, _)| (!pattern.get_ref().ends_with('*'), pattern.get_ref().len()));
            for (pattern, factor) in patterns {
                let factor = Some(self.problems.within("a factor", factor, 0.0..=MAX_FACTOR));
                self.matching(&layers, pattern.get_ref(), pattern.span())
                    .into_iter()
                    .for_each(|id| factors[id] = factor);
            }
        }
        factors
    }
}
