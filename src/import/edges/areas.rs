//! Finds the tiles that lead from one ground to another, and marks their corners.

use std::collections::{BTreeMap, BTreeSet};

use super::family::{self, Candidate, Family};
use super::ground::{Ground, MOST_GROUNDS};
use super::marks::{Marks, name_of, on_corners};
use super::swatch::{Swatch, average, corner, distance};

/// The sides and outer corners of a patch of the one terrain, or of the other. Bits count clockwise from the top right.
const RINGS: [&[usize]; 2] = [&[3, 6, 12, 9, 1, 2, 4, 8], &[3, 6, 12, 9, 14, 13, 11, 7]];
const WITH_INNER_CORNERS: usize = 12;
const MOST_BORDERS: usize = 8;
/// The most that a tile's corner or side may differ from the ground that it continues.
const MOST_MISFIT: u32 = 100;
/// Grounds that are nearer than this cannot be told apart at a corner.
const LEAST_CONTRAST: u32 = 24;
/// A family is dropped if its merit is this far below the best of its kind, unless it is [`GOOD`].
const WORSE: i64 = 14;
const GOOD: i64 = 34;
/// A kind of border is passed over if its best merit is this far below another's.
const MUCH_WORSE: i64 = 18;
/// What a border gains by having grass on one side. Of a tileset's lands, that is the one that most games start in.
const GRASSY: u32 = 12;
/// The share of a ground's cells that hold a flower or a stone.
const DECORATED: f64 = 0.03;
const MOST_VARIANTS: usize = 16;

/// The tiles between a ground and another, or else whatever it is drawn on.
struct Border<'a> {
    inner: usize,
    outer: Option<usize>,
    family: Family<'a>,
}

impl Border<'_> {
    fn has_transparent_tips(&self) -> bool {
        let is_transparent = |at: usize| {
            let tip = self.family.members.iter().find(|member| member.pattern == 1 << (at ^ 2));
            tip.is_some_and(|tip| tip.tile.mean(corner(at, 1))[3] < 128)
        };
        (0..4).all(is_transparent)
    }
}

pub(super) fn find(swatches: &[Swatch], grounds: &[Ground]) -> Option<Marks> {
    let border = |inner: usize, outer: Option<usize>, beyond: Option<&Ground>| {
        Some(Border { inner, outer, family: between(swatches, &grounds[inner], beyond)? })
    };
    let all = || 0..grounds.len();
    let pairs = all().flat_map(|inner| (0..inner).map(move |outer| (inner, outer)));
    let nothing = Ground::nothing(swatches);
    let on_ground = choose(pairs.filter_map(|(inner, outer)| border(inner, Some(outer), Some(&grounds[outer]))));
    // A border may reach the very sides of its tiles, and leave only the tips of a patch transparent.
    let (cut_out, opaque): (Vec<_>, Vec<_>) =
        all().filter_map(|inner| border(inner, None, None)).partition(Border::has_transparent_tips);
    let on_nothing = choose(all().filter_map(|inner| border(inner, None, Some(&nothing))).chain(cut_out));
    let mut on_anything = choose(opaque.into_iter());
    // Two such patches need not lie on the same thing.
    on_anything.truncate(1);

    // The earlier kinds make better worlds, unless their tiles fit much worse.
    let kinds = [on_ground, on_nothing, on_anything];
    let merit = |borders: &[Border]| borders.first().map(|best| best.family.merit());
    let best = kinds.iter().filter_map(|borders| merit(borders)).max()?;
    let borders = kinds.iter().find(|borders| merit(borders).is_some_and(|own| own + MUCH_WORSE >= best))?;
    Some(mark(swatches, grounds, borders))
}

