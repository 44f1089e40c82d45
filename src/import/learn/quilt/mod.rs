//! Quilts an example: patches of it are pasted together where no seam shows, into panels that tile the plane.
//!
//! This needs no notion of terrain or object, so it suits towns, dungeons and all else that is built.

mod anneal;
mod canvas;
mod dice;
mod panels;
mod seams;
mod source;

pub(super) use panels::TORN;
use source::Source;

use super::example::{EMPTY, Example};
use super::kinds::Kinds;
use super::model::{Model, Node, Part};
use super::windows;

/// A map lies in a void if this share of its rim is unpainted. It then gets a margin of that, which counts for little.
const VOID_RIM: f64 = 0.125;
const MARGIN: usize = 3;
const IN_MARGIN: f32 = 0.15;

pub(super) struct Quilt {
    pub model: Model,
    /// How much its seams show, for each cell.
    pub torn: f64,
    /// The share of its rare cells that are part of a large copy of the example.
    pub copied: f64,
}

/// `None` if the example is too thin.
pub(super) fn learn(example: &Example, kinds: &[Kinds]) -> Option<Quilt> {
    let frame = &example.frame;
    let rim = Vec::from_iter(frame.cells().filter(|&cell| frame.is_on_rim(cell)));
    let void = rim.iter().filter(|&&cell| example.is_unpainted(cell)).count();
    let padded = (void as f64 > VOID_RIM * rim.len() as f64).then(|| example.padded(&vec![EMPTY; kinds.len()], MARGIN));
    let (example, margin) = padded.as_ref().map_or((example, 0), |padded| (padded, MARGIN));

    let (frame, (stacks, cells)) = (&example.frame, windows::stacks(example, kinds));
    let weight = |cell: usize| if frame.is_in_margin(cell, margin) { IN_MARGIN } else { 1.0 };
    let source = Source::new(frame, &cells, (0..cells.len()).map(weight).collect());
    let panels = panels::make(&source, &Vec::from_iter(stacks.iter().map(|stack| example.look(stack))))?;

    // The solver fills in the commonest stack, with its variants.
    let plain = cells[source.plain() as usize];
    let part = |&cell: &u32| {
        let tile = |(layer, &ground): (&super::example::Layer, &usize)| {
            Some(layer.cells[cell as usize]).filter(|&tile| tile != EMPTY || ground != EMPTY)
        };
        let tiles = example.layers.iter().zip(&stacks[plain]).map(tile);
        (cells[cell as usize] != plain).then(|| Part { node: 0, tiles: tiles.collect() })
    };
    let rows = |panel: &[u32]| panel.chunks(panels.size[0]).map(|row| row.iter().map(part).collect()).collect();
    let model = Model {
        nodes: vec![Node { stack: stacks[plain].clone(), corners: None, weight: 1.0 }],
        panels: panels.all.iter().map(|(colors, panel)| (*colors, rows(panel))).collect(),
        background: vec![vec![0]],
        ..Model::default()
    };
    Some(Quilt { model, torn: panels.torn, copied: panels.copied(&source) })
}
