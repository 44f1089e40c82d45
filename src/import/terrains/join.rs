//! Joins Wang sets that share a colour, as `SandWater` and `SandGrass` do, into one that is called `SandWater+SandGrass`.

use std::collections::BTreeSet;

use crate::import::tiled::{Color, File, MAX_COLORS, WangSet, WangTile};

/// More are not joined unless the user names them.
const MOST_SETS: usize = 8;

/// Adds the joined sets that `wanted` names. If it names none, each tileset gets that of its richest ground.
pub(in crate::import) fn add_joined_sets(file: &mut File, wanted: Option<&str>) {
    for tileset in &mut file.tilesets {
        let sets = &tileset.wangsets;
        let named = |name: &str| sets.iter().find(|set| set.name == name);
        let groups: Vec<Vec<_>> = match wanted {
            Some(wanted) => (wanted.split(',').map(str::trim).filter(|name| named(name).is_none()))
                .filter_map(|name| name.split('+').map(named).collect())
                .collect(),
            None => vec![related(sets)],
        };
        let all = Vec::from_iter(groups.iter().filter(|group| group.len() > 1).filter_map(|group| joined(group)));
        tileset.wangsets.extend(all);
    }
}

/// Whether a set is one of those that another was joined from.
pub(super) fn is_part(set: &WangSet, of: &WangSet) -> bool {
    of.name.split('+').any(|name| name == set.name)
}

/// The richest set with a colour at every corner, and those that add a pair of colours to one that is there.
fn related(sets: &[WangSet]) -> Vec<&WangSet> {
    let is_ground = |set: &&WangSet| {
        let has_corners = |tile: &WangTile| tile.labels.iter().skip(1).step_by(2).all(|&color| color != 0);
        !set.tiles.is_empty() && set.tiles.iter().all(has_corners) && !set.name.contains(['+', ','])
    };
    let mut left = Vec::from_iter(sets.iter().filter(is_ground));
    left.sort_by_cached_key(|set| std::cmp::Reverse(set.richness()));
    let mut group = Vec::from_iter(left.drain(..left.len().min(1)));
    while let Some(whole) = joined(&group).filter(|_| group.len() < MOST_SETS) {
        let has_edges = |set: &WangSet| set.tiles.iter().any(|tile| tile.labels[0] != 0);
        let used = |set: &WangSet| mixes(set).into_iter().flatten();
        let adds = |set: &&WangSet| {
            has_edges(set) == has_edges(&whole)
                && used(set).any(|color| used(&whole).any(|own| is_same((&whole, own), (set, color))))
                && joined(&[&whole, set]).is_some_and(|both| mixes(&both).len() > mixes(&whole).len())
        };
        let Some(next) = left.iter().position(adds) else { break };
        group.push(left.remove(next));
    }
    group
}

fn colors(set: &WangSet) -> impl Iterator<Item = u8> + use<> {
    1..=set.colors.len() as u8
}

/// The colours that meet in some tile.
fn mixes(set: &WangSet) -> BTreeSet<BTreeSet<u8>> {
    let mix = |tile: &WangTile| BTreeSet::from_iter(tile.labels.into_iter().filter(|&color| color != 0));
    set.tiles.iter().map(mix).filter(|mix| mix.len() > 1).collect()
}

/// They are if they share a plain tile. A name will do if one has no such tile, since a summer's grass is not a winter's.
fn is_same(a: (&WangSet, u8), b: (&WangSet, u8)) -> bool {
    let [(a_name, a_plain), (b_name, b_plain)] = [a, b].map(|(set, color)| {
        let is_plain = |tile: &&WangTile| tile.labels.iter().skip(1).step_by(2).all(|&own| own == color);
        let plain = BTreeSet::from_iter(set.tiles.iter().filter(is_plain).map(|tile| tile.id));
        (set.colors[usize::from(color) - 1].name.to_lowercase(), plain)
    });
    !a_plain.is_disjoint(&b_plain)
        || !a_name.is_empty() && a_name == b_name && (a_plain.is_empty() || b_plain.is_empty())
}

/// `None` if there are none, or too many colours.
fn joined(sets: &[&WangSet]) -> Option<WangSet> {
    let first = sets.first()?;
    let mut whole = WangSet {
        name: Vec::from_iter(sets.iter().map(|set| set.name.as_str())).join("+"),
        place: first.place.clone(),
        colors: Vec::new(),
        tiles: Vec::new(),
        ..**first
    };
    for set in sets {
        let (known, mut moved) = (colors(&whole).collect::<Vec<_>>(), vec![0]);
        for (color, own) in colors(set).zip(&set.colors) {
            let same = known.iter().copied().find(|&known| is_same((&whole, known), (set, color)));
            whole.colors.extend(same.is_none().then(|| Color::clone(own)));
            moved.push(same.or((whole.colors.len() <= MAX_COLORS).then_some(whole.colors.len() as u8))?);
        }
        let taken = BTreeSet::from_iter(whole.tiles.iter().map(|tile| (tile.id, tile.flips)));
        let new = set.tiles.iter().filter(|tile| !taken.contains(&(tile.id, tile.flips)));
        let relabelled = |tile: &WangTile| WangTile {
            labels: tile.labels.map(|color| moved.get(usize::from(color)).copied().unwrap_or(0)),
            ..tile.clone()
        };
        whole.tiles.extend(new.map(relabelled));
    }
    Some(whole)
}
