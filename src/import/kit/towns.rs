//! Turns plans of streets into prefabs: towns and villages for roads to join, loops, or the panels of an endless city.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use toml_edit::{Array, InlineTable, Table, value};

use super::catalog::Catalog;
use super::lines::Kind;
use super::outline::Outline;
use super::streets::{Blocks, Dice, Drawing, Spot, moved};
use crate::import::toml_style::{inline, section};
use crate::text::line_for_each;

/// How many different ones there are of each kind, and how many plans are tried for that.
const PLANS: usize = 5;
const TRIES: u32 = 24;
const CITY_BLOCKS: [usize; 2] = [7, 10];
/// A square's line, by its shape.
const BOX_DRAWING: &str = " ╵╶└╷│┌├╴┘─┴┐┤┬┼";
/// The ways out of a prefab, in the order that a road tries them.
const HEADINGS: [Spot; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/// What a cell of a prefab holds.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    /// Its name, as `LAYER/NAME`, and whether it is a road.
    Tile(String, bool),
    /// A building that faces a side, from among the tall ones or the low.
    Lot {
        side: usize,
        is_tall: bool,
    },
    Yard,
    Park,
}

impl Symbol {
    pub fn stamp(&self) -> Option<String> {
        match *self {
            Self::Tile(_, is_road) => is_road.then(|| "road".to_owned()),
            Self::Lot { side, is_tall } => Some(format!("{}_lot_{side}", if is_tall { "tall" } else { "low" })),
            Self::Yard => Some("yard".to_owned()),
            Self::Park => Some("park".to_owned()),
        }
    }
}

pub(super) struct Prefab {
    /// `town`, `village`, `city`, or the name of a line that makes a loop.
    pub kind: &'static str,
    pub table: Table,
    /// From its middle to a corner, in cells.
    pub radius: f64,
}

pub(super) struct Towns<'a> {
    catalog: &'a Catalog,
    pub legend: IndexMap<Symbol, char>,
    pub prefabs: Vec<Prefab>,
}

struct Plan {
    streets: Drawing,
    ring: Option<(Kind, Drawing)>,
    /// The cells of each block.
    blocks: Vec<Vec<Spot>>,
}

impl Plan {
    fn of_blocks(blocks: &Blocks, streets: Drawing) -> Self {
        Self { streets, ring: None, blocks: blocks.insides().collect() }
    }
}

impl<'a> Towns<'a> {
    pub fn new(catalog: &'a Catalog) -> Self {
        let mut towns = Self { catalog, legend: IndexMap::new(), prefabs: Vec::new() };
        let outline = catalog.outline;
        let of_blocks = |dice: &mut Dice, counts| {
            let blocks = Blocks::patch(dice, counts);
            Plan::of_blocks(&blocks, blocks.streets(outline, dice, false))
        };
        let star = |dice: &mut Dice, lengths| Plan {
            streets: Drawing::star(outline, dice, lengths),
            ring: None,
            blocks: Vec::new(),
        };
        let has_buildings = !catalog.buildings.is_empty();
        if catalog.is_all_city() {
            let blocks = Blocks::rectangle(&mut Dice(0), CITY_BLOCKS);
            towns.add("city", |dice| Plan::of_blocks(&blocks, blocks.streets(outline, dice, true)));
            return towns;
        }
        if let Some(road) = catalog.network() {
            match (outline, road.can_end()) {
                _ if !has_buildings => {}
                (Outline::Square, _) => towns.add("town", |dice| of_blocks(dice, [5, 7])),
                (_, true) => towns.add("town", |dice| star(dice, 4..=7)),
                (_, false) => towns.add("town", |dice| of_blocks(dice, [2, 3])),
            }
            match road.can_end() {
                true if has_buildings => towns.add("village", |dice| star(dice, 2..=3)),
                true => {}
                false => towns.add("village", |dice| of_blocks(dice, [2, 2])),
            }
        }
        for &kind in catalog.lines.keys() {
            let is_laid = if kind == Kind::Road {
                catalog.network().is_some()
            } else {
                kind == Kind::River && catalog.has_rivers()
            };
            if is_laid {
                continue;
            }
            if kind == Kind::River && catalog.network().is_some() {
                towns.add("moat", |dice| {
                    let ring = Blocks::patch(dice, [3, 5]).rim(outline);
                    Plan { streets: Drawing::through(&ring), ring: Some((kind, ring)), blocks: Vec::new() }
                });
            }
            towns.add(kind.name(), |dice| {
                let counts = [dice.roll(3..=4) as usize, dice.roll(4..=6) as usize];
                let ring = Some((kind, Blocks::patch(dice, counts).rim(outline)));
                Plan { streets: Drawing::new(outline), ring, blocks: Vec::new() }
            });
        }
        towns
    }

