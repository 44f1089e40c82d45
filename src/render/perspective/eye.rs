//! Works out what a camera in 3D can see, how far each level of detail reaches, and where shadows fall.

use bytemuck::{Pod, Zeroable};
use glam::{DMat4, DVec2, DVec3, DVec4};

use super::super::Camera3d;
use super::super::frame::ANIMATION_PERIOD_SECONDS;
use super::super::pages::Page;
use super::super::view::Area;
use crate::grid::{CHUNK_SIDE, Cell, Grid, WORLD_LIMIT};
use crate::land::{Land, STEPS};
use crate::scene::Scene;

/// Towards the sun, which stands in the south-west.
pub(super) const SUN: DVec3 = DVec3::new(-0.6, 0.64, 0.48);
pub(super) const CASCADES: usize = 2;
/// How far outside the view a thing still casts a shadow into it, in cells.
pub(super) const LONGEST_SHADOW: f64 = 40.0;
/// Patterns on the land and the water repeat after this many cells.
pub(super) const PATTERN_CELLS: f64 = 256.0;
/// The share of its range from which a patch turns into its parent. With the least tile distance, that leaves room for
/// the diagonal of a finer patch, so that two levels meet exactly.
pub(super) const MORPH_START: f64 = 0.79;
const VIEW_DISTANCES: [f64; 2] = [64.0, 262_144.0];
const TILE_DISTANCES: [f64; 2] = [96.0, 320.0];
const USUAL_TILE_DISTANCE: f64 = 256.0;
/// Chunks load this many cells before they show, since a page waits for its neighbours.
const STREAM_MARGIN: f64 = 48.0;
/// The share of the chunk pool that the view may fill.
const POOL_SHARE: f64 = 0.7;
/// A mesh that fills its cell gives way to the land when the cell is this many pixels wide.
const FILL_PIXELS: f64 = 10.0;

/// How much a frame may cost.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    /// Whether it is a moving view on a software driver.
    pub is_frugal: bool,
    pub pool_chunks: usize,
    pub shadow_texels: u32,
    /// A factor on the pixels by which meshes may be wrong.
    pub coarseness: f64,
}

/// The uniform of one pass. `shaders/render3d/common.wgsl` mirrors it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct EyeUniform {
    pub clip_from_space: [[f32; 4]; 4],
    pub shadows_from_space: [[[f32; 4]; 4]; CASCADES],
    pub planes: [[f32; 4]; 4],
    pub position: [f32; 3],
    pub altitude: f32,
    pub right: [f32; 3],
    pub focal_pixels: f32,
    pub up: [f32; 3],
    pub tile_distance: f32,
    pub forward: [f32; 3],
    pub view_distance: f32,
    /// The theme's light, in linear factors.
    pub ambient: [f32; 3],
    pub fill_distance: f32,
    pub rock: [f32; 3],
    /// Its surface, from the level.
    pub water: f32,
    /// The x and z of a step along each axis of the grid.
    pub steps: [[f32; 2]; 2],
    pub anchor: [i32; 2],
    /// Where the anchor lies in the patterns.
    pub pattern_origin: [f32; 2],
    pub screen: [f32; 2],
    pub seconds: f32,
    pub coarseness: f32,
    /// For each cascade, the cells to a texel, and how many of the patches cast shadows in it.
    pub shadow_texels: [f32; CASCADES],
    pub shadow_patches: [u32; CASCADES],
    pub patch_count: u32,
    /// How far land sinks to hide under a mesh that fills its cell.
    pub fill_drop: f32,
    pub padding: [u32; 2],
}

pub(super) struct Eye {
    camera: Camera3d,
    size: [u32; 2],
    grid: Grid,
    effort: Effort,
    /// The cell under the eye. Places count from its corner.
    pub anchor: Cell,
    origin: DVec3,
    position: DVec3,
    /// Above about the land beneath.
    altitude: f64,
    planes: [DVec4; 4],
    pub tile_distance: f64,
    pub view_distance: f64,
}

