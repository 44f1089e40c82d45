//! What a kit has been found to hold, by the names of its tiles.

use std::collections::BTreeMap;

use super::grounds::Ground;
use super::layer::Layer;
use super::lines::Kind;
use super::outline::Outline;
use super::piece::Piece;

/// The tiles of a road, a river or a wall.
#[derive(Default)]
pub(super) struct Line {
    /// By shape, with the plainest first.
    pub tiles: BTreeMap<u8, Vec<String>>,
    /// Whether they are laid over the ground, in a layer of their own.
    pub is_overlay: bool,
    /// What it is made of, if it is part of the ground.
    pub material: Option<&'static str>,
}

impl Line {
    /// `names` are those of its turns.
    pub fn add(&mut self, shape: u8, names: Vec<String>, outline: Outline) {
        for (turns, name) in names.into_iter().enumerate() {
            self.tiles.entry(outline.turned(shape, turns)).or_default().push(name);
        }
    }

    pub fn can_end(&self) -> bool {
        self.tiles.contains_key(&1)
    }

    pub fn can_fork(&self) -> bool {
        self.tiles.keys().any(|shape| shape.count_ones() == 3)
    }
}

/// A tile that faces a street.
pub(super) struct Building {
    pub height: f64,
    /// That of the turn which faces each side.
    pub names: Vec<String>,
}

pub(super) struct Catalog {
    pub outline: Outline,
    pub cell_size: f64,
    /// The common one is first.
    pub grounds: Vec<Ground>,
    pub lines: BTreeMap<Kind, Line>,
    /// By the shapes of the road and of the river.
    pub bridges: BTreeMap<[u8; 2], String>,
    /// They are in `ground` if any fills its cell, and else in `houses`.
    pub buildings: Vec<Building>,
    /// The first plain tile.
    pub background: Option<String>,
    /// How high the road's surface lies, if its straight tiles offer their axes to vehicles.
    pub road_height: Option<f64>,
    pub ground: Layer,
    pub paths: Layer,
    pub houses: Layer,
    pub props: Layer,
    pub traffic: Layer,
    /// The files that are in no layer, by what they do that prevents it.
    pub left_out: BTreeMap<&'static str, Vec<String>>,
}

impl Catalog {
    pub fn new(outline: Outline, cell_size: f64) -> Self {
        let sparse = |name| Layer::sparse(name, cell_size, 200.0);
        Self {
            outline,
            cell_size,
            grounds: Vec::new(),
            lines: BTreeMap::new(),
            bridges: BTreeMap::new(),
            buildings: Vec::new(),
            background: None,
            road_height: None,
            ground: Layer::new("ground", cell_size),
            paths: sparse("paths"),
            houses: sparse("buildings"),
            props: sparse("props"),
            traffic: Layer::sparse("traffic", cell_size, 1.0),
            left_out: BTreeMap::new(),
        }
    }

    /// Adds a building from the names of all its turns. In glTF, the front of a thing faces south.
    pub fn add_building(&mut self, height: f64, mut names: Vec<String>) {
        names.rotate_right(self.outline.sides() / 2);
        self.buildings.push(Building { height, names });
    }

    pub fn leave_out<'a>(&mut self, reason: &'static str, pieces: impl Iterator<Item = &'a Piece>) {
        for file in pieces.filter_map(|piece| piece.file.clone()) {
            self.left_out.entry(reason).or_default().push(file);
        }
    }

    pub fn sea(&self) -> Option<&Ground> {
        self.grounds.iter().skip(1).find(|ground| ground.is_water())
    }

    /// The dry ground that needs slopes or banks around it. There is room for only one, on the heights.
    pub fn upland(&self) -> Option<&Ground> {
        let dry = self.grounds.iter().filter(|ground| ground.shore.is_some() && !ground.is_water());
        dry.max_by(|a, b| a.height.total_cmp(&b.height))
    }

    /// The grounds that have sockets of their own, if they are to be terrains too. Biomes can then ask for them at each
    /// corner, which gives shores a clean outline. Hexes have no terrains.
    pub fn terrains(&self) -> Vec<&'static str> {
        let edged = Vec::from_iter(self.grounds.iter().filter(|own| own.shore.is_some()).map(|own| own.name));
        let is_needed = self.outline == Outline::Square && !edged.is_empty();
        if is_needed { [vec![self.grounds[0].name], edged].concat() } else { Vec::new() }
    }

    /// The ground of the open country. In a kit for cities, the common ground is pavement.
    pub fn country(&self) -> Option<&Ground> {
        self.grounds.iter().find(|ground| ground.name == "grass" && ground.shore.is_none()).or(self.grounds.first())
    }

    /// The road, if it can form a network.
    pub fn network(&self) -> Option<&Line> {
        self.lines.get(&Kind::Road).filter(|road| road.can_fork())
    }

    /// Whether rivers can rise, meet and end.
    pub fn has_rivers(&self) -> bool {
        self.lines
            .get(&Kind::River)
            .is_some_and(|river| river.can_fork() && (river.can_end() || self.ground.has("mouth")))
    }

    /// Whether it has streets and buildings, but no country to lie between towns.
    pub fn is_all_city(&self) -> bool {
        let is_paved = self.grounds.iter().all(|ground| ground.name == "stone");
        let can_cross = self.network().is_some_and(|road| road.tiles.contains_key(&15));
        self.outline == Outline::Square && is_paved && can_cross && !self.buildings.is_empty() && !self.has_rivers()
    }
}
