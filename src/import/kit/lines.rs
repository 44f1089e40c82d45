//! Finds the roads, rivers and walls that a kit's pieces can draw.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::color::Color;
use super::outline::Outline;
use super::piece::{Piece, are_alike};
use super::sides::{Profile, Socket, Sockets, shape};

/// In cells. A line that rises more is a wall, and a prop that rises more is no path.
const HIGHEST_ROAD: f64 = 0.12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Road,
    River,
    Wall,
}

impl Kind {
    pub fn name(self) -> &'static str {
        ["road", "river", "wall"][self as usize]
    }
}

/// The sides at which a line leaves a cell, for the one of each kind that has most shapes. A line has at least a
/// straight piece and a bend, whose other sides are the common ground. `sides` are those of each piece.
pub(super) fn find(sockets: &Sockets, sides: &[Vec<Socket>], ground: Socket, outline: Outline) -> Vec<(Kind, Socket)> {
    let Some(plain) = sockets.profile(ground).middle() else { return Vec::new() };
    let mut lines = Vec::new();
    for socket in sockets.all().filter(|&socket| socket != ground && sockets.partner(socket) == socket) {
        let own = sides
            .iter()
            .filter(|own| own.iter().all(|side| [ground, socket].contains(side)))
            .map(|own| shape(own, socket));
        let shapes = BTreeSet::from_iter(
            own.flat_map(|shape| (0..outline.sides()).map(move |turns| outline.turned(shape, turns))),
        );
        let can_turn =
            [Outline::is_straight, Outline::is_bend].iter().all(|is| shapes.iter().any(|&shape| is(outline, shape)));
        let Some(middle) = sockets.profile(socket).middle().filter(|_| can_turn) else { continue };
        let rise = middle.height - plain.height;
        let kind = match Color(middle.color).is_water() {
            _ if rise > HIGHEST_ROAD => Kind::Wall,
            true => Kind::River,
            false => Kind::Road,
        };
        // A dry river bed lies deeper than a road, and a kit may have all its lines in snow too.
        let depth = (rise.abs() * 20.0).round() as u32;
        let is_foreign = !sockets.profile(socket).ends().into_iter().any(|end| are_alike(end, Some(plain)));
        lines.push((kind, Reverse(shapes.len().min(24)), depth, is_foreign, socket));
    }
    lines.sort();
    lines.dedup_by_key(|line| line.0);
    lines.into_iter().map(|(kind, .., socket)| (kind, socket)).collect()
}

/// Takes the flat props that are laid over the ground to make paths, each with its shape, if they make a whole set.
pub(super) fn take_paths(props: &mut Vec<Piece>, outline: Outline) -> Vec<(Piece, u8)> {
    let shape_of = |piece: &Piece| {
        let sides = Profile::all(piece, outline);
        let is_crossed = |side: &Profile| side.middle().is_some() && side.ends() == [None; 2];
        let is_path =
            piece.size().y <= HIGHEST_ROAD && sides.iter().all(|side| is_crossed(side) || side.coverage() == 0.0);
        sides.iter().enumerate().map(|(at, side)| u8::from(is_path && is_crossed(side)) << at).sum::<u8>()
    };
    let shapes = Vec::from_iter(props.iter().map(shape_of));
    let is_fork = |_, shape: u8| shape.count_ones() > 2;
    if ![Outline::is_straight, Outline::is_bend, is_fork]
        .iter()
        .all(|is| shapes.iter().any(|&shape| is(outline, shape)))
    {
        return Vec::new();
    }
    let (paths, others): (Vec<_>, Vec<_>) = props.drain(..).zip(shapes).partition(|&(_, shape)| shape != 0);
    props.extend(others.into_iter().map(|(piece, _)| piece));
    paths
}