impl Eye {
    pub fn new(camera: &Camera3d, size: [u32; 2], land: &Land, effort: Effort) -> Self {
        let (mut camera, grid, limit) = (camera.sound(), land.settings.rules.shape, f64::from(WORLD_LIMIT));
        let point = grid.to_point([camera.eye[0], camera.eye[2]]).map(|along| along.clamp(-limit, limit));
        [camera.eye[0], camera.eye[2]] = grid.to_ground(point);
        let [x, z] = grid.to_ground(point.map(f64::floor));
        let origin = DVec3::new(x, 0.0, z);
        let position = DVec3::from(camera.eye) - origin;

        let ([right, up, forward], focal) = (camera.axes(), camera.focal_pixels(size));
        let [across, down] = size.map(|pixels| forward * f64::from(pixels) / 2.0 / focal);
        let plane = |normal: DVec3| normal.normalize().extend(-normal.normalize().dot(position));
        let usual = if effort.is_frugal { TILE_DISTANCES[0] } else { USUAL_TILE_DISTANCE };
        let pool_cells = (effort.pool_chunks as f64 * POOL_SHARE).sqrt() * f64::from(CHUNK_SIDE) / 2.0;
        let furthest = ((pool_cells - STREAM_MARGIN) / stretch(grid)).clamp(TILE_DISTANCES[0], TILE_DISTANCES[1]);
        Self {
            anchor: Cell::new(point[0].floor() as i32, point[1].floor() as i32),
            altitude: (position.y - land.roughly(|rough| rough(point))[0]).max(0.0),
            planes: [across + right, across - right, down + up, down - up].map(plane),
            tile_distance: camera.tile_distance.unwrap_or(usual).clamp(TILE_DISTANCES[0], furthest),
            view_distance: camera.view_distance.clamp(VIEW_DISTANCES[0], VIEW_DISTANCES[1]),
            camera,
            size,
            grid,
            effort,
            origin,
            position,
        }
    }

    /// The cells to keep resident on each side of the anchor. `None` if it is too high for any to show.
    pub fn stream_reach(&self) -> Option<u32> {
        let square = (1.1 * self.tile_distance).powi(2) - self.altitude.powi(2);
        (square > 0.0).then(|| (square.sqrt().min(self.tile_distance) * stretch(self.grid) + STREAM_MARGIN) as u32)
    }

    /// The pages at the top of the quadtree. They are so large that a few cover the view.
    pub fn roots(&self) -> impl Iterator<Item = Page> + use<> {
        let cells = (self.view_distance * stretch(self.grid)) as u32 + 1;
        let level = cells.div_ceil(CHUNK_SIDE as u32).next_power_of_two().ilog2();
        Page::over(Area { first: self.anchor, last: self.anchor }.grown([cells as i32; 2]), level)
    }

    /// The x and z of a page's corners, in order around it.
    fn outline(&self, page: Page) -> [DVec2; 4] {
        let (first, side) = (DVec2::from(page.first.step_from(self.anchor)), f64::from(page.side_cells()));
        [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y]
            .map(|corner| self.grid.to_ground((first + corner * side).into()).into())
    }

    /// How far the nearest point of a page lies along the ground.
    pub fn gap(&self, page: Page) -> f64 {
        if page.area().touches(Area { first: self.anchor, last: self.anchor }) {
            return 0.0;
        }
        let corners = self.outline(page).map(|corner| corner - DVec2::new(self.position.x, self.position.z));
        let to_side = |side: usize| {
            let (from, along) = (corners[side], corners[(side + 1) % 4] - corners[side]);
            (from + along * (-from.dot(along) / along.length_squared()).clamp(0.0, 1.0)).length_squared()
        };
        (0..4).map(to_side).fold(f64::INFINITY, f64::min).sqrt()
    }

    /// Whether a page of this level, which lies `gap` away, is near enough to be drawn.
    pub fn is_in_range(&self, level: u32, gap: f64) -> bool {
        gap.hypot(self.altitude) < self.tile_distance * f64::from(1 << level)
    }

    /// Whether anything on a page, between two heights or up to `overhang` outside it, can be seen or cast a shadow.
    pub fn sees(&self, page: Page, gap: f64, heights: [f32; 2], overhang: f64) -> bool {
        let shadow = if self.is_in_range(0, gap) { LONGEST_SHADOW } else { 0.0 };
        let outline = self.outline(page);
        self.planes.iter().all(|plane| {
            let along = outline.iter().map(|corner| plane.x * corner.x + plane.z * corner.y).fold(f64::MIN, f64::max);
            let up = (plane.y * f64::from(heights[0])).max(plane.y * f64::from(heights[1]));
            along + up + plane.w + overhang + (-plane.truncate().dot(SUN)).max(0.0) * shadow > 0.0
        })
    }

