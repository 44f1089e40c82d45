//! Reads a manifest's prefabs, which are small maps that are placed whole.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::Layout;
use super::reader::{Bounds, Reader, listed};
use super::{Compiled, Force, Ground, Path, Stamp, links, tiles_named};
use crate::grid::{Cell, Half};
use crate::pack::manifest::{Exactly, Legend, LegendSpec, Manifest, Names, PrefabSpec, Short};
use crate::pack::{Problems, Span};

pub(crate) const MAX_PREFAB_SIDE: usize = 64;
pub(crate) const MAX_PANEL_SIDE: usize = 128;
pub(crate) const MAX_PREFABS: usize = 256;
/// Cells between a scattered prefab and later ones. The land may have to mend there, unless it matches one terrain.
const GAP: i32 = 2;
const GAP_ON_ONE_TERRAIN: i32 = 1;
const FOUR: [[i32; 2]; 4] = [[0, -1], [1, 0], [0, 1], [-1, 0]];

/// Where a road comes in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entrance {
    /// The last cell of the prefab's own lane.
    pub cell: Cell,
    /// The step that leads out.
    pub heading: [i32; 2],
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FixedTile {
    pub cell: Cell,
    pub layer: usize,
    pub tile: usize,
    /// False if it only keeps its layer empty.
    pub is_stated: bool,
}

/// Its cells count from the top left of its rows.
#[derive(Debug)]
pub(crate) struct Prefab {
    pub name: String,
    pub span: Span,
    pub size: [i32; 2],
    /// How many cells belong to it.
    pub area: usize,
    /// A bit for each of them, unless it is a panel.
    pub rows: Vec<u64>,
    /// Each on the top left corner of a cell.
    pub stamps: Vec<(Cell, usize)>,
    /// Row by row.
    pub tiles: Vec<FixedTile>,
    pub entrances: Vec<Entrance>,
    /// Where the spawn lies, if this is its site.
    pub spawn: Option<Cell>,
    pub bounds: Bounds,
    pub ground: Option<Ground>,
    pub cover: Option<f64>,
    pub gap: i32,
    /// If it matches the land: the corners that it asks about, each with the biomes that will do.
    pub corners: Vec<(Cell, Ground)>,
    /// If it is a panel: the colours of its corners.
    pub quilt: Option<[usize; 4]>,
}

impl Prefab {
    /// From its middle to a corner.
    pub fn radius(&self) -> f64 {
        f64::from(self.size[0].pow(2) + self.size[1].pow(2)).sqrt() / 2.0 + 1.0
    }

    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.size[0]).contains(&cell.x) && (0..self.size[1]).contains(&cell.y)
    }

    /// Those in some of its rows.
    pub fn tiles_in(&self, rows: std::ops::Range<i32>) -> &[FixedTile] {
        let [first, end] = [rows.start, rows.end].map(|row| self.tiles.partition_point(|own| own.cell.y < row));
        &self.tiles[first..end]
    }

    /// The cells from an entrance to the rim, without the entrance.
    fn way_out(&self, Entrance { cell, heading: [dx, dy] }: Entrance) -> impl Iterator<Item = Cell> {
        (1..).map(move |step| cell.offset(dx * step, dy * step)).take_while(|&cell| self.contains(cell))
    }

    /// The last of its cells that a road from an entrance passes.
    pub fn rim(&self, entrance: Entrance) -> Cell {
        self.way_out(entrance).last().unwrap_or(entrance.cell)
    }

    /// Towards the nearest side.
    fn entrance_at(&self, cell: Cell) -> Entrance {
        let ways = FOUR.map(|heading| Entrance { cell, heading });
        ways.into_iter().min_by_key(|&way| self.way_out(way).count()).unwrap_or(ways[0])
    }
}

/// What one character of the rows stands for.
struct Symbol {
    stamp: Option<usize>,
    /// Each with its layer.
    tiles: Vec<(usize, usize)>,
}

