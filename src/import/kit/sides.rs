//! Samples height and colour along the sides of pieces, and gives the same socket to those that match.

use glam::DVec3;

use super::color::Color;
use super::grid::median;
use super::outline::Outline;
use super::piece::{Piece, are_alike};
use crate::mesh::Hit;

const SAMPLES: usize = 48;
/// How far inside a side it is sampled, in cells.
const INSET: f64 = 0.012;
/// The most samples that may differ between two sides that match, and that may be painted over.
const MOST_MISFITS: usize = 3;
const MOST_PAINTED: usize = 16;
/// What is this much higher than the ground stands on a side and is no part of it.
const CLUTTER_HEIGHT: f64 = 0.025;

/// A side as it shows from above, clockwise around its piece.
#[derive(Clone)]
pub(super) struct Profile(Vec<Option<Hit>>);

impl Profile {
    pub fn all(piece: &Piece, outline: Outline) -> Vec<Self> {
        (0..outline.sides()).map(|side| Self(outline.along(side, INSET, SAMPLES).tops(&piece.mesh))).collect()
    }

    pub fn middle(&self) -> Option<Hit> {
        // A road's middle line is not the road.
        self.0[SAMPLES / 2 - 3]
    }

    pub fn ends(&self) -> [Option<Hit>; 2] {
        [self.0[0], self.0[SAMPLES - 1]]
    }

    /// The share of it that has anything.
    pub fn coverage(&self) -> f64 {
        self.0.iter().flatten().count() as f64 / SAMPLES as f64
    }

    /// Its height and colour, if it has the same all along.
    pub fn uniform(&self) -> Option<Hit> {
        self.middle().filter(|_| self.0.iter().filter(|&&own| !are_alike(own, self.middle())).count() <= MOST_MISFITS)
    }

    fn reversed(&self) -> Self {
        Self(self.0.iter().rev().copied().collect())
    }

    /// The samples for which `other` has nothing that `fits`, at that place or beside it.
    fn misfits(&self, other: &Self, fits: impl Fn(Option<Hit>, Option<Hit>) -> bool) -> impl Iterator<Item = usize> {
        let near = |at: usize| &other.0[at.saturating_sub(1)..SAMPLES.min(at + 2)];
        (0..SAMPLES).filter(move |&at| !near(at).iter().any(|&theirs| fits(self.0[at], theirs)))
    }

    /// `None` unless they match.
    fn distance(&self, other: &Self) -> Option<usize> {
        let count = |a: &Self, b| {
            Some(a.misfits(b, are_alike).take(MOST_MISFITS + 1).count()).filter(|&own| own <= MOST_MISFITS)
        };
        Some(count(self, other)? + count(other, self)?)
    }

