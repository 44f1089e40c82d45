//! Writes the biomes and presets of an import, and chooses the default.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use toml_edit::{InlineTable, Table, value};

use super::family::{Family, rounded};
use super::lines::Line;
use super::plan::{self, Level};
use super::stamps::Stamps;
use crate::import::draft::Names;
use crate::import::toml_style::{insert_dotted, push_section, section};
use crate::import::wang_layer::THIN;

/// A field without waves. Presets set it, to show colours that never touch the others.
const FAMILY: &str = "family";
/// Each needs a stamp.
const MOST_NETWORKS: usize = 6;
/// The side of the squares of an edge set's `regions`.
const SPARSE_NETWORK: i64 = 28;
/// In a colour's preset: its share, that of the next within it, and the factor on the others'.
const PREVAILING: f64 = 0.72;
const WITHIN: f64 = 0.07;
const GIVING_WAY: f64 = 0.3;
/// Under `islands`, the share and the width of a sea, and without one those of all that lies in the root.
const OPEN_SEA: (f64, i64) = (0.74, 44);
const ISLANDS: (f64, i64) = (0.22, 9);

pub(super) struct Preset {
    pub name: String,
    keys: Table,
}

struct Writer<'a, 's> {
    levels: &'a [Level<'a>],
    stamps: &'s mut Stamps<'a>,
    names: Names,
    presets: Vec<Preset>,
}

/// The default comes first. Without `has_ways` there are no rooms and no networks.
pub(super) fn all<'a>(levels: &'a [Level<'a>], stamps: &mut Stamps<'a>, has_ways: bool) -> Vec<Preset> {
    let mut writer = Writer { levels, stamps, names: Names::default(), presets: Vec::new() };
    for name in ["plain", "regions", "islands", "rooms", "roads"] {
        writer.names.unique(name);
    }
    let (ground, mut default) = (plan::ground(levels), 0);
    let mut networks = Vec::new();
    for (index, level) in levels.iter().enumerate().filter(|_| has_ways) {
        for line in level.lines.iter().filter(|line| line.can_form_grid()).take(MOST_NETWORKS - networks.len()) {
            networks.push((index, line));
        }
    }
    let likeliest = networks.iter().min_by_key(|(index, line)| (*index, levels[*index].meaning(line.color).is_water));
    let mut regions = writer.keys();
    if let Some(&(0, line)) = likeliest {
        regions = writer.network(0, line);
        regions["connect"]["spacing"] = value(SPARSE_NETWORK);
    } else {
        ask_for_lines(&mut regions, &levels[0], &levels[0].lines);
    }
    writer.add("regions", regions);
    if let Some(ground) = ground {
        writer.add_islands(&levels[ground]);
    }
    if let Some((ground, (pair, is_meant))) =
        ground.filter(|_| has_ways).and_then(|own| Some((own, rooms(&levels[own])?)))
    {
        default = if is_meant { writer.presets.len() } else { default };
        writer.add_ways("rooms", ground, pair);
    }
    if let Some(&(index, line)) = likeliest {
        default = if index == 0 { writer.presets.len() } else { default };
        let keys = writer.network(index, line);
        writer.add("roads", keys);
    } else if let Some((ground, (pair, is_meant))) =
        ground.filter(|_| has_ways).and_then(|own| Some((own, roads(&levels[own])?)))
    {
        default = if is_meant && default == 0 { writer.presets.len() } else { default };
        writer.add_ways("roads", ground, pair);
    }
    for (index, level) in levels.iter().enumerate() {
        for color in 1..level.layer.colors.len() as u8 {
            let network = networks.iter().find(|(own, line)| (*own, line.color) == (index, color));
            let network = network.map(|(_, line)| writer.network(index, line));
            if let Some(keys) = network.or_else(|| writer.prevailing(index, color)) {
                let name = writer.names.unique(level.layer.color_name(color));
                writer.add(&name, keys);
            }
        }
    }
    writer.presets[..=default].rotate_right(1);
    writer.presets
}

/// Each colour of the first family but its root, after the one that it lies in.
fn pairs(level: &Level) -> impl Iterator<Item = [u8; 2]> {
    let regions = &level.families[0].regions;
    regions[1..].iter().map(|region| [regions[region.parent].color, region.color])
}

