//! The shape of a kit's cells. A cell is 1 wide, between two sides, with its middle at the origin.

use glam::DVec2;

use crate::mesh::Lattice;

const HALF_ROOT_3: f64 = 0.866_025_403_784_438_6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Outline {
    Square,
    Pointy,
    Flat,
}

/// The (x, z) of length 1 at a multiple of 30 degrees, clockwise from the north.
fn direction(degrees: usize) -> DVec2 {
    let sine = |degrees: usize| {
        let size = [0.0, 0.5, HALF_ROOT_3, 1.0, HALF_ROOT_3, 0.5][degrees / 30 % 6];
        if degrees % 360 < 180 { size } else { -size }
    };
    DVec2::new(sine(degrees), -sine(degrees + 90))
}

impl Outline {
    /// To the neighbour beyond each side, in the order of a tile's `edges`.
    pub fn steps(self) -> &'static [[i32; 2]] {
        match self {
            Self::Square => &[[0, -1], [1, 0], [0, 1], [-1, 0]],
            Self::Pointy => &[[1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0], [0, -1]],
            Self::Flat => &[[0, -1], [1, -1], [1, 0], [0, 1], [-1, 1], [-1, 0]],
        }
    }

    pub fn sides(self) -> usize {
        self.steps().len()
    }

    pub fn opposite(self, side: usize) -> usize {
        (side + self.sides() / 2) % self.sides()
    }

    /// Where a side lies, clockwise from the north.
    pub fn degrees(self, side: usize) -> usize {
        side * 360 / self.sides() + if self == Self::Pointy { 30 } else { 0 }
    }

    /// The size of the rectangle around it.
    pub fn extent(self) -> DVec2 {
        match self {
            Self::Square => DVec2::ONE,
            Self::Pointy => DVec2::new(1.0, 1.0 / HALF_ROOT_3),
            Self::Flat => DVec2::new(1.0 / HALF_ROOT_3, 1.0),
        }
    }

    /// A *shape* has a bit for each side. This turns it clockwise.
    pub fn turned(self, shape: u8, turns: usize) -> u8 {
        let twice = u32::from(shape) << turns;
        ((twice | twice >> self.sides()) & ((1 << self.sides()) - 1)) as u8
    }

    pub fn is_straight(self, shape: u8) -> bool {
        shape.count_ones() == 2 && self.turned(shape, self.sides() / 2) == shape
    }

    pub fn is_bend(self, shape: u8) -> bool {
        shape.count_ones() == 2 && !self.is_straight(shape)
    }

    /// A row of points clockwise along a side, this far inside it, that stops a little short of the corners.
    pub fn along(self, side: usize, inset: f64, count: usize) -> Lattice {
        let [outward, onward] = [0, 90].map(|turn| direction(self.degrees(side) + turn));
        let length = 0.94 * if self == Self::Square { 1.0 } else { 0.5 / HALF_ROOT_3 };
        let first = outward * (0.5 - inset) - onward * (length / 2.0);
        Lattice { first, steps: [onward * (length / (count - 1) as f64), outward], size: [count, 1] }
    }

    /// Points all over the disc within it, and beyond that in the corners of a square, turned clockwise by some sides.
    /// They avoid its lines of symmetry, where edges lie. Each comes with whether it is inside.
    pub fn across(self, turns: usize, count: usize) -> (Lattice, Vec<bool>) {
        let degrees = turns * 360 / self.sides();
        let steps = [90, 180].map(|turn| direction(degrees + turn) * (0.96 / count as f64));
        let first = steps[0] * (0.43 - count as f64 / 2.0) + steps[1] * (0.61 - count as f64 / 2.0);
        let point = |index: usize| first + steps[0] * (index % count) as f64 + steps[1] * (index / count) as f64;
        let is_inside = |index| (0..self.sides()).all(|side| direction(self.degrees(side)).dot(point(index)) < 0.49);
        (Lattice { first, steps, size: [count; 2] }, (0..count * count).map(is_inside).collect())
    }
}
