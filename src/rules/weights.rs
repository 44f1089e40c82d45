//! Builds the integer tables that choose tiles under one preset.
//!
//! Floats appear only here, and only under + − × ÷ and rounding, which every machine does alike.

use bytemuck::{Pod, Zeroable};
use rustc_hash::FxHashMap;

use super::shares::{self, Member};
use super::{Class, Compiled, Component, Force, Layer, Preset, Stamp, TileCover};

/// The weight of a layer's heaviest class. A full domain of them still sums far below 2³².
const HEAVIEST: f64 = (1 << 18) as f64;
/// The halvings for an affinity or weight of zero: more than any weight has bits, so such a
/// class is taken only where nothing else fits.
const FORBIDDEN: u32 = 48;
const MOST_HALVINGS: u32 = 10;
/// The shares of a class's members add up to this.
const SHARES: f64 = 65536.0;

/// How much one zone likes one class.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Choice {
    pub weight: u32,
    /// A byte for each corner of a cell: how often the weight is halved if this zone lies there.
    pub halvings: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ComponentWeights {
    /// For each zone, for each bit of a domain. A cell's own zone is that of its top left corner.
    pub choices: Vec<Choice>,
    /// For each zone, for each corner, a domain: the classes that the zone wants there.
    pub wanted: Vec<u32>,
    /// Like `wanted`, and including it: the classes that its stamp allows. Empty if none forces this component.
    pub allowed: Vec<u32>,
    /// For each zone, the first one that wants and allows the same.
    pub alike: Vec<u16>,
    /// A domain: the classes that some zone halves at another corner than the first. The odds of all others depend only
    /// on their cell's own zone.
    pub cornered: Vec<u32>,
}

/// Under `plain` there is only the first zone.
#[derive(Debug)]
pub(crate) struct Weights {
    pub components: Vec<ComponentWeights>,
    /// For each zone, for each tile: the running total of shares in its class, up to and with it.
    pub shares: Vec<u32>,
}

impl Weights {
    pub fn new(rules: &Compiled, preset: &Preset) -> Self {
        let mut weights = Self { components: vec![Default::default(); rules.components.len()], shares: Vec::new() };
        for zone in 0..if preset.is_plain { 1 } else { rules.zones() } {
            let zone_weights = ZoneWeights::new(rules, preset, zone as u16);
            for (own, component) in weights.components.iter_mut().zip(&rules.components) {
                own.add(component, &zone_weights);
            }
            weights.shares.extend(zone_weights.shares());
        }
        for (own, component) in weights.components.iter_mut().zip(&rules.components) {
            own.find_alike(4 * component.words);
            let halved = own.choices.iter().enumerate().filter(|(_, choice)| choice.halvings >> 8 != 0);
            own.cornered = component.mask(halved.map(|(index, _)| index % component.bits()));
        }
        weights
    }
}

impl ComponentWeights {
    fn find_alike(&mut self, zone_words: usize) {
        let (mut firsts, mut allowed) = (FxHashMap::default(), self.allowed.chunks(zone_words));
        let zones = (0..).zip(self.wanted.chunks(zone_words));
        self.alike = zones.map(|(zone, wanted)| *firsts.entry((wanted, allowed.next())).or_insert(zone)).collect();
    }

    fn add(&mut self, component: &Component, zone_weights: &ZoneWeights) {
        let row: Vec<_> = component.slices.iter().flat_map(|slice| zone_weights.class_weights(slice.layer)).collect();
        self.choices.extend(row.iter().map(|class_weight| class_weight.choice));
        for corner in 0..4 {
            self.wanted.extend(component.mask((0..row.len()).filter(|&bit| row[bit].wanted[corner])));
            if zone_weights.rules.is_forced(component) {
                self.allowed.extend(component.mask((0..row.len()).filter(|&bit| row[bit].allowed[corner])));
            }
        }
    }
}

/// What a zone makes of a class, at each corner.
struct ClassWeight {
    choice: Choice,
    wanted: [bool; 4],
    allowed: [bool; 4],
}

