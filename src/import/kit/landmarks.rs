//! Writes a kit's stamps, its rivers, its sites and the roads between them.

use toml_edit::{Array, InlineTable, Table, value};

use super::biomes::{BARE, Cover, OPEN, SHORE, UPLAND, set_weights};
use super::catalog::{Catalog, Line};
use super::layer::pattern;
use super::lines::Kind;
use super::towns::{Symbol, Towns};
use crate::import::toml_style::{insert_dotted, push_section, section};

/// How far roads and sites keep from the sea and the uplands, in the field `elevation`.
const MARGIN: f64 = 0.04;
/// Rivers run on this far below the shore, which does not follow the field exactly.
const MOUTH_DEPTH: f64 = 0.015;
/// From the spawn to a site without a prefab.
const SPAWN_DISTANCE: f64 = 4.0;
/// The cells that roads need between a prefab and the side of its square.
const CLEARANCE: f64 = 8.0;
const LEAST_SPACING: f64 = 32.0;
/// The share of the open country that closed loops cover, all together.
const LOOPS: f64 = 0.008;
/// Each kind in turn takes its chance in a square.
const SITES: [(&str, f64); 3] = [("town", 0.55), ("moat", 0.65), ("village", 1.0)];

pub(super) fn write(manifest: &mut Table, catalog: &Catalog) {
    let towns = Towns::new(catalog);
    write_stamps(manifest, catalog, &towns);
    if catalog.has_rivers() {
        let mut rivers = section("");
        insert_dotted(&mut rivers, &["stamps"], "river", 0);
        rivers["downhill"] = value("elevation");
        rivers["sea_level"] = value(if catalog.sea().is_some() { SHORE - MOUTH_DEPTH } else { -2.0 });
        insert_dotted(&mut rivers, &["when"], "elevation", dry_land(catalog));
        rivers["spacing"] = value(64);
        rivers["meander"] = value(8);
        manifest["rivers"] = rivers.into();
    }
    if catalog.network().is_some() && !catalog.is_all_city() {
        write_roads(manifest, catalog, &towns);
    }
    if !towns.prefabs.is_empty() {
        manifest["legend"] = towns.legend_table().into();
    }
    let is_loop = |kind: &str| catalog.lines.keys().any(|line| line.name() == kind);
    for prefab in &towns.prefabs {
        let mut table = prefab.table.clone();
        if is_loop(prefab.kind) {
            // With no network, they are all that there is to see.
            let share = if catalog.network().is_some() { LOOPS } else { 8.0 * LOOPS };
            let alike = towns.prefabs.iter().filter(|other| other.kind == prefab.kind).count();
            table["cover"] = value((share / alike as f64 * 1e4).round() / 1e4);
            insert_dotted(&mut table, &["when"], "elevation", dry_land(catalog));
        }
        push_section(manifest, "prefabs", table);
    }
}

/// The bounds on `elevation` that keep to the common ground.
fn dry_land(catalog: &Catalog) -> InlineTable {
    let above = if catalog.sea().is_some() { SHORE + MARGIN } else { -0.99 };
    let below = if catalog.upland().is_some() { UPLAND - MARGIN } else { 0.99 };
    InlineTable::from_iter([("above", above), ("below", below)].map(|(key, bound)| (key, (bound * 1e3).round() / 1e3)))
}

