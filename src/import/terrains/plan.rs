//! Settles what each layer of an import shows, within the limits of a pack.

use toml::Table;

use super::family::{self, Family};
use super::lines::{self, Line};
use super::meaning::{self, Meaning};
use crate::grid::Grid;
use crate::import::draft::sockets;
use crate::import::tiled::File;
use crate::import::wang_layer::{Layer, Role};
use crate::rules::MAX_FIELDS;

/// The parts that `cover` may cut. Stamps have the rest of a pack's biomes.
const MOST_PARTS: usize = 36;
const MOST_FAMILIES: usize = 18;
const MOST_RECTANGLES: usize = 10;
/// The usual width of a patch in cells, and of a sea beside other patches, of an overlay, and of a spot in a patch.
pub(super) const PATCH: i64 = 13;
const SEA_PATCH: i64 = 24;
const OVERLAY_PATCH: i64 = 9;
const SPOT_PATCH: i64 = 6;

/// One layer, with all that is known of its colours.
pub(super) struct Level<'a> {
    pub layer: Layer<'a>,
    pub meanings: Vec<Meaning>,
    /// The colour that fills what the others leave. A layer with no plain tile has none.
    pub root: Option<u8>,
    /// If it has corners. Only the ground has more than one, and shows one at a time.
    pub families: Vec<Family>,
    /// If it has none.
    pub lines: Vec<Line>,
    /// The colours for which the pack has no room.
    pub left_out: Vec<u8>,
}

impl<'a> Level<'a> {
    /// An upper layer has ground beneath it. One that `keeps_all` tiles is laid out by a pack of the user's.
    pub fn new(file: &File, shape: Grid, mut layer: Layer<'a>, is_upper: bool, keeps_all: bool) -> Self {
        let meanings = meaning::of_colors(file, shape, &layer, !is_upper && !keeps_all);
        let (mut families, mut lines) = (Vec::new(), Vec::new());
        let root = if layer.has_corners {
            families = family::of_layer(&mut layer, &meanings, is_upper, keeps_all);
            families.first().map(Family::root)
        } else {
            let ground = lines::ground(&layer, |color| meanings[usize::from(color)].is_road);
            if let Some((ground, tile)) = ground.zip(ground.and_then(|color| layer.full_tile(color))) {
                // Stamps clear a layer to its first tile.
                layer.tiles[..=tile].rotate_right(1);
                lines = lines::on(&layer, ground);
            }
            ground
        };
        layer.role = root.map(|main| Role {
            main,
            opts_in: is_upper || keeps_all || layer.has_corners,
            is_overlay: is_upper && meanings[usize::from(main)].is_blank,
        });
        Self { layer, meanings, root, families, lines, left_out: Vec::new() }
    }

    pub fn meaning(&self, color: u8) -> Meaning {
        self.meanings[usize::from(color)]
    }

    /// As `LAYER/NAME`.
    pub fn terrain(&self, color: u8) -> String {
        format!("{}/{}", self.layer.name, self.layer.color_name(color))
    }

    /// The root, if it is a terrain.
    pub fn root_terrain(&self) -> Option<u8> {
        self.root.filter(|_| self.layer.has_corners)
    }

    /// A set of just the plain tiles that lie beneath its colours, if one of them does.
    pub fn bed(&self) -> Option<Layer<'a>> {
        let plain = self.layer.only(self.meanings.iter().position(|own| own.is_bed)? as u8);
        let tiles = self.layer.tiles.iter().filter(|tile| tile.labels == plain).cloned().collect();
        Some(Layer { tiles, ..self.layer.clone() })
    }

    /// Writes the keys of the regions.
    fn lay_out(&mut self, is_ground: bool) {
        for (index, family) in self.families.iter().enumerate() {
            let lowest = family.sea.or(family.children(0).next()).filter(|_| is_ground && index == 0);
            for (position, region) in family.regions.iter().enumerate().skip(1) {
                let mut keys = Table::from_iter([("cover".to_owned(), family.own_share(position).into())]);
                let patch = match region.parent {
                    0 if !is_ground => OVERLAY_PATCH,
                    0 if family.sea == Some(position) && family.regions.len() > 2 => SEA_PATCH,
                    0 => PATCH,
                    _ => SPOT_PATCH,
                };
                keys.extend((!region.continues).then(|| ("patch".to_owned(), patch.into())));
                keys.extend((lowest == Some(position)).then(|| ("field".to_owned(), "elevation".into())));
                self.layer.layout.insert(region.color, keys);
            }
        }
    }
}

/// The lowest layer with terrains.
pub(super) fn ground(levels: &[Level]) -> Option<usize> {
    levels.iter().position(|level| level.root_terrain().is_some())
}

/// The terrains that the colours of an upper layer lie on: the roots beneath it.
pub(super) fn roots(beneath: &[Level]) -> Vec<String> {
    beneath.iter().filter_map(|level| Some(level.terrain(level.root_terrain()?))).collect()
}

/// Leaves out what would pass the limits of a pack, and gives the rest its `cover`. What the default preset shows
/// comes first.
pub(super) fn lay_out(levels: &mut [Level]) {
    let Some(ground) = ground(levels) else { return };
    for (index, level) in levels.iter_mut().enumerate() {
        let kept = level.families.len().min(if index == ground { MOST_FAMILIES } else { 1 });
        level.left_out.extend(level.families.drain(kept..).flat_map(|family| family.regions).map(|own| own.color));
    }
    let families = levels[ground].families.len();
    let (mut fields, mut parts) = (MAX_FIELDS - usize::from(families > 1), MOST_PARTS - families);
    let (mut rectangles, mut bare_parts) = (MOST_RECTANGLES, 1);
    for (index, number) in (0..levels.len()).map(|index| (index, 0)).chain((1..families).map(|own| (ground, own))) {
        let Level { families, left_out, .. } = &mut levels[index];
        let Some(family) = families.get_mut(number) else { continue };
        // An upper layer cuts each part that is bare beneath it.
        let copies = if index == ground { 1 } else { bare_parts };
        let sea = family.sea.map(|sea| family.regions[sea].color);
        let cost = |starts_field: bool| (usize::from(starts_field), copies * (1 + usize::from(starts_field)));
        // The sea is paid for first.
        let mut pay = |(own_fields, own_parts)| {
            let left = fields.checked_sub(own_fields).zip(parts.checked_sub(own_parts));
            left.inspect(|&left| (fields, parts) = left).is_some()
        };
        let has_sea = sea.is_some() && pay(cost(true));
        left_out.extend(family.retain(|own| if Some(own.color) == sea { has_sea } else { pay(cost(!own.continues)) }));
        let kept = family.rectangles.len().min(rectangles);
        left_out.extend(family.rectangles.drain(kept..).map(|own| own.color));
        rectangles -= kept;
        if index != ground {
            bare_parts *= family.children(0).count().max(1);
        }
    }
    for (index, level) in levels.iter_mut().enumerate() {
        level.lay_out(index == ground);
    }
}

/// Keeps the colours of each upper layer to where all beneath is bare ground.
pub(super) fn stack(levels: &mut [Level], is_laid_out: bool) {
    for index in 1..levels.len() {
        let mut on = roots(&levels[..index]);
        on.truncate(if is_laid_out { on.len() } else { 1 });
        let Level { layer, root, .. } = &mut levels[index];
        for color in (0..layer.colors.len() as u8).filter(|&color| Some(color) != *root && !on.is_empty()) {
            layer.layout.entry(color).or_default().insert("on".into(), sockets(on.clone()));
        }
    }
}
