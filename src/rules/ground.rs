//! Reads the key `on`, which keeps something to the biomes that have certain terrains.

use super::reader::{Reader, listed};
use super::{Biome, Layer};
use crate::pack::manifest::Names;

/// A bit for each biome that will do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ground(pub u64);

impl Ground {
    pub fn has(self, biome: usize) -> bool {
        self.0 >> biome & 1 != 0
    }

    pub(super) fn of(biomes: &[Biome], will_do: impl Fn(&Biome) -> bool) -> Self {
        Self(biomes.iter().take(64).enumerate().map(|(index, biome)| u64::from(will_do(biome)) << index).sum())
    }
}

/// Terrains, each with its layer.
pub(super) type Terrains = Vec<(usize, usize)>;

impl Biome {
    /// Whether it wants only these terrains, in each layer that has any of them.
    pub fn has_only(&self, terrains: &[(usize, usize)]) -> bool {
        terrains.iter().all(|&(layer, _)| {
            let mut affinities = self.overrides.affinities[layer].iter().enumerate();
            affinities.all(|(terrain, affinity)| *affinity == Some(0.0) || terrains.contains(&(layer, terrain)))
        })
    }

    /// The same, away from the margins.
    pub(super) fn is_firmly_on(&self, terrains: &[(usize, usize)]) -> bool {
        !self.is_margin && self.has_only(terrains)
    }
}

impl Reader<'_, '_> {
    /// Each name is `TERRAIN` or `LAYER/TERRAIN`, among `layers`.
    pub(super) fn terrains_named(&mut self, layers: &[Layer], names: &Names) -> Terrains {
        let all = layers.iter().enumerate().flat_map(|(index, layer)| {
            layer.terrains.iter().enumerate().map(move |(terrain, name)| ((index, terrain), &layer.family, name))
        });
        if names.get_ref().0.is_empty() {
            self.problems.add(names.span(), "this names no terrain", "name some, or remove the key");
        }
        let mut found = Vec::new();
        for (wanted, span) in listed(Some(names)) {
            let before = found.len();
            let own = all.clone().filter(|(_, layer, name)| *name == wanted || format!("{layer}/{name}") == wanted);
            found.extend(own.map(|(terrain, ..)| terrain));
            if found.len() == before {
                self.problems.find(
                    "terrain to stand on called",
                    wanted,
                    span,
                    all.clone().map(|(.., name)| name.as_str()),
                );
            }
        }
        found
    }

    /// The ground that `on` names, if the key is given.
    pub(super) fn ground(&mut self, on: Option<&Names>, biomes: &[Biome]) -> Option<Ground> {
        let on = self.newer("on", on)?;
        let terrains = self.terrains_named(self.layers, on);
        let ground = Ground::of(biomes, |biome| biome.is_firmly_on(&terrains));
        if ground.0 == 0 {
            let fix = "give one of them a `cover`, or a biome of its own";
            self.problems.add(on.span(), "no part of the world has only these terrains", fix);
        }
        Some(ground)
    }
}