fn write_roads(manifest: &mut Table, catalog: &Catalog, towns: &Towns) {
    let site = |name: &str, chance: f64| {
        let mut kind = section("");
        kind["name"] = value(name);
        kind["chance"] = value(chance);
        insert_dotted(&mut kind, &["when"], "elevation", dry_land(catalog));
        kind
    };
    // Each with its radius.
    let mut kinds = Vec::new();
    for (name, chance) in SITES {
        let own = towns.prefabs.iter().filter(|prefab| prefab.kind == name);
        let Some(radius) = own.clone().map(|prefab| prefab.radius).reduce(f64::max) else { continue };
        let mut kind = site(name, chance);
        kind["prefab"] = value(Array::from_iter(own.filter_map(|prefab| prefab.table["name"].as_str())));
        kinds.push((kind, radius));
    }
    // Only one road may lead there.
    if catalog.network().is_some_and(Line::can_end) {
        let mut kind = site("crossroads", 1.0);
        insert_dotted(&mut kind, &["stamps"], "clearing", 2);
        kinds.push((kind, 2.0 * SPAWN_DISTANCE));
    }
    let Some((mut start, radius)) = kinds.first().cloned() else { return };
    // It is built whatever the ground is like, so it brings its own land.
    start["name"] = value("start");
    start["chance"] = value(0);
    insert_dotted(&mut start, &["stamps"], "clearing", radius.ceil());
    let mut spawn = section("");
    insert_dotted(&mut spawn, &["stamps"], "clearing", 0.5);
    spawn["site"] = value("start");
    spawn["distance"] = value(SPAWN_DISTANCE);
    manifest["spawn"] = spawn.into();

    let mut sites = section("Each square of this size may have one site, and roads join them.");
    let widest = kinds.iter().map(|(_, radius)| 2.0 * (radius + CLEARANCE)).fold(LEAST_SPACING, f64::max);
    sites["spacing"] = value(widest.ceil() as i64);
    for kind in kinds.into_iter().map(|(kind, _)| kind).chain([start]) {
        push_section(&mut sites, "kinds", kind);
    }
    manifest["sites"] = sites.into();
    let mut roads = section("");
    insert_dotted(&mut roads, &["stamps"], "road", 0.5);
    insert_dotted(&mut roads, &["when"], "elevation", dry_land(catalog));
    manifest["roads"] = roads.into();
}

fn write_stamps(manifest: &mut Table, catalog: &Catalog, towns: &Towns) {
    let (Some(common), Some(country)) = (catalog.grounds.first(), catalog.country()) else { return };
    let mut stamps = Vec::new();
    let mut add = |name: &str, fill: &dyn Fn(&mut Table)| {
        let mut stamp = section("");
        stamp["name"] = value(name);
        fill(&mut stamp);
        stamps.push(stamp);
    };
    if let Some(road) = catalog.lines.get(&Kind::Road) {
        add("road", &|stamp| {
            let layer = if road.is_overlay { &catalog.paths } else { &catalog.ground };
            if road.can_fork() && !catalog.is_all_city() {
                insert_dotted(stamp, &["force"], layer.name, pattern("road"));
            }
            if road.is_overlay {
                set_weights(stamp, catalog, common, BARE);
            }
        });
    }
    if let Some(river) = catalog.lines.get(&Kind::River).filter(|_| catalog.has_rivers()) {
        // Without its ends, a river runs on into a piece that opens to water.
        let flowing = river.tiles.iter().filter(|(shape, _)| shape.count_ones() > 1).flat_map(|(_, names)| names);
        let tiles =
            if catalog.ground.has("mouth") { Array::from_iter(flowing) } else { Array::from_iter([pattern("river")]) };
        add("river", &|stamp| insert_dotted(stamp, &["force"], catalog.ground.name, tiles.clone()));
    }
    add("yard", &|stamp| set_weights(stamp, catalog, common, Cover { trees: 0.06, extras: 0.2, ..BARE }));
    add("park", &|stamp| set_weights(stamp, catalog, country, Cover { trees: 0.45, extras: 0.1, ..BARE }));
    add("clearing", &|stamp| set_weights(stamp, catalog, country, OPEN));

    let mut by_height = Vec::from_iter(&catalog.buildings);
    by_height.sort_by(|a, b| a.height.total_cmp(&b.height));
    // They overlap, so that neither is monotonous.
    let count = (2 * by_height.len()).div_ceil(3);
    let [low, tall] = [&by_height[..count], &by_height[by_height.len() - count..]];
    for symbol in towns.legend.keys() {
        let (&Symbol::Lot { side, is_tall }, Some(name)) = (symbol, symbol.stamp()) else { continue };
        add(&name, &|stamp| {
            let layer = if catalog.houses.is_empty() { &catalog.ground } else { &catalog.houses };
            if !catalog.houses.is_empty() {
                set_weights(stamp, catalog, common, BARE);
            }
            let facing = if is_tall { tall } else { low }.iter().map(|building| &building.names[side]);
            insert_dotted(stamp, &["force"], layer.name, Array::from_iter(facing));
            insert_dotted(stamp, &["weights"], layer.name, InlineTable::from_iter([(pattern("building"), 1)]));
        });
    }
    for stamp in stamps {
        push_section(manifest, "stamps", stamp);
    }
}
