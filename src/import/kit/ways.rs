//! Writes the tiles of roads, rivers and walls, with their bridges and mouths.

use glam::DVec3;

use super::catalog::{Catalog, Line};
use super::color::Color;
use super::grounds::Ground;
use super::lines::Kind;
use super::piece::Piece;
use super::sides::{Socket, Tile};
use super::writer::Writer;

/// Weights: of the plainest straight piece, of the other straight ones, and of all the rest.
const STRAIGHT: [f64; 2] = [2.0, 0.2];
const TURNING: f64 = 0.4;
/// A river that has to go on should rather open to the sea.
const MOUTH: f64 = 25.0;
const STOPGAP: f64 = 0.001;

/// Few kits have a piece in which a river meets the sea. Open water then ends it, there and at its source. `homes` are
/// the grounds at each tile's sides.
pub(super) fn pond(writer: &mut Writer, tiles: &[Tile], homes: &[Vec<usize>]) -> Option<Tile> {
    let Catalog { outline, grounds, .. } = &*writer.catalog;
    let (river, sea) = (writer.line(Kind::River)?, writer.catalog.sea()?);
    if sea.shore.is_some() && tiles.iter().any(|tile| tile.shape(river) != 0 && tile.shape(sea.socket) != 0) {
        return None;
    }
    let is_open_water = |&(tile, homes): &(&Tile, &Vec<usize>)| {
        matches!(homes[..], [only] if grounds[only].is_water()) && tile.piece.is_plain(*outline)
    };
    let (water, _) = tiles.iter().zip(homes).find(is_open_water)?;
    writer.coast.extend(sea.shore.iter().flat_map(|&shore| [sea.socket, shore, writer.sockets.partner(shore)]));
    let sides = (0..outline.sides()).map(|side| if side == 0 { river } else { grounds[0].socket }).collect();
    Some(Tile { piece: water.piece.clone(), sides })
}

/// A `pond` takes the place of its own ends. If it `has_traffic`, its straight tiles offer their axes.
pub(super) fn add_line(
    writer: &mut Writer,
    (kind, socket): (Kind, Socket),
    tiles: &[&Tile],
    pond: Option<&Tile>,
    has_traffic: bool,
) {
    let outline = writer.catalog.outline;
    let is_solid = kind != Kind::Road;
    let material = writer.sockets.profile(socket).middle().map(|own| Color(own.color).material());
    let mut line = Line { material, ..Line::default() };
    for (index, tile) in pond.into_iter().chain(tiles.iter().copied()).enumerate() {
        let shape = tile.shape(socket);
        let weight = match shape.count_ones() {
            1 if pond.is_some() && index > 0 => 0.0,
            _ if outline.is_straight(shape) => STRAIGHT[usize::from(line.tiles.contains_key(&shape))],
            _ => TURNING,
        };
        if has_traffic && outline.is_straight(shape) {
            add_with_axes(writer, &mut line, tile, shape, weight);
        } else {
            let names = writer.add(kind.name(), tile, weight).gameplay(kind.name(), is_solid).names.clone();
            line.add(shape, names, outline);
        }
    }
    // Two lines cross now and then. A fork that stands in there spoils less than a block without a solution.
    let richest = tiles.iter().max_by_key(|tile| tile.shape(socket).count_ones());
    if let Some(fork) = richest.filter(|fork| line.can_fork() && !fork.has_only(&[socket])) {
        let stopgap = Tile { piece: fork.piece.clone(), sides: vec![socket; outline.sides()] };
        writer.add_turns(kind.name(), &stopgap, STOPGAP, 1).gameplay(kind.name(), is_solid);
    }
    // A block has to end the loops that leave it, until its neighbour is solved over that.
    let straight = tiles.iter().find(|tile| outline.is_straight(tile.shape(socket)));
    if let Some(straight) = straight.filter(|_| !line.can_end() && !line.can_fork()) {
        let mut stopgap = Tile::clone(straight);
        stopgap.sides[straight.shape(socket).trailing_zeros() as usize] = writer.catalog.grounds[0].socket;
        writer.add_turns(kind.name(), &stopgap, STOPGAP, outline.sides()).gameplay(kind.name(), is_solid);
    }
    writer.catalog.lines.insert(kind, line);
}

/// Each turn of a straight road gets an entry of its own, since `rotations` would all offer the same `up`.
fn add_with_axes(writer: &mut Writer, line: &mut Line, tile: &Tile, shape: u8, weight: f64) {
    let outline = writer.catalog.outline;
    writer.catalog.road_height.get_or_insert(tile.piece.level(outline));
    let turns = tile.turns(outline);
    for turn in 0..turns {
        let shape = outline.turned(shape, turn);
        let mut turned = tile.clone();
        turned.sides.rotate_right(turn);
        turned.piece.name += &format!("_{turn}");
        let mut added = writer.add_turns("road", &turned, weight / turns as f64, 1);
        added.set_in_mesh("turn", (turn * 360 / outline.sides()) as i64);
        added.set("up", format!("axis_{}", shape.trailing_zeros())).gameplay("road", false);
        line.add(shape, added.names, outline);
    }
}

/// Adds a piece if a river passes under a road in it.
pub(super) fn add_bridge(writer: &mut Writer, tile: &Tile, common: Socket) -> bool {
    let [Some(road), Some(river)] = [Kind::Road, Kind::River].map(|kind| writer.line(kind)) else { return false };
    let shapes = [road, river].map(|socket| tile.shape(socket));
    let is_bridge = shapes.iter().all(|shape| shape.count_ones() == 2) && tile.has_only(&[common, road, river]);
    if !is_bridge || !writer.is_at_home(tile, river) {
        return false;
    }
    let names = writer.add("bridge", tile, TURNING).gameplay("road", false).names.clone();
    for (turns, name) in names.into_iter().enumerate() {
        let turned = shapes.map(|shape| writer.catalog.outline.turned(shape, turns));
        writer.catalog.bridges.entry(turned).or_insert(name);
    }
    true
}

/// Adds a piece if a river runs into the sea in it.
pub(super) fn add_mouth(writer: &mut Writer, tile: &Tile, common: Socket) -> bool {
    let (Some(river), Some(&Ground { socket: sea, shore: Some(shore), .. })) =
        (writer.line(Kind::River), writer.catalog.sea())
    else {
        return false;
    };
    let is_mouth = tile.shape(river) != 0
        && tile.shape(sea) != 0
        && tile.has_only(&[common, river, sea, shore, writer.sockets.partner(shore)]);
    if is_mouth {
        writer.add("mouth", tile, MOUTH).gameplay("river", true);
    }
    is_mouth
}

/// Adds the flat props that make paths, each with its shape.
pub(super) fn add_paths(catalog: &mut Catalog, paths: Vec<(Piece, u8)>) {
    let outline = catalog.outline;
    for (mut piece, shape) in paths {
        piece.shift(DVec3::Y * -piece.bounds()[0].y);
        let socket = |side: usize| Socket { class: usize::from(shape >> side & 1), is_reversed: false };
        let tile = Tile { piece, sides: (0..outline.sides()).map(socket).collect() };
        let mut added = catalog.paths.add("road", &tile.piece, TURNING, tile.turns(outline));
        added.sides(tile.sides.iter().map(|side| vec![["open", "road"][side.class].to_owned()]).collect());
        let line = catalog.lines.entry(Kind::Road).or_default();
        line.is_overlay = true;
        line.add(shape, added.gameplay("road", false).names.clone(), outline);
    }
}
