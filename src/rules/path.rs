//! Recognises edge tiles that make a path one tile wide, and finds those of each shape.
//!
//! A *shape* has a bit for each side of a cell that the path crosses, in the order of [`Grid::sides`].

use super::{Compiled, Force, Layer, Reader, Stamp, Tile};
use crate::grid::{Grid, Half, Side};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Path {
    pub layer: usize,
    /// By id.
    pub tiles: Vec<usize>,
    /// For each tile of the layer: the sides by which this path goes on, and those that fit the ground around.
    sides: Vec<(u8, u8)>,
    first_tile: usize,
    all_sides: u8,
}

/// Whether `other` may stand beyond a side of `tile`.
pub(super) fn fits(tile: &Tile, (at, side): (usize, Side), other: &Tile) -> bool {
    tile.sockets.sides[at].iter().any(|socket| other.sockets.sides[side.facing].contains(&socket.partner()))
}

/// The shape with just the side that a step crosses.
pub(crate) fn side_towards(grid: Grid, step: [i32; 2]) -> u8 {
    grid.sides(Half::Whole).position(|side| side.offset == step).map_or(0, |at| 1 << at)
}

fn straight(grid: Grid, [dx, dy]: [i32; 2]) -> u8 {
    side_towards(grid, [dx, dy]) | side_towards(grid, [-dx, -dy])
}

impl Reader<'_, '_> {
    /// If a stamp forces edge tiles, they are laid cell by cell, in place of that force.
    pub(super) fn take_path(&self, stamp: usize, stamps: &mut [Stamp]) -> Option<Path> {
        let path = stamps[stamp].forces.iter().enumerate().find_map(|(layer, force)| match force {
            Some(Force::Tiles(kept)) => Path::new(self.grid, self.layers, layer, self.tiles, kept),
            _ => None,
        })?;
        let force = Some(Force::Tiles(path.tiles.clone()));
        for (_, own) in
            stamps.iter_mut().enumerate().filter(|(index, own)| *index == stamp || own.over >> stamp & 1 != 0)
        {
            own.forces[path.layer].take_if(|own| force.as_ref() == Some(own));
            // Nothing else near it may look like a branch.
            for tile in self.layers[path.layer].tiles.clone().filter(|&tile| path.shape_of(tile) != 0) {
                own.overrides.factors[tile] = Some(0.0);
            }
        }
        Some(path)
    }
}

impl Path {
    /// `None` unless the `listed` tiles include a straight one along each axis, which some other tile can lie around.
    pub fn new(grid: Grid, layers: &[Layer], layer: usize, tiles: &[Tile], listed: &[usize]) -> Option<Self> {
        let ids = Some(layers[layer].tiles.clone()).filter(|_| layers[layer].half == Half::Whole)?;
        let sides = || grid.sides(Half::Whole).enumerate();
        let all_sides = (1 << sides().len()) - 1;
        let fitting = |id: usize, other: usize| {
            sides().map(|side| u8::from(fits(&tiles[id], side, &tiles[other])) << side.0).sum::<u8>()
        };
        let is_ground = |&id: &usize| !listed.contains(&id) && !tiles[id].is_phantom && fitting(id, id) == all_sides;
        let with_straights = |ground: usize| {
            let straight = |(at, side): (usize, Side)| {
                let is_straight = |&id: &usize| all_sides & !fitting(id, ground) == 1 << at | 1 << side.facing;
                // One that fits itself has the same colour at both ends.
                listed.iter().copied().filter(is_straight).min_by_key(|&id| fitting(id, id) >> at & 1 == 0)
            };
            Some((ground, sides().map(straight).collect::<Option<Vec<_>>>()?))
        };
        let (ground, straights) = ids.clone().filter(is_ground).find_map(with_straights)?;
        let of_tile = |id: usize| {
            let closed = fitting(id, ground);
            let open: u8 = sides().map(|(at, _)| fitting(id, straights[at]) & 1 << at).sum();
            (open & !closed, closed)
        };
        Some(Self { layer, tiles: listed.into(), first_tile: ids.start, sides: ids.map(of_tile).collect(), all_sides })
    }

    /// The sides by which it goes on from a tile of its layer.
    pub fn shape_of(&self, tile: usize) -> u8 {
        self.sides[tile - self.first_tile].0
    }

    fn is_closed_but_for(&self, tile: usize, shape: u8) -> bool {
        self.sides[tile - self.first_tile].1 | shape == self.all_sides
    }

    /// Its tiles of just this shape. If it has none, those with the fewest further sides, where the solver has to go on.
    pub fn tiles_of(&self, rules: &Compiled, shape: u8) -> Vec<usize> {
        let usable = self.tiles.iter().copied().filter(|&tile| {
            let own = self.shape_of(tile);
            rules.class_of(tile).is_some() && own & shape == shape && self.is_closed_but_for(tile, own)
        });
        let fewest = usable.clone().map(|tile| self.shape_of(tile).count_ones()).min();
        usable.filter(|&tile| Some(self.shape_of(tile).count_ones()) == fewest).collect()
    }

    /// Whether it can cross another path of its layer at right angles, both ways round.
    pub fn crosses(&self, rules: &Compiled, other: &Self) -> bool {
        let [across, down] = [[1, 0], [0, 1]].map(|step| straight(rules.shape, step));
        [[across, down], [down, across]]
            .iter()
            .all(|&[own, others]| !self.crossings(rules, own, other, others).is_empty())
    }

    /// The tiles in which it has one shape, and another path of its layer has another.
    pub fn crossings(&self, rules: &Compiled, shape: u8, other: &Self, other_shape: u8) -> Vec<usize> {
        let crosses = |&tile: &usize| {
            self.shape_of(tile) & shape == shape
                && other.shape_of(tile) & other_shape == other_shape
                && self.is_closed_but_for(tile, shape | other_shape)
        };
        rules.layers[self.layer].tiles.clone().filter(|&tile| rules.class_of(tile).is_some()).filter(crosses).collect()
    }
}
