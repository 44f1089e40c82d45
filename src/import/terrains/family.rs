//! Decides which colour of a Wang set lies within which, and how much of the world each has.
//!
//! Colours that free outlines join are a *family*, and form a tree around a *root*, as `cover` will find it. A colour
//! that lacks inner corners on one of them lies there as rectangles.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::meaning::Meaning;
use super::outlines::Outlines;
use crate::import::wang_layer::Layer;

/// The share of the layer that lies within the root: for a lone colour, for a sea beside others, for several colours
/// without a sea, and for the colours of an overlay together.
const LONE: f64 = 0.36;
const SEA: f64 = 0.27;
const INLAND: f64 = 0.26;
const OVERLAY: f64 = 0.14;
/// The most that one of several colours has, and all that lie beside a sea.
const MOST_INLAND: f64 = 0.16;
/// The part of a colour that goes to the next within it, and to the water within a beach.
const NESTED: f64 = 0.55;
const OFFSHORE: f64 = 0.78;
/// The part of what is then left that goes to all others within it.
const SPOTS: f64 = 0.16;
const LEAST_SHARE: f64 = 0.002;

#[derive(Clone, Copy)]
pub(super) struct Region {
    pub color: u8,
    /// Its position in the family. The root is its own.
    pub parent: usize,
    /// Whether it lies further down its parent's field, as deep water does in shallow.
    pub continues: bool,
    /// With all that lie within it.
    pub share: f64,
}

#[derive(Clone, Copy)]
pub(super) struct Rectangles {
    pub color: u8,
    pub on: u8,
    pub rounded: [bool; 4],
    pub cover: f64,
}

pub(super) struct Family {
    /// The root, and then each colour after the one that it lies in.
    pub regions: Vec<Region>,
    pub rectangles: Vec<Rectangles>,
    /// The position of the region in the root that leads down to most water.
    pub sea: Option<usize>,
}

/// The largest comes first. Tiles that could only draw stray ribbons between their regions are taken from the layer.
pub(super) fn of_layer(layer: &mut Layer, meanings: &[Meaning], is_upper: bool, keeps_all: bool) -> Vec<Family> {
    let outlines = Outlines::new(layer);
    let plain: BTreeSet<_> = (0..layer.colors.len() as u8)
        .filter(|&color| layer.full_tile(color).is_some() && !meanings[usize::from(color)].is_bed)
        .collect();
    let partners = |color: u8| {
        Vec::from_iter(
            outlines.partners(color).filter(|other| plain.contains(other) && outlines.is_free(color, *other)),
        )
    };
    let rank = |&color: &u8| {
        let own = meanings[usize::from(color)];
        let wet = Vec::from_iter(partners(color).into_iter().map(|other| meanings[usize::from(other)].is_water));
        let is_beach = own.is_shore && wet.len() == 2 && wet[0] != wet[1];
        (own.is_blank, !own.is_water, !is_beach, wet.len(), !own.is_road && !own.is_wall, Reverse(color))
    };
    let (mut left, mut families) = (plain.clone(), Vec::new());
    while let Some(root) = left.iter().copied().max_by_key(rank) {
        let mut regions = vec![Region { color: root, parent: 0, continues: false, share: 1.0 }];
        left.remove(&root);
        for parent in 0.. {
            let Some(outer) = regions.get(parent) else { break };
            let inner = partners(outer.color).into_iter().filter(|color| left.remove(color));
            regions.extend(inner.map(|color| Region { color, parent, continues: false, share: 0.0 }));
        }
        let mut family = Family { regions, rectangles: Vec::new(), sea: None };
        family.share_out(meanings, is_upper);
        family.add_rectangles(&outlines, &plain, is_upper);
        families.push(family);
    }
    let guests: BTreeSet<_> = families.iter().flat_map(|own| &own.rectangles).map(|own| own.color).collect();
    families.retain(|family| family.size() > 1 || !guests.contains(&family.root()));
    families.sort_by_key(|family| {
        let root = meanings[usize::from(family.root())];
        // Rectangles look best as islands.
        Reverse((family.size() > 1, is_upper && root.is_blank, family.size(), root.is_water && family.size() > 1))
    });
    if !keeps_all {
        drop_strays(layer, &outlines, &families);
    }
    families
}

/// A border between two colours that lie apart cannot end, unless some tile has a third colour too.
fn drop_strays(layer: &mut Layer, outlines: &Outlines, families: &[Family]) {
    let mixes: Vec<_> = layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)).collect();
    let junctions: BTreeSet<_> = mixes.iter().filter(|mix| mix.len() > 2).collect();
    let mut strays = BTreeMap::new();
    for family in families {
        let colors =
            || family.regions.iter().map(|region| region.color).chain(family.rectangles.iter().map(|own| own.color));
        for (a, b) in colors().flat_map(|a| colors().map(move |b| (a, b))).filter(|(a, b)| a < b) {
            let can_end = outlines.is_free(a, b) && junctions.iter().any(|mix| mix.contains(&a) && mix.contains(&b));
            strays.entry(BTreeSet::from([a, b])).or_insert(!can_end);
        }
        let nested = family.regions.iter().map(|region| [family.regions[region.parent].color, region.color]);
        for pair in nested.chain(family.rectangles.iter().map(|own| [own.on, own.color])) {
            strays.insert(pair.into(), false);
        }
    }
    let mut mixes = mixes.iter();
    layer.tiles.retain(|_| mixes.next().and_then(|mix| strays.get(mix)) != Some(&true));
}

