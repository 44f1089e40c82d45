//! Settles the sockets of the pieces that fill a cell, and writes such pieces with their names.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::color::Color;
use super::grounds::{self, Ground};
use super::layer::Added;
use super::lines::{self, Kind};
use super::role::is_called_building;
use super::sides::{Profile, Socket, Sockets, Tile};

/// The sockets by which a river's banks, and the water that ends it, may touch a coast anywhere.
const BANK: [&str; 2] = ["bank/coast", "coast/bank"];

pub(super) struct Writer<'a> {
    pub catalog: &'a mut Catalog,
    pub sockets: Sockets,
    pub lines: Vec<(Kind, Socket)>,
    /// The sides that are sea or coast, if open water has to serve as the mouth of a river.
    pub coast: Vec<Socket>,
    names: BTreeMap<Socket, String>,
}

impl<'a> Writer<'a> {
    pub fn new(catalog: &'a mut Catalog, sockets: Sockets) -> Self {
        Self { catalog, sockets, lines: Vec::new(), coast: Vec::new(), names: BTreeMap::new() }
    }

    pub fn line(&self, kind: Kind) -> Option<Socket> {
        self.lines.iter().find(|line| line.0 == kind).map(|line| line.1)
    }

    /// Finds the lines, and gives each side that is near enough the socket of a ground, a shore or a line. Returns the
    /// grounds that each tile has at its sides, since those that simply meet come to share the `common` socket.
    pub fn merge_sockets(&mut self, tiles: &mut [Tile], common: Socket) -> Vec<Vec<usize>> {
        let grounds = &self.catalog.grounds;
        let merged = |side: Socket| if grounds::meets_common(side, &self.sockets, grounds) { common } else { side };
        let sides = Vec::from_iter(tiles.iter().map(|tile| Vec::from_iter(tile.sides.iter().copied().map(merged))));
        self.lines = lines::find(&self.sockets, &sides, common, self.catalog.outline);
        self.names.extend(self.lines.iter().map(|&(kind, socket)| (socket, kind.name().to_owned())));
        for Ground { name, socket, shore, .. } in grounds {
            self.names.insert(*socket, (*name).to_owned());
            if let Some(shore) = *shore {
                self.names.insert(shore, format!("{}/{name}", grounds[0].name));
                self.names.insert(self.sockets.partner(shore), format!("{name}/{}", grounds[0].name));
            }
        }
        let known = Vec::from_iter(self.names.keys().copied());
        let mut homes = Vec::new();
        for tile in tiles {
            // A building may hide all of its ground.
            let otherwise = is_called_building(&tile.piece).then_some(common);
            for side in tile.sides.iter_mut().filter(|side| !known.contains(side) && merged(**side) != common) {
                *side = self.sockets.nearest(*side, &known).or(otherwise).unwrap_or(*side);
            }
            homes.push(Vec::from_iter((0..grounds.len()).filter(|&own| tile.shape(grounds[own].socket) != 0)));
            for side in &mut tile.sides {
                *side = merged(*side);
            }
        }
        homes
    }

    /// Whether a line's piece runs through the ground that its socket was found with, and not through snow, say.
    pub fn is_at_home(&self, tile: &Tile, line: Socket) -> bool {
        let verges = self.sockets.profile(line).ends();
        let corners = Profile::all(&tile.piece, self.catalog.outline).into_iter().flat_map(|side| side.ends());
        corners.flatten().any(|own| verges.iter().flatten().any(|verge| Color(own.color).is_akin(Color(verge.color))))
    }

    /// Adds a tile with each of its turns that differs.
    pub fn add(&mut self, group: &str, tile: &Tile, weight: f64) -> Added<'_> {
        self.add_turns(group, tile, weight, tile.turns(self.catalog.outline))
    }

    pub fn add_turns(&mut self, group: &str, tile: &Tile, weight: f64, turns: usize) -> Added<'_> {
        let has_banks = self.line(Kind::River).is_some_and(|river| tile.shape(river) != 0) && !self.coast.is_empty();
        let names = |&socket: &Socket| {
            let mut names = vec![self.name(socket)];
            if has_banks && socket == self.catalog.grounds[0].socket {
                names.push(BANK[0].to_owned());
            } else if self.coast.contains(&socket) {
                names.push(BANK[1].to_owned());
            }
            names
        };
        let sides = tile.sides.iter().map(names).collect();
        let corners = self.corners(tile);
        let mut added = self.catalog.ground.add(group, &tile.piece, weight, turns);
        added.set_in_mesh("fills", true).sides(sides);
        if let Some(corners) = corners {
            added.set("corners", corners);
        }
        added
    }

    /// The terrains at its top left, top right, bottom left and bottom right, if it has only those at its sides.
    fn corners(&self, tile: &Tile) -> Option<Vec<&'static str>> {
        let terrains = self.catalog.terrains();
        let start_of = |side: usize| {
            let socket = self.names.get(&tile.sides[side])?;
            terrains.iter().copied().find(|&terrain| socket.split('/').next() == Some(terrain))
        };
        [0, 1, 3, 2].into_iter().map(start_of).collect()
    }

    /// One that is no ground, shore or line is called after the first side that has it.
    fn name(&self, socket: Socket) -> String {
        let class = &self.sockets.0[socket.class];
        self.names.get(&socket).cloned().unwrap_or_else(|| match (class.is_symmetric, socket.is_reversed) {
            (true, _) => class.first.clone(),
            (false, false) => format!("{}/end", class.first),
            (false, true) => format!("end/{}", class.first),
        })
    }
}
