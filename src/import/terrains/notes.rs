//! Tells the owner of a Wang set what was chosen for it, and what keeps its colours from showing.

use std::collections::BTreeSet;

use super::plan::Level;
use super::presets::Preset;
use crate::import::wang::Found;
use crate::pack::Problem;

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    Vec::from_iter(names.into_iter().map(|name| format!("`{name}`"))).join(", ")
}

pub(super) fn unused(chosen: &[Found], unused: &[&Found]) -> Problem {
    let used = quoted(chosen.iter().map(|found| found.set.name.as_str()));
    let unused = quoted(unused.iter().map(|found| found.set.name.as_str()));
    let fix = "choose one with --wangset NAME, or stack some with --wangset A,B";
    chosen[0].set.place.problem(format!("of the terrain sets, the world has {used}, and not {unused}"), fix)
}

/// `presets` start with the default.
pub(super) fn choice(level: &Level, presets: &[Preset], knobs: &toml_edit::Table) -> Problem {
    let message = format!("the terrain set `{}` is laid out as `{}`", level.layer.set.name, presets[0].name);
    let others = presets[1..].iter().map(|preset| preset.name.as_str()).chain(["plain"]);
    let share = knobs.iter().nth(1).map(|(name, _)| format!(" and {name}=SHARE")).unwrap_or_default();
    level
        .layer
        .set
        .place
        .problem(message, format!("--preset also takes {}, and --set takes size=CELLS{share}", quoted(others)))
}

/// The colours of a layer that no preset but `plain` shows, by cause.
pub(super) fn faults(level: &Level, is_alone: bool) -> Vec<Problem> {
    let (layer, mut notes) = (&level.layer, Vec::new());
    let names = |colors: &BTreeSet<u8>| quoted(colors.iter().map(|&color| layer.color_name(color)));
    let is_blank = is_alone && level.lines.is_empty() && level.families.first().is_none_or(|own| own.size() == 1);
    let mut note = |cause: String, fix: &str| {
        let effect = if is_blank && level.root.is_some() && notes.is_empty() {
            "the world is nearly blank, because "
        } else {
            ""
        };
        notes.push(layer.set.place.problem(format!("{effect}the terrain set `{}` {cause}", layer.set.name), fix));
    };
    let mixes = BTreeSet::from_iter(layer.tiles.iter().map(|tile| layer.colors_of(tile.labels)));
    let mut touching = BTreeSet::from_iter(mixes.iter().filter(|mix| mix.len() > 1).flatten().copied());
    let is_joined = !touching.is_empty();
    if layer.has_corners || level.root.is_none() {
        let lacking = BTreeSet::from_iter(touching.extract_if(.., |&color| layer.full_tile(color).is_none()));
        if lacking.iter().any(|&color| color != 0) {
            let cause = format!("has no tile that is all one colour for {}", names(&lacking));
            note(cause, "paint a whole tile with each, in Tiled's Terrain Sets view");
            touching.clear();
        }
        for family in level.families.iter().filter(|family| family.size() > 1) {
            let shown = family.regions.iter().map(|own| own.color).chain(family.rectangles.iter().map(|own| own.color));
            touching = &touching - &shown.collect();
        }
        touching.retain(|&color| color != 0 && !level.meaning(color).is_bed && !level.left_out.contains(&color));
        if !touching.is_empty() {
            let cause = format!("has too few transitions to outline a patch of {}", names(&touching));
            note(cause, "paint tiles for all four sides and outer corners, or let the tileset flip and rotate tiles");
        }
    }
    if is_blank && !is_joined {
        note("has no tile on which two colours meet".to_owned(), "paint its transitions, in Tiled's Terrain Sets view");
    }
    if !level.left_out.is_empty() {
        let cause = format!(
            "has too many colours to lay out, and these are left out: {}",
            names(&level.left_out.iter().copied().collect())
        );
        note(cause, "split the set, or give them a `cover` in place of others after `tileloom new --from`");
    }
    notes
}