/// The likeliest floor and wall, and whether the set seems to be meant for them.
fn rooms(level: &Level) -> Option<([u8; 2], bool)> {
    let evidence = |pair: [u8; 2]| {
        let [floor, wall] = pair.map(|color| level.meaning(color));
        let is_outdoors = floor.is_outdoors || wall.is_outdoors || floor.is_water || wall.is_water;
        let blocks = wall.is_solid && !floor.is_solid && !floor.is_blank && !is_outdoors;
        [floor.is_floor, wall.is_wall, blocks, floor.is_indoors && !is_outdoors]
            .into_iter()
            .filter(|&holds| holds)
            .count()
    };
    let rank = |&pair: &[u8; 2]| {
        let [floor, wall] = pair.map(|color| level.meaning(color));
        Reverse((evidence(pair), !floor.is_water, !floor.is_solid, wall.is_solid, !floor.is_blank, !wall.is_water))
    };
    let best = pairs(level).flat_map(|[outer, inner]| [[outer, inner], [inner, outer]]).min_by_key(rank)?;
    // Among many colours, one wall makes no dungeon.
    Some((best, evidence(best) > usize::from(level.families[0].size() > 3)))
}

/// The likeliest road and the root around it, and whether the set seems to be meant for that.
fn roads(level: &Level) -> Option<([u8; 2], bool)> {
    let rank = |&color: &u8| {
        let own = level.meaning(color);
        (!own.is_road, own.is_water, own.is_solid)
    };
    let family = &level.families[0];
    let road = family.children(0).map(|head| family.regions[head].color).min_by_key(rank)?;
    Some(([road, family.root()], pairs(level).all(|[_, inner]| level.meaning(inner).is_road)))
}

/// Asks the solver for sparse lines of some colours of an edge set.
fn ask_for_lines(keys: &mut Table, level: &Level, lines: &[Line]) {
    if let Some(ground) = level.root.filter(|_| !lines.is_empty()) {
        let plain = level.layer.tiles.iter().filter(|tile| tile.labels == level.layer.only(ground));
        let mut factors = InlineTable::from_iter([("*", 0)]);
        factors.extend(plain.map(|tile| (&tile.name, 1)));
        factors.extend(lines.iter().flat_map(|line| &line.factors).map(|(name, &factor)| (name, factor)));
        insert_dotted(keys, &["weights"], &level.layer.name, factors);
    }
}

fn set_background(keys: &mut Table, level: &Level, color: u8) {
    if let Some(tile) = level.layer.full_tile(color) {
        insert_dotted(keys, &["background"], &level.layer.name, &level.layer.tiles[tile].name);
    }
}

fn set(keys: &mut Table, key: &str, level: &Level, color: u8, number: impl Into<toml_edit::Value>) {
    insert_dotted(keys, &[key, &level.layer.name], level.layer.color_name(color), number);
}

/// Shrinks all that lies in a family's root, but for the region `spared`.
fn give_way(keys: &mut Table, level: &Level, family: &Family, spared: usize) {
    for head in family.children(0).filter(|&head| head != spared).map(|head| family.regions[head]) {
        set(keys, "cover", level, head.color, rounded(head.share * GIVING_WAY));
    }
}

impl Writer<'_, '_> {
    /// Those that every preset has.
    fn keys(&self) -> Table {
        let mut keys = Table::new();
        for level in self.levels {
            if let Some(root) = level.root {
                set_background(&mut keys, level, root);
            }
            if level.layer.tiles.iter().any(|tile| tile.name.starts_with(&format!("{THIN}_"))) {
                insert_dotted(&mut keys, &["weights", &level.layer.name], &format!("{THIN}_*"), 0);
            }
        }
        keys
    }

    fn add(&mut self, name: &str, keys: Table) {
        self.presets.push(Preset { name: name.to_owned(), keys });
    }

    fn network(&mut self, index: usize, line: &Line) -> Table {
        let mut keys = self.keys();
        keys["connect"] = self.stamps.network(index, line).into();
        keys
    }

    fn add_ways(&mut self, name: &str, index: usize, pair @ [_, rest]: [u8; 2]) {
        let mut keys = self.keys();
        set_background(&mut keys, &self.levels[index], rest);
        keys["connect"] = self.stamps.ways(index, pair, name == "rooms").into();
        self.add(name, keys);
    }

    fn add_islands(&mut self, level: &Level) {
        let (family, mut keys) = (&level.families[0], self.keys());
        let heads = family.children(0).map(|head| family.regions[head]);
        if let Some(sea) = family.sea.filter(|_| !level.meaning(family.root()).is_blank) {
            give_way(&mut keys, level, family, sea);
            set(&mut keys, "cover", level, family.regions[sea].color, OPEN_SEA.0);
            set(&mut keys, "patch", level, family.regions[sea].color, OPEN_SEA.1);
        } else {
            for head in heads.clone() {
                set(&mut keys, "cover", level, head.color, rounded(ISLANDS.0 / heads.clone().count() as f64));
                set(&mut keys, "patch", level, head.color, ISLANDS.1);
            }
        }
        if family.size() > 1 {
            self.add("islands", keys);
        }
    }

