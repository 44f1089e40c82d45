//! Walls, and what is fixed to them. A fitting faces south, with its back at z = 0.

use crate::colour::{Colour, rgb};
use crate::mesh::Mesh;
use crate::palette::*;
use crate::shapes::*;

pub const GREEN_PAINT: Colour = rgb(0x4f8a62);
pub const BLUE_PAINT: Colour = rgb(0x4f8fb8);
pub const RED_PAINT: Colour = rgb(0xb5483a);
pub const MASONRY: Colour = rgb(0xb9b8b2);
const FRAME: Colour = rgb(0x7a4e31);
/// The height of a plinth.
const SILL: f32 = 0.16;

/// How a building is painted.
#[derive(Clone, Copy)]
pub struct Style {
    pub wall: Colour,
    pub frame: Colour,
    pub roof: Colour,
    pub door: Colour,
    pub shutters: Colour,
}

impl Style {
    pub const fn timbered(roof: Colour, door: Colour, shutters: Colour) -> Self {
        Self { wall: PLASTER, frame: FRAME, roof, door, shutters }
    }
}

/// A flat shape of `[x, y]`, just before whatever ends at `z`.
pub fn decal(outline: &[[f32; 2]], z: f32, colour: Colour) -> Mesh {
    polygon(&outline.iter().map(|&[x, y]| [x, y, z + 0.006]).collect::<Vec<_>>(), colour)
}

/// A shape of `[x, y]` that stands out by `depth`.
pub fn plate(outline: &[[f32; 2]], depth: f32, colour: Colour) -> Mesh {
    extrusion(outline, depth, colour).at(0.0, 0.0, depth / 2.0).without(|face| face.normal().z < -0.9)
}

/// The outline of a bar between two points.
pub fn strip(from: [f32; 2], to: [f32; 2], width: f32) -> [[f32; 2]; 4] {
    let [from, to] = [from, to].map(glam::Vec2::from);
    let left = (to - from).normalize().perp() * width / 2.0;
    [from - left, to - left, to + left, from + left].map(Into::into)
}

/// A timber on a wall. Its ends are open, since they meet other timbers.
pub fn batten(from: [f32; 2], to: [f32; 2], depth: f32, colour: Colour) -> Mesh {
    let along = glam::vec3(to[0] - from[0], to[1] - from[1], 0.0).normalize();
    plate(&strip(from, to, 0.065), depth, colour).without(|face| face.normal().dot(along).abs() > 0.9)
}

/// The outline of an opening with a round top.
pub fn arch(width: f32, height: f32) -> [[f32; 2]; 6] {
    let x = width / 2.0;
    [[-x, 0.0], [x, 0.0], [x, height - 0.75 * x], [0.45 * x, height], [-0.45 * x, height], [-x, height - 0.75 * x]]
}

pub fn disc(radius: f32, sides: u32) -> Vec<[f32; 2]> {
    circle(radius, 0.0, sides).iter().map(|point| [point.x, -point.z]).collect()
}

/// Glass in a frame, behind a cross of glazing bars.
pub fn glazed(outline: &[[f32; 2]], frame: Colour) -> Mesh {
    let end = |axis: usize, pick: fn(f32, f32) -> f32| outline.iter().map(|point| point[axis]).fold(0.0, pick);
    let (x, low, high) = (end(0, f32::max), end(1, f32::min), end(1, f32::max));
    let y = low.midpoint(high);
    let border = plate(outline, 0.035, frame).at(0.0, -y, 0.0).scaled(1.0 + 0.04 / x, 1.0 + 0.04 / (high - y), 1.0);
    let glass = decal(outline, 0.035, GLASS).painted(|_, corner| if corner.at.y > y { BLUE_PAINT } else { GLASS });
    let bars = [strip([0.0, low], [0.0, high], 0.022), strip([-x, y], [x, y], 0.022)];
    border.at(0.0, y, 0.0) + glass + bars.iter().map(|bar| decal(bar, 0.041, LINEN)).sum()
}

pub fn window(frame: Colour) -> Mesh {
    glazed(&strip([0.0, 0.0], [0.0, 0.3], 0.24), frame)
}

/// With shutters, and a box of flowers.
fn dressed_window(style: Style) -> Mesh {
    let shutter = plate(&strip([0.215, -0.02], [0.215, 0.32], 0.11), 0.045, style.shutters).bottomless();
    let trough = plate(&strip([0.0, -0.13], [0.0, -0.04], 0.36), 0.11, WOOD).topped(0.9, LEAF);
    let bloom = |(x, colour)| lathe(&[[0.055, 0.0], [0.0, 0.07]], 4, colour).turned(45.0).at(x, -0.04, 0.075);
    window(style.frame)
        + shutter.paired()
        + trough
        + [(-0.11, RED), (0.0, GOLD), (0.11, PINK)].into_iter().map(bloom).sum()
}

