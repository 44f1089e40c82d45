//! Sorts the pieces that fill a cell into groups, and writes them as the tiles of the ground.

use super::catalog::Catalog;
use super::grounds::{self, Ground};
use super::lines::Kind;
use super::piece::Piece;
use super::role::{KNEE_HEIGHT, Role};
use super::sides::{Socket, Sockets, Tile};
use super::ways;
use super::writer::Writer;

/// The weights of the common plain ground and of any other. They count only under the preset `plain`.
const PLAIN: [f64; 2] = [100.0, 5.0];
/// More pieces that have no use would only slow the solver.
const MOST_SPARES: usize = 32;
const MOST_UNPLANNED: usize = 160;

/// `paths` are flat props with their shapes, which serve if the ground has no road of its own. `has_traffic` tells
/// whether there are props to put on roads.
pub(super) fn add(catalog: &mut Catalog, pieces: Vec<Piece>, paths: Vec<(Piece, u8)>, has_traffic: bool) {
    let outline = catalog.outline;
    let (mut sockets, mut tiles) = Sockets::of(pieces, outline);
    catalog.grounds = grounds::find(&mut sockets, &mut tiles, outline);
    let writer = &mut Writer::new(catalog, sockets);
    let Some(common) = writer.catalog.grounds.first().map(|ground| ground.socket) else {
        return add_spares(writer, tiles.iter().collect());
    };
    let homes = writer.merge_sockets(&mut tiles, common);
    let pond = ways::pond(writer, &tiles, &homes);

    // The common ground's plain tile has to be the layer's first.
    let mut left = Vec::from_iter(tiles.iter().zip(homes));
    left.sort_by_cached_key(|(tile, homes)| {
        *homes != [0] || !tile.has_only(&[common]) || !tile.piece.is_plain(outline)
    });
    left.retain(|(tile, homes)| !add_ground(writer, tile, homes, common) && !add_shore(writer, tile, common));
    let mut left = Vec::from_iter(left.into_iter().map(|(tile, _)| tile));
    for line @ (kind, socket) in writer.lines.clone() {
        let is_own = |tile: &mut &Tile| {
            tile.has_only(&[common, socket]) && tile.shape(socket) != 0 && writer.is_at_home(tile, socket)
        };
        let own = Vec::from_iter(left.extract_if(.., is_own));
        let pond = pond.as_ref().filter(|_| kind == Kind::River);
        ways::add_line(writer, line, &own, pond, has_traffic && kind == Kind::Road);
    }
    left.retain(|tile| !ways::add_bridge(writer, tile, common) && !ways::add_mouth(writer, tile, common));
    if writer.line(Kind::Road).is_none() {
        ways::add_paths(writer.catalog, paths);
    } else {
        writer.catalog.leave_out("are paths, where the ground has roads of its own", paths.iter().map(|path| &path.0));
    }
    add_spares(writer, left);
}

/// Adds a piece if it has one ground all round, with whatever stands on it. `homes` are the grounds at its sides.
fn add_ground(writer: &mut Writer, tile: &Tile, homes: &[usize], common: Socket) -> bool {
    let outline = writer.catalog.outline;
    let is_plain = tile.piece.is_plain(outline);
    let home = match *homes {
        [only] => only,
        [] if !is_plain => 0,
        _ => return false,
    };
    let ground @ &Ground { name, socket, height: floor, shore } = &writer.catalog.grounds[home];
    let is_water = ground.is_water();
    if !tile.has_only(&[if shore.is_some() { socket } else { common }]) {
        return false;
    }
    if is_plain {
        let mut added = writer.add(name, tile, PLAIN[home.min(1)]);
        added.gameplay(name, is_water);
        // A prop stands at the height of the land, or of the water.
        if is_water || floor.abs() < 0.02 {
            added.set("up", if is_water { "water" } else { "ground" });
        }
        let first = added.names.swap_remove(0);
        writer.catalog.background.get_or_insert(first);
        return true;
    }
    let height = tile.piece.bounds()[1].y - floor;
    let is_solid = is_water || height > KNEE_HEIGHT;
    let (kind, tag) = match Role::of(&tile.piece, floor, true) {
        Role::Building if !is_water && shore.is_none() => {
            let mut added = writer.add_turns("building", tile, 1.0, outline.sides());
            let names = added.gameplay("building", is_solid).names.clone();
            writer.catalog.add_building(height, names);
            return true;
        }
        Role::Part => return false,
        Role::Tree | Role::Plant => ("trees", "tree"),
        Role::Rock => ("rocks", "rock"),
        _ => ("extras", name),
    };
    writer.add(&format!("{name}_{kind}"), tile, 1.0).gameplay(tag, is_solid);
    true
}

/// Adds a piece if it leads from the common ground to another.
fn add_shore(writer: &mut Writer, tile: &Tile, common: Socket) -> bool {
    let leads_to = |ground: &&Ground| {
        ground.shore.is_some_and(|shore| {
            tile.shape(shore) != 0 && tile.has_only(&[common, ground.socket, shore, writer.sockets.partner(shore)])
        })
    };
    let Some(ground) = writer.catalog.grounds.iter().find(leads_to) else { return false };
    let (group, tag) = (format!("{}_edge", ground.name), if ground.is_water() { "shore" } else { "slope" });
    writer.add(&group, tile, 1.0).gameplay(tag, false);
    true
}

/// Where there is a plan, these are only for pins. Otherwise the solver makes what it can of them.
fn add_spares(writer: &mut Writer, tiles: Vec<&Tile>) {
    let is_planned = !writer.catalog.lines.is_empty() || writer.catalog.grounds.iter().any(|own| own.shore.is_some());
    let (most, weight) = if is_planned { (MOST_SPARES, 0.0) } else { (MOST_UNPLANNED, 1.0) };
    for tile in tiles.iter().take(most) {
        writer.add("spare", tile, weight);
    }
    let beyond = tiles.iter().skip(most).map(|tile| &tile.piece);
    writer.catalog.leave_out("join no ground, road or river, and are too many to keep", beyond);
}
