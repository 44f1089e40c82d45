//! One mesh that many instances share, with its coarser forms.

use std::sync::Arc;

use crate::art::Art;
use crate::images::straightened;
use crate::mesh::{Lod, Material, Mesh, Primitive, Texture, Vertex};

/// A foot is what lies below this height, in cells.
const FOOT_HEIGHT: f32 = 0.3;

/// A mesh that [`Instance`](crate::Instance)s share. It is in cells, and stands on its origin.
#[derive(Clone, Debug)]
pub struct Model {
    name: String,
    /// From the finest on. Never empty.
    pub(crate) lods: Vec<Lod>,
    pub(crate) bounds: [[f32; 3]; 2],
    /// How far its foot reaches from its origin.
    pub(super) foot_radius: f32,
    /// If it is a billboard: its variant in the art, and its left, top, right and bottom in pixels of its cell's box.
    pub(crate) sprite: Option<(usize, [i32; 4])>,
}

impl Model {
    pub(super) fn new(name: String, lods: Vec<Lod>) -> Self {
        let finest = &lods[0].mesh;
        let foot = finest.vertices().map(|vertex| vertex.position).filter(|[_, y, _]| *y < FOOT_HEIGHT);
        let foot_radius = foot.map(|[x, _, z]| (x * x + z * z).sqrt()).fold(0.0, f32::max);
        Self { name, bounds: finest.bounds(), foot_radius, lods, sprite: None }
    }

    /// A variant's first frame, which stands on its lowest solid row. `middle` is the x of its origin, in pixels of
    /// its cell's box. `None` if it is all translucent, as a glow or a shadow is.
    pub(super) fn billboard(name: String, art: &Art, variant: usize, middle: f32) -> Option<Self> {
        let (picture, corner) = art.as_drawn(&art.variants[variant], 0);
        let solid =
            picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] >= 128).map(|(x, y, _)| [x, y, x + 1, y + 1]);
        let [left, top, right, bottom] =
            solid.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
        let size = [right - left, bottom - top];
        let cut = image::imageops::crop_imm(picture, left, top, size[0], size[1]).to_image();
        let texture = Some(Arc::new(Texture { size, rgba: straightened(cut).into_raw() }));

        let [along, _] = art.shape.steps();
        let cell_pixels = if art.shape.is_isometric() { along[0] * std::f64::consts::SQRT_2 } else { along[0] } as f32;
        let rect =
            [corner[0] + left as i32, corner[1] + top as i32, corner[0] + right as i32, corner[1] + bottom as i32];
        let vertex = |uv: [f32; 2]| Vertex {
            position: [rect[0] as f32 + uv[0] * size[0] as f32 - middle, (1.0 - uv[1]) * size[1] as f32, 0.0]
                .map(|pixels| pixels / cell_pixels),
            normal: [0.0, 0.0, 1.0],
            color: [u8::MAX; 3],
            uv,
        };
        let quad = Primitive {
            vertices: [[0.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 0.0]].map(vertex).into(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
            material: Material { texture, is_two_sided: true, glows: false },
        };
        let own = Self::new(name, vec![Lod { mesh: Mesh { primitives: vec![quad] }, error: 0.0 }]);
        // A picture's foot is about half as wide as it is.
        Some(Self { sprite: Some((variant, rect)), foot_radius: own.foot_radius / 2.0, ..own })
    }

    /// That of its file, or else of its tile. Several models may have the same.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its levels of detail, from the finest on. There is at least one.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = &Mesh> + Clone {
        self.lods.iter().map(|lod| &lod.mesh)
    }

    /// Whether it is a sprite on a quad that faces south, and should be turned to the camera.
    pub fn is_billboard(&self) -> bool {
        self.sprite.is_some()
    }
}