    /// The keys that make a colour the commonest of its layer, if it can appear at all.
    fn prevailing(&self, index: usize, color: u8) -> Option<Table> {
        let (level, mut keys) = (&self.levels[index], self.keys());
        if let Some(line) = level.lines.iter().position(|line| line.color == color).filter(|_| index == 0) {
            ask_for_lines(&mut keys, level, &level.lines[line..=line]);
            return Some(keys);
        }
        let color = level.root.filter(|_| level.meaning(color).is_bed).unwrap_or(color);
        let position = |family: &Family, color| family.regions.iter().position(|region| region.color == color);
        let families = || level.families.iter().enumerate();
        let as_region = families().find_map(|(number, family)| Some((number, position(family, color)?)));
        let as_rectangles = families().find_map(|(number, family)| {
            Some((number, position(family, family.rectangles.iter().find(|own| own.color == color)?.on)?))
        });
        let (number, mut region) = as_region.or(as_rectangles)?;
        let (family, ground) = (&level.families[number], plan::ground(self.levels)?);
        if index != ground && Some(color) == level.root {
            return None;
        } else if index != ground {
            give_way(&mut keys, &self.levels[ground], &self.levels[ground].families[0], 0);
        } else if number > 0 {
            insert_dotted(&mut keys, &["fields", FAMILY], "offset", family_value(number));
        }
        set_background(&mut keys, level, family.regions[if index == ground { region } else { 0 }].color);
        for (key, stamp) in self.stamps.rectangles.iter().filter(|((own, _), _)| *own == index) {
            insert_dotted(&mut keys, &["rectangles"], stamp, if key.1 == color { PREVAILING } else { WITHIN });
        }
        // Each field from the colour's own out to the root's has to lead to it.
        let mut head = 0;
        while region != 0 {
            set(&mut keys, "cover", level, family.regions[region].color, PREVAILING);
            if let Some(next) = family.children(region).find(|&next| family.regions[next].continues) {
                set(&mut keys, "cover", level, family.regions[next].color, WITHIN);
            }
            while family.regions[region].continues {
                region = family.regions[region].parent;
            }
            (head, region) = (region, family.regions[region].parent);
        }
        give_way(&mut keys, level, family, head);
        Some(keys)
    }
}

fn family_value(number: usize) -> f64 {
    number as f64 / 20.0
}

/// Adds the presets, and biomes if they are needed: one for each family, or one for layers to opt in to.
pub(super) fn write(manifest: &mut Table, levels: &[Level], presets: &[Preset]) {
    let has_cover = levels.iter().flat_map(|level| &level.families).any(|family| family.regions.len() > 1);
    match plan::ground(levels).map(|ground| &levels[ground]) {
        Some(level) if level.families.len() > 1 || !has_cover => write_families(manifest, level),
        None if levels.len() > 1 => {
            let mut biome = section("");
            biome["name"] = value("land");
            push_section(manifest, "biomes", biome);
        }
        _ => {}
    }
    let mut comment = "The first preset is the default. One that is named after a colour shows mostly that.";
    for Preset { name, keys } in presets {
        let mut preset = section(std::mem::take(&mut comment));
        preset["name"] = value(name);
        preset.extend(keys.iter().map(|(key, item)| (key, item.clone())));
        push_section(manifest, "presets", preset);
    }
}

fn write_families(manifest: &mut Table, level: &Level) {
    if level.families.len() > 1 {
        let mut fields = section("No tiles join the colours of these biomes, so a preset picks one with this field.");
        fields[FAMILY] = value(InlineTable::from_iter([("offset", 0)]));
        manifest["fields"] = fields.into();
    }
    for (number, family) in level.families.iter().enumerate().rev() {
        let mut biome = section("");
        biome["name"] = value(level.layer.color_name(family.root()));
        if number > 0 {
            insert_dotted(&mut biome, &["when", FAMILY], "above", rounded(family_value(number) - 0.025));
        }
        let colors = BTreeSet::from_iter(family.regions.iter().map(|region| region.color));
        let affinities = InlineTable::from_iter(colors.into_iter().map(|color| (level.layer.color_name(color), 1)));
        insert_dotted(&mut biome, &["terrains"], &level.layer.name, affinities);
        push_section(manifest, "biomes", biome);
    }
}
