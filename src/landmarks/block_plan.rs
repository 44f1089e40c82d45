//! Puts together all that is planned for one block: its stamps, and the tiles that are fixed in it.
//!
//! What is fixed at a cell depends only on that cell's surroundings, so blocks that overlap agree.

use rustc_hash::FxHashMap;

use super::geometry::chance;
use super::{Extent, FixedTiles, Kind, LandmarkPlanner, Placed, Point, Stroke};
use crate::fields::{BlockStamps, Coast, MENDING_CELLS, NO_STAMP, ZONE_STRIDE};
use crate::grid::{BLOCK_SIDE, Cell, Chunk, Half};
use crate::hash::fold_xy;
use crate::rules::{Compiled, Fill, FixedTile, Force, Path, Surface, side_towards};

const SIDE: i32 = BLOCK_SIDE as i32;

/// The shape of a path in each of its cells.
type Shapes = FxHashMap<Cell, u8>;

/// What may fix tiles in a block.
struct Near<'a> {
    coast: Option<&'a Coast>,
    panels: Vec<Placed>,
    prefabs: Vec<Placed>,
    strokes: Vec<Stroke>,
    /// The ways of `connect`, if they are edge tiles.
    network: Option<(&'a Path, Shapes)>,
}

struct Sheet<'a, 's> {
    rules: &'a Compiled,
    origin: Cell,
    /// No fixed tile depends on them.
    stamps: Option<&'s mut BlockStamps>,
    fixed: FixedTiles,
}

impl Sheet<'_, '_> {
    fn fix(&mut self, cell: Cell, layer: usize, tile: Option<usize>) {
        if let Some(index) = self.index(cell, SIDE, BLOCK_SIDE) {
            self.fixed.set(layer, index, tile);
        }
    }

    fn fixed_at(&self, cell: Cell, layer: usize) -> Option<usize> {
        self.fixed.get(layer, self.index(cell, SIDE, BLOCK_SIDE)?)
    }

    fn index(&self, cell: Cell, side: i32, stride: usize) -> Option<usize> {
        let [x, y] = [cell.x - self.origin.x, cell.y - self.origin.y];
        ((0..side).contains(&x) && (0..side).contains(&y)).then(|| y as usize * stride + x as usize)
    }

    fn stamp_at(&mut self, corner: Cell) -> Option<&mut u8> {
        let index = self.index(corner, SIDE + 1, ZONE_STRIDE)?;
        Some(&mut self.stamps.as_mut()?[index])
    }

    /// Fills the cells whose `depth` is 0 or less. Up to a depth of `mending`, whatever would keep the fill out is dropped.
    fn fill(&mut self, fill: &Fill, mending: f64, depth: impl Fn(Cell) -> f64) {
        let (rules, origin) = (self.rules, self.origin);
        let tolerant: Vec<_> = (rules.stamps.iter())
            .map(|stamp| fill.tiles.iter().all(|&(layer, id)| stamp.tolerates(layer, id, &rules.tiles[id])))
            .collect();
        for cell in (0..=SIDE).flat_map(|y| (0..=SIDE).map(move |x| origin.offset(x, y))) {
            let depth = depth(cell);
            if depth > mending {
                continue;
            }
            if let Some(stamp) = self.stamp_at(cell).filter(|stamp| tolerant.get(usize::from(**stamp)) == Some(&false))
            {
                *stamp = NO_STAMP;
            }
            for &(layer, tile) in &fill.tiles {
                if depth <= 0.0 || self.fixed_at(cell, layer) != Some(tile) {
                    self.fix(cell, layer, (depth <= 0.0).then_some(tile));
                }
            }
        }
    }

    /// Only in the cells that it `may` take.
    fn place(&mut self, placed: Placed, may: impl Fn(Cell) -> bool) {
        let rules = self.rules;
        let prefab = &rules.prefabs[placed.prefab];
        let stamps = if self.stamps.is_some() { &prefab.stamps[..] } else { &[] };
        for &(cell, own) in stamps.iter().filter(|(cell, _)| may(placed.at(*cell))) {
            if let Some(stamp) = self.stamp_at(placed.at(cell)) {
                *stamp = own as u8;
            }
        }
        let [left, top] = [self.origin.x - placed.first.x, self.origin.y - placed.first.y];
        let is_near = |own: &&FixedTile| (left - 1..=left + SIDE).contains(&own.cell.x) && may(placed.at(own.cell));
        for own in prefab.tiles_in(top - 1..top + SIDE + 1).iter().filter(is_near) {
            let cell = placed.at(own.cell);
            self.fix(cell, own.layer, Some(own.tile));
            let Some(terrains) = rules.tiles[own.tile].corners.filter(|_| self.stamps.is_some()) else { continue };
            // A corner is shared with cells outside, which would obey a stamp there.
            for &corner in rules.layers[own.layer].half.corners() {
                let objects = |stamp: &&mut u8| {
                    let force =
                        rules.stamps.get(usize::from(**stamp)).and_then(|stamp| stamp.forces[own.layer].as_ref());
                    matches!(force, Some(Force::Terrains(kept)) if !kept.contains(&terrains[corner]))
                };
                if let Some(stamp) = self.stamp_at(cell.offset(corner as i32 % 2, corner as i32 / 2)).filter(objects) {
                    *stamp = NO_STAMP;
                }
            }
        }
    }

