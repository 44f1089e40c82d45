//! Writes the pieces that do not fill a cell: as scattered props, as buildings, and as what stands along roads.

use glam::DVec3;
use toml::Value;

use super::catalog::Catalog;
use super::outline::Outline;
use super::piece::Piece;
use super::role::{KNEE_HEIGHT, Role};

/// In cells. A wider tree is a wood, and a wider rock a hill.
const WIDEST_SINGLE: f64 = 0.55;
/// Roots may reach this far below the origin. A piece that reaches further has its origin elsewhere.
const DEEPEST_ROOT: f64 = 0.12;
const CLOUD_HEIGHT: f64 = 6.0;
/// From the middle of a road to that of a lane, and to its side.
const LANE: f64 = 0.16;
const ROADSIDE: f64 = 0.44;
/// The shares of straight road that have a vehicle, and something at the side.
const TRAFFIC: f64 = 0.16;
const FURNITURE: f64 = 0.3;

/// Stands a prop on the ground, and guesses its role.
pub(super) fn stand(mut piece: Piece) -> (Piece, Role) {
    let bottom = piece.bounds()[0].y;
    if !(-DEEPEST_ROOT..=0.0).contains(&bottom) {
        piece.shift(DVec3::Y * -bottom);
    }
    let role = Role::of(&piece, 0.0, false);
    (piece, role)
}

pub(super) fn add(catalog: &mut Catalog, props: &[(Piece, Role)]) {
    let needs_buildings = catalog.buildings.is_empty();
    for (piece, role) in props {
        let alike = props.iter().filter(|other| other.1 == *role).count() as f64;
        match (role, catalog.road_height) {
            (Role::Building, _) if needs_buildings => add_building(catalog, piece),
            (Role::Vehicle, Some(road)) => add_vehicle(catalog, piece, road, TRAFFIC / alike),
            (Role::Roadside, Some(_)) => add_roadside(catalog, piece, FURNITURE / alike),
            _ => add_scattered(catalog, piece.clone(), *role),
        }
    }
}

fn add_scattered(catalog: &mut Catalog, mut piece: Piece, role: Role) {
    let is_wide = piece.width() > WIDEST_SINGLE;
    let is_high = piece.bounds()[1].y > KNEE_HEIGHT;
    let water = catalog.sea().map(|sea| sea.height);
    let (group, tag) = match role {
        Role::Tree => (if is_wide { "wood" } else { "tree" }, "tree"),
        Role::Rock => (if is_wide { "hill" } else { "rock" }, "rock"),
        Role::Plant if is_wide => ("undergrowth", "plant"),
        Role::Plant => ("plant", "plant"),
        Role::Clutter if !is_wide => ("clutter", "clutter"),
        Role::Floating if water.is_some() => ("floating", "floating"),
        Role::Cloud => ("cloud", "cloud"),
        _ => ("spare", "prop"),
    };
    let (down, lift) = match group {
        "floating" => (Some("water"), water.unwrap_or(0.0)),
        "cloud" => (None, CLOUD_HEIGHT),
        _ => (Some("ground"), 0.0),
    };
    piece.shift(DVec3::Y * lift);
    let mut added = catalog.props.add(group, &piece, if group == "spare" { 0.0 } else { 1.0 }, 1);
    if let Some(down) = down {
        added.set("down", down);
    }
    added.gameplay(tag, is_high && down == Some("ground") && role != Role::Plant);
}

fn add_building(catalog: &mut Catalog, piece: &Piece) {
    let mut added = catalog.houses.add("building", piece, 1.0, catalog.outline.sides());
    // South is a corner of such a hex.
    if catalog.outline == Outline::Pointy {
        added.set_in_mesh("turn", 30);
    }
    let names = added.set_in_mesh("collider", "box").gameplay("building", true).names.clone();
    catalog.add_building(piece.bounds()[1].y, names);
}

fn add_vehicle(catalog: &mut Catalog, piece: &Piece, road: f64, share: f64) {
    // It keeps to the right, whether it was modelled heading south or east.
    let heads_east = piece.size().x > piece.size().z;
    let mut piece = piece.clone();
    let lane = if heads_east { DVec3::Z } else { DVec3::NEG_X } * LANE;
    piece.shift(lane + DVec3::Y * (road - piece.bounds()[0].y));
    add_along_roads(catalog, "vehicle", piece, if heads_east { 90 } else { 0 }, share);
}

fn add_roadside(catalog: &mut Catalog, piece: &Piece, share: f64) {
    // A lamp's arm reaches over the road.
    let [least, greatest] = piece.bounds();
    let mut piece = piece.clone();
    piece.shift(DVec3::X * if least.x + greatest.x > 0.0 { -ROADSIDE } else { ROADSIDE });
    add_along_roads(catalog, "roadside", piece, 0, share);
}

/// Adds a tile for each axis, in which the piece points either way. After `degrees`, it suits a road from north to south.
fn add_along_roads(catalog: &mut Catalog, group: &str, piece: Piece, degrees: usize, share: f64) {
    let outline = catalog.outline;
    let Some(mesh) = catalog.traffic.mesh(&piece) else { return };
    for axis in 0..outline.sides() / 2 {
        let turned = |side: usize| {
            let mut mesh = mesh.clone();
            mesh.insert("turn".to_owned(), (((outline.degrees(side) + degrees) % 360) as i64).into());
            Value::from(mesh)
        };
        let named = Piece { name: format!("{}_{axis}", piece.name), ..piece.clone() };
        let mut added = catalog.traffic.add(group, &named, share / (1.0 - TRAFFIC - FURNITURE), 1);
        added.set("mesh", vec![turned(axis), turned(outline.opposite(axis))]);
        added.set("down", format!("axis_{axis}")).gameplay(group, false);
    }
}
