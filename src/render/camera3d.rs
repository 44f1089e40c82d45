//! The camera of the 3D view: a place and a direction, which convert between space and pixels.

use glam::{DMat4, DVec3, DVec4};

/// Nothing nearer shows, in cells.
const NEAR: f64 = 0.05;
const FOVS: [f64; 2] = [0.05, 2.6];

/// A view in perspective. Places are in the space of a [`Scene`](crate::Scene): x runs east, y up and z south, in cells.
/// Pixels count right and down from the middle of the view.
///
/// ```
/// use tileloom::Camera3d;
///
/// let camera = Camera3d::looking_at([10.0, 2.0, -4.0], 0.5, -0.6, 40.0);
/// let [x, y] = camera.pixels_to([10.0, 2.0, -4.0], [1280, 720]).unwrap();
/// assert!(x.abs() < 1e-6 && y.abs() < 1e-6);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera3d {
    /// Where it is.
    pub eye: [f64; 3],
    /// Its heading, in radians clockwise from north.
    pub yaw: f64,
    /// Radians up from the horizon.
    pub pitch: f64,
    /// The angle from the top of the view to its bottom, in radians.
    pub fov: f64,
    /// Where the haze ends the land, from 64 to 262,144 cells. The default is 8,192.
    pub view_distance: f64,
    /// How far tiles and meshes show, from 96 to 320 cells, as far as the world's pool allows. All other detail grows
    /// with it. The default is 256, or 96 for a moving view on a software driver.
    pub tile_distance: Option<f64>,
}

impl Camera3d {
    /// A camera at `eye`.
    pub fn new(eye: [f64; 3], yaw: f64, pitch: f64) -> Self {
        Self { eye, yaw, pitch, fov: 48_f64.to_radians(), view_distance: 8192.0, tile_distance: None }
    }

    /// A camera that has `target` in the middle of its view, at some distance.
    pub fn looking_at(target: [f64; 3], yaw: f64, pitch: f64, distance: f64) -> Self {
        let camera = Self::new(target, yaw, pitch);
        Self { eye: (DVec3::from(target) - DVec3::from(camera.forward()) * distance).into(), ..camera }
    }

    /// The direction in which it looks.
    pub fn forward(&self) -> [f64; 3] {
        self.axes()[2].into()
    }

    /// The direction from the eye through a pixel of a view of this size. Its length is 1.
    pub fn ray(&self, [x, y]: [f64; 2], size: [u32; 2]) -> [f64; 3] {
        let [right, up, forward] = self.axes();
        (forward * self.focal_pixels(size) + right * x - up * y).normalize().into()
    }

    /// The pixel that a place lies on. `None` if that is behind the camera.
    pub fn pixels_to(&self, place: [f64; 3], size: [u32; 2]) -> Option<[f64; 2]> {
        let [right, up, ahead] = self.axes().map(|axis| axis.dot(DVec3::from(place) - DVec3::from(self.eye)));
        (ahead >= NEAR).then(|| [right, -up].map(|along| along / ahead * self.focal_pixels(size)))
    }

    /// The matrix, by columns, with which a game draws its own things in the same pass. Their places count from
    /// `origin`, which should lie near the eye. Depth is reversed: clear it to 0, and let the greater win.
    pub fn clip_from_space(&self, origin: [f64; 3], size: [u32; 2]) -> [[f32; 4]; 4] {
        let eye = DVec3::from(self.eye) - DVec3::from(origin);
        let [right, up, forward] = self.axes().map(|axis| axis.extend(-axis.dot(eye)));
        let [across, down] = size.map(|pixels| 2.0 * self.focal_pixels(size) / f64::from(pixels));
        DMat4::from_cols(right * across, up * down, DVec4::W * NEAR, forward).transpose().as_mat4().to_cols_array_2d()
    }

    /// To the right, up and forward.
    pub(super) fn axes(&self) -> [DVec3; 3] {
        let ((east, north), (rise, level)) = (self.yaw.sin_cos(), self.pitch.sin_cos());
        let (right, forward) = (DVec3::new(north, 0.0, east), DVec3::new(east * level, rise, -north * level));
        [right, right.cross(forward), forward]
    }

    /// The pixels that one cell takes, one cell from the eye.
    pub(super) fn focal_pixels(&self, size: [u32; 2]) -> f64 {
        f64::from(size[1]) / 2.0 / (self.fov.clamp(FOVS[0], FOVS[1]) / 2.0).tan()
    }

    /// With 0 or a default for each number that is not finite.
    pub(super) fn sound(&self) -> Self {
        let or = |number: f64, default: f64| if number.is_finite() { number } else { default };
        let plain = Self::new(self.eye.map(|along| or(along, 0.0)), or(self.yaw, 0.0), or(self.pitch, 0.0));
        Self {
            fov: or(self.fov, plain.fov),
            view_distance: or(self.view_distance, plain.view_distance),
            tile_distance: self.tile_distance.filter(|distance| distance.is_finite()),
            ..plain
        }
    }
}
