//! The solids that models are put together from. Unless it is given points, each stands on the origin.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, vec3};

use crate::colour::Colour;
use crate::mesh::{Corner, Face, Finish, Mesh};

/// One face, anticlockwise from the front. Its first corner must see all the others. Repeats are dropped.
pub fn polygon(points: &[impl Into<Vec3> + Copy], colour: Colour) -> Mesh {
    let mut corners: Vec<Corner> = points.iter().map(|&at| Corner { at: at.into(), colour }).collect();
    let is_same = |a: &Corner, b: &Corner| a.at.abs_diff_eq(b.at, 1e-5);
    corners.dedup_by(|a, b| is_same(a, b));
    if corners.len() > 1 && is_same(&corners[0], &corners[corners.len() - 1]) {
        corners.pop();
    }
    Mesh { faces: if corners.len() < 3 { Vec::new() } else { vec![Face { corners, finish: Finish::default() }] } }
}

/// A rectangle that faces south.
pub fn panel(width: f32, height: f32, colour: Colour) -> Mesh {
    let x = width / 2.0;
    polygon(&[[-x, 0.0, 0.0], [x, 0.0, 0.0], [x, height, 0.0], [-x, height, 0.0]], colour)
}

/// Joins rows of equally many points. It faces whoever sees each row run to the right, above the one before.
pub fn sheet(rows: &[Vec<Vec3>], colour: Colour) -> Mesh {
    let band = |low: &[Vec3], high: &[Vec3]| -> Mesh {
        (1..low.len()).map(|i| polygon(&[low[i - 1], low[i], high[i], high[i - 1]], colour)).sum()
    };
    rows.windows(2).map(|pair| band(&pair[0], &pair[1])).sum()
}

/// Joins rings of equally many points, from the bottom up and anticlockwise from above, and leaves the ends open.
pub fn sleeve(rings: &[Vec<Vec3>], colour: Colour) -> Mesh {
    sheet(&rings.iter().map(|ring| [ring, &ring[..1]].concat()).collect::<Vec<_>>(), colour)
}

/// A [`sleeve`] with both ends closed.
pub fn loft(rings: &[Vec<Vec3>], colour: Colour) -> Mesh {
    sleeve(rings, colour) + polygon(&rings[0], colour).flipped() + polygon(&rings[rings.len() - 1], colour)
}

/// A ring for a [`loft`], with a side to the south.
pub fn circle(radius: f32, y: f32, sides: u32) -> Vec<Vec3> {
    let angles = (0..sides).map(|i| (i as f32 + 0.5) * TAU / sides as f32);
    angles.map(|angle| vec3(radius * angle.sin(), y, radius * angle.cos())).collect()
}

/// A ring for a [`loft`].
pub fn rectangle(width: f32, y: f32, depth: f32) -> Vec<Vec3> {
    let (x, z) = (width / 2.0, depth / 2.0);
    vec![vec3(x, y, z), vec3(x, y, -z), vec3(-x, y, -z), vec3(-x, y, z)]
}

pub fn block(width: f32, height: f32, depth: f32, colour: Colour) -> Mesh {
    loft(&[rectangle(width, 0.0, depth), rectangle(width, height, depth)], colour)
}

/// A [`block`] whose top edges are cut back by `bevel`.
pub fn bevelled(width: f32, height: f32, depth: f32, bevel: f32, colour: Colour) -> Mesh {
    let top = rectangle(width - 2.0 * bevel, height, depth - 2.0 * bevel);
    loft(&[rectangle(width, 0.0, depth), rectangle(width, height - bevel, depth), top], colour)
}

/// Turns a `profile` of `[radius, y]`, from the bottom up, around the y axis. A radius of 0 closes an end.
pub fn lathe(profile: &[[f32; 2]], sides: u32, colour: Colour) -> Mesh {
    sleeve(&profile.iter().map(|&[radius, y]| circle(radius, y, sides)).collect::<Vec<_>>(), colour)
}

pub fn prism(radius: f32, height: f32, sides: u32, colour: Colour) -> Mesh {
    loft(&[circle(radius, 0.0, sides), circle(radius, height, sides)], colour)
}

/// Thickens an `outline` of `[x, y]`, anticlockwise from the south, to `depth` around z = 0.
pub fn extrusion(outline: &[[f32; 2]], depth: f32, colour: Colour) -> Mesh {
    loft(&[-0.5, 0.5].map(|side| outline.iter().map(|&[x, y]| vec3(x, y, side * depth)).collect()), colour)
}

/// Two slabs that meet in a ridge from north to south, `rise` above their eaves.
pub fn roof(width: f32, rise: f32, length: f32, thickness: f32, colour: Colour) -> Mesh {
    let x = width / 2.0;
    extrusion(
        &[[0.0, rise], [x, 0.0], [x, thickness], [0.0, rise + thickness], [-x, thickness], [-x, 0.0]],
        length,
        colour,
    )
}

/// A closed pipe through a `path` of points, each with its radius.
pub fn tube(path: &[([f32; 3], f32)], sides: u32, colour: Colour) -> Mesh {
    let point = |i: usize| Vec3::from(path[i.min(path.len() - 1)].0);
    let mut across = if (point(1) - point(0)).normalize().x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
    let ring = |i: usize| {
        let along = (point(i + 1) - point(i.saturating_sub(1))).normalize();
        across = across.reject_from(along).normalize();
        circle(path[i].1, 0.0, sides).iter().map(|p| point(i) + across * p.x + across.cross(along) * p.z).collect()
    };
    loft(&(0..path.len()).map(ring).collect::<Vec<_>>(), colour)
}

/// A square bar.
pub fn beam(from: [f32; 3], to: [f32; 3], width: f32, colour: Colour) -> Mesh {
    tube(&[from, to].map(|end| (end, width * 0.5_f32.sqrt())), 4, colour)
}

/// A rough ball of `2 * sides * rings` triangles *around* the origin, with a radius along each axis.
pub fn lump([x, y, z]: [f32; 3], sides: u32, rings: u32, seed: u32, colour: Colour) -> Mesh {
    let ring = |i: u32| {
        let (radius, depth) = (i as f32 * PI / (rings + 1) as f32).sin_cos();
        let twist = glam::Quat::from_rotation_y(i as f32 * PI / sides as f32);
        circle(radius, -depth, sides).into_iter().map(|point| twist * point).collect()
    };
    // The twist makes the diagonal from the second corner of a face the shorter one.
    let ball = sleeve(&(0..rings + 2).map(ring).collect::<Vec<_>>(), colour);
    let turn_fan = |mut face: Face| {
        face.corners.rotate_left(1);
        face
    };
    Mesh { faces: ball.faces.into_iter().map(turn_fan).collect() }.faceted().jittered([0.13; 3], seed).scaled(x, y, z)
}
