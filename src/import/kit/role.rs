//! Guesses what a prop is, or what stands on a piece of ground. Its name is a hint, which its size has to bear out.

use glam::DVec3;

use super::color::Color;
use super::piece::Piece;
use crate::import::words::has_word;
use crate::mesh::Lattice;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Tree,
    Plant,
    Rock,
    Building,
    /// Anything else that people leave about.
    Clutter,
    Floating,
    Cloud,
    Vehicle,
    /// It stands at the side of a road.
    Roadside,
    /// It makes sense only when it is joined to others, as a fence or a roof does.
    Part,
}

/// The first that fits counts.
const HINTS: [(Role, &[&str]); 11] = [
    (Role::Cloud, &["cloud"]),
    (Role::Floating, &["lily", "waterlily", "waterplant", "boat", "ship", "canoe", "buoy"]),
    (Role::Vehicle, &["car", "taxi", "truck", "van", "bus"]),
    (
        Role::Roadside,
        &["streetlight", "lamp", "lamppost", "lantern", "hydrant", "firehydrant", "trafficlight", "mailbox"],
    ),
    (
        Role::Part,
        &["wall", "fence", "bridge", "cliff", "roof", "stair", "door", "window", "gate", "ramp", "road", "path"],
    ),
    (Role::Part, &["weapon", "projectile", "enemy", "platform", "scaffolding", "bottom", "middle", "top"]),
    (Role::Building, &["building", "house", "home", "tower", "mill", "castle", "church", "shop", "cabin", "tent"]),
    (Role::Rock, &["mountain", "hill", "rock", "boulder", "crystal"]),
    (Role::Plant, &["cut", "stump", "log", "flower", "plant", "mushroom", "crop"]),
    (Role::Tree, &["tree", "forest", "pine", "palm", "bush", "cactus"]),
    (Role::Clutter, &["fountain", "statue", "well", "crate", "box", "barrel", "trash", "bench", "sign", "watertower"]),
];

/// In cells. A building is at least this high and wide, and a tree this high.
const LEAST_HEIGHT: f64 = 0.25;

impl Role {
    /// That of what rises above `floor`. A piece that `fills` its cell is no part of anything, and does not move.
    pub fn of(piece: &Piece, floor: f64, fills: bool) -> Self {
        let height = piece.bounds()[1].y - floor;
        let is_big = height >= LEAST_HEIGHT && piece.width() >= LEAST_HEIGHT;
        let is_possible = |role: Self| match role {
            Self::Building => is_big || fills,
            Self::Cloud | Self::Floating | Self::Vehicle | Self::Roadside | Self::Part => !fills,
            _ => true,
        };
        if let Some(&(role, _)) = HINTS.iter().find(|&&(role, words)| is_possible(role) && has_word(&piece.name, words))
        {
            return role;
        }
        let [green, grey] = colors(piece, floor);
        let walls = walls(piece, floor);
        match () {
            () if is_big && walls > 0.25 && green < 0.8 => Self::Building,
            () if green > 0.5 && height >= LEAST_HEIGHT => Self::Tree,
            () if green > 0.5 => Self::Plant,
            () if walls < 0.1 && (grey > 0.5 || is_big) => Self::Rock,
            () => Self::Clutter,
        }
    }
}

/// The shares of green and of grey in what shows above the floor.
fn colors(piece: &Piece, floor: f64) -> [f64; 2] {
    let box_around = piece.bounds().map(|corner| glam::DVec2::new(corner.x, corner.z));
    let tops = Lattice::of_pixels(box_around, [16, 16]).tops(&piece.mesh);
    let colors =
        Vec::from_iter(tops.iter().flatten().filter(|top| top.height > floor + 0.02).map(|top| Color(top.color)));
    [Color::is_green, Color::is_grey]
        .map(|is| colors.iter().filter(|&&color| is(color)).count() as f64 / colors.len().max(1) as f64)
}

/// The share of its area above the floor that is upright, and faces along an axis.
fn walls(piece: &Piece, floor: f64) -> f64 {
    let (mut walls, mut all) = (0.0, f64::MIN_POSITIVE);
    for primitive in &piece.mesh.primitives {
        for triangle in &primitive.triangles {
            let [a, b, c] =
                triangle.map(|index| DVec3::from(primitive.vertices[index as usize].position.map(f64::from)));
            if a.y.max(b.y).max(c.y) > floor + 0.02 {
                let facing = (b - a).cross(c - a);
                all += facing.length();
                walls +=
                    if facing.x.abs().max(facing.z.abs()) > 0.998 * facing.length() { facing.length() } else { 0.0 };
            }
        }
    }
    walls / all
}
