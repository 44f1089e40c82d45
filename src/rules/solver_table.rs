//! Reads a component's background and ladder from the `[solver]` table. Whatever the pack leaves open stays empty here,
//! and `fit` fills it in.

use super::strategy::MAX_NAMED_PERIOD;
use super::{Background, Component, Layer, Strategy, Tile};
use crate::grid::Cell;
use crate::pack::Problems;
use crate::pack::manifest::{Name, PresetSpec, SolverSpec};

/// Layer, then rows of tile names.
type Grids = indexmap::IndexMap<Name, Vec<Vec<Name>>>;

pub(crate) const MAX_LADDER: usize = 16;
const DEFAULT_ROUNDS: u32 = 600;
const MAX_ROUNDS: u32 = 10_000;

pub(super) fn read(
    spec: &SolverSpec,
    layers: &[Layer],
    tiles: &[Tile],
    components: &mut [Component],
    problems: &mut Problems,
) {
    if let Some(ladder) = spec.ladder.as_ref().filter(|ladder| !(1..=MAX_LADDER).contains(&ladder.get_ref().len())) {
        let message = format!("the ladder has {} attempts", ladder.get_ref().len());
        problems.add(ladder.span(), message, format!("the limit is 1 to {MAX_LADDER}"));
    }
    if let Some(rounds) = spec.rounds.as_ref().filter(|rounds| *rounds.get_ref() > MAX_ROUNDS) {
        problems.add(rounds.span(), format!("rounds cannot be {rounds}"), format!("the limit is {MAX_ROUNDS}"));
    }
    check_layers(&spec.background, layers, problems);
    for component in components {
        component.strategy = Strategy {
            background: named_background(&spec.background, layers, tiles, component, problems).unwrap_or_default(),
            ladder: spec.ladder.as_ref().map(|ladder| ladder.get_ref().clone()).unwrap_or_default(),
            rounds: spec.rounds.as_ref().map_or(DEFAULT_ROUNDS, |rounds| *rounds.get_ref()),
            ..Strategy::default()
        };
    }
}

/// For each component, the single cell that a preset names as its background.
pub(super) fn of_preset(
    spec: &PresetSpec,
    layers: &[Layer],
    tiles: &[Tile],
    components: &[Component],
    problems: &mut Problems,
) -> Vec<Option<Background>> {
    let grids = spec.background.iter().map(|(layer, tile)| (layer.clone(), vec![vec![tile.clone()]])).collect();
    check_layers(&grids, layers, problems);
    components.iter().map(|component| named_background(&grids, layers, tiles, component, problems)).collect()
}

fn check_layers(grids: &Grids, layers: &[Layer], problems: &mut Problems) {
    for name in grids.keys().filter(|name| !layers.iter().any(|layer| layer.is_called(name.get_ref()))) {
        problems.find("layer", name.get_ref(), name.span(), layers.iter().map(|layer| layer.family.as_str()));
    }
}

fn named_background(
    named: &Grids,
    layers: &[Layer],
    tiles: &[Tile],
    component: &Component,
    problems: &mut Problems,
) -> Option<Background> {
    let layers: Vec<_> = component.slices.iter().map(|slice| &layers[slice.layer]).collect();
    let entry = |layer: &Layer| named.iter().find(|(name, _)| layer.is_called(name.get_ref()));
    let (key, first) = layers.iter().find_map(|layer| entry(layer))?;
    let period = [first.first().map_or(0, Vec::len), first.len()];
    let fits = |rows: &Vec<Vec<Name>>| rows.len() == period[1] && rows.iter().all(|row| row.len() == period[0]);
    let grids: Option<Vec<_>> =
        layers.iter().map(|layer| entry(layer).map(|(_, rows)| rows).filter(|rows| fits(rows))).collect();
    let Some(grids) = grids.filter(|_| period.iter().all(|side| (1..=MAX_NAMED_PERIOD).contains(side))) else {
        let names: Vec<_> = layers.iter().map(|layer| format!("`{}`", layer.name)).collect();
        let fix =
            format!("give {} rows of one shape, at most {MAX_NAMED_PERIOD}×{MAX_NAMED_PERIOD}", names.join(" and "));
        problems.add(key.span(), "this background has the wrong shape, or lacks a linked layer", fix);
        return None;
    };
    let mut classes = Vec::new();
    for phase in 0..period[0] * period[1] {
        for (layer, rows) in layers.iter().zip(&grids) {
            let name = &rows[phase / period[0]][phase % period[0]];
            let members =
                layer.classes.iter().enumerate().flat_map(|(class, c)| c.members.iter().map(move |tile| (class, tile)));
            let names = members.clone().map(|(_, tile)| tiles[tile.index()].name.as_str());
            let position = problems.find("tile that can be placed called", name.get_ref(), name.span(), names)?;
            classes.extend(members.skip(position).take(1).map(|(class, _)| class as u16));
        }
    }
    let background = Background { period, classes };
    if !obeys(&background, component) {
        problems.add(key.span(), "this background breaks the rules when it repeats", "leave it out to have one found");
    }
    Some(background)
}

fn obeys(background: &Background, component: &Component) -> bool {
    let bits = |cell| {
        component.slices.iter().zip(background.at(cell)).map(|(slice, &class)| slice.bits.start + usize::from(class))
    };
    let mut cells =
        (0..background.period[1] as i32).flat_map(|y| (0..background.period[0] as i32).map(move |x| Cell::new(x, y)));
    cells.all(|cell| {
        component.outward.iter().chain(&component.inward).all(|channel| {
            let allows = |row: &[u32], bit: usize| row[bit / 32] >> (bit % 32) & 1 != 0;
            bits(cell.offset(channel.offset[0], channel.offset[1])).all(|target| {
                allows(&channel.untouched, target)
                    || bits(cell).any(|source| allows(&channel.rows[source * component.words..], target))
            })
        })
    })
}
