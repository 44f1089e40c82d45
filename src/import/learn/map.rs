//! Learns a painted map in several ways, and keeps the one whose world is most like it.

use super::example::Example;
use super::kinds::Kinds;
use super::quilt::Quilt;
use super::terrains::Survey;
use super::trial::{self, Tried};
use super::write::Writer;
use super::{extent, ground, objects, quilt, transitions, windows};
use crate::import::draft::Place;
use crate::import::tree::Document;
use crate::import::{Imported, Reading};
use crate::pack::{ImportOptions, PackError};
use crate::rules::MAX_CLASSES;

/// No more ways are tried once one has this score. A later one has to win by a margin.
const GOOD: f64 = 0.85;
const MARGIN: f64 = 0.03;
/// What it costs if a world is all copies of large parts of its example.
const COPY: f64 = 0.3;
/// What it costs if it is all scraps of what hangs together in the example.
const BROKEN: f64 = 0.3;
/// What it costs if borders had to be joined by their corners alone.
const LOOSE: f64 = 0.04;
/// What a quilt costs for having only so many panels.
const FEW_PANELS: f64 = 0.03;
/// Ground with more nodes than this is not made of terrains, and its trials would be slow.
const MOST_NODES: usize = 256;
/// A quilt gets a warning if it is more torn than this, or more of a copy.
const MOST_TORN: f64 = 0.008;
const MOST_COPIED: f64 = 0.7;

#[derive(Clone, Copy)]
enum Way {
    /// Terrains and objects.
    Ground,
    /// Of this side.
    Windows(usize),
    Quilt,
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
    if extent::leave_out_unpainted(&mut example, &kinds) {
        kinds = kinds_of(&example);
    }
    if let Some(part) = extent::used_part(&example, &kinds) {
        let [width, height] = part.frame.size;
        let message = format!("most of this map is plain, so the world is like the {width}×{height} cells in use");
        notes.push(place.problem(message, "for a sparser world, paint things further apart"));
        (kinds, example) = (kinds_of(&part), part);
    }
    let side = windows::best_side(&example, &kinds);
    let ways = match options.pattern {
        Some(_) if is_hex => return Err(place.error("a hexagonal map has no square windows", "leave out --pattern")),
        Some(side) => vec![Way::Windows(side as usize)],
        None if is_hex || options.symmetry.is_some() => vec![Way::Windows(side)],
        None if side > 2 => vec![Way::Ground, Way::Windows(side), Way::Quilt],
        None => vec![Way::Ground, Way::Quilt],
    };

    let learner =
        Learner { document, reading, sets: transitions::sets(&reading.file, &example), example, kinds, options };
    let (mut best, mut failure) = (None::<(Tried, f64)>, None);
    for way in ways {
        let tried = match way {
            Way::Ground => learner.ground(),
            Way::Windows(side) => learner.windows(side),
            Way::Quilt => learner.quilt(),
        };
        match tried {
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

/// With its score. `None` if that way does not apply.
type Scored = Result<Option<(Tried, f64)>, PackError>;

impl Learner<'_> {
    fn place(&self) -> Place {
        Place::of(self.document, &self.document.root)
    }

    fn writer(&self) -> Writer<'_> {
        Writer { document: self.document, file: Some(&self.reading.file), example: &self.example, kinds: &self.kinds }
    }

    fn ground(&self) -> Scored {
        let (mut example, mut kinds) = (self.example.clone(), self.kinds.clone());
        let Some(survey) = Survey::new(&example, &kinds) else { return Ok(None) };
        let learnt = ground::learn(&mut example, &mut kinds, &survey, &self.sets);
        let Some((mut model, nodes)) = learnt.filter(|(model, _)| model.nodes.len() <= MOST_NODES) else {
            return Ok(None);
        };
        let flaws = objects::add(&mut model, &example, &kinds, &survey, &nodes);
        let mut cost = COPY * flaws.large + BROKEN * flaws.broken;
        let writer = Writer { example: &example, kinds: &kinds, ..self.writer() };
        let mut tried = trial::run(&writer, model.clone())?;
        if tried.fallback > 0.0 {
            ground::loosen(&mut model, &example.steps());
            (tried, cost) = (trial::run(&writer, model)?, cost + LOOSE);
        }
        Ok(Some(tried.scored(cost)))
    }

    fn windows(&self, side: usize) -> Scored {
        let symmetry = self.options.symmetry.unwrap_or(1) as usize;
        let model = windows::of_map(&self.example, &self.kinds, side, symmetry).map_err(|count| {
            let message = format!(
                "this map has {count} different windows of {side}×{side} cells, and the limit is {MAX_CLASSES}"
            );
            self.place().error(message, "paint plain ground around its objects, or learn from a part of it")
        })?;
        if model.nodes.is_empty() {
            return Ok(None);
        }
        Ok(Some(trial::run(&self.writer(), model)?.scored(0.0)))
    }

    fn quilt(&self) -> Scored {
        let Some(Quilt { model, torn, copied }) = quilt::learn(&self.example, &self.kinds) else { return Ok(None) };
        let mut tried = trial::run(&self.writer(), model)?;
        let mut warn = |message: &str, fix| tried.imported.pack.notes.push(self.place().problem(message, fix));
        if torn > MOST_TORN {
            let message = "some shapes end abruptly in the world, since they run off this map's edge";
            warn(message, "paint how each of them ends, or goes round a corner");
        }
        if copied > MOST_COPIED {
            let message = "the world repeats large parts of this map, since their tiles meet in only one way";
            warn(message, "paint the same things again in other shapes, with plain ground between them");
        }
        Ok(Some(tried.scored(FEW_PANELS + COPY * copied * copied + quilt::TORN * torn)))
    }
}
