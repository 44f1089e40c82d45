//! A heap of coloured faces, and the ways to move, roughen and paint it. `+` and `sum` join meshes.

use std::iter::Sum;
use std::ops::{Add, AddAssign};

use glam::{Affine3A, Vec3, vec3};

use crate::colour::Colour;
use crate::random::Random;

#[derive(Clone, Copy)]
pub struct Corner {
    pub at: Vec3,
    pub colour: Colour,
}

/// How a face takes the light.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finish {
    pub glows: bool,
    pub is_two_sided: bool,
    /// It shares its normals with the smooth faces that it touches.
    pub is_smooth: bool,
    /// Its normals point straight up, so it shows no facets, even between two meshes.
    pub is_level: bool,
}

/// A fan of triangles from its first corner, anticlockwise as seen from the front.
#[derive(Clone)]
pub struct Face {
    pub corners: Vec<Corner>,
    pub finish: Finish,
}

impl Face {
    pub fn middle(&self) -> Vec3 {
        self.corners.iter().map(|corner| corner.at).sum::<Vec3>() / self.corners.len() as f32
    }

    pub fn triangles(&self) -> impl Iterator<Item = [Corner; 3]> {
        self.corners[1..].windows(2).map(|pair| [self.corners[0], pair[0], pair[1]])
    }

    pub fn normal(&self) -> Vec3 {
        self.triangles().map(|[a, b, c]| (b.at - a.at).cross(c.at - a.at)).sum::<Vec3>().normalize_or(Vec3::Y)
    }
}

#[derive(Clone, Default)]
pub struct Mesh {
    pub faces: Vec<Face>,
}

impl Mesh {
    fn with_faces(mut self, change: impl FnMut(&mut Face)) -> Self {
        self.faces.iter_mut().for_each(change);
        self
    }

    /// Moves each corner to where `to` says.
    pub fn warped(self, to: impl Fn(Vec3) -> Vec3) -> Self {
        self.with_faces(|face| face.corners.iter_mut().for_each(|corner| corner.at = to(corner.at)))
    }

    /// Faces keep their fronts, even in a mirror.
    pub fn transformed(self, by: Affine3A) -> Self {
        let moved = self.warped(|at| by.transform_point3(at));
        if by.matrix3.determinant() < 0.0 { moved.flipped() } else { moved }
    }

    /// Inside out.
    pub fn flipped(self) -> Self {
        self.with_faces(|face| face.corners[1..].reverse())
    }

    pub fn at(self, x: f32, y: f32, z: f32) -> Self {
        self.warped(|at| at + vec3(x, y, z))
    }

    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Affine3A::from_scale(vec3(x, y, z)))
    }

    pub fn sized(self, factor: f32) -> Self {
        self.scaled(factor, factor, factor)
    }

    /// Clockwise from above, like a pack's `turn`: 90 makes what faced south face west.
    pub fn turned(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_y(-degrees.to_radians()))
    }

    /// Its top leans to the south.
    pub fn pitched(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_x(degrees.to_radians()))
    }

    /// Its top leans to the east.
    pub fn rolled(self, degrees: f32) -> Self {
        self.transformed(Affine3A::from_rotation_z(-degrees.to_radians()))
    }

    /// Itself and its mirror image, east for west.
    pub fn paired(self) -> Self {
        self.clone().scaled(-1.0, 1.0, 1.0) + self
    }

    /// `count` of it, evenly around the y axis.
    pub fn around(self, count: u32) -> Self {
        (0..count).map(|i| self.clone().turned(360.0 * i as f32 / count as f32)).sum()
    }

    /// Moves corners at random by up to `reach` along each axis, and opens no cracks.
    pub fn jittered(self, reach: [f32; 3], seed: u32) -> Self {
        self.warped(|at| {
            let mut random = Random::at(at, seed);
            at + Vec3::from(reach.map(|reach| random.spread(reach)))
        })
    }

    /// Makes each triangle a face, to be painted on its own.
    pub fn faceted(self) -> Self {
        let split = |face: &Face| face.triangles().map(|corners| Face { corners: corners.into(), ..*face }).collect();
        Self { faces: self.faces.iter().flat_map::<Vec<_>, _>(split).collect() }
    }

    pub fn without(mut self, is_unwanted: impl Fn(&Face) -> bool) -> Self {
        self.faces.retain(|face| !is_unwanted(face));
        self
    }

    /// Without the faces that look straight down.
    pub fn bottomless(self) -> Self {
        self.without(|face| face.normal().y < -0.95)
    }

    /// Gives each corner the colour that `paint` chooses from its face and itself.
    pub fn painted(self, paint: impl Fn(&Face, Corner) -> Colour) -> Self {
        self.with_faces(|face| {
            face.corners =
                face.corners.iter().map(|&corner| Corner { colour: paint(face, corner), ..corner }).collect();
        })
    }

    /// Paints the faces whose normals rise by more than `least`, from 0 for a wall to 1 for a floor.
    pub fn topped(self, least: f32, colour: Colour) -> Self {
        self.painted(|face, corner| if face.normal().y > least { colour } else { corner.colour })
    }

    /// Makes each face lighter or darker, by up to `amount`.
    pub fn mottled(self, amount: f32, seed: u32) -> Self {
        self.painted(|face, corner| corner.colour.lit(1.0 + Random::at(face.middle(), seed).spread(amount)))
    }

    /// Bakes shade in: `factor` at the height `dark`, fading to none at the height `light`.
    pub fn shaded(self, factor: f32, dark: f32, light: f32) -> Self {
        self.painted(|_, Corner { at, colour }| colour.lit(factor).mix(colour, (at.y - dark) / (light - dark)))
    }

    /// Normals take room in the file, which flat faces do without.
    pub fn smooth(self) -> Self {
        self.with_faces(|face| face.finish.is_smooth = true)
    }

    pub fn lit_as_level(self) -> Self {
        self.with_faces(|face| face.finish.is_level = true)
    }

    pub fn glowing(self) -> Self {
        self.with_faces(|face| face.finish.glows = true)
    }

    pub fn two_sided(self) -> Self {
        self.with_faces(|face| face.finish.is_two_sided = true)
    }
}

impl AddAssign for Mesh {
    fn add_assign(&mut self, other: Self) {
        self.faces.extend(other.faces);
    }
}

impl Add for Mesh {
    type Output = Self;

    fn add(mut self, other: Self) -> Self {
        self += other;
        self
    }
}

impl Sum for Mesh {
    fn sum<I: Iterator<Item = Self>>(meshes: I) -> Self {
        meshes.fold(Self::default(), Add::add)
    }
}
