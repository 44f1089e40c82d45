//! Writes the fields, biomes and presets that spread a kit's grounds and props over the world.

use toml::toml;
use toml_edit::{InlineTable, Table, value};

use super::catalog::Catalog;
use super::grounds::Ground;
use super::layer::NONE;
use crate::import::toml_style::{inline, insert_dotted, push_section, section};

/// Values of the field `elevation`.
pub(super) const SHORE: f64 = -0.16;
pub(super) const UPLAND: f64 = 0.25;
const SHALLOWS: f64 = 0.03;
/// The share of pieces that join two grounds. They appear where nothing else fits, so any small number will do.
const EDGES: f64 = 1e-6;

/// What covers a place, as shares of its cells.
#[derive(Clone, Copy)]
pub(super) struct Cover {
    pub trees: f64,
    pub rocks: f64,
    /// What people have built or left there.
    pub extras: f64,
}

pub(super) const BARE: Cover = Cover { trees: 0.0, rocks: 0.0, extras: 0.0 };
pub(super) const OPEN: Cover = Cover { trees: 0.025, rocks: 0.008, extras: 0.002 };
const WOODED: Cover = Cover { trees: 0.8, rocks: 0.01, extras: 0.0 };
const ROCKY: Cover = Cover { trees: 0.08, rocks: 0.55, extras: 0.0 };
const SCRUB: Cover = Cover { trees: 0.12, rocks: 0.08, extras: 0.01 };

/// Gives a biome or a stamp the weights for a ground with some cover.
pub(super) fn set_weights(table: &mut Table, catalog: &Catalog, ground: &Ground, cover: Cover) {
    let kinds = [("trees", cover.trees), ("rocks", cover.rocks), ("extras", cover.extras)];
    let mut shares = Vec::from_iter(kinds.map(|(kind, share)| (format!("{}_{kind}", ground.name), share)));
    shares.retain(|(group, share)| catalog.ground.has(group) && *share > 0.0);
    let plain = 1.0 - shares.iter().map(|(_, share)| share).sum::<f64>();
    shares.insert(0, (ground.name.to_owned(), plain));
    let edged = catalog.sea().into_iter().chain(catalog.upland());
    shares.extend(edged.map(|other| (format!("{}_edge", other.name), EDGES)));
    shares.push(("spare".to_owned(), 0.2));
    insert_dotted(table, &["weights"], catalog.ground.name, catalog.ground.mix(&shares));
    if let Some(&common) = catalog.terrains().first() {
        let terrain = if ground.shore.is_some() { ground.name } else { common };
        insert_dotted(table, &["terrains"], catalog.ground.name, terrain);
    }

    // Clumps make woods and ranges, and single ones dot the open country.
    let clumped = |[many, one]: [&'static str; 2], share: f64| match (catalog.props.has(many), catalog.props.has(one)) {
        (true, true) if share > 0.3 => [(many, 0.9 * share), (one, 0.1 * share)],
        (true, true) => [(many, 0.15 * share), (one, 0.85 * share)],
        _ => [(many, share), (one, share)],
    };
    let mut shares = match ground.is_water() {
        true => vec![("floating", cover.extras * 20.0)],
        false => [clumped(["wood", "tree"], cover.trees), clumped(["hill", "rock"], cover.rocks)].concat(),
    };
    if !ground.is_water() {
        shares.extend([
            ("undergrowth", cover.trees / 60.0),
            ("plant", cover.trees.min(0.04)),
            ("clutter", cover.extras),
        ]);
    }
    shares.push(("cloud", 0.002));
    shares.retain(|&(group, share)| catalog.props.has(group) && share > 0.0);
    shares.insert(0, (NONE, 1.0 - shares.iter().map(|(_, share)| share).sum::<f64>()));
    if !catalog.props.is_empty() {
        insert_dotted(table, &["weights"], catalog.props.name, catalog.props.mix(&shares));
    }
}

