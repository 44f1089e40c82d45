//! Compiles `cover` and `patch` to fields and biomes.
//!
//! Each biome is cut into parts, one for each band of each layer that has a `cover` there. A pack without biomes is one
//! biome, whose parts are named after their terrains.

mod bands;
pub(crate) mod noise;
mod props;
mod variation;

use bands::{Band, Tree, Wish};
pub(super) use variation::{CoverKnob, Rim};

use super::ground::Terrains;
use super::reader::Reader;
use super::{Biome, Bounds, Compiled, Field, Ground, MAX_BIOMES, MAX_FIELDS};
use crate::pack::Span;
use crate::pack::manifest::{BiomeSpec, Manifest, Number, Short, TerrainSpec};

const PATCHES: std::ops::RangeInclusive<f64> = 2.0..=8192.0;

/// What has a `cover`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Subject {
    Terrain(usize),
    /// By id.
    Tiles(Vec<usize>),
}

/// A share that the pack asks for. `check` compares it with the world.
#[derive(Debug)]
pub(crate) struct Goal {
    pub layer: usize,
    pub name: String,
    pub subject: Subject,
    pub share: f64,
    /// The biomes in which it holds.
    pub ground: Ground,
    /// What is known to keep it from being met, and what to do about that.
    pub obstacle: Option<[String; 2]>,
}

impl Goal {
    /// What one cell adds to its share and to the room for it, if it lies in one of its biomes. `plane` gives the cell's
    /// tile in a layer, and after those its zone.
    pub fn count(&self, rules: &Compiled, plane: impl Fn(usize) -> u16) -> Option<[f64; 2]> {
        let (biome, stamp) = rules.zone_parts(plane(rules.layers.len()));
        let (layer, tile) = (&rules.layers[self.layer], usize::from(plane(self.layer)));
        let count = match &self.subject {
            Subject::Terrain(terrain) => {
                let corners = layer.half.corners();
                let own = rules.tiles[tile]
                    .corners
                    .map_or(0, |all| corners.iter().filter(|&&corner| all[corner] == *terrain).count());
                [own as f64 / corners.len() as f64, 1.0]
            }
            Subject::Tiles(ids) => {
                let (own, is_there) = (&rules.tiles[ids[0]], ids.contains(&tile));
                let offers = |id: usize| rules.tiles[id].sockets.up.iter().any(|up| own.sockets.down.contains(up));
                let mut lower =
                    rules.layers[..self.layer].iter().enumerate().filter(|(_, lower)| lower.half == layer.half);
                let has_room = || {
                    stamp.is_none()
                        && (own.corners.is_none() || own.corners == rules.tiles[tile].corners)
                        && lower.all(|(index, lower)| {
                            own.sockets.down.is_empty()
                                || offers(plane(index).into())
                                || !lower.tiles.clone().any(offers)
                        })
                };
                [is_there && stamp.is_none(), { has_room }()].map(|holds| f64::from(u8::from(holds)))
            }
        };
        self.ground.has(biome).then_some(count)
    }
}

/// A pack's biomes, as `cover` has cut them.
#[derive(Default)]
pub(super) struct Layout {
    pub biomes: Vec<Biome>,
    pub goals: Vec<Goal>,
    /// Where landmarks lie unless they say otherwise: on the root terrain of the lowest layer that is cut.
    pub main_ground: Option<Ground>,
    pub rims: Vec<Rim>,
    /// The rims of the terrains that lie directly in a root, each after that root.
    pub coasts: Vec<(usize, Rim)>,
    /// Bounds that keep a place off every band but the root's.
    pub clearing: Bounds,
}

/// A part of a biome.
#[derive(Clone)]
struct Part {
    biome: Biome,
    /// Its share of the whole biome.
    area: f64,
    is_main_ground: bool,
}

/// The terrains of one layer, as the manifest has them.
struct Stated<'a> {
    specs: &'a [TerrainSpec],
    covers: Vec<Option<f64>>,
    patches: Vec<Option<f64>>,
    /// For each, what it has to lie on.
    grounds: Vec<Terrains>,
}

/// One biome while it is being cut.
struct Cutting<'a> {
    spec: Option<&'a BiomeSpec>,
    parts: Vec<Part>,
    goals: Vec<Goal>,
    is_cut: bool,
}