impl Reader<'_, '_> {
    pub(super) fn prefabs(&mut self, manifest: &Manifest, stamps: &[Stamp], layout: &Layout) -> Vec<Prefab> {
        let names = manifest.prefabs.iter().map(|prefab| &prefab.name);
        self.at_most("prefabs", MAX_PREFABS, names.clone());
        self.newer("prefabs", names.clone().next());
        self.unique("prefab", names);
        let shared = self.legend(&manifest.legend, stamps);
        manifest.prefabs.iter().take(MAX_PREFABS).map(|spec| self.prefab(spec, &shared, stamps, layout)).collect()
    }

    fn legend(&mut self, spec: &Legend, stamps: &[Stamp]) -> FxHashMap<char, Symbol> {
        let mut legend = FxHashMap::default();
        for (key, symbol) in spec {
            match key.get_ref().parse::<char>() {
                Ok(own) if own != ' ' => _ = legend.insert(own, self.symbol(symbol, stamps)),
                _ => self.problems.add(
                    key.span(),
                    format!("`{key}` cannot stand for a cell"),
                    "use one character, other than a space",
                ),
            }
        }
        legend
    }

    fn symbol(&mut self, spec: &toml::Spanned<Short<LegendSpec>>, stamps: &[Stamp]) -> Symbol {
        let (stamp, names): (_, Vec<_>) = match spec.get_ref() {
            Short::Name(name) => (None, vec![(name.as_str(), spec.span())]),
            Short::Table(table) => (table.stamp.as_ref(), listed(table.tiles.as_ref()).collect()),
        };
        let known = stamps.iter().map(|stamp| stamp.name.as_str());
        let stamp = stamp.and_then(|name| self.problems.find("stamp", name.get_ref(), name.span(), known));
        let mut symbol = Symbol { stamp, tiles: Vec::new() };
        for (name, span) in names {
            match tiles_named(self.layers, self.tiles, name) {
                Ok(found) => symbol.tiles.extend(found),
                Err(message) => self.problems.add(span, message, "name a tile, as TILE or LAYER/TILE"),
            }
        }
        symbol
    }

