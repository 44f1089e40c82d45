//! Reads and checks a manifest's mesh entries. No file is opened here.

use super::growth::{self, Growth};
use crate::pack::manifest::{ColliderSpec, MeshSpec, Meshes, Names, Short};
use crate::pack::{Problems, Span};

const MAX_GROWN_VARIANTS: u32 = 16;
const DEFAULT_GROWN_VARIANTS: u32 = 4;
const MAX_COARSER_FILES: usize = 7;

/// Where a mesh comes from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    /// The names of glTF files, from the finest on. Each may end in `#` and the name of a node.
    Files(Vec<String>),
    Grown {
        growth: Growth,
        seed: u32,
        variants: u32,
    },
}

/// Some of a tile's interchangeable meshes, and how they stand.
#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub span: Span,
    pub form: Form,
    pub scale: f32,
    /// Clockwise, as seen from above.
    pub degrees: u32,
    /// In the mesh's units, after its scale and before any turn.
    pub offset: [f32; 3],
    /// Whether it is the ground of its cell, so that no land is drawn there.
    pub fills: bool,
    /// Whether each instance gets a turn of its own. `None` leaves that to the layer.
    pub spins: Option<bool>,
    /// Whether it stands on the bed of a water, and does not float.
    pub sinks: bool,
    pub collider: Option<ColliderSpec>,
}

#[cfg(any(feature = "export", feature = "mesh"))]
impl Piece {
    /// The names of its meshes, from the finest on, for a tile with this shape of border.
    pub fn files(&self, shape: Option<&'static str>) -> impl Iterator<Item = String> {
        let names = if let Form::Files(names) = &self.form { &names[..] } else { &[] };
        names.iter().map(move |name| name.replace('*', shape.unwrap_or("*")))
    }

    /// The cells to one unit of its meshes, in a pack of this `cell_size`.
    #[cfg(feature = "mesh")]
    pub fn unit(&self, cell_size: f64) -> f32 {
        self.scale / if let Form::Files(_) = self.form { cell_size as f32 } else { 1.0 }
    }

    /// What takes its meshes to cells, and stands them as it says.
    #[cfg(feature = "mesh")]
    pub fn placement(&self, cell_size: f64) -> glam::Affine3A {
        use glam::{Affine3A, Vec3};
        Affine3A::from_rotation_y(-(self.degrees as f32).to_radians())
            * Affine3A::from_translation(Vec3::from(self.offset) / cell_size as f32)
            * Affine3A::from_scale(Vec3::splat(self.unit(cell_size)))
    }
}

/// `lod` is the tile's own key, which serves its only mesh.
pub(super) fn read(list: Option<&Meshes>, lod: Option<&Names>, problems: &mut Problems) -> Option<Vec<Piece>> {
    let spec_of = |mesh: &Short<MeshSpec>| match mesh {
        Short::Name(file) => MeshSpec { file: Some(file.clone()), ..Default::default() },
        Short::Table(spec) => spec.clone(),
    };
    let mut specs = Vec::from_iter(list.iter().flat_map(|list| &list.get_ref().0).map(spec_of));
    match (lod, &mut specs[..]) {
        (None, _) => {}
        (Some(lod), [only]) if only.lod.is_none() => only.lod = Some(lod.get_ref().clone()),
        (Some(lod), _) => {
            problems.add(lod.span(), "this `lod` needs just one mesh", "give each mesh a table with `file` and `lod`");
        }
    }
    let span = list?.span();
    Some(specs.iter().map(|spec| read_one(spec, &span, problems)).collect())
}

fn read_one(spec: &MeshSpec, span: &Span, problems: &mut Problems) -> Piece {
    let scale = spec.scale.unwrap_or(1.0);
    if !(1e-4..=1e4).contains(&scale) {
        problems.add(span.clone(), format!("a mesh's scale cannot be {scale}"), "use a number from 0.0001 to 10000");
    }
    let offset = spec.offset.map_or([0.0; 3], |offset| offset.0);
    if !offset.iter().all(|along| along.is_finite()) {
        problems.add(span.clone(), "this offset cannot be used", "give three numbers: east, up and south");
    }
    Piece {
        span: span.clone(),
        form: form(spec, span, problems),
        scale,
        degrees: spec.turn.unwrap_or(0).rem_euclid(360) as u32,
        offset,
        fills: spec.fills,
        spins: spec.spin,
        sinks: spec.sinks,
        collider: spec.collider,
    }
}

fn form(spec: &MeshSpec, span: &Span, problems: &mut Problems) -> Form {
    let coarser = spec.lod.as_ref().map_or(&[][..], |lod| &lod.0);
    if coarser.len() > MAX_COARSER_FILES {
        let message = format!("this mesh has {} coarser forms", coarser.len());
        problems.add(span.clone(), message, format!("the limit is {MAX_COARSER_FILES}"));
    }
    let is_grown = spec.variants.or(spec.seed).is_some();
    let growth = match (&spec.file, &spec.tree, &spec.rock) {
        (Some(file), None, None) if !is_grown => return Form::Files([std::slice::from_ref(file), coarser].concat()),
        (None, Some(tree), None) if coarser.is_empty() => growth::tree(tree, span, problems),
        (None, None, Some(rock)) if coarser.is_empty() => growth::rock(rock, problems),
        _ => {
            let fix = "give it a `file` and maybe `lod`, or else a `tree` or a `rock` and maybe `variants` and `seed`";
            problems.add(span.clone(), "this mesh cannot be used", fix);
            return Form::Files(Vec::new());
        }
    };
    let variants = spec.variants.unwrap_or(DEFAULT_GROWN_VARIANTS);
    if !(1..=MAX_GROWN_VARIANTS).contains(&variants) {
        let fix = format!("the limit is 1 to {MAX_GROWN_VARIANTS}");
        problems.add(span.clone(), format!("variants cannot be {variants}"), fix);
    }
    Form::Grown { growth, seed: spec.seed.unwrap_or(0), variants }
}
