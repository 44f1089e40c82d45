//! Makes the coarser forms of a mesh.

mod collapse;
mod implicit;
mod raster;
mod rim;
#[cfg(test)]
pub(super) mod tests;
mod views;

use collapse::Welded;
use glam::Vec3;
pub(super) use implicit::implicit_surface;
use views::{Likeness, Views};

use super::{Mesh, normals};

/// The renderer draws triangles in clusters of this many, so no form needs fewer.
pub(super) const CLUSTER: usize = 16;
const HARD_DEGREES: f32 = 35.0;
/// A form may be torn if it strays by this share of its size.
const TORN: f32 = 0.13;
/// More triangles would only show the grid that a wrap is made on.
const MOST_IN_A_WRAP: usize = 128;

/// One level of detail.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lod {
    pub mesh: Mesh,
    /// The width of the widest patch that looks different from the finest form, in the mesh's units. It is never less
    /// than that of a finer form.
    pub error: f32,
}

/// The given forms, from the finest on, and then coarser ones that are made from the last. With `keeps_rim`, their
/// outlines on the ground stay where they are, so that they still meet their neighbours.
pub(crate) fn levels_of_detail(given: Vec<Mesh>, keeps_rim: bool) -> Vec<Lod> {
    let needs_views = given.len() > 1 || given.iter().any(|mesh| mesh.triangle_count() > CLUSTER);
    let Some(views) = given.first().filter(|_| needs_views).and_then(Views::of) else { return only_finest(given) };
    let mut levels = Vec::new();
    for mesh in given {
        let error = if levels.is_empty() { 0.0 } else { views.error_of(&mesh) };
        push(&mut levels, mesh, error);
    }
    add_coarser(&mut levels, &views, keeps_rim);
    levels
}

/// Collapsing edges keeps details, but tears a mesh of many parts in the end. A wrap around all that can be seen then
/// looks better.
fn add_coarser(levels: &mut Vec<Lod>, views: &Views, keeps_rim: bool) {
    let bounds = levels[0].mesh.bounds().map(Vec3::from);
    let tolerable = TORN * (bounds[1] - bounds[0]).max_element();
    let glows = levels[0].mesh.primitives.iter().all(|primitive| primitive.material.glows);
    let mut welded = Welded::new(&levels[levels.len() - 1].mesh, keeps_rim, true);
    let mut wrap = None;
    while let Some(last) = levels.last().map(|last| &last.mesh).filter(|last| last.triangle_count() > CLUSTER) {
        let wanted = fewer_triangles(last.triangle_count());
        let finish = |mut mesh: Mesh, has_colors: bool| {
            let is_coarser = (1..=wanted.max(last.triangle_count() * 2 / 3)).contains(&mesh.triangle_count());
            is_coarser.then(|| (views.repaint(&mut mesh, has_colors), mesh))
        };
        let mut best = finish(welded.collapse_to(wanted), true);
        if best.is_none() && welded.has_textures() {
            // The seams of a texture are in the way.
            welded = Welded::new(last, keeps_rim, false);
            continue;
        }
        let is_poor = |(likeness, mesh): &(Likeness, Mesh)| {
            likeness.badness() > tolerable && wanted <= MOST_IN_A_WRAP || mesh.triangle_count() > wanted
        };
        if !keeps_rim && best.as_ref().is_none_or(is_poor) {
            let wrap = wrap.get_or_insert_with(|| implicit_surface(bounds, |point| views.distance(point)));
            let mut wrapped = wrap.collapse_to(wanted);
            for primitive in &mut wrapped.primitives {
                primitive.material.glows = glows;
            }
            let both = best.into_iter().chain(finish(wrapped, false));
            best = both.min_by(|a, b| a.0.badness().total_cmp(&b.0.badness()));
        }
        let Some((likeness, mut mesh)) = best else { break };
        for primitive in &mut mesh.primitives {
            normals::smooth(primitive, HARD_DEGREES);
        }
        push(levels, mesh, likeness.error);
    }
}

/// Forms that were built one by one, from the finest on. The coarser ones take their colours from the finest.
pub(super) fn stand_ins(forms: Vec<Mesh>) -> Vec<Lod> {
    let Some(views) = forms.first().and_then(Views::of) else { return only_finest(forms) };
    let mut levels: Vec<Lod> = Vec::new();
    for mut mesh in forms {
        match levels.last() {
            None => push(&mut levels, mesh, 0.0),
            Some(last) if (1..last.mesh.triangle_count()).contains(&mesh.triangle_count()) => {
                let error = views.repaint(&mut mesh, true).error;
                push(&mut levels, mesh, error);
            }
            Some(_) => {}
        }
    }
    levels
}

/// The most triangles for the form after one with `count`: about a third, in whole clusters.
pub(super) fn fewer_triangles(count: usize) -> usize {
    ((count + CLUSTER) / 3 / CLUSTER).max(1) * CLUSTER
}

fn only_finest(forms: Vec<Mesh>) -> Vec<Lod> {
    forms.into_iter().take(1).map(|mesh| Lod { mesh, error: 0.0 }).collect()
}

fn push(levels: &mut Vec<Lod>, mesh: Mesh, error: f32) {
    let error = levels.last().map_or(error, |last| error.max(last.error));
    levels.push(Lod { mesh, error });
}