    /// Adds those plans that the kit has all the pieces for.
    fn add(&mut self, kind: &'static str, draw: impl Fn(&mut Dice) -> Plan) {
        let mut count = 0;
        for mut dice in (1..=TRIES).map(Dice) {
            let plan = draw(&mut dice);
            let Some(cells) = self.lines(&plan, &mut dice).filter(|_| count < PLANS) else { continue };
            count += 1;
            let prefab = self.prefab(kind, count, &plan, cells, &mut dice);
            self.prefabs.push(prefab);
        }
    }

    /// The tiles of a plan's lines.
    fn lines(&self, plan: &Plan, dice: &mut Dice) -> Option<BTreeMap<Spot, Symbol>> {
        let mut tile = |kind: Kind, shape: u8| {
            let line = self.catalog.lines.get(&kind)?;
            let names = line.tiles.get(&shape)?;
            let is_varied = !self.catalog.outline.is_straight(shape) || dice.roll(0..=2) == 0;
            let name = if is_varied { dice.pick(names) } else { &names[0] };
            let layer = if line.is_overlay { &self.catalog.paths } else { &self.catalog.ground };
            Some(Symbol::Tile(format!("{}/{name}", layer.name), kind == Kind::Road))
        };
        let mut cells = BTreeMap::new();
        for (&spot, &shape) in &plan.streets.shapes {
            cells.insert(spot, tile(Kind::Road, shape)?);
        }
        if let Some((kind, ring)) = &plan.ring {
            for (&spot, &shape) in &ring.shapes {
                let symbol = match plan.streets.shapes.get(&spot) {
                    Some(&road) => Symbol::Tile(format!("ground/{}", self.catalog.bridges.get(&[road, shape])?), true),
                    None => tile(*kind, shape)?,
                };
                cells.insert(spot, symbol);
            }
        }
        Some(cells)
    }

    /// Lines the streets with buildings, which are taller and closer together in the middle.
    fn build(&self, plan: &Plan, cells: &mut BTreeMap<Spot, Symbol>, [least, greatest]: [Spot; 2], dice: &mut Dice) {
        for block in plan.blocks.iter().filter(|_| dice.roll(1..=9) == 1) {
            for &spot in block {
                cells.entry(spot).or_insert(Symbol::Park);
            }
        }
        let outline = self.catalog.outline;
        let middle = [0, 1].map(|axis| least[axis].midpoint(greatest[axis]));
        let radius = (greatest[0] - least[0]).max(greatest[1] - least[1]) / 2;
        for spot @ [x, y] in (least[1]..=greatest[1]).flat_map(|y| (least[0]..=greatest[0]).map(move |x| [x, y])) {
            let is_street = |&side: &usize| plan.streets.shapes.contains_key(&moved(spot, outline.steps()[side], 1));
            let fronts = Vec::from_iter((0..outline.sides()).filter(is_street));
            if fronts.is_empty() || cells.contains_key(&spot) {
                continue;
            }
            // In tenths of the way out.
            let remoteness = (100 * ((x - middle[0]).pow(2) + (y - middle[1]).pow(2))).isqrt() / radius.max(1);
            let symbol = match dice.roll(0..=24) < remoteness {
                true => Symbol::Yard,
                false => Symbol::Lot { side: *dice.pick(&fronts), is_tall: dice.roll(2..=7) > remoteness },
            };
            cells.insert(spot, symbol);
        }
        for &spot in plan.blocks.iter().flatten() {
            cells.entry(spot).or_insert(Symbol::Park);
        }
    }

