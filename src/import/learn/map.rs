//! Learns a painted map in several ways, and keeps the one whose world is most like it.

use super::example::{EMPTY, Example};
use super::kinds::Kinds;
use super::terrains::{Areas, Survey};
use super::trial::{self, Tried};
use super::write::Writer;
use super::{ground, objects, transitions, windows};
use crate::import::draft::Place;
use crate::import::tree::Document;
use crate::import::{Imported, Reading};
use crate::pack::{ImportOptions, PackError};
use crate::rules::MAX_CLASSES;

/// No more ways are tried once one has this score. A later one has to win by a margin.
const GOOD: f64 = 0.76;
const MARGIN: f64 = 0.03;
/// An object that spans this share of the example makes a world of copies, which costs some of its score.
const COPY: (f64, f64) = (0.45, 0.3);
/// Unpainted cells that take less than this share of a map, and lie beside plain ground, are no part of it.
const MOST_UNPAINTED: f64 = 0.4;

#[derive(Clone, Copy)]
enum Way {
    /// Terrains and objects.
    Ground(Areas),
    /// Of this side.
    Windows(usize),
}

pub(in crate::import) fn map(
    document: &Document,
    reading: &Reading,
    options: &ImportOptions,
) -> Result<Imported, PackError> {
    let (place, mut notes) = (Place::of(document, &document.root), Vec::new());
    windows::check_options(&place, options)?;
    let mut example = Example::of_map(document, reading, &mut notes)?;
    let is_hex = example.shape.hex().is_some();
    let mut kinds = Vec::from_iter(example.layers.iter().map(|layer| Kinds::new(&example.frame, layer)));
    if leave_out_unpainted(&mut example, &kinds) {
        kinds = example.layers.iter().map(|layer| Kinds::new(&example.frame, layer)).collect();
    }
    let side = windows::best_side(&example, &kinds);
    let ways = match options.pattern {
        Some(_) if is_hex => return Err(place.error("a hexagonal map has no square windows", "leave out --pattern")),
        Some(side) => vec![Way::Windows(side as usize)],
        None if is_hex || options.symmetry.is_some() => vec![Way::Windows(side)],
        None => {
            let windows = (1..=side).rev().take(2).map(Way::Windows);
            [Areas::Natural, Areas::None, Areas::All].map(Way::Ground).into_iter().chain(windows).collect()
        }
    };

    let sets = transitions::sets(&reading.file, &example);
    let (mut best, mut failure, mut surveys) = (None::<(Tried, f64)>, None, Vec::new());
    for way in ways {
        let (mut example, mut kinds) = (example.clone(), kinds.clone());
        let learnt = match way {
            Way::Ground(areas) => {
                Survey::new(&example, &kinds, areas).filter(|own| !surveys.contains(&own.pure)).and_then(|survey| {
                    surveys.push(survey.pure.clone());
                    let (mut model, nodes) = ground::learn(&mut example, &mut kinds, &survey, &sets)?;
                    let widest = objects::add(&mut model, &example, &kinds, &survey, &nodes);
                    Some((model, if widest > COPY.0 { COPY.1 } else { 0.0 }))
                })
            }
            Way::Windows(side) => match windows::of_map(&example, &kinds, side, options.symmetry.unwrap_or(1) as usize)
            {
                Ok(model) => (!model.nodes.is_empty()).then_some((model, 0.0)),
                Err(count) => {
                    let message = format!(
                        "this map has {count} different windows of {side}×{side} cells, and the limit is {MAX_CLASSES}"
                    );
                    failure =
                        Some(place.error(message, "paint plain ground around its objects, or learn from a part of it"));
                    None
                }
            },
        };
        let Some((model, cost)) = learnt else { continue };
        let (t, n, o) = (model.terrains.len(), model.nodes.len(), model.objects.len());
        let pat = model.pattern;
        match trial::run(&Writer { document, file: Some(&reading.file), example: &example, kinds: &kinds }, model) {
            Ok(tried) => {
                let score = tried.score() - cost;
                if std::env::var("DBG").is_ok() {
                    eprintln!(
                        "way: pattern {pat} terrains {t} nodes {n} objects {o} score {score:.2} cost {cost} {:.2?} fallback {:.2}",
                        tried.likeness, tried.fallback
                    );
                }
                if best.as_ref().is_none_or(|(_, best)| score > best + MARGIN) {
                    best = Some((tried, score));
                }
            }
            Err(error) => {
                if std::env::var("DBG").is_ok() {
                    eprintln!("way: pattern {pat} terrains {t} nodes {n} FAILED {:.600}", error.to_string());
                }
                failure = Some(error)
            }
        }
        if best.as_ref().is_some_and(|(_, score)| *score >= GOOD) {
            break;
        }
    }
    let nothing = || place.error("nothing in this map can go on for ever", "paint plain ground around its objects");
    let mut imported = best.ok_or_else(|| failure.unwrap_or_else(nothing))?.0.with_warning(&place);
    imported.pack.notes.extend(notes);
    Ok(imported)
}

/// A map need not fill its rectangle. But where walls face the unpainted cells, those are the space between rooms.
fn leave_out_unpainted(example: &mut Example, kinds: &[Kinds]) -> bool {
    let (frame, layers) = (&example.frame, &example.layers);
    let is_unpainted = |cell: usize| layers.iter().all(|layer| layer.cells[cell] == EMPTY);
    let is_plain = |cell: usize| {
        layers
            .iter()
            .zip(kinds)
            .any(|(layer, kinds)| layer.cells[cell] != EMPTY && kinds.area_of(layer.cells[cell]).is_some())
    };
    let groups = frame.groups(frame.cells().filter(|&cell| is_unpainted(cell)), |_, _, _| true);
    let outer = groups.into_iter().filter(|group| group.iter().any(|&cell| frame.beside(cell).count() < 4)).flatten();
    let outer = Vec::from_iter(outer);
    let beside = Vec::from_iter(outer.iter().flat_map(|&cell| frame.beside(cell)).filter(|&cell| !is_unpainted(cell)));
    let is_outside = (outer.len() as f64) < MOST_UNPAINTED * frame.cells().count() as f64
        && 2 * beside.iter().filter(|&&cell| is_plain(cell)).count() > beside.len();
    for cell in outer.into_iter().filter(|_| is_outside) {
        example.frame.is_inside[cell] = false;
    }
    is_outside
}
