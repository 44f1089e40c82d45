//! Picks the least noticeable replacement for a tile that a pin displaces.

use crate::rules::TileId;
use crate::solve::Settings;

/// Its stand-in if that is among the candidates. Otherwise one of those that share the most corners
/// with it, drawn as the cell's zone would draw it.
pub(super) fn pick(
    settings: &Settings,
    layer: usize,
    zone: u16,
    old: TileId,
    candidates: impl Iterator<Item = TileId> + Clone,
    random: u32,
) -> TileId {
    let rules = &settings.rules;
    let next = |tile: &TileId| {
        Some(rules.stand_ins[tile.index()]).filter(|fit| fit.needs != 0).map(|fit| TileId(fit.otherwise as u16))
    };
    if let Some(stand_in) =
        std::iter::successors(Some(old), next).find(|&own| candidates.clone().any(|tile| tile == own))
    {
        return stand_in;
    }
    let changed_corners = |tile: TileId| match (rules.tiles[old.index()].corners, rules.tiles[tile.index()].corners) {
        (Some(before), Some(after)) => (0..4).filter(|&corner| before[corner] != after[corner]).count(),
        _ => 4,
    };
    let rate = |tile: TileId| {
        let (halvings, weight) = liking(settings, layer, zone.into(), tile);
        ((changed_corners(tile), halvings), weight, tile)
    };
    let mut rated: Vec<_> = candidates.map(rate).collect();
    let best = rated.iter().map(|(rank, ..)| *rank).min();
    rated.retain(|(rank, ..)| Some(*rank) == best);
    let total: u64 = rated.iter().map(|(_, weight, _)| weight).sum();
    let (target, mut sum) = (((u128::from(random) * u128::from(total)) >> 32) as u64, 0);
    let drawn = rated.into_iter().find(|(_, weight, _)| {
        sum += weight;
        sum > target
    });
    drawn.map_or(old, |(.., tile)| tile)
}

/// How often a zone halves a tile's weight, and that weight, which is at least 1.
fn liking(settings: &Settings, layer: usize, zone: usize, tile: TileId) -> (u32, u64) {
    let rules = &settings.rules;
    let class = rules.kinds().of_tile[tile.index()].map_or(0, |(_, class)| class);
    let choice = rules.components.iter().zip(&settings.weights.components).find_map(|(component, weights)| {
        let slice = component.slices.iter().find(|slice| slice.layer == layer)?;
        Some(weights.choices[zone * component.bits() + slice.bits.start + class])
    });
    let (members, totals) =
        (&rules.layers[layer].classes[class].members, &settings.weights.shares[zone * rules.tiles.len()..]);
    let before = members.iter().take_while(|member| **member != tile).last().map_or(0, |member| totals[member.index()]);
    let share = if members.len() == 1 { 1 << 16 } else { totals[tile.index()] - before };
    let halvings: u32 = choice.map_or(0, |choice| choice.halvings.to_le_bytes().into_iter().map(u32::from).sum());
    (
        halvings + if share == 0 { 1 << 16 } else { 0 },
        (u64::from(choice.map_or(1, |choice| choice.weight)) * u64::from(share)).max(1),
    )
}