/// To three decimals.
pub(super) fn rounded(share: f64) -> f64 {
    (share * 1000.0).round() / 1000.0
}

impl Family {
    pub fn root(&self) -> u8 {
        self.regions[0].color
    }

    pub fn size(&self) -> usize {
        self.regions.len() + self.rectangles.len()
    }

    /// The positions of the regions that lie directly in one.
    pub fn children(&self, parent: usize) -> impl Iterator<Item = usize> + Clone {
        (1..self.regions.len()).filter(move |&child| self.regions[child].parent == parent)
    }

    /// A region's share, without those that lie within it.
    pub fn own_share(&self, region: usize) -> f64 {
        let within: f64 = self.children(region).map(|child| self.regions[child].share).sum();
        rounded(self.regions[region].share - within).max(LEAST_SHARE)
    }

    /// How many of the colours within a region, itself included, pass a test.
    fn count(&self, region: usize, test: &impl Fn(u8) -> bool) -> usize {
        usize::from(test(self.regions[region].color))
            + self.children(region).map(|child| self.count(child, test)).sum::<usize>()
    }

    fn share_out(&mut self, meanings: &[Meaning], is_upper: bool) {
        let is_water = |color: u8| meanings[usize::from(color)].is_water;
        let wettest = |family: &Self, parent: usize| {
            let rank =
                |&child: &usize| (family.count(child, &is_water), family.count(child, &|_| true), Reverse(child));
            family.children(parent).max_by_key(rank).map(|child| (child, family.count(child, &is_water) > 0))
        };
        self.sea = wettest(self, 0).filter(|&(_, is_wet)| is_wet && !is_upper).map(|(child, _)| child);
        let heads = Vec::from_iter(self.children(0));
        let inland = (heads.len() - usize::from(self.sea.is_some())) as f64;
        for &head in &heads {
            self.regions[head].share = rounded(match heads.len() {
                _ if is_upper => OVERLAY / inland.max(1.4),
                1 => LONE,
                _ if self.sea == Some(head) => SEA,
                _ if self.sea.is_some() => MOST_INLAND / inland,
                _ => MOST_INLAND.min(INLAND / inland),
            });
        }
        for parent in 1..self.regions.len() {
            let Region { color, mut share, .. } = self.regions[parent];
            // Land within water is an island, and no deeper band.
            if let Some((next, is_wet)) = wettest(self, parent).filter(|&(_, is_wet)| is_wet || !is_water(color)) {
                let part = if is_wet && !is_water(color) { OFFSHORE } else { NESTED };
                self.regions[next].continues = true;
                self.regions[next].share = rounded(share * part).max(LEAST_SHARE);
                share -= self.regions[next].share;
            }
            let spots = Vec::from_iter(self.children(parent).filter(|&child| !self.regions[child].continues));
            for &child in &spots {
                self.regions[child].share = rounded(share * SPOTS / spots.len() as f64).max(LEAST_SHARE);
            }
        }
    }

    /// Each colour lies on the first region that can hold it.
    fn add_rectangles(&mut self, outlines: &Outlines, plain: &BTreeSet<u8>, is_upper: bool) {
        let mut placed: BTreeSet<_> = self.regions.iter().map(|region| region.color).collect();
        for on in self.regions.iter().map(|region| region.color) {
            for color in outlines.partners(on).filter(|color| plain.contains(color)) {
                if let Some(rounded) = outlines.rectangle(on, color).filter(|_| placed.insert(color)) {
                    self.rectangles.push(Rectangles { color, on, rounded, cover: 0.0 });
                }
            }
        }
        let all = if self.regions.len() > 1 || is_upper { INLAND } else { LONE };
        let cover = rounded(all / self.rectangles.len() as f64);
        for own in &mut self.rectangles {
            own.cover = cover;
        }
    }

    /// Keeps the regions that pass a test, which is put to each whose parent stays. Returns the colours that go.
    pub fn retain(&mut self, mut test: impl FnMut(&Region) -> bool) -> Vec<u8> {
        let (mut positions, mut kept, mut gone) = (vec![Some(0)], vec![self.regions[0]], Vec::new());
        for region in &self.regions[1..] {
            let parent = positions[region.parent].filter(|_| test(region));
            positions.push(parent.map(|_| kept.len()));
            match parent {
                Some(parent) => kept.push(Region { parent, ..*region }),
                None => gone.push(region.color),
            }
        }
        self.sea = self.sea.and_then(|sea| positions[sea]);
        self.regions = kept;
        gone.extend(Vec::from_iter(self.rectangles.extract_if(.., |own| gone.contains(&own.on)).map(|own| own.color)));
        gone
    }
}
