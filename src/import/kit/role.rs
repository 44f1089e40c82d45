//! Guesses what a prop is, or what stands on a piece of ground. Its name is a hint, which its size has to bear out.

use glam::{DVec3, Vec3Swizzles};

use super::color::Color;
use super::piece::Piece;
use crate::import::words::has_word;
use crate::mesh::{Hit, Lattice};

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

/// In cells. A walker cannot step onto anything higher.
pub(super) const KNEE_HEIGHT: f64 = 0.2;
/// In cells. A building is at least this high and wide, and a tree this high.
const LEAST_HEIGHT: f64 = 0.25;

pub(super) fn is_called_building(piece: &Piece) -> bool {
    has_word(&piece.name, &["building", "house", "castle"])
}

impl Role {
    /// That of what rises above `floor`. A piece that `fills` its cell does not move.
    pub fn of(piece: &Piece, floor: f64, fills: bool) -> Self {
        let height = piece.bounds()[1].y - floor;
        let is_big = height.min(piece.size().x).min(piece.size().z) >= LEAST_HEIGHT;
        let is_possible = |role: Self| match role {
            Self::Building => is_big || fills,
            Self::Part => !(fills && is_called_building(piece)),
            Self::Cloud | Self::Floating | Self::Vehicle | Self::Roadside => !fills,
            _ => true,
        };
        if let Some(&(role, _)) = HINTS.iter().find(|&&(role, words)| is_possible(role) && has_word(&piece.name, words))
        {
            return role;
        }
        let [green, grey, level] = looks(piece, floor);
        let walls = walls(piece, floor);
        match () {
            // It is some of a cell's ground.
            () if !fills && level > 0.5 && piece.width() > 0.7 && height < 0.6 * piece.width() => Self::Part,
            () if is_big && walls > 0.25 && green < 0.8 => Self::Building,
            () if green > 0.5 && height >= LEAST_HEIGHT => Self::Tree,
            () if green > 0.5 => Self::Plant,
            () if walls < 0.1 && (grey > 0.5 || is_big) => Self::Rock,
            () => Self::Clutter,
        }
    }
}

/// The shares of what shows above the floor that are green, grey and level.
fn looks(piece: &Piece, floor: f64) -> [f64; 3] {
    let tops = Lattice::of_pixels(piece.bounds().map(DVec3::xz), [16, 16]).tops(&piece.mesh);
    let tops = Vec::from_iter(tops.into_iter().flatten().filter(|top| top.height > floor + 0.02));
    let share = |is: fn(&Hit) -> bool| tops.iter().filter(|top| is(top)).count() as f64 / tops.len().max(1) as f64;
    [
        share(|top| Color(top.color).is_green()),
        share(|top| Color(top.color).is_grey()),
        share(|top| top.normal.y > 0.999),
    ]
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