    /// Half the side of a cascade, in cells. It changes by steps, so that shadows lie still while the eye climbs.
    fn shadow_radius(&self, cascade: usize) -> f64 {
        let wide = (80.0 + 2.0 * self.altitude).min(0.8 * self.tile_distance);
        let radius = if cascade == 0 { (10.0 + 1.2 * self.altitude).min(wide / 2.0) } else { wide };
        ((radius.log2() * 3.0).ceil() / 3.0).exp2()
    }

    /// The sun's view of the land ahead: its matrix, and its right and up.
    fn cascade(&self, cascade: usize) -> (DMat4, [DVec3; 2]) {
        let (radius, forward) = (self.shadow_radius(cascade), DVec3::from(self.camera.forward()));
        let middle = self.position + forward.with_y(0.0) * 0.8 * radius - DVec3::Y * self.altitude;
        let right = DVec3::Y.cross(SUN).normalize();
        let axes = [right, SUN.cross(right)];
        // It moves by whole texels, so the edges of shadows do not crawl.
        let texel = 2.0 * radius / f64::from(self.effort.shadow_texels);
        let [across, up] = axes.map(|axis| {
            let snapped = (axis.dot(self.origin + middle) / texel).round() * texel - axis.dot(self.origin);
            axis.extend(-snapped) / radius
        });
        let half_depth = 2.0 * radius + 200.0;
        let depth = SUN.extend(half_depth - SUN.dot(middle)) / (2.0 * half_depth);
        (DMat4::from_cols(across, up, depth, DVec4::W).transpose(), axes)
    }

    /// For the view, then for each cascade. `gaps` are those of the patches, in rising order.
    pub fn uniforms(&self, scene: &Scene, land: &Land, gaps: &[f64], seconds: f64) -> [EyeUniform; 1 + CASCADES] {
        let cascades: [_; CASCADES] = std::array::from_fn(|cascade| self.cascade(cascade));
        let casters = |cascade: usize| {
            let reach = 2.4 * self.shadow_radius(cascade) + LONGEST_SHADOW / 4.0;
            gaps.partition_point(|&gap| gap < reach && self.is_in_range(0, gap)) as u32
        };
        let [right, up, forward] = self.camera.axes().map(|axis| axis.as_vec3().into());
        let (focal, terraces, light) = (self.camera.focal_pixels(self.size), &land.terraces, scene.art.theme.ambient);
        let view = EyeUniform {
            clip_from_space: self.camera.clip_from_space(self.origin.into(), self.size),
            shadows_from_space: cascades.map(|(matrix, _)| matrix.as_mat4().to_cols_array_2d()),
            planes: self.planes.map(|plane| plane.as_vec4().into()),
            position: self.position.as_vec3().into(),
            altitude: self.altitude as f32,
            right,
            focal_pixels: focal as f32,
            up,
            tile_distance: self.tile_distance as f32,
            forward,
            view_distance: self.view_distance as f32,
            ambient: light.map(|factor| factor * factor),
            fill_distance: (focal / self.effort.coarseness / FILL_PIXELS).min(0.65 * self.tile_distance) as f32,
            rock: [0, 1, 2].map(|channel| f32::from(scene.art.appearance.land.rock[channel]) / 255.0 * light[channel]),
            water: (f64::from(terraces.water) / STEPS) as f32,
            steps: self.grid.ground_steps().map(|step| step.map(|along| along as f32)),
            anchor: [self.anchor.x, self.anchor.y],
            pattern_origin: [self.origin.x, self.origin.z].map(|along| along.rem_euclid(PATTERN_CELLS) as f32),
            screen: self.size.map(|pixels| pixels as f32),
            seconds: seconds.rem_euclid(ANIMATION_PERIOD_SECONDS) as f32,
            coarseness: self.effort.coarseness as f32,
            shadow_texels: std::array::from_fn(|own| {
                2.0 * self.shadow_radius(own) as f32 / self.effort.shadow_texels as f32
            }),
            shadow_patches: std::array::from_fn(casters),
            patch_count: gaps.len() as u32,
            fill_drop: (f64::from(terraces.range[1]) / STEPS).min(1.0) as f32 + 0.3,
            padding: [0; _],
        };
        std::array::from_fn(|pass| match pass.checked_sub(1) {
            None => view,
            Some(cascade) => {
                let [right, up] = cascades[cascade].1.map(|axis| axis.as_vec3().into());
                EyeUniform { clip_from_space: view.shadows_from_space[cascade], right, up, ..view }
            }
        })
    }
}

/// The most steps along an axis of the grid for one cell along the ground.
fn stretch(grid: Grid) -> f64 {
    if grid.slant().is_some() { 1.16 } else { 1.0 }
}
