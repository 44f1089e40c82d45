//! Tells how far tiles raise or lower their corners from the level: their *terrace*, in [`STEPS`].

use std::sync::OnceLock;

use super::STEPS;
use crate::appearance::LandShape;
use crate::grid::{CHUNK_CELLS, CHUNK_SIDE, Cell, Region};
use crate::rules::Compiled;
use crate::solve::Settings;
use crate::solve::cpu::chunk_of_zone;

#[derive(Debug)]
pub(crate) struct Terraces {
    /// For each tile, at its cell's top left, top right, bottom left and bottom right. `None` leaves it to those beneath.
    pub tiles: Vec<[Option<i16>; 4]>,
    /// Those with any such height, from the bottom up.
    pub layers: Vec<usize>,
    /// The lowest and the highest.
    #[cfg_attr(not(feature = "render"), expect(dead_code, reason = "only distant land needs it"))]
    pub range: [i32; 2],
    /// The surface of water.
    pub water: i32,
}

impl Terraces {
    pub(super) fn new(rules: &Compiled, shape: &LandShape) -> Self {
        let steps = |cells: f64| (cells * STEPS).round() as i16;
        let mut tiles = vec![[None; 4]; rules.tiles.len()];
        for (layer, heights) in rules.layers.iter().zip(&shape.terrain_heights) {
            for tile in layer.tiles.clone() {
                let Some(terrains) = rules.tiles[tile].corners else { continue };
                for &corner in layer.half.corners() {
                    tiles[tile][corner] = heights[terrains[corner]].map(steps);
                }
            }
        }
        let has_heights = |&layer: &usize| shape.terrain_heights[layer].iter().any(Option::is_some);
        let all = tiles.as_flattened().iter().flatten().map(|&height| i32::from(height));
        Self {
            layers: (0..rules.layers.len()).filter(has_heights).collect(),
            range: [all.clone().fold(0, i32::min), all.fold(0, i32::max)],
            water: steps(shape.water).into(),
            tiles,
        }
    }

    /// At a cell's four corners, by the layers before `end`. `plane` gives its tile in a layer.
    /// `shaders/render3d/terraces.wgsl` is the twin.
    pub fn of_cell(&self, end: usize, plane: impl Fn(usize) -> u16) -> [i32; 4] {
        let mut corners = [0; 4];
        for &layer in self.layers.iter().take_while(|&&layer| layer < end) {
            for (corner, own) in corners.iter_mut().zip(self.tiles[usize::from(plane(layer))]) {
                *corner = own.map_or(*corner, i32::from);
            }
        }
        corners
    }
}

/// What the tiles of a zone are usually like.
#[derive(Clone, Copy, Debug)]
pub(super) struct ZoneTerrace {
    pub height: i32,
    pub is_wet: bool,
}

#[derive(Debug)]
pub(super) struct ZoneTerraces(Box<[OnceLock<ZoneTerrace>]>);

impl ZoneTerraces {
    pub fn new(rules: &Compiled) -> Self {
        Self((0..rules.zones()).map(|_| OnceLock::new()).collect())
    }

    pub fn get(&self, settings: &Settings, terraces: &Terraces, zone: u16) -> ZoneTerrace {
        *self.0[usize::from(zone)].get_or_init(|| {
            let (rules, planes) = (&settings.rules, chunk_of_zone(settings, zone));
            // The background may show at the rim.
            let middle = Region::around(Cell::new(CHUNK_SIDE / 2, CHUNK_SIDE / 2), [CHUNK_SIDE as u32 / 4; 2]);
            let (mut sum, mut wet, count) = (0, 0, (middle.width() * middle.height()) as i32);
            for cell in middle.cells() {
                let plane = |layer: usize| planes[layer * CHUNK_CELLS + cell.index_in_chunk()];
                let [height, ..] = terraces.of_cell(rules.layers.len(), plane);
                let is_water =
                    |layer| rules.tiles[usize::from(plane(layer))].gameplay.tags.iter().any(|tag| tag == "water");
                sum += height;
                wet += i32::from(height < terraces.water || (0..rules.layers.len()).any(is_water));
            }
            ZoneTerrace { height: sum / count, is_wet: 2 * wet > count }
        })
    }
}