fn between<'a>(swatches: &'a [Swatch], inner: &Ground, outer: Option<&Ground>) -> Option<Family<'a>> {
    let contrast = outer.map_or(3 * LEAST_CONTRAST, |outer| distance(inner.look, outer.look));
    if contrast < LEAST_CONTRAST {
        return None;
    }
    let grain = inner.grain.max(outer.map_or(0, |outer| outer.grain));
    let tolerance = (contrast / 2 + grain / 3).min(MOST_MISFIT);
    let candidate = |(index, tile): (usize, &'a Swatch)| {
        let own = &inner.misfits[index];
        let other = outer.map(|outer| &outer.misfits[index]);
        if [Some(own), other].into_iter().flatten().any(|misfit| misfit.corners.iter().all(|&own| own > tolerance)) {
            return None;
        }
        let is_in = [0, 1, 2, 3].map(|at| own.corners[at] < other.map_or(tolerance, |other| other.corners[at]));
        let pattern = (0..4).map(|at| usize::from(is_in[at]) << at).sum();
        if pattern == 0 || pattern == 15 {
            return None;
        }
        // Each side's corners, from the left or from the top.
        let ends = [[3, 0], [0, 1], [2, 1], [3, 2]].map(|ends| ends.map(|at| is_in[at]));
        let ground = |is_in| if is_in { Some(own) } else { other };
        let corners = (0..4).filter_map(|at| Some(ground(is_in[at])?.corners[at]));
        let sides =
            (0..4).filter(|&at| ends[at][0] == ends[at][1]).filter_map(|at| Some(ground(ends[at][0])?.sides[at]));
        // A thin border strays onto the sides that it runs along.
        let misfits = corners.chain(sides.map(|misfit| misfit * 2 / 3));
        let crossings = ends.map(|[first, last]| (first != last).then_some(first));
        let fits = misfits.clone().all(|misfit| misfit <= tolerance);
        fits.then(|| Candidate { tile, pattern, cost: average(misfits), crossings })
    };
    let candidates = swatches.iter().enumerate().filter_map(candidate).collect();
    let mut family = family::best(candidates, &RINGS, 30 + contrast / 8 + grain / 2)?;
    // Where the terrains differ more, so does a pixel that is out of place.
    family.cost = family.cost * 400 / (300 + contrast);
    family.cost += inner.tile.unevenness().max(outer.map_or(0, |outer| outer.tile.unevenness())) / 4;
    if [Some(inner), outer].into_iter().flatten().any(|own| own.look[3] == 255 && name_of(own.look) == "grass") {
        family.cost = family.cost.saturating_sub(GRASSY);
    }
    Some(family)
}

/// The best borders that share no tiles and close no circle, so that each ground can lie within another.
fn choose<'a>(borders: impl Iterator<Item = Border<'a>>) -> Vec<Border<'a>> {
    let mut borders = Vec::from_iter(borders);
    borders.sort_by_key(|border| -border.family.merit());
    let Some(best) = borders.first().map(|best| &best.family) else { return borders };
    let least_merit = (best.merit() - WORSE).clamp(0, GOOD);
    // One without inner corners would make its neighbours' regions square too.
    let least_tiles = best.members.len().min(WITH_INNER_CORNERS);
    borders.retain(|Border { family, .. }| family.merit() >= least_merit && family.members.len() >= least_tiles);
    let mut groups = Vec::from_iter(0..MOST_GROUNDS);
    let mut used = BTreeSet::new();
    borders.retain_mut(|border| {
        let ids = |border: &Border| Vec::from_iter(border.family.members.iter().map(|member| member.tile.id));
        let [inner, outer] = [Some(border.inner), border.outer].map(|ground| ground.map(|ground| groups[ground]));
        if ids(border).iter().any(|id| used.contains(id)) {
            return false;
        }
        used.extend(ids(border));
        let joined = groups[border.inner];
        for group in groups.iter_mut().filter(|group| Some(**group) == outer) {
            *group = joined;
        }
        inner != outer
    });
    // A world shows only grounds that lead to each other.
    let best = borders.first().map(|best| groups[best.inner]);
    borders.retain(|border| border.outer.is_none() || Some(groups[border.inner]) == best);
    borders.truncate(MOST_BORDERS);
    borders
}

fn mark(swatches: &[Swatch], grounds: &[Ground], borders: &[Border]) -> Marks {
    let mut marks = Marks::new("terrains that meet at corners");
    let mut colors = BTreeMap::new();
    for border in borders {
        let [outer, inner] = [border.outer, Some(border.inner)].map(|ground| {
            ground.map_or(0, |ground| *colors.entry(ground).or_insert_with(|| marks.terrain(grounds[ground].look)))
        });
        for Candidate { tile, pattern, .. } in &border.family.members {
            marks
                .tiles
                .push((tile.id, on_corners([1, 2, 4, 8].map(|bit| if pattern & bit == 0 { outer } else { inner }))));
        }
    }
    marks.tiles.extend(colors.iter().map(|(&ground, &color)| (grounds[ground].tile.id, on_corners([color; 4]))));
    for (ground, color) in colors {
        let is_free = |tile: &Swatch| marks.tiles.iter().all(|&(id, _)| id != tile.id);
        let variants = grounds[ground].variants(swatches).filter(|(tile, _)| is_free(tile));
        let variants = Vec::from_iter(variants.take(MOST_VARIANTS));
        let decorated = variants.iter().filter(|(_, is_plain)| !is_plain).count();
        let plain = variants.len() - decorated;
        for (tile, is_plain) in variants {
            marks.tiles.push((tile.id, on_corners([color; 4])));
            marks.rare.push((tile.id, if is_plain { 0.5 / plain as f64 } else { DECORATED / decorated as f64 }));
        }
    }
    marks
}
