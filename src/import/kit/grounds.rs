//! Finds a kit's kinds of plain ground, and the pieces that lead from the commonest to the others.

use std::collections::BTreeSet;

use glam::DVec3;

use super::color::Color;
use super::outline::Outline;
use super::piece::Piece;
use super::sides::{Socket, Sockets, Tile};

/// The highest step, in cells, at which two grounds may meet with no piece between them.
const HIGHEST_STEP: f64 = 0.15;
/// The colour of the land under a kit of props alone.
const MEADOW: [u8; 3] = [124, 168, 84];

pub(super) struct Ground {
    pub name: &'static str,
    /// As its pieces had it at first.
    pub socket: Socket,
    /// Of its top, above that of the common ground.
    pub height: f64,
    /// The side that leads clockwise from the common ground to it. Without one, the two just meet.
    pub shore: Option<Socket>,
}

impl Ground {
    pub fn is_water(&self) -> bool {
        self.name == "water"
    }
}

/// The common one comes first. There is none if no side is plain. This adds the plain pieces that the others lack,
/// and moves all pieces so that the top of the common ground lies at 0.
pub(super) fn find(sockets: &mut Sockets, tiles: &mut Vec<Tile>, outline: Outline) -> Vec<Ground> {
    let Some(common) = common(sockets, tiles, outline) else { return Vec::new() };
    let Some((plain, base)) = plain_tile(tiles, common, outline).zip(sockets.profile(common).uniform()) else {
        return Vec::new();
    };
    let top = plain.piece.level(outline);
    let depth = top - plain.piece.bounds()[0].y;
    let mut grounds = vec![Ground { name: Color(base.color).material(), socket: common, height: 0.0, shore: None }];
    for socket in Vec::from_iter(sockets.all().filter(|&socket| socket != common)) {
        let Some(own) = sockets.profile(socket).uniform() else { continue };
        let shore = shore(sockets, tiles, [common, socket], outline);
        let is_highland = own.height > base.height && Color(own.color).is_like(Color(base.color));
        if is_highland && shore.is_some() && plain_tile(tiles, socket, outline).is_none() {
            raise(tiles, [common, socket], own.height - base.height);
        }
        let Some(plain) = plain_tile(tiles, socket, outline) else { continue };
        let height = plain.piece.level(outline) - top;
        // Lower ground needs walls around it.
        let can_meet = height.abs() <= HIGHEST_STEP && height > -depth - 0.01;
        let name = if is_highland { "highland" } else { Color(own.color).material() };
        if shore.is_some() || can_meet && !is_highland {
            grounds.push(Ground { name, socket, height, shore });
        }
    }
    // Of two that are made of the same, the one that joins better is kept.
    grounds[1..].sort_by_key(|ground| (ground.shore.is_none(), (ground.height.abs() * 50.0).round() as u32));
    let mut names = BTreeSet::new();
    grounds.retain(|ground| names.insert(ground.name));
    for tile in tiles {
        tile.piece.shift(DVec3::Y * -top);
    }
    grounds
}

/// Whether a side that is no shore's may simply lie beside the common ground.
pub(super) fn meets_common(socket: Socket, sockets: &Sockets, grounds: &[Ground]) -> bool {
    if let Some(ground) = grounds.iter().find(|ground| ground.socket == socket) {
        return ground.shore.is_none();
    }
    let [own, common] = [socket, grounds[0].socket].map(|socket| sockets.profile(socket).uniform());
    own.zip(common).is_some_and(|(own, common)| (own.height - common.height).abs() <= HIGHEST_STEP / 3.0)
}

fn plain_tile(tiles: &[Tile], socket: Socket, outline: Outline) -> Option<&Tile> {
    tiles.iter().find(|tile| tile.has_only(&[socket]) && tile.piece.is_plain(outline))
}

/// The plain side that most pieces have, and rather dry than wet.
fn common(sockets: &mut Sockets, tiles: &mut Vec<Tile>, outline: Outline) -> Option<Socket> {
    let rank = |socket: Socket| {
        let own = sockets.profile(socket).uniform()?;
        let count: u32 = tiles.iter().map(|tile| tile.shape(socket).count_ones()).sum();
        let has_plain = plain_tile(tiles, socket, outline).is_some();
        // Slopes and shores have plain sides too, so one without a piece of its own has to be far commoner.
        let merit = count * if has_plain { 4 } else { 1 } * if Color(own.color).is_green() { 3 } else { 2 };
        Some(((!Color(own.color).is_water(), merit), socket, has_plain, own))
    };
    let land = match sockets.all().filter_map(rank).max_by_key(|own| own.0) {
        Some((_, socket, true, _)) => return Some(socket),
        Some((.., own)) => Piece::land(own.height, own.color),
        None if tiles.is_empty() => Piece::land(0.0, MEADOW),
        None => return None,
    };
    tiles.insert(0, sockets.add(land, outline));
    Some(tiles[0].sides[0])
}

/// The side between two grounds, if there are enough pieces with it to draw any outline.
fn shore(sockets: &Sockets, tiles: &[Tile], [outer, inner]: [Socket; 2], outline: Outline) -> Option<Socket> {
    // How many sides of the inner ground the pieces must have, to go straight on and to turn both ways.
    let needed = if outline == Outline::Square { 0..=2 } else { 1..=3 };
    sockets.all().filter(|&socket| sockets.partner(socket) != socket).find(|&shore| {
        let has = |count: u32| {
            tiles.iter().any(|tile| {
                let after_shore = outline.turned(tile.shape(shore), 1);
                let leads_in = after_shore & (tile.shape(inner) | tile.shape(sockets.partner(shore))) != 0;
                tile.has_only(&[outer, inner, shore, sockets.partner(shore)])
                    && (after_shore.count_ones(), tile.shape(inner).count_ones(), leads_in) == (1, count, true)
            })
        };
        needed.clone().all(has)
    })
}

/// Kits have slopes, but leave it to the user to stack their ground for what lies on top.
fn raise(tiles: &mut Vec<Tile>, [low, high]: [Socket; 2], by: f64) {
    let mut raised =
        Vec::from_iter(tiles.iter().filter(|tile| tile.has_only(&[low]) && tile.piece.file.is_some()).cloned());
    for tile in &mut raised {
        tile.piece.shift(DVec3::Y * by);
        tile.sides.fill(high);
    }
    tiles.extend(raised);
}