pub(super) fn write(manifest: &mut Table, catalog: &Catalog) {
    let Some(country) = catalog.country() else { return };
    let mut fields = section("Noise, as wavelength = amplitude.");
    let waves = toml! {
        elevation = { octaves = { "128" = 0.3, "64" = 0.5, "32" = 0.25, "16" = 0.12 } }
        moisture = { octaves = { "16" = 0.5, "8" = 0.5 }, blend = 0.04 }
        soil = { octaves = { "32" = 0.3, "16" = 0.6, "8" = 0.25 } }
    };
    fields.extend(waves.into_iter().map(|(name, own)| (name, inline(own))));
    manifest["fields"] = fields.into();

    let mut comment =
        "Each cell takes the first biome that fits. A weight such as \"tree:*\" counts for a whole group of tiles.";
    let mut add = |name: &str, when: Option<(&str, &str, f64)>, ground: &Ground, cover: Cover| {
        let mut biome = section(std::mem::take(&mut comment));
        biome["name"] = value(name);
        if let Some((field, bound, limit)) = when {
            insert_dotted(&mut biome, &["when", field], bound, (limit * 1e3).round() / 1e3);
        }
        set_weights(&mut biome, catalog, ground, cover);
        push_section(manifest, "biomes", biome);
    };
    // A patch of what roads are made of would look like a road that has lost its way.
    let road = catalog.network().and_then(|road| road.material);
    let is_patch = |ground: &&Ground| ground.shore.is_none() && !ground.is_water() && ground.name != country.name;
    let mut patches = Vec::from_iter(catalog.grounds.iter().skip(1).filter(is_patch));
    patches.retain(|ground| Some(ground.name) != road);
    let mut take = |name: &str| patches.extract_if(.., |ground| ground.name == name).next();
    if let Some(sea) = catalog.sea() {
        add("ocean", Some(("elevation", "below", SHORE - SHALLOWS)), sea, Cover { rocks: 0.004, ..BARE });
        add("shallows", Some(("elevation", "below", SHORE)), sea, Cover { rocks: 0.03, extras: 0.004, ..BARE });
        if let Some(sand) = sea.shore.is_none().then(|| take("sand")).flatten() {
            add("beach", Some(("elevation", "below", SHORE + 0.02)), sand, Cover { rocks: 0.05, ..BARE });
        }
    }
    let has_hills = catalog.props.has("hill") || catalog.ground.has(&format!("{}_rocks", country.name));
    if let Some(upland) = catalog.upland() {
        add("hills", Some(("elevation", "above", UPLAND)), upland, Cover { rocks: 0.12, ..SCRUB });
    } else if let Some(ground) = take("stone").or(has_hills.then_some(country)) {
        add("mountains", Some(("elevation", "above", UPLAND)), ground, ROCKY);
    }
    for (ground, (bound, limit)) in patches.into_iter().zip([("above", 0.42), ("below", -0.42)]) {
        add(if ground.name == "snow" { "snow" } else { "plains" }, Some(("soil", bound, limit)), ground, SCRUB);
    }
    add("forest", Some(("moisture", "above", 0.14)), country, WOODED);
    add("grassland", None, country, OPEN);
    write_presets(manifest, catalog);
}

fn write_presets(manifest: &mut Table, catalog: &Catalog) {
    let islands = catalog.sea().map(|_| ("islands", "elevation", -0.22));
    let wooded = (!catalog.is_all_city()).then_some(("woodland", "moisture", 0.3));
    let mut comment = "The first preset is the default.";
    for shift in [None].into_iter().chain(islands.into_iter().chain(wooded).map(Some)) {
        let mut preset = section(std::mem::take(&mut comment));
        preset["name"] = value(shift.map_or("default", |(name, ..)| name));
        if let Some((_, field, offset)) = shift {
            insert_dotted(&mut preset, &["fields", field], "offset", offset);
        }
        preset["background"] =
            value(InlineTable::from_iter(catalog.background.iter().map(|tile| (catalog.ground.name, tile))));
        push_section(manifest, "presets", preset);
    }
}
