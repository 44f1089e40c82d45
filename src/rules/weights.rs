//! A preset in, the integer tables that choose tiles out.
//!
//! Floats appear only here, and only under + − × ÷ and rounding, which every machine does alike.

use bytemuck::{Pod, Zeroable};

use super::{Biome, Class, Compiled, Component, Layer, Preset};

/// The weight of a layer's heaviest class. A full domain of them still sums far below 2³².
const HEAVIEST: f64 = (1 << 18) as f64;
/// The halvings for an affinity or weight of zero: more than any weight has bits, so such a
/// class is taken only where nothing else fits.
const FORBIDDEN: u32 = 48;
const MOST_HALVINGS: u32 = 10;
/// The shares of a class's members add up to this.
const SHARES: f64 = 65536.0;

/// How much one biome likes one class.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Choice {
    pub weight: u32,
    /// A byte for each corner of a cell: how often the weight is halved if this biome lies there.
    pub halvings: u32,
}

#[derive(Debug)]
pub(crate) struct ComponentWeights {
    /// For each biome, for each bit of a domain. A cell's own biome is that of its top left corner.
    pub choices: Vec<Choice>,
    /// For each biome, for each corner, a domain: the classes that the biome wants there.
    pub wanted: Vec<u32>,
}

#[derive(Debug)]
pub(crate) struct Weights {
    pub components: Vec<ComponentWeights>,
    /// For each biome, for each tile: the running total of shares in its class, up to and with it.
    pub shares: Vec<u32>,
}

impl Weights {
    pub fn new(rules: &Compiled, preset: &Preset) -> Self {
        let biomes = (0..rules.biome_rows()).map(|row| rules.biomes.get(row).filter(|_| !preset.is_plain));
        let tastes: Vec<_> = biomes.map(|biome| Taste { rules, preset, biome }).collect();
        Self {
            components: rules.components.iter().map(|component| ComponentWeights::new(component, &tastes)).collect(),
            shares: tastes.iter().flat_map(Taste::shares).collect(),
        }
    }
}

impl ComponentWeights {
    fn new(component: &Component, tastes: &[Taste]) -> Self {
        let (mut choices, mut wanted) = (Vec::new(), Vec::new());
        for taste in tastes {
            let row: Vec<_> = component.slices.iter().flat_map(|slice| taste.choices(slice.layer)).collect();
            choices.extend(row.iter().map(|(choice, _)| choice));
            for corner in 0..4 {
                wanted.extend(component.mask((0..row.len()).filter(|&bit| row[bit].1[corner])));
            }
        }
        Self { choices, wanted }
    }
}

/// One biome under one preset.
struct Taste<'a> {
    rules: &'a Compiled,
    preset: &'a Preset,
    biome: Option<&'a Biome>,
}

impl Taste<'_> {
    fn factor(&self, tile: usize) -> f64 {
        self.preset.factors[tile] * self.biome.map_or(1.0, |biome| biome.factors[tile])
    }

    fn weight(&self, tile: usize) -> f64 {
        self.rules.tiles[tile].weight * self.factor(tile)
    }

    /// Each class's choice, and the corners at which it is wanted. An authored weight of zero
    /// leaves a class wanted, since its neighbours may need it; a factor or affinity of zero does not.
    fn choices(&self, layer: usize) -> Vec<(Choice, [bool; 4])> {
        let Layer { classes, .. } = &self.rules.layers[layer];
        let total = |class: &Class| class.members.iter().map(|tile| self.weight(tile.index())).sum::<f64>();
        let heaviest = classes.iter().map(total).fold(0.0, f64::max);
        let authored =
            |class: &Class| class.members.iter().map(|tile| self.rules.tiles[tile.index()].weight).sum::<f64>();
        let heaviest_authored = classes.iter().map(authored).fold(0.0, f64::max);
        let scaled = |weight: f64, heaviest: f64| ((weight / heaviest * HEAVIEST).round() as u32).max(1);
        let choice = |class: &Class| {
            let mut halvings = match (class.corners, self.biome) {
                (Some(corners), Some(biome)) => corners.map(|terrain| halvings(biome.affinities[layer][terrain])),
                _ => [0; 4],
            };
            let mut wanted = halvings.map(|count| count < FORBIDDEN);
            wanted[0] &= class.members.iter().any(|tile| self.factor(tile.index()) > 0.0);
            let mut weight = scaled(total(class), heaviest);
            if total(class) == 0.0 {
                // Among classes that are all unwanted, the authored weights decide.
                weight = scaled(authored(class), heaviest_authored);
                halvings[0] += FORBIDDEN;
            }
            (Choice { weight, halvings: u32::from_le_bytes(halvings.map(|count| count as u8)) }, wanted)
        };
        classes.iter().map(choice).collect()
    }

    fn shares(&self) -> Vec<u32> {
        let mut shares = vec![0; self.rules.tiles.len()];
        for class in self.rules.layers.iter().flat_map(|layer| &layer.classes) {
            let mut weights: Vec<_> = class.members.iter().map(|tile| self.weight(tile.index())).collect();
            if weights.iter().all(|&weight| weight == 0.0) {
                weights = class.members.iter().map(|tile| self.rules.tiles[tile.index()].weight.max(1e-9)).collect();
            }
            let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
            for (tile, weight) in class.members.iter().zip(weights) {
                sum += weight;
                shares[tile.index()] = (sum / total * SHARES).round() as u32;
            }
        }
        shares
    }
}

/// The power of two nearest to an affinity.
fn halvings(affinity: f64) -> u32 {
    if affinity == 0.0 {
        return FORBIDDEN;
    }
    (0..MOST_HALVINGS)
        .find(|&count| affinity * f64::from(1 << count) >= std::f64::consts::FRAC_1_SQRT_2)
        .unwrap_or(MOST_HALVINGS)
}