    /// Fixes one of some tiles, by their weights.
    fn draw(&mut self, cell: Cell, layer: usize, tiles: &[usize], key: u32) {
        let weight = |tile: usize| self.rules.tiles[tile].weight.max(1e-9);
        let mut left = chance(fold_xy(key, cell.x, cell.y)) * tiles.iter().map(|&tile| weight(tile)).sum::<f64>();
        let drawn = tiles.iter().find(|&&tile| {
            left -= weight(tile);
            left < 0.0
        });
        self.fix(cell, layer, drawn.or(tiles.last()).copied());
    }

    /// Where two paths of one layer meet and no tile holds both, the later one cuts the earlier.
    fn lay(&mut self, mut paths: Vec<(&Path, Shapes)>, key: u32) {
        let (rules, mut crossings) = (self.rules, Vec::new());
        while let Some((path, shapes)) = paths.pop() {
            let mut tiles = FxHashMap::default();
            for (&cell, &shape) in &shapes {
                self.draw(cell, path.layer, tiles.entry(shape).or_insert_with(|| path.tiles_of(rules, shape)), key);
                for (other, others) in paths.iter_mut().filter(|(other, _)| other.layer == path.layer) {
                    let Some(&other_shape) = others.get(&cell) else { continue };
                    crossings.push((cell, path.layer, path.crossings(rules, shape, other, other_shape)));
                }
            }
            // After all crossings are known, so that the order of the cells cannot matter.
            for (cell, layer, _) in crossings.iter().filter(|(_, _, both)| both.is_empty()) {
                for (_, others) in paths.iter_mut().filter(|(other, _)| other.layer == *layer) {
                    cut(rules, others, *cell);
                }
            }
        }
        for (cell, layer, both) in crossings.iter().filter(|(_, _, both)| !both.is_empty()) {
            self.draw(*cell, *layer, both, key);
        }
    }
}

fn join(rules: &Compiled, shapes: &mut Shapes, from: Cell, to: Cell) {
    for [own, other] in [[from, to], [to, from]] {
        *shapes.entry(own).or_default() |= side_towards(rules.shape, [other.x - own.x, other.y - own.y]);
    }
}

/// Takes a cell out of a path, which then ends on each side of it.
fn cut(rules: &Compiled, shapes: &mut Shapes, cell: Cell) {
    shapes.remove(&cell);
    for side in rules.shape.sides(Half::Whole) {
        let other = cell.offset(side.offset[0], side.offset[1]);
        if shapes.get_mut(&other).is_some_and(|shape| {
            *shape &= !(1 << side.facing);
            *shape == 0
        }) {
            shapes.remove(&other);
        }
    }
}

impl<'a> LandmarkPlanner<'a> {
    /// The stamps are `None` if no landmark comes near.
    pub fn block_plan(&mut self, chunk: Chunk) -> (Option<BlockStamps>, FixedTiles) {
        let mut stamps = self.block_stamps(chunk);
        let fixed = self.near(chunk).map(|near| self.fix(chunk, Some(stamps.get_or_insert([NO_STAMP; _])), &near));
        (stamps, fixed.unwrap_or_default())
    }

    /// The same tiles, for less work.
    #[cfg(feature = "gpu")]
    pub fn fixed_tiles(&mut self, chunk: Chunk) -> FixedTiles {
        self.near(chunk).map(|near| self.fix(chunk, None, &near)).unwrap_or_default()
    }