impl Reader<'_, '_> {
    /// Adds the fields that it needs.
    pub(super) fn cover(&mut self, manifest: &Manifest, mut biomes: Vec<Biome>, fields: &mut Vec<Field>) -> Layout {
        let Some(place) = self.first_cover(manifest) else { return Layout { biomes, ..Layout::default() } };
        if biomes.is_empty() {
            let (bounds, overrides) = (Bounds::default(), self.opted_out());
            biomes.push(Biome { name: "default".to_owned(), bounds, overrides, covers: Vec::new(), is_margin: false });
        }
        let halves = self.grid.halves().len();
        let stated: Vec<_> = (0..self.layers.len()).step_by(halves).map(|layer| self.stated(manifest, layer)).collect();
        let (mut layout, mut main_ground, mut is_cut) = (Layout::default(), 0, false);
        for (index, biome) in biomes.into_iter().enumerate() {
            let parts = vec![Part { biome, area: 1.0, is_main_ground: true }];
            let mut cutting = Cutting { spec: manifest.biomes.get(index), parts, goals: Vec::new(), is_cut: false };
            self.cover_tiles(manifest, cutting.spec, &mut cutting.parts[0].biome, &mut cutting.goals);
            for (position, stated) in stated.iter().enumerate() {
                if cutting.parts.len() <= MAX_BIOMES {
                    self.cut(manifest, &mut cutting, position * halves, stated, fields, &mut layout);
                }
            }
            let first = layout.biomes.len();
            if first + cutting.parts.len() + manifest.stamps.len() > MAX_BIOMES {
                let message =
                    format!("`cover` cuts the biomes into parts, which with the stamps pass the limit of {MAX_BIOMES}");
                self.problems.add(
                    place.clone(),
                    message,
                    "use fewer biomes or stamps, or give fewer terrains a `cover`",
                );
                break;
            }
            let mut ground = 0;
            for (bit, part) in (first..).zip(cutting.parts) {
                ground |= 1 << bit;
                main_ground |= u64::from(part.is_main_ground) << bit;
                layout.biomes.push(part.biome);
            }
            is_cut |= cutting.is_cut;
            for goal in cutting.goals {
                layout.add(Goal { ground: Ground(ground), ..goal });
            }
        }
        if fields.len() > MAX_FIELDS {
            let message = format!(
                "with those that `cover` needs, the pack has {} fields, and the limit is {MAX_FIELDS}",
                fields.len()
            );
            self.problems.add(place, message, "use fewer fields, or give fewer terrains a `cover`");
        }
        layout.main_ground = (is_cut && manifest.biomes.is_empty()).then_some(Ground(main_ground));
        layout
    }

    /// Where the manifest first has a `cover`.
    fn first_cover(&mut self, manifest: &Manifest) -> Option<Span> {
        let layers = manifest.layers.get_ref().iter();
        let of_terrains = layers.clone().flat_map(|layer| &layer.terrains).map(|terrain| &terrain.cover);
        let of_tiles = layers.flat_map(|layer| &layer.tiles).map(|tile| &tile.cover);
        let of_biomes = manifest.biomes.iter().flat_map(|biome| biome.cover.values()).flat_map(|table| table.values());
        let first = of_terrains.chain(of_tiles).flatten().chain(of_biomes).next();
        self.newer("cover", first).map(Number::span)
    }

    fn share(&mut self, cover: &Number) -> f64 {
        if *cover.get_ref() > 1.0 && *cover.get_ref() <= 100.0 {
            let fix = format!("a cover is a share from 0 to 1, so write {} for {cover}%", cover.get_ref() / 100.0);
            self.problems.add(cover.span(), format!("a cover cannot be {cover}"), fix);
            return 0.0;
        }
        self.problems.within("a cover", cover, 0.0..=1.0)
    }