    /// The same, but forgives paint, such as a road's markings, and what stands on it or hangs over it.
    fn loose_distance(&self, other: &Self) -> Option<usize> {
        let is_level = |own: Option<Hit>, theirs: Option<Hit>| {
            own.zip(theirs).is_some_and(|(own, theirs)| are_alike(Some(own), Some(Hit { color: own.color, ..theirs })))
        };
        let verges = Vec::from_iter(other.ends().into_iter().flatten());
        let fitting = (0..2).filter(|&end| is_level(self.ends()[end], other.ends()[end]));
        let grounds = Vec::from_iter(fitting.filter_map(|end| self.ends()[end]));
        // What has the ground's colour and reaches a corner is a slope.
        let is_clutter = |own: Option<Hit>| {
            own.is_some_and(|own| {
                let is_ground = grounds.iter().any(|ground| Color(own.color).is_like(Color(ground.color)));
                verges.iter().all(|verge| own.height > verge.height + CLUTTER_HEIGHT)
                    && grounds.len() > usize::from(is_ground)
            })
        };
        let uneven = self.misfits(other, |own, theirs| is_level(own, theirs) || is_clutter(own)).count();
        let is_akin = |own: Option<Hit>, theirs: Option<Hit>| {
            is_clutter(own)
                || own.zip(theirs).is_some_and(|(own, theirs)| Color(own.color).is_akin(Color(theirs.color)))
        };
        let painted = Vec::from_iter(self.misfits(other, is_akin));
        // Paint across the middle is a road.
        let in_middle = painted.iter().filter(|at| (SAMPLES / 2 - 3..SAMPLES / 2 + 3).contains(at)).count();
        let fits = uneven <= MOST_MISFITS && painted.len() <= MOST_PAINTED && in_middle <= MOST_MISFITS;
        fits.then(|| self.misfits(other, are_alike).count())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Socket {
    /// Among the [`Sockets`].
    pub class: usize,
    /// Never for a side that is its own mirror image.
    pub is_reversed: bool,
}

/// The sides that match each other.
pub(super) struct Class {
    /// That of the first.
    pub profile: Profile,
    reversed: Profile,
    pub is_symmetric: bool,
    /// Its piece and its position.
    pub first: String,
}

#[derive(Default)]
pub(super) struct Sockets(pub Vec<Class>);

/// A bit for each side that has a socket.
pub(super) fn shape(sides: &[Socket], socket: Socket) -> u8 {
    sides.iter().enumerate().map(|(side, &own)| u8::from(own == socket) << side).sum()
}

/// A piece that fills its cell.
#[derive(Clone)]
pub(super) struct Tile {
    pub piece: Piece,
    pub sides: Vec<Socket>,
}

impl Tile {
    pub fn shape(&self, socket: Socket) -> u8 {
        shape(&self.sides, socket)
    }

    pub fn has_only(&self, sockets: &[Socket]) -> bool {
        self.sides.iter().all(|own| sockets.contains(own))
    }

    /// How many of its turns differ.
    pub fn turns(&self, outline: Outline) -> usize {
        let count = outline.sides();
        let keeps_sides = |turns: usize| (0..count).all(|side| self.sides[side] == self.sides[(side + turns) % count]);
        let repeats = |&turns: &usize| keeps_sides(turns) && self.piece.repeats_after(outline, turns);
        (1..count).filter(|&turns| count.is_multiple_of(turns)).find(repeats).unwrap_or(count)
    }
}

impl Sockets {
    /// The simplest pieces come first, so that sides are compared with clean ones.
    pub fn of(mut pieces: Vec<Piece>, outline: Outline) -> (Self, Vec<Tile>) {
        let bottom = median(pieces.iter().map(|piece| piece.bounds()[0].y));
        let drop_of = |piece: &Piece| Some(bottom - piece.bounds()[0].y).filter(|by| by.abs() > 0.03);
        pieces.sort_by_cached_key(|piece| (drop_of(piece).is_some(), piece.mesh.triangle_count()));
        let mut sockets = Self::default();
        let mut tiles = Vec::new();
        for mut piece in pieces {
            // A piece may have been exported from another height than the rest.
            if let Some(by) = drop_of(&piece) {
                let mut moved = piece.clone();
                moved.shift(DVec3::Y * by);
                let known =
                    |own: &Piece| Profile::all(own, outline).iter().filter_map(|side| sockets.find(side)).count();
                if known(&piece) == 0 && known(&moved) > 0 {
                    piece = moved;
                }
            }
            tiles.push(sockets.add(piece, outline));
        }
        (sockets, tiles)
    }

    pub fn add(&mut self, piece: Piece, outline: Outline) -> Tile {
        let mut sides = Vec::new();
        for (side, profile) in Profile::all(&piece, outline).into_iter().enumerate() {
            sides.push(self.find(&profile).unwrap_or_else(|| {
                let reversed = profile.reversed();
                let is_symmetric = profile.distance(&reversed).is_some();
                self.0.push(Class { profile, reversed, is_symmetric, first: format!("{}.{side}", piece.name) });
                Socket { class: self.0.len() - 1, is_reversed: false }
            }));
        }
        Tile { piece, sides }
    }

    pub fn all(&self) -> impl Iterator<Item = Socket> {
        let both = (0..self.0.len()).flat_map(|class| [false, true].map(|is_reversed| Socket { class, is_reversed }));
        both.filter(|socket| !(socket.is_reversed && self.0[socket.class].is_symmetric))
    }

    /// The one that fits it.
    pub fn partner(&self, socket: Socket) -> Socket {
        Socket { is_reversed: !socket.is_reversed && !self.0[socket.class].is_symmetric, ..socket }
    }

    pub fn profile(&self, socket: Socket) -> &Profile {
        let class = &self.0[socket.class];
        if socket.is_reversed { &class.reversed } else { &class.profile }
    }

    fn find(&self, profile: &Profile) -> Option<Socket> {
        let distances = self.all().filter_map(|socket| Some((profile.distance(self.profile(socket))?, socket)));
        distances.min().map(|(_, socket)| socket)
    }

    /// The one of some sockets that another could pass for.
    pub fn nearest(&self, socket: Socket, among: &[Socket]) -> Option<Socket> {
        let distance = |&other: &Socket| Some((self.profile(socket).loose_distance(self.profile(other))?, other));
        among.iter().filter_map(distance).min().map(|(_, other)| other)
    }
}
