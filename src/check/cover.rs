//! Measures how much of a world each terrain and tile covers, and compares that with what the pack asks for.
//!
//! Seas and lands can be thousands of cells wide, so a few solved chunks would say little. Many cheap probes give each
//! biome's share of the world, and the chunks then only have to tell what lies in each biome.

use indexmap::IndexMap;

use super::Finding;
use crate::grid::{CHUNK_SIDE, Cell, Region};
use crate::hash::fold;
use crate::landmarks::Point;
use crate::rules::{Compiled, Goal, Layer, Subject, TileId};
use crate::world::{World, WorldError};

const PROBES: u32 = 24_000;
/// How far from the origin they lie, in cells.
const SPREAD: f64 = 4_000_000.0;
const CHUNKS: usize = 96;
/// How far a terrain may be from its cover, as a share of all corners, and a tile, as a share of its cover.
const TERRAIN_TOLERANCE: f64 = 0.03;
const TILE_TOLERANCE: f64 = 0.15;

/// What the chunks held in one biome.
#[derive(Clone)]
struct Stratum {
    /// Its share of the world.
    share: f64,
    cells: f64,
    stamped_cells: f64,
    tiles: Vec<f64>,
    /// For each goal, what was found and the room for it.
    goals: Vec<[f64; 2]>,
}

pub(super) struct Sample(Vec<Stratum>);

impl Sample {
    pub fn take(world: &mut World) -> Result<Self, WorldError> {
        let (settings, key) = (world.settings().clone(), world.seed().key("samples"));
        let rules = &*settings.rules;
        let blank = Stratum {
            share: 0.0,
            cells: 0.0,
            stamped_cells: 0.0,
            tiles: vec![0.0; rules.tiles.len()],
            goals: vec![[0.0; 2]; rules.goals.len()],
        };
        let mut strata = vec![blank; rules.biome_rows()];
        let place = |index: u32| match world.level().map(|level| level.region) {
            Some(region) => {
                let [low, high] = [region.first(), region.last()].map(Point::from);
                let Point { x, y } = Point::random(fold(key, index));
                Point::new(low.towards(high, 0.5 + x / 2.0).x, low.towards(high, 0.5 + y / 2.0).y).cell()
            }
            None => (Point::random(fold(key, index)) * SPREAD).cell(),
        };
        let mut probes: Vec<_> = settings.with_landmarks(|landmarks| {
            (0..PROBES)
                .map(place)
                .map(|cell| (landmarks.notes.probe.biome_at_corner(&settings.fields, cell), cell))
                .collect()
        });
        probes.sort_by_key(|(biome, _)| *biome);
        for (biome, _) in &probes {
            strata[*biome].share += 1.0 / f64::from(PROBES);
        }
        for &(_, cell) in probes.iter().skip(probes.len() / CHUNKS / 2).step_by(probes.len() / CHUNKS) {
            let Cell { x, y } = cell.chunk().origin();
            let side = i64::from(CHUNK_SIDE);
            let Ok(square) = Region::new(x.into(), y.into(), side, side) else { continue };
            let map = world.generate(square)?;
            let is_inside = |cell: &Cell| world.level().is_none_or(|level| level.region.contains(*cell));
            for stack in square.cells().filter(is_inside).filter_map(|cell| map.tile(cell)) {
                let (biome, stamp) = rules.zone_parts(stack.plane(rules.layers.len()));
                let stratum = &mut strata[biome];
                stratum.cells += 1.0;
                stratum.stamped_cells += f64::from(u8::from(stamp.is_some()));
                for tile in stack.tiles() {
                    stratum.tiles[tile.index()] += 1.0;
                }
                for (sum, goal) in stratum.goals.iter_mut().zip(&rules.goals) {
                    let [found, room] = goal.count(rules, |plane| stack.plane(plane)).unwrap_or_default();
                    *sum = [sum[0] + found, sum[1] + room];
                }
            }
        }
        strata.retain(|stratum| stratum.cells > 0.0);
        Ok(Self(strata))
    }

    /// Something that was counted, for each cell of the world.
    fn mean(&self, count: impl Fn(&Stratum) -> f64) -> f64 {
        let sum: f64 = self.0.iter().map(|stratum| stratum.share * count(stratum) / stratum.cells).sum();
        sum / self.0.iter().map(|stratum| stratum.share).sum::<f64>().max(1e-9)
    }

