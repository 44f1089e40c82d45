//! Lays a grid on the ground of a 3D world, with regular cells whatever their art is like.

use super::{Form, Grid};

/// The height of a regular triangle with sides of 1.
const ROW: f64 = 0.866_025_403_784_438_6;

impl Grid {
    /// The x and z of a step along x, and of one along y.
    pub(crate) fn ground_steps(self) -> [[f64; 2]; 2] {
        match self.form {
            Form::Square | Form::Isometric => [[1.0, 0.0], [0.0, 1.0]],
            Form::Hex { is_flat: true, .. } => [[ROW, 0.5], [0.0, 1.0]],
            Form::Hex { .. } | Form::Triangle => [[1.0, 0.0], [0.5, ROW]],
        }
    }

    /// Where a point lies in 3D: its x, to the east, and its z, to the south. The unit is the side of a square or a
    /// triangle, or the width of a hex between two sides.
    pub fn to_ground(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let [along, down] = self.ground_steps();
        [0, 1].map(|axis| x * along[axis] + y * down[axis])
    }

    /// The reverse of [`to_ground`](Self::to_ground).
    pub fn to_point(self, [x, z]: [f64; 2]) -> [f64; 2] {
        let [along, down] = self.ground_steps();
        let area = along[0] * down[1] - along[1] * down[0];
        [(x * down[1] - z * down[0]) / area, (z * along[0] - x * along[1]) / area]
    }

    /// Of land that rises so much for a step along x, and for one along y.
    #[cfg(feature = "mesh")]
    pub(crate) fn ground_normal(self, rises: [f32; 2]) -> glam::Vec3 {
        let [along, down] = [0, 1].map(|axis| {
            let [x, z] = self.ground_steps()[axis];
            glam::Vec3::new(x as f32, rises[axis], z as f32)
        });
        down.cross(along).normalize()
    }

    /// Where a point, from the corner of its cell, lies in the picture of its ground, from 0 to 1.
    #[cfg(feature = "mesh")]
    pub(crate) fn share_of_box(self, half: super::Half, point: [f64; 2]) -> [f64; 2] {
        if self.slant().is_none() {
            return point;
        }
        let [x, y] = self.to_pixels(point);
        [(x - f64::from(self.box_shift(half))) / f64::from(self.pixels[0]), y / f64::from(self.pixels[1])]
    }
}
