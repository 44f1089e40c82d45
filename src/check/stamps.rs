//! Finds the causes of what goes wrong with landmarks: stamps that hide or contradict each other, and missing tiles.

use super::Finding;
use crate::grid::Half;
use crate::rules::{Bands, Bounds, Compiled, Force, Layer, Path, Stamp, TileId};

/// One kind of landmark.
struct Landmark<'a> {
    name: String,
    bands: &'a Bands,
    /// Where it may lie, if that is known for all of it.
    bounds: Option<&'a Bounds>,
    /// Those of its prefabs.
    further_stamps: Vec<usize>,
}

fn finding(message: String, fix: impl Into<String>) -> Finding {
    Finding { message, fix: fix.into(), tiles: Vec::new() }
}

fn overlap(a: &Bounds, b: &Bounds) -> bool {
    let is_apart = |(field, [above, below]): &(usize, [f64; 2])| {
        b.0.iter().any(|(other, [low, high])| other == field && (high < above || below < low))
    };
    !a.0.iter().any(is_apart)
}

fn contains(outer: &Bounds, inner: &Bounds) -> bool {
    outer.0.iter().all(|(field, [above, below])| {
        inner.0.iter().any(|(other, [low, high])| other == field && above <= low && high <= below)
    })
}

pub(super) fn findings(rules: &Compiled) -> Vec<Finding> {
    let all = &rules.landmarks;
    let landmark =
        |name: &str, bands, bounds| Landmark { name: name.to_owned(), bands, bounds, further_stamps: Vec::new() };
    let rivers = all.rivers.as_ref().map(|own| landmark("a river", &own.bands, None));
    let roads = all.roads.as_ref().map(|own| landmark("a road", &own.bands, Some(&own.bounds)));
    let mut places = Vec::from_iter(all.spawn.as_ref().map(|own| landmark("the spawn", &own.bands, Some(&own.bounds))));
    for site in &all.sites {
        let further_stamps =
            site.prefabs.iter().flat_map(|&prefab| &rules.prefabs[prefab].stamps).map(|(_, stamp)| *stamp).collect();
        places.push(Landmark {
            further_stamps,
            ..landmark(&format!("the site `{}`", site.name), &site.bands, Some(&site.bounds))
        });
    }
    let mut findings = hidden_by_fields(rules);
    let mut meetings = Vec::new();
    for own in places.iter().chain(&roads).chain(&rivers) {
        findings.extend(hidden(rules, own));
        let pairs = own.bands.0.array_windows().filter(|[(inner, _), (outer, _)]| inner < outer);
        meetings.extend(pairs.map(|&[(inner, _), (outer, _)]| ([inner, outer], format!("around {}", own.name))));
        for (index, bounds) in
            rules.stamps.iter().enumerate().filter_map(|(index, stamp)| Some((index, stamp.bounds.as_ref()?)))
        {
            let outermost = own.bands.0.last().filter(|_| own.bounds.is_none_or(|own| overlap(own, bounds)));
            meetings.extend(outermost.map(|&(outer, _)| ([outer, index], format!("around {}", own.name))));
        }
    }
    for (road, other) in roads.iter().flat_map(|road| rivers.iter().chain(&places).map(move |other| (road, other))) {
        for (&(own, _), &(theirs, _)) in
            road.bands.0.iter().flat_map(|own| other.bands.0.iter().map(move |theirs| (own, theirs)))
        {
            meetings.push(([own, theirs], format!("where a road meets {}", other.name)));
        }
    }
    findings.extend(meetings.into_iter().flat_map(|(stamps, place)| clashes(rules, stamps, &place)));
    let paths =
        [all.roads.as_ref().and_then(|own| own.path.as_ref()), all.rivers.as_ref().and_then(|own| own.path.as_ref())];
    findings.extend(
        paths.into_iter().zip(["roads", "rivers"]).filter_map(|(path, name)| missing_shapes(rules, path?, name)),
    );
    if let [Some(road), Some(river)] = paths
        && road.layer == river.layer
        && !road.crosses(rules, river)
    {
        let message = format!(
            "in `{}`, no tile has a road across a river, so no road crosses one",
            rules.layers[road.layer].name
        );
        findings.push(finding(message, "add a bridge for each axis, or put the two in different layers"));
    }
    findings.extend(dammed_rivers(rules));
    let mut seen = rustc_hash::FxHashSet::default();
    findings.retain(|own| seen.insert(own.message.clone()));
    findings
}

fn hides(rules: &Compiled, [first, second]: [usize; 2], place: &str) -> Finding {
    let [first, second] = [first, second].map(|stamp| &rules.stamps[stamp].name);
    let fix = format!("the first stamp in the file counts, so put `{second}` before `{first}`");
    finding(format!("the stamp `{first}` hides the stamp `{second}` {place}"), fix)
}