/// One zone under one preset.
struct ZoneWeights<'a> {
    rules: &'a Compiled,
    stamp: Option<&'a Stamp>,
    /// For each layer, for each terrain.
    halvings: Vec<Vec<u32>>,
    /// For each tile.
    factors: Vec<f64>,
    densities: &'a [f64],
    covers: &'a [TileCover],
}

impl<'a> ZoneWeights<'a> {
    fn new(rules: &'a Compiled, preset: &'a Preset, zone: u16) -> Self {
        let (biome, stamp) = rules.zone_parts(zone);
        let (biome, stamp) = (rules.biomes.get(biome).filter(|_| !preset.is_plain), stamp.map(|at| &rules.stamps[at]));
        let overrides = || stamp.map(|stamp| &stamp.overrides).into_iter().chain(biome.map(|biome| &biome.overrides));
        let factor =
            |(tile, own): (usize, &f64)| own * overrides().find_map(|overrides| overrides.factors[tile]).unwrap_or(1.0);
        let mut zone_weights = Self {
            rules,
            stamp,
            halvings: Vec::new(),
            densities: &preset.densities,
            covers: biome.map_or(&[], |biome| &biome.covers),
            factors: preset.factors.iter().enumerate().map(factor).collect(),
        };
        for (index, layer) in rules.layers.iter().enumerate() {
            let affinity =
                |terrain: usize| overrides().find_map(|overrides| overrides.affinities[index][terrain]).unwrap_or(1.0);
            let mut counts: Vec<_> = (0..layer.terrains.len()).map(affinity).map(halvings).collect();
            // Where the biome wants nothing that the stamp allows, the stamp has its way.
            match zone_weights.force(index) {
                Some(Force::Terrains(kept)) if kept.iter().all(|&terrain| counts[terrain] == FORBIDDEN) => {
                    counts[kept[0]] = 0
                }
                Some(force @ Force::Tiles(kept)) => {
                    counts.fill(0);
                    let unwanted = kept.iter().all(|&tile| zone_weights.factors[tile] == 0.0);
                    for tile in layer.tiles.clone().filter(|&tile| unwanted || !force.allows_tile(tile)) {
                        zone_weights.factors[tile] = f64::from(u8::from(force.allows_tile(tile)));
                    }
                }
                _ => {}
            }
            zone_weights.halvings.push(counts);
        }
        stamp
            .iter()
            .flat_map(|stamp| &stamp.bars)
            .flat_map(|(_, barred)| barred)
            .for_each(|&tile| zone_weights.factors[tile] = 0.0);
        zone_weights
    }

