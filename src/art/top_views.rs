//! Draws the meshes of a tile from above, for a tile that has no sprite.

use glam::{Affine3A, DVec2, DVec3};
use image::RgbaImage;

use super::MAX_PICTURE_CELLS;
use super::skin_table::SkinnedTile;
use crate::appearance::{Appearance, Form, Piece};
use crate::grid::{Grid, Half};
use crate::hash::fold;
use crate::mesh::{GrowthCache, Hit, Lattice, Mesh, Pieces};
use crate::rules::Compiled;

/// Samples along each side of a pixel.
const SAMPLES: usize = 2;
/// Towards the light, from the north-west.
const LIGHT: DVec3 = DVec3::new(-0.4, 0.82, -0.4);
/// How much of a surface's brightness follows the light, and how much a shadow leaves.
const RELIEF: f64 = 0.45;
const SHADOW: f64 = 0.78;
/// How far a shadow falls, in cells, and how much higher its caster has to be.
const SHADOW_REACH: f64 = 0.06;
const LEAST_CASTER: f64 = 0.08;

/// Each mesh that a tile's piece can be, in cells, as it stands with its origin in the tile's middle.
pub(super) fn meshes(
    piece: &Piece,
    skinned: &SkinnedTile,
    appearance: &Appearance,
    reader: &mut Pieces,
    grown: &GrowthCache,
) -> Result<Vec<Mesh>, [String; 2]> {
    let tile = &appearance.tiles[skinned.tile];
    let mut meshes: Vec<_> = match &piece.form {
        Form::Files(_) => piece.files(tile.shape).take(1).map(|name| reader.read(&name)).collect::<Result<_, _>>()?,
        Form::Grown { growth, seed, variants } => {
            let finest = |variant| Some(grown.grow(growth, fold(*seed, variant)).first()?.mesh.clone());
            (0..*variants).filter_map(finest).collect()
        }
    };
    let placed = Affine3A::from_rotation_y(-(tile.degrees as f32).to_radians()) * piece.placement(appearance.cell_size);
    meshes.iter_mut().for_each(|mesh| mesh.transform(placed));
    Ok(meshes)
}

/// A rectangle of pixels, from the top left of the box of a tile's cell.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub corner: [i32; 2],
    size: [u32; 2],
}

/// Looks down on one tile.
pub(super) struct Camera {
    grid: Grid,
    half: Half,
    /// The tile's middle, as a point of its cell.
    middle: DVec2,
}

impl Camera {
    pub fn new(rules: &Compiled, tile: usize) -> Self {
        let half = rules.layers[rules.layer_of(tile)].half;
        let [width, height] = rules.tiles[tile].footprint.map(f64::from);
        Self {
            grid: rules.shape,
            half,
            middle: DVec2::from(half.middle()) + DVec2::new(width - 1.0, 1.0 - height) / 2.0,
        }
    }

    /// That of the cell.
    pub fn cell_frame(&self) -> Frame {
        Frame { corner: [self.grid.box_shift(self.half), 0], size: self.grid.pixels }
    }

    /// The least that holds a mesh, as far as a picture can. `None` if the cell's own does.
    pub fn wider_frame(&self, mesh: &Mesh) -> Option<Frame> {
        let most = f64::from(MAX_PICTURE_CELLS / 4);
        let pixels = mesh.vertices().map(|vertex| {
            let ground = [0, 2].map(|axis| f64::from(vertex.position[axis]).clamp(-most, most));
            [DVec2::from(self.grid.to_pixels((DVec2::from(self.grid.to_point(ground)) + self.middle).into())); 2]
        });
        let [least, greatest] = pixels.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let Frame { corner, size } = self.cell_frame();
        let first = DVec2::from(corner.map(f64::from));
        let is_within =
            least.cmpge(first - 1.0).all() && greatest.cmple(first + DVec2::from(size.map(f64::from)) + 1.0).all();
        let size = (greatest.ceil() - least.floor()).max(DVec2::ONE);
        (!is_within).then(|| Frame {
            corner: least.floor().to_array().map(|own| own as i32),
            size: size.to_array().map(|own| own as u32),
        })
    }

    /// Premultiplied. Level surfaces keep their own colour, so that the picture can be draped in the mesh's place. A
    /// mesh that `fills` leaves no pixel clear.
    pub fn picture(&self, mesh: &Mesh, Frame { corner, size }: Frame, fills: bool) -> RgbaImage {
        let ground = |column: f64, row: f64| {
            let pixel = DVec2::from(corner.map(f64::from)) + DVec2::new(column + 0.5, row + 0.5) / SAMPLES as f64;
            DVec2::from(self.grid.to_ground((DVec2::from(self.grid.to_cells(pixel.into())) - self.middle).into()))
        };
        let first = ground(0.0, 0.0);
        let [columns, rows] = size.map(|pixels| pixels as usize * SAMPLES);
        let lattice =
            Lattice { first, steps: [ground(1.0, 0.0) - first, ground(0.0, 1.0) - first], size: [columns, rows] };
        let tops = lattice.tops(mesh);
        let reach = (SHADOW_REACH / lattice.steps[0].length()) as usize;
        let lit = |column: usize, row: usize| {
            let Hit { height, color, normal } = tops[row * columns + column]?;
            let caster = tops[row.saturating_sub(reach) * columns + column.saturating_sub(reach)];
            let shadow = if caster.is_some_and(|caster| caster.height > height + LEAST_CASTER) { SHADOW } else { 1.0 };
            Some(DVec3::from(color.map(f64::from)) * shadow * (1.0 + RELIEF * (normal.dot(LIGHT) / LIGHT.y - 1.0)))
        };
        let colors = Vec::from_iter(tops.iter().flatten().map(|top| DVec3::from(top.color.map(f64::from))));
        let mean = colors.iter().sum::<DVec3>() / colors.len().max(1) as f64;
        RgbaImage::from_fn(size[0], size[1], |x, y| {
            let samples = (0..SAMPLES * SAMPLES)
                .map(|nth| (x as usize * SAMPLES + nth % SAMPLES, y as usize * SAMPLES + nth / SAMPLES));
            let shown = samples.filter_map(|(column, row)| lit(column, row));
            let count = shown.clone().count() as f64;
            let color = if count > 0.0 { shown.sum::<DVec3>() / count } else { mean }.min(DVec3::splat(255.0));
            let alpha = if fills { 1.0 } else { count / (SAMPLES * SAMPLES) as f64 };
            image::Rgba((color.extend(255.0) * alpha).round().to_array().map(|channel| channel as u8))
        })
    }
}
