//! Ground that crosses a cell from one terrain to another. Pieces of one [`Profile`] meet exactly.

use glam::{Vec2, Vec3, vec3};

use crate::colour::Colour;
use crate::mesh::Mesh;
use crate::random::Random;
use crate::shapes::{polygon, sheet};

/// Positions are rounded on their way to the screen, so pieces of ground are wider than their cells by this factor.
pub const OVERLAP: f32 = 1.006;

/// A strip of a slope, from where the one before it ends.
#[derive(Clone, Copy)]
pub struct Band {
    /// The share of the way across the cell, and the height, at which it ends.
    end: [f32; 2],
    /// At its start and at its end.
    pub colours: [Colour; 2],
    /// How far the points of its end may stray.
    rough: f32,
}

pub fn band(end: [f32; 2], colours: [Colour; 2], rough: f32) -> Band {
    Band { end, colours, rough }
}

/// A line across a cell, in x and z, along which a profile is laid.
#[derive(Clone, Copy)]
pub struct Spoke {
    pub from: Vec2,
    pub to: Vec2,
    /// Moves all but the ends of the profile along it, as a share of its length, which rounds a bend.
    pub shift: f32,
}

pub struct Profile {
    /// The height at which it starts.
    pub start: f32,
    pub bands: Vec<Band>,
    /// How far a whole spoke may stray, as a share of its length.
    pub wander: f32,
    /// The height that its skirts reach down to, and their colour.
    pub skirt: (f32, Colour),
}

impl Profile {
    pub fn end(&self) -> f32 {
        self.bands[self.bands.len() - 1].end[1]
    }

    /// `spokes` run from left to right, as seen from their starts. The outer two lie on sides of the cell, so they
    /// keep to the profile, and have skirts.
    pub fn swept(&self, spokes: &[Spoke], seed: u32) -> Mesh {
        let mut random = Random::new(seed);
        let last = spokes.len() - 1;
        let lines: Vec<_> =
            (0..=last).map(|i| self.line(spokes[i], (i != 0 && i != last).then_some(&mut random))).collect();
        let mut mesh = self.skirt(&lines[0]) + self.skirt(&lines[last]).flipped();
        for (i, band) in self.bands.iter().enumerate() {
            let rows = [i, i + 1].map(|row| lines.iter().map(|line| line[row]).collect::<Vec<_>>());
            let strip = sheet(&rows, band.colours[0]).faceted();
            let strip = strip.painted(|_, corner| band.colours[usize::from(rows[1].contains(&corner.at))]);
            mesh += strip.mottled(band.rough * 1.5, seed);
        }
        mesh
    }

    fn line(&self, Spoke { from, to, shift }: Spoke, mut random: Option<&mut Random>) -> Vec<Vec3> {
        let mut stray = |reach: f32| random.as_mut().map_or(0.0, |random| random.spread(reach));
        let standing = |at: Vec2, y: f32| vec3(at.x, y, at.y);
        let shift = shift + stray(self.wander);
        let mut line = vec![standing(from, self.start)];
        for &Band { end: [along, y], rough, .. } in &self.bands[..self.bands.len() - 1] {
            let at = from.lerp(to, (along + shift + stray(rough)).max(0.02)) + (to - from).perp() * stray(rough);
            line.push(standing(at, y + stray(rough)));
        }
        line.push(standing(to, self.end()));
        line
    }

    /// The wall beneath the leftmost line. Its fan starts under the higher end, which sees all of the line.
    fn skirt(&self, line: &[Vec3]) -> Mesh {
        let (depth, colour) = self.skirt;
        let mut points = [&[line[line.len() - 1].with_y(depth), line[0].with_y(depth)], line].concat();
        points.rotate_left(usize::from(self.start > self.end()));
        polygon(&points, colour)
    }
}