    fn force(&self, layer: usize) -> Option<&'a Force> {
        self.stamp?.forces[layer].as_ref()
    }

    fn weight(&self, tile: usize) -> f64 {
        self.unturned_weight(tile) * self.knob(tile)
    }

    /// A `cover` that trials have fitted takes the place of the authored weight.
    fn unturned_weight(&self, tile: usize) -> f64 {
        let fitted = self.covers.iter().find(|cover| cover.tile == tile).and_then(|cover| cover.fitted_weight);
        fitted.unwrap_or(self.rules.tiles[tile].weight) * self.factors[tile]
    }

    fn knob(&self, tile: usize) -> f64 {
        self.densities.get(tile).copied().unwrap_or(1.0)
    }

    /// Whether each layer that has to meet a need of a tile has some tile for that which the zone wants.
    fn has_ground_for(&self, tile: usize) -> bool {
        let (needs, stand_ins) = (self.rules.stand_ins[tile].needs, &self.rules.stand_ins);
        self.rules.layers.iter().enumerate().all(|(index, layer)| {
            let is_wanted = |id: usize| {
                self.factors[id] > 0.0
                    && self.rules.tiles[id]
                        .corners
                        .is_none_or(|[terrain, ..]| self.halvings[index][terrain] < FORBIDDEN)
            };
            layer.tiles.clone().any(|id| stand_ins[id].fails & needs == 0 && is_wanted(id))
        })
    }

    /// What generator 2 draws the members of a class by, unless the zone wants none of them.
    fn steered(&self, layer: &Layer, class: &Class) -> Option<Vec<f64>> {
        let member = |tile: usize| {
            let cover = self.covers.iter().find(|cover| cover.tile == tile && cover.fitted_weight.is_none());
            Member {
                weight: self.unturned_weight(tile),
                cover: cover.map(|cover| cover.share * self.factors[tile]),
                knob: self.knob(tile),
            }
        };
        let mut members: Vec<_> = class.members.iter().map(|tile| member(tile.index())).collect();
        // A tile that would only give way to its stand-in here takes no room from the others.
        if members.iter().filter_map(|member| member.cover).sum::<f64>()
            > layer.spots.as_ref().map_or(1.0, |spots| spots.share())
        {
            for (member, _) in
                members.iter_mut().zip(&class.members).filter(|(_, tile)| !self.has_ground_for(tile.index()))
            {
                member.cover = member.cover.map(|_| 0.0);
            }
        }
        (!self.densities.is_empty()).then(|| shares::of(layer, &members)).filter(|all| all.iter().any(|&own| own > 0.0))
    }

    /// An authored weight of zero leaves a class wanted, since its neighbours may need it; a factor
    /// or affinity of zero does not.
    fn class_weights(&self, layer: usize) -> impl Iterator<Item = ClassWeight> {
        let Layer { classes, half, .. } = &self.rules.layers[layer];
        let total = |class: &Class| class.members.iter().map(|tile| self.weight(tile.index())).sum::<f64>();
        let heaviest = classes.iter().map(total).fold(0.0, f64::max);
        let authored =
            |class: &Class| class.members.iter().map(|tile| self.rules.tiles[tile.index()].weight).sum::<f64>();
        let heaviest_authored = classes.iter().map(authored).fold(0.0, f64::max);
        let scaled = |weight: f64, heaviest: f64| ((weight / heaviest * HEAVIEST).round() as u32).max(1);
        classes.iter().map(move |class| {
            let mut halvings = [0; 4];
            for (terrains, &corner) in
                class.corners.iter().flat_map(|terrains| half.corners().iter().map(move |corner| (terrains, corner)))
            {
                halvings[corner] = self.halvings[layer][terrains[corner]];
            }
            let allowed =
                [0, 1, 2, 3].map(|corner| self.stamp.is_none_or(|stamp| stamp.allows(layer, *half, class, corner)));
            let mut wanted = [0, 1, 2, 3].map(|corner| allowed[corner] && halvings[corner] < FORBIDDEN);
            wanted[0] &= class.members.iter().any(|tile| self.factors[tile.index()] * self.knob(tile.index()) > 0.0);
            let mut weight = scaled(total(class), heaviest);
            if total(class) == 0.0 {
                // Among classes that are all unwanted, the authored weights decide.
                weight = scaled(authored(class), heaviest_authored);
                halvings[0] += FORBIDDEN;
            }
            let choice = Choice { weight, halvings: u32::from_le_bytes(halvings.map(|count| count as u8)) };
            ClassWeight { choice, wanted, allowed }
        })
    }

    fn shares(&self) -> Vec<u32> {
        let mut shares = vec![0; self.rules.tiles.len()];
        for (index, layer) in self.rules.layers.iter().enumerate() {
            for class in layer.classes.iter().filter(|class| class.members.len() > 1) {
                let members = class.members.iter().map(|tile| tile.index());
                let allowed = |&tile: &usize| self.stamp.is_none_or(|stamp| stamp.allows_tile(index, tile));
                let (any_wanted, any_allowed) =
                    (members.clone().any(|tile| self.weight(tile) > 0.0), members.clone().any(|tile| allowed(&tile)));
                let weight = |tile| match (any_wanted, any_allowed && !allowed(&tile)) {
                    (true, _) | (_, true) => self.weight(tile),
                    _ => self.rules.tiles[tile].weight.max(1e-9),
                };
                let weights = self.steered(layer, class).unwrap_or_else(|| members.clone().map(weight).collect());
                let (total, mut sum) = (weights.iter().sum::<f64>(), 0.0);
                for (tile, weight) in members.zip(weights) {
                    sum += weight;
                    shares[tile] = (sum / total * SHARES).round() as u32;
                }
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