    /// The share of each terrain, and of each tile that is none, from the largest down.
    pub fn cover(&self, rules: &Compiled, layer: &Layer) -> Vec<(String, f64)> {
        let mut shares: IndexMap<_, f64> = layer.terrains.iter().map(|name| (name, 0.0)).collect();
        for id in layer.tiles.clone() {
            let tile = &rules.tiles[id];
            let names = match tile.corners {
                Some(corners) => layer.half.corners().iter().map(|&corner| &layer.terrains[corners[corner]]).collect(),
                None => vec![&tile.name],
            };
            for &name in &names {
                *shares.entry(name).or_default() += self.mean(|stratum| stratum.tiles[id]) / names.len() as f64;
            }
        }
        shares.sort_by(|_, a, _, b| b.total_cmp(a));
        shares.into_iter().map(|(name, share)| (name.clone(), share)).collect()
    }

    /// One for each `cover` that the world misses.
    pub fn findings(&self, rules: &Compiled) -> Vec<Finding> {
        rules.goals.iter().enumerate().filter_map(|(index, goal)| self.finding(rules, index, goal)).collect()
    }

    fn finding(&self, rules: &Compiled, index: usize, goal: &Goal) -> Option<Finding> {
        let layer = &rules.layers[goal.layer];
        let [found, room] = [0, 1].map(|part| self.mean(|stratum| stratum.goals[index][part]));
        let counted: f64 = self.0.iter().map(|stratum| stratum.goals[index][1]).sum();
        let share = found / room.max(1e-9);
        let (tolerance, tiles) = match &goal.subject {
            Subject::Terrain(terrain) => (TERRAIN_TOLERANCE, vec![layer.tiles.start + terrain]),
            // Chance alone may take a rare tile further than that.
            Subject::Tiles(ids) => {
                ((TILE_TOLERANCE * goal.share).max(4.0 * (goal.share * ids.len() as f64 / counted).sqrt()), ids.clone())
            }
        };
        let is_missing = goal.share > 0.0 && share == 0.0 && goal.obstacle.is_some();
        if counted == 0.0 || (share - goal.share).abs() <= tolerance && !is_missing {
            return None;
        }
        let stamped =
            self.mean(|stratum| if stratum.goals[index][1] > 0.0 { stratum.stamped_cells } else { 0.0 }) / room;
        let [cause, fix] = goal.obstacle.clone().unwrap_or_else(|| likely_cause(rules, goal, share, stamped));
        let (name, [share, asked]) = (&goal.name, [share, goal.share].map(|share| 100.0 * share));
        let message =
            format!("in `{}`, `{name}` covers {share:.1}% and not {asked:.1}%, because {cause}", layer.family);
        Some(Finding { message, fix, tiles: tiles.into_iter().map(|id| TileId(id as u16)).collect() })
    }
}

fn likely_cause(rules: &Compiled, goal: &Goal, share: f64, stamped: f64) -> [String; 2] {
    let layer = &rules.layers[goal.layer];
    let is_short = share < goal.share;
    let [cause, fix] = match (&goal.subject, &layer.spots) {
        (Subject::Tiles(ids), _) if ids.iter().any(|&id| rules.presets[0].factors[id] != 1.0) => {
            ["the preset multiplies it", "take it out of the preset's `weights`, if that is not meant"]
        }
        (Subject::Tiles(_), Some(spots)) if is_short => {
            let cause = format!("`spacing` leaves room for only {:.1}% in all of the layer", 100.0 * spots.share());
            return [cause, "lower the `spacing`, or the covers".to_owned()];
        }
        (Subject::Tiles(_), _) if is_short => [
            "its sockets and the other covers leave no more room for it",
            "let it fit more neighbours, or lower the covers",
        ],
        (Subject::Tiles(_), _) => ["its neighbours force it", "add tiles that can take its place"],
        (Subject::Terrain(_), _)
            if rules.fields().iter().any(|field| field.fitted_to.is_some() && field.offset != 0.0) =>
        {
            ["the preset has a `cover` of its own", "put the usual shares on the terrains, and others in later presets"]
        }
        (Subject::Terrain(_), _) if stamped > (share - goal.share).abs() / goal.share.max(1e-9) / 2.0 => {
            return [
                format!("stamps lie on {:.0}% of the cells", 100.0 * stamped),
                "use fewer or smaller landmarks".to_owned(),
            ];
        }
        (Subject::Terrain(_), _) if is_short => [
            "the terrains that have to lie between it and the others take the room",
            "raise their `patch`, or add borders so that they can touch",
        ],
        (Subject::Terrain(_), _) => [
            "it has to lie between terrains that cannot touch, and to be wide enough for its borders",
            "raise the `patch` of those, or add a border between them",
        ],
    };
    [cause.to_owned(), fix.to_owned()]
}