/// With its step.
pub fn door(frame: Colour, colour: Colour) -> Mesh {
    let seam = |x| decal(&strip([x, 0.0], [x, 0.94], 0.012), 0.056, colour.lit(0.7));
    let hinge = |y| decal(&strip([-0.21, y], [0.03, y], 0.03), 0.062, IRON);
    plate(&arch(0.54, 1.01), 0.05, frame).bottomless()
        + decal(&arch(0.42, 0.95), 0.05, colour).shaded(0.8, 0.0, 0.9)
        + seam(0.07).paired()
        + hinge(0.25)
        + hinge(0.7)
        + decal(&disc(0.028, 5), 0.062, GOLD).at(0.14, 0.47, 0.0)
        + plate(&strip([0.0, -0.3], [0.0, 0.06], 0.62), 0.2, STONE_LIGHT).bottomless()
}

/// Hangs from the origin.
pub fn lantern() -> Mesh {
    lathe(&[[0.0, -0.2], [0.045, -0.19], [0.065, -0.07]], 4, LAMPLIGHT).glowing()
        + lathe(&[[0.0, -0.07], [0.095, -0.07], [0.0, 0.01]], 4, IRON)
}

/// Equal bays between studs, one for each letter: `D` is a door, `W` a window with shutters, `w` one without,
/// `<` and `>` are braces that rise to that side, and `-` is a rail. Stone walls have no studs.
fn facade(width: f32, height: f32, bays: &str, style: Style) -> Mesh {
    let span = |bay| if matches!(bay, 'D' | 'W') { 1.5 } else { 1.0 };
    let unit = width / bays.chars().map(span).sum::<f32>();
    let mut left = -width / 2.0;
    let mut mesh = Mesh::default();
    for (index, bay) in bays.chars().enumerate() {
        let right = left + unit * span(bay);
        let x = left.midpoint(right);
        mesh += match bay {
            'D' => door(style.frame, style.door).at(x, 0.0, 0.0),
            'W' => dressed_window(style).at(x, height - 0.65, 0.0),
            'w' => window(style.frame).at(x, height - 0.65, 0.0),
            '<' => batten([right, 0.08], [left, height - 0.08], 0.018, style.frame),
            '>' => batten([left, 0.08], [right, height - 0.08], 0.018, style.frame),
            '-' => batten([left, height / 2.0], [right, height / 2.0], 0.018, style.frame),
            _ => Mesh::default(),
        };
        if index > 0 && style.wall != MASONRY {
            mesh += batten([left, 0.0], [left, height], 0.026, style.frame);
        }
        left = right;
    }
    mesh
}

/// A face of stone blocks, each with a shade of its own.
pub fn ashlar(width: f32, height: f32, colour: Colour) -> Mesh {
    let rows = (height / 0.24).ceil();
    let course = |row| courses(width, 0.45, row).map(move |[left, right]| (row as f32, left, right));
    let stone = |(row, left, right): (f32, f32, f32)| {
        panel(right - left, height / rows, colour).at(left.midpoint(right), row * height / rows, 0.0)
    };
    (0..rows as u32).flat_map(course).map(stone).sum::<Mesh>().mottled(0.09, 1)
}

/// The ends of the stones or tiles of one row, each about `size` long. Odd rows are set off by a half.
pub fn courses(width: f32, size: f32, row: u32) -> impl Iterator<Item = [f32; 2]> {
    let count = (width / size).round().max(1.0);
    let joint = move |i: u32| (((i as f32 - (row % 2) as f32 / 2.0) / count).clamp(0.0, 1.0) - 0.5) * width;
    (0..count as u32 + row % 2).map(move |i| [joint(i), joint(i + 1)])
}

/// What `side` makes from its number and its width, on the south, west, north and east of a rectangle.
pub fn on_all_sides(width: f32, depth: f32, side: impl Fn(usize, f32) -> Mesh) -> Mesh {
    let place = |i: usize| {
        let [along, out] = if i.is_multiple_of(2) { [width, depth] } else { [depth, width] };
        side(i, along).at(0.0, 0.0, out / 2.0).turned(90.0 * i as f32)
    };
    (0..4).map(place).sum()
}

/// Four walls, with the `bays` of each [`facade`] from the south round by the west.
pub fn storey([width, height, depth]: [f32; 3], bays: [&str; 4], style: Style) -> Mesh {
    on_all_sides(width, depth, |side, width| {
        let fittings = facade(width, height, bays[side], style);
        if style.wall == MASONRY {
            return ashlar(width, height, MASONRY) + fittings;
        }
        let post = sleeve(&[0.0, height].map(|y| rectangle(0.11, y, 0.11)), style.frame);
        let lintel = batten([-width / 2.0, height - 0.03], [width / 2.0, height - 0.03], 0.032, style.frame);
        panel(width, height, style.wall).shaded(0.88, 0.0, height)
            + post.at(width / 2.0 - 0.02, 0.0, -0.02)
            + lintel
            + fittings
    })
}

/// A [`storey`] on a plinth, which reaches down into sloping land.
pub fn ground_floor(size @ [width, _, depth]: [f32; 3], bays: [&str; 4], style: Style) -> Mesh {
    let rings =
        [(0.088, -1.5), (0.088, SILL - 0.03), (0.0, SILL)].map(|(out, y)| rectangle(width + out, y, depth + out));
    storey(size, bays, style) + sleeve(&rings, STONE_LIGHT.lit(0.92)).shaded(0.6, -1.5, SILL)
}
