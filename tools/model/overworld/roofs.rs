//! Roofs, dormers and chimneys. Each sits on walls whose top is at y = 0.

use glam::{Vec3, vec3};

use super::joinery::*;
use crate::colour::Colour;
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

const THICKNESS: f32 = 0.07;
/// How far the lower edge of a row of tiles stands off the roof.
const LAP: Vec3 = vec3(0.0, 0.04, 0.024);

/// Lapped rows of tiles that face south, and rise from `run` before the origin to `rise` above it.
fn tiles(length: f32, run: f32, rise: f32, colour: Colour) -> Mesh {
    let rows = (run.hypot(rise) / 0.27).ceil();
    let mut mesh = Mesh::default();
    for row in 0..rows as u32 {
        let [low, high] = [row, row + 1].map(|row| row as f32 / rows);
        let point = |x: f32, up: f32, lift: f32| vec3(x, rise * up, run * (1.0 - up)) + LAP * lift;
        let lap = |[left, right]: [f32; 2], (up, lift): (f32, f32), colour| {
            polygon(
                &[point(left, up, lift), point(right, up, lift), point(right, low, 1.0), point(left, low, 1.0)],
                colour,
            )
        };
        let shade = colour.lit(0.93 + 0.16 * low);
        let faces: Mesh = courses(length, 0.38, row).map(|ends| lap(ends, (high, 0.1), shade)).sum();
        mesh += faces.flipped().mottled(0.07, row) + lap([-length / 2.0, length / 2.0], (low, 0.0), colour.lit(0.9));
    }
    mesh
}

/// The snow on a [`tiled`] roof, whose wavy edge leaves the eaves bare.
fn blanket(length: f32, run: f32, rise: f32) -> Mesh {
    let count = (length / 0.3).ceil();
    let section = |i: u32| {
        let bare = if i.is_multiple_of(2) { 0.06 } else { 0.15 };
        let (x, y, z) = (run * (1.0 - bare), rise * bare, (i as f32 / count - 0.5) * length);
        let outline = [[0.0, rise], [x, y], [x + 0.03, y + 0.12], [0.0, rise + 0.17], [-x - 0.03, y + 0.12], [-x, y]];
        outline.map(|[x, y]| vec3(x, y + THICKNESS - 0.02, z)).to_vec()
    };
    loft(&(0..=count as u32).map(section).collect::<Vec<_>>(), SNOW).without(|face| face.normal().y < -0.4)
}

/// A tiled roof whose ridge runs from north to south, and juts out by `eaves` all round.
pub fn tiled([width, rise, depth]: [f32; 3], eaves: f32, style: Style) -> Mesh {
    let (run, length) = (width / 2.0 + eaves, depth + 2.0 * eaves);
    let drop = rise * eaves / (width / 2.0);
    let slopes = tiles(length + 0.03, run, rise + drop, style.roof).turned(90.0).around(2).at(0.0, THICKNESS, 0.0);
    let ridge = beam([0.0, 0.0, -length / 2.0 - 0.03], [0.0, 0.0, length / 2.0 + 0.03], 0.085, style.roof.lit(1.15));
    let boards = roof(2.0 * run, rise + drop, length, THICKNESS, style.frame).topped(0.3, style.roof);
    (boards + slopes + blanket(length + 0.1, run, rise + drop)).at(0.0, -drop, 0.0)
        + ridge.rolled(45.0).at(0.0, rise + THICKNESS, 0.0)
}

/// Two gables under a [`tiled`] roof.
fn gabled(size @ [width, rise, depth]: [f32; 3], eaves: f32, fittings: Mesh, style: Style) -> Mesh {
    let wall = polygon(&[[-width / 2.0, 0.0, 0.0], [width / 2.0, 0.0, 0.0], [0.0, rise, 0.0]], style.wall);
    (wall + fittings).at(0.0, 0.0, depth / 2.0).around(2) + tiled(size, eaves, style)
}