    fn near(&mut self, chunk: Chunk) -> Option<Near<'a>> {
        if !self.rules.fixes_tiles() {
            return None;
        }
        let (first, last) = (chunk.block_origin(), chunk.block_origin().offset(SIDE, SIDE));
        let area = Extent::between(first.into(), last.into()).grown(MENDING_CELLS);
        let mut near = Near {
            coast: self.fields.coat.coast.as_ref().filter(|coast| coast.frame.is_some() || coast.reaches(first, last)),
            panels: self.panels(first, last),
            prefabs: self.prefabs(area),
            strokes: Vec::new(),
            network: None,
        };
        if let Some((connect, path)) = self.rules.connect(self.preset).and_then(|own| Some((own, own.path.as_ref()?))) {
            let mut shapes = Shapes::default();
            for [from, to] in self.connected_pairs(connect, first) {
                join(self.rules, &mut shapes, from, to);
            }
            near.network = Some((path, shapes));
        }
        if !self.routes.is_empty() || self.path(Kind::Road).or(self.path(Kind::River)).is_some() {
            self.strokes_around(chunk.origin().into()).within(area.grown(MENDING_CELLS), |&own| {
                if matches!(own.kind, Kind::Route(_)) || self.path(own.kind).is_some() {
                    near.strokes.push(own);
                }
            });
        }
        (near.coast.is_some()
            || near.network.is_some()
            || near.panels.len() + near.prefabs.len() > 0
            || !near.strokes.is_empty())
        .then_some(near)
    }

    /// Also changes the stamps to suit the tiles.
    fn fix(&mut self, chunk: Chunk, stamps: Option<&mut BlockStamps>, near: &Near<'a>) -> FixedTiles {
        let (rules, origin) = (self.rules, chunk.block_origin());
        let mut sheet = Sheet { rules, origin, stamps, fixed: FixedTiles::default() };
        let spared: Vec<_> =
            near.prefabs.iter().map(|&placed| self.extent_of(placed).grown(MENDING_CELLS - 1.0)).collect();
        for &placed in &near.panels {
            sheet.place(placed, |cell| near.coast.is_none_or(|coast| coast.depth(cell) > 0.0));
        }
        let mut fills = Vec::new();
        for (index, (_, surface)) in self.routes.iter().enumerate() {
            let own: Vec<_> = near.strokes.iter().filter(|stroke| stroke.kind == Kind::Route(index)).collect();
            if let Surface::Fill(fill) = surface
                && !own.is_empty()
            {
                let spared = &spared;
                let depth = move |cell: Cell| match Point::middle_of(cell) {
                    middle if spared.iter().any(|prefab| prefab.contains(middle)) => f64::INFINITY,
                    middle => own.iter().map(|stroke| stroke.distance(middle)).fold(f64::INFINITY, f64::min),
                };
                sheet.fill(fill, MENDING_CELLS, &depth);
                fills.push((fill.tiles[0].0, depth));
            }
        }
        if let Some(coast) = near.coast {
            sheet.fill(&coast.fill, coast.mending, |cell| coast.depth(cell));
        }
        for &placed in &near.prefabs {
            sheet.place(placed, |_| true);
        }
        let is_filled = |layer: usize, cell: Cell| {
            near.coast.is_some_and(|coast| {
                coast.depth(cell) <= if coast.fill.tiles[0].0 == layer { MENDING_CELLS } else { 0.0 }
            }) || fills.iter().any(|(own, depth)| *own == layer && depth(cell) <= 2.0)
        };
        sheet.lay(self.shapes(near, is_filled), self.notes.road_key);
        if let Some((connect, places)) = rules.connect(self.preset).zip(self.spawn_and_exit()) {
            for ((layer, tile), cell) in
                [connect.spawn, connect.exit].into_iter().zip(places).filter_map(|(own, cell)| Some((own?, cell)))
            {
                sheet.fix(cell, layer, rules.class_of(tile).map(|_| tile));
            }
        }
        sheet.fixed
    }

    /// Ways come first, then rivers, roads and routes.
    fn shapes(&self, near: &Near<'a>, is_filled: impl Fn(usize, Cell) -> bool) -> Vec<(&'a Path, Shapes)> {
        let mut paths = Vec::from_iter(near.network.clone());
        for kind in [Kind::River, Kind::Road].into_iter().chain((0..self.routes.len()).map(Kind::Route)) {
            let Some(path) = self.path(kind) else { continue };
            let index = paths.iter().position(|(other, _)| *other == path).unwrap_or_else(|| {
                paths.push((path, Shapes::default()));
                paths.len() - 1
            });
            let shapes = &mut paths[index].1;
            for [from, to] in
                near.strokes.iter().filter(|own| own.kind == kind).map(|own| [own.from.cell(), own.to.cell()])
            {
                if !is_filled(path.layer, from) && !is_filled(path.layer, to) {
                    join(self.rules, shapes, from, to);
                }
            }
        }
        for (path, shapes) in &mut paths {
            for &placed in &near.prefabs {
                self.join_lanes(placed, path, shapes);
            }
        }
        paths
    }

    /// A path keeps the shape of a prefab's lane where it runs into that. A lane that leaves ends just outside.
    fn join_lanes(&self, placed: Placed, path: &Path, shapes: &mut Shapes) {
        let prefab = &self.rules.prefabs[placed.prefab];
        for own in prefab.tiles.iter().filter(|own| own.layer == path.layer) {
            let (cell, shape) = (placed.at(own.cell), path.shape_of(own.tile));
            let sides = self.rules.shape.sides(Half::Whole).enumerate().filter(|(at, _)| shape >> at & 1 != 0);
            for (_, side) in sides.filter(|(_, side)| !prefab.contains(own.cell.offset(side.offset[0], side.offset[1])))
            {
                *shapes.entry(cell.offset(side.offset[0], side.offset[1])).or_default() |= 1 << side.facing;
            }
            match shapes.get_mut(&cell) {
                Some(joined) if *joined & !shape != 0 => *joined |= shape,
                // The prefab's own tile already leads on.
                _ => _ = shapes.remove(&cell),
            }
        }
    }
}
