//! Writes the stamps of an import, and the landmarks that lay them: rectangles, rooms, roads and rivers.

use toml_edit::{Array, InlineTable, Table, Value, value};

use super::lines::Line;
use super::plan::{self, Level};
use crate::import::draft::{Names, sockets};
use crate::import::toml_style::{inline, insert_dotted, push_section, section};

const CORNERS: [&str; 4] = ["tl", "tr", "bl", "br"];
/// The usual width and height of a rectangle, and of a platform in a side view.
pub(super) const RECTANGLE: [i64; 2] = [10, 9];
const PLATFORM: [i64; 2] = [10, 3];

pub(super) struct Stamps<'a> {
    levels: &'a [Level<'a>],
    names: Names,
    /// The top-level tables that have been written.
    pub tables: Table,
    /// For each layer and colour that forms rectangles, its stamp.
    pub rectangles: Vec<((usize, u8), String)>,
    /// Those beside and between all networks of lines.
    around_lines: Option<[String; 2]>,
}

fn table<const N: usize>(keys: [(&str, Value); N]) -> InlineTable {
    InlineTable::from_iter(keys)
}

impl<'a> Stamps<'a> {
    pub fn new(levels: &'a [Level<'a>]) -> Self {
        Self { levels, names: Names::default(), tables: Table::new(), rectangles: Vec::new(), around_lines: None }
    }

    /// Adds one that keeps some layers to their roots, and has the keys that `fill` gives. Returns its name.
    fn add(&mut self, name: &str, is_bare: impl Fn(usize) -> bool, fill: impl FnOnce(&mut Table)) -> String {
        let (name, mut stamp) = (self.names.unique(name), section(""));
        stamp["name"] = value(&name);
        for (_, level) in self.levels.iter().enumerate().filter(|&(index, _)| is_bare(index)) {
            if let Some(root) = level.root_terrain() {
                insert_dotted(&mut stamp, &["terrains"], &level.layer.name, level.layer.color_name(root));
            }
        }
        fill(&mut stamp);
        push_section(&mut self.tables, "stamps", stamp);
        name
    }

    pub fn add_rectangles(&mut self) {
        let mut plan = section("These colours lack inner corners, so their patches are rectangles.");
        let mut is_side_view = false;
        for (index, level) in self.levels.iter().enumerate() {
            for own in level.families.iter().flat_map(|family| &family.rectangles) {
                let color = level.layer.color_name(own.color);
                let known = self.rectangles.iter().find(|(key, _)| *key == (index, own.color));
                let stamp = known.map(|(_, stamp)| stamp.clone()).unwrap_or_else(|| {
                    let fill = |stamp: &mut Table| insert_dotted(stamp, &["terrains"], &level.layer.name, color);
                    let stamp = self.add(color, |other| other > index, fill);
                    self.rectangles.push(((index, own.color), stamp.clone()));
                    stamp
                });
                let mut kind = section("");
                kind["stamp"] = value(stamp);
                kind["cover"] = value(own.cover);
                let on = [plan::roots(&self.levels[..index]), vec![level.terrain(own.on)]].concat();
                kind["on"] = value(inline(sockets(on)));
                is_side_view |= level.meaning(own.color).is_platform;
                if own.rounded.contains(&true) {
                    let rounded = CORNERS.into_iter().zip(own.rounded).filter(|&(_, is_rounded)| is_rounded);
                    kind["rounded"] = value(Array::from_iter(rounded.map(|(corner, _)| corner)));
                }
                push_section(&mut plan, "kinds", kind);
            }
        }
        if !self.rectangles.is_empty() {
            plan["size"] = value(Array::from_iter(if is_side_view { PLATFORM } else { RECTANGLE }));
            self.tables["rectangles"] = plan.into();
        }
    }

    /// The `connect` of rooms and corridors, or else of roads, of one terrain within another.
    pub fn ways(&mut self, index: usize, [way, rest]: [u8; 2], has_rooms: bool) -> Table {
        let layer = &self.levels[index].layer;
        let mut add = |name, key, color, is_bare: bool| {
            let fill = |stamp: &mut Table| insert_dotted(stamp, &[key], &layer.name, layer.color_name(color));
            self.add(name, |other| other != index && is_bare, fill)
        };
        let names = if has_rooms { ["floor", "wall", "rock"] } else { ["road", "verge", "land"] };
        let stamps = [
            add(names[0], "force", way, true),
            add(names[1], "terrains", rest, true),
            add(names[2], "force", rest, has_rooms),
        ];
        let style = match has_rooms {
            true => table([("size", Array::from_iter([8, 14]).into()), ("width", 2.into()), ("loops", 0.2.into())]),
            false => network_style(2, 0.55, 0.7),
        };
        connect(&layer.name, stamps, style, 18)
    }

    /// The `connect` of a network that is one tile wide.
    pub fn network(&mut self, index: usize, line: &Line) -> Table {
        let (levels, ground) = (self.levels, plan::ground(self.levels));
        let way = self.add_line(index, line, |_| true);
        let clear = |stamp: &mut Table| {
            let lines = levels.iter().filter(|level| !level.lines.is_empty()).map(|level| level.layer.name.clone());
            stamp["clear"] = value(inline(sockets(lines.collect())));
        };
        let [edge, rest] = self.around_lines.take().unwrap_or_else(|| {
            [self.add("verge", |_| true, clear), self.add("land", |other| Some(other) == ground, clear)]
        });
        self.around_lines = Some([edge.clone(), rest.clone()]);
        // Only a full grid does without ends and forks.
        let style =
            network_style(1, if line.is_complete() { 0.55 } else { 1.0 }, if line.can_bend() { 0.7 } else { 0.0 });
        connect(&levels[index].layer.name, [way, edge, rest], style, 12)
    }

    fn add_line(&mut self, index: usize, line: &Line, is_bare: impl Fn(usize) -> bool) -> String {
        let layer = &self.levels[index].layer;
        let fill = |stamp: &mut Table| insert_dotted(stamp, &["force"], &layer.name, Array::from_iter(&line.names));
        self.add(layer.color_name(line.color), is_bare, fill)
    }

    /// Lays the first complete lines of the upper layers over the ground: water as rivers, and another as roads.
    pub fn add_roads_and_rivers(&mut self) {
        let (levels, ground) = (self.levels, plan::ground(self.levels));
        let first = |is_water: bool| {
            let lines = levels
                .iter()
                .enumerate()
                .skip(1)
                .flat_map(|(index, level)| level.lines.iter().map(move |line| (index, line)));
            lines
                .filter(|(index, line)| line.is_complete() && !levels[*index].meaning(line.color).is_wall)
                .find(|(index, line)| levels[*index].meaning(line.color).is_water == is_water)
        };
        let on = ground.and_then(|ground| plan::roots(&levels[ground..=ground]).pop());
        let sea = ground.map(|ground| &levels[ground]).and_then(|level| {
            let family = &level.families[0];
            let mut chain = std::iter::successors(family.sea, |&outer| {
                family.children(outer).find(|&inner| family.regions[inner].continues)
            });
            chain
                .find(|&own| level.meaning(family.regions[own].color).is_water)
                .map(|own| level.terrain(family.regions[own].color))
        });
        let is_above = |other: usize| Some(other) != ground;
        let road = first(false).map(|(index, line)| self.add_line(index, line, is_above));
        let river = first(true).zip(sea).map(|((index, line), sea)| (self.add_line(index, line, is_above), sea));
        if road.is_none() && river.is_none() {
            return;
        }
        let clearing = self.add("clearing", is_above, |_| ());
        let landmark = |comment, stamps: InlineTable| {
            let mut keys = section(comment);
            keys["stamps"] = value(stamps);
            keys.extend(on.iter().map(|on| ("on", on)));
            keys
        };
        if let Some(road) = road {
            let (mut sites, mut kind) =
                (section("Roads join these places."), landmark("", table([(&clearing, 3.into())])));
            kind["name"] = value("clearing");
            sites["spacing"] = value(32);
            push_section(&mut sites, "kinds", kind);
            self.tables["sites"] = sites.into();
            self.tables["roads"] = landmark("", table([(&road, 0.5.into()), (&clearing, 1.6.into())])).into();
        }
        if let Some((river, sea)) = river {
            let mut rivers = landmark("", table([(&river, 0.into()), (&clearing, 1.6.into())]));
            rivers["into"] = value(sea);
            rivers["spacing"] = value(64);
            self.tables["rivers"] = rivers.into();
        }
    }
}

fn network_style(width: i64, loops: f64, wander: f64) -> InlineTable {
    let size = Array::from_iter([1, 1]).into();
    table([
        ("rooms", 0.into()),
        ("size", size),
        ("width", width.into()),
        ("loops", loops.into()),
        ("wander", wander.into()),
    ])
}

fn connect(layer: &str, [way, edge, rest]: [String; 3], style: InlineTable, spacing: i64) -> Table {
    let mut connect = Table::new();
    connect.set_dotted(true);
    connect["layer"] = value(layer);
    connect["spacing"] = value(spacing);
    connect["stamps"] = value(table([("way", way.into()), ("edge", edge.into()), ("rest", rest.into())]));
    connect["styles"] = value(Array::from_iter([style]));
    connect
}
