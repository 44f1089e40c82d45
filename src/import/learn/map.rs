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
const GOOD: f64 = 0.72;
const MARGIN: f64 = 0.03;
/// What it costs if one object is most of the example, which makes a world of copies, and if that is all of it.
const COPY: [f64; 2] = [0.42, 0.55];
/// What it costs if borders had to be joined by their corners alone.
const LOOSE: f64 = 0.04;
/// The unpainted cells around a map that is taken whole.
const VOID: usize = 3;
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
    let mut kinds = kinds_of(&example);
    if leave_out_unpainted(&mut example, &kinds) {
        kinds = kinds_of(&example);
    }
    let side = windows::best_side(&example, &kinds);
    let ways = match options.pattern {
        Some(_) if is_hex => return Err(place.error("a hexagonal map has no square windows", "leave out --pattern")),
        Some(side) => vec![Way::Windows(side as usize)],
        None if is_hex || options.symmetry.is_some() => vec![Way::Windows(side)],
        None => {
            let windows = (1..=side).rev().take(2).map(Way::Windows);
            let mut ways = Vec::from_iter([Areas::Natural, Areas::None].map(Way::Ground).into_iter().chain(windows));
            // Straight outlines are lost in a terrain, but single cells keep them no better, and take longer.
            ways.insert(if side == 1 { 2 } else { ways.len() }, Way::Ground(Areas::All));
            [ways, vec![Way::Ground(Areas::Unpainted)]].concat()
        }
    };

    let learner =
        Learner { document, reading, sets: transitions::sets(&reading.file, &example), example, kinds, options };
    let (mut best, mut failure, mut surveys) = (None::<(Tried, f64)>, None, Vec::new());
    for way in ways {
        match learner.try_way(way, &mut surveys) {
            Ok(Some((tried, score))) if best.as_ref().is_none_or(|(_, best)| score > best + MARGIN) => {
                best = Some((tried, score))
            }
            Ok(_) => {}
            Err(error) => failure = Some(error),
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

struct Learner<'a> {
    document: &'a Document,
    reading: &'a Reading,
    options: &'a ImportOptions,
    example: Example,
    kinds: Vec<Kinds>,
    sets: Vec<transitions::Set>,
}

fn kinds_of(example: &Example) -> Vec<Kinds> {
    let is_hex = example.shape.hex().is_some();
    example
        .layers
        .iter()
        .map(|layer| if is_hex { Kinds::apart(layer) } else { Kinds::new(&example.frame, layer) })
        .collect()
}

impl Learner<'_> {
    /// With its score. `None` if it does not apply, or finds the same terrains as one in `surveys` did.
    fn try_way(&self, way: Way, surveys: &mut Vec<Vec<Option<usize>>>) -> Result<Option<(Tried, f64)>, PackError> {
        let (document, file, place) =
            (self.document, Some(&self.reading.file), Place::of(self.document, &self.document.root));
        let (mut example, mut kinds) = (self.example.clone(), self.kinds.clone());
        let areas = match way {
            Way::Ground(areas) => areas,
            Way::Windows(side) => {
                let symmetry = self.options.symmetry.unwrap_or(1) as usize;
                let model = windows::of_map(&example, &kinds, side, symmetry).map_err(|count| {
                    let message = format!(
                        "this map has {count} different windows of {side}×{side} cells, and the limit is {MAX_CLASSES}"
                    );
                    place.error(message, "paint plain ground around its objects, or learn from a part of it")
                })?;
                if model.nodes.is_empty() {
                    return Ok(None);
                }
                let tried = trial::run(&Writer { document, file, example: &example, kinds: &kinds }, model)?;
                let score = tried.score();
                return Ok(Some((tried, score)));
            }
        };
        if areas == Areas::Unpainted {
            example = example.padded(&vec![EMPTY; kinds.len()], VOID);
            kinds = kinds_of(&example);
        }
        let Some(survey) = Survey::new(&example, &kinds, areas).filter(|own| !surveys.contains(&own.pure)) else {
            return Ok(None);
        };
        surveys.push(survey.pure.clone());
        let Some((mut model, nodes)) = ground::learn(&mut example, &mut kinds, &survey, &self.sets) else {
            return Ok(None);
        };
        let is_copy = objects::add(&mut model, &example, &kinds, &survey, &nodes);

        let writer = Writer { document, file, example: &example, kinds: &kinds };
        let (mut tried, mut cost) = (trial::run(&writer, model.clone())?, 0.0);
        if tried.fallback > 0.0 {
            ground::loosen(&mut model, &example.steps());
            (tried, cost) = (trial::run(&writer, model)?, LOOSE);
        }
        if is_copy {
            let message = "this example is mostly one piece, so the world repeats that, stretched where it can be";
            tried.imported.pack.notes.push(place.problem(message, "paint more of them, or try --pattern 2"));
            cost += if areas == Areas::Unpainted { COPY[1] } else { COPY[0] };
        }
        let score = tried.score() - cost;
        Ok(Some((tried, score)))
    }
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
