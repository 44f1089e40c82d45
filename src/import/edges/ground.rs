//! Finds the plain tiles that fill areas, and measures how well other tiles continue them.

use std::collections::BTreeMap;

use super::swatch::{MIDDLE, Rgba, SIDE, Swatch, WHOLE, Zone, average, corner, distance, line};

pub(super) const MOST_GROUNDS: usize = 64;
const MOST_COLORS: usize = 16;
/// Colours this near are one.
const SAME: u32 = 12;

/// How far each corner and side of a tile is from being some ground.
#[derive(Clone, Copy)]
pub(super) struct Misfit {
    pub corners: [u32; 4],
    pub sides: [u32; 4],
}

pub(super) struct Ground<'a> {
    pub tile: &'a Swatch,
    pub look: Rgba,
    pub grain: u32,
    palette: Vec<Rgba>,
    /// For each tile of the tileset.
    pub misfits: Vec<Misfit>,
}

/// Whether a tile could fill an area. An islet or a path has another colour in its middle.
pub(in crate::import) fn is_plain(tile: &Swatch) -> bool {
    let alpha = tile.mean(WHOLE)[3];
    alpha >= 128
        && tile.colors(WHOLE).all(|color| color[3].abs_diff(alpha) < 32)
        && tile.unevenness() <= SAME + tile.grain() * 2 / 3
        && distance(tile.mean(MIDDLE), tile.mean(WHOLE)) <= SAME + tile.grain() / 4
}

/// One for each look, from its most even tile.
pub(super) fn find(swatches: &[Swatch]) -> Vec<Ground<'_>> {
    let mut plain = Vec::from_iter(swatches.iter().enumerate().filter(|(_, tile)| is_plain(tile)));
    plain.sort_by_cached_key(|(_, tile)| tile.unevenness());
    let mut grounds = Vec::<Ground>::new();
    for (index, tile) in plain {
        // A tile that continues a known ground is that ground, with something on it.
        let is_even = tile.unevenness() <= 2 * SAME;
        let is_new = |known: &Ground| {
            let Misfit { corners, sides } = known.misfits[index];
            let parts = sides.into_iter().chain([known.misfit(tile, WHOLE), average(corners)]);
            let hints = corners.into_iter().chain([known.misfit(tile, MIDDLE)]).filter(|_| !is_even);
            parts.chain(hints).all(|misfit| misfit > SAME)
        };
        if grounds.len() < MOST_GROUNDS && grounds.iter().all(is_new) {
            grounds.push(Ground::new(tile, swatches));
        }
    }
    grounds
}

impl<'a> Ground<'a> {
    /// What shows where nothing is drawn.
    pub fn nothing(swatches: &[Swatch]) -> Self {
        Self::new(&Swatch { id: 0, cell: [0; 2], pixels: [[[0; 4]; SIDE]; SIDE] }, swatches)
    }

    fn new(tile: &'a Swatch, swatches: &[Swatch]) -> Self {
        let mut counts = BTreeMap::<_, u32>::new();
        for color in tile.colors(WHOLE) {
            *counts.entry(color).or_default() += 1;
        }
        let mut colors = Vec::from_iter(counts);
        colors.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let mut palette = Vec::new();
        for (color, _) in colors {
            if palette.len() < MOST_COLORS && palette.iter().all(|&known| distance(known, color) > SAME) {
                palette.push(color);
            }
        }
        let mut ground = Self { tile, look: tile.mean(WHOLE), grain: tile.grain(), palette, misfits: Vec::new() };
        let misfit = |other| Misfit {
            corners: [0, 1, 2, 3].map(|at| ground.misfit(other, corner(at, 2))),
            sides: [0, 1, 2, 3].map(|at| ground.misfit(other, line(at, 0, 0))),
        };
        ground.misfits = swatches.iter().map(misfit).collect();
        ground
    }

    /// How foreign a zone's colours are, and how far their mix is from this ground's.
    pub fn misfit(&self, other: &Swatch, zone: Zone) -> u32 {
        let mix = other.mean(zone);
        let shade = distance(mix, self.look).min(distance(mix, self.tile.mean(zone)));
        // So far off, the colours themselves no longer matter.
        if shade > 200 {
            return shade;
        }
        // A few pixels of a texture say little of its mix.
        let shade = if zone[2] * zone[3] < SIDE { shade.saturating_sub(self.grain / 2) } else { shade };
        let foreignness = |color| self.palette.iter().map(|&own| distance(own, color)).min().unwrap_or(0);
        average(other.colors(zone).map(foreignness)) + shade / 2
    }

    /// The other tiles that it surrounds, each with whether it is as plain. The rest hold a flower or a stone.
    pub fn variants(&self, swatches: &'a [Swatch]) -> impl Iterator<Item = (&'a Swatch, bool)> {
        let alpha = self.look[3].saturating_sub(8);
        let fitting = swatches.iter().zip(&self.misfits).filter(move |(tile, misfit)| {
            let is_surrounded = misfit.sides.iter().all(|&side| side <= SAME / 2 + self.grain / 8);
            is_surrounded && tile.pixels != self.tile.pixels && tile.mean(WHOLE)[3] >= alpha
        });
        fitting.map(|(tile, _)| (tile, self.misfit(tile, MIDDLE) <= SAME && self.misfit(tile, WHOLE) <= SAME / 2))
    }
}
