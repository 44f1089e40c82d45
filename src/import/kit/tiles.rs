//! Sorts the pieces that fill a cell into groups, and writes them as the tiles of the ground.

use std::collections::BTreeMap;

use super::catalog::Catalog;
use super::grounds::{self, Ground};
use super::layer::Added;
use super::lines::{self, Kind};
use super::piece::{Piece, are_alike};
use super::role::Role;
use super::sides::{Profile, Socket, Sockets, Tile};

/// Weights, which count only under the preset `plain` and among the tiles of one group.
const PLAIN: f64 = 100.0;
/// Of a road's or a river's straight pieces, and of its others. All but the plainest straight ones are rarer.
const STRAIGHT: [f64; 2] = [2.0, 0.3];
const TURNING: f64 = 0.4;
/// More pieces that have no use would only slow the solver.
const MOST_SPARES: usize = 32;
const MOST_UNPLANNED: usize = 160;
/// In cells. A walker cannot step onto anything higher.
pub(super) const KNEE_HEIGHT: f64 = 0.2;
/// The sockets by which a river's banks, and the water that ends it, may touch a coast anywhere.
const BANK: [&str; 2] = ["bank/coast", "coast/bank"];

struct Writer<'a> {
    catalog: &'a mut Catalog,
    sockets: Sockets,
    names: BTreeMap<Socket, String>,
    lines: Vec<(Kind, Socket)>,
    /// The sides that are sea or coast, if open water has to serve as the mouth of a river.
    coast: Vec<Socket>,
}

/// `paths` are flat props with their shapes, which serve if the ground has no road of its own. `has_traffic` tells
/// whether there are props to put on roads.
pub(super) fn add(catalog: &mut Catalog, pieces: Vec<Piece>, paths: Vec<(Piece, u8)>, has_traffic: bool) {
    let outline = catalog.outline;
    let (mut sockets, mut tiles) = Sockets::of(pieces, outline);
    catalog.grounds = grounds::find(&mut sockets, &mut tiles, outline);
    let mut writer = Writer { catalog, sockets, names: BTreeMap::new(), lines: Vec::new(), coast: Vec::new() };
    let Some(common) = writer.catalog.grounds.first().map(|ground| ground.socket) else {
        return writer.add_spares(tiles.iter().collect());
    };
    let homes = writer.merge_sockets(&mut tiles, common);
    let pond = writer.pond(&tiles, &homes, common);

    let mut spares = Vec::new();
    // The common ground's plain tile has to be the layer's first.
    let mut order = Vec::from_iter(tiles.iter().zip(homes));
    order.sort_by_key(|(tile, homes)| *homes != [0] || !tile.has_only(&[common]) || !tile.piece.is_plain(outline));
    for (tile, homes) in order {
        if !(writer.add_ground(tile, &homes, common)
            || writer.add_shore(tile, common)
            || writer.is_on_a_line(tile, common))
        {
            spares.push(tile);
        }
    }
    for (kind, socket) in writer.lines.clone() {
        let own = tiles.iter().filter(|tile| tile.has_only(&[common, socket]) && tile.shape(socket) != 0);
        spares.extend(writer.add_line(kind, socket, own.collect(), has_traffic, pond.as_ref()));
    }
    spares.retain(|tile| !writer.add_junction(tile, common));
    if writer.line(Kind::Road).is_none() {
        add_paths(writer.catalog, paths);
    } else {
        let files = paths.into_iter().filter_map(|(piece, _)| piece.file);
        writer.catalog.left_out.extend(files.map(|file| ("are paths, and the ground has roads already", file)));
    }
    writer.add_spares(spares);
}

