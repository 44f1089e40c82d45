//! Makes the coarser forms of a mesh.

mod collapse;
mod raster;
mod rim;
mod views;

use collapse::Welded;
pub(super) use collapse::reduce;
use views::Views;

use super::{Mesh, normals};

/// The renderer draws triangles in clusters of this many, so no form needs fewer.
pub(super) const CLUSTER: usize = 16;
const HARD_DEGREES: f32 = 35.0;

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
    let last = &levels[levels.len() - 1].mesh;
    let mut count = last.triangle_count();
    let mut welded = Welded::new(last, keeps_rim, true);
    while count > CLUSTER {
        let mut mesh = welded.collapse_to(fewer_triangles(count));
        if (1..=count * 2 / 3).contains(&mesh.triangle_count()) {
            count = mesh.triangle_count();
            let error = views.repaint(&mut mesh);
            for primitive in &mut mesh.primitives {
                normals::smooth(primitive, HARD_DEGREES);
            }
            push(&mut levels, mesh, error);
        } else if welded.has_textures() {
            // The seams of a texture are in the way.
            welded = Welded::new(&levels[levels.len() - 1].mesh, keeps_rim, false);
        } else {
            break;
        }
    }
    levels
}

/// Forms that were built one by one, from the finest on. The coarser ones take their colours from the finest.
pub(super) fn stand_ins(forms: Vec<Mesh>) -> Vec<Lod> {
    let Some(views) = forms.first().and_then(Views::of) else { return only_finest(forms) };
    let mut levels: Vec<Lod> = Vec::new();
    for mut mesh in forms {
        match levels.last() {
            None => push(&mut levels, mesh, 0.0),
            Some(last) if (1..last.mesh.triangle_count()).contains(&mesh.triangle_count()) => {
                let error = views.repaint(&mut mesh);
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