    /// The cells that belong to a prefab, each with its character, and its size.
    fn cells(&mut self, spec: &PrefabSpec) -> (Vec<(Cell, char)>, [i32; 2]) {
        let Some(rows) = &spec.rows else {
            let (span, fix) = match &spec.map {
                Some(map) => (map.span(), "reading a map needs a pack in a folder, and the feature `import`"),
                None => (spec.name.span(), "give it a `map`, or `rows` and a `legend`"),
            };
            self.problems.add(span, format!("the prefab `{}` has no cells", spec.name), fix);
            return (Vec::new(), [1; 2]);
        };
        let all = (0..)
            .zip(rows.get_ref())
            .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, own)| (Cell::new(x, y), own)));
        // The spaces of a panel count for its size.
        let most = if spec.quilt.is_some() { MAX_PANEL_SIDE } else { MAX_PREFAB_SIDE };
        let mut cells: Vec<_> = all.filter(|(_, own)| *own != ' ' || spec.quilt.is_some()).collect();
        let size =
            cells.iter().fold([0; 2], |[width, height], (cell, _)| [width.max(cell.x + 1), height.max(cell.y + 1)]);
        if size.iter().any(|&side| !(1..=most as i32).contains(&side)) {
            let fix = format!("the limit is 1 to {most} cells a side");
            self.problems.add(rows.span(), format!("the prefab `{}` cannot have this size", spec.name), fix);
            return (Vec::new(), [1; 2]);
        }
        cells.retain(|(_, own)| *own != ' ');
        (cells, size)
    }

    fn prefab(
        &mut self,
        spec: &PrefabSpec,
        shared: &FxHashMap<char, Symbol>,
        stamps: &[Stamp],
        layout: &Layout,
    ) -> Prefab {
        let legend = self.legend(&spec.legend, stamps);
        let (cells, size) = self.cells(spec);
        let mut prefab = Prefab {
            name: spec.name.get_ref().clone(),
            span: spec.rows.as_ref().map_or(spec.name.span(), toml::Spanned::span),
            size,
            area: cells.len(),
            rows: vec![0; size[1] as usize],
            stamps: Vec::new(),
            tiles: Vec::new(),
            entrances: Vec::new(),
            spawn: None,
            bounds: self.bounds(&spec.when),
            ground: None,
            cover: spec.cover.as_ref().map(|cover| self.problems.within("a cover", cover, 0.0..=1.0)),
            gap: GAP,
            corners: Vec::new(),
            quilt: spec.quilt.as_ref().map(|colors| colors.0.map(usize::from)),
        };
        for (cell, _) in cells.iter().filter(|_| spec.quilt.is_none()) {
            prefab.rows[cell.y as usize] |= 1 << cell.x;
        }
        let (mut bare, mut fixed) = (Vec::new(), FxHashMap::default());
        for (cell, own) in cells {
            let Some(symbol) = legend.get(&own).or(shared.get(&own)) else {
                self.problems.add(
                    prefab.span.clone(),
                    format!("`{own}` is not in the legend of `{}`", spec.name),
                    "add it there",
                );
                continue;
            };
            match symbol.stamp {
                Some(stamp) => prefab.stamps.push((cell, stamp)),
                None => bare.extend(spec.quilt.is_none().then_some(cell)),
            }
            for &(layer, tile) in &symbol.tiles {
                self.fix_whole(&mut prefab, &mut fixed, FixedTile { cell, layer, tile, is_stated: true });
            }
        }
        self.clear(&mut prefab, &bare, stamps);
        prefab.tiles.sort_by_key(|own| own.cell.y);
        let entrances = spec.entrances.iter().flatten().filter_map(|cell| self.cell_of(&prefab, cell));
        prefab.entrances = entrances.map(|cell| prefab.entrance_at(cell)).collect();
        prefab.spawn = spec.spawn.as_ref().and_then(|cell| self.cell_of(&prefab, cell));
        prefab.ground = self.ground_of(&prefab, spec.on.as_ref(), layout);
        if spec.matches {
            self.match_land(&mut prefab, layout);
        }
        prefab
    }

    /// Has it ask for the corners of its tiles, in the lowest layer that has any. One terrain has to go on for a cell around it.
    fn match_land(&self, prefab: &mut Prefab, layout: &Layout) {
        let with_corners = || {
            prefab.tiles.iter().filter_map(|own| Some((own, self.tiles[own.tile].corners.filter(|_| own.is_stated)?)))
        };
        let Some(layer) = with_corners().map(|(own, _)| own.layer).min() else { return };
        let mut corners = BTreeMap::new();
        for (own, terrains) in with_corners().filter(|(own, _)| own.layer == layer) {
            corners.extend((0..4).map(|at| ((own.cell.y + at / 2, own.cell.x + at % 2), terrains[at as usize])));
        }
        let terrains = 0..self.layers[layer].terrains.len();
        let counts =
            Vec::from_iter(terrains.clone().map(|terrain| corners.values().filter(|&&own| own == terrain).count()));
        let commonest = terrains.clone().max_by_key(|&terrain| counts[terrain]).unwrap_or(0);
        if counts[commonest] == corners.len() {
            prefab.gap = GAP_ON_ONE_TERRAIN;
            for (y, x) in Vec::from_iter(corners.keys().copied()) {
                corners.extend(FOUR.map(|[dx, dy]| ((y + dy, x + dx), commonest)));
            }
        }
        let grounds = Vec::from_iter(
            terrains.map(|terrain| Ground::of(&layout.biomes, |biome| biome.has_only(&[(layer, terrain)]))),
        );
        prefab.ground = Some(grounds[commonest]);
        prefab.corners = corners.into_iter().map(|((y, x), terrain)| (Cell::new(x, y), grounds[terrain])).collect();
    }

    fn cell_of(&mut self, prefab: &Prefab, spec: &toml::Spanned<Exactly<i32, 2>>) -> Option<Cell> {
        let [x, y] = spec.get_ref().0;
        let cell = Some(Cell::new(x, y)).filter(|&cell| prefab.contains(cell));
        if cell.is_none() {
            let fix = format!("give [column, row], from [0, 0] to [{}, {}]", prefab.size[0] - 1, prefab.size[1] - 1);
            self.problems.add(spec.span(), "this cell lies outside its prefab", fix);
        }
        cell
    }

    /// A prop of many cells brings its other parts. `taken` has the prefab's tiles by their cells and layers.
    fn fix_whole(&mut self, prefab: &mut Prefab, taken: &mut FxHashMap<(Cell, usize), usize>, fixed: FixedTile) {
        let [width, height] = self.tiles[fixed.tile].footprint.map(|cells| cells as i32);
        let first = fixed.tile - (width * (height - 1)) as usize;
        for part in 0..width * height {
            let cell = fixed.cell.offset(part % width, part / width + 1 - height);
            let own = FixedTile { cell, tile: first + part as usize, ..fixed };
            let fault = match taken.get(&(cell, own.layer)) {
                Some(&other) if other == own.tile => continue,
                Some(&other) => format!("overlaps `{}`", self.tiles[other].name),
                None if !prefab.contains(cell) => "reaches outside it".to_owned(),
                None => {
                    taken.insert((cell, own.layer), own.tile);
                    prefab.tiles.push(own);
                    continue;
                }
            };
            let message =
                format!("in the prefab `{}`, `{}` at {} {fault}", prefab.name, self.tiles[fixed.tile].name, fixed.cell);
            return self.problems.add(
                prefab.span.clone(),
                message,
                "a prop stands with its bottom left part on its cell",
            );
        }
    }

    /// Keeps the layers that can be empty so, in the `bare` cells, unless a tile or a stamp at a corner has them.
    fn clear(&self, prefab: &mut Prefab, bare: &[Cell], stamps: &[Stamp]) {
        let taken: FxHashSet<_> = prefab.tiles.iter().map(|own| (own.cell, own.layer)).collect();
        let stamped: FxHashMap<_, _> = prefab.stamps.iter().copied().collect();
        for (layer, tile) in self.layers.iter().map(|layer| layer.tiles.start).enumerate() {
            let is_forced = |corner: Cell| {
                stamped
                    .get(&corner)
                    .is_some_and(|&stamp| matches!(stamps[stamp].forces[layer], Some(Force::Terrains(_))))
            };
            let is_free = |&&cell: &&Cell| {
                !taken.contains(&(cell, layer)) && !(0..4).any(|corner| is_forced(cell.offset(corner % 2, corner / 2)))
            };
            if self.tiles.get(tile).is_some_and(|tile| tile.is_empty && !tile.is_phantom) {
                prefab.tiles.extend(bare.iter().filter(is_free).map(|&cell| FixedTile {
                    cell,
                    layer,
                    tile,
                    is_stated: false,
                }));
            }
        }
    }

    /// Without `on`, that is the terrains around its rim, in the lowest layer that has any there.
    fn ground_of(&mut self, prefab: &Prefab, on: Option<&Names>, layout: &Layout) -> Option<Ground> {
        let is_on_rim = |cell: Cell| FOUR.iter().any(|&[dx, dy]| !prefab.contains(cell.offset(dx, dy)));
        let mut counts = BTreeMap::<_, usize>::new();
        for own in prefab.tiles.iter().filter(|own| own.is_stated && is_on_rim(own.cell)) {
            for terrain in self.tiles[own.tile].corners.into_iter().flatten() {
                *counts.entry((own.layer, terrain)).or_default() += 1;
            }
        }
        let commonest = counts.into_iter().max_by_key(|&((layer, _), count)| (std::cmp::Reverse(layer), count));
        let painted = commonest.map(|(terrain, _)| Ground::of(&layout.biomes, |biome| biome.is_firmly_on(&[terrain])));
        self.ground(on, &layout.biomes).or(painted.filter(|ground| ground.0 != 0)).or(layout.main_ground)
    }

    /// Gives a prefab without `entrances` those where its lanes leave it, or else end. With no lane, each side has one.
    pub(super) fn find_entrances(&self, prefab: &mut Prefab, road: &Stamp, road_index: usize, path: Option<&Path>) {
        let (mut leaving, mut ending) = (Vec::new(), Vec::new());
        for &FixedTile { cell, layer, tile, .. } in prefab.tiles.iter().filter(|own| own.is_stated) {
            let shape = path.filter(|path| path.layer == layer).map_or(0, |path| path.shape_of(tile));
            for (at, side) in self.grid.sides(Half::Whole).enumerate().filter(|(_, side)| FOUR.contains(&side.offset)) {
                let way = Entrance { cell, heading: side.offset };
                let is_paved = matches!((&road.forces[layer], self.tiles[tile].corners), (Some(Force::Terrains(kept)), Some(corners))
                    if [at, (at + 1) % 4].iter().any(|&end| kept.contains(&corners[Half::Whole.corners()[end]])));
                if (shape >> at & 1 != 0 || is_paved) && prefab.way_out(way).next().is_none() {
                    leaving.push(way);
                }
                let is_in_way = |own: &FixedTile| {
                    own.is_stated
                        && own.layer != 0
                        && !self.tiles[own.tile].is_empty
                        && prefab.way_out(way).any(|cell| cell == own.cell)
                };
                if shape == 1 << side.facing && !prefab.tiles.iter().any(is_in_way) {
                    ending.push(way);
                }
            }
        }
        let stamped =
            prefab.stamps.iter().filter(|(_, stamp)| *stamp == road_index).map(|&(cell, _)| prefab.entrance_at(cell));
        leaving.extend(stamped.filter(|&way| prefab.way_out(way).next().is_none()));
        let [width, height] = prefab.size;
        let outside = [[width / 2, -1], [width, height / 2], [width / 2, height], [-1, height / 2]];
        let sides = outside.into_iter().zip(FOUR).map(|([x, y], heading)| Entrance { cell: Cell::new(x, y), heading });
        prefab.entrances =
            [leaving, ending, sides.collect()].into_iter().find(|ways| !ways.is_empty()).unwrap_or_default();
    }
}