impl Writer<'_> {
    /// Finds the lines, and gives each side that is near enough the socket of a ground, a shore or a line. Returns the
    /// grounds that each tile has at its sides, since those that simply meet come to share one socket.
    fn merge_sockets(&mut self, tiles: &mut [Tile], common: Socket) -> Vec<Vec<usize>> {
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
            for side in tile.sides.iter_mut().filter(|side| !known.contains(side) && merged(**side) != common) {
                *side = self.sockets.nearest(*side, &known).unwrap_or(*side);
            }
            homes.push(Vec::from_iter((0..grounds.len()).filter(|&own| tile.shape(grounds[own].socket) != 0)));
            tile.sides.iter_mut().for_each(|side| *side = merged(*side));
        }
        homes
    }

    fn line(&self, kind: Kind) -> Option<Socket> {
        self.lines.iter().find(|line| line.0 == kind).map(|line| line.1)
    }

    /// Few kits have a piece in which a river meets the sea. Open water then ends it, there and at its source.
    fn pond(&mut self, tiles: &[Tile], homes: &[Vec<usize>], common: Socket) -> Option<Tile> {
        let (river, sea, outline) = (self.line(Kind::River)?, self.catalog.sea()?, self.catalog.outline);
        let has_mouth =
            sea.shore.is_some() && tiles.iter().any(|tile| tile.shape(river) != 0 && tile.shape(sea.socket) != 0);
        let is_sea = |homes: &[usize]| matches!(*homes, [only] if self.catalog.grounds[only].is_water());
        let is_open = |tile: &Tile| tile.has_only(&[tile.sides[0]]) && tile.piece.is_plain(outline);
        let (water, _) = tiles.iter().zip(homes).find(|&(tile, homes)| !has_mouth && is_sea(homes) && is_open(tile))?;
        self.coast.extend(sea.shore.iter().flat_map(|&shore| [sea.socket, shore, self.sockets.partner(shore)]));
        let sides = (0..outline.sides()).map(|side| if side == 0 { river } else { common }).collect();
        Some(Tile { piece: water.piece.clone(), sides })
    }

    fn add(&mut self, group: &str, tile: &Tile, weight: f64, turns: usize) -> Added<'_> {
        let is_river = self.line(Kind::River).is_some_and(|river| tile.shape(river) != 0) && !self.coast.is_empty();
        let names = |socket: &Socket| {
            let class = &self.sockets.0[socket.class];
            let name =
                self.names.get(socket).cloned().unwrap_or_else(|| match (class.is_symmetric, socket.is_reversed) {
                    (true, _) => class.first.clone(),
                    (false, false) => format!("{}/end", class.first),
                    (false, true) => format!("end/{}", class.first),
                });
            let is_bank = is_river && *socket == self.catalog.grounds[0].socket;
            let further = if is_bank { Some(BANK[0]) } else { self.coast.contains(socket).then_some(BANK[1]) };
            Vec::from_iter([name].into_iter().chain(further.map(str::to_owned)))
        };
        let sides = tile.sides.iter().map(names).collect();
        let mut added = self.catalog.ground.add(group, &tile.piece, weight, turns);
        added.set_in_mesh("fills", true).sides(sides);
        added
    }

    /// Adds a piece that has one ground all round, with whatever stands on it. `homes` are the grounds at its sides.
    fn add_ground(&mut self, tile: &Tile, homes: &[usize], common: Socket) -> bool {
        let outline = self.catalog.outline;
        let is_plain = tile.piece.is_plain(outline);
        let home = homes.first().copied();
        let ground = &self.catalog.grounds[home.unwrap_or(0)];
        if !tile.has_only(&[if ground.shore.is_some() { ground.socket } else { common }])
            || is_plain && home.is_none()
            || homes.len() > 1
        {
            return false;
        }
        let (name, floor, is_water, has_shore) =
            (ground.name, ground.height, ground.is_water(), ground.shore.is_some());
        let height = tile.piece.bounds()[1].y - floor;
        if is_plain {
            let mut added =
                self.add(name, tile, if home == Some(0) { PLAIN } else { PLAIN / 20.0 }, tile.turns(outline));
            added.gameplay(name, is_water);
            if is_water || floor.abs() < 0.02 {
                added.set("up", if is_water { "water" } else { "ground" });
            }
            let first = added.names[0].clone();
            self.catalog.background.get_or_insert(first);
            return true;
        }
        let is_solid = is_water || height > KNEE_HEIGHT;
        let (kind, tag) = match Role::of(&tile.piece, floor, true) {
            Role::Building if !is_water && !has_shore => {
                let names =
                    self.add("building", tile, 1.0, outline.sides()).gameplay("building", is_solid).names.clone();
                self.catalog.add_building(height, names);
                return true;
            }
            Role::Tree | Role::Plant => ("trees", "tree"),
            Role::Rock => ("rocks", "rock"),
            _ => ("extras", name),
        };
        self.add(&format!("{name}_{kind}"), tile, 1.0, tile.turns(outline)).gameplay(tag, is_solid);
        true
    }

    fn add_shore(&mut self, tile: &Tile, common: Socket) -> bool {
        let leads_to = |ground: &&Ground| {
            ground.shore.is_some_and(|shore| {
                tile.shape(shore) != 0 && tile.has_only(&[common, ground.socket, shore, self.sockets.partner(shore)])
            })
        };
        let Some(name) = self.catalog.grounds.iter().find(leads_to).map(|ground| ground.name) else { return false };
        let tag = if name == "water" { "shore" } else { "slope" };
        self.add(&format!("{name}_edge"), tile, 1.0, tile.turns(self.catalog.outline)).gameplay(tag, false);
        true
    }

    fn is_on_a_line(&self, tile: &Tile, common: Socket) -> bool {
        self.lines.iter().any(|&(_, socket)| tile.has_only(&[common, socket]) && tile.shape(socket) != 0)
    }

    /// Returns the pieces that run through other ground than the rest, such as snow.
    fn add_line<'t>(
        &mut self,
        kind: Kind,
        socket: Socket,
        tiles: Vec<&'t Tile>,
        has_traffic: bool,
        pond: Option<&'t Tile>,
    ) -> Vec<&'t Tile> {
        let outline = self.catalog.outline;
        let corners = |tile: &Tile| Vec::from_iter(Profile::all(&tile.piece, outline).iter().flat_map(Profile::ends));
        let verge = self.sockets.profile(self.catalog.grounds[0].socket).middle().map(|own| own.color);
        let is_at_home = |tile: &&Tile| {
            corners(tile)
                .into_iter()
                .flatten()
                .any(|own| are_alike(Some(own), verge.map(|color| crate::mesh::Hit { color, ..own })))
        };
        let is_split = tiles.iter().filter(|tile| outline.is_straight(tile.shape(socket))).any(is_at_home);
        let (mut own, strangers): (Vec<_>, Vec<_>) = tiles.into_iter().partition(|tile| !is_split || is_at_home(tile));
        let pond = pond.filter(|_| kind == Kind::River);
        own.extend(pond);

        let mut line = self.catalog.lines.remove(&kind).unwrap_or_default();
        for &tile in &own {
            let shape = tile.shape(socket);
            let is_pond = pond.is_some_and(|pond| std::ptr::eq(pond, tile));
            let weight = match shape.count_ones() {
                1 if pond.is_some() && !is_pond => 0.0,
                _ if outline.is_straight(shape) => STRAIGHT[usize::from(line.tiles.contains_key(&shape))],
                _ => TURNING,
            };
            let turns = tile.turns(outline);
            if kind != Kind::Road || !has_traffic || !outline.is_straight(shape) {
                let names =
                    self.add(kind.name(), tile, weight, turns).gameplay(kind.name(), kind != Kind::Road).names.clone();
                line.add(shape, names, outline);
                continue;
            }
            // `rotations` would offer the same axis from each turn.
            self.catalog.road_height.get_or_insert(tile.piece.level(outline));
            for turn in 0..turns {
                let (mut turned, shape) = (tile.clone(), outline.turned(shape, turn));
                turned.sides.rotate_right(turn);
                turned.piece.name += &format!("_{turn}");
                let mut added = self.add(kind.name(), &turned, weight / turns as f64, 1);
                added.set_in_mesh("turn", (turn * 360 / outline.sides()) as i64);
                added.set("up", format!("axis_{}", shape.trailing_zeros())).gameplay(kind.name(), false);
                line.add(shape, added.names, outline);
            }
        }
        // Two lines cross now and then. A fork that stands in there spoils less than a block without a solution.
        let richest = own.iter().max_by_key(|tile| tile.shape(socket).count_ones());
        if let Some(fork) = richest.filter(|fork| line.can_fork() && !fork.has_only(&[socket])) {
            let stopgap = Tile { piece: fork.piece.clone(), sides: vec![socket; outline.sides()] };
            self.add(kind.name(), &stopgap, 0.001, 1).gameplay(kind.name(), kind != Kind::Road);
        }
        self.catalog.lines.insert(kind, line);
        strangers
    }

    /// Adds a piece in which a river passes under a road, or runs into the sea.
    fn add_junction(&mut self, tile: &Tile, common: Socket) -> bool {
        let outline = self.catalog.outline;
        let Some(river) = self.line(Kind::River).filter(|&river| tile.shape(river) != 0) else { return false };
        if let Some(road) = self.line(Kind::Road).filter(|&road| tile.has_only(&[common, river, road]))
            && let shapes = [road, river].map(|socket| tile.shape(socket))
            && shapes.iter().all(|shape| shape.count_ones() == 2)
        {
            let names = self.add("bridge", tile, TURNING, tile.turns(outline)).gameplay("road", false).names.clone();
            for (turns, name) in names.into_iter().enumerate() {
                self.catalog.bridges.entry(shapes.map(|shape| outline.turned(shape, turns))).or_insert(name);
            }
            return true;
        }
        let Some(&Ground { socket: sea, shore: Some(shore), .. }) = self.catalog.sea() else { return false };
        let is_mouth = tile.shape(sea) != 0 && tile.has_only(&[common, river, sea, shore, self.sockets.partner(shore)]);
        if is_mouth {
            self.add("mouth", tile, PLAIN / 4.0, tile.turns(outline)).gameplay("river", true);
        }
        is_mouth
    }

    /// Where there is a plan, these are only for pins. Otherwise the solver makes what it can of them.
    fn add_spares(&mut self, tiles: Vec<&Tile>) {
        let is_planned = !self.lines.is_empty() || !self.catalog.paths.is_empty() || self.catalog.grounds.len() > 1;
        let (most, weight) = if is_planned { (MOST_SPARES, 0.0) } else { (MOST_UNPLANNED, 1.0) };
        for tile in tiles.iter().take(most) {
            self.add("spare", tile, weight, tile.turns(self.catalog.outline));
        }
        let files = tiles.iter().skip(most).filter_map(|tile| tile.piece.file.clone());
        self.catalog
            .left_out
            .extend(files.map(|file| ("join no ground, road or river, and are too many to keep", file)));
    }
}

/// Adds the flat props that make paths, each with its shape.
fn add_paths(catalog: &mut Catalog, paths: Vec<(Piece, u8)>) {
    let outline = catalog.outline;
    for (mut piece, shape) in paths {
        piece.shift(glam::DVec3::Y * -piece.bounds()[0].y);
        let sockets =
            (0..outline.sides()).map(|side| Socket { class: usize::from(shape >> side & 1), is_reversed: false });
        let tile = Tile { piece, sides: sockets.collect() };
        let mut added = catalog.paths.add("road", &tile.piece, TURNING, tile.turns(outline));
        added.sides(tile.sides.iter().map(|side| vec![["open", "road"][side.class].to_owned()]).collect());
        let line = catalog.lines.entry(Kind::Road).or_default();
        line.is_overlay = true;
        line.add(shape, added.gameplay("road", false).names.clone(), outline);
    }
}
