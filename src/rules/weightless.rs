//! Chooses the classes of weight 0 that generator 2 keeps out of its strict attempts.
//!
//! Some are the only way from one terrain to another, such as a shore. Keeping those out would only make repairs tear up
//! the land around. Others are all that fits beside some tile with a weight, which would never appear. Both kinds stay,
//! and are chosen where nothing else fits.

use std::collections::BTreeSet;

use indexmap::IndexMap;

use super::{Component, Layer, Tile};

/// Past this many, groups are kept out untried.
const MOST_TRIED: usize = 32;

/// A domain of all other classes, unless none is kept out.
pub(super) fn others(component: &Component, layers: &[Layer], tiles: &[Tile]) -> Option<Vec<u32>> {
    let mut groups = IndexMap::<_, Vec<_>>::new();
    let mut weighted = Vec::new();
    for slice in &component.slices {
        for (bit, class) in slice.bits.clone().zip(&layers[slice.layer].classes) {
            if class.members.iter().any(|tile| tiles[tile.index()].weight > 0.0) {
                weighted.push(bit);
            } else {
                groups.entry((slice.layer, class.corners.map(BTreeSet::from))).or_default().push(bit);
            }
        }
    }
    groups.first()?;
    let all = component.mask(0..component.bits());
    let (mut kept, before) = (all.clone(), families(component, &all, &weighted));
    let placeable_before = placeable(component, &all, &weighted);
    for (index, group) in groups.into_values().enumerate() {
        let without: Vec<_> = kept.iter().zip(component.mask(group)).map(|(kept, group)| kept & !group).collect();
        let is_missed = || {
            families(component, &without, &weighted) > before
                || placeable(component, &without, &weighted) < placeable_before
        };
        if index >= MOST_TRIED || !is_missed() {
            kept = without;
        }
    }
    (kept != all).then_some(kept)
}

fn has(domain: &[u32], bit: usize) -> bool {
    domain[bit / 32] >> (bit % 32) & 1 != 0
}

/// How many of the `weighted` classes a world can hold, that has only those of a domain.
fn placeable(component: &Component, domain: &[u32], weighted: &[usize]) -> usize {
    let (mut left, mut before) = (domain.to_vec(), Vec::new());
    while left != before {
        before.clone_from(&left);
        for channel in &component.outward {
            let mut support = channel.untouched.clone();
            for bit in (0..component.bits()).filter(|&bit| has(&left, bit)) {
                for (support, row) in support.iter_mut().zip(&channel.rows[bit * component.words..]) {
                    *support |= row;
                }
            }
            for (left, support) in left.iter_mut().zip(support) {
                *left &= support;
            }
        }
    }
    weighted.iter().filter(|&&bit| has(&left, bit)).count()
}

/// Into how many sets the `weighted` classes fall, that no chain of neighbours within a domain joins.
fn families(component: &Component, domain: &[u32], weighted: &[usize]) -> usize {
    let (mut left, mut count) = (domain.to_vec(), 0);
    for &first in weighted {
        let mut next = Vec::from_iter(has(&left, first).then_some(first));
        count += next.len();
        while let Some(bit) = next.pop() {
            for channel in &component.outward {
                for (word, (left, row)) in left.iter_mut().zip(&channel.rows[bit * component.words..]).enumerate() {
                    let found = *left & row;
                    *left &= !found;
                    next.extend((0..32).filter(|own| found != 0 && found >> own & 1 != 0).map(|own| 32 * word + own));
                }
            }
        }
    }
    count
}