/// Reports the tiles of prefabs that break the rules, and leaves a layer free where keeping it empty would.
pub(super) fn reconcile(rules: &mut Compiled, problems: &mut Problems) {
    if rules.prefabs.is_empty() {
        return;
    }
    let links = links::one_way(&rules.layers, &rules.tiles, rules.shape);
    let mut prefabs = std::mem::take(&mut rules.prefabs);
    for prefab in &mut prefabs {
        let fixed: FxHashMap<_, _> = prefab.tiles.iter().map(|own| ((own.cell, own.layer), *own)).collect();
        let mut freed = FxHashSet::default();
        let mut complain = |fault: String| {
            let fix = "change the prefab, or the sockets of its tiles";
            problems.add(prefab.span.clone(), format!("in the prefab `{}`, {fault}", prefab.name), fix);
        };
        let name = |own: &FixedTile| format!("`{}` at {}", rules.tiles[own.tile].name, own.cell);
        for own in &prefab.tiles {
            match rules.class_of(own.tile) {
                None if own.is_stated => complain(format!("{} can never be placed", name(own))),
                None => _ = freed.insert((own.cell, own.layer)),
                Some(_) => {}
            }
            for link in links.iter().filter(|link| link.from == own.layer && link.is_rule(&rules.layers)) {
                let Some(other) = fixed.get(&(own.cell.offset(link.offset[0], link.offset[1]), link.to)) else {
                    continue;
                };
                let [a, b] = [own, other].map(|end| end.tile - rules.layers[end.layer].tiles.start);
                if link.allowed[a][b] {
                    continue;
                }
                if own.is_stated && other.is_stated {
                    complain(format!("{} does not fit {}", name(own), name(other)));
                }
                freed.extend([own, other].into_iter().filter(|end| !end.is_stated).map(|end| (end.cell, end.layer)));
            }
        }
        prefab.tiles.retain(|own| !freed.contains(&(own.cell, own.layer)));
    }
    rules.prefabs = prefabs;
}