    fn stated<'m>(&mut self, manifest: &'m Manifest, layer: usize) -> Stated<'m> {
        let (layers, tiles) = (self.layers, self.tiles);
        let specs = &manifest.layers.get_ref()[layer / self.grid.halves().len()].terrains[..];
        let mut stated = Stated { specs, covers: Vec::new(), patches: Vec::new(), grounds: Vec::new() };
        for (terrain, spec) in specs.iter().enumerate() {
            stated.covers.push(spec.cover.as_ref().map(|cover| self.share(cover)));
            stated.patches.push(spec.patch.as_ref().map(|patch| self.problems.within("a patch", patch, PATCHES)));
            let down = &tiles[layers[layer].tiles.start + terrain].sockets.down;
            let offering = layers[..layer].iter().enumerate().flat_map(|(index, lower)| {
                let offers =
                    move |&own: &usize| tiles[lower.tiles.start + own].sockets.up.iter().any(|up| down.contains(up));
                (0..lower.terrains.len()).filter(offers).map(move |own| (index, own))
            });
            stated.grounds.push(match &spec.on {
                Some(on) if layer == 0 => {
                    self.problems.add(on.span(), "a terrain of the lowest layer lies on nothing", "remove `on`");
                    Vec::new()
                }
                Some(on) => self.terrains_named(&layers[..layer], on),
                None => offering.collect(),
            });
        }
        stated
    }

    /// For each terrain of a layer in one biome: its `cover`, and whether it may share what those leave.
    fn asked(
        &mut self,
        manifest: &Manifest,
        spec: Option<&BiomeSpec>,
        layer: usize,
        stated: &Stated,
    ) -> Vec<(Option<f64>, bool)> {
        let own = &self.layers[layer];
        // An entry inherits from the last of its name.
        let last =
            spec.and_then(|spec| manifest.biomes.iter().rfind(|other| other.name.get_ref() == spec.name.get_ref()));
        let lists = || spec.into_iter().chain(last);
        let wanted = lists().find_map(|spec| spec.terrains.iter().find(|(name, _)| own.is_called(name.get_ref())));
        let is_listed = |terrain: usize| {
            wanted.map(|(_, list)| match list.get_ref() {
                Short::Name(name) => *name == own.terrains[terrain],
                Short::Table(table) => {
                    table.get(own.terrains[terrain].as_str()).is_some_and(|affinity| *affinity.get_ref() > 0.0)
                }
            })
        };
        let has_terrains = |spec: &BiomeSpec| spec.terrains.keys().any(|name| own.is_called(name.get_ref()));
        let table = lists().take(if spec.is_some_and(has_terrains) { 1 } else { 2 }).flat_map(|spec| &spec.cover).find(
            |(name, table)| {
                own.is_called(name.get_ref()) && table.keys().any(|key| own.terrains.contains(key.get_ref()))
            },
        );
        let has_choice = (0..own.terrains.len()).filter(|&terrain| is_listed(terrain) != Some(false)).count() > 1;
        let ask = |terrain: usize| {
            let cover = match table {
                Some((_, table)) => table.get(own.terrains[terrain].as_str()).map(|cover| self.share(cover)),
                None => stated.covers[terrain].filter(|_| has_choice && is_listed(terrain) != Some(false)),
            };
            let is_unused = table.is_some() && stated.covers[terrain].is_some_and(|cover| cover < 0.5);
            (cover, is_listed(terrain).unwrap_or(terrain == 0 && own.opt_in || !own.opt_in && !is_unused))
        };
        (0..own.terrains.len()).map(ask).collect()
    }

    /// Cuts each part of a biome into the bands of one layer.
    fn cut(
        &mut self,
        manifest: &Manifest,
        cutting: &mut Cutting,
        layer: usize,
        stated: &Stated,
        fields: &mut Vec<Field>,
        layout: &mut Layout,
    ) {
        let asked = self.asked(manifest, cutting.spec, layer, stated);
        if asked.iter().all(|(cover, _)| cover.is_none()) {
            return;
        }
        let (own, tiles) = (&self.layers[layer], &self.tiles[self.layers[layer].tiles.clone()]);
        let suits = |terrain: usize, part: &Part| {
            stated.grounds[terrain].is_empty() || part.biome.is_firmly_on(&stated.grounds[terrain])
        };
        let covered: f64 = asked.iter().filter_map(|(cover, _)| *cover).sum();
        let weight = |terrain: usize| match asked[terrain] {
            (None, true) if !tiles[terrain].is_phantom => tiles[terrain].weight,
            _ => 0.0,
        };
        let weights: f64 = (0..asked.len()).map(weight).sum();
        let room = |a: usize, b: usize| {
            cutting.parts.iter().filter(|part| suits(a, part) && suits(b, part)).map(|part| part.area).sum::<f64>()
        };
        let wish = |terrain: usize| Wish {
            share: match asked[terrain].0 {
                Some(cover) => cover / if weights > 0.0 { covered.max(1.0) } else { covered.max(1e-9) },
                None => (1.0 - covered).max(0.0) * weight(terrain) / weights.max(1e-9),
            },
            fills: covered < 0.999 && weight(terrain) > 0.0,
            patch: stated.patches[terrain],
            field: stated.specs[terrain].field.as_ref().map(|name| name.get_ref().clone()),
            room: if cutting.parts.iter().all(|part| suits(terrain, part)) {
                1.0
            } else {
                room(terrain, terrain).min(0.999)
            },
            shared: (0..asked.len()).map(|other| room(terrain, other) / room(terrain, terrain).max(1e-9)).collect(),
        };
        let mut wishes: Vec<_> = (0..asked.len()).map(wish).collect();
        for wish in wishes.iter_mut().filter(|wish| wish.room == 0.0) {
            wish.share = 0.0;
        }
        let mut pairs = rustc_hash::FxHashSet::default();
        for corners in tiles.iter().filter_map(|tile| tile.corners) {
            let others = corners.iter().filter(|&&other| other != corners[0]);
            if let Some(&other) = others.clone().next().filter(|&first| others.clone().all(|other| other == first)) {
                pairs.extend([[corners[0], other], [other, corners[0]]]);
            }
        }
        let tree = Tree::new(&own.family, &own.terrains, &wishes, |a, b| pairs.contains(&[a, b]));

        for (terrain, share) in asked.iter().enumerate().filter_map(|(terrain, (cover, _))| Some((terrain, (*cover)?)))
        {
            let (name, root) = (&own.terrains[terrain], &own.terrains[tree.root]);
            let obstacle = if !tree.reaches(terrain) {
                Some([
                    format!("no tiles lead to it from `{root}`"),
                    format!("add a border between `{name}` and `{root}`"),
                ])
            } else if wishes[terrain].room < share {
                let cause = format!("only {:.0}% of the ground is fit for it", 100.0 * wishes[terrain].room);
                Some([cause, "give more `cover` to what it lies on".to_owned()])
            } else if covered > 1.001 || weights == 0.0 && covered < 0.999 {
                let cause = format!("the covers of its layer add up to {:.0}%", 100.0 * covered);
                let fix = if covered > 1.0 { "keep their sum below 1" } else { "leave one terrain without a `cover`" };
                Some([cause, fix.to_owned()])
            } else {
                None
            };
            let subject = Subject::Terrain(terrain);
            // A biome that has no ground for it at all is not meant.
            if wishes[terrain].room > 0.0 || cutting.spec.is_none() {
                cutting.goals.push(Goal { layer, name: name.clone(), subject, share, ground: Ground(0), obstacle });
            }
        }

        let is_ground = !stated.specs[tree.root].is_empty() || !cutting.is_cut && layer == 0;
        let bands = tree.bands(fields, is_ground);
        layout.note(layer, tree.root, &bands, !cutting.is_cut);
        // A border between two that lie apart may have no tile to end in, and would then run on without end.
        let is_astray = |&id: &usize| {
            let corners = self.tiles[id].corners.into_iter().flatten();
            corners.clone().any(|a| corners.clone().any(|b| tree.are_apart(a, b)))
        };
        let astray: Vec<_> = self.layers[layer..][..self.grid.halves().len()]
            .iter()
            .flat_map(|own| own.tiles.clone())
            .filter(is_astray)
            .collect();
        let mut parts = Vec::new();
        for whole in &cutting.parts {
            let mut left = whole.area;
            for band in bands.iter().filter(|band| band.head.is_none_or(|head| suits(head, whole))) {
                let mut part = whole.clone();
                part.area = if band.head.is_some() { whole.area * band.area } else { left };
                left -= part.area;
                part.biome.bounds = whole.biome.bounds.and(&band.bounds);
                part.biome.is_margin |= band.is_margin && is_ground;
                part.is_main_ground &= cutting.is_cut || band.head.is_none();
                for affinities in &mut part.biome.overrides.affinities[layer..][..self.grid.halves().len()] {
                    affinities.fill(Some(0.0));
                    affinities[band.terrain] = Some(1.0);
                }
                for &id in &astray {
                    part.biome.overrides.factors[id].get_or_insert(0.0);
                }
                if cutting.spec.is_none() && (!cutting.is_cut || band.terrain != tree.root) {
                    part.biome.name.clone_from(&own.terrains[band.terrain]);
                }
                parts.push(part);
            }
        }
        (cutting.parts, cutting.is_cut) = (parts, true);
    }
}

impl Layout {
    /// The same wish in several biomes is one goal.
    fn add(&mut self, goal: Goal) {
        let is_same =
            |other: &&mut Goal| (other.layer, &other.subject, other.share) == (goal.layer, &goal.subject, goal.share);
        match self.goals.iter_mut().find(is_same) {
            Some(other) => {
                other.ground.0 |= goal.ground.0;
                other.obstacle = other.obstacle.take().or(goal.obstacle);
            }
            None => self.goals.push(goal),
        }
    }

    fn note(&mut self, layer: usize, root: usize, bands: &[Band], is_lowest: bool) {
        for band in bands {
            let Some(&(field, [_, rim])) = band.bounds.0.last() else { continue };
            if !band.is_margin {
                let rim = Rim { terrain: (layer, band.terrain), field, value: rim, room: band.room };
                self.rims.push(rim);
                self.coasts.extend((band.head == Some(band.terrain)).then_some((root, rim)));
            } else if is_lowest && band.terrain == root {
                self.clearing.0.push((field, [rim + 0.1, f64::INFINITY]));
            }
        }
    }
}