/// Stamps that the fields or `over` lay, and that an earlier one always covers.
fn hidden_by_fields(rules: &Compiled) -> Vec<Finding> {
    let hiding = |(index, stamp): (usize, &Stamp)| {
        let covers = |&earlier: &usize| {
            stamp.over >> earlier & 1 != 0
                || rules.stamps[earlier]
                    .bounds
                    .as_ref()
                    .zip(stamp.bounds.as_ref())
                    .is_some_and(|(outer, inner)| contains(outer, inner))
        };
        (0..index).find(covers).map(|earlier| hides(rules, [earlier, index], "everywhere"))
    };
    rules.stamps.iter().enumerate().filter_map(hiding).collect()
}

fn hidden(rules: &Compiled, landmark: &Landmark) -> Vec<Finding> {
    let mut findings = Vec::new();
    for &(stamp, reach) in &landmark.bands.0 {
        let wider = landmark.bands.0.iter().find(|&&(other, own)| other < stamp && own >= reach);
        findings.extend(wider.map(|&(other, _)| hides(rules, [other, stamp], &format!("on all of {}", landmark.name))));
    }
    // A river's banks may give way, as they do to a pond.
    let own =
        landmark.bands.0.iter().take(if landmark.bounds.is_some() { usize::MAX } else { 1 }).map(|(stamp, _)| stamp);
    for &stamp in own.chain(&landmark.further_stamps) {
        let may_cover = |&earlier: &usize| {
            rules.stamps[earlier]
                .bounds
                .as_ref()
                .is_some_and(|bounds| landmark.bounds.is_none_or(|own| overlap(own, bounds)))
        };
        let place = format!("of {}, wherever its `when` fits", landmark.name);
        findings.extend((0..stamp).find(may_cover).map(|earlier| hides(rules, [earlier, stamp], &place)));
    }
    findings
}

fn can_touch(layer: &Layer, a: &[usize], b: &[usize]) -> bool {
    let joins = |corners: [usize; 4]| [a, b].iter().all(|kept| corners.iter().any(|terrain| kept.contains(terrain)));
    layer.classes.iter().filter_map(|class| class.corners).any(joins)
}

fn dammed_rivers(rules: &Compiled) -> Option<Finding> {
    let rivers = rules.landmarks.rivers.as_ref()?;
    let ((index, sea), stamp) = (rivers.sea?, &rules.stamps[rivers.bands.0[0].0]);
    let (layer, Some(Force::Terrains(kept))) = (&rules.layers[index], &stamp.forces[index]) else { return None };
    let [own, other] = [kept[0], sea].map(|terrain| &layer.terrains[terrain]);
    let message = format!(
        "in `{}`, `{own}` cannot touch `{other}`, so a strip of land closes the mouth of every river",
        layer.family
    );
    (!can_touch(layer, kept, &[sea])).then(|| {
        finding(message, "make rivers of the sea's own terrain, or of edge tiles, or add tiles between the two")
    })
}

/// The layers in which two stamps force terrains that no tile joins.
fn clashes(rules: &Compiled, stamps: [usize; 2], place: &str) -> Vec<Finding> {
    let [first, second] = stamps.map(|stamp| &rules.stamps[stamp]);
    let clash = |(index, layer): (usize, &Layer)| {
        let (Some(Force::Terrains(a)), Some(Force::Terrains(b))) = (&first.forces[index], &second.forces[index]) else {
            return None;
        };
        if can_touch(layer, a, b) {
            return None;
        }
        let [own, other] = [a[0], b[0]].map(|terrain| &layer.terrains[terrain]);
        Some(Finding {
            message: format!(
                "in `{}`, `{own}` cannot touch `{other}`, but the stamps `{}` and `{}` force them side by side {place}, so blocks there fall back",
                layer.family, first.name, second.name
            ),
            fix: format!(
                "add tiles between `{own}` and `{other}`, put them in different layers, or let one stamp also allow a terrain that touches both"
            ),
            tiles: [a[0], b[0]].map(|terrain| TileId((layer.tiles.start + terrain) as u16)).into(),
        })
    };
    rules.layers.iter().enumerate().filter_map(clash).collect()
}

/// On a hex grid, only the ends and the gentle bends count.
fn missing_shapes(rules: &Compiled, path: &Path, name: &str) -> Option<Finding> {
    let sides: Vec<_> = rules.shape.sides(Half::Whole).map(|side| side.name).collect();
    let is_needed = |&shape: &u8| sides.len() == 4 || shape.count_ones() < 3 && shape & (shape << 1 | shape >> 5) == 0;
    let lacks = |&shape: &u8| path.tiles_of(rules, shape).first().is_none_or(|&tile| path.shape_of(tile) != shape);
    let described =
        |shape: u8| Vec::from_iter((0..sides.len()).filter(|at| shape >> at & 1 != 0).map(|at| sides[at])).join(" + ");
    let missing: Vec<_> = (1..1 << sides.len()).filter(is_needed).filter(lacks).map(described).collect();
    (!missing.is_empty()).then(|| Finding {
        message: format!(
            "in `{}`, {name} lack {} shapes, so they run on or branch where those are needed",
            rules.layers[path.layer].name,
            missing.len()
        ),
        fix: format!("add a tile that is open to each of: {}", missing.join("; ")),
        tiles: path.tiles.iter().map(|&id| TileId(id as u16)).collect(),
    })
}