/// A roof whose gables, to the south and north, have a round window.
pub fn attic(size @ [width, rise, _]: [f32; 3], style: Style) -> Mesh {
    let mut fittings = glazed(&disc(0.11, 8), style.frame).at(0.0, rise * 0.3, 0.0);
    if style.wall != MASONRY {
        let (x, y) = (width * 0.2, rise * 0.6);
        fittings += batten([-x, y], [x, y], 0.026, style.frame)
            + batten([0.0, y], [0.0, rise], 0.018, style.frame)
            + batten([x, 0.0], [x, y], 0.018, style.frame).paired();
    }
    gabled(size, 0.15, fittings, style)
}

/// An [`attic`] that runs north into another roof, which hides its back.
pub fn cross_gable(size @ [_, _, depth]: [f32; 3], style: Style) -> Mesh {
    attic(size, style).without(|face| face.corners.iter().all(|corner| corner.at.z < 0.001 - depth / 2.0))
}

/// An [`attic`] whose gables are to the east and west.
pub fn long_attic([width, rise, depth]: [f32; 3], style: Style) -> Mesh {
    attic([depth, rise, width], style).turned(90.0)
}

/// It faces south from z = 0, and its back is lost in the roof.
pub fn dormer(style: Style) -> Mesh {
    let walls = block(0.42, 0.42, 0.6, style.wall).bottomless();
    let top = gabled([0.42, 0.22, 0.6], 0.07, Mesh::default(), style).at(0.0, 0.42, 0.0);
    (walls + top).at(0.0, 0.0, -0.3) + window(style.frame).sized(0.85).at(0.0, 0.13, 0.0)
}

/// A thick, hipped roof of straw in three layers, whose ridge runs from east to west.
pub fn thatch([width, rise, depth]: [f32; 3]) -> Mesh {
    let ring = |(up, puff): (f32, f32)| -> Vec<Vec3> {
        let half = vec3(width / 2.0 + 0.16 - up * depth * 0.3 + puff, 1.0, (depth / 2.0 + 0.2) * (1.0 - up) + puff);
        let squared = |v: f32| v.signum() * v.abs().powf(0.3);
        circle(1.0, 0.0, 20).iter().map(|p| vec3(squared(p.x), up * rise - 0.1, squared(p.z)) * half).collect()
    };
    let profile =
        [(0.02, -0.25), (0.0, 0.0), (0.09, 0.09), (0.38, 0.1), (0.39, 0.15), (0.72, 0.13), (0.73, 0.19), (1.0, 0.07)];
    let straw = loft(&profile.map(ring), STRAW_LIGHT).jittered([0.012, 0.014, 0.012], 3);
    let straw = straw.painted(|face, corner| if face.normal().y < -0.3 { STRAW_DARK } else { corner.colour });
    let end = width / 2.0 + 0.2 - depth * 0.3;
    let ridge = tube(&[([-end, rise - 0.1, 0.0], 0.1), ([end, rise - 0.1, 0.0], 0.1)], 6, STRAW);
    straw.shaded(0.86, 0.0, rise).mottled(0.045, 2) + ridge
}

/// A window under a brow of straw. It faces south from z = 0.
pub fn eyebrow(style: Style) -> Mesh {
    let brow = [[-0.36, 0.0], [0.36, 0.0], [0.25, 0.33], [0.1, 0.44], [-0.1, 0.44], [-0.25, 0.33]];
    plate(&brow, 0.6, STRAW_LIGHT.lit(0.95)).at(0.0, 0.0, -0.6)
        + glazed(&arch(0.22, 0.22), style.frame).at(0.0, 0.1, 0.0)
}

pub fn chimney(height: f32) -> Mesh {
    let rings = [(0.3, 0.0), (0.26, height - 0.4), (0.25, height - 0.1), (0.33, height - 0.09), (0.33, height)];
    let stack = loft(&rings.map(|(side, y)| rectangle(side, y, side)), STONE_LIGHT).mottled(0.1, 4);
    let pot = lathe(&[[0.085, 0.0], [0.07, 0.14]], 6, TILE_LIGHT) + polygon(&circle(0.07, 0.14, 6), TAR);
    stack + pot.at(0.0, height, 0.0)
}