    fn prefab(
        &mut self,
        kind: &'static str,
        number: usize,
        plan: &Plan,
        mut cells: BTreeMap<Spot, Symbol>,
        dice: &mut Dice,
    ) -> Prefab {
        let bounds = |cells: &BTreeMap<Spot, Symbol>, margin: i32| {
            let along = |axis: usize| cells.keys().map(move |spot| spot[axis]);
            [
                [0, 1].map(|axis| along(axis).min().unwrap_or(0) - margin),
                [0, 1].map(|axis| along(axis).max().unwrap_or(0) + margin),
            ]
        };
        if !self.catalog.buildings.is_empty() {
            let area = bounds(&cells, i32::from(kind != "city"));
            self.build(plan, &mut cells, area, dice);
        }
        let [least, greatest] = bounds(&cells, 0);
        let place = |[x, y]: Spot| Array::from_iter([x - least[0], y - least[1]].map(i64::from));
        let mut table = section("");
        table["name"] = value(format!("{kind}_{number}"));
        if kind == "city" {
            table["quilt"] = value(Array::from_iter([0; 4]));
        } else if let Some(&middle) = plan.streets.shapes.keys().min_by_key(|[x, y]| x * x + y * y) {
            let entrances = entrances(plan, &mut cells, [least, greatest]);
            table["entrances"] = value(Array::from_iter(entrances.into_iter().map(place)));
            table["spawn"] = value(place(middle));
        }
        let mut rows = Array::new();
        for y in least[1]..=greatest[1] {
            let row =
                (least[0]..=greatest[0]).map(|x| cells.get(&[x, y]).map_or(' ', |own| self.letter(own, plan, [x, y])));
            rows.push(String::from_iter(row));
        }
        line_for_each(&mut rows);
        table["rows"] = value(rows);
        let [width, height] = [0, 1].map(|axis| greatest[axis] - least[axis] + 1);
        Prefab { kind, table, radius: f64::from(width * width + height * height).sqrt() / 2.0 + 1.0 }
    }

    /// On squares, the rows look like a map.
    fn letter(&mut self, symbol: &Symbol, plan: &Plan, spot: Spot) -> char {
        if let Some(&letter) = self.legend.get(symbol) {
            return letter;
        }
        let is_square = self.catalog.outline == Outline::Square;
        let wanted = match *symbol {
            Symbol::Tile(..) => plan.streets.shapes.get(&spot).and_then(|&shape| BOX_DRAWING.chars().nth(shape.into())),
            Symbol::Lot { side, is_tall } => if is_tall { "▲▶▼◀" } else { "△▷▽◁" }.chars().nth(side),
            Symbol::Yard => Some('.'),
            Symbol::Park => Some(','),
        };
        let wanted = wanted.filter(|letter| is_square || letter.is_ascii());
        let mut letters = wanted.into_iter().chain(('0'..).filter(|letter| letter.is_alphanumeric()));
        let letter = letters.find(|letter| !self.legend.values().any(|taken| taken == letter)).unwrap_or('?');
        self.legend.insert(symbol.clone(), letter);
        letter
    }

    pub fn legend_table(&self) -> Table {
        let mut table = section("What the characters in the rows of all prefabs stand for.");
        for (symbol, letter) in &self.legend {
            let mut entry = InlineTable::from_iter(symbol.stamp().map(|stamp| ("stamp", stamp)));
            if let Symbol::Tile(name, _) = symbol {
                entry.insert("tiles", inline(name.as_str()));
            }
            table[&letter.to_string()] = value(entry);
        }
        table
    }
}

/// For each side of a prefab, a street from which a road can run straight out. This clears its way.
fn entrances(plan: &Plan, cells: &mut BTreeMap<Spot, Symbol>, [least, greatest]: [Spot; 2]) -> Vec<Spot> {
    let way_out = |from: Spot, heading: Spot| {
        let is_within = move |spot: &Spot| (0..2).all(|axis| (least[axis]..=greatest[axis]).contains(&spot[axis]));
        (1..).map(move |steps| moved(from, heading, steps)).take_while(is_within)
    };
    let mut entrances = Vec::new();
    for heading in HEADINGS {
        let leads_out = |&(&spot, _): &(&Spot, &u8)| {
            HEADINGS.into_iter().min_by_key(|&own| way_out(spot, own).count()) == Some(heading)
                && way_out(spot, heading).all(|own| !matches!(cells.get(&own), Some(Symbol::Tile(..))))
                && plan.ring.as_ref().is_none_or(|(_, ring)| !ring.shapes.contains_key(&spot))
        };
        let aside = |spot: Spot| spot[usize::from(heading[0] != 0)].abs();
        let candidates = plan.streets.shapes.iter().filter(leads_out);
        // A dead end is best, and then a street that comes from within.
        let best =
            candidates.min_by_key(|&(&spot, shape)| (shape.count_ones() != 1, shape.count_ones() != 3, aside(spot)));
        let Some((&entrance, _)) = best else { continue };
        for spot in way_out(entrance, heading) {
            cells.entry(spot).and_modify(|symbol| *symbol = Symbol::Yard);
        }
        entrances.push(entrance);
    }
    entrances
}
